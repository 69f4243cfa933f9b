"""A small workflow for the gateway's tests, and a loopback server that plays its model and service.

The input tells the model what to do, as words that it takes in turn:

    balance        read the caller's balance
    pay:AMOUNT:REF transfer; from 100 on that needs approval
    guess:0:NAME   call a tool of that name
    fail:NAME      the first time, answer with HTTP 400. A REF that starts so gets HTTP 401.
    fill:COUNT     as the last word: add that many characters to the answer
    hold:NAME      say nothing until `bank.release(NAME)`. A REF that starts so is held too.

Then it answers with the version, the number of turns that it was shown, the input and each result.
"""

import json
import select
import threading
from collections import Counter, defaultdict
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.loopback import in_background
from twincast.snapshot import load_snapshot

_WORKFLOW = """
twincast: 1
name: NAME
version: VERSION
model:
  provider: openai-compatible
  name: teller
  base_url: ${LLM_URL}
  api_key: ${LLM_KEY}
  stream: false
env:
  ACCOUNT_KEY: {scope: caller, secret: true}
prompt: vVERSION
history: {turns: 5}
tools:
  balance:
    description: Read the balance.
    args: {}
    http:
      method: GET
      url: ${BANK_URL}/balance
      headers:
        Authorization: Bearer ${ACCOUNT_KEY}
  transfer:
    description: Send money.
    args: {amount: integer, reference: string}
    http:
      method: POST
      url: ${BANK_URL}/transfers
guards:
  - {tool: transfer, approve: true, when: {at: amount, minimum: 100}}
"""
MODEL_KEY = "key-of-the-model"


def write_bank(folder, version="1.0.0", name="bank", more=""):
    folder.mkdir(parents=True, exist_ok=True)
    text = _WORKFLOW.replace("NAME", name).replace("VERSION", version) + more
    (folder / "workflow.yaml").write_text(text, encoding="utf-8")
    return load_snapshot(folder)


class Bank(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests = []
        self.transfers = []
        self.held = Counter()
        self.abandoned = set()
        self.failed = set()
        self.released = defaultdict(threading.Event)
        self.lock = threading.Lock()

    def settings(self, *callers):
        """The workflow's part of the gateway's configuration."""
        address = f"127.0.0.1:{self.server_port}"
        env = {
            "LLM_URL": f"http://{address}/v1",
            "LLM_KEY": MODEL_KEY,
            "BANK_URL": f"http://{address}",
            "TWINCAST_ALLOW_LOCAL": address,
        }
        own = {name: {"ACCOUNT_KEY": f"account-key-of-{name}"} for name in callers}
        return {"env": env, "caller_env": own}

    def release(self, name):
        with self.lock:
            self.released[name].set()


def running_bank():
    return in_background(Bank())


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # Tests kill the other end.
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        """Stay quiet."""

    def do_GET(self):
        self.server.requests.append(str(self.headers))
        self._reply({"owner": self.headers["authorization"].rpartition("-")[2]})

    def do_POST(self):
        length = int(self.headers["content-length"])
        text = self.rfile.read(length)
        if len(text) < length:
            raise ConnectionAbortedError
        self.server.requests.append(f"{self.headers}{text.decode()}")
        body = json.loads(text)
        if self.path == "/transfers":
            self.server.transfers.append(body["reference"])
            if body["reference"].startswith("hold:"):
                self._hold(body["reference"].split(":")[1])
            is_refused = body["reference"].startswith("fail:")
            self._reply({"sent": body["amount"]}, 401 if is_refused else 200)
            return
        usage = {"prompt_tokens": 10, "completion_tokens": 1}
        message = self._turn(body["messages"])
        self._reply({"choices": [{"message": message}], "usage": usage}, 200 if message else 400)

    def _turn(self, messages):
        asked = [message["content"] for message in messages if message["role"] == "user"]
        results = [message["content"] for message in messages if message["role"] == "tool"]
        calls, verb = 0, None
        for word in asked[-1].split():
            verb, _, rest = word.partition(":")
            if verb == "hold" and calls == len(results):
                self._hold(rest)
            if verb == "fail" and calls == len(results) and rest not in self.server.failed:
                self.server.failed.add(rest)
                return None
            if verb in ("balance", "pay", "guess") and (calls := calls + 1) > len(results):
                amount, _, reference = rest.partition(":")
                arguments = {"amount": int(amount), "reference": reference} if rest else {}
                name = {"pay": "transfer", "guess": reference}.get(verb, verb)
                function = {"name": name, "arguments": json.dumps(arguments)}
                return {
                    "tool_calls": [{"id": f"c{calls}", "type": "function", "function": function}]
                }
        words = [messages[0]["content"], f"turn {len(asked)}:", asked[-1], *results]
        if verb == "fill":
            words.append("가" * int(rest))
        return {"content": " ".join(words)}

    def _hold(self, name):
        with self.server.lock:
            self.server.held[name] += 1
            released = self.server.released[name]
        while not released.wait(0.1):
            if select.select([self.connection], [], [], 0)[0]:
                self.server.abandoned.add(name)
                raise ConnectionAbortedError

    def _reply(self, value, status=200):
        body = json.dumps(value).encode()
        self.send_response_only(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
