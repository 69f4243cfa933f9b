"""The files of generated scenarios: those that a run is given, and those that tools return."""

from __future__ import annotations

import hashlib
from base64 import b64decode
from collections.abc import Sequence
from typing import Any

from twincast_runtime.spec import FileRule, Tool, tool_traits
from twincast_runtime.values.json import Json
from twincast_runtime.values.media import extension_of, is_accepted, is_media_type, is_textual
from twincast_runtime.values.template import follow

from ...freeze.base.scopes import FILE_SCHEMA, FILES_SCHEMA, is_file_or_files, properties_of
from ..scenario.files import ScenarioFile
from .sampler import Constraint, Rank, Sampler
from .schemas import Schema, having

A_FILE = Constraint(Rank.NEEDED, FILE_SCHEMA)
SOME_FILES = Constraint(
    Rank.NEEDED, {**FILE_SCHEMA, "type": ["object", "array"], "items": FILE_SCHEMA}
)

_MOST_USUAL = 3
_LARGEST = 100_000
_PIXEL = b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)
# What a language may change if it takes bytes for text, and the line that parts a multipart body.
_ODD_BYTES = b"\x00\x80\xff\xfe\xed\xa0\x80\r\n--\r\n"
_PICTURE = ScenarioFile.of("chart.png", "image/png", _PIXEL)
_SAMPLES = [
    _PICTURE,
    ScenarioFile.of('견적서 "1".pdf', "application/pdf", b"%PDF-1.4\n" + _ODD_BYTES),
    ScenarioFile.of("notes.txt", "text/plain", '\ufeff환불 "1"\r\n😀 \\ \u2028 end\r\n'.encode()),
    ScenarioFile.of("rows.csv", "text/csv", b"name,amount\nKim,12.50\nLee,3\n"),
    ScenarioFile.of("order.json", "application/json", b'{"id": "A-1", "total": 12.5}'),
    ScenarioFile.of("photo.jpg", "image/jpeg", b"\xff\xd8\xff\xe0" + _ODD_BYTES),
    ScenarioFile.of("call.wav", "audio/wav", b"RIFF" + _ODD_BYTES),
]


def choose_files(sampler: Sampler, rule: FileRule | None) -> None:
    """Decides which files the sampler's values may name. Without a rule, a tool must return it."""
    chosen = [_PICTURE]
    if rule:
        accepted = _accepted(rule)
        count = sampler.random.randint(1, min(rule["max"], _MOST_USUAL, len(accepted)))
        chosen = sampler.random.sample(accepted, count)
    sampler.files = {file: _as_value(file) for file in chosen}


def given_files(
    sampler: Sampler, rule: FileRule, on_run: Sequence[Constraint]
) -> list[ScenarioFile]:
    """The chosen files, or others if the constraints on `run` rule those out."""
    wanted = [each for each in on_run if "files" in properties_of(each.schema)]
    run: Json = {"files": list(sampler.files.values())}
    if sampler.fits([each.schema for each in wanted], run):
        return list(sampler.files)
    sampler.files = {file: _as_value(file) for file in _accepted(rule)}
    listed = having("files", {**FILES_SCHEMA, "maxItems": rule["max"]})
    drawn = follow(sampler.value([*wanted, Constraint(Rank.DECLARED, listed)]), ["files"])
    items = drawn if isinstance(drawn, list) else []
    return [_named_by(sampler, item) or _made_for(sampler, rule, item) for item in items]


def refused_files(sampler: Sampler, rule: FileRule) -> list[ScenarioFile]:
    """Files that break the rule in one way."""
    file = sampler.random.choice(_accepted(rule))
    ways = [[file] * (rule["max"] + 1), [ScenarioFile.of(file.name, file.media_type, b"")]]
    ways += [[each] for each in _SAMPLES if not is_accepted(each.media_type, rule["accept"])][:1]
    return sampler.random.choice(ways)


def takes_a_file(tool: Tool) -> bool:
    return any(map(is_file_or_files, properties_of(tool["input_schema"]).values()))


def may_return_a_file(tool: Tool) -> bool:
    traits = tool_traits(tool)
    is_whole = traits.request is not None and traits.request["select"] is None
    return bool(traits.host or traits.mcp or (is_whole and traits.gives != "hits"))


def returning_a_file(tool: Tool) -> Schema:
    """The schema of a result of the tool that has a file."""
    files = having("files", {**FILES_SCHEMA, "minItems": 1})
    return files if tool_traits(tool).mcp else FILE_SCHEMA


def file_reply(sampler: Sampler, tool: Tool, value: Json) -> dict[str, Any] | None:
    """The reply from which the tool gets `value`, if that names files where a reply can."""
    traits = tool_traits(tool)
    if traits.mcp:
        listed = follow(value, ["files"])
        named = [_named_by(sampler, each) for each in listed] if isinstance(listed, list) else []
        return {"file": list(filter(None, named))} if any(named) else None
    if file := _named_by(sampler, value):
        # A service's text is read as text, and is no file.
        return {"file": _PICTURE if traits.request and is_textual(file.media_type) else file}
    if not traits.host or not isinstance(value, list | dict):
        return None
    files: list[ScenarioFile] = []

    def marked(item: Json) -> Json:
        file = _named_by(sampler, item)
        if file and file not in files:
            files.append(file)
        return {"file": files.index(file) + 1} if file else item

    if isinstance(value, list):
        value = list(map(marked, value))
    else:
        value = {key: marked(member) for key, member in value.items()}
    return {"json": value, "file": files} if files else None


def _accepted(rule: FileRule) -> list[ScenarioFile]:
    """The samples that the rule accepts, and a file for each of its patterns that none fits."""
    files = [each for each in _SAMPLES if is_accepted(each.media_type, rule["accept"])]
    for pattern in rule["accept"]:
        if not any(is_accepted(each.media_type, [pattern]) for each in files):
            files.append(_sample_of(pattern.replace("*", "x-sample")))
    return files


def _sample_of(kind: str) -> ScenarioFile:
    content = "Some text, 글.\n".encode() if is_textual(kind) else _ODD_BYTES
    made = ScenarioFile.of(f"sample.{extension_of(kind)}", kind, content)
    return next((each for each in _SAMPLES if each.media_type == kind), made)


def _made_for(sampler: Sampler, rule: FileRule, value: Json) -> ScenarioFile:
    """A file with the name, type and size of a drawn value, as far as a run would take it."""
    name, kind, size = (follow(value, [key]) for key in ("name", "media_type", "size"))
    file = sampler.random.choice(_accepted(rule))
    if isinstance(kind, str) and is_media_type(kind) and is_accepted(kind, rule["accept"]):
        file = _sample_of(kind)
    content = file.content()
    if isinstance(size, int) and 0 < size <= _LARGEST:
        content = (b"" if is_textual(file.media_type) else content).ljust(size, b"x")[:size]
    named = name if isinstance(name, str) and name else file.name
    return ScenarioFile.of(named, file.media_type, content)


def _named_by(sampler: Sampler, value: Json) -> ScenarioFile | None:
    return next((file for file, known in sampler.files.items() if known == value), None)


def _as_value(file: ScenarioFile) -> Json:
    """The file as a workflow sees it. Its id follows from its bytes, so a draft can name it."""
    content = file.content()
    digest = hashlib.sha256(content).hexdigest()
    described = {"name": file.name, "media_type": file.media_type}
    return {"id": f"file-{digest[:32]}", **described, "size": len(content)}
