"""What a call of code gives, and what it can reach, in both engines."""

import socket
import uuid

import pytest
from ruamel.yaml import YAML
from support.code_calls import LANGUAGES, effect, returning
from support.packages import ROOT

from twincast.freeze.wording import WORDING

CASES = {
    f"{language}: {name}": (language, case)
    for language in LANGUAGES
    for name, case in YAML(typ="safe").load(ROOT / f"shared-fixtures/code/{language}.yaml").items()
}
DEBUG = {"TWINCAST_DEBUG": "1"}
RANDOM = {
    "python": """
import os, random, secrets, uuid
def main():
    drawn = [random.random(), random.Random().random(), secrets.token_hex(), os.urandom(8).hex()]
    return [*drawn, str(uuid.uuid4()), str(uuid.uuid4())]
""",
    "javascript": "export const main = () => Array.from({length: 6}, Math.random)",
}


@pytest.mark.parametrize("name", CASES)
def test_a_shared_case_gives_its_reply(driver, name):
    language, case = CASES[name]
    source = case.get("source") or returning(language, case["returns"])
    limits = {key: case[key] for key in ("timeout", "memory") if key in case}
    reply = driver.call(effect(language, source, case.get("arguments"), **limits))
    if "value" in case:
        assert reply == {"value": case["value"]}
    else:
        assert reply == {"fault": case["fault"], "detail": case.get("detail", {})}
        assert (
            ".".join(filter(None, ["fault", case["fault"], reply["detail"].get("cause")]))
            in WORDING
        )


@pytest.mark.parametrize("language", LANGUAGES)
def test_randomness_follows_from_the_run_and_the_step(drivers, language):
    def draw(engine, step="1.tool.dice.1", **run):
        return drivers[engine].call(effect(language, RANDOM[language], step=step), **run)["value"]

    first = draw("python")
    assert first == draw("python") == draw("node")
    others = [*draw("node", id="run-2"), *draw("node", step="2.tool.dice.2")]
    assert len({*first, *others}) == 3 * len(first)

    fixed = {"TWINCAST_SEED": "any text"}
    assert draw("python", environ=fixed) == draw("node", id="run-2", environ=fixed) != first


def test_a_uuid_is_well_formed(driver):
    assert uuid.UUID(driver.call(effect("python", RANDOM["python"]))["value"][-1]).version == 4


def test_python_reaches_no_file_socket_or_variable(driver, tmp_path):
    (tmp_path / "secret.txt").write_text("secret")
    source = """
import _socket, os, sqlite3
def main(folder, port):
    attempts = [
        lambda: open(f"{folder}/secret.txt").read(),
        lambda: open(f"{folder}/new.txt", "w"),
        lambda: os.mkdir(f"{folder}/new"),
        lambda: os.listdir("/"),
        lambda: sqlite3.connect(f"{folder}/new.db"),
        lambda: os.read(0, 1),
        lambda: os.write(1, b"out"),
        lambda: os.write(2, b"error"),
        lambda: _socket.socket().connect(("127.0.0.1", port)),
        lambda: __import__("subprocess"),
        lambda: os.environ["PATH"],
    ]
    errors = []
    for attempt in attempts:
        try: attempt()
        except Exception as error: errors.append(type(error).__name__)
    return [errors, dict(os.environ)]
"""
    with socket.create_server(("127.0.0.1", 0)) as server:
        arguments = {"folder": tmp_path.as_posix(), "port": server.getsockname()[1]}
        reply = driver.call(effect("python", source, arguments))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    errors = [*["FileNotFoundError"] * 4, "OperationalError", *["PermissionError"] * 4]
    assert reply == {"value": [[*errors, "ModuleNotFoundError", "KeyError"], {}]}
    assert [path.name for path in tmp_path.iterdir()] == ["secret.txt"]


