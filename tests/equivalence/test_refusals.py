"""The rules of the real model APIs, each with a request that breaks it and one that comes close."""

import importlib
import json
import pkgutil

import pytest
from support.packages import ROOT

from twincast.verify.mock import refusals as package
from twincast.verify.mock.providers.signatures import sign
from twincast.verify.mock.refusals import refusals
from twincast.verify.mock.refusals.rule import Rule

TEXT = {"type": "string"}
USER = {"role": "user", "content": "Hi"}
SAID = {"role": "assistant", "content": "Hello"}


def having(**properties):
    return {"type": "object", "properties": properties}


def closed(**properties):
    return having(**properties) | {"required": list(properties), "additionalProperties": False}


def matching(pattern):
    return having(q=TEXT | {"pattern": pattern})


def chat(*messages, schema=None, name="look", model="any", host="", strict=False, **members):
    function = {"name": name, "parameters": schema or having(q=TEXT), "strict": strict}
    body = {"model": model, "messages": [USER, *messages], "tools": [{"function": function}]}
    return "openai-compatible", body | members, {"host": host}


def calls(*ids, arguments="{}", name="look", **members):
    function = {"name": name, "arguments": arguments}
    made = [{"id": each, "function": function, **members} for each in ids]
    return {"role": "assistant", "content": None, "tool_calls": made}


def result(call_id):
    return {"role": "tool", "tool_call_id": call_id, "content": "1"}


def exchange(*ids, **keys):
    return calls(*ids, **keys), *map(result, ids)


def chat_format(schema, **keys):
    return {"response_format": {"type": "json_schema", "json_schema": {"schema": schema, **keys}}}


def responses(*items, schema=None, model="gpt-4.1", **members):
    tool = {"type": "function", "name": "look", "parameters": schema or having(q=TEXT)}
    body = {"model": model, "input": [USER, *items], "tools": [tool], "store": False}
    return "openai", body | members, {}


CALL = {"type": "function_call", "id": "fc_1", "call_id": "a", "name": "look", "arguments": "{"}
OUTPUT = {"type": "function_call_output", "call_id": "a", "output": "1"}
REASONING = {"type": "reasoning", "id": "rs_1", "encrypted_content": str(sign("", {}, []))}


def claude(*messages, schema=None, model="claude", version="2023-06-01", **members):
    tool = {"name": "look", "input_schema": schema or having(q=TEXT)}
    body = {"model": model, "max_tokens": 4096, "messages": [USER, *messages], "tools": [tool]}
    return "anthropic", body | members, {"headers": {"anthropic-version": version}}


def turn(role, *blocks):
    return {"role": role, "content": list(blocks)}


def use(call_id="a", **members):
    return {"type": "tool_use", "id": call_id, "name": "look", "input": {}} | members


def told(call_id="a", **members):
    return {"type": "tool_result", "tool_use_id": call_id, "content": "1"} | members


def used(call_id="a"):
    return turn("assistant", use(call_id)), turn("user", told(call_id))


def claude_format(schema):
    return claude(output_config={"format": {"type": "json_schema", "schema": schema}})


def thought(*, without=(), text="Hm.", **members):
    """Three signed turns, sent back with changes."""
    _, body, _ = claude()
    messages = []
    for call_id in "abc":
        signature = str(sign("Hm.", body, [USER, *messages]))
        block = {"type": "thinking", "thinking": text, "signature": signature}
        messages += [turn("assistant", block, use(call_id)), turn("user", told(call_id))]
    for index in without:
        del messages[2 * index]["content"][0]
    return claude(*messages, **members)


GEMINI = {"model": "gemini-3-flash"}
MISTRAL = {"model": "large", "host": "api.mistral.ai"}
DEEPSEEK = {"model": "deepseek-v4-pro"}
BUDGET = {"thinking": {"type": "enabled", "budget_tokens": 1024}}
SIGNED = {"extra_content": {"google": {"thought_signature": "c2ln"}}}
LIST = {"type": "array"}
MANY = [{"function": {"name": f"t{number}"}} for number in range(129)]
DROP = {"type": "adaptive", "block_binding": {"prefix_mismatch_behavior": "drop_block"}}
NINE = "abcDEF123"

