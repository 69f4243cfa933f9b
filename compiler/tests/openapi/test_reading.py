"""How an OpenAPI document is read, and which of its operations become tools."""

import json
import re
from pathlib import Path

import pytest
from ruamel.yaml import YAML
from support.openapi_documents import (
    arguments,
    codes,
    getting,
    mistakes,
    only_tool,
    posting,
    with_body,
)

FIXTURES = Path(__file__).parents[3] / "shared-fixtures"
BILLING = FIXTURES / "workflows" / "openapi" / "billing.yaml"
REFUSED = FIXTURES / "invalid" / "openapi" / "refused.yaml"


@pytest.mark.parametrize("saved", ["yaml", "json"])
def test_with_no_operations_chosen_each_refusal_is_a_warning_at_its_line(freeze, saved):
    lines = REFUSED.read_text("utf-8").splitlines()
    expected = [
        (re.search(r"[\w$/.]+|\{", line)[0], line.partition("# expect: ")[2])
        for line in lines
        if "# expect: " in line
    ]
    if saved == "json":
        lines = json.dumps(YAML(typ="safe").load(REFUSED), indent="\t").splitlines()
    frozen = freeze("\n".join(lines).encode())
    keys = [re.search(r"[\w$/.]+|\{", lines[each.line - 1])[0] for each in frozen.warnings]
    assert list(zip(keys, codes(frozen), strict=True)) == expected
    assert [tool["name"] for tool in frozen.spec["tools"]] == ["ping", "get_twice", "put_twice"]


def test_a_chosen_operation_that_is_refused_is_an_error_with_the_reason(freeze):
    [mistake] = mistakes(freeze, REFUSED.read_bytes(), operations=["ping", "upload"])
    assert mistake.cause.startswith("In `upload`: The body is application/xml")
    assert mistake.fix == "Leave `upload` out of the entry's `operations`."


def test_faults_in_the_operations_that_were_not_chosen_are_not_reported(freeze):
    assert freeze(REFUSED.read_bytes(), operations=["ping"]).warnings == []


def test_a_path_that_cannot_be_read_is_reported_only_where_it_may_be_wanted(freeze):
    document = {"paths": {"/a": {"get": {}}, "/b": {"$ref": "absent.yaml"}}}
    assert codes(freeze(document)) == ["invalid-openapi"]
    assert codes(freeze(document, operations=["GET /a"])) == []
    found = mistakes(freeze, document, operations=["GET /b"])
    assert [each.code for each in found] == ["invalid-openapi", "unknown-operation"]


def test_a_document_of_which_nothing_can_be_offered_is_an_error(freeze):
    [mistake] = mistakes(freeze, {"paths": {"/a": {"trace": {}}}})
    assert (mistake.code, mistake.severity) == ("unsupported-operation", "error")


def test_a_store_with_an_upload_compiles_whole_and_without_what_is_excluded(freeze):
    document = with_body("application/octet-stream", {"type": "string", "format": "binary"})
    document["paths"]["/a"]["post"]["operationId"] = "uploadFile"
    document["paths"]["/b"] = {"get": {"operationId": "find"}, "trace": {}}
    assert [tool["name"] for tool in freeze(document).spec["tools"]] == ["uploadFile", "find"]
    frozen = freeze(document, exclude=["uploadFile", "TRACE /b"])
    assert (only_tool(frozen)["name"], frozen.warnings) == ("find", [])
    [mistake] = mistakes(freeze, document, exclude=["uplodFile"])
    assert (mistake.code, mistake.fix) == ("unknown-operation", "Did you mean `uploadFile`?")
    [mistake] = mistakes(freeze, document, operations=["find"], exclude=["GET /b"])
    assert mistake.cause == "`exclude` leaves no operation."


@pytest.mark.parametrize("start", ["", "# YAML\n"])
def test_a_document_of_three_megabytes_compiles(freeze, start):
    unused = {f"S{index}": {"description": "word " * 600} for index in range(1000)}
    document = {"openapi": "3.0.0", **getting(operationId="a"), "components": {"schemas": unused}}
    frozen = freeze((start + json.dumps(document)).encode(), operations=["a"])
    assert only_tool(frozen)["name"] == "a"


def test_a_document_of_more_than_64_mebibytes_is_refused(freeze):
    [mistake] = mistakes(freeze, bytes(64 * 1024 * 1024 + 1))
    assert mistake.cause == "The file is larger than 64 MiB."


