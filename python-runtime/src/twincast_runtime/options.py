"""The options of a run, and the checks of those that do not go into its journal."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NotRequired, TypedDict, cast

from .errors import UsageError
from .protocol.events import Listener
from .spec import Spec, host_functions
from .world.functions import Functions
from .world.interactive import Approver


class GivenFile(TypedDict):
    """A file that is not read from a path. Without `media_type`, the name and the bytes tell it."""

    name: str
    media_type: NotRequired[str | None]
    data: bytes


class _Options(TypedDict, total=False):
    """The options that `run` and `resume` share."""

    env: Mapping[str, str] | None
    """Variables and settings for this run alone. They win over those of the process."""
    on_event: Listener | None
    """Receives each `Event`, and may be asynchronous. If it raises, the run goes on."""
    cancel: asyncio.Event | None
    """Set it to stop the run with `cancelled`."""


class RunOptionsButTools(_Options, total=False):
    """A package adds `tools` to these, with the types of its own functions."""

    session: str | None
    """The conversation that the run belongs to, if the workflow has `history`."""
    caller: str | None
    """Who asks. Templates see it as `run.caller`, and each caller has its own sessions."""
    approve: Approver | None
    """Decides on each call that needs approval. Without it, the run pauses there.

    It gets `{tool, args}` and may be asynchronous. True approves and false denies. Anything else,
    or an exception, pauses the run.
    """
    journal: str | os.PathLike[str] | None
    """A file to record the run in, for `resume`. Without it, only a pause writes a journal."""
    portable: bool | None
    """A pause writes no file, and gives the whole journal as the text `pending.journal`."""
    history: Sequence[Mapping[str, object]] | None
    """The earlier messages, each `{role, content}`. The run then uses no state folder."""
    state: Mapping[str, Any] | None
    """The `state` of the last turn's result, for a conversation that the application keeps."""
    files: Sequence[str | os.PathLike[str] | GivenFile] | None
    """Files for a workflow that has `files`: each a path, or `{name, media_type, data}`."""


class ResumeOptionsButTools(_Options, total=False):
    """A package adds `tools` to these, with the types of its own functions."""

    approve: Approver | bool | None
    """A function as for `run`, or true or false to answer only the pending call."""


class RunOptions(RunOptionsButTools, total=False):
    """The options of `run` and `stream`."""

    tools: Mapping[str, object] | None
    """The workflow's host functions, by name. They win over those of the pipeline."""


class ResumeOptions(ResumeOptionsButTools, total=False):
    """The options of `resume`. The input, files, conversation and caller come from the journal."""

    tools: Mapping[str, object] | None
    """The workflow's host functions, as for `run`."""


def check_options(options: Mapping[str, Any], known: Collection[str]) -> None:
    for name in options:
        if name not in known:
            raise UsageError(f"There is no option {name}. The options are: {', '.join(known)}.")


def check_approver(approve: object) -> None:
    if approve is not None and not callable(approve):
        raise UsageError("The option approve must be a function, which is asked for each call.")


def by_name(option: str, given: object) -> Mapping[str, Any]:
    if given is not None and not isinstance(given, Mapping):
        raise UsageError(f"The option {option} must give each of its values under a name.")
    return given or {}


def lent_functions(spec: Spec, tools: Mapping[str, object]) -> Functions:
    """Raises `UsageError` unless all are there. An application may lend more than are needed."""
    if missing := [name for name in host_functions(spec) if not callable(tools.get(name))]:
        raise UsageError(
            f"This workflow needs these functions from its application: {', '.join(missing)}. "
            "Pass them in the option tools, or give the command --tools MODULE."
        )
    return cast("Functions", tools)
