"""A package carries the interpreters of its own code, and the tools around it know them."""

import json
import shutil
import subprocess
import tarfile
import zipfile

import pytest
from support.other_interpreter import from_another_twincast
from support.packages import ENGINES, WORKFLOWS, installed_packages

from twincast import interpreters
from twincast.emit.archives import write_zip
from twincast.emit.build import build
from twincast.emit.reading import read_dist, read_package
from twincast.emit.release import hash_content
from twincast.release.bundle.components import environment_by_names, read_wheel
from twincast.release.bundle.sbom import licence_files, write_sbom
from twincast.verify.run.runner import run_from_source
from twincast.verify.scenario import Scenario
from twincast_runtime.host import UsageError

JUDGE = {"criteria": {"short": {"javascript": "export const main = (text) => text.length < 9"}}}


def members(path):
    if path.suffix == ".tgz":
        with tarfile.open(path) as tarball:
            return {each.name: tarball.extractfile(each).read() for each in tarball}
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def carried(path):
    parts = ((name.partition("interpreters/")[2], data) for name, data in members(path).items())
    return {name: data for name, data in parts if name}


def requirements(wheel):
    return read_wheel(wheel.name, wheel.read_bytes()).requires


@pytest.fixture(scope="module")
def judged(freeze, tmp_path_factory):
    return build(freeze(judge=JUDGE), tmp_path_factory.mktemp("dist"), mcpb=True)


@pytest.fixture(scope="module")
def coded():
    return installed_packages(WORKFLOWS / "code")


def test_without_code_there_is_no_interpreter_and_no_further_dependency(release, judged):
    assert carried(release.wheel) == carried(release.tarball) == {}
    assert requirements(judged.wheel) - requirements(release.wheel) == {"wasmtime"}
    assert "interpreters" not in release.to_json()


def test_each_package_carries_only_the_interpreter_that_it_uses(judged):
    files = {f"javascript/{name}": data for name, data in interpreters.files("javascript").items()}
    assert carried(judged.wheel) == carried(judged.tarball) == carried(judged.mcpb) == files
    assert b"Permission is hereby granted" in files["javascript/LICENSES.txt"]
    assert b"interpreters/javascript/LICENSES.txt" in members(judged.tarball)["package/README.md"]
    digest = hash_content(files["javascript/interpreter.wasm"])
    stored = json.loads((judged.folder / "release.json").read_bytes())
    assert stored["interpreters"] == {"javascript": digest}
    assert digest not in (judged.folder / "spec.json").read_text("utf-8")


def test_a_second_build_gives_the_same_bytes(coded, tmp_path):
    assert build(coded.frozen, tmp_path).hashes == coded.release.hashes


def test_with_the_engine_as_a_dependency_the_workflow_brings_them(
    freeze, install_release, tmp_path
):
    release = build(freeze(judge=JUDGE, package={"engine": "dependency"}), tmp_path)
    assert [carried(path) for path in release.engine_files] == [{}, {}]
    assert requirements(release.wheel) == {"twincast-runtime", "wasmtime"}
    installed = install_release(release)

    def doctor(engine):
        command = [*installed.command(engine), "doctor", "--code"]
        return subprocess.run(command, env=installed.environment(), capture_output=True, text=True)

    assert [doctor(engine).returncode for engine in ENGINES] == [0, 0]
    for folder in list(installed.root.rglob("interpreters/javascript")):
        shutil.rmtree(folder)
    python, node = map(doctor, ENGINES)
    assert (python.returncode, node.returncode, python.stdout) == (1, 1, node.stdout)
    assert "The interpreter for javascript cannot be loaded." in python.stdout


@pytest.mark.parametrize("engine", ENGINES)
def test_inspect_names_them_and_doctor_starts_them(coded, engine):
    digests = coded.release.interpreters
    contract = json.loads(coded.run(engine, "inspect", "--json").stdout)
    assert {each["language"]: each["digest"] for each in contract["interpreters"]} == digests
    assert [tool["detail"] for tool in contract["tools"][:2]] == ["python", "javascript"]
    assert f"python      {digests['python']}" in coded.run(engine, "inspect").stdout

    findings = json.loads(coded.run(engine, "doctor", "--json").stdout)["findings"]
    started = [(each["name"], each["status"]) for each in findings if each["kind"] == "interpreter"]
    assert started == [("javascript", "ok"), ("python", "ok")]


@pytest.mark.parametrize("name", interpreters.FILES)
def test_a_package_whose_interpreter_is_damaged_is_refused(judged, name):
    files = members(judged.wheel)
    path = f"plain/interpreters/javascript/{name}"
    files[path] = b"" if name == interpreters.NOTICES else files[path][:-9]
    with pytest.raises(
        UsageError, match="its interpreter for javascript is missing or has changed"
    ):
        read_package(judged.wheel, write_zip(files))


def test_a_folder_must_hold_the_interpreter_that_its_release_names(judged, tmp_path):
    folder = shutil.copytree(judged.folder, tmp_path / "dist")
    stored = judged.to_json() | {"interpreters": {"javascript": hash_content(b"")}}
    (folder / "release.json").write_text(json.dumps(stored), "utf-8")
    with pytest.raises(UsageError, match=r"holds other interpreters than release\.json"):
        read_dist(folder)


def test_a_built_folder_is_verified_with_its_own_interpreter(freeze, tmp_path):
    judge = {"criteria": {"broken": {"javascript": "export const main = () => null.length"}}}
    build(from_another_twincast(freeze(judge=judge)), tmp_path)
    scenario = Scenario.model_validate({"input": "Hi", "model": [{"say": "Hello"}]})
    [verdict] = run_from_source(read_dist(tmp_path).frozen, {"only": scenario})
    assert "CANNOT READ" in verdict.reference.result["error"]["message"]


def test_the_bill_of_materials_lists_what_was_compiled_into_them(judged):
    wheel = read_wheel(f"dist/{judged.wheel_file}", judged.wheel.read_bytes())
    frozen = read_package(judged.wheel).frozen
    sbom = json.loads(write_sbom(judged, frozen, [environment_by_names(wheel, [wheel])]))
    [listed] = [each for each in sbom["components"][0]["components"] if each["type"] == "file"]
    assert f"sha256:{listed['hashes'][0]['content']}" == judged.interpreters["javascript"]
    assert "quickjs" in listed["components"][0]["name"].lower()
    [licences] = licence_files([wheel]).values()
    assert "===== plain/interpreters/javascript/LICENSES.txt =====" in licences
