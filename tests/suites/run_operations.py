"""The operations of vectors on the parts of a run. `run-operations.ts` is the Node half.

A vector gives only the members of a snapshot that matter to it, and bytes as Latin-1 text.
"""

import asyncio
from functools import partial
from types import SimpleNamespace

from twincast_runtime.core.endings import halt
from twincast_runtime.core.output import parse_written
from twincast_runtime.core.tokens import request_tokens
from twincast_runtime.errors import UsageError
from twincast_runtime.flows.agent.report.people import names_another, settle_naming
from twincast_runtime.flows.input import check_files, take_input
from twincast_runtime.flows.start import refuse_input
from twincast_runtime.intake import open_run
from twincast_runtime.journal.journal import Journal
from twincast_runtime.journal.portable import PortableJournal, portable_text
from twincast_runtime.journal.recording import read_recording
from twincast_runtime.protocol import effects, files
from twincast_runtime.protocol.providers import finishes, messages, reasoning, registry
from twincast_runtime.protocol.providers.attachments import with_file_pieces
from twincast_runtime.protocol.providers.thoughts import AnswerFilter, answer_in
from twincast_runtime.protocol.requests import building_request
from twincast_runtime.spec import languages_of, models_of, node_traits, tool_traits
from twincast_runtime.values.corpus import WholeIndex, search_corpus
from twincast_runtime.values.json import canonical
from twincast_runtime.values.template import ABSENT, as_text
from twincast_runtime.values.work import finish
from twincast_runtime.world.secrets import Secrets

_SPEC = {
    "revision": 2,
    "agent": None,
    "graph": {},
    "bounds": {"input_bytes": 100, "response_bytes": 200},
    "wording": {
        "history.opening": {"kind": "text", "parts": ["opening"]},
        "history.unanswered": {"kind": "text", "parts": ["unanswered"]},
        "stop.input_not_json": {
            "kind": "text",
            "parts": [{"kind": "path", "steps": ["bytes"], "filters": []}],
        },
    },
}
_OPENING = {"type": "run", "format": 1, "spec_digest": "s", "run_id": "r", "input": ""}
_OPENING |= {"session": None, "caller": None}
_WRITING = {"http": effects.HttpEffect, "mcp": effects.McpEffect, "host": effects.HostEffect}


def refusing(operation):
    def apply(*given):
        try:
            return operation(*given)
        except UsageError as error:
            return {"refused": str(error)}

    return apply


def answer_in_pieces(tags, pieces):
    reader = AnswerFilter(tags)
    return "".join(map(reader.read, pieces)) + reader.rest()


def written(text):
    value = finish(parse_written(text))
    return [] if value is ABSENT else [value]


def read_reply(provider, sent):
    """`sent` has a `body`, or the `events` of a stream."""
    if "body" in sent:
        return finish(registry.decode_reply(provider, "application/json", canonical(sent["body"])))
    stream = "".join(f"data: {as_text(event)}\n\n" for event in sent["events"])
    return finish(registry.decode_reply(provider, "text/event-stream", stream))


def files_of(value, contents):
    """As one file, as a list of files, and the files anywhere inside."""
    inside = finish(files.files_in(value, contents))
    return [files.as_file(value, contents), files.listed_files(value, contents), inside]


def naming(people, caller, request, question, rows, titles):
    """The question as a title's writer is shown it, and which of the titles name another."""
    settled = finish(settle_naming(people, caller, request, question, rows))
    refused = [title for title in titles if finish(names_another(people, caller, settled, title))]
    return [settled.question, refused]


def traits_that_hold(traits):
    return {name: value for name, value in traits._asdict().items() if value}


def halted(code, detail):
    stop = halt({"fault": code, "detail": detail}, SimpleNamespace(fault=lambda _: ""))
    return stop and [stop.reason, stop.depth]


def opened(changes, input, options):
    """The first record of a run, where `s3cr3t-value` is a secret."""
    snapshot = SimpleNamespace(spec=_SPEC | changes, digest="s")
    if isinstance(options.get("files"), list):
        options = options | {"files": list(map(_with_bytes, options["files"]))}
    opening = open_run(snapshot, input, options, Secrets(["s3cr3t-value"]))
    return opening | {"run_id": len(opening["run_id"])}


def _with_bytes(file):
    is_text = isinstance(file, dict) and isinstance(file.get("data"), str)
    return file | {"data": file["data"].encode("latin-1")} if is_text else file


