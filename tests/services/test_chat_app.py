"""examples/chat-app, installed afresh: both servers in Chromium, and their own unit tests."""

import functools
import json
import queue
import random
import re
import shutil
import socket
import struct
import subprocess
import sys
import threading
import zlib
from base64 import b64encode
from contextlib import chdir, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.loopback import in_background
from support.packages import ENGINES, ROOT
from uv import find_uv_bin

from services.console.visits import visiting
from services.programs import run_step
from services.servers import HOST, answers_ok, free_port, serving

EXAMPLE = ROOT / "examples" / "chat-app"
TWINCAST = Path(sys.executable).with_name("twincast")
PATIENCE = 60
TRACEBACK = re.compile(r"Traceback|^\s+at ", re.M)


class Exchange(BaseHTTPRequestHandler):
    """One request to the model. Its reply stays open until the test ends it."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.messages = [each for each in body["messages"] if each["role"] != "system"]
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.hung_up = threading.Event()
        self.server.exchanges.put(self)
        with suppress(ConnectionError):
            self.rfile.read()
        self.hung_up.set()

    def say(self, text):
        self._send({"delta": {"content": text}})

    def call(self, name, arguments):
        function = {"name": name, "arguments": json.dumps(arguments)}
        self._send({"delta": {"tool_calls": [{"index": 0, "id": "call_1", "function": function}]}})
        self.end("tool_calls")

    def end(self, reason="stop"):
        self._send({"delta": {}, "finish_reason": reason}, then="data: [DONE]\n\n")
        with suppress(OSError):  # The engine may have hung up already.
            self.connection.shutdown(socket.SHUT_WR)

    def _send(self, choice, then=""):
        self.wfile.write(f"data: {json.dumps({'choices': [choice]})}\n\n{then}".encode())

    def log_message(self, *_):
        pass


class Model(ThreadingHTTPServer):
    def __init__(self):
        super().__init__((HOST, 0), Exchange)
        self.exchanges = queue.Queue()

    def asked(self):
        return self.exchanges.get(timeout=PATIENCE)

    def answer(self, text):
        """Answers the next request at once, and gives its messages."""
        exchange = self.asked()
        exchange.say(text)
        exchange.end()
        return exchange.messages


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """A copy in which the packages are built, and both servers have what they depend on."""
    folder = tmp_path_factory.mktemp("example") / "chat-app"
    left_by_use = shutil.ignore_patterns("dist", ".venv", "node_modules", "chat.db*")
    shutil.copytree(EXAMPLE, folder, ignore=left_by_use)
    run_step("Building", TWINCAST, "build", folder)
    uv = [find_uv_bin(), "--directory", folder / "python"]
    run_step("Making an environment", *uv, "venv", "--no-project", "--python", sys.executable)
    install = ["pip", "install", "--python", ".venv", "--requirement", "requirements.txt"]
    run_step("Installing the Python server", *uv, *install)
    # Without scripts, no package can compile anything or fetch it from elsewhere.
    with chdir(folder / "node"):
        run_step("Installing the Node server", "npm", "install", "--ignore-scripts")
    return folder


@pytest.fixture(scope="module", params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture(scope="module")
def model():
    with in_background(Model()) as model:
        yield model


def server_command(example, engine):
    if engine == "python":
        return [example / "python/.venv/bin/python", example / "python/server.py"]
    return [shutil.which("node"), example / "node/main.js"]


@contextmanager
def running(example, engine, model, database, port):
    command = server_command(example, engine)
    env = {
        "LLM_URL": f"http://{HOST}:{model.server_port}/v1",
        "LLM_MODEL": "scripted",
        "LLM_KEY": "",
        "CHAT_DATABASE": str(database),
        "PORT": str(port),
    }
    with serving(engine, command, ready=lambda: answers_ok(port, "/"), env=env) as output:
        yield
        assert not TRACEBACK.search(output()), output()


@pytest.fixture(scope="module")
def address(example, engine, model, tmp_path_factory):
    port = free_port()
    with running(example, engine, model, tmp_path_factory.mktemp(engine) / "chat.db", port):
        yield f"http://{HOST}:{port}"


@pytest.fixture
def page(browser, address):
    with visiting(browser, address) as page:
        yield page


@pytest.fixture(autouse=True)
def no_other_request(model):
    """A request that a test leaves fails that test, and not the next."""
    yield
    left, model.exchanges = model.exchanges, queue.Queue()
    assert left.empty()


def ask(page, text, *files):
    page.get_by_label("Message").fill(text)
    if files:
        page.get_by_label("Pictures").set_input_files(files)
    page.get_by_role("button", name="Send").click()


def expect_messages(page, *texts, finished=True):
    expect(page.get_by_role("button", name="Send")).to_be_enabled(enabled=finished)
    expect(page.get_by_role("log").locator("p")).to_have_text(list(texts))


def noisy_png(side):
    """Noise does not compress, so the file is as large as a photograph."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + zlib.crc32(kind + data).to_bytes(4)

    dice = random.Random(1)
    rows = b"".join(b"\0" + dice.randbytes(3 * side) for _ in range(side))
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def test_the_page_shows_the_answer_as_text_while_the_model_is_still_writing(page, model):
    ask(page, "Is <i>this</i> a fern?")
    reply = model.asked()

    reply.say("<b>Yes</b>, 고사리 ")
    expect_messages(page, "Is <i>this</i> a fern?", "<b>Yes</b>, 고사리", finished=False)

    reply.say("is a fern.")
    reply.end()
    expect_messages(page, "Is <i>this</i> a fern?", "<b>Yes</b>, 고사리 is a fern.")


