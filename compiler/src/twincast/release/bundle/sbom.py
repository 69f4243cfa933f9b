"""The bill of materials in CycloneDX 1.6, and the licence texts of all that it lists."""

import base64
import re
import uuid
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

from twincast import interpreters
from twincast.emit import carried, engines
from twincast.emit.release import Release
from twincast.emit.render import json_document
from twincast.freeze.spec.package import python_version
from twincast.release.bundle.components import Component, Environment, forge_account, person_name
from twincast.snapshot import Frozen
from twincast_runtime.host import VERSION
from twincast_runtime.host.code import MODULE
from twincast_runtime.spec import Language

_WORKFLOW = "workflow"
# The Node engine's build lists the packages whose code it took in, each above its licence. In
# release 0.1.0 the heading has no further lines.
_ENGINE_NOTICES = "dist/THIRD-PARTY-LICENSES.txt"
_NOTICE_HEADING = re.compile(r"(?:\A|\n-{80}\n\n)(\S+) (\d+\.\d+\.\d\S*)\n((?:\w+: .*\n)*)\n")
# SPDX's word for what a package does not state.
_UNKNOWN = "NOASSERTION"
_OURSELVES = "twincast"


def components_of(environments: Sequence[Environment]) -> list[Component]:
    by_path = {each.path: each for environment in environments for each in environment.components}
    return [by_path[path] for path in sorted(by_path)]


def write_sbom(release: Release, frozen: Frozen, environments: Sequence[Environment]) -> str:
    """The document's text. It is reproducible: no time, and a serial number from its content."""
    components = components_of(environments)
    needs: dict[str, set[str]] = {_WORKFLOW: {each.root.path for each in environments}}
    needs |= {each.path: set() for each in components}
    for environment in environments:
        for path, needed in environment.edges:
            needs[path].add(needed)
    content = {
        "metadata": {
            "tools": {
                "components": [{"type": "application", "name": "twincast", "version": VERSION}]
            },
            "component": {
                "type": "application",
                "bom-ref": _WORKFLOW,
                "name": release.name,
                "version": release.version,
                "supplier": {"name": _authors(frozen) or _UNKNOWN},
                "properties": [{"name": "twincast:spec_digest", "value": release.spec_digest}],
            },
        },
        "components": [_describe(release, frozen, each) for each in components],
        "dependencies": [{"ref": path, "dependsOn": sorted(needs[path])} for path in needs],
    }
    serial = uuid.uuid5(uuid.NAMESPACE_OID, json_document(content))
    heading = {"bomFormat": "CycloneDX", "specVersion": "1.6", "serialNumber": serial.urn}
    return json_document({**heading, "version": 1, **content})


def licence_files(components: Sequence[Component]) -> dict[str, str]:
    """One file for each release of a package, however many wheels it has."""
    notices: dict[str, dict[str, str]] = {}
    for each in components:
        stem = re.sub(r"[^\w.@+-]", "+", f"{each.name}-{each.version}")
        heading = f"{each.name} {each.version}\nDeclared licence: {each.licence or 'none'}\n"
        if not each.notices:
            heading += "The package carries no licence text.\n"
        parts = notices.setdefault(f"licenses/{each.registry}/{stem}.txt", {"": heading})
        parts |= {name: f"\n===== {name} =====\n\n{text}" for name, text in each.notices.items()}
    return {path: "".join(parts.values()) for path, parts in notices.items()}


def _describe(release: Release, frozen: Frozen, component: Component) -> dict[str, Any]:
    is_ours = component.name in (_OURSELVES, engines.NAME)
    supplier = _OURSELVES if is_ours else component.supplier
    entry = _library(component.registry, component.name, component.version, supplier)
    if component.registry == "pypi":
        entry["purl"] += "?file_name=" + quote(PurePosixPath(component.path).name)
    entry |= {
        "bom-ref": component.path,
        "hashes": [{"alg": "SHA-256", "content": component.sha256}],
        "licenses": component.licence and [_licence(component.licence)],
        "components": list(_inside(release, frozen, component)),
    }
    return {key: value for key, value in entry.items() if value}


def _inside(release: Release, frozen: Frozen, component: Component) -> Iterator[dict[str, Any]]:
    """The code in twincast's own packages that no installer sees."""
    is_workflow = PurePosixPath(component.path).name in (release.wheel_file, release.tarball_file)
    if is_workflow and not release.engine_files:
        version = release.engine_version
        spelled = python_version(version) if component.registry == "pypi" else version
        engine = _library(component.registry, engines.NAME, spelled, _OURSELVES)
        yield engine | {"licenses": [_licence(engines.python_project()["license"])]}
    if is_workflow or component.name == engines.NAME:
        for path, text in component.notices.items():
            if path.endswith(_ENGINE_NOTICES):
                yield from (_taken_in(*each) for each in sorted(set(_NOTICE_HEADING.findall(text))))
    if is_workflow:
        yield from (_interpreter(frozen, language) for language in release.interpreters)


def _taken_in(name: str, version: str, lines: str) -> dict[str, Any]:
    """A library in the Node engine. Its hash is that of the npm package that the code is from."""
    facts = dict(line.split(": ", 1) for line in lines.splitlines())
    supplier = person_name(facts.get("Author", "")) or forge_account(facts.get("Source", ""))
    entry = _library("npm", name, version, supplier)
    if "Licence" in facts:
        digest = base64.b64decode(facts["Integrity"].removeprefix("sha512-")).hex()
        entry["licenses"] = [_licence(facts["Licence"])]
        entry["hashes"] = [{"alg": "SHA-512", "content": digest}]
    return entry


def _authors(frozen: Frozen) -> str:
    return ", ".join(map(person_name, frozen.spec["package"]["authors"]))


def _interpreter(frozen: Frozen, language: Language) -> dict[str, Any]:
    """The WebAssembly file by its digest, with the projects that were compiled into it."""
    description = interpreters.describe(language, frozen.interpreters)
    parts = [
        {
            "type": "library",
            **{key: part[key] for key in ("name", "version", "purl")},
            "supplier": {"name": _account_in(part["purl"]) or _UNKNOWN},
            "licenses": [_licence(part["license"])],
        }
        for part in description["components"]
    ]
    return {
        "type": "file",
        "name": carried.path_of(language, MODULE),
        "supplier": {"name": _OURSELVES},
        "hashes": [{"alg": "SHA-256", "content": description["digest"].removeprefix("sha256:")}],
        "components": parts,
    }


def _account_in(purl: str) -> str | None:
    return forge_account(purl.replace("pkg:github/", "github.com/"))


def _library(registry: str, name: str, version: str, supplier: str | None) -> dict[str, Any]:
    purl = f"pkg:{registry}/{quote(name)}@{quote(version)}"
    names = {"name": name, "version": version, "purl": purl}
    return {"type": "library", **names, "supplier": {"name": supplier or _UNKNOWN}}


def _licence(declared: str) -> dict[str, Any]:
    try:
        return {"expression": canonicalize_license_expression(declared)}
    except InvalidLicenseExpression:
        return {"license": {"name": declared}}
