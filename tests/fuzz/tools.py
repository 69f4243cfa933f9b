"""Random tool entries. Each function gives an entry and, for each tool that the entry makes, the
types of the arguments that a graph must pass and a guard may test."""

from . import programs
from .schemas import arguments

MCP_SERVER = {"url": "${MCP_URL}"}
_OPEN_ID = {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}
MCP_TOOLS = {
    "peek": {"description": "Look at stock.", "read_only": True, "input_schema": _OPEN_ID},
    "poke": {"description": "Change stock.", "read_only": False, "input_schema": _OPEN_ID},
}

_PARAMETERS = [
    {"name": "id", "in": "path", "required": True, "schema": {"type": "string"}},
    {"name": "tags", "in": "query", "schema": {"type": "array", "items": {"type": "string"}}},
    {"name": "X-Count", "in": "header", "schema": {"type": "number"}},
]
_OPERATION = {"operationId": "invoice", "summary": "Read an invoice.", "parameters": _PARAMETERS}
FILES = {
    "refunds.md": "# Refunds\n\nA refund within 30 days.\n\n# 환불 정책\n\n환불은 배송 후 30일.\n",
    "orders.md": "# Orders\n\nA late parcel or order.\n\n# 배송\n\n배송 기간 😀 Straße item.\n",
    "page.html": '<!doctype html><script type="application/json">__REPORT_DATA__</script>',
    "billing.json": {
        "openapi": "3.1.0",
        "info": {"title": "Billing", "version": "1"},
        "paths": {"/invoices/{id}": {"get": _OPERATION}},
    },
}

_SELECTIONS = {
    "status": "{{ status }}",
    "total": "{{ total }}",
    "items": "{{ items }}",
    "done": "{{ done }}",
    "skus": "{{ items[*].sku }}",
    "line": "{{ items[1].qty }} of {{ 이름 }}: {{ extra }}",
    "lines": {"each": "items", "value": {"n": "{{ index }}", "text": "{{ item | json }}"}},
    "inner": "{{ encoded | parse }}",
    "odd": '{{ extra["__proto__"] }}',
    "size": "{{ items.length }}",
}
_HEADERS = {"Authorization": "Bearer ${API_TOKEN}", "X-Caller": "{{ run.caller }}"}


def _fetch(dice):
    query = {"n": "{{ amount }}", "tag": "{{ tags }}", "at": "${REGION} {{ id }}"}
    http = {"method": "GET", "url": "${SHOP_URL}/주문/{{ id }}"}
    http |= dice.some(0.5, query=query, headers=_HEADERS | dice.some(0.2, Id="{{ id }}"))
    args = {
        "id": "string",
        "amount": {"type": "number", "optional": True},
        "tags": {"type": "array", "optional": True},
    }
    entry = {"description": "Look up an order.", "args": args, "http": http}
    return entry | _handling(dice), {"fetch": {"id": "string", "amount": "number"}}


def _send(dice):
    fields = {"to": "{{ id }}", "10": "{{ amount }}", "2": "${REGION}: {{ $ | json }}"}
    payload = dice.choice(({}, {"form": fields}, {"body": fields | {"all": ["{{ $ }}", 1.0]}}))
    auth = dice.some(0.3, auth={"basic": {"user": "desk", "password": "${API_TOKEN}"}})
    http = {"method": dice.choice(("POST", "PUT")), "url": "${SHOP_URL}/refunds"}
    args = {"id": "string", "amount": "number"}
    entry = {"description": "Pay a refund. 환불", "args": args, "http": http | payload | auth}
    return entry | _handling(dice), {"send": args}


def _free(dice):
    http = {"method": dice.choice(("GET", "PATCH", "DELETE")), "url": "${SHOP_URL}/any?v=1"}
    entry = {"description": "Track a parcel.", "input_schema": arguments(dice), "http": http}
    return entry | _handling(dice), {"free": {}}


def _browse(dice):
    hosts = dice.choice(("public", ["*.invalid", "例え.example"]))
    entry = {"description": "Read a page.", "args": {"url": "string"}}
    return entry | {"http": {"url": "{{ url }}", "hosts": hosts}}, {"browse": {"url": "string"}}


