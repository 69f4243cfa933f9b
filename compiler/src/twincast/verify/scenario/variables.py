"""The made-up values that a scenario's run gets for the workflow's variables.

They are the same on every route and every day, so requests and digests can be compared as they are.
No address names the mock server: `TWINCAST_REROUTE` sends each request there.
"""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from twincast_runtime.spec import Spec, VariableContract

from ...json_texts import map_texts
from . import Scenario

_MENTION = re.compile(r"\$\$\{|\$\{(\w+)\}")

# The engines leave shorter values alone, since they turn up in ordinary text.
_SHORTEST_SECRET = 8


def supplied_values(spec: Spec, scenario: Scenario) -> dict[str, str]:
    """What is set for the run. A variable with a default is left to it."""
    made_up = {
        variable["name"]: _make_up(variable)
        for variable in spec["variables"]
        if variable["default"] is None
    }
    merged = {**made_up, **scenario.env}
    return {name: value for name, value in merged.items() if value is not None}


def effective_values(spec: Spec, scenario: Scenario) -> dict[str, str]:
    """The values that the run sees: those supplied, and the defaults of the rest."""
    defaults = {
        variable["name"]: variable["default"]
        for variable in spec["variables"]
        if variable["default"] is not None
    }
    return {**defaults, **supplied_values(spec, scenario)}


def fill(value: Any, values: Mapping[str, str]) -> Any:
    """Replaces `${NAME}` in every string of a JSON value. An unknown name stays as typed."""

    def filled(text: str) -> str:
        return _MENTION.sub(
            lambda found: values.get(found[1], found[0]) if found[1] else "${", text
        )

    return map_texts(value, filled, filled)


def leaked_secrets(spec: Spec, scenario: Scenario, output: str) -> list[str]:
    """The names of the secrets that `output` shows, plain or encoded."""
    values = supplied_values(spec, scenario)
    leaked = []
    for variable in spec["variables"]:
        value = values.get(variable["name"], "")
        if not variable["secret"] or len(value) < _SHORTEST_SECRET:
            continue
        if any(spelling in output for spelling in _spellings(value)):
            leaked.append(variable["name"])
    return leaked


def _make_up(variable: VariableContract) -> str:
    name = variable["name"]
    if not variable["base_url"]:
        return f"fake-{name}-secret" if variable["secret"] else f"fake-{name}"
    # No name under .invalid resolves, so a request that escapes the reroute goes nowhere.
    return f"http://{name.lower().replace('_', '-')}.invalid"


def _spellings(value: str) -> set[str]:
    data = value.encode()
    spellings = {
        value,
        quote(value, safe=""),
        json.dumps(value)[1:-1],
        json.dumps(value, ensure_ascii=False)[1:-1],
    }
    # Inside longer base64 text only the whole three-byte groups look the same each time.
    for skipped in range(3):
        groups = data[skipped : len(data) - (len(data) - skipped) % 3]
        spellings.add(base64.b64encode(groups).decode())
    return spellings
