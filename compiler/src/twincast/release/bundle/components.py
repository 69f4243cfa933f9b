"""What a wheel or an npm tarball says about itself. Nothing in one is executed or unpacked."""

import configparser
import hashlib
import io
import json
import re
import tarfile
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from email.utils import getaddresses
from pathlib import PurePosixPath
from typing import Any, Literal, NamedTuple

from packaging.metadata import RawMetadata, parse_email
from packaging.utils import canonicalize_name

_LICENCE_FILE = re.compile(
    r"\.dist-info/licenses/.*[^/]$"
    r"|(^|/)([\w-]+[-_])?(licen[cs]es?|copying|notice)([-_.][\w-]+)?(\.(txt|md|rst))?$",
    re.IGNORECASE,
)
_CODE = re.compile(r"\.(pyi?|[cm]?[jt]s|json)$")
_FORGE_ACCOUNT = re.compile(r"(?:github\.com|gitlab\.com|codeberg\.org)[/:][\w.-]+")
_CLASSIFIER = "License :: "


@dataclass(frozen=True, kw_only=True)
class Component:
    """A package file at `path` in the bundle. `notices` has its licence files by their paths."""

    registry: Literal["pypi", "npm"]
    name: str
    version: str
    path: str
    content: bytes = field(repr=False)
    licence: str | None
    supplier: str | None
    notices: Mapping[str, str] = field(repr=False)
    commands: frozenset[str]
    requires: frozenset[str]

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


class Environment(NamedTuple):
    """The packages that are installed together for `root`.

    An edge joins the path of a package to the path of one that it needs.
    """

    root: Component
    components: list[Component]
    edges: set[tuple[str, str]]


def read_wheel(path: str, content: bytes) -> Component:
    with zipfile.ZipFile(io.BytesIO(content)) as wheel:
        names = wheel.namelist()

        def information(file: str) -> str:
            found = (name for name in names if re.fullmatch(rf"[^/]+\.dist-info/{file}", name))
            return "".join(_text(wheel.read(name)) for name in found)

        metadata, _ = parse_email(information("METADATA"))
        commands = _console_scripts(information("entry_points.txt"))
        notices = {name: _text(wheel.read(name)) for name in names if _is_notice(name)}
    programs = (re.fullmatch(r"[^/]+\.data/scripts/([^/]+?)(\.exe)?", name) for name in names)
    requirements = metadata.get("requires_dist", [])
    return Component(
        registry="pypi",
        name=canonicalize_name(metadata["name"]),
        version=metadata["version"],
        path=path,
        content=content,
        licence=_declared_licence(metadata),
        supplier=_wheel_supplier(metadata),
        notices=notices,
        commands=frozenset([*commands, *(found[1] for found in programs if found)]),
        requires=frozenset(map(project_of, requirements)),
    )


def read_tarball(path: str, content: bytes) -> Component:
    files = {}
    with tarfile.open(fileobj=io.BytesIO(content)) as tarball:
        for member in tarball:
            # npm drops the first folder, whatever its name.
            name = "/".join(PurePosixPath(member.name).parts[1:])
            is_wanted = member.isfile() and (name == "package.json" or _is_notice(name))
            if is_wanted and (file := tarball.extractfile(member)):
                files[name] = _text(file.read())
    manifest = json.loads(files.pop("package.json"))
    commands, licence = manifest.get("bin", {}), manifest.get("license")
    if isinstance(commands, str):
        commands = [manifest["name"].rpartition("/")[2]]
    kinds = ("dependencies", "optionalDependencies", "peerDependencies")
    return Component(
        registry="npm",
        name=manifest["name"],
        version=manifest["version"],
        path=path,
        content=content,
        licence=licence.get("type") if isinstance(licence, dict) else licence and str(licence),
        supplier=_tarball_supplier(manifest),
        notices=files,
        commands=frozenset(commands),
        requires=frozenset(name for kind in kinds for name in manifest.get(kind) or {}),
    )


def project_of(requirement: str) -> str:
    return canonicalize_name(re.split(r"[^\w.-]", requirement, maxsplit=1)[0])


def environment_by_names(root: Component, components: list[Component]) -> Environment:
    """Links components by the names that they require. No two of them may have one name."""
    paths = {each.name: each.path for each in components}
    edges = {
        (each.path, paths[name])
        for each in components
        for name in each.requires - {each.name}
        if name in paths
    }
    return Environment(root, components, edges)


def _is_notice(name: str) -> bool:
    return bool(_LICENCE_FILE.search(name)) and not _CODE.search(name)


def _console_scripts(entry_points: str) -> list[str]:
    parser = configparser.ConfigParser(delimiters="=", interpolation=None, strict=False)
    parser.optionxform = str  # type: ignore[assignment,method-assign]
    parser.read_string(entry_points)
    return list(parser["console_scripts"]) if "console_scripts" in parser else []


def _declared_licence(metadata: RawMetadata) -> str | None:
    stated = (metadata.get("license_expression") or metadata.get("license", "")).strip()
    # Older projects put the licence's whole text in this field.
    if stated and "\n" not in stated:
        return stated
    classifiers = (each for each in metadata.get("classifiers", []) if each.startswith(_CLASSIFIER))
    return ", ".join(each.rpartition(" :: ")[2] for each in classifiers) or None


def forge_account(text: str) -> str | None:
    """The owner of the repository that a text links to, for a package that names no author."""
    found = _FORGE_ACCOUNT.search(text)
    return found[0].replace(":", "/") if found else None


def _wheel_supplier(metadata: RawMetadata) -> str | None:
    addresses = getaddresses([metadata.get("maintainer_email", "")])
    addresses += getaddresses([metadata.get("author_email", "")])
    names = [metadata.get("maintainer"), metadata.get("author"), *(name for name, _ in addresses)]
    links = " ".join([metadata.get("home_page", ""), *metadata.get("project_urls", {}).values()])
    return next(filter(None, names), None) or forge_account(links)


def _tarball_supplier(manifest: Mapping[str, Any]) -> str | None:
    author = manifest.get("author") or ""
    name = author.get("name", "") if isinstance(author, dict) else author
    repository = manifest.get("repository")
    if isinstance(repository, str) and re.fullmatch(r"(github:)?[\w.-]+/[\w.-]+", repository):
        repository = f"github.com/{repository.removeprefix('github:')}"
    return person_name(str(name)) or forge_account(f"{repository} {manifest.get('homepage')}")


def person_name(person: str) -> str:
    """The name in npm's `Name <address> (site)`."""
    return re.split(r"[<(]", person, maxsplit=1)[0].strip()


def _text(content: bytes) -> str:
    return content.decode("utf-8-sig", errors="replace")
