"""Which MCP servers a bundle settles, and what it leaves to the other side."""

from pathlib import Path

import pytest

from twincast.release.bundle import install
from twincast.release.bundle.servers import collect_servers, left_to_provide
from twincast.release.bundle.targets import choose_targets
from twincast.snapshot import load_snapshot

# Like many servers, it has an install script and a compiled part for each platform.
NATIVE = "esbuild@0.25.0"


def starting(*commands):
    """The depot's snapshot, as if its two servers had these commands and came from NATIVE."""
    spec = load_snapshot(Path(__file__).with_name("depot")).spec
    calls = [tool["call_spec"] for tool in spec["tools"] if tool["call_kind"] == "mcp"]
    for call, command in zip(calls, commands, strict=True):
        call["server"]["command"] = [{"kind": "text", "parts": [word]} for word in command]
    return spec | {"server_packages": {"pypi": [], "npm": [NATIVE]}}


@pytest.fixture(scope="module")
def native(tmp_path_factory):
    targets = choose_targets([install.this_platform(), "Windows-x86_64"], [])
    spec = starting(["esbuild"], ["esbuild"])
    [server] = collect_servers(spec, targets, None, tmp_path_factory.mktemp("npm"))
    return server


def test_compiled_parts_are_taken_for_the_targets_alone_and_install(native, closed, tmp_path):
    components = native.environments[0].components
    assert len(components) == 3 and "@esbuild/win32-x64" in [each.name for each in components]

    (tmp_path / "tarballs").mkdir()
    for each in components:
        (tmp_path / each.path).write_bytes(each.content)
    for name, text in native.files.items():
        (tmp_path / name).write_text(text)
    installed = closed("npm", "ci", "--offline", "--ignore-scripts")
    assert installed.returncode == 0, installed.stderr
    assert closed("node_modules/.bin/esbuild", "--version").stdout == "0.25.0\n"


def test_what_is_not_bundled_is_named(native):
    spec = starting(["uvx", "mcp-server-time"], ["own-sums", "two words"])
    fetched, local, unstarted, scripts = left_to_provide(spec, [native])

    assert fetched.startswith("uvx, and a registry or cache") and "`clock`" in fetched
    assert local == "The program own-sums: the server `sums` is started as `own-sums 'two words'`."
    assert unstarted.startswith(f"A way to start {NATIVE}.") and "(esbuild)" in unstarted
    assert f"install scripts of {NATIVE}" in scripts
