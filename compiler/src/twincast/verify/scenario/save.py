"""Writes a scenario as the YAML that a person would have typed."""

from __future__ import annotations

from ...source.writing import yaml_text
from . import MODEL_ROLES, Scenario

_SETTING = ("twincast", "earlier", "input", "env", "caller", "now", "seed", "session")
_KEY_ORDER = ("twincast", *_SETTING, *MODEL_ROLES, "tools", "nodes", "approve", "expect")


def scenario_text(scenario: Scenario, comment: str) -> str:
    """The file's text: `comment`, and then only the keys that were set."""
    keys = scenario.model_dump(by_alias=True, exclude_unset=True)
    return yaml_text({key: keys[key] for key in sorted(keys, key=_KEY_ORDER.index)}, comment)
