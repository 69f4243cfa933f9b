"""Plays the runs of a batch of workflows on both installed packages, and compares what they did."""

import json
import tempfile
import traceback
from contextlib import ExitStack
from pathlib import Path

from twincast.diagnostics import WorkflowError
from twincast.snapshot import load_snapshot
from twincast.verify.mock.loopback import LoopbackServer
from twincast.verify.run.environments.install import ENGINES
from twincast.verify.scenario.endpoints import all_sources
from twincast_runtime.values.json import canonical

from ..campaign import without_waits
from ..census import features_of
from ..deltas import broken_promises
from ..dice import LOADED_TEXTS, Dice
from ..findings import Finding, Tally, problem_between
from ..host import marked
from ..limits import overspending
from ..services import Habits, Services
from ..steps import positions_of
from ..workflows import VARIABLES, write_workflow
from .network import Listener, Script
from .packages import Ended, install_all, start_driver

# One workflow in this many carries its engine. The others share one, which installs far quicker.
_BUNDLED = 50
# One in this many has so many documents that its packages search them by offset.
_LARGE_CORPUS = 20
_SHOWN_BYTES = 400


def try_seeds(seeds, runs, keep=None):
    """Installs the seeds' workflows together. Their files are left in `keep`, if it is given."""
    tally = Tally()
    with tempfile.TemporaryDirectory(prefix="twincast-fuzz-") as scratch:
        snapshots = {}
        for seed in seeds:
            try:
                snapshots[seed] = _freeze(seed, Path(keep or scratch, str(seed)))
            except WorkflowError as error:
                tally.census["refused by the compiler", error.diagnostics[0].code] += 1
        if snapshots:
            installed = install_all(list(snapshots.values()), Path(scratch, "packages"))
            while snapshots:
                _use_drivers(installed, snapshots, runs, tally)
    return tally


def _freeze(seed, folder):
    folder.mkdir()
    write_workflow(seed, folder)
    if seed % _LARGE_CORPUS == _LARGE_CORPUS - 1:
        dice = Dice(f"{seed} corpus")
        sections = (
            f"\n# {number}\n\n{dice.choice(LOADED_TEXTS)} w{number}\n" for number in range(4000)
        )
        with open(folder / "orders.md", "a", encoding="utf-8") as file:
            file.writelines(sections)
    path = folder / "workflow.yaml"
    name, engine = f"fuzzed-{seed}", "dependency" if seed % _BUNDLED else "bundled"
    workflow = json.loads(path.read_bytes()) | {"name": name, "package": {"engine": engine}}
    path.write_bytes(json.dumps(workflow, ensure_ascii=False).encode())
    return without_waits(load_snapshot(folder))


def _use_drivers(installed, snapshots, runs, tally):
    """Takes seeds out of `snapshots` until none is left, or a driver ends."""
    with ExitStack() as stack:
        server = stack.enter_context(_Server())
        drivers = [stack.enter_context(start_driver(installed, engine)) for engine in ENGINES]
        while snapshots:
            seed = next(iter(snapshots))
            spec = snapshots.pop(seed).spec
            for driver in drivers:
                state = installed.root / f"state-{driver.engine}"
                driver.open(spec["package"], _variables(spec, server.address, state))
            tally.workflows += 1
            for run in range(runs):
                script = Script(spec, seed, run)
                try:
                    problem = _try_run(server, drivers, script, _job(spec, seed, run), tally)
                except Ended as ended:
                    tally.findings.append(Finding(seed, run, f"{ended}\n{_plays(script)}"))
                    return
                if problem:
                    # Later runs share its conversations, so their differences may only be echoes.
                    tally.findings.append(Finding(seed, run, f"{problem}\n{_plays(script)}"))
                    break