# Each row has the rule, the path, a request that is refused, and a similar one that is not.
CASES = [
    ("tool-name", "name", chat(name="a.b"), chat(name="a" * 64)),
    ("tool-name", "name", chat(name="1st", **GEMINI), chat(name="a.b", **GEMINI)),
    ("tool-name-twice", "name", claude(tools=claude()[1]["tools"] * 2), claude()),
    ("too-many-tools", "tools", chat(tools=MANY), chat(tools=MANY[:128])),
    (
        "too-many-tools",
        "tools",
        chat(tools=MANY, model="gpt-4o", host="localhost"),
        chat(tools=MANY, host="localhost"),
    ),
    (
        "schema-root",
        "parameters.anyOf",
        chat(schema=having() | {"anyOf": [{}]}),
        chat(schema=having(q={"anyOf": [{}]})),
    ),
    ("schema-root", "parameters.type", responses(schema=TEXT), responses()),
    (
        "schema-root",
        "input_schema.oneOf",
        claude(schema=having() | {"oneOf": [{}]}),
        claude(schema={"type": "object"}),
    ),
    (
        "no-properties",
        "parameters",
        chat(schema={"type": "object"}),
        chat(schema=having(q={"type": "object"})),
    ),
    (
        "no-items",
        "parameters.properties.q",
        chat(schema=having(q=LIST)),
        chat(schema=having(q={"default": LIST})),
    ),
    (
        "no-items",
        "parameters.$defs.a.anyOf[0]",
        responses(schema=having() | {"$defs": {"a": {"anyOf": [{"type": ["array", "null"]}]}}}),
        claude(schema=having(q=LIST)),
    ),
    (
        "no-items",
        "parameters.properties.q",
        chat(schema=having(q=LIST), **GEMINI),
        chat(schema=having(items=TEXT), **GEMINI),
    ),
    (
        "invalid-schema",
        "parameters.properties.q.items",
        chat(schema=having(q=LIST | {"items": [TEXT]})),
        chat(schema=having(q=LIST | {"items": True})),
    ),
    (
        "invalid-schema",
        "input_schema.properties.q.exclusiveMinimum",
        claude(schema=having(q={"exclusiveMinimum": True})),
        claude(schema=having(q={"exclusiveMinimum": 0})),
    ),
    (
        "invalid-schema",
        "input_schema.properties.q.type",
        claude(schema=having(q={"type": "file"})),
        claude(schema=having(type=TEXT)),
    ),
    (
        "pattern",
        "parameters.properties.q.pattern",
        chat(schema=matching(r"^\p{L}+$")),
        chat(schema=matching(r"^\\p{2}$")),
    ),
    (
        "lookaround",
        "parameters.properties.q.pattern",
        responses(schema=matching("^(?!a)")),
        responses(schema=matching(r"[(?=]\(?!")),
    ),
    (
        "unanchored-pattern",
        "parameters.properties.q.pattern",
        chat(schema=matching("a"), model="a.gguf"),
        chat(schema=matching("a")),
    ),
    (
        "property-key",
        "input_schema.properties.$filter",
        claude(schema=having(**{"$filter": TEXT})),
        claude(schema=having(q=having(**{"$filter": TEXT}))),
    ),
    (
        "property-key",
        "parameters.properties.주문번호",
        chat(schema=having(주문번호=TEXT), model="anthropic/claude-opus-5"),
        chat(schema=having(주문번호=TEXT)),
    ),
    (
        "unknown-keyword",
        "parameters.properties.q.const",
        chat(schema=having(q={"const": "a"}), **GEMINI),
        chat(schema=having(const=TEXT), **GEMINI),
    ),
    (
        "unknown-constraint",
        "parameters.properties.q.multipleOf",
        chat(
            schema=having(q={"multipleOf": 2}),
            model="google/gemini-3",
            host="aiplatform.googleapis.com",
        ),
        chat(schema=having(q={"multipleOf": 2}), model="google/gemini-3"),
    ),
    (
        "enum-not-text",
        "parameters.properties.q.enum",
        chat(schema=having(q={"enum": [1]}), **GEMINI),
        chat(schema=having(q={"enum": [1]})),
    ),
    (
        "required-not-defined",
        "parameters.required",
        chat(schema=having() | {"required": ["q"]}, **GEMINI),
        chat(schema=closed(q=TEXT), **GEMINI),
    ),
    (
        "properties-without-object",
        "parameters.properties.q.properties",
        chat(schema=having(q={"properties": {}}), **GEMINI),
        chat(schema=having(q=having()), **GEMINI),
    ),
    (
        "strict-open-object",
        "parameters",
        chat(schema=having(), strict=True),
        chat(schema=closed(), strict=True),
    ),
    (
        "strict-optional",
        "response_format.json_schema.schema.required",
        chat(**chat_format(closed() | having(q=TEXT), strict=True)),
        chat(**chat_format(having(q=TEXT))),
    ),
    (
        "format-root",
        "response_format.json_schema.schema.type",
        chat(**chat_format(LIST)),
        chat(**chat_format(LIST), host="127.0.0.1"),
    ),
    (
        "format-root",
        "text.format.schema.type",
        responses(text={"format": {"type": "json_schema", "schema": LIST}}),
        responses(text={"format": {"type": "text"}}),
    ),
    (
        "format-feature",
        "output_config.format.schema.additionalProperties",
        claude_format(having()),
        claude_format(closed()),
    ),
    (
        "format-feature",
        "output_config.format.schema.properties.q.minItems",
        claude_format(closed(q={"minItems": 2})),
        claude_format(closed(q={"minItems": 1})),
    ),
    (
        "format-feature",
        "output_config.format.schema.properties.q.pattern",
        claude_format(closed(q={"pattern": r"\bx"})),
        claude_format(closed(q={"pattern": r"\\bx"})),
    ),
    (
        "format-feature",
        "output_config.format.schema.$defs.a.items.$ref",
        claude_format({"$defs": {"a": {"items": {"$ref": "#/$defs/a"}}}}),
        claude_format({"$defs": {"a": {}, "ab": {"items": {"$ref": "#/$defs/a"}}}}),
    ),
    (
        "format-too-complex",
        "output_config.format.schema",
        claude_format(closed() | having(**{f"p{n}": TEXT for n in range(25)})),
        claude_format(closed(**{f"p{n}": TEXT for n in range(25)})),
    ),
    (
        "format-unavailable",
        "response_format",
        chat(**chat_format(having()), **DEEPSEEK),
        chat(**chat_format(having()), model="deepseek-ai/DeepSeek-V4"),
    ),
    (
        "json-not-mentioned",
        "response_format",
        chat(response_format={"type": "json_object"}, **DEEPSEEK),
        chat(USER | {"content": "In JSON."}, response_format={"type": "json_object"}, **DEEPSEEK),
    ),
    (
        "tools-with-format",
        "response_format",
        chat(**chat_format(having()), model="gemini-2.5-pro"),
        chat(**chat_format(having()), **GEMINI),
    ),
    (
        "call-without-result",
        "messages[1].tool_calls[1]",
        chat(calls("a", "b"), result("a"), USER),
        chat(calls("a", "b"), result("b"), result("a")),
    ),
    ("call-without-result", "input[1]", responses(CALL), responses(CALL, OUTPUT)),
    (
        "call-without-result",
        "messages[1].content[0]",
        claude(turn("assistant", use()), turn("user", {"type": "text", "text": "a"}, told())),
        claude(turn("assistant", use()), turn("user", told(), {"type": "text", "text": "a"})),
    ),
    (
        "result-without-call",
        "messages[3]",
        chat(*exchange("a"), result("a")),
        chat(*exchange("a"), *exchange("a")),
    ),
    ("result-without-call", "input[1]", responses(OUTPUT), responses(CALL, SAID, OUTPUT)),
    (
        "result-without-call",
        "messages[2].content[0]",
        claude(SAID, turn("user", told())),
        claude(*used()),
    ),
    (
        "broken-arguments",
        "messages[1].tool_calls[0].function.arguments",
        chat(*exchange("a", arguments='{"q":')),
        chat(*exchange("a")),
    ),
    (
        "broken-arguments",
        "messages[1].tool_calls[0].function.arguments",
        chat(*exchange("a", arguments="[]")),
        responses(CALL, OUTPUT),
    ),
    (
        "broken-arguments",
        "messages[1].content[0].input",
        claude(turn("assistant", use(input="{")), turn("user", told())),
        claude(*used()),
    ),
    (
        "called-name",
        "messages[1].tool_calls[0].function.name",
        chat(*exchange("a", name="a b")),
        chat(*exchange("a", name="unknown")),
    ),
    (
        "called-name",
        "input[1].name",
        responses(CALL | {"name": ""}, OUTPUT),
        responses(CALL | {"name": "unknown"}, OUTPUT),
    ),
    (
        "call-id",
        "messages[1].tool_calls[0].id",
        chat(*exchange("a" * 41), model="gpt-4o"),
        chat(*exchange("a" * 41)),
    ),
    (
        "call-id",
        "messages[1].tool_calls[0].id",
        chat(*exchange("call_a"), **MISTRAL),
        chat(*exchange(NINE, "call_1_1"), **MISTRAL),
    ),
    ("call-id", "messages[1].content[0].id", claude(*used("look:0")), claude(*used("look-0"))),
    ("call-id", "messages[3].content[0].id", claude(*used(), *used()), claude(*used(), *used("b"))),
    (
        "too-many-calls",
        "messages[1].tool_calls",
        chat(*exchange(*map(str, range(129)))),
        chat(*exchange(*map(str, range(128)))),
    ),
    ("calls-without-tools", "tools", claude(*used(), tools=[]), claude(SAID, USER, tools=[])),
    (
        "calls-without-tools",
        "tools",
        chat(*exchange("a"), tools=[], model="claude"),
        chat(*exchange("a"), tools=[]),
    ),
    (
        "blank-text",
        "messages[2].content[0]",
        claude(SAID, USER | {"content": " \n"}),
        chat(SAID, USER | {"content": " \n"}),
    ),
    ("empty-content", "messages[1]", claude(turn("assistant"), USER), claude(SAID, USER)),
    (
        "empty-content",
        "messages[1]",
        chat(SAID | {"content": ""}, USER, **MISTRAL),
        chat(SAID | {"content": ""}, USER),
    ),
    (
        "empty-error",
        "messages[2].content[0]",
        claude(used()[0], turn("user", told(content="", is_error=True))),
        claude(used()[0], turn("user", told(content=""))),
    ),
    ("first-role", "messages[0]", claude(messages=[SAID, USER]), claude(USER)),
    (
        "last-role",
        "messages[1]",
        claude(SAID, model="claude-sonnet-4-6"),
        claude(SAID, model="claude-sonnet-4-20250514"),
    ),
    (
        "last-role",
        "messages[1]",
        claude(SAID, model="claude-opus-5"),
        claude(turn("assistant", {"type": "server_tool_use"}), model="claude-opus-5"),
    ),
    ("last-role", "messages[1]", chat(SAID, **MISTRAL), chat(SAID)),
    (
        "user-after-tool",
        "messages[3]",
        chat(*exchange(NINE), USER, **MISTRAL),
        chat(*exchange(NINE), USER),
    ),
    (
        "roles-alternate",
        "messages[1]",
        chat(USER, model="google/gemma-3-27b-it"),
        chat(USER, model="gemma3:27b"),
    ),
    (
        "thinking-prefix",
        "messages[1].content[0]",
        thought(without=(1, 2), system="New."),
        thought(),
    ),
    (
        "thinking-prefix",
        "messages[1].content[0]",
        thought(without=(1, 2), schema=having()),
        thought(schema=having(), thinking=DROP),
    ),
    (
        "thinking-prefix",
        "messages[1].content[0]",
        thought(without=(1, 2), system="New.", model="claude-opus-5-5"),
        thought(system="New.", model="claude-opus-5"),
    ),
    (
        "thinking-prefix",
        "messages[1].content[0]",
        claude(messages=[USER | {"content": "Ho"}, *thought()[1]["messages"][1:3]]),
        thought(without=(0, 1, 2), system="New."),
    ),
    ("thinking-order", "messages[5].content[0]", thought(without=(1,)), thought(without=(0,))),
    (
        "thinking-altered",
        "messages[1].content[0]",
        thought(without=(1, 2), text="Hm!"),
        thought(without=(2,)),
    ),
    ("reasoning-alone", "input[1]", responses(REASONING, USER), responses(REASONING, CALL, OUTPUT)),
    (
        "reasoning-alone",
        "input[1]",
        responses(REASONING, SAID, USER),
        responses(REASONING, SAID | {"id": "msg_1"}, USER),
    ),
    (
        "reasoning-not-stored",
        "input[1]",
        responses({"type": "reasoning"}, CALL, OUTPUT),
        responses({"type": "reasoning"}, CALL, OUTPUT, store=True),
    ),
    (
        "reasoning-missing",
        "messages[1]",
        chat(*exchange(NINE), **DEEPSEEK),
        chat(*exchange(NINE), thinking={"type": "disabled"}, **DEEPSEEK),
    ),
    (
        "call-not-signed",
        "messages[1].tool_calls[0]",
        chat(*exchange(NINE), **GEMINI),
        chat(*exchange(NINE), USER, *exchange(NINE, **SIGNED), **GEMINI),
    ),
    (
        "tool-choice-without-tools",
        "tool_choice",
        chat(tools=[], tool_choice="none"),
        chat(tool_choice="none"),
    ),
    (
        "tools-with-reasoning",
        "tools",
        chat(model="gpt-5.6-sol"),
        chat(model="gpt-5.6-sol", reasoning_effort="none"),
    ),
    (
        "tools-with-reasoning",
        "tools",
        chat(model="gpt-5.4", reasoning_effort="low"),
        chat(model="gpt-5.4"),
    ),
    (
        "max-tokens",
        "max_tokens",
        chat(model="o3", max_tokens=99),
        chat(model="gpt-oss-20b", max_tokens=99),
    ),
    (
        "few-tokens",
        "max_output_tokens",
        responses(max_output_tokens=15),
        responses(max_output_tokens=16),
    ),
    (
        "sampling",
        "temperature",
        chat(model="gpt-5-mini", temperature=0),
        chat(model="openai/gpt-5-mini", temperature=0),
    ),
    (
        "sampling",
        "temperature",
        responses(model="gpt-6", temperature=0),
        responses(model="gpt-5.2", temperature=0),
    ),
    (
        "sampling",
        "temperature",
        claude(model="us.anthropic.claude-opus-4-7-v1:0", temperature=0),
        claude(model="claude-haiku-4-5-20251001", temperature=0),
    ),
    ("sampling-in-version", "top_k", claude(version="2026-10-21", top_k=5), claude(top_k=5)),
    (
        "sampling-with-thinking",
        "temperature",
        claude(temperature=0, **BUDGET),
        claude(temperature=1, **BUDGET),
    ),
    ("temperature-range", "temperature", claude(temperature=1.5), chat(temperature=1.5)),
    (
        "temperature-with-top-p",
        "top_p",
        claude(model="claude-sonnet-4-5", temperature=0, top_p=0.5),
        claude(model="claude-3-5-haiku", temperature=0, top_p=0.5),
    ),
    (
        "thinking-type",
        "thinking.type",
        claude(model="claude-opus-4-7", **BUDGET),
        claude(model="claude-opus-4-6", **BUDGET),
    ),
    (
        "thinking-type",
        "thinking.type",
        claude(model="claude-opus-5-5", thinking={"type": "disabled"}),
        claude(model="claude-opus-5", thinking={"type": "disabled"}),
    ),
    (
        "thinking-budget",
        "thinking.budget_tokens",
        claude(max_tokens=1024, **BUDGET),
        claude(max_tokens=1025, **BUDGET),
    ),
    (
        "forced-tool",
        "tool_choice",
        claude(model="claude-fable-5-1", tool_choice={"type": "any"}),
        claude(model="claude-fable-5", tool_choice={"type": "any"}),
    ),
    (
        "forced-tool-with-thinking",
        "tool_choice",
        claude(tool_choice={"type": "any"}, **BUDGET),
        claude(tool_choice={"type": "none"}, **BUDGET),
    ),
    (
        "foreign-setting",
        "reasoning_effort",
        responses(reasoning_effort="low"),
        responses(reasoning={"effort": "low"}),
    ),
    ("foreign-setting", "stop", claude(stop=["."]), claude(stop_sequences=["."])),
    (
        "foreign-setting",
        "max_completion_tokens",
        chat(max_completion_tokens=9, **MISTRAL),
        chat(max_completion_tokens=9, model="mistral-small"),
    ),
]


