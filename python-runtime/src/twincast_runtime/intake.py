"""Reads what an application gives a run, for the first record of its journal."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TypeGuard, cast

from .errors import UsageError
from .flows.input import check_files, take_input
from .journal.recording import FORMAT, Opening
from .json_lines import error_code
from .options import RunOptions
from .protocol.effects import Turn
from .protocol.files import File
from .protocol.wording import Wording
from .snapshot import Snapshot
from .spec import FileRule, Spec, history_turns
from .values.fields import members_at
from .values.json import Json, JsonError, adopt, canonical
from .values.template import as_text
from .values.text import lower, trim, well_formed
from .world.files import Files
from .world.secrets import Secrets

_ROLES = ("user", "assistant")
_FILE_KEYS = {"name", "media_type", "data"}


def open_run(snapshot: Snapshot, input: object, options: RunOptions, secrets: Secrets) -> Opening:
    """May raise `JsonError` for the input, and `UsageError` for an option."""
    spec = snapshot.spec
    value = take_input(input, spec["bounds"]["input_bytes"])
    opening: Opening = {
        "type": "run",
        "format": FORMAT,
        "spec_digest": snapshot.digest,
        "run_id": os.urandom(16).hex(),
        "input": secrets.scrub_json(value),
        "session": _identifier("session", options.get("session")),
        "caller": _identifier("caller", options.get("caller")),
    }
    history, state, files = options.get("history"), options.get("state"), options.get("files")
    if history is None and state is not None and opening["session"] is not None:
        raise UsageError("A session has its own state. Pass history too, or leave out state.")
    if history is not None or state is not None:
        turns = _take_history(spec, [] if history is None else history, value)
        opening["history"] = cast("list[Turn]", secrets.scrub_json(turns))
        opening["state"] = members_at(secrets.scrub_json(_take_state(spec, state)))
    store = Files({}, secrets)
    if files is not None and (taken := _take_files(spec.get("files"), files, store)):
        opening["files"], opening["contents"] = taken, store.contents
    return opening


def _identifier(name: str, value: object) -> str | None:
    if value is not None and not isinstance(value, str):
        raise UsageError(f"The option {name} must be text.")
    return well_formed(value) if value else None


def _take_history(spec: Spec, given: object, question: Json) -> list[Turn]:
    """The latest messages as turns. A table's rows need not alternate, and no message is lost.

    Only a last message that is the input itself is left out: many applications store it first.
    """
    if spec.get("revision", 1) < 2:
        raise UsageError("The option history needs a newer snapshot. Build the workflow again.")
    if not _is_list(given):
        raise UsageError("The option history must be a list of messages, each {role, content}.")
    messages = [_message(number, each) for number, each in enumerate(given, start=1)]
    if messages[-1:] == [("user", as_text(question))]:
        messages.pop()
    turns = _in_turns(Wording(spec), [message for message in messages if trim(message[1])])
    turns = turns[-(history_turns(spec) or len(turns)) :]
    _check_size("history", turns, spec["bounds"]["response_bytes"])
    return turns


def _take_state(spec: Spec, given: object) -> dict[str, Json]:
    try:
        state = {} if given is None else adopt(given)
    except JsonError:
        state = None
    if not isinstance(state, dict):
        raise UsageError("The option state must be the JSON object that the last result gave.")
    if state and "state" not in (spec["graph"] or {}):
        raise UsageError("This workflow keeps no state. Leave out the option state.")
    _check_size("state", state, spec["bounds"]["response_bytes"])
    return state


def _take_files(rule: FileRule | None, given: object, store: Files) -> list[File]:
    """Keeps the files in `store`, unless they break the rule and the run will refuse them."""
    if not _is_list(given):
        raise UsageError("The option files must be a list of paths or of {name, media_type, data}.")
    if not given:
        return []
    if rule is None:
        raise UsageError("This workflow takes no files. Give it a `files` section and build again.")
    files: list[File] = []
    is_refused = len(given) > rule["max"]
    for number, each in enumerate(given, start=1):
        # After a refusal only the count matters.
        limit = 0 if is_refused else rule["bytes"] + 1
        name, declared, data = _read_file(number, each, limit)
        file = store.keep(name, declared, data)
        # Removing a secret may shorten a text that was cut at the limit, which must not then pass.
        files.append({**file, "size": len(data)} if len(data) > rule["bytes"] else file)
        is_refused = is_refused or check_files(rule, files) is not None
    if is_refused:
        store.contents.clear()
    return files


def _is_list(given: object) -> TypeGuard[Sequence[object]]:
    return isinstance(given, list | tuple)


def _message(number: int, given: object) -> tuple[str, str]:
    """Other members, such as a row's id, are passed over."""
    where = f"Message {number} of the option history"
    if not isinstance(given, Mapping) or not isinstance(given.get("role"), str):
        raise UsageError(f"{where} must be an object with role and content.")
    role, content = lower(trim(given["role"])), given.get("content")
    if role not in _ROLES:
        raise UsageError(
            f"{where} has the role {canonical(role)}. Pass only user and assistant messages: "
            "the workflow has its own prompt and tools."
        )
    if not isinstance(content, str):
        raise UsageError(f"{where} must have text as its content. Files go in the option files.")
    return role, well_formed(content)


def _in_turns(wording: Wording, messages: list[tuple[str, str]]) -> list[Turn]:
    pairs: list[tuple[list[str], list[str]]] = []
    for role, content in messages:
        if not pairs or (role == "user" and pairs[-1][1]):
            pairs.append(([], []))
        pairs[-1][_ROLES.index(role)].append(content)
    return [
        {
            "input": "\n\n".join(said) or wording.say("history.opening"),
            "output": "\n\n".join(answered) or wording.say("history.unanswered"),
        }
        for said, answered in pairs
    ]


def _check_size(option: str, value: Json, limit: int) -> None:
    if len(canonical(value).encode()) > limit:
        raise UsageError(f"The option {option} is larger than {limit} bytes. Pass less of it.")


def _read_file(number: int, given: object, limit: int) -> tuple[str, str, bytes]:
    """The name, the declared type, and at most `limit` bytes."""
    if isinstance(given, str | os.PathLike):
        path = os.fsdecode(given)
        try:
            with open(path, "rb") as file:
                return path, "", file.read(limit)
        except (OSError, ValueError) as error:
            code = error_code(error) if isinstance(error, OSError) else "EINVAL"
            raise UsageError(f"Cannot read the file {path} ({code}). Check its path.") from None
    if isinstance(given, Mapping) and _FILE_KEYS.issuperset(given):
        name, kind, data = given.get("name"), given.get("media_type") or "", given.get("data")
        is_bytes = isinstance(data, bytes | bytearray | memoryview)
        if isinstance(name, str) and isinstance(kind, str) and is_bytes:
            return name, kind, bytes(given["data"])[:limit]
    raise UsageError(
        f"Item {number} of the option files must be a path, or {{name, media_type, data}} "
        "with the file's bytes as data."
    )
