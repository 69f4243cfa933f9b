"""What the engines promise of any run. Each check gives the census what it has shown."""

import json

from twincast_runtime.values.json import canonical

from .applications import is_in_application
from .findings import difference
from .steps import positions_of
from .twins import Broken, effects

# A run that pauses more often than this gets its other answers at once.
_MOST_PAUSES = 3
_COUNTING = ("max_calls", "max_repeats", "only_after")


async def check_promises(twins, first, serial):
    """`serial` plays the same workflow with every `concurrency` at 1, or is None."""
    if "refused" in first.seen:
        return set()
    shown, whole = set(), first
    if _is_paused(first):
        whole = await twins.play()
        shown |= await _a_pause_changes_nothing(twins, first, whole)
    shown.update(_features_of(whole))
    if _has_branches(whole) or first.python_journal != first.node_journal:
        shown |= await _timing_changes_nothing(twins, first)
    if _has_branches(whole) or twins.dice.chance(0.3):
        shown |= await _a_cut_repeats_no_write(twins, whole)
    if serial:
        shown |= await _concurrency_changes_nothing(twins, serial, whole)
    if twins.dice.chance(0.15):
        shown |= await _a_damaged_journal_is_read_alike(twins, whole)
    if is_in_application(twins.spec):
        shown |= await _a_replay_changes_nothing(twins, whole)
        if _is_paused(first):
            shown |= await _a_text_resumes_alike(twins, first, whole)
    return shown


def _features_of(played):
    """What only the journal and the engine's counts show of a run."""
    recalled = [each["reply"]["turns"] for each in effects(played.python_journal, "recall")]
    if any("state" in turn for turns in recalled for turn in turns):
        yield "also", "state from an earlier turn"
    for record in map(json.loads, played.python_journal):
        if "contents" in record:
            yield "file from", record.get("kind", "the caller")
        if record.get("history"):
            yield "also", "history from the application"
        if record["type"] == "effect" and record["kind"] == "host":
            yield "host function", record["reply"].get("fault", "returned")
    if played.counts["wait"]:
        yield "side by side", "a branch waited for its turn"
        if played.result["stop_reason"] == "budget_exceeded":
            yield "side by side", "the budget ran out"
        if any(event.get("kind") == "max_calls" for event in played.seen["events"]):
            yield "side by side", "max_calls was reached"


async def _timing_changes_nothing(twins, first):
    again = await twins.play(may_pause=True)
    _require_equal("at another pace", first.seen, again.seen)
    orders = {tuple(journal) for played in (first, again) for journal in played.journals}
    return {("promise", "effects ended in other orders")} if len(orders) > 1 else set()


async def _a_pause_changes_nothing(twins, played, whole):
    """Each engine resumes the other's journal, at each pause."""
    shown = {("promise", "resumed after a pause")}
    records = map(json.loads, played.python_journal)
    asked = [each["step"] for each in records if each["type"] == "question"]
    if any(map(_is_in_branch, asked)):
        shown.add(("promise", "paused in a branch"))
    if len(asked) > 1:
        shown.add(("promise", "paused with several questions"))
    for _ in range(_MOST_PAUSES):
        if _is_paused(played):
            played = await _answer(twins, played)
    if _is_paused(played):
        played = await _resume(twins, played.node_journal, played.python_journal)
    _require_equal("after a pause", whole.result, played.result)
    return shown


async def _a_replay_changes_nothing(twins, whole):
    """Each engine replays the other's journal."""
    replayed = await twins.play(whole.python_journal, journal=whole.node_journal, replay=True)
    _require_equal("in a replay", whole.result, replayed.result)
    return {("promise", "replayed")}


async def _a_text_resumes_alike(twins, played, whole):
    """Each engine resumes the other's journal as a text, and then the text that that one gives."""
    for answer in (_answer_to(twins, played), None):
        if _is_paused(played):
            texts = played.node_journal, played.python_journal
            played = await _resume(twins, *texts, answer, portable=True)
    _require_equal("from a journal's text", whole.result, played.result)
    return {("promise", "resumed from a text")}


def _reported(paused):
    return {key: paused.result["pending"][key] for key in ("tool", "args")}


def _answer_to(twins, paused):
    return twins.outside.approval(canonical(_reported(paused)), may_pause=False)


