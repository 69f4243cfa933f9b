"""Makes small OpenAPI documents, and reads the tools that they are frozen to."""

import pytest

from twincast.diagnostics import WorkflowError
from twincast_runtime.protocol.requests import build_request
from twincast_runtime.values.schema import schema_errors

TEXT = {"type": "string"}
NUMBER = {"type": "integer"}


def mistakes(freeze, document, **entry):
    with pytest.raises(WorkflowError) as raised:
        freeze(document, **entry)
    return raised.value.diagnostics


def getting(path="/a", **operation):
    return {"paths": {path: {"get": operation}}}


def posting(schema, **schemas):
    body = {"required": True, "content": {"application/json": {"schema": schema}}}
    return {"paths": {"/a": {"post": {"requestBody": body}}}, "components": {"schemas": schemas}}


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def only_tool(frozen):
    [tool] = frozen.spec["tools"]
    return tool


def arguments(frozen):
    return only_tool(frozen)["input_schema"]["properties"]


def accepts(frozen, value):
    return not schema_errors(only_tool(frozen)["input_schema"], value)


def sent(frozen, **values):
    """The request for these arguments, as a journal holds it."""
    assert accepts(frozen, values)
    return build_request(only_tool(frozen)["call_spec"]["request"], {"$": values})


def codes(frozen):
    return [each.code for each in frozen.warnings]


def with_body(media_type, schema, **media):
    body = {"content": {media_type: {"schema": schema, **media}}}
    return {"paths": {"/a": {"post": {"requestBody": body}}}}
