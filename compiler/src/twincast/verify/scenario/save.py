"""Writes a scenario as the YAML that a person would have typed."""

from __future__ import annotations

from ...source.writing import yaml_text
from . import MODEL_ROLES, Scenario

_GIVEN = ("earlier", "history", "state", "input", "files")
_SETTING = (*_GIVEN, "env", "caller", "now", "seed", "session")
_KEY_ORDER = ("twincast", *_SETTING, *MODEL_ROLES, "tools", "nodes", "approve", "expect")


def scenario_text(scenario: Scenario, comment: str, apart: dict[str, bytes] | None = None) -> str:
    """The file's text: `comment`, and then only the keys that were set.

    Given `apart`, it names each large file by a path, under which the contents are added there.
    """
    keys = scenario.as_written(context=apart)
    return yaml_text({key: keys[key] for key in sorted(keys, key=_KEY_ORDER.index)}, comment)
