"""The wheel of a workflow, and that of the Python engine for workflows that depend on it."""

import base64
import hashlib
import re
from collections.abc import Mapping
from typing import TypeAlias, TypeVar

from twincast.emit import engines, python_types
from twincast.emit.archives import write_zip
from twincast.emit.carried import carried_files, snapshot_files
from twincast.emit.functions import functions_of
from twincast.emit.readme import write_readme
from twincast.emit.render import encoded, one_line, render
from twincast.emit.shapes import shape_of
from twincast.freeze.spec.package import python_version
from twincast.snapshot import Frozen
from twincast_runtime.host import VERSION
from twincast_runtime.host.code import WASMTIME

Headers: TypeAlias = list[tuple[str, str | None]]
Content = TypeVar("Content")

MODULES = ("__init__.py", "__main__.py", "_types.py", "mcp.py", "testing.py")
SUMMARY_LENGTH = 512  # PyPI refuses more.
WHEEL = "Wheel-Version: 1.0\nGenerator: twincast\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def workflow_wheel(frozen: Frozen) -> tuple[str, bytes]:
    """The wheel's file name and content."""
    spec, package = frozen.outline, frozen.outline["package"]
    version = python_version(spec["version"])
    engine = engines.python_project()

    files = _generated_module(frozen)
    requirements = [f"{engines.NAME}=={python_version(VERSION)}"]
    if package["engine"] == "bundled":
        files |= _under("_engine", engines.python_files())
        requirements = engine["dependencies"]
    if interpreters := carried_files(frozen):
        requirements = [*requirements, WASMTIME]

    headers: Headers = [
        ("Summary", one_line(spec["description"])[:SUMMARY_LENGTH]),
        ("Author", ", ".join(package["authors"])),
        ("License", package["license"]),
        ("Project-URL", package["url"] and f"Homepage, {package['url']}"),
        ("Classifier", "Typing :: Typed"),
        ("Requires-Python", engine["requires-python"]),
        *(("Requires-Dist", requirement) for requirement in requirements),
    ]
    launcher = ["uvx", "--from", f"{package['pypi']}=={version}", package["command"]]
    readme = write_readme("python", frozen, version, launcher)
    members = _under(package["module"], encoded(files) | snapshot_files(frozen) | interpreters)
    entry = f"{package['module']}.__main__"
    if package["engine"] == "dependency":
        # Outside the package, whose import is what fails on another engine.
        entry = f"_{package['module']}_command"
        members[f"{entry}.py"] = render("python/command.py", spec=spec).encode()
    script = f"{package['command']} = {entry}:main"
    information = {
        "METADATA": _metadata(package["pypi"], version, headers, readme),
        "entry_points.txt": f"[console_scripts]\n{script}\n",
    }
    return pack_wheel(package["pypi"], version, members, information)


def engine_wheel() -> tuple[str, bytes]:
    engine = engines.python_project()
    version = python_version(VERSION)
    headers: Headers = [
        ("Summary", engine["description"]),
        ("License", engine["license"]),
        ("Requires-Python", engine["requires-python"]),
        *(("Requires-Dist", requirement) for requirement in engine["dependencies"]),
    ]
    metadata = _metadata(engines.NAME, version, headers, engine["description"] + "\n")
    files = _under("twincast_runtime", engines.python_files())
    return pack_wheel(engines.NAME, version, encoded(files), {"METADATA": metadata})


def _generated_module(frozen: Frozen) -> dict[str, str]:
    spec = frozen.outline
    shapes = {"Input": shape_of(spec["input_schema"]), "Output": shape_of(spec["output_schema"])}
    scope = {
        "spec": spec,
        "digest": frozen.digest,
        "engine": "._engine" if spec["package"]["engine"] == "bundled" else "twincast_runtime",
        "engine_version": VERSION,
        "declarations": python_types.declare(shapes, functions_of(spec)),
        "functions": functions_of(spec),
    }
    files = {name: render(f"python/{name}", **scope) for name in MODULES}
    return files | {"py.typed": ""}


def _metadata(name: str, version: str, headers: Headers, readme: str) -> str:
    lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    lines += [f"{key}: {one_line(value)}" for key, value in headers if value]
    return "\n".join([*lines, "Description-Content-Type: text/markdown", "", readme])


def pack_wheel(
    name: str, version: str, files: Mapping[str, bytes], information: Mapping[str, str]
) -> tuple[str, bytes]:
    stem = f"{re.sub(r'[-_.]+', '_', name).lower()}-{version}"
    folder = f"{stem}.dist-info"
    members = dict(sorted(files.items())) | _under(folder, encoded({**information, "WHEEL": WHEEL}))
    record = [
        f"{path},{_record_hash(content)},{len(content)}\n" for path, content in members.items()
    ]
    members[f"{folder}/RECORD"] = "".join([*record, f"{folder}/RECORD,,\n"]).encode()
    return f"{stem}-py3-none-any.whl", write_zip(members)


def _record_hash(content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest())
    return "sha256=" + digest.rstrip(b"=").decode()


def _under(folder: str, files: Mapping[str, Content]) -> dict[str, Content]:
    return {f"{folder}/{path}": content for path, content in files.items()}