class _Server(LoopbackServer):
    """Passes each request to the current listener, and keeps the fuzzer's own mistakes in view."""

    def __init__(self):
        super().__init__(lambda arrival, connection: self.listener.respond(arrival, connection))
        self.listener = None

    def handle_error(self, request, client_address):
        self.listener.note_failure(traceback.format_exc())


def _variables(spec, address, state):
    """Every request is rerouted to the fuzzer's own server."""
    reroutes = [f"{source}=http://{address}" for source in sorted(all_sources(spec))]
    return VARIABLES | {
        "TWINCAST_ALLOW_LOCAL": address,
        "TWINCAST_REROUTE": ",".join(reroutes),
        "TWINCAST_STATE_DIR": str(state),
    }


def _job(spec, seed, run):
    dice = Dice(f"{seed} {run} job")
    return Services(dice, spec, Habits.drawn(dice)).opening() | {
        "approvals": dice.choices((True, True, True, False, None), k=3),
        "resume": dice.chance(0.7),
        "iterates": dice.chance(0.3),
    }


def _try_run(server, drivers, script, job, tally):
    listeners = [Listener(script, f"{driver.engine} {tally.runs}") for driver in drivers]
    observed, wrongs = [], []
    for driver, listener in zip(drivers, listeners, strict=True):
        server.listener = listener
        observed.append(driver.run(job))
    # Each package resumes the other's text.
    texts = [_journal_text(seen) for seen in reversed(observed)]
    for driver, listener, seen, text in zip(drivers, listeners, observed, texts, strict=True):
        if text:
            server.listener = listener
            _add_resumed(seen, driver.run(job | {"journal": text}))
        _make_comparable(seen, listener.requests)
        broken = [*listener.wrongs(), *broken_promises(script.spec, seen)]
        wrongs += [f"{driver.engine}: {wrong}" for wrong in broken]
    if all(texts):
        tally.census["promise", "resumed from a text"] += 1
    if "result" in observed[0] and "resumed" not in observed[0]:
        wrongs += overspending(script.spec, observed[0]["events"])
    tally.runs += 1
    tally.requests += len(script.plays)
    tally.census.update(features_of(script.spec, observed[0]))
    names = {str(name) for play in script.plays.values() for name in play.names}
    tally.census.update(("wire", name) for name in names)
    return problem_between(*map(canonical, observed)) or "\n".join(wrongs)


def _journal_text(seen):
    journal = seen.get("result", {}).get("pending", {}).get("journal", "")
    return journal if journal.startswith("{") else None


def _add_resumed(seen, later):
    seen |= later | {key: seen[key] + later[key] for key in ("events", "deltas", "calls")}


def _make_comparable(seen, requests):
    """Leaves out what follows from a run's random id: its journal's name, and the text of a key."""
    for result in (seen.get("result"), seen.get("resumed")):
        if result and "pending" in result:
            del result["pending"]["journal"]
    # A function of the public API cannot tell its step in Python, and calls may run side by side.
    seen["calls"] = sorted(canonical(marked(call)) for call in seen["calls"])
    keys = {}
    seen["requests"] = {}
    for step in sorted(requests, key=positions_of):
        for method, target, headers, body in requests[step]:
            if key := headers.get("idempotency-key"):
                headers = headers | {"idempotency-key": keys.setdefault(key, len(keys))}
            request = [method, target, headers, body.decode("latin-1")]
            seen["requests"].setdefault(step, []).append(request)


def _plays(script):
    """What the server sent, for a finding. The bytes are shown where the wire was broken."""
    lines = []
    for step, attempt in sorted(script.plays, key=lambda key: (positions_of(key[0]), key[1])):
        play = script.plays[step, attempt]
        lines.append(f"  {step}, attempt {attempt}: {', '.join(play.names) or 'plain'}")
        if play.is_broken:
            pieces, ending = play.sent
            message = b"".join(pieces)
            lines.append(f"    {message[:_SHOWN_BYTES]!r} ... {message[-40:]!r}, then {ending}")
    return "\n".join(lines)
