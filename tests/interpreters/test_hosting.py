"""How the engines load interpreters, share them between calls and stop them."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.code_calls import LANGUAGES, TRIVIAL, Driver, effect

from twincast.interpreters import FOLDER

ENDLESS = {
    "python": "def main():\n    while True: pass",
    "javascript": "function main() { for (;;); }",
}
ONE = {"value": 1}
COMPILING = "twincast: Compiling the javascript interpreter. This takes a few seconds.\n"
UNAVAILABLE = {"fault": "code_unavailable", "detail": {"language": "javascript"}}


@pytest.mark.parametrize("runs", [[1] * 10, range(10)], ids=["of one run", "of many runs"])
def test_another_run_does_not_wait_for_endless_calls(driver, runs):
    endless = [effect("javascript", ENDLESS["javascript"]) | {"run": run} for run in runs]
    timed = driver.timed(*endless, *[TRIVIAL["javascript"]] * 2, cancel_after=4)
    assert [reply.get("fault") for reply, _ in timed] == ["cancelled"] * 10 + [None] * 2


def test_a_call_waits_for_those_of_its_run_and_that_does_not_count_against_its_time(driver):
    endless = effect("javascript", ENDLESS["javascript"], timeout=1.2)
    last = effect("javascript", "function main() { return 1 }", timeout=1)
    *stopped, (reply, at) = driver.timed(*[endless] * min(os.cpu_count(), 8), last)
    assert {each["fault"] for each, _ in stopped} == {"code_timeout"}
    assert reply == ONE
    assert at > 1.2


def test_calls_that_outnumber_the_cores_each_get_their_whole_time(driver):
    endless = effect("javascript", ENDLESS["javascript"], timeout=0.5)
    timed = driver.timed(*[endless | {"run": run} for run in range(4 * os.cpu_count())])
    assert {reply["fault"] for reply, _ in timed} == {"code_timeout"}
    # Four calls of 0.5 s cannot fit on each core in less.
    assert max(at for _, at in timed) > 1.8


@pytest.mark.parametrize("ending", ["timed out", "left running"])
def test_a_python_process_ends_cleanly_with_a_call_still_in_its_interpreter(ending):
    program = [sys.executable, Path(__file__).with_name("leaving.py"), FOLDER, ending]
    finished = subprocess.run(program, capture_output=True, text=True, timeout=60)
    assert (finished.returncode, finished.stdout) == (0, "0 calls are running\n"), finished.stderr


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        ({"cancel_after": 0.3}, {"fault": "cancelled", "detail": {}}),
        ({"deadline": 0.3}, {"fault": "deadline", "detail": {"seconds": 0.3, "depth": 0}}),
    ],
    ids=["cancel", "deadline"],
)
def test_the_end_of_a_run_stops_calls_that_run_and_calls_that_wait(driver, run, expected):
    calls = [effect(language, ENDLESS[language]) for language in LANGUAGES * 5]
    assert [reply for reply, _ in driver.timed(*calls, **run)] == [expected] * 10
    assert [reply for reply, _ in driver.timed(*TRIVIAL.values())] == [ONE, ONE]


@pytest.mark.skipif(sys.platform != "linux", reason="It reads the threads' states from /proc.")
def test_a_call_that_was_stopped_uses_no_processor(driver):
    driver.timed(*[effect(each, ENDLESS[each], timeout=0.2) for each in LANGUAGES * 4])
    assert driver.comes_to_rest()


@pytest.mark.parametrize("damage", ["missing", "changed", "unnamed"])
@pytest.mark.parametrize("engine", ["python", "node"])
def test_a_damaged_interpreter_is_a_fault_until_it_is_mended(commands, tmp_path, engine, damage):
    root = tmp_path / "interpreters"
    folder = shutil.copytree(FOLDER / "javascript", root / "javascript")
    if damage == "missing":
        (folder / "interpreter.wasm").unlink()
    elif damage == "changed":
        with (folder / "interpreter.wasm").open("ab") as file:
            file.write(b"\0\2\1a")  # Still a valid module.
    else:
        (folder / "interpreter.json").write_text("[]")
    with Driver(commands[engine], tmp_path / "log", TWINCAST_CACHE_DIR=str(tmp_path)) as driver:
        assert driver.call(TRIVIAL["javascript"], interpreters=None) == UNAVAILABLE
        assert driver.call(TRIVIAL["javascript"], interpreters=str(root)) == UNAVAILABLE
        if damage == "changed":
            shutil.copytree(FOLDER / "javascript", folder, dirs_exist_ok=True)
            assert driver.call(TRIVIAL["javascript"], interpreters=str(root)) == ONE


@pytest.fixture
def start(commands, tmp_path):
    """Calls JavaScript in a new Python process, and gives what that wrote to standard error."""

    def call(cache, name="log"):
        with Driver(commands["python"], tmp_path / name, TWINCAST_CACHE_DIR=str(cache)) as driver:
            # Compiling takes longer than this.
            assert driver.call(effect("javascript", "const main = () => 1", timeout=0.4)) == ONE
        return driver.errors()

    return call


def test_native_code_is_compiled_once_and_again_after_damage(start, tmp_path):
    with ThreadPoolExecutor() as threads:
        assert COMPILING in threads.map(start, [tmp_path] * 2, ["first", "second"])
    (kept,) = (tmp_path / "interpreters").iterdir()
    assert start(tmp_path) == ""

    with kept.open("r+b") as file:
        file.seek(kept.stat().st_size // 3)
        file.write(b"damage" * 100)
    assert start(tmp_path) == COMPILING
    assert start(tmp_path) == ""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has access lists in place of modes.")
def test_native_code_is_never_taken_from_where_others_can_write(start, tmp_path):
    start(tmp_path)
    (kept,) = (tmp_path / "interpreters").iterdir()
    assert [each.stat().st_mode & 0o777 for each in (kept.parent, kept)] == [0o700, 0o600]
    kept.parent.chmod(0o777)
    assert start(tmp_path).startswith(COMPILING)


def test_code_runs_without_a_cache_and_says_how_to_get_one(start, tmp_path):
    (tmp_path / "file").touch()
    first, second = start(tmp_path / "file" / "cache").splitlines(keepends=True)
    assert first == COMPILING
    assert "TWINCAST_CACHE_DIR" in second


@pytest.mark.parametrize("given_as", ["arguments", "NODE_OPTIONS"])
def test_the_options_of_a_node_application_stay_out_of_the_workers(commands, tmp_path, given_as):
    node, driver = commands["node"]
    preload = tmp_path / "preload.cjs"
    preload.write_text('require("fs").writeSync(2, "preloaded\\n")')
    options = ["--input-type=module", f"--import={preload.as_uri()}", "--max-old-space-size=512"]
    program = ["--eval", f"await import({Path(driver).as_uri()!r})"]
    if given_as == "arguments":
        command, environment = [node, *options, *program], {}
    else:
        command, environment = [node, *program], {"NODE_OPTIONS": " ".join(options)}
    with Driver(command, tmp_path / "log", **environment) as started:
        assert [reply for reply, _ in started.timed(*TRIVIAL.values())] == [ONE, ONE]
    assert started.errors() == "preloaded\n"


def test_nothing_of_code_steps_is_imported_until_one_is_called():
    program = "import sys, twincast_runtime.serve.command; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "twincast_runtime.world.live" in loaded
    assert [name for name in loaded if "wasmtime" in name or ".world.code" in name] == []
