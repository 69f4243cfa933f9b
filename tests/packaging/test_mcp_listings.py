"""The MCP bundle and server.json as files. tests/airgap has `mcpb` validate one, and runs it."""

import json
import tarfile
import zipfile

import pytest

from twincast.diagnostics import WorkflowError
from twincast.emit.build import build

NAME = "io.github.acme/plain"
ENV = {
    "LLM_URL": {"default": "https://llm.example.com/v1"},
    "LLM_KEY": {"secret": True, "description": "The key,\nfrom the console"},
}


def server_entry(release):
    return json.loads(release.server_json.read_bytes())


def test_both_packages_prove_that_they_belong_to_the_registry_entry(freeze, tmp_path):
    release = build(freeze(package={"mcp_name": NAME}), tmp_path)

    assert server_entry(release)["name"] == NAME
    with tarfile.open(release.tarball) as tarball:
        assert json.load(tarball.extractfile("package/package.json"))["mcpName"] == NAME
    with zipfile.ZipFile(release.wheel) as wheel:
        assert f"mcp-name: {NAME} " in wheel.read("plain-1.0.0.dist-info/METADATA").decode()


def test_the_entry_lists_both_packages_with_their_variables(freeze, tmp_path):
    package = {"mcp_name": NAME, "npm": "@acme/plain"}
    frozen = freeze(package=package, version="1.0.0-rc.1", env=ENV, description="긴 글 " * 60)
    entry = server_entry(build(frozen, tmp_path))

    assert len(entry["description"]) == 100
    assert [(each["identifier"], each["version"]) for each in entry["packages"]] == [
        ("@acme/plain", "1.0.0-rc.1"),
        ("plain", "1.0.0rc1"),
    ]
    for each in entry["packages"]:
        assert {variable.pop("name"): variable for variable in each["environmentVariables"]} == {
            "LLM_KEY": {
                "description": "The key, from the console",
                "isRequired": True,
                "isSecret": True,
            },
            "LLM_URL": {"isRequired": False, "isSecret": False, **ENV["LLM_URL"]},
        }


def test_a_wheel_that_uvx_cannot_start_by_its_name_is_not_listed(freeze, tmp_path):
    entry = server_entry(build(freeze(package={"mcp_name": NAME, "pypi": "acme-plain"}), tmp_path))
    assert [each["registryType"] for each in entry["packages"]] == ["npm"]


@pytest.mark.parametrize("name", ["plain", "a/b/c", "a/b -->", "a/" + "b" * 200, ""])
def test_a_name_that_the_registry_would_refuse_is_refused(freeze, name):
    with pytest.raises(WorkflowError) as refusal:
        freeze(package={"mcp_name": name})
    assert [each.code for each in refusal.value.diagnostics] == ["invalid-name"]


def test_a_folder_keeps_a_current_mcp_bundle_until_it_is_deleted(freeze, tmp_path):
    build(freeze(), tmp_path, mcpb=True)

    later = freeze(version="1.1.0")
    bundle = build(later, tmp_path).mcpb
    assert list(tmp_path.glob("*.mcpb")) == [bundle]
    with zipfile.ZipFile(bundle) as archive:
        assert archive.read("spec.json").decode() == later.text

    bundle.unlink()
    assert build(later, tmp_path).mcpb is None
