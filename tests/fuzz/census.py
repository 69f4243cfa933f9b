"""What a run did, read from what was observed of it, to show how deep the runs go."""

from twincast.verify.scenario.endpoints import endpoint_at
from twincast.verify.scenario.steps import parse_step, workflow_at


def features_of(spec, seen):
    """A set of `(heading, name)` pairs."""
    if "result" not in seen:
        return set()
    result = seen["result"]
    features = {("stop reason", result["stop_reason"])}
    features.add(("workflow", "graph" if spec["graph"] else "agent"))
    if result["error"]:
        features.add(("error code", result["error"]["code"]))
    if result.get("artifacts"):
        features.add(("also", "report page"))
    if "resumed" in seen:
        features.add(("also", "resumed"))
    if replayed := seen.get("replayed"):
        ending = "refused" if "refused" in replayed else "replayed"
        features.add(("damaged journal", ending))
    features.add(("requests in a run", _size(sum(map(len, seen["requests"].values())))))
    for step, requests in seen["requests"].items():
        features.update(_of_step(spec, step, requests))
    for event in seen["events"]:
        features.update(_of_event(spec, event))
    return features


def _size(count):
    return "0" if count == 0 else "1-2" if count < 3 else "3-9" if count < 10 else "10 or more"


def _of_step(spec, step, requests):
    positions = parse_step(step)
    yield "request for", positions[-1].section
    if len(requests) > 1:
        yield "also", "retry or redirect"
    body = requests[0][-1]
    if provider := endpoint_at(spec, positions).provider:
        yield "provider", f"{provider} stream" if '"stream":true' in body else provider


def _of_event(spec, event):
    match event["type"]:
        case "stage":
            yield "stage", event["stage"]
        case "guard":
            yield "guard", event["kind"]
        case "node":
            nodes = _workflow(spec, event["workflow"])["graph"]["nodes"]
            yield "node", next(node["kind"] for node in nodes if node["name"] == event["node"])
        case "tool_result":
            yield "tool status", event["status"]
            path, _, name = event["name"].rpartition("/")
            if event["status"] == "ok":
                tools = _workflow(spec, path)["tools"]
                yield "tool kind", next(tool["call_kind"] for tool in tools if tool["name"] == name)
        case "verdict":
            criteria = _workflow(spec, event["workflow"])["agent"]["judge"]["criteria"]
            kinds = {criterion["name"]: criterion["kind"] for criterion in criteria}
            for each in event["criteria"]:
                kind = kinds[each["name"].rpartition("/")[2]]
                yield "criterion passed" if each["passed"] else "criterion failed", kind


def _workflow(spec, path):
    return workflow_at(spec, [name for name in path.split("/") if name])
