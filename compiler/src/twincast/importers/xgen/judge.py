"""Converts the judge, from the `s08_decide` stage (Python) or the `s08_judge` stage (Node)."""

from __future__ import annotations

import re

from ...freeze.regex.escaping import as_pattern
from ...freeze.tools.names import distinct_name, portable_name
from ..base.conversion import Conversion, JsonObject, without_empty
from ..base.fields import Fields
from ..base.texts import escaped
from .model import convert_model
from .stages import settings, strategy
from .texts import frozen_text

_BUILT_IN = {
    "relevance": ("The answer is about what was asked.", 0.3),
    "completeness": ("The answer covers every part of the request.", 0.3),
    "accuracy": ("The answer agrees with the tools' results, and invents nothing.", 0.2),
    "clarity": ("The answer is easy to follow.", 0.2),
}


def convert_judge(conversion: Conversion, config: Fields) -> JsonObject:
    stage = _active_stage(config)
    if stage is None:
        config.skip("validation_threshold", "max_retries")
        return {}
    criteria = _keyword_check(stage)
    if stage.get("evaluation_strategy", "") not in ("rule_based", "none") and not (
        strategy(config, "s08_judge", "rule_based")
    ):
        criteria |= _rubrics(conversion, stage)
    if not criteria:
        conversion.note("dropped", stage.path, "The judge, which has no criterion to import.")
        return {}
    change = (
        "The judge now sees every criterion, in a prompt of twincast's. An answer that is still "
        "rejected after the retries ends the run with criteria_unmet."
    )
    conversion.note("changed", stage.path, change)
    thresholds = [
        stage.number("judge_threshold", "threshold"),
        config.number("validation_threshold"),
    ]
    retries = [stage.number("max_retries"), config.number("max_retries"), 3]
    has_model = config.get("judge_model", "") and not config.get("judge_use_main", False)
    return without_empty(
        {
            "threshold": next((value for value in thresholds if value is not None), None),
            "retries": next(value for value in retries if value is not None),
            "model": convert_model(conversion, config, "judge_") if has_model else None,
            "criteria": criteria,
        }
    )


def _active_stage(config: Fields) -> Fields | None:
    python = settings(config, "s08_decide")
    if python.get("judge_enabled", False) | bool(strategy(config, "s08_decide", "judge_then_loop")):
        return python
    if strategy(config, "s08_judge", "llm_judge", "rule_based"):
        return settings(config, "s08_judge")
    return None


def _keyword_check(stage: Fields) -> JsonObject:
    words = [as_pattern(word) for word in stage.names("banned_keywords")]
    check = {"not_matches": escaped("|".join(words)), "ignore_case": True}
    return {"no_banned_keyword": check} if words else {}


def _rubrics(conversion: Conversion, stage: Fields) -> JsonObject:
    """The judge's rubrics, by name.

    `criteria` chooses among the definitions and the built-in ones, or defines more.
    """
    definitions = {each.get("name", ""): each for each in stage.children("criteria_defs")}
    chosen = stage.raw("criteria") or list(definitions or _BUILT_IN)
    rubrics: JsonObject = {}
    for item in chosen if isinstance(chosen, list) else str(chosen).split(","):
        definition = Fields(item if isinstance(item, dict) else {}, stage.at("criteria"))
        name = definition.get("name", "") if definition.members else str(item).strip()
        if name:
            rubric = _rubric(conversion, name, definitions.get(name, definition))
            rubrics[distinct_name(portable_name(name), rubrics)] = rubric
    return rubrics


def _rubric(conversion: Conversion, name: str, definition: Fields) -> JsonObject:
    sentence, weight = _BUILT_IN.get(name, (name, 0.1))
    text = definition.get("description", "") or sentence
    rubric = {
        "rubric": frozen_text(conversion, text, definition.path),
        "weight": definition.number("weight") or weight,
    }
    is_hard = definition.get("hard", False) or re.search(r"\bHARD\b", text)
    return rubric | {"required": True} if is_hard else rubric
