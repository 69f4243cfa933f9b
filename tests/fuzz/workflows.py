"""Writes a random workflow, with its sub-workflows and their files, as an author would."""

import json

from twincast_runtime.values.json import digest

from .dice import SECRET
from .graphs import graph
from .schemas import arguments, condition, schema
from .tools import FILES, MCP_SERVER, MCP_TOOLS, TOOL_KINDS

PROVIDERS = ("openai-compatible", "openai", "anthropic")

# No name here resolves. A run opens no socket, or is rerouted to the fuzzer's own.
VARIABLES = {
    **{f"MODEL_{number}_URL": f"http://{name}.invalid/v1" for number, name in enumerate(PROVIDERS)},
    "SHOP_URL": "http://shop.invalid/api",
    "MCP_URL": "http://mcp.invalid/mcp",
    "API_TOKEN": SECRET,
    "REGION": 'eu/서울 "1"&',
}

_POINTS = ("input", "tool_args", "tool_result", "output")
_DENIED = ("password|비밀번호", r"\bk-\d", r"^\s{0,3}null$", r"\p{Script=Hangul}{4}", "<table")
_SOUGHT = (r"A-\d+", r"\p{L}", "^.{1,40}$", "[😀-🙏]", r"\s$", "STRASSE|İ", r"\w")
_PROMPTS = ("Help.", "Answer {{ input }} for {{ run.caller }}.", "{{ run.now }} 😀 \\{{ $${X}")


def write_workflow(dice, folder):
    files = {}
    _workflow(dice, files, depth=0)
    server = {"entry": digest(MCP_SERVER), "era": "modern", "tools": MCP_TOOLS}
    locked = {name: {"mcp": server} for name, file in files.items() if "mcp" in file["tools"]}
    files["twincast.lock"] = {"twincast_lock": 1, "workflows": locked}
    for name, content in (files | FILES).items():
        text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
        (folder / name).write_bytes(text.encode())


def _workflow(dice, files, depth):
    """Adds a file, and gives its name."""
    name = f"part-{len(files)}" if depth else "workflow"
    workflow = files[f"{name}.yaml"] = {"twincast": 1, "name": name, "version": "1.0.0"}
    workflow["description"] = "Handles 주문 and refunds."
    tools, parameters = {}, {}
    for kind in dice.several(TOOL_KINDS, 1, 3):
        tools[kind], offered = TOOL_KINDS[kind](dice)
        parameters |= offered
    if depth < 2 and dice.chance(0.3):
        tools["delegate"] = {"workflow": _workflow(dice, files, depth + 1)}
        parameters["delegate"] = {"input": "string"}
    workflow["tools"] = tools
    workflow["guards"] = [_guard(dice, parameters) for _ in range(dice.randrange(5))]
    workflow["limits"] = dice.some(
        0.2,
        iterations=dice.randint(2, 5),
        tool_calls=dice.randint(2, 8),
        tokens=dice.choice((300, 1000)),
        cost=dice.choice((0.3, 1)),
    )
    if dice.chance(0.25):
        if "free" in tools:
            tools["free"]["input_schema"]["required"] = []
        workflow["graph"] = graph(dice, parameters)
    else:
        workflow |= _agent(dice, tools, parameters, depth)
    return f"{name}.yaml"


def _agent(dice, tools, parameters, depth):
    agent = {"model": _model(dice), "prompt": dice.choice(_PROMPTS)}
    strategy = dice.choice(("trim", "summarize"))
    agent |= dice.some(
        0.35,
        history={"turns": dice.randint(1, 4)},
        context={"window": dice.choice((700, 1000, 1500)), "strategy": strategy},
    )
    if "context" in agent:
        agent["model"]["max_tokens"] = 100
    agent |= dice.some(0.2, disclosure="search")
    if dice.chance(0.4):
        agent["judge"] = _judge(dice, tools, parameters)
    if tools.keys() & {"fetch", "send", "mcp"} and dice.chance(0.3):
        tools["page"] = {"render": {"template": "page.html", "limits": {"rows": 3}}}
        report = dice.some(0.3, columns=["sku", "carrier_nm", "qty"], category="Stock")
        return agent | {"report": report}
    if depth == 0 and dice.chance(0.25):
        agent["input_schema"] = arguments(dice)
    return agent | dice.some(0.5, output_schema=dice.choice((arguments, schema))(dice))


def _model(dice):
    fallbacks = [_model_block(dice) for _ in range(dice.choice((0, 0, 1, 2)))]
    return _model_block(dice) | {"fallback": fallbacks}


def _model_block(dice):
    number = dice.randrange(len(PROVIDERS))
    model = {"provider": PROVIDERS[number], "name": "m", "base_url": f"${{MODEL_{number}_URL}}"}
    model |= {"api_key": "${API_TOKEN}", "price": {"input": 1000.1, "output": 3000}}
    return model | dice.some(
        0.4,
        stream=True,
        temperature=dice.choice((0, 0.7, 1.0)),
        max_tokens=100,
        extra={"seed": 2**60, "2": 1e21, "10": [0.1]},
        query={"v": "a b&${REGION}"},
    )


def _guard(dice, parameters):
    tool = dice.choice(list(parameters))
    on_tool = {"tool": tool}
    if parameters[tool] and dice.chance(0.3):
        on_tool["when"] = condition(dice, parameters[tool])
    scope = dice.some(0.6, check=dice.several(_POINTS, 1, 3))
    if dice.chance(0.25):
        scope = on_tool
    own = {"pattern": r"emp-\d{4}", "replacement": "[$& \\1]", "ignore_case": True}
    others = [name for name in parameters if name != tool]
    guards = [
        {"deny": dice.choice(_DENIED), "ignore_case": dice.chance(0.7), **scope},
        {"redact": dice.several(("email", "phone", "card", "kr_rrn", own), 1, 5), **scope},
        {"max_calls": dice.randint(1, 2), **on_tool},
        {"max_repeats": dice.randint(1, 2), **(on_tool if dice.chance(0.3) else {})},
        {"approve": True, **on_tool},
    ]
    if others:
        guards.append({"only_after": dice.several(others, 1, 2), **on_tool})
    return dice.choice(guards)


def _judge(dice, tools, parameters):
    criteria = {
        "matches": {"matches": dice.choice(_SOUGHT), **dice.some(0.5, ignore_case=True)},
        "avoids": {"not_matches": dice.choice(_DENIED)},
        "fits": {"schema": dice.choice(({"type": "string", "maxLength": 40}, schema(dice)))},
        "looked": {"used_tool": dice.choice(list(parameters))},
        "polite": {"rubric": "It is polite."},
        "brief": {"rubric": "It is brief."},
    }
    if any("rag" in tool for tool in tools.values()):
        criteria["grounded"] = {"cites": True}
    chosen = {
        name: criteria[name]
        | dice.some(0.4, weight=dice.choice((0.1, 2, 3)), required=dice.chance(0.3))
        for name in dice.several(criteria, 1, 4)
    }
    threshold = dice.choice((0.3, 0.5, 1))
    settings = dice.some(0.4, threshold=threshold, retries=dice.randrange(3), model=_model(dice))
    return {"criteria": chosen, **settings}
