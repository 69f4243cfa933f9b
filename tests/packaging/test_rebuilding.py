"""The code is the snapshot: `verify`, `diff` and `inspect` build a package again and compare."""

import io
import json
import subprocess
import zipfile
from unittest import mock

import pytest
from support.other_interpreter import from_another_twincast
from support.signing import make_key
from typer.testing import CliRunner

from twincast.cli import app
from twincast.emit import engines
from twincast.emit.archives import write_zip
from twincast.emit.build import build
from twincast.emit.release import hash_content, read_built_files
from twincast.verify.report.verification import write_verification
from twincast_runtime.version import VERSION

NOT_BUILT = "not what the snapshot builds"
CODE = {
    "total": {
        "description": "Add.",
        "args": {},
        "code": {"javascript": "export const main = () => 1"},
    }
}


def twincast(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def replace_and_list(release, path, content):
    listing = release.folder / "release.json"
    before = hash_content(path.read_bytes())
    listing.write_text(listing.read_text("utf-8").replace(before, hash_content(content)), "utf-8")
    path.write_bytes(content)


def with_a_line(archive, ending, line):
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        files = {name: opened.read(name) for name in opened.namelist()}
    name = min((name for name in files if name.endswith(ending)), key=len)
    return write_zip(files | {name: files[name] + line.encode()})


def test_a_line_added_to_the_wheel_is_found_and_never_run(freeze, tmp_path):
    frozen = freeze()
    release, mark = build(frozen, tmp_path / "dist"), tmp_path / "ran"
    planted = with_a_line(release.wheel.read_bytes(), "__init__.py", f"open({str(mark)!r}, 'w')\n")
    replace_and_list(release, release.wheel, planted)

    for arguments in [
        ["verify", release.folder],
        ["diff", frozen.folder, release.folder],
        ["diff", release.wheel, frozen.folder],
        ["inspect", release.folder, "--reach"],
    ]:
        done = twincast(*arguments)
        assert done.exit_code == 1 and f"{release.wheel} is {NOT_BUILT}" in done.stderr
        assert "Nothing changed" not in done.stdout
    assert json.loads((release.folder / "verification.json").read_bytes())["ok"] is False
    assert not mark.exists()


@pytest.mark.parametrize(
    "pattern", ["*.tgz", "*.mcpb", "engine/*.whl", "engine/*.tgz", "spec.json"]
)
def test_every_built_file_is_compared(freeze, tmp_path, pattern):
    release = build(freeze(package={"engine": "dependency"}), tmp_path, mcpb=True)
    assert twincast("diff", tmp_path, release.tarball).exit_code == 0
    [path] = tmp_path.glob(pattern)
    replace_and_list(release, path, path.read_bytes() + (b"\n" if "json" in pattern else b"\0"))

    report = json.loads(twincast("diff", tmp_path, tmp_path, "--json").stdout)

    assert not report["ok"] and f"{path} is {NOT_BUILT}" in report["altered"][0]


def test_claiming_another_version_in_release_json_alone_does_not_evade_the_check(freeze, tmp_path):
    build(freeze(), tmp_path)
    listing = tmp_path / "release.json"
    listing.write_text(listing.read_text().replace(f'"{VERSION}"', '"0.0.9"'))
    assert "has another engine than release.json says" in twincast("verify", tmp_path).stderr


def test_what_another_version_built_is_said_to_be_unchecked(freeze, tmp_path):
    frozen = freeze()
    files = engines.python_files() | {"version.py": 'VERSION = "0.0.9"\n'}
    with mock.patch.object(engines, "python_files", return_value=files):
        release = build(frozen, tmp_path)
    done = twincast("diff", release.wheel, frozen.folder)
    assert done.exit_code == 0
    assert "could not be checked: it says that twincast 0.0.9 built it" in done.stderr


def test_an_unknown_interpreter_is_named_and_the_rest_is_still_compared(freeze, tmp_path):
    release = build(from_another_twincast(freeze(tools=CODE)), tmp_path)
    done = twincast("inspect", tmp_path, "--reach")
    assert done.exit_code == 0 and "interpreter for javascript" in done.stderr

    replace_and_list(release, release.wheel, with_a_line(release.wheel.read_bytes(), ".py", "\n"))
    assert twincast("inspect", tmp_path, "--reach").exit_code == 1


def test_a_release_json_of_a_later_twincast_asks_for_an_upgrade(freeze, tmp_path):
    listing = build(freeze(), tmp_path).to_json() | {"engine_version": "99.0.0", "novel": 1}
    (tmp_path / "release.json").write_text(json.dumps(listing))
    assert "Upgrade twincast." in twincast("diff", tmp_path, tmp_path).stderr


def test_no_key_vouches_for_an_altered_build_with_a_forged_record(freeze, tmp_path):
    release, key = build(freeze(), tmp_path / "dist"), make_key(tmp_path, "author")
    planted = with_a_line(release.wheel.read_bytes(), "__init__.py", "pass\n")
    replace_and_list(release, release.wheel, planted)
    write_verification(release, read_built_files(release), ok=True, findings={})

    for command in (["sign", "--key"], ["bundle", "--out", tmp_path / "b.zip", "--sign"]):
        done = twincast(*command, key.private, release.folder)
        assert done.exit_code == 1 and NOT_BUILT in done.stderr
    assert NOT_BUILT in json.loads(twincast("inspect", release.folder, "--json").stdout)["error"]


@pytest.mark.parametrize("name", ["bundle.json", "release.json"])
def test_a_workflow_may_have_a_file_of_its_own_by_such_a_name(freeze, name):
    folder = freeze().folder
    (folder / name).write_text("{}")
    assert twincast("inspect", folder).exit_code == 0


def test_each_readme_has_the_reach(release):
    line = "      LLM_KEY  ${LLM_URL}  header authorization"
    with zipfile.ZipFile(release.wheel) as wheel:
        [metadata] = (wheel.read(name) for name in wheel.namelist() if name.endswith("METADATA"))
    readme = subprocess.check_output(["tar", "-xzOf", release.tarball, "package/README.md"])
    assert line in metadata.decode().splitlines() and line in readme.decode().splitlines()


@pytest.mark.parametrize("engine", ["python", "node"])
def test_a_package_refuses_another_version_of_its_engine(freeze, install_release, tmp_path, engine):
    installed = install_release(build(freeze(package={"engine": "dependency"}), tmp_path))
    patterns = ["venv/**/twincast_runtime/version.py", "npm/node_modules/twincast-runtime/**/*.cjs"]
    for path in (path for pattern in patterns for path in installed.root.glob(pattern)):
        text = path.read_text("utf-8")
        path.unlink()  # It may be a link into uv's cache.
        path.write_text(text.replace(f'VERSION = "{VERSION}"', 'VERSION = "99.0.0"'), "utf-8")
    importing = {
        "python": [installed.python, "-c", "import plain"],
        "node": [installed.node, "--input-type=module", "-e", "import 'plain'"],
    }
    options = {"cwd": installed.npm_prefix, "env": installed.environment(), "text": True}

    command, imported = (
        subprocess.run(each, capture_output=True, **options)
        for each in ([*installed.command(engine), "inspect"], importing[engine])
    )

    refusal = f"plain was verified on twincast-runtime {VERSION}, and 99.0.0 is installed."
    assert command.returncode == 2 and command.stderr.startswith(f"error: {refusal}")
    assert imported.returncode == 1 and refusal in imported.stderr
