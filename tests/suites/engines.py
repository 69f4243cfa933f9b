"""Applies operations on values in either engine. `operations.ts` is the Node half.

A call is an operation's name and its arguments. A refusal comes back as `{"error": message}`.
The operation `each` applies another to each of a list of arguments.
"""

import asyncio
import json
import re
import subprocess
from functools import cache
from pathlib import Path

from regress import RegressError

from twincast.freeze.tools.rag.corpus.alphabet import alphabet
from twincast_runtime.core.tools.arguments import as_meant, under_aliases
from twincast_runtime.protocol.providers.event_stream import event_data
from twincast_runtime.protocol.wire import url_wire
from twincast_runtime.values import json as values
from twincast_runtime.values import media, numbers, regex, text, url
from twincast_runtime.values.fields import count_at
from twincast_runtime.values.keys import camel_case_names
from twincast_runtime.values.large_json import copying, parsing, writing
from twincast_runtime.values.nesting import nest_under_input
from twincast_runtime.values.redaction import Redaction, texts_in
from twincast_runtime.values.schema import schema_errors
from twincast_runtime.values.template import ABSENT, evaluate
from twincast_runtime.values.tokens import Tokenizer
from twincast_runtime.values.unescaping import unescaping
from twincast_runtime.values.work import TooCostly, finish
from twincast_runtime.world.failure import Failure
from twincast_runtime.world.http.charsets import decode

from .run_operations import RUN_OPERATIONS

HERE = Path(__file__).parent
BUNDLE = """
const options = { entryPoints: [process.argv[1]], bundle: true, platform: "node", write: false };
const named = { ...options, format: "iife", globalName: "operations" };
process.stdout.write(require("esbuild").buildSync(named).outputFiles[0].text);
"""


def path(*steps):
    return {"kind": "path", "steps": list(steps), "filters": []}


def render(source, scope):
    pieces = re.split(r"\{\{(\w+)\}\}", source)
    parts = [path(piece) if index % 2 else piece for index, piece in enumerate(pieces)]
    return evaluate({"kind": "text", "parts": parts}, scope)


def pointer(document, location):
    steps = [int(step) if step.isdigit() else step for step in location.split("/")[1:]]
    found = evaluate(path("document", *steps), {"document": document})
    return {"error": "absent"} if found is ABSENT else found


def filtered(scope, filters):
    value = evaluate({**path("value"), "filters": filters}, scope)
    return [] if value is ABSENT else [value]


def url_path_value(value):
    wire = url_wire({"kind": "text", "parts": [path("value")]}, {"value": value})
    return {"error": "refused"} if wire is None else wire[0]


def meant(schema, aliases, arguments):
    tool = {"input_schema": schema, "aliases": aliases}
    arguments = values.parse(values.canonical(arguments))
    finish(as_meant(tool, arguments))
    errors = under_aliases(tool, schema_errors(schema, arguments))
    return [arguments, [[error["path"], error["keyword"], error["detail"]] for error in errors]]


def shown(parsed):
    return parsed and f"{parsed.origin.scheme}://{url.host_header(parsed.origin)}{parsed.target}"


def url_parts(source):
    parsed = url.parse_url(source)
    is_base = url.parse_base(source) is not None
    return parsed and [shown(parsed), url.host_and_port(parsed.origin), is_base]


def parse_padded(source):
    """Like `parse_in_pieces`, or None if refused. `~` is a long space, and `#` is many items."""
    items = "0," * 300
    padded = source.replace("~", " " * 4100).replace("#", items)
    written = _apply("parse_in_pieces", [padded])
    return written.replace(items, "#") if isinstance(written, str) else None


def redact(redactors, value):
    redaction = Redaction(redactors)
    return [finish(redaction.redacting(value)), redaction.has_changed]


def evaluated(template, scope):
    try:
        value = evaluate(template, scope)
    except values.JsonError as error:
        return {"error": str(error)}
    return [] if value is ABSENT else [value]


OPERATIONS = {
    "parse_then_canonical": lambda source: values.canonical(values.parse(source)),
    "parse_in_pieces": lambda source: finish(writing(finish(copying(finish(parsing(source)))))),
    "digest": values.digest,
    "equal": values.equal,
    "sort": lambda keys: values.sorted_keys(dict.fromkeys(keys)),
    "has_big_integer": values.has_big_integer,
    "stringify_big_integers": values.stringify_big_integers,
    "length": text.length,
    "cut": text.cut,
    "trim": text.trim,
    "lower": text.lower,
    "percent_encode": text.percent_encode,
    "tokens": lambda source: Tokenizer(alphabet()).tokens(source),
    "decode": lambda digits, label: asyncio.run(decode(bytes.fromhex(digits), label)),
    "event_data": event_data,
    "sum": numbers.total,
    "sort_numbers": lambda given: numbers.ascending(given, float),
    "regex_search": regex.search,
    "regex_replace": lambda *given: regex.replace(*given, lambda matched: f"<$&{matched}>"),
    "schema_errors": lambda schema, value: [
        [error["path"], error["keyword"], error["detail"]] for error in schema_errors(schema, value)
    ],
    "schema_errors_in_full": schema_errors,
    "as_meant": meant,
    "render": render,
    "pointer": pointer,
    "filtered": filtered,
    "url_path_value": url_path_value,
    "url": lambda source: shown(url.parse_url(source)),
    "follow": lambda base, location: shown(url.follow(url.parse_url(base), location)),
    "url_parts": url_parts,
    "regex_matches": lambda *given: finish(regex.matching(*given)),
    "parse_padded": parse_padded,
    "count_at": count_at,
    "printable": text.printable,
    "unescape": lambda source: finish(unescaping(source)),
    "camel_case_names": camel_case_names,
    "nest_under_input": nest_under_input,
    "redact": redact,
    "texts_in": lambda value: list(texts_in(value)),
    "media_type_of": lambda name, declared, data: media.media_type_of(
        name, declared, data.encode("latin-1")
    ),
    "media_types_by_name": lambda names: {
        name: media.media_type_of(name, "", b"") for name in names
    },
    "describe_media_type": lambda kind: [
        media.is_media_type(kind),
        media.is_textual(kind),
        media.extension_of(kind),
    ],
    "is_accepted": media.is_accepted,
    "evaluate": lambda templates, scope: [evaluated(each, scope) for each in templates],
    "each": lambda name, rows: [_apply(name, arguments) for arguments in rows],
    **RUN_OPERATIONS,
}


def in_python(calls):
    return [json.loads(values.canonical(_apply(name, arguments))) for name, arguments in calls]


def in_node(calls):
    answers = f"operations.answers({json.dumps(json.dumps(calls))}, {json.dumps(alphabet())})"
    return json.loads(_node(["-"], f"{_bundle()}\n{answers}.then(console.log);"))


def _apply(name, arguments):
    try:
        return OPERATIONS[name](*arguments)
    except (values.JsonError, TooCostly) as error:
        return {"error": str(error)}
    except RegressError:
        return {"error": "invalid pattern"}
    except Failure:
        return {"error": "undecodable"}


@cache
def _bundle():
    return _node(["-e", BUNDLE, HERE.resolve() / "operations.ts"], "")


def _node(arguments, source):
    folder = HERE.resolve().parents[1] / "node-runtime"
    command = ["node", *arguments]
    return subprocess.check_output(command, input=source, cwd=folder, encoding="utf-8")
