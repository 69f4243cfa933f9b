"""The example's workflows on a gateway, set up with the commands that an operator would type."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).resolve().parent
WORKFLOWS = {"carrier-report": HERE, "lane-report": HERE / "lane-report"}


class GatewayError(Exception):
    """The gateway could not be set up. The message says why."""


@contextmanager
def hosted(
    folder: Path, variables: Mapping[str, str], facade_tokens: Mapping[str, str]
) -> Iterator[tuple[str, dict[str, str]]]:
    """Gives the gateway's origin and each user's token for it. Its files go in `folder`."""
    database = ["--db", str(folder / "gateway.db")]
    for name, source in WORKFLOWS.items():
        _run("twincast", "build", str(source), "--out", str(folder / name))
        _run("twincast_gateway", "deploy", str(folder / name), *database)
    grants = [f"--workflow={name}" for name in WORKFLOWS]
    tokens = {
        user: _run("twincast_gateway", "token", "create", user, *grants, *database)
        for user in facade_tokens
    }
    config = _configure(folder, variables, facade_tokens)
    with _serving(folder / "gateway.log", "--config", str(config), *database) as origin:
        yield origin, tokens


def _configure(folder: Path, variables: Mapping[str, str], tokens: Mapping[str, str]) -> Path:
    """The gateway, and no user, holds the facade's tokens."""
    caller_env = {user: {"FACADE_TOKEN": token} for user, token in tokens.items()}
    workflow = {"env": dict(variables), "caller_env": caller_env}
    settings = {"twincast-gateway": 1, "workflows": dict.fromkeys(WORKFLOWS, workflow)}
    path = folder / "gateway.yaml"
    path.write_text(json.dumps(settings), encoding="utf-8")
    return path


def _run(*words: str) -> str:
    finished = subprocess.run([sys.executable, "-m", *words], capture_output=True, text=True)
    if finished.returncode != 0:
        raise GatewayError(f"{' '.join(words)} failed:\n{finished.stderr}")
    return finished.stdout.strip()


@contextmanager
def _serving(log: Path, *options: str) -> Iterator[str]:
    command = [sys.executable, "-m", "twincast_gateway", "serve", "--http", "127.0.0.1:0", *options]
    with log.open("wb") as sink, subprocess.Popen(command, stderr=sink) as process:
        try:
            yield _await_origin(process, log)
        finally:
            process.terminate()


def _await_origin(process: subprocess.Popen[bytes], log: Path) -> str:
    while process.poll() is None:
        for line in log.read_text(encoding="utf-8").split("\n")[:-1]:
            if '"event": "serving"' in line:
                return str(json.loads(line)["url"])
        time.sleep(0.05)
    raise GatewayError(f"The gateway did not start:\n{log.read_text(encoding='utf-8')}")
