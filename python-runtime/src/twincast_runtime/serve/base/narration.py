"""A run in words for a person: what is happening, and what they are asked."""

from __future__ import annotations

from ...protocol.effects import ApprovalRequest
from ...protocol.events import Event
from ...protocol.wording import Wording
from ...spec import Spec
from ...values.text import printable


def describe(event: Event) -> str | None:
    """An event as a line, with names only: the run's content does not belong in a log."""
    match event["type"]:
        case "stage":
            return f"stage {event['stage']}"
        case "node":
            return f"node {event['node']}"
        case "route":
            return f"{event['node']} takes {event['port']}"
        case "tool_call":
            return f"calling {event['name']}"
        case "tool_result" if event["status"] == "unknown":
            return f"{event['name']}: unknown. It may have happened: check the service."
        case "tool_result":
            return printable(f"{event['name']}: {event['status']}")
        case "guard":
            return f"{event['guard']}: {event['kind']}"
        case "verdict":
            return f"answer {event['attempt']}: {'accepted' if event['accepted'] else 'rejected'}"
        case "fallback":
            return printable(f"{event['role']}: {event['error']}, so asking {event['model']}")
        case "text_reset":
            return "the text so far is withdrawn"
        case _:
            return None


def question(spec: Spec, request: ApprovalRequest) -> str:
    facts = {"tool": request["tool"], "args": request["args"]}
    return printable(Wording(spec).say("approval.question", **facts))
