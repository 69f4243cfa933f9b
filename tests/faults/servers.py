"""Both installed packages as MCP servers that stay up, each under a cap on memory and on time."""

import itertools
import json
import subprocess
import sys
import threading
from concurrent.futures import Future

from faults.service import MIB
from support.packages import ENGINES

UNKNOWN = "The call may or may not have happened, so check before you repeat it."
PATIENCE = 120
MEMORY_CAP = 1024 * MIB
META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": {"name": "faults", "version": "1"},
}


class Server:
    """`folder` holds all that it writes: `stdout`, `stderr` and `state`."""

    def __init__(self, installed, engine, variables, folder):
        self.folder = folder
        self.numbers = itertools.count(1)
        self.waiting = {}
        state = {"TWINCAST_STATE_DIR": str(folder / "state")}
        with (folder / "stderr").open("wb") as errors:
            self.process = subprocess.Popen(
                [*installed.command(engine), "mcp"],
                env=installed.environment(variables | state),
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
            )
        if sys.platform == "linux":
            import resource

            # Not RLIMIT_AS: Node reserves far more addresses than it uses.
            resource.prlimit(self.process.pid, resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
        copy = (folder / "stdout").open("wb", 0)
        self.reader = threading.Thread(target=self._read, args=(copy,), daemon=True)
        self.reader.start()

    def _read(self, copy):
        with self.process.stdout as lines, copy:
            for line in lines:
                copy.write(line)
                message = json.loads(line)
                self.waiting.pop(message["id"]).set_result(message)
        for answer in self.waiting.values():
            answer.set_exception(EOFError((self.folder / "stderr").read_text(encoding="utf-8")))

    def call(self, text, session):
        """`text` is the input as JSON text, which may be deeper than `json` can write."""
        number = next(self.numbers)
        answer = self.waiting[number] = Future()
        arguments = {"input": "INPUT", "session": session}
        params = {"name": "run_workflow", "arguments": arguments, "_meta": META}
        request = {"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params}
        self.process.stdin.write(json.dumps(request).replace('"INPUT"', text).encode() + b"\n")
        self.process.stdin.flush()
        return answer

    def close(self):
        try:
            self.process.stdin.close()
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self.reader.join()


class Twins:
    """Gives both servers the same calls, and insists on the same results."""

    def __init__(self, installed, variables, folder):
        self.servers = []
        for engine in ENGINES:
            (folder / engine).mkdir()
            self.servers.append(Server(installed, engine, variables, folder / engine))

    def start(self, text, session=None):
        return [server.call(text, session) for server in self.servers]

    def results(self, answers):
        return [answer.result(PATIENCE)["result"]["structuredContent"] for answer in answers]

    def finish(self, answers):
        python, node = self.results(answers)
        assert python == node, f"Python: {python!r:.500}\nNode: {node!r:.500}"
        return python

    def run(self, value, session=None):
        return self.finish(self.start(json.dumps(value), session))

    def use(self, tool, **arguments):
        """The tool's status, and what the model was told of it."""
        return told(self.run({"calls": [[tool, arguments]]}))

    def close(self):
        assert [server.close() for server in self.servers] == [0, 0]


def told(result):
    assert result["stop_reason"] == "completed", result["error"]
    return result["tools_used"][0]["status"], result["final_output"]


def ending(result):
    return result["stop_reason"], result["error"] and result["error"]["code"]
