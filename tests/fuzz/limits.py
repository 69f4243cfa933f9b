"""Counts the calls that a run started, from its events, and holds them against its limits."""

from collections import defaultdict

from twincast.verify.scenario.steps import tool_named, workflow_at
from twincast_runtime.spec import tool_traits


def overspending(spec, events):
    """A sentence for each `max_calls` and `limits.tool_calls` that a use of a workflow passed."""
    started = defaultdict(list)
    wrongs = []
    for event in events:
        path = tuple(event.get("name", "").split("/"))
        if event["type"] == "tool_call":
            for depth in range(len(path)):
                started[path[:depth]].append(path[depth:])
        elif event["type"] == "tool_result" and path in started:
            wrongs += _of_use(spec, path, started.pop(path))
    return [*wrongs, *_of_use(spec, (), started[()])]


def _of_use(spec, path, calls):
    """`calls` has the path of each call below the workflow, from there."""
    workflow = workflow_at(spec, path)
    where = "/".join(path) or "the workflow"
    limit = workflow["limits"]["tool_calls"]
    if limit is not None and len(calls) > limit:
        yield f"{where} started {len(calls)} calls, and `limits.tool_calls` is {limit}"
    guarded = [call[-1] for call in calls if _is_guarded_by(workflow, call)]
    for guard in workflow["guards"]:
        count = guarded.count(guard["tool"])
        if guard["kind"] == "max_calls" and guard["when"] is None and count > guard["limit"]:
            yield f"{where} called {guard['tool']} {count} times, past {guard['name']}"


def _is_guarded_by(workflow, call):
    """A workflow's guards count its own calls, and those of its model nodes."""
    return len(call) == 1 or (len(call) == 2 and tool_traits(tool_named(workflow, call[0])).inline)
