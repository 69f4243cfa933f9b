"""What an operation's tool sends, and where. shared-fixtures/workflows/openapi pins the bytes."""

import json

import pytest
from support.openapi_documents import (
    NUMBER,
    TEXT,
    accepts,
    arguments,
    codes,
    getting,
    mistakes,
    only_tool,
    posting,
    ref,
    sent,
    with_body,
)

from twincast.snapshot import load_snapshot

BYTES = {"type": "string", "format": "binary"}
FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data"


def test_a_list_that_is_not_exploded_is_joined_by_commas(freeze):
    hourly = {"name": "hourly", "in": "query", "explode": False, "schema": {"items": TEXT}}
    request = sent(freeze(getting(parameters=[hourly])), hourly=["wind", "rain"])
    assert request["query"] == ["hourly=wind,rain"]


def test_a_body_on_get_is_warned_of_unless_it_is_empty(freeze):
    for schema, expected in (
        (TEXT, ["unsupported-operation"]),
        ({"additionalProperties": False}, []),
    ):
        frozen = freeze(getting(requestBody={"content": {FORM: {"schema": schema}}}))
        assert (sent(frozen)["body"], codes(frozen)) == (None, expected)


def test_a_multipart_body_that_is_only_bytes_is_the_part_file(freeze):
    frozen = freeze(with_body("multipart/form-data", BYTES))
    [(name, _)] = only_tool(frozen)["call_spec"]["request"]["body"]["fields"]
    assert (name, codes(frozen)) == ("file", ["unchecked-schema"])


def test_an_object_is_sent_as_a_merge_patch_and_not_as_a_json_patch(freeze):
    types = ["application/json-patch+json", "application/merge-patch+json"]
    body = {"content": {name: {"schema": {"type": "object"}} for name in types}}
    frozen = freeze({"paths": {"/a": {"patch": {"requestBody": body}}}})
    assert sent(frozen, body={})["headers"] == [("content-type", types[1:])]


def test_a_query_in_a_path_is_sent_and_a_fragment_is_not(freeze):
    frozen = freeze(getting("/a/{id}?beta=true&q={text}#Other"))
    request = sent(frozen, id="1", q="x y")
    assert (request["url"][1:], request["query"]) == (["/a/1"], ["beta=true&q=x%20y"])


@pytest.mark.parametrize(
    ("media_type", "schema", "value", "body"),
    [
        ("application/xml", TEXT, "<a/>", "<a/>"),
        ("application/x-ndjson", {}, "1\n2\n", "1\n2\n"),
        ("application/jsonl", {"items": {"type": "object"}}, [{"a": 1}, {}], '{"a":1}\n{}'),
        ("text/plain", NUMBER, 5, "5"),
        ("text/csv; header=present; charset=utf-8", TEXT, "섬", "섬"),
        ("application/apply-patch+yaml", {"type": "object"}, {"a": 1}, '{"a":1}'),
        (FORM, {"type": "object"}, {"b": [1, 2], "a": {"c": 1}}, "a=%7B%22c%22%3A1%7D&b=1&b=2"),
        (
            FORM,
            {"oneOf": [{"properties": {"z": TEXT}, "required": ["z"]}]},
            {"a": "", "z": "1"},
            "z=1&a=",
        ),
    ],
)
def test_other_bodies_are_one_argument(freeze, media_type, schema, value, body):
    request = sent(freeze(with_body(media_type, schema)), body=value)
    assert (request["headers"], request["body"]) == ([("content-type", [media_type])], [body])


@pytest.mark.parametrize(
    "schema",
    [
        {"type": "string", "contentMediaType": "image/png"},
        {"anyOf": [BYTES, {"type": "array", "items": BYTES}]},
        ref("Bytes"),
        {},
    ],
)
def test_bytes_in_a_multipart_body_are_a_file_however_they_are_described(freeze, schema):
    document = with_body("multipart/form-data", {"properties": {"a": schema}})
    frozen = freeze(document | {"components": {"schemas": {"Bytes": BYTES}}})
    assert accepts(frozen, {"a": {"id": "file-1", "name": "a.png", "media_type": "image/png"}})
    assert not accepts(frozen, {"a": {"name": "a.png"}})


def test_a_file_is_not_put_into_json_without_a_word(freeze):
    schema = {"properties": {"scan": BYTES}, "required": ["scan"]}
    document = with_body("application/json", schema)
    assert codes(freeze(document)) == ["unchecked-schema"]
    document["paths"]["/a"]["post"]["requestBody"]["content"][MULTIPART] = {"schema": schema}
    frozen = freeze(document)
    assert (only_tool(frozen)["call_spec"]["request"]["body"]["kind"], codes(frozen)) == (
        "multipart",
        [],
    )


