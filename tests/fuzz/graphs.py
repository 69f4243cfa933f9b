"""Random graphs. A node refers only to earlier ones, and is written in any order."""

from itertools import count
from typing import NamedTuple

from . import programs
from .agents import judge, model
from .schemas import condition
from .tools import GIVING_FILES

# What `services.py` usually answers.
_MEMBERS = {"status": "string", "total": "number", "done": "boolean", "items": "array"}
# After `parse` the compiler knows no type, so each of these meets values of every type.
_FILTERS = (
    " | default('없음 }}')",
    " | json | length",
    " | json | parse | length | default(-1.0)",
    " | default([]) | join('\\n😀')",
)
_STATE = {
    "topic": {"type": "string", "default": "none"},
    "total": {"type": "number", "maximum": 1e15, "default": 0},
    "kept": {"type": "array"},
}
_ROWS = [{"sku": "A-1", "qty": 100}, {"sku": "배송", "qty": 2}, {"sku": "A-1", "qty": 7}]
_VERDICT = {"type": "object", "properties": {"done": {"type": "boolean"}}, "required": ["done"]}
_FILES = {"run.files": "files", "run.files[0]": "file", "run.files[0].name": "string"}
_DEEPEST = 2


def graph_sections(dice, parameters, has_handoff, has_files):
    """The sections of a workflow that is a graph. `parameters` has each tool's types."""
    state = {name: _STATE[name] for name in dice.several(_STATE, 1, 3) if dice.chance(0.6)}
    types = {"input": "string", "rows": "array"} | (_FILES if has_files else {})
    types |= {f"run.state.{name}": member["type"] for name, member in state.items()}
    graph = _Maker(dice, parameters, state).graph(_Place(types, []))
    nodes = graph["nodes"]
    nodes["rows"] = {"value": _ROWS}
    if has_handoff:
        nodes["whom"] = {"route": {"other": condition(dice, {"input": "string"})}}
        nodes["handed"] = {"tool": "pass_on", "after": dice.choice(("whom.other", list(nodes)[:1]))}
    sections = {"graph": graph, **dice.some(0.3, history={"turns": dice.randint(1, 3)})}
    return sections | {"model": model(dice)} | ({"state": state} if state else {})


class _Place(NamedTuple):
    """What a node sees: the type that each path usually has, and the ports of earlier routes."""

    types: dict[str, str]
    ports: list[str]
    depth: int = 0
    in_parallel_passes: bool = False


