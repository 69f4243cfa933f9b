"""Writes a random workflow, with its sub-workflows and their files, as an author would."""

import json

from twincast_runtime.values.json import digest

from .agents import DENIED, PROVIDERS, agent
from .dice import SECRET, Dice
from .graphs import graph_sections
from .schemas import condition
from .state_graphs import state_workflow
from .tools import APPLICATION_KINDS, FILES, MCP_SERVER, MCP_TOOLS, TOOL_KINDS

# No name here resolves. A run opens no socket, or is rerouted to the fuzzer's own.
VARIABLES = {
    **{f"MODEL_{number}_URL": f"http://{name}.invalid/v1" for number, name in enumerate(PROVIDERS)},
    "SHOP_URL": "http://shop.invalid/api",
    "MCP_URL": "http://mcp.invalid/mcp",
    "API_TOKEN": SECRET,
    "REGION": 'eu/서울 "1"&',
    "TWINCAST_NOW": "2026-01-31T09:00:00Z",
    "TWINCAST_SEED": "fuzz",
}

_POINTS = ("input", "tool_args", "tool_result", "output")
_ACCEPTED = (["*/*"], ["*/*"], ["*/*"], ["image/*", "text/*", ".pdf", ".json"])


def write_workflow(seed, folder):
    """Of each thousand seeds, 250 to 649 give workflows that live in an application, and the last
    tenth gives graphs that are all about their state."""
    dice, files = Dice(seed), {}
    if seed % 1000 >= 900:
        files["workflow.yaml"] = state_workflow(dice)
    else:
        _workflow(dice, files, depth=0, in_application=250 <= seed % 1000 < 650)
    server = {"entry": digest(MCP_SERVER), "era": "modern", "tools": MCP_TOOLS}
    locked = {name: {"mcp": server} for name, file in files.items() if "mcp" in file["tools"]}
    files["twincast.lock"] = {"twincast_lock": 1, "workflows": locked}
    for name, content in (files | FILES).items():
        text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
        (folder / name).write_bytes(text.encode())


def _workflow(dice, files, depth, in_application, handed_from=()):
    """Adds a file, and gives its name. `handed_from` has the agents that hand off to it."""
    name = f"part-{len(files)}" if depth else "workflow"
    workflow = files[f"{name}.yaml"] = {"twincast": 1, "name": name, "version": "1.0.0"}
    workflow["description"] = "Handles 주문 and refunds."
    is_graph = dice.chance(0.25 if depth else 0.55)
    tools, parameters = {}, {}
    for kind, make in _tool_kinds(dice, in_application).items():
        tools[kind], offered = make(dice)
        parameters |= offered
    if depth < 2 and dice.chance(0.25):
        tools["delegate"] = {"workflow": _workflow(dice, files, depth + 1, in_application)}
        parameters["delegate"] = {"input": "string"}
    if depth < 2 and dice.chance(0.6 if handed_from else 0.2):
        agents = () if is_graph else (*handed_from, f"{name}.yaml")
        tools |= _handoffs(files, _workflow(dice, files, depth + 1, in_application, agents))
    if handed_from and not is_graph and dice.chance(0.7):
        tools["pass_back"] = {
            "workflow": dice.choice((*handed_from, handed_from[-1])),
            "handoff": True,
        }
    workflow["tools"] = tools
    guarded = parameters | dice.some(0.3 if "pass_on" in tools else 0, pass_on={})
    workflow["guards"] = [_guard(dice, guarded) for _ in range(dice.randrange(5))]
    workflow["limits"] = dice.some(
        0.2,
        iterations=dice.randint(2, 5),
        tool_calls=dice.randint(2, 8),
        tokens=dice.choice((300, 1000)),
        cost=dice.choice((0.3, 1)),
    )
    if is_graph:
        if "free" in tools:
            tools["free"]["input_schema"]["required"] = []
        workflow["guards"] += _guards_for_branches(dice, parameters)
        workflow["limits"] |= dice.some(0.15, tool_calls=dice.randint(4, 16))
        workflow |= graph_sections(dice, parameters, "pass_on" in tools, in_application)
    else:
        workflow |= agent(dice, tools, parameters, depth)
    if in_application:
        _fit_into_application(dice, workflow, parameters, depth)
    return f"{name}.yaml"


def _tool_kinds(dice, in_application):
    if not in_application:
        return {kind: TOOL_KINDS[kind] for kind in dice.several(TOOL_KINDS, 1, 3)}
    usual = {kind: TOOL_KINDS[kind] for kind in dice.several(TOOL_KINDS, 0, 1)}
    return usual | dict(dice.several(APPLICATION_KINDS.items(), 1, 3))


def _fit_into_application(dice, workflow, parameters, depth):
    if depth == 0 or ("graph" not in workflow and dice.chance(0.5)):
        workflow["files"] = dice.some(0.8, accept=dice.choice(_ACCEPTED)) | dice.some(0.15, max=2)
    workflow["model"] |= dice.some(0.75, stream=True)
    workflow["guards"] += [
        {"tool": name, "approve": True} for name in parameters if dice.chance(0.2)
    ]


def _handoffs(files, receiver):
    """Also to the receiver's own receiver, which is then offered its way back to that one."""
    tools = {"pass_on": {"workflow": receiver, "handoff": True}}
    further = files[receiver]["tools"].get("pass_on")
    return tools | ({"pass_over": further} if further else {})


def _guards_for_branches(dice, parameters):
    """The guards that make work which runs side by side wait or pause."""
    rules = dice.some(0.35, approve=True, max_calls=dice.randint(1, 4))
    return [{"tool": dice.choice(list(parameters)), key: rule} for key, rule in rules.items()]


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
        {"deny": dice.choice(DENIED), "ignore_case": dice.chance(0.7), **scope},
        {"redact": dice.several(("email", "phone", "card", "kr_rrn", own), 1, 5), **scope},
        {"max_calls": dice.randint(1, 2), **on_tool},
        {"max_repeats": dice.randint(1, 2), **(on_tool if dice.chance(0.3) else {})},
        {"approve": True, **on_tool},
    ]
    if others:
        guards.append({"only_after": dice.several(others, 1, 2), **on_tool})
    return dice.choice(guards)