def test_json_is_read_as_json(freeze):
    text = (
        '\ufeff{\t"openapi"\n:"3.0.0", "x-' + "k" * 2000 + '": NaN, "x-a": 1, "x-a": 2,\r\n'
        '"paths": {"\\/a": {"get": {"summary": "old",\n'
        '"summary": "\\ud83d\\ude00\t\\ud83d \\\\ud83d \x7f\u2028."}}}}'
    )
    frozen = freeze(text.encode())
    assert only_tool(frozen)["description"] == "😀\t\ufffd \\ud83d \x7f\u2028."
    assert [(each.code, each.line) for each in frozen.warnings] == [("duplicate-key", 4)]


@pytest.mark.parametrize(
    "unused",
    [
        "x-a: {b: 1, b: 2}",
        "x-a: !!binary aGk=\nx-b: !Ref c",
        "x-a: {{ name }}",
        "x-a: a \x1b \x93 b",
        'x-a: "\\ud83d\\ude00"',
        "components: {schemas: {A: {$ref: nowhere}, B: {allOf: 1}}}",
        "x-0: &a0 [1]\n" + "".join(f"x-{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
    ],
)
def test_a_fault_in_yaml_that_no_operation_uses_does_not_matter(freeze, unused):
    text = (
        f"openapi: 3.0.0\nx-op: &op {{summary: Hi}}\npaths: {{/a: {{get: {{<<: *op}}}}}}\n{unused}"
    )
    frozen = freeze(text.encode())
    assert (only_tool(frozen)["description"], frozen.warnings) == ("Hi", [])


def test_a_schema_that_aliases_make_vast_is_refused(freeze):
    doubled = "".join(f"x-{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
    paths = "paths: {/a: {get: {parameters: [{name: a, in: query, schema: {enum: *a40}}]}}}"
    [mistake] = mistakes(freeze, f"openapi: 3.0.0\nx-0: &a0 [1]\n{doubled}{paths}".encode())
    assert "too large" in mistake.cause


def test_faulty_json_that_yaml_can_read_is_warned_of(freeze):
    [warning] = freeze(b'{"openapi": "3.0.0",\n"paths": {"/a": {"get": {},}}}').warnings
    assert (warning.line, warning.cause[:22]) == (2, "This is not valid JSON")


def test_a_70_character_id_is_shortened_the_same_way_each_time(freeze):
    paths = {f"/{end}": {"get": {"operationId": "x" * 69 + end}} for end in "ab"}
    names = [tool["name"] for tool in freeze({"paths": paths}).spec["tools"]]
    assert names == ["x" * 55 + "_f31f9874", "x" * 55 + "_8821965a"]


def test_two_chosen_operations_with_one_name_are_refused(freeze):
    document = {"paths": {path: {"get": {"operationId": "find"}} for path in ("/a", "/b")}}
    assert [each.code for each in mistakes(freeze, document, operations=["find"])] == [
        "duplicate-tool"
    ]
    assert only_tool(freeze(document, operations=["get /b"]))["name"] == "find"


def test_references_lead_into_other_files_and_on_from_there(freeze, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "a pet.yaml").write_text("properties: {tag: {$ref: 'tags.yaml#/a~1b'}}")
    (tmp_path / "parts" / "tags.yaml").write_text(
        "a/b: {type: string, enum: [1.10, true, False, -0]}"
    )
    frozen = freeze(posting({"$ref": "./parts/a%20pet.yaml"}))
    assert arguments(frozen) == {"tag": {"type": "string", "enum": ["1.10", "true", "False", "-0"]}}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"swagger: 2.0", "Swagger 2.0"),
        (b"openapi: 3.10.0", "OpenAPI 3.10.0 is not supported"),
        (b"<html>Sign in</html>", "not an OpenAPI document"),
        (b"openapi: 3.0\npaths: {}", "no operation"),
        (b'{"openapi": "3.0.0", "paths": {', "not valid"),
    ],
)
def test_another_kind_of_file_is_named_for_what_it_is(freeze, content, cause):
    [mistake] = mistakes(freeze, content)
    assert cause in mistake.cause


def test_a_document_gives_the_same_snapshot_however_it_is_saved(freeze):
    data = YAML(typ="safe").load(BILLING)
    saved = [
        BILLING.read_bytes(),
        BILLING.read_text("utf-8").replace("\n", "\r\n").encode("utf-8-sig"),
        json.dumps(data, indent="\t").encode(),
        json.dumps(data, separators=(",", ":")).replace("/", "\\/").encode(),
    ]
    chosen = ["listInvoices", "updateInvoice", "refund"]
    assert len({freeze(each, operations=chosen).digest for each in saved}) == 1