def test_no_call_of_the_system_brings_python_down(driver):
    source = """
import _socket, posix, select, time
def main():
    tried = 0
    for module in (posix, time, select, _socket):
        for name, function in vars(module).items():
            if name in ("abort", "_exit") or not callable(function):
                continue
            for arguments in ((), (0,), (1, 0), (1, 0, 0), (1, 0, 0, 0), (1, b"a"), (1, b"a", 0),
                              ("a",), ("a", 0), ("a", "b"), ([0], [], [], 0)):
                tried += 1
                try: function(*arguments)
                except Exception: pass
    return tried > 1000
"""
    assert driver.call(effect("python", source)) == {"value": True}


def test_javascript_has_no_way_out(driver):
    names = ["process", "require", "fetch", "std", "os", "setTimeout", "WebAssembly", "native"]
    source = returning("javascript", f"{names}.map((name) => eval(`typeof ${{name}}`))")
    assert driver.call(effect("javascript", source)) == {"value": ["undefined"] * len(names)}


@pytest.mark.parametrize("size", [10, 20_000_000], ids=["small", "grown"])
@pytest.mark.parametrize(
    ("language", "source"),
    [
        (
            "python",
            "import json, time\n"
            "def main(size):\n"
            "    seen = [hasattr(json, 'kept'), time.time(), id(object())]\n"
            "    json.kept = bytes(size)\n"
            "    time.sleep(1)\n"
            "    return seen",
        ),
        (
            "javascript",
            "export function main({size}) {\n"
            "  const seen = ['kept' in JSON];\n"
            "  JSON.kept = new ArrayBuffer(size);\n"
            "  return seen;\n"
            "}",
        ),
    ],
    ids=LANGUAGES,
)
def test_a_call_sees_nothing_of_an_earlier_one(driver, language, source, size):
    first, second = (driver.call(effect(language, source, {"size": size})) for _ in range(2))
    assert first == second
    assert first["value"][0] is False


@pytest.mark.parametrize(
    ("language", "expression"),
    [
        (
            "python",
            "print('a', {'b': 1}), __import__('logging').error('한'), print('hunter2!', end='')",
        ),
        (
            "javascript",
            "[console.log(\"a {'b':\", '1}'), console.error('ERROR:root:한\\nhunter2!')]",
        ),
    ],
    ids=LANGUAGES,
)
def test_printing_goes_to_the_debug_log_alone(driver, language, expression):
    printing = effect(language, returning(language, expression))
    quiet = driver.call(printing)
    assert driver.errors() == ""
    assert driver.call(printing, environ=DEBUG, secrets=["hunter2!"]) == quiet
    lines = ["a {'b': 1}", "ERROR:root:한", "[secret]"]
    assert driver.errors().splitlines() == [f"twincast run: printed: {line}" for line in lines]


@pytest.mark.parametrize(
    ("language", "source"),
    [
        (
            "python",
            "import io, sys\nsys.stdout.reconfigure(encoding='utf-8')\n"
            "sys.stdout = io.TextIOWrapper(sys.stdout.buffer, 'utf-8')\ndef main(): print('한')",
        ),
        ("javascript", "function main() { console.assert(1); console.table('한') }"),
    ],
    ids=LANGUAGES,
)
def test_the_habits_of_scripts_print_too(driver, language, source):
    assert driver.call(effect(language, source), environ=DEBUG) == {"value": None}
    assert driver.errors() == "twincast run: printed: 한\n"


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("python", "def main():\n    for _ in range(5000): print('a\\nb\\nc')"),
        (
            "javascript",
            "function main() { for (let i = 0; i < 5000; i++) console.log('a\\nb\\nc') }",
        ),
    ],
    ids=LANGUAGES,
)
def test_a_flood_of_printing_is_cut_off(driver, language, source):
    assert driver.call(effect(language, source), environ=DEBUG) == {"value": None}
    assert len(driver.errors().splitlines()) == 1000


def test_a_secret_that_code_puts_together_is_removed(driver):
    for body, part in (
        ("return ['hun' + 'ter2!']", "value"),
        ("raise OSError('hun' + 'ter2!')", "detail"),
    ):
        reply = driver.call(effect("python", f"def main(): {body}"), secrets=["hunter2!"])
        assert "[secret]" in str(reply[part])
