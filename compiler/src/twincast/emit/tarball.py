"""The npm tarball of a workflow, and that of the Node engine for workflows that depend on it."""

import json
import re
from collections.abc import Mapping

from twincast.emit import carried, embedded, engines, typescript_types
from twincast.emit.archives import write_tar_gz
from twincast.emit.functions import functions_of
from twincast.emit.readme import write_readme
from twincast.emit.render import encoded, json_document, render
from twincast.emit.shapes import shape_of
from twincast.snapshot import Frozen
from twincast_runtime.host import VERSION
from twincast_runtime.spec import languages_of

MODULES = (
    "command.cjs",
    "index.d.ts",
    "index.js",
    "interpreters.js",
    "snapshot.cjs",
    "testing.d.ts",
    "testing.js",
)
REPOSITORY = re.compile(r"https://(?:github|gitlab)\.com/[^/#?]+/[^/#?]+")


def workflow_tarball(frozen: Frozen) -> tuple[str, bytes]:
    """The tarball's file name and content."""
    package = frozen.outline["package"]
    files = package_files(frozen, with_engine=package["engine"] == "bundled")
    return _pack(package["npm"], frozen.outline["version"], files)


def package_files(frozen: Frozen, *, with_engine: bool) -> dict[str, bytes]:
    """The npm package as it is once unpacked, by path."""
    spec, package = frozen.outline, frozen.outline["package"]
    engine = engines.bundled_node_files()
    scope = {
        "digest": frozen.digest,
        "digests": carried.carried_digests(frozen),
        "spec": spec,
        "has_corpora": bool(frozen.sources),
        "has_offsets": bool(frozen.offsets),
        "engine_version": VERSION,
        "input": typescript_types.spell(shape_of(spec["input_schema"])),
        "output": typescript_types.spell(shape_of(spec["output_schema"])),
        "functions": [
            (each, typescript_types.spell(each.arguments, "  ")) for each in functions_of(spec)
        ],
    }
    launcher = ["npx", "-y", f"{package['npm']}@{spec['version']}"]
    files = {name: render(f"npm/{name}", **scope) for name in MODULES}
    files["README.md"] = write_readme("npm", frozen, spec["version"], launcher)
    files["package.json"] = json_document(_manifest(frozen, json.loads(engine["package.json"])))
    files[embedded.FILE] = embedded.embedded_text(frozen)
    if with_engine:
        files |= {f"node_modules/{engines.NAME}/{path}": text for path, text in engine.items()}
    return encoded(files) | carried.snapshot_files(frozen) | carried.carried_files(frozen)


def engine_tarball() -> tuple[str, bytes]:
    return _pack(engines.NAME, VERSION, encoded(engines.node_files()))


def _manifest(frozen: Frozen, engine: Mapping[str, object]) -> dict[str, object]:
    spec, package = frozen.outline, frozen.outline["package"]
    manifest = {
        "name": package["npm"],
        "version": spec["version"],
        "description": spec["description"],
        "license": package["license"],
        "author": next(iter(package["authors"]), None),
        "contributors": package["authors"][1:],
        "homepage": package["url"],
        "repository": _repository(package["url"]),
        "mcpName": package["mcp_name"],
        "type": "module",
        "exports": {
            ".": {"types": "./index.d.ts", "default": "./index.js"},
            "./testing": {"types": "./testing.d.ts", "default": "./testing.js"},
            "./package.json": "./package.json",
        },
        "bin": {package["command"]: "command.cjs"},
        "files": [
            *MODULES,
            *carried.snapshot_files(frozen),
            embedded.FILE,
            *([carried.FOLDER] if languages_of(spec) else []),
        ],
        "engines": engine["engines"],
        "dependencies": {engines.NAME: VERSION},
        "bundleDependencies": [engines.NAME] if package["engine"] == "bundled" else [],
    }
    return {key: value for key, value in manifest.items() if value}


def _repository(url: str | None) -> dict[str, str] | None:
    """npm's trusted publishing refuses a package that does not name the repository it is from."""
    found = REPOSITORY.match(url or "")
    return {"type": "git", "url": f"git+{found[0].removesuffix('.git')}.git"} if found else None


def _pack(name: str, version: str, files: Mapping[str, bytes]) -> tuple[str, bytes]:
    stem = name.removeprefix("@").replace("/", "-")  # As `npm pack` names it.
    members = {f"package/{path}": content for path, content in sorted(files.items())}
    commands = {"package/command.cjs", f"package/{engines.RELAY}"}
    return f"{stem}-{version}.tgz", write_tar_gz(members, executable=commands)