async def _answer(twins, paused):
    reported, answer = _reported(paused), _answer_to(twins, paused)
    resumed = await _resume(twins, paused.node_journal, paused.python_journal, answer)
    for journal in resumed.journals:
        answered = effects(journal[len(paused.python_journal) :], "approval")
        _require_equal("as answered", [reported], [each["request"] for each in answered])
    if _is_paused(resumed) and resumed.result["trace_digest"] == paused.result["trace_digest"]:
        raise Broken("the answer to a pause did not move the run on")
    return resumed


async def _a_cut_repeats_no_write(twins, whole):
    """Both engines resume the start of a journal that one of them wrote."""
    journal = twins.dice.choice(whole.journals)
    cut = journal[: twins.dice.randint(1, len(journal))]
    resumed = await _resume(twins, cut, cut)
    if _steps(cut, "intent") <= _steps(cut, "effect"):
        _require_equal(f"after a cut at line {len(cut)}", whole.result, resumed.result)
        return {("promise", "resumed after a cut")}
    if resumed.result["stop_reason"] == "completed":
        raise Broken(f"a run that was cut during a write, at line {len(cut)}, completed")
    in_branch = any(map(_is_in_branch, _steps(cut, "intent") - _steps(cut, "effect")))
    return {("promise", "cut during a write in a branch" if in_branch else "cut during a write")}


async def _resume(twins, for_python, for_node, answer=None, portable=False):
    resumed = await twins.play(for_node, journal=for_python, answer=answer, portable=portable)
    if repeated := _steps(for_python, "intent", "effect") & resumed.seen["requests"].keys():
        raise Broken(f"{min(repeated)} was sent again after a resume")
    return resumed


async def _concurrency_changes_nothing(twins, serial, whole):
    """Holds if no node fails and no limit or counting guard is reached, in either run."""
    if not whole.seen["requests"]:
        return set()
    seen, journal = await serial.play(twins.script(), twins.outside)
    if "crash" in seen:
        raise Broken(f"a crash with `concurrency: 1`\n{seen['crash']}")
    if _meets_trouble(seen, serial.counts) or _meets_trouble(whole.seen, whole.counts):
        return set()
    outcomes = [
        [*map(result.get, ("stop_reason", "final_output", "state")), _remembered(lines)]
        for result, lines in ((whole.result, whole.python_journal), (seen["result"], journal))
    ]
    _require_equal("with `concurrency: 1`", *outcomes)
    shown = {("promise", "as with concurrency 1")} if _has_branches(whole) else set()
    if shown and any("state" in turn for turn in _remembered(journal)):
        shown.add(("promise", "the state as with concurrency 1"))
    return shown


async def _a_damaged_journal_is_read_alike(twins, whole):
    dice, lines = twins.dice, whole.python_journal
    place = dice.randrange(len(lines))
    line = lines[place]
    bent = [json.dumps(dice.bend(json.loads(line)))]
    stand_in = dice.choice(([line], [], [line, line], [dice.splinter(line)], bent, bent, bent))
    damaged = [*lines[:place], *stand_in, *lines[place + 1 :]]
    replayed = await twins.play(journal=damaged, replay=True)
    return {("damaged journal", "refused" if "refused" in replayed.seen else "replayed")}


def _require_equal(occasion, expected, found):
    if canonical(expected) != canonical(found):
        values = {"At first": expected, "Then": found}
        values = {label: json.loads(canonical(value)) for label, value in values.items()}
        raise Broken(f"{occasion}, {difference(values)}")


def _is_paused(played):
    return played.result["stop_reason"] == "approval_required"


def _meets_trouble(seen, counts):
    guards = (event["kind"] for event in seen["events"] if event["type"] == "guard")
    return counts["stop"] > 0 or any(kind in _COUNTING for kind in guards)


def _remembered(journal):
    return [each["request"] for each in effects(journal, "remember")]


def _steps(journal, *types):
    return {each["step"] for each in map(json.loads, journal) if each["type"] in types}


def _is_in_branch(step):
    return ".branch." in step or ".node." in step


def _has_branches(played):
    """Whether a second chain or a second pass had an effect."""
    steps = _steps(played.python_journal, "effect")
    levels = (level for step in steps for level in positions_of(step))
    return any(each.section in ("branch", "nodes") and each.ordinal > 1 for each in levels)