@pytest.mark.parametrize(
    ("schema", "declared", "value", "part"),
    [
        ({"type": "object"}, "application/xml", "<a/>", "application/xml\r\n\r\n<a/>"),
        (TEXT, "text/plain;charset=EUC-KR", "섬", "text/plain; charset=utf-8\r\n\r\n섬"),
        (
            {"type": "object"},
            None,
            {"id": "1", "media_type": "video"},
            'application/json\r\n\r\n{"id":"1","media_type":"video"}',
        ),
    ],
)
def test_a_part_is_what_its_type_says(freeze, schema, declared, value, part):
    encoding = {"a": {"contentType": declared}}
    frozen = freeze(with_body(MULTIPART, {"properties": {"a": schema}}, encoding=encoding))
    [[_, written, _]] = sent(frozen, a=value)["body"][0]["fields"]
    assert written.endswith(f"Content-Type: {part}")


@pytest.mark.parametrize(
    ("headers", "names", "warnings"),
    [
        ({}, ["url"], ["unchecked-schema"]),
        ({"Content-Type": "application/json"}, ["url"], []),
        ({"Content-Type": MULTIPART}, ["scan"], []),
    ],
)
def test_the_entrys_content_type_chooses_among_the_types_of_a_body(
    freeze, headers, names, warnings
):
    document = posting({"properties": {"url": TEXT}})
    content = document["paths"]["/a"]["post"]["requestBody"]["content"]
    content[MULTIPART] = {"schema": {"properties": {"scan": BYTES}}}
    frozen = freeze(document, headers=headers)
    assert (list(arguments(frozen)), codes(frozen)) == (names, warnings)


def test_a_fault_in_a_type_of_body_that_is_not_used_does_not_matter(freeze):
    document = posting(TEXT)
    document["paths"]["/a"]["post"]["requestBody"]["content"][MULTIPART] = {"schema": ref("Absent")}
    assert freeze(document).warnings == []


def test_an_open_object_cannot_set_another_parameter(freeze):
    parameters = [
        {"name": "owner", "in": "query", "schema": {"enum": ["me"]}},
        {"name": "more", "in": "query", "schema": {"type": "object"}},
    ]
    request = sent(freeze(getting(parameters=parameters)), more={"owner": "you", "page": 2})
    assert request["query"] == ["page=2"]


@pytest.mark.parametrize("schema", [{"type": ["string", "null"]}, TEXT | {"nullable": True}])
def test_null_is_not_a_word_in_a_path(freeze, schema):
    frozen = freeze(getting("/a/{id}", parameters=[{"name": "id", "in": "path", "schema": schema}]))
    assert sent(frozen, id="a/b")["url"][1:] == ["/a/a%2Fb"]
    assert "url" not in sent(frozen, id=None)


def test_a_path_parameter_that_is_not_in_the_path_is_warned_of(freeze):
    [warning] = freeze(getting("/a/:id", parameters=[{"name": "id", "in": "path"}])).warnings
    assert warning.fix == "Write `{id}` in the path."


def test_an_exploded_list_in_an_unknown_style_is_a_form_with_a_warning(freeze):
    ids = {"name": "a", "in": "query", "style": "multi", "explode": True, "schema": {"items": TEXT}}
    frozen = freeze(getting(parameters=[ids]))
    assert (sent(frozen, a=["1", "2"])["query"], codes(frozen)) == (
        ["a=1&a=2"],
        ["invalid-openapi"],
    )


def test_a_querystring_and_a_referenced_media_type_of_3_2_are_offered(freeze):
    media = {"$ref": "#/components/mediaTypes/A"}
    operation = {
        "parameters": [{"name": "q", "in": "querystring", "content": {FORM: media}}],
        "requestBody": {"content": {"application/json": media}},
    }
    components = {"mediaTypes": {"A": {"schema": {"properties": {"a": TEXT}}}}}
    frozen = freeze({"paths": {"/a": {"post": operation}}, "components": components})
    request = sent(frozen, q={"a": "1"}, a="2")
    assert (request["query"], request["body"]) == (["a=1"], ['{"a":"2"}'])


@pytest.mark.parametrize("name", ["A", "Absent"])
def test_a_schemas_reference_in_the_place_of_a_media_type_is_warned_of(freeze, name):
    document = posting({}, A={"properties": {"a": TEXT}})
    document["paths"]["/a"]["post"]["requestBody"]["content"]["application/json"] = ref(name)
    assert codes(freeze(document)) == ["unchecked-schema"]


