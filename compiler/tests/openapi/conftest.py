"""A workflow whose one entry is an OpenAPI document."""

import json

import pytest

from twincast.snapshot import load_snapshot


@pytest.fixture
def freeze(tmp_path):
    def freeze(document, **entry):
        if isinstance(document, dict):
            document = json.dumps({"openapi": "3.1.0", **document}).encode()
        (tmp_path / "api.yaml").write_bytes(document)
        workflow = {
            "twincast": 1,
            "name": "desk",
            "version": "1.0.0",
            "model": {"provider": "openai-compatible", "name": "granite", "base_url": "${LLM}"},
            "prompt": "Help.",
            "tools": {"api": {"openapi": {"file": "api.yaml", "base_url": "${API}", **entry}}},
        }
        (tmp_path / "workflow.yaml").write_text(json.dumps(workflow))
        return load_snapshot(tmp_path)

    return freeze
