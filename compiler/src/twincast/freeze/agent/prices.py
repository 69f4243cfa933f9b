"""What the models cost, which `limits.cost` has to know."""

from __future__ import annotations

from twincast_runtime.spec import Prices, Workflow, models_of, tool_traits

from ..base.context import Context
from ..providers import ModelSource, read_model


def freeze_prices(context: Context, main: ModelSource) -> Prices:
    judge_at = ("judge", "model")
    judge = read_model(context, judge_at) if context.has(judge_at) else main
    return {"model": main.price, "judge": judge.price if judge else None}


def check_prices(context: Context, top: Workflow) -> None:
    """With `limits.cost`, reports each model that has no price, in sub-workflows too.

    What such a model spends would not be counted.
    """
    if top["limits"]["cost"] is None:
        return
    for workflow in (top, *context.shared.workflows_below(map(tool_traits, top["tools"]))):
        if whose := _unpriced(workflow):
            cause = f"`limits.cost` needs the price of the {whose} of `{workflow['name']}`."
            fix = "Add `price: {input: …, output: …}` to it, each for a million tokens."
            context.report(("limits", "cost"), "missing-price", cause, fix)


def _unpriced(workflow: Workflow) -> str | None:
    """Names the first model that has no price. A judge often has the main model's price."""
    use = next((use for use in models_of(workflow) if use.price is None), None)
    if use is None:
        return None
    if "fallback_number" in use.model:
        return f"fallback `{use.model['name']}`"
    return "judge's model" if use.role == "judge" else "model"
