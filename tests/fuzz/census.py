"""What a run did, read from what was observed of it, to show how deep the runs go."""

import re

from twincast.verify.scenario.endpoints import endpoint_at
from twincast.verify.scenario.steps import tool_named, workflow_at
from twincast_runtime.spec import node_traits, tool_traits

from .steps import positions_of

_SHOWN_FILE = re.compile(r';base64,|"type":"base64"')


def features_of(spec, seen):
    """A set of `(heading, name)` pairs."""
    if "result" not in seen:
        return {("also", "options refused")} if "refused" in seen else set()
    result = seen["result"]
    features = {("stop reason", result["stop_reason"])}
    features.add(("workflow", "graph" if spec["graph"] else "agent"))
    if result["error"]:
        features.add(("error code", result["error"]["code"]))
    for artifact in result.get("artifacts", []):
        features.add(("also", "file as an artifact" if "encoding" in artifact else "report page"))
    if "state" in result:
        features.add(("also", "state in the result"))
    features.update(_of_deltas(seen["deltas"]))
    if "resumed" in seen:
        features.add(("also", "resumed"))
    features.add(("requests in a run", _size(sum(map(len, seen["requests"].values())))))
    for step, requests in seen["requests"].items():
        features.update(_of_step(spec, step, requests))
    for event in seen["events"]:
        features.update(_of_event(spec, event))
    return features


def _of_deltas(deltas):
    if len(deltas) > 1:
        yield "deltas", "several"
    if None in deltas:
        yield "deltas", "withdrawn"
    if any("[secret]" in delta for delta in deltas[:-1] if delta):
        yield "deltas", "with a secret removed"


def _size(count):
    return "0" if count == 0 else "1-2" if count < 3 else "3-9" if count < 10 else "10 or more"


def _of_step(spec, step, requests):
    positions = positions_of(step)
    yield "request for", positions[-1].section
    if forks := sum(position.section == "branch" for position in positions):
        yield "side by side", "chains" if forks == 1 else "chains within chains"
    if len(requests) > 1:
        yield "also", "retry or redirect"
    body = requests[0][-1]
    if provider := endpoint_at(spec, positions).provider:
        yield "provider", f"{provider} stream" if '"stream":true' in body else provider
        if _SHOWN_FILE.search(body):
            yield "file shown to", provider


def _of_event(spec, event):
    match event["type"]:
        case "stage":
            yield "stage", event["stage"]
        case "guard":
            yield "guard", event["kind"]
        case "node":
            yield from _of_node(_workflow(spec, event["workflow"]), event["node"])
        case "tool_result":
            yield "tool status", event["status"]
            yield from _of_call(spec, event["name"], event["status"])
        case "verdict":
            criteria = _workflow(spec, event["workflow"])["agent"]["judge"]["criteria"]
            kinds = {criterion["name"]: criterion["kind"] for criterion in criteria}
            for each in event["criteria"]:
                kind = kinds[each["name"].rpartition("/")[2]]
                yield "criterion passed" if each["passed"] else "criterion failed", kind


def _of_node(workflow, name):
    graph = workflow["graph"]
    for part in name.split("/"):
        node = next(node for node in graph["nodes"] if node["name"] == part)
        graph = node.get("graph")
    traits = node_traits(node)
    yield "node", node["kind"]
    yield "blocks around a node", str(name.count("/"))
    if traits.block:
        yield "block", traits.loop["kind"] if traits.loop else "once"
    if traits.loop and traits.loop.get("concurrency", 1) > 1:
        yield "side by side", "passes of a block" if traits.block else "passes of a call"
    if traits.call and tool_traits(tool_named(workflow, node["tool"])).code:
        yield "node", "code" if node["tool"] == node["name"] else "code tool"


def _of_call(spec, qualified, status):
    path, _, name = qualified.rpartition("/")
    caller = _workflow(spec, path)
    if not (tool := caller and tool_named(caller, name)):
        return
    traits = tool_traits(tool)
    if traits.code and status in ("ok", "error"):
        yield "code", f"{traits.code['language']} {status}"
    if status != "ok":
        return
    yield "tool kind", tool["call_kind"]
    if traits.request and (body := traits.request["request"]["body"]):
        yield "body", body["kind"]
    callee = traits.workflow and spec["workflows"][traits.workflow]
    if traits.handoff:
        kinds = ["graph" if each["graph"] else "agent" for each in (caller, callee)]
        yield "handoff", " to ".join(kinds)
        if name == "pass_back":
            yield "handoff", "between agents that name each other"
    if traits.inline:
        parts = traits.inline | {"tools": callee["tools"], "judge": callee["agent"]["judge"]}
        yield from (("model node with", part) for part, value in parts.items() if value)


def _workflow(spec, path):
    return workflow_at(spec, [name for name in path.split("/") if name])
