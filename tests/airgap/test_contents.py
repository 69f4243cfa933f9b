"""What a bundle holds, for this machine and for those that it cannot be run on here."""

import base64
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile

import pytest
from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator
from passlib.apache import HtpasswdFile
from services.servers import HOST, accepts_connections, free_port, serving
from support.archives import files_of
from support.packages import ROOT
from uv import find_uv_bin

PYTHON = "{}.{}".format(*sys.version_info)
UV_PLATFORMS = {
    "linux-x86_64": "x86_64-manylinux_2_28",
    "linux-aarch64": "aarch64-manylinux_2_28",
    "macos-arm64": "aarch64-apple-darwin",
    "windows-x86_64": "x86_64-pc-windows-msvc",
}


@pytest.mark.parametrize("platform", UV_PLATFORMS)
def test_each_platforms_wheels_resolve_offline(depot, unpack, closed, platform):
    bundle = unpack(depot).rename(depot.parent / platform)
    workflow, server = sorted(bundle.glob(f"**/{platform}-py{PYTHON}.txt"))
    for requirements in (workflow, server):
        # With hashes required, a dependency that the file does not pin is an error.
        resolved = closed(
            *(find_uv_bin(), "pip", "install", "--dry-run", "--offline", "--no-index"),
            *("--find-links", bundle / "wheels", "--find-links", bundle / "dist"),
            *("--python", sys.executable, "--python-platform", UV_PLATFORMS[platform]),
            *("--target", "nowhere", "--require-hashes", "--requirements", requirements),
        )
        assert resolved.returncode == 0, resolved.stderr
        assert ("+ pywin32==" in resolved.stderr) == (platform == "windows-x86_64")


def test_the_sbom_is_valid_cyclonedx_and_lists_every_package(depot):
    files = files_of(depot)
    text = files["sbom.cdx.json"].decode()
    assert JsonStrictValidator(SchemaVersion.V1_6).validate_str(text) is None

    sbom = json.loads(text)
    listed = {each["bom-ref"]: each["hashes"][0]["content"] for each in sbom["components"]}
    packages = [name for name in files if name.endswith((".whl", ".tgz"))]
    assert listed == {name: hashlib.sha256(files[name]).hexdigest() for name in packages}

    needs = {each["ref"]: each["dependsOn"] for each in sbom["dependencies"]}
    reached = ["workflow"]
    for name in reached:
        reached += [needed for needed in needs[name] if needed not in reached]
    assert [name.partition("-")[0] for name in listed if name not in reached] == ["wheels/pip"]

    [tarball] = [each for each in sbom["components"] if each["name"] == "@acme/depot"]
    inside = {each["name"] for each in tarball["components"]}
    assert {"twincast-runtime", "@modelcontextprotocol/server", "zod"} <= inside
    assert "interpreters/python/interpreter.wasm" in inside

    [zod] = [each for each in tarball["components"] if each["name"] == "zod"]
    locked = json.loads((ROOT / "node-runtime/package-lock.json").read_bytes())["packages"]
    digest = base64.b64decode(locked["node_modules/zod"]["integrity"].removeprefix("sha512-"))
    assert zod["hashes"] == [{"alg": "SHA-512", "content": digest.hex()}]
    assert (zod["licenses"], zod["supplier"]) == (
        [{"expression": "MIT"}],
        {"name": "Colin McDonnell"},
    )
    unnamed = {
        each["name"] for each in sbom["components"] if each["supplier"]["name"] == "NOASSERTION"
    }
    assert unnamed == {"depot", "@acme/depot"}  # The workflow names no author.


def test_the_dependencies_are_the_versions_that_were_verified(depot):
    record = json.loads(files_of(depot)["dist/verification.json"])
    pins = files_of(depot)[f"requirements/linux-x86_64-py{PYTHON}.txt"].decode().splitlines()
    verified = {f"{name}=={version}" for name, version in record["dependencies"].items()}
    assert {line.split()[0] for line in pins} == {*verified, "depot==1.0.0"}
    assert "pywin32==" in files_of(depot)["README.md"].decode()


def test_an_older_verified_version_and_an_attestation_travel(twincast, plain, tmp_path):
    dist = shutil.copytree(plain.parent / "dist", tmp_path / "dist")
    record = json.loads((dist / "verification.json").read_bytes())
    (dist / "verification.json").write_text(
        json.dumps(record | {"dependencies": {"certifi": "2025.1.31"}})
    )
    [wheel] = dist.glob("*.whl")
    wheel.with_name(f"{wheel.name}.publish.attestation").write_text("{}")
    (tmp_path / "a.zip.sig").write_text("of an earlier bundle")

    report = twincast("bundle", dist, "--out", tmp_path / "a.zip")

    files = files_of(tmp_path / "a.zip")
    assert "wheels/certifi-2025.1.31-py3-none-any.whl" in files.keys() - files_of(plain).keys()
    assert f"dist/{wheel.name}.publish.attestation" in files
    assert "httpx" in str(report["unverified"]) and "certifi" not in str(report["unverified"])
    assert not (tmp_path / "a.zip.sig").exists()


def test_licence_texts_come_with_the_packages(depot):
    files = files_of(depot)
    for start in ("pypi/anyio-", "pypi/depot-", "npm/express-", "npm/@acme+depot-"):
        texts = [text for name, text in files.items() if name.startswith(f"licenses/{start}")]
        assert texts and all(b"Permission is hereby granted" in text for text in texts)


def test_a_bundle_names_no_registry_and_no_folder_of_its_maker(depot):
    registry = subprocess.check_output(["npm", "config", "get", "registry"], text=True).strip()
    traces = [registry, "pypi.org", "pythonhosted", tempfile.gettempdir() + os.sep, sys.prefix]
    for name, content in files_of(depot).items():
        if not name.endswith((".whl", ".tgz")) and not name.startswith("licenses/"):
            assert [trace for trace in traces if trace.encode() in content] == [], name


def test_the_same_wheels_give_the_same_bytes_from_a_mirror_with_a_password(
    twincast, plain, unpack, tmp_path
):
    passwords = HtpasswdFile(tmp_path / "htpasswd", new=True)
    passwords.set_password("reader", "open-sesame")
    passwords.save()
    port = free_port()
    command = [sys.executable, "-m", "pypiserver", "run", "-i", HOST, "-p", str(port)]
    command += ["-P", passwords.path, "-a", "download,list", "--disable-fallback"]
    with serving(
        "pypiserver", [*command, unpack(plain) / "wheels"], ready=lambda: accepts_connections(port)
    ):
        mirror = {
            "UV_DEFAULT_INDEX": f"http://reader:open-sesame@{HOST}:{port}/simple",
            "UV_CACHE_DIR": str(tmp_path / "cache"),
        }
        dist = shutil.copytree(plain.parent / "dist", tmp_path / "moved")
        again = tmp_path / "again.zip"
        report = twincast("bundle", dist, "--out", again, env=mirror)
        elsewhere = ["--out", tmp_path / "other.zip", "--platform", "macos-arm64"]
        refusal = twincast("bundle", dist, *elsewhere, env=mirror, code=1)["error"]

    assert report["sha256"] == hashlib.sha256(plain.read_bytes()).hexdigest()
    assert again.read_bytes() == plain.read_bytes()
    assert "No set of wheels for plain was found for macos-arm64" in refusal
    assert "open-sesame" not in refusal
    assert not (tmp_path / "other.zip").exists()
