"""The memory of `twincast eval` on 1,000 and 10,000 cases, and what a kill makes it ask again.

Each size is run once, with all three reports. The model answers at once.
"""

import json
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil
from support.evaluating import command, serving, write_cases, write_workflow

SIZES = (1_000, 10_000)
JOBS = 4
EVAL = command(
    *("eval", ".", "cases.jsonl", "--jobs", JOBS, "--min-pass", 1),
    *("--json", "--html", "page.html", "--junit", "junit.xml"),
)
ANSWER = "Your parcel has left our warehouse, and should reach you within three days. " * 6


def main(rounds: int) -> None:
    print(f"  {'Peak MiB':<16}{'twincast':>16}{'wheel':>16}{'tarball':>16}{'ms a case':>12}")
    first = None
    for size in SIZES:
        with tempfile.TemporaryDirectory() as name, serving(lambda _: ANSWER) as server:
            started = time.perf_counter()
            peaks = _finish(_prepare(Path(name), size), server, size)
            each = 1000 * (time.perf_counter() - started) / size
        first = first or peaks
        cells = [f"{peaks[name]:.0f}  {peaks[name] / first[name]:.2f}×" for name in first]
        print(f"  {f'{size:,} cases':<16}{''.join(f'{cell:>16}' for cell in cells)}{each:>12.1f}")
    _kill_in_the_middle(SIZES[-1])


def _kill_in_the_middle(size: int) -> None:
    with tempfile.TemporaryDirectory() as name, serving(lambda _: ANSWER) as server:
        folder = _prepare(Path(name), size)
        process = _start(folder, server)
        while len(server.asked) < size // 2:
            assert process.poll() is None, (folder / "log").read_text("utf-8")
            time.sleep(0.01)
        process.kill()
        process.wait()
        before = len(server.asked)
        _finish(folder, server, size)
        log = (folder / "log").read_text("utf-8")
    asked = Counter(each.question for each in server.asked)
    again = [int(question.split()[-1]) for question, count in asked.items() if count > 1]
    assert len(asked) == size and len(again) <= JOBS, again
    print(f"  Killed after {before:,} requests. {log.splitlines()[0]}")
    print(f"  Asked twice: {len(again)} of the {JOBS} cases that were under way, numbers {again}.")


def _prepare(folder: Path, size: int) -> Path:
    criteria = {"parcel": {"matches": "parcel"}}
    cases = ({"input": f"Where is order {n}", "criteria": criteria} for n in range(size))
    write_cases(folder / "cases.jsonl", cases)
    return write_workflow(folder, "prompt: Help.\n")


def _start(folder: Path, server) -> psutil.Popen:
    with (folder / "report.json").open("w") as report, (folder / "log").open("w") as log:
        variables = server.variables(folder)
        return psutil.Popen(
            EVAL, cwd=folder, env=variables, stdin=subprocess.DEVNULL, stdout=report, stderr=log
        )


def _finish(folder: Path, server, size: int) -> dict[str, float]:
    """Evaluates to the end, and returns the most that each process was seen to hold."""
    process, peaks = _start(folder, server), dict.fromkeys(("eval", "serve.py", "serve.mjs"), 0.0)
    while process.poll() is None:
        try:
            for each in (process, *process.children()):
                for name in peaks.keys() & {Path(word).name for word in each.cmdline()}:
                    peaks[name] = max(peaks[name], each.memory_info().rss / 2**20)
        except psutil.NoSuchProcess:
            pass
        time.sleep(0.05)
    assert process.returncode == 0, (folder / "log").read_text("utf-8")
    report = json.loads((folder / "report.json").read_bytes())
    assert report["passed"] == report["replayed"] == size
    return peaks
