"""A workflow for the gateway's tests that streams and takes files, with a server as its model.

The input tells the model what to do, as words that it takes in turn:

    say:TEXT       write that, percent-decoded, as one delta
    count:N        write the numbers below N, as a delta each
    fill:N         write that many characters, in a few deltas
    files          write the SHA-256 of each image that it was shown
    hold:NAME      write no more until `scribe.release(NAME)`
    call:TOOL      end the turn with a call. `fetch` returns PLAN, and `send` needs approval.
"""

import base64
import hashlib
import json
from urllib.parse import unquote

from support.bank import Bank
from support.loopback import in_background
from twincast.snapshot import load_snapshot

_WORKFLOW = """
twincast: 1
name: scribe
version: 1.0.0
model:
  provider: openai-compatible
  name: scribe
  base_url: ${LLM_URL}
  api_key: ${LLM_KEY}
  stream: true
prompt: Do as you are told.
files: {accept: [image/*], max: 2}
tools:
  fetch:
    description: Fetch the plan.
    args: {}
    artifact: true
    http: {method: GET, url: "${BANK_URL}/plan"}
  send:
    description: Send it.
    args: {}
    http: {method: GET, url: "${BANK_URL}/plan"}
guards:
  - {tool: send, approve: true}
"""
# It is a file, as it is not UTF-8, and has the name and the type of a page.
PLAN = b"<p>The plan</p><script>alert(1)</script>"


def write_scribe(folder):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "workflow.yaml").write_text(_WORKFLOW, encoding="utf-8")
    return load_snapshot(folder)


def running_scribe():
    server = Bank()

    class Handler(_Scribe, server.RequestHandlerClass):
        pass

    server.RequestHandlerClass = Handler
    return in_background(server)


def png(size):
    """Bytes that pass for a PNG, and their SHA-256."""
    data = (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * (size // 256 + 1))[:size]
    return data, hashlib.sha256(data).hexdigest()


class _Scribe:
    def do_GET(self):
        self.send_response_only(200)
        self.send_header("content-type", "application/octet-stream")
        self.send_header("content-disposition", 'attachment; filename="plan.html"')
        self.send_header("content-length", str(len(PLAN)))
        self.end_headers()
        self.wfile.write(PLAN)

    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["content-length"])))["messages"]
        asked = next(each["content"] for each in messages if each["role"] == "user")
        parts = [{"text": asked}] if isinstance(asked, str) else asked
        self.send_response_only(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("connection", "close")
        self.end_headers()
        finish = self._write_turn(parts, sum(each["role"] == "tool" for each in messages))
        self._send({}, finish)
        self.wfile.write(b"data: [DONE]\n\n")

    def _write_turn(self, parts, calls_made):
        for word in " ".join(part.get("text", "") for part in parts).split():
            verb, _, rest = word.partition(":")
            if calls_made:
                calls_made -= verb == "call"
            elif verb == "hold":
                self._hold(rest)
            elif verb == "call":
                call = {"index": 0, "id": rest, "function": {"name": rest, "arguments": "{}"}}
                self._send({"tool_calls": [call]})
                return "tool_calls"
            else:
                for text in _texts(verb, rest, parts):
                    self._send({"content": text})
        return "stop"

    def _send(self, delta, finish=None):
        chunk = {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())


def _texts(verb, rest, parts):
    if verb == "count":
        return [f"{number}." for number in range(int(rest))]
    if verb == "fill":
        return ["x" * (int(rest) // 4)] * 4
    if verb == "files":
        urls = [part["image_url"]["url"] for part in parts if "image_url" in part]
        return [hashlib.sha256(base64.b64decode(url.split(",")[1])).hexdigest() for url in urls]
    return [unquote(rest)] if verb == "say" else []