def refused(request):
    provider, body, keys = request
    return refusals(provider, json.dumps(body).encode(), **keys)


def all_rules():
    names = [each.name for each in pkgutil.iter_modules(package.__path__)]
    modules = [importlib.import_module(f"{package.__name__}.{name}") for name in names]
    return {it for module in modules for it in vars(module).values() if isinstance(it, Rule)}


@pytest.mark.parametrize(("name", "path", "bad", "good"), CASES, ids=[row[0] for row in CASES])
def test_a_rule_refuses_only_what_breaks_it(name, path, bad, good):
    assert [(each.rule.name, each.path) for each in refused(bad)] == [(name, path)]
    assert refused(good) == []


def test_every_rule_is_tried_and_is_in_the_manual_with_its_source():
    assert {each.rule for _, _, bad, _ in CASES for each in refused(bad)} == all_rules()
    rows = (ROOT / "docs/reference/refusals.md").read_text(encoding="utf-8").splitlines()
    for rule in all_rules():
        assert any(f"`{rule.name}`" in row and f"({rule.source})" in row for row in rows), rule


@pytest.mark.parametrize("odd", [None, 1, "a", [], [[]], {}, {"type": {}}, [None, {"type": [[]]}]])
def test_no_value_anywhere_in_a_request_breaks_the_check(odd):
    def variants(value):
        yield odd
        if isinstance(value, dict):
            yield from (value | {key: it} for key in value for it in variants(value[key]))
        elif isinstance(value, list) and len(value) < 4:
            for at, item in enumerate(value):
                yield from ([*value[:at], it, *value[at + 1 :]] for it in variants(item))

    rules = all_rules()
    for _, _, (provider, body, keys), _ in CASES:
        if len(json.dumps(body)) < 1000:
            found = [each for it in variants(body) for each in refused((provider, it, keys))]
            assert {each.rule for each in found} <= rules


def test_a_dialect_outweighs_the_host_and_the_name():
    provider, body, _ = chat(schema=having(q=LIST | {"const": []}), model="gpt-4o")

    def rules(dialect):
        return [each.rule.name for each in refused((provider, body, {"dialect": dialect}))]

    assert rules("") == rules("azure") == ["no-items"]
    assert (rules("gemini"), rules("local")) == (["unknown-keyword", "no-items"], [])
