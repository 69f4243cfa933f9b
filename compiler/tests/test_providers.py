"""What a model block freezes to. Nothing here sends a request."""

import json
import re
from pathlib import Path

import pytest

from twincast.diagnostics import WorkflowError
from twincast.snapshot import load_snapshot
from twincast_runtime.values.template import evaluate

MANUAL = (Path(__file__).parents[2] / "docs/reference/providers.md").read_text("utf-8")
RECIPES = re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)
HEAD = "twincast: 1\nname: desk\nversion: 1.0.0\nprompt: Help.\n"
NUMBER = {"type": "number"}


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "workflow.yaml").write_text(HEAD + text, "utf-8")
        return load_snapshot(tmp_path)

    return load


def model(provider, **keys):
    return f"model: {json.dumps({'provider': provider, 'name': 'm', **keys})}\n"


@pytest.mark.parametrize("recipe", RECIPES)
def test_every_recipe_in_the_manual_compiles_without_a_warning(load, recipe):
    assert not load(recipe).warnings


@pytest.mark.parametrize(
    ("provider", "url"),
    [
        ("openai", "https://api.openai.com/v1/responses"),
        ("anthropic", "https://api.anthropic.com/v1/messages"),
    ],
)
def test_the_makers_host_is_in_a_snapshot_only_without_base_url(load, provider, url):
    direct = load(model(provider, api_key="${KEY}")).spec
    assert direct["agent"]["model"]["request"]["url"]["parts"] == [url]
    optional = model(provider, base_url="${URL}") + "env: {URL: {optional: true}}"
    assert url.split("/")[2] not in json.dumps(load(optional).spec)


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_the_makers_host_needs_a_key(load, provider):
    with pytest.raises(WorkflowError, match=r"`model\.api_key` is missing"):
        load(model(provider))


def test_the_makers_host_takes_auth_in_place_of_a_key(load):
    oauth2 = {"token_url": "${TOKEN_URL}", "client_id": "desk", "client_secret": "${SECRET}"}
    spec = load(model("openai", auth={"oauth2": oauth2})).spec
    assert spec["agent"]["model"]["delivery"]["auth"]["kind"] == "oauth2"
    assert [each["name"] for each in spec["variables"] if each["secret"]] == ["SECRET"]


def repair_body(load, provider, schema):
    spec = load(model(provider, base_url="${URL}") + f"output_schema: {json.dumps(schema)}").spec
    return evaluate(spec["agent"]["repair"]["model"]["request"]["body"], {})


def test_anthropic_gets_a_schema_with_closed_objects_and_no_bounds(load):
    line = {"type": "object", "properties": {"minimum": {**NUMBER, "minimum": 1}}}
    schema = {"type": "array", "maxItems": 3, "items": {"oneOf": [line, {"const": "none"}]}}
    closed = {"type": "object", "properties": {"minimum": NUMBER}, "required": []}
    assert repair_body(load, "anthropic", schema)["output_config"]["format"]["schema"] == {
        "type": "array",
        "items": {"anyOf": [{**closed, "additionalProperties": False}, {"enum": ["none"]}]},
    }


@pytest.mark.parametrize(
    ("provider", "schema"),
    [
        ("anthropic", {"type": "object"}),
        ("anthropic", {"type": "object", "additionalProperties": NUMBER}),
        ("anthropic", {"type": "object", "properties": {"a": NUMBER}, "required": ["b"]}),
        ("anthropic", {"type": "object", "properties": {"next": {"$ref": "#"}}}),
        ("anthropic", {"type": "array"}),
        ("openai", {"type": "array", "items": NUMBER}),
    ],
)
def test_a_schema_that_the_provider_cannot_take_is_not_sent_as_a_format(load, provider, schema):
    assert repair_body(load, provider, schema).keys() <= {"model", "max_tokens", "store"}
