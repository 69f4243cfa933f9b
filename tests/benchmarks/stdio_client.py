"""Just enough of an MCP client to time a server, with no cost of its own worth counting."""

import itertools
import json
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

GREETING = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "benchmark", "version": "1"},
}


class StdioClient:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.process = process
        self._ids = itertools.count(1)

    def send(self, **message: Any) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)

    def ask(self, method: str, params: Mapping[str, Any]) -> dict[str, Any]:
        return self.ask_at_once(method, params, 1)[0]

    def ask_at_once(
        self, method: str, params: Mapping[str, Any], times: int
    ) -> list[dict[str, Any]]:
        for _ in range(times):
            self.send(id=next(self._ids), method=method, params=params)
        return [self._receive(method) for _ in range(times)]

    def _receive(self, method: str) -> dict[str, Any]:
        line = self.process.stdout.readline()
        assert '"result"' in line, f"{self.process.args} answered {method} with {line!r}"
        return json.loads(line)["result"]


@contextmanager
def stdio_client(command: Sequence[str], env: Mapping[str, str]) -> Iterator[StdioClient]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=env, **pipes) as process:
        client = StdioClient(process)
        client.ask("initialize", GREETING)
        client.send(method="notifications/initialized")
        yield client