class _Maker:
    """Makes the nodes of one workflow, whose names are unique across its blocks."""

    def __init__(self, dice, parameters, state):
        self._dice = dice
        self._parameters = parameters
        self._state = state
        self._numbers = count()

    def graph(self, outside):
        dice, nodes = self._dice, {}
        place = outside._replace(types=dict(outside.types), ports=list(outside.ports))
        for _ in range(dice.randint(1, 3) if place.depth else dice.randint(2, 6)):
            name = f"{dice.choice('nnn단')}{next(self._numbers)}"
            node = self._node(place)
            if len(nodes) > 1 and dice.chance(0.1):
                node = {"first": dice.several(nodes, 2, 3)}
            elif place.ports and dice.chance(0.4):
                node["after"] = dice.choice(place.ports)
            if "route" in node:
                place.ports.extend(f"{name}.{port}" for port in (*node["route"], "otherwise"))
            place.types.update(_types_of(name, node))
            nodes[name] = node
        everything = {name: f"{{{{ {name} }}}}" for name in nodes}
        output = everything if dice.chance(0.85) else dice.choice(list(everything.values()))
        if _has_files(place) and not place.depth and dice.chance(0.6):
            # Only a model node that gives the output streams.
            nodes["answer"] = self._model(place)
            output = dice.choice(("{{ answer }}", "{{ answer }}", "😀 {{ answer }}"))
        graph = {"nodes": dict(dice.sample(list(nodes.items()), len(nodes))), "output": output}
        return graph | dice.some(0.65, concurrency=dice.randint(2, 4))

    def _node(self, place):
        makers = [self._looping] * 6 + [self._route, self._value]
        if self._state and not place.in_parallel_passes:
            makers += [self._set] * 2
        return self._dice.choice(makers)(place)

    def _looping(self, place):
        """A node of a kind that takes `each`, `repeat` and `on_error`."""
        dice = self._dice
        bodies = [self._call] * 5 + [self._model] * 3 + [self._code]
        body = dice.choice(bodies + [self._block] * (3 if place.depth < _DEEPEST else 0))
        loops = (self._each, self._each, self._repeat, None)
        loop = dice.choice(loops) if body == self._block or dice.chance(0.35) else None
        keys, inside = loop(place) if loop else ({}, place)
        fallback = dice.choice((None, {"total": 100, "items": []}, "failed for {{ input }}"))
        return body(inside) | keys | dice.some(0.7, on_error=fallback)

    def _each(self, place):
        over = "rows" if self._dice.chance(0.5) else self._path("array", place)
        concurrency = self._dice.randint(1, 3)
        inside = place._replace(
            types=place.types | {"item.sku": "string", "index": "number"},
            in_parallel_passes=place.in_parallel_passes or concurrency > 1,
        )
        return {"each": over, "concurrency": concurrency}, inside

    def _repeat(self, place):
        dice = self._dice
        last = {f"last.{member}": kind for member, kind in _MEMBERS.items()}
        until = condition(dice, last | {"index": "number"})
        if dice.chance(0.7):
            until = {"any": [until, {"at": "index", "minimum": 1}]}
        inside = place._replace(types=place.types | {"index": "number"})
        return {"repeat": {"until": until, "max": dice.randint(2, 4)}}, inside

    def _call(self, place):
        tool = self._dice.choice(list(self._parameters))
        given = {name: self._argument(kind, place) for name, kind in self._parameters[tool].items()}
        return {"tool": tool, "with": given}

    def _model(self, place):
        dice = self._dice
        tools = dice.several(self._parameters, 0, 2)
        prompt = dice.choice(("Sum it up.", f"Mind {{{{ {dice.choice(list(place.types))} }}}}."))
        node = {"prompt": prompt, "input": self._argument("string", place), "tools": tools}
        node |= dice.some(0.3, output_schema=_VERDICT, history=True, judge=judge(dice, tools))
        if _has_files(place):
            one, other = (self._argument(kind, place) for kind in ("file", "files"))
            node |= dice.some(0.7, files=dice.choice((True, one, [one, other])))
        answer = {"done": True} if "output_schema" in node else "환불 ok"
        return node | dice.some(
            0.25,
            examples=[{"input": dice.choice(("Late?", {"id": 1.0})), "output": answer}],
            model=dice.choice(({"temperature": 0.2}, model(dice))),
            limits=dice.choice(({"iterations": 2}, {"tool_calls": 1}, {"tokens": 200})),
        )

    def _code(self, place):
        return programs.step(self._dice) | {"with": {"text": self._argument("string", place)}}

    def _block(self, place):
        return {"graph": self.graph(place._replace(depth=place.depth + 1))}

    def _route(self, place):
        dice = self._dice
        return {"route": {port: condition(dice, place.types) for port in dice.several("zyx", 1, 3)}}

    def _value(self, place):
        dice = self._dice
        if dice.chance(0.3):
            return {"each": self._path("array", place), "value": ["{{ index }}", "{{ item.qty }}"]}
        path = dice.choice(list(place.types))
        filtered = dice.choice(("", "", " | json", " | json | parse", " | parse", *_FILTERS))
        placeholder = f"{{{{ {path}{filtered} }}}}"
        forms = (placeholder, f"😀 {placeholder}", {"2": placeholder, "1": 1.0}, "{{ run }}")
        return {"value": dice.choice(forms)}

    def _set(self, place):
        names = self._dice.several(self._state, 1, 2)
        return {"set": {name: self._argument(self._state[name]["type"], place) for name in names}}

    def _argument(self, kind, place):
        if kind not in place.types.values():
            return 100
        placeholder = f"{{{{ {self._path(kind, place)} }}}}"
        is_longer = kind == "string" and self._dice.chance(0.3)
        return f"http://a.invalid/{placeholder}" if is_longer else placeholder

    def _path(self, kind, place):
        """Any path of that type, though a pass prefers its own item."""
        paths = [path for path, each in place.types.items() if each == kind]
        own = [path for path in paths if path in ("item.sku", "index")]
        return self._dice.choice(paths + own * 2)


def _has_files(place):
    return "run.files" in place.types


def _types_of(name, node):
    if node.keys() & {"each", "repeat"}:
        return {name: "array"}
    if "prompt" in node:
        return {f"{name}.done": "boolean"} if "output_schema" in node else {name: "string"}
    if node.get("tool") in GIVING_FILES:
        return {name: "file"}
    is_service = "tool" in node and node["tool"] not in ("lookup", "delegate")
    if is_service or node.keys() & {"python", "javascript"}:
        return {f"{name}.{member}": kind for member, kind in _MEMBERS.items()}
    return {}