def test_a_call_withdraws_the_text_and_the_functions_result_reaches_the_model(page, model):
    ask(page, "Do you have ferns?")
    reply = model.asked()
    reply.say("Let me look. ")
    expect_messages(page, "Do you have ferns?", "Let me look.", finished=False)

    reply.call("check_stock", {"name": "fern"})

    expect_messages(page, "Do you have ferns?", "", finished=False)
    result = model.answer("We have seven.")[-1]
    assert result["role"] == "tool"
    assert json.loads(result["content"]) == [{"name": "Boston fern", "price": 14, "in_stock": 7}]
    expect_messages(page, "Do you have ferns?", "We have seven.")


def test_leaving_the_page_cancels_the_run_while_the_model_is_silent(page, model):
    ask(page, "Tell me everything.")
    reply = model.asked()
    reply.say("To begin with, ")
    expect_messages(page, "Tell me everything.", "To begin with,", finished=False)
    assert not reply.hung_up.is_set()

    page.reload()

    assert reply.hung_up.wait(PATIENCE)
    ask(page, "Hello")
    assert model.answer("Hello.") == [{"role": "user", "content": "Hello"}]
    expect_messages(page, "Hello", "Hello.")


def test_an_uploaded_pictures_bytes_reach_the_model(page, model, tmp_path):
    picture = noisy_png(800)
    (tmp_path / "leaf.png").write_bytes(picture)

    ask(page, "What is this?", tmp_path / "leaf.png")

    [question] = model.answer("A monstera.")
    urls = [part["image_url"]["url"] for part in question["content"] if part["type"] == "image_url"]
    assert urls == [f"data:image/png;base64,{b64encode(picture).decode()}"]
    expect_messages(page, "What is this?", "A monstera.")
    expect(page.get_by_role("img", name="leaf.png")).to_have_js_property("naturalWidth", 800)


@pytest.mark.parametrize(
    ("name", "size", "message"),
    [
        ("notes.txt", 10, r"notes\.txt.*text/plain"),
        ("empty.png", 0, r"empty\.png.*empty"),
        ("huge.png", 8_000_000, "too large"),
    ],
)
def test_a_refused_file_is_explained_and_the_question_stays_in_the_form(
    page, tmp_path, name, size, message
):
    (tmp_path / name).write_bytes(b"a" * size)

    ask(page, "What is this?", tmp_path / name)

    expect(page.get_by_role("alert")).to_have_text(re.compile(message))
    expect_messages(page)
    expect(page.get_by_label("Message")).to_have_value("What is this?")
    expect(page.get_by_label("Pictures")).to_have_value("")


def test_a_conversation_outlasts_a_reload_and_a_restart_and_no_other_sees_it(
    example, engine, model, browser, tmp_path
):
    port, turn = free_port(), ["I'm Kim.", "Hello, Kim."]
    server = functools.partial(running, example, engine, model, tmp_path / "chat.db", port)
    with server(), visiting(browser, f"http://{HOST}:{port}") as page:
        ask(page, turn[0])
        model.answer(turn[1])
        expect_messages(page, *turn)
        page.reload()
        expect_messages(page, *turn)
        conversation = page.url

    with server(), visiting(browser, conversation) as page:
        expect_messages(page, *turn)
        ask(page, "Who am I?")
        assert [each["content"] for each in model.answer("Kim.")] == [*turn, "Who am I?"]
        expect_messages(page, *turn, "Who am I?", "Kim.")

        page.get_by_role("link", name="New conversation").click()
        expect_messages(page)
        ask(page, "Who am I?")
        assert [each["content"] for each in model.answer("Who knows?")] == ["Who am I?"]
        expect_messages(page, "Who am I?", "Who knows?")


def test_a_server_without_its_variables_names_them_and_does_not_start(example, engine, tmp_path):
    finished = subprocess.run(
        server_command(example, engine),
        cwd=tmp_path,
        env={},
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE,
    )

    assert finished.returncode == 1
    assert "LLM_URL" in finished.stderr and "LLM_MODEL" in finished.stderr
    assert not TRACEBACK.search(finished.stderr)


def test_the_servers_own_tests_pass_with_no_variable(example, engine):
    command, all_passed = {
        "python": ([".venv/bin/pytest"], r"= [1-9]\d* passed in"),
        "node": ([shutil.which("node"), "--test", "--test-reporter=tap"], r"# pass [1-9]"),
    }[engine]

    finished = subprocess.run(
        command, cwd=example / engine, env={}, capture_output=True, encoding="utf-8", timeout=120
    )

    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert re.search(all_passed, finished.stdout), finished.stdout


def test_both_packages_agree_on_the_scenarios(example):
    # tests/equivalence runs the generated scenarios of every example.
    finished = subprocess.run(
        [TWINCAST, "verify", example, "--explore", "0"],
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )

    assert finished.returncode == 0, finished.stdout + finished.stderr
    scenarios = [path.stem for path in (EXAMPLE / "scenarios").glob("*.yaml")]
    assert scenarios and [name for name in scenarios if name not in finished.stdout] == []
