"""Shows a reach: as JSON, and as a page of plain text that is made from that JSON."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..phrases import printable
from .guards import APPROVE, Rule
from .survey import Call, Reach

_WIDEST_COLUMN = 48
_SHORT_HASH = 12


def reach_json(reach: Reach) -> dict[str, list[Any]]:
    calls = reach.calls
    return {
        "requests": [{**each._asdict(), "by": by} for each, by in sorted(reach.requests.items())],
        "variables": [
            {**each._asdict(), "by": by} for each, by in sorted(reach.disclosures.items())
        ],
        "commands": [{"command": each, "by": by} for each, by in reach.commands.items()],
        "server_packages": reach.server_packages,
        "server_tools": [{"server": each, "tools": by} for each, by in reach.server_tools.items()],
        "writes": [
            {"tool": each.name, "does": each.does, **_approval(each)}
            for each in calls
            if each.writes
        ],
        "guards": [
            *(
                {"workflow": path.removesuffix("/"), "tool": None, "rule": rule}
                for path, rules in reach.general_rules.items()
                for rule in _merged(rules)
            ),
            *(
                {"workflow": each.name.rpartition("/")[0], "tool": each.name, "rule": rule}
                for each in calls
                for rule in _merged(each.rules)
            ),
        ],
        "code": [{**each._asdict(), "by": by} for each, by in reach.code.items()],
        "functions": [{"function": each, "by": by} for each, by in reach.functions.items()],
        "files": [{"file": each, "by": by} for each, by in reach.files.items()],
    }


def reach_text(reach: Reach) -> str:
    tables = _tables(reach_json(reach))
    pages = ["\n".join([heading, *_aligned(rows)]) for heading, rows in tables.items() if rows]
    if absent := [heading.partition(",")[0] for heading, rows in tables.items() if not rows]:
        pages.append("\n".join(["None of these", *(f"  {heading}" for heading in absent)]))
    return "\n\n".join(pages)


def _tables(found: Mapping[str, list[Any]]) -> dict[str, list[list[Any]]]:
    def rows(section: str, *keys: str) -> list[list[Any]]:
        return [[each[key] for key in keys] for each in found[section]]

    def variables(*, secret: bool) -> list[list[Any]]:
        chosen = (each for each in found["variables"] if each["secret"] == secret)
        return [[_owned(each), each["to"], each["place"]] for each in chosen]

    return {
        "Requests, by host": rows("requests", "host", "method", "path", "by"),
        "Secrets, and where they go": variables(secret=True),
        "Other variables, and where they go": variables(secret=False),
        "Commands, which run with the user's rights": rows("commands", "command", "by"),
        "Packages of MCP servers": [[each] for each in found["server_packages"]],
        "Tools of MCP servers": rows("server_tools", "server", "tools"),
        "Writes": [[each["tool"], each["does"], _asked(each)] for each in found["writes"]],
        "Guards": [
            [each["tool"] or f"all of {each['workflow'] or 'the workflow'}", each["rule"]]
            for each in found["guards"]
        ],
        "Code steps, which reach no file, socket or variable": [
            [each["by"], each["language"], _lines(each["lines"]), each["sha256"][:_SHORT_HASH]]
            for each in found["code"]
        ],
        "Host functions, which the application lends": rows("functions", "function", "by"),
        "Embedded files": rows("files", "file", "by"),
    }


def _owned(variable: Mapping[str, Any]) -> str:
    return f"{variable['variable']}{' of the caller' if variable['scope'] == 'caller' else ''}"


def _approval(call: Call) -> dict[str, Any]:
    conditions = [rule.when for rule in call.rules if rule.kind == "approve"]
    is_always = APPROVE in call.rules
    return {
        "approval": "always" if is_always else "sometimes" if conditions else "never",
        "when": [] if is_always else conditions,
        "approved_at": call.approved_at,
    }


def _asked(write: Mapping[str, Any]) -> str:
    if write["approval"] == "always":
        return "needs approval"
    own = f"needs approval only when {' or '.join(write['when'])}"
    above = f"; the call of {write['approved_at']} needs it" if write["approved_at"] else ""
    return (own if write["when"] else "no approval") + above


def _lines(count: int) -> str:
    return f"{count} line{'' if count == 1 else 's'}"


def _merged(rules: Sequence[Rule]) -> list[str]:
    """One line for a rule that holds at several points."""
    points: dict[Rule, list[str]] = {}
    for rule in dict.fromkeys(rules):
        points.setdefault(rule._replace(point=""), []).append(rule.point)
    return [str(rule._replace(point=", ".join(at))) for rule, at in points.items()]


def _aligned(rows: list[list[Any]]) -> Iterator[str]:
    """Nothing is cut. A long cell pushes the rest of its own row to the right."""
    texts = [
        [printable(cell if isinstance(cell, str) else ", ".join(cell)) for cell in row]
        for row in rows
    ]
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*texts, strict=True)]
    for row in dict.fromkeys(map(tuple, texts)):
        yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()
