"""Models, services and MCP children that break off, stall or never end."""

import json

import pytest
from faults.servers import UNKNOWN, ending, told
from faults.service import seeded

LOST = "The connection broke before the reply was complete."
TOO_LARGE = "The reply is larger than 16777216 bytes."
EXITED = "The MCP server exited before it answered. Its standard error may say why."


def breaking(generator):
    """Orders that fail however long an engine would wait, each with its code and sentence."""
    percents = [0, generator.randint(1, 30), generator.randint(75, 99)]
    lost = [
        *({"how": "reset", "size": percent} for percent in percents),
        *({"how": "reset_without_length", "size": pause} for pause in (0, 200)),
    ]
    too_large = [
        {"how": "endless_body", "size": generator.randint(20_000, 200_000)},
        {"how": "endless_events"},
        {"how": "gzip_bomb"},
        {"how": "deflate_bomb"},
    ]
    return [
        *((order, "connection_lost", LOST) for order in lost),
        (
            {"how": "endless_head"},
            "connection_lost",
            "The reply's headers are longer than 100 KiB.",
        ),
        *((order, "too_large", TOO_LARGE) for order in too_large),
    ]


def lingering(generator):
    """Orders that only a time limit ends."""
    percents = [0, generator.randint(1, 30), generator.randint(75, 99)]
    stalls = [{"how": "stall", "size": percent} for percent in percents]
    return stalls + [{"how": f"dripping_{part}"} for part in ("head", "body", "hints")]


def at_once(twins, generator, plans):
    """Runs the plans together in a seeded order, with a sound run that none of them may disturb."""
    texts = [json.dumps(plan) for plan in [*plans, "sound"]]
    started = {text: twins.start(text) for text in generator.sample(texts, len(texts))}
    *results, sound = (twins.finish(started[text]) for text in texts)
    assert sound["final_output"] == "well"
    return results


def test_a_model_that_breaks_off_or_never_ends_stops_the_run_by_name(twins):
    generator = seeded("breaking model")
    cases = breaking(generator)
    results = at_once(twins, generator, [order for order, _, _ in cases])
    for (order, code, _), result in zip(cases, results, strict=True):
        assert ending(result) == ("model_error", code), order


def test_a_service_that_breaks_off_or_never_ends_fails_only_its_call(twins):
    generator = seeded("breaking service")
    cases = breaking(generator)
    results = at_once(twins, generator, [{"calls": [["fetch", order]]} for order, _, _ in cases])
    for (order, _, sentence), result in zip(cases, results, strict=True):
        assert told(result) == ("error", f"The tool failed. {sentence}"), order


def test_a_write_that_meets_a_reset_is_sent_once(twins, service):
    service.writes.clear()
    order = {"how": "reset", "size": seeded("write").randint(0, 99)}
    assert twins.use("store", **order) == ("unknown", f"{UNKNOWN} {LOST}")
    assert service.writes == [order] * len(twins.servers)


def test_a_model_that_stalls_or_drips_meets_the_runs_time_limit(twins):
    generator = seeded("lingering model")
    plans = [{"calls": [["hurried", {"input": order}]]} for order in lingering(generator)]
    sentence = "The workflow stopped with timeout. The run used up limits.seconds (1)."
    for plan, result in zip(plans, at_once(twins, generator, plans), strict=True):
        assert told(result) == ("error", sentence), plan


def test_a_service_that_stalls_or_drips_meets_the_tools_timeout(twins):
    generator = seeded("lingering service")
    plans = [{"calls": [["fetch_briefly", order]]} for order in lingering(generator)]
    sentence = "The tool failed. The service did not answer within 1 seconds."
    for plan, result in zip(plans, at_once(twins, generator, plans), strict=True):
        assert told(result) == ("error", sentence), plan


@pytest.mark.parametrize(
    ("how", "sentence"),
    [("exit", EXITED), ("killed", EXITED), ("killed_in_a_line", EXITED), ("endless", TOO_LARGE)],
    ids=["exit", "killed", "killed in a line", "endless"],
)
def test_a_child_that_dies_or_never_ends_fails_its_call_and_is_replaced(twins, how, sentence):
    size = seeded("child").randint(20, 70)
    assert twins.use("act", how=how, size=size) == ("unknown", f"{UNKNOWN} {sentence}")
    assert twins.use("act", how="well") == ("ok", "well")