def _lookup(dice):
    hit = {"text": "{{ item.sku }}", "source": "{{ item.source }}", "score": "{{ item.qty }}"}
    embedder = {"name": "small", "base_url": "${SHOP_URL}"}
    sources = (
        {"files": "*.md"},
        {"qdrant": {"url": "${SHOP_URL}", "collection": "notes", "embedder": embedder}},
        {
            "http": {"url": "${SHOP_URL}/search", "query": {"q": "{{ query }}"}},
            "select": {"each": "items", "value": hit},
        },
    )
    rag = dice.choice(sources) | {"top_k": dice.randint(1, 3)}
    return {"description": "Search the policies.", "rag": rag}, {"lookup": {"query": "string"}}


def _openapi(dice):
    section = {"file": "billing.json", "base_url": "${SHOP_URL}", "operations": ["invoice"]}
    return {"openapi": section}, {"invoice": {"id": "string"}}


def _mcp(dice):
    return {"mcp": MCP_SERVER}, {name: {"id": "string"} for name in MCP_TOOLS}


def _compute(dice):
    entry = {"description": "Work out a total.", "args": {"text": "string"}}
    return entry | {"code": programs.step(dice)}, {"compute": {"text": "string"}}


def _consult(dice):
    entry = {"description": "Ask the desk.", "args": {"id": "string"}, "read_only": True}
    return entry | {"host": True} | _yielding(dice), {"consult": {"id": "string"}}


def _book(dice):
    args = {"id": "string", "amount": "number"}
    entry = {"description": "Book a refund.", "args": args, "host": True}
    return entry | _yielding(dice), {"book": args}


def _convert(dice):
    args = {"id": "string", "doc": "file"}
    entry = {"description": "Convert a file.", "args": args, "host": True}
    return entry | _yielding(dice) | dice.some(0.4, read_only=True), {"convert": args}


def _upload(dice):
    parts = {"all": "{{ docs }}", "2": "{{ id }}", '이"름': "${REGION} {{ id }}"}
    http = {"method": "POST", "url": "${SHOP_URL}/files", "multipart": parts | {"1": "{{ doc }}"}}
    args = {"id": "string", "doc": "file", "docs": {"type": "array", "items": {"type": "file"}}}
    entry = {"description": "Upload files.", "args": args, "http": http}
    return entry | _yielding(dice), {"upload": args | {"docs": "files"}}


def _store(dice):
    http = {"method": "PUT", "url": "${SHOP_URL}/files", "raw": "{{ doc }}"}
    http |= dice.some(0.3, headers={"Content-Type": "a/b"}, query={"name": "{{ doc.name }}"})
    entry = {"description": "Store a file.", "args": {"doc": "file"}, "http": http}
    return entry | _yielding(dice), {"store": {"doc": "file"}}


def _download(dice):
    http = {"url": "${SHOP_URL}/files", "query": {"id": "{{ id }}"}}
    entry = {"description": "Get a file.", "args": {"id": "string"}, "http": http}
    return entry | _yielding(dice), {"download": {"id": "string"}}


def _rewrite(dice):
    entry = {"description": "Rewrite a file.", "args": {"doc": "file"}}
    return entry | {"code": programs.rewrite(dice)} | _yielding(dice), {"rewrite": {"doc": "file"}}


def _mcp_with_files(dice):
    entry, offered = _mcp(dice)
    return entry | dice.some(0.5, files=True), offered


def _yielding(dice):
    return dice.some(0.35, artifact=True) | dice.some(0.05, ends_run=True)


def _handling(dice):
    select = {name: _SELECTIONS[name] for name in dice.several(_SELECTIONS, 2, 7)}
    return dice.some(0.4, select=select) | dice.some(0.1, ends_run=True, read_only=True)


TOOL_KINDS = {
    "fetch": _fetch,
    "send": _send,
    "free": _free,
    "browse": _browse,
    "lookup": _lookup,
    "openapi": _openapi,
    "mcp": _mcp,
    "compute": _compute,
}
APPLICATION_KINDS = {
    "consult": _consult,
    "book": _book,
    "convert": _convert,
    "upload": _upload,
    "store": _store,
    "download": _download,
    "rewrite": _rewrite,
    "mcp": _mcp_with_files,
}
GIVING_FILES = ("convert", "upload", "store", "download", "rewrite")
