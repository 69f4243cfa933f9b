"""Takes a report's rows from what the run's tools returned. Nothing is fetched or made up."""

from __future__ import annotations

from typing import NamedTuple

from ....core.endings import Stop
from ....core.frame import Call, FailedCall, Frame
from ....core.guards import denying_guard, redacted
from ....spec import ReportFlow, RowRules
from ....values.fields import list_at, members_at
from ....values.json import Json, JsonObject, sorted_keys, stringify_big_integers
from ....values.keys import camel_case_names
from ....values.template import render
from ....values.work import Work, collecting
from .reading import decoded, found_at, has


class Table(NamedTuple):
    """A report's rows, and the `tool` that gave them. `columns` has the order, which JSON loses."""

    tool: str
    columns: list[str]
    rows: list[JsonObject]


def take_table(frame: Frame, flow: ReportFlow) -> Work[Table | Stop]:
    """Takes the latest list, even an empty one: an earlier call may only have led up to it.

    An empty list does not stand beside a call that was made and failed, which may have had rows.
    """
    failures = _unmended_failures(frame, flow["rows"])
    for tool, value, arguments, _ in reversed(frame.evidence):
        is_source = tool in flow["rows"]["sources"]
        items = (yield from _list_in(flow["rows"], value)) if is_source else None
        if items is None:
            continue
        if not items and any(failure.was_admitted for failure in failures):
            break
        # The guards have seen the reply, but as JSON text its escapes could hide a match.
        call = Call(frame.tools[tool], arguments)
        if guard := (yield from denying_guard(frame, "tool_result", items, call)):
            return frame.stop("policy_blocked", "rows_denied", guard=guard)
        screened = yield from redacted(frame, "tool_result", items, call)
        return (yield from _table(frame, flow, tool, list_at(screened)))
    return _why_no_rows(frame, flow["rows"], failures)


def _unmended_failures(frame: Frame, rules: RowRules) -> list[FailedCall]:
    """Each data tool's failures since its last success. A snapshot without `failure` heeds none."""
    if "failure" not in rules:
        return []
    counts: dict[str, int] = {}
    for use in frame.ledger.tools_used:
        counts[use.name] = 0 if use.status == "ok" else counts.get(use.name, 0) + 1
    failures = []
    for call in reversed(frame.failed):
        name = frame.qualified(call.tool)
        if call.tool in rules["sources"] and counts.get(name):
            counts[name] -= 1
            failures.append(call)
    return failures[::-1]


def _why_no_rows(frame: Frame, rules: RowRules, failures: list[FailedCall]) -> Stop:
    stop = frame.stop("tool_error", "no_rows")
    call = _telling_failure(failures)
    if call is None or "failure" not in rules:
        return stop
    message = render(rules["failure"], {"tool": call.tool, "cause": call.message})
    return stop._replace(message=message, uncut=call.uncut)


def _telling_failure(calls: list[FailedCall]) -> FailedCall | None:
    """The failure that says most.

    A model corrects its call after an error, so the last error counts. It repeats a blocked call
    until a limit blocks that too, so there the first counts.
    """
    errors = [call for call in calls if call.status in ("error", "unknown")]
    blocked = [call for call in calls if call.status == "blocked"]
    return next(iter(errors[-1:] or blocked or calls[-1:]), None)


def _list_in(rules: RowRules, value: Json) -> Work[list[Json] | None]:
    whole = yield from decoded(value)
    for place in rules["places"]:
        found = yield from decoded((yield from found_at(whole, place)))
        if isinstance(found, list):
            return found
    return None


def _table(frame: Frame, flow: ReportFlow, tool: str, items: list[Json]) -> Work[Table | Stop]:
    keys: dict[str, None] = {}
    for item in items:
        if not isinstance(item, dict):
            return frame.stop("tool_error", "not_rows", tool=tool)
        keys |= dict.fromkeys(item)
        yield
    names = camel_case_names(sorted_keys(keys))
    present = dict.fromkeys(names.values())
    wanted = flow["rows"]["columns"] or sorted_keys(present)
    columns = dict.fromkeys(name for name in wanted if name in present)
    if items and not columns:
        return frame.stop("tool_error", "no_columns", tool=tool, names=sorted_keys(present))
    rows: list[JsonObject] = []
    has_data = not items
    for item in items:
        # A page would round the integers that a double cannot hold.
        record = members_at(stringify_big_integers(item))
        rows.append({names[key]: cell for key, cell in record.items() if names[key] in columns})
        has_data = has_data or not (yield from _is_markup(flow, rows[-1]))
        yield
    if not has_data:
        return frame.stop("tool_error", "not_rows", tool=tool)
    return Table(tool, list(columns), rows)


def _is_markup(flow: ReportFlow, row: JsonObject) -> Work[bool]:
    """Whether the row is markup. A cell that merely holds some, beside data, is data."""
    texts = [cell for cell in row.values() if isinstance(cell, str)]
    named = yield from collecting(has(flow["rows"]["markup_key"], key) for key in row)
    whole = yield from collecting(has(flow["rows"]["markup_cell"], text) for text in texts)
    partly = yield from collecting(has(flow["markup"], text) for text in texts)
    return any(named) or any(whole) or (len(texts) == len(row) and all(partly))