class _Sink:
    """It is full after `room` records."""

    location = "j"

    def __init__(self, room):
        self.stored = []
        self._room = room

    async def append(self, record, durable):
        self.stored.append([record, durable])
        return len(self.stored) <= self._room


class _World:
    """It gives the `replies` of the action at hand."""

    def __init__(self):
        self.replies = []

    async def perform(self, _effect):
        return self.replies.pop(0)

    async def compute(self, _place, _deadline, _work):
        return self.replies.pop(0)

    def elapsed(self):
        return 1


def lines_of(given):
    records = [_OPENING | given.get("opening", {}), *given.get("records", [])]
    return list(map(as_text, records))


async def journalled(given):
    """Opens a journal with `records`, and lists what each of the `actions` gives and stores."""
    recording = read_recording("j", lines_of(given), "s")
    recording.contents.update(given.get("contents", {}))
    world, sink = _World(), _Sink(given.get("room", 99))
    journal = Journal(recording, None if given.get("replay") else world, sink)
    gave = []
    for action in given.get("actions", []):
        world.replies = list(action.get("replies", []))
        gave.append(await _act(journal, action))
    facts = {"audit": journal.audit(), "elapsed": journal.elapsed()}
    return {"gave": gave, "stored": sink.stored, **facts}


async def _act(journal, action):
    if "place" in action:
        return await journal.compute(action["place"], None, iter(()))
    if "approved" in action:
        return await journal.answer(action["approved"])
    if "stop_reason" in action:
        return await journal.close(action["stop_reason"], journal.trace_digest())
    step, kind, request = action["step"], action["kind"], action["request"]
    if kind in _WRITING:
        return await journal.perform(_WRITING[kind](step, None, request, None, action["writes"]))
    return await journal.perform(SimpleNamespace(step=step, kind=kind, request=request))


def reopened(given):
    journal = PortableJournal()
    journal.reopen(" " + "\n".join(lines_of(given)) + "\n\n", "s")
    asyncio.run(journal.append({"type": "unsent", "step": "1.a.1"}, True))
    return journal.text()


def as_portable(given):
    return portable_text(given["bytes"].encode("latin-1") if "bytes" in given else given["text"])


RUN_OPERATIONS = {
    "decode_reply": lambda *sent: finish(registry.decode_reply(*sent)),
    "read_replies": lambda provider, replies: [read_reply(provider, sent) for sent in replies],
    "encode_dialogue": registry.encode_dialogue,
    "follow_text": lambda provider, events: list(map(registry.follow_text(provider), events)),
    "is_last_event": lambda provider, events: [
        registry.is_last_event(provider, data) for data in events
    ],
    "finishes": lambda words: [
        [finishes.finish_of(word), finishes.is_bad_ending(word)] for word in words
    ],
    "answer_in": answer_in,
    "answer_in_pieces": lambda tags, cuttings: [answer_in_pieces(tags, each) for each in cuttings],
    "without_signed_thinking": reasoning.without_signed_thinking,
    "readable_by": messages.readable_by,
    "filled": lambda fillers, reader, given: [
        messages.filled(fillers, reader, message) for message in given
    ],
    "with_file_pieces": with_file_pieces,
    "build_requests": lambda templates, *given: [
        finish(building_request(each, *given)) for each in templates
    ],
    "files_of": lambda given, contents: [files_of(value, contents) for value in given],
    "text_of": files.text_of,
    "request_tokens": request_tokens,
    "parse_written": written,
    "naming": naming,
    "search_corpus": lambda corpus, queries, top_k: [
        finish(search_corpus(WholeIndex(corpus), query, top_k)) for query in queries
    ],
    "tool_traits": lambda tool: traits_that_hold(tool_traits(tool)),
    "node_traits": lambda node: traits_that_hold(node_traits(node)),
    "halt": halted,
    "take_input": take_input,
    "refuse_input": partial(refuse_input, SimpleNamespace(spec=_SPEC, digest="s")),
    "check_files": check_files,
    "languages_of": languages_of,
    "models_of": lambda workflow: [[use.role, use.model, use.price] for use in models_of(workflow)],
    "open_run": refusing(opened),
    "journal": refusing(lambda given: asyncio.run(journalled(given))),
    "read_journal": refusing(lambda given: bool(read_recording("j", lines_of(given), "s"))),
    "reopen_text": refusing(reopened),
    "portable_text": refusing(as_portable),
}