def test_an_operations_parameter_replaces_that_of_its_path(freeze):
    document = getting(parameters=[{"name": "n", "in": "query", "schema": TEXT}])
    document["paths"]["/a"]["parameters"] = [{"name": "n", "in": "query", "required": True}]
    schema = only_tool(freeze(document))["input_schema"]
    assert (schema["properties"], schema["required"]) == ({"n": TEXT}, [])


@pytest.mark.parametrize(("style", "before"), [("label", "/a/."), ("matrix", "/a/;id=")])
def test_a_path_style_puts_its_mark_before_the_value(freeze, style, before):
    document = getting("/a/{id}", parameters=[{"name": "id", "in": "path", "style": style}])
    assert only_tool(freeze(document))["call_spec"]["request"]["url"]["parts"][1] == before


def test_text_of_the_document_never_becomes_a_placeholder(freeze):
    odd = "${SECRET} {{ run.caller }} $${X} \\{{ \b"
    parameter = {"name": odd, "in": "query", "schema": {"enum": [odd]}}
    frozen = freeze(getting("/${SECRET", summary=odd, parameters=[parameter]))
    tool = only_tool(frozen)
    request = tool["call_spec"]["request"]
    assert [each["name"] for each in frozen.spec["variables"]] == ["API", "LLM"]
    assert tool["description"] == request["query"][0][0] == odd
    assert list(arguments(frozen).values()) == [{"enum": [odd]}]
    assert request["url"]["parts"][1:] == ["/$%7BSECRET"]


def test_a_credential_in_the_document_is_not_frozen(freeze):
    key = "sk_live_" + "a1" * 12
    schema = {"description": f"Such as {key}", "example": key, "default": key, "x-key": key}
    assert key not in freeze(posting(schema) | getting(summary=key)).text
    assert key not in freeze(posting(schema)).text


def test_credentials_and_the_engines_headers_are_never_arguments(freeze):
    names = ["Authorization", "X-Api-Key", "Host", "Idempotency-Key", "X-Page"]
    parameters = [{"name": name, "in": "header"} for name in names]
    parameters.append({"name": "session", "in": "cookie", "required": True})
    frozen = freeze(getting(parameters=parameters), headers={"Cookie": "session=${SESSION}"})
    assert list(arguments(frozen)) == ["X-Page"]


@pytest.mark.parametrize(
    ("url", "code"),
    [
        ("http://localhost:8080", "literal-address"),
        ("http://{host}/v1", "literal-address"),
        ("http://[fd00::1]", "literal-address"),
        ("http://billing:8080", "literal-address"),
        ("https://billing.internal", "literal-address"),
        ("/v1", "no-base-url"),
        ("${API}/v1", "no-base-url"),
        ("https://a:b@example.com", "no-base-url"),
        (None, "no-base-url"),
    ],
)
def test_a_server_that_is_not_public_asks_once_for_a_base_url(freeze, url, code):
    servers = [{"url": url, "variables": {"host": {"default": "10.0.0.5"}}}] if url else []
    document = {"servers": servers, "paths": {"/a": {"get": {}, "put": {}}}}
    [mistake] = mistakes(freeze, document, base_url=None)
    assert mistake.code == code
    assert "`base_url`" in mistake.fix


def test_the_nearest_server_is_used(freeze):
    document = getting(servers=[{"url": "https://near.example.com/v1/"}])
    frozen = freeze({**document, "servers": [{"url": "https://example.com"}]}, base_url=None)
    url = only_tool(frozen)["call_spec"]["request"]["url"]
    assert url["parts"] == ["https://near.example.com/v1/a"]


def test_a_secured_operation_with_no_credential_is_warned_of(freeze):
    document = {**getting(), "security": [{"key": []}]}
    assert [each.code for each in freeze(document).warnings] == ["missing-credential"]
    assert freeze(document, query={"api_key": "${KEY}"}).warnings == []
    assert freeze({**document, **getting(security=[])}).warnings == []


def test_an_operation_is_frozen_as_the_http_tool_that_one_would_write(freeze, tmp_path):
    shared = {"auth": {"basic": {"user": "desk", "password": "${PASSWORD}"}}, "timeout": 5}
    parameter = {"name": "id", "in": "path", "schema": TEXT}
    document = getting("/a/{id}", operationId="find", summary="Find.", parameters=[parameter])
    derived = freeze(document, **shared)
    workflow = json.loads((tmp_path / "workflow.yaml").read_text())
    http = {"url": "${API}/a/{{ id }}", **shared}
    workflow["tools"] = {"find": {"description": "Find.", "args": {"id": "string"}, "http": http}}
    (tmp_path / "workflow.yaml").write_text(json.dumps(workflow))
    assert derived.spec == load_snapshot(tmp_path).spec
