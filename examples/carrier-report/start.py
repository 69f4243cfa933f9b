"""Starts the example on loopback: PostgreSQL, the MCP facade, a model and the console."""

import argparse
import os
import secrets
import shlex
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.resources import files
from pathlib import Path

import psycopg
import uvicorn
from demo_users import with_demo_users
from facade import Configuration, facade
from hosting import GatewayError, hosted
from postgres import PostgresError, find_initdb, temporary_cluster
from psycopg import sql
from psycopg.conninfo import make_conninfo
from stand_in import stand_in
from starlette.types import ASGIApp

HERE = Path(__file__).resolve().parent
REQUESTS = {
    "E1001": "내 담당 선사 KPI를 HTML로 보여줘",
    "E1002": "Show the KPIs of E1001's team as a dashboard",
}
MODEL_VARIABLES = ("LLM_URL", "LLM_MODEL", "LLM_KEY")


def load_database(superuser_url: str) -> str:
    """Returns how the facade connects: as a plain role, since a superuser bypasses the policy."""
    password = secrets.token_hex(16)
    template = files("twincast.freeze.tools").joinpath("report.html").read_text("utf-8")
    with psycopg.connect(superuser_url) as connection:
        connection.execute((HERE / "database.sql").read_bytes())
        connection.execute("insert into report_templates values ('default', %s)", [template])
        connection.execute(sql.SQL("alter role facade password {}").format(password))
    return make_conninfo(superuser_url, user="facade", password=password)


@contextmanager
def serving(app: ASGIApp) -> Iterator[str]:
    """Gives the origin. The socket listens at once, so a request waits until the app is up."""
    config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=2)
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def started(tokens: dict[str, str]) -> Iterator[dict[str, str]]:
    """Gives the variables that point the workflow at what was started."""
    configuration = Configuration.model_validate_json((HERE / "facade.json").read_bytes())
    with ExitStack() as stack:
        database_url = load_database(stack.enter_context(temporary_cluster(find_initdb())))
        origin = stack.enter_context(serving(facade(configuration, database_url, tokens)))
        variables = {"FACADE_URL": f"{origin}/mcp"}
        if os.environ.get("LLM_URL"):
            print(f"Model: {os.environ['LLM_MODEL']}, at LLM_URL.")
        else:
            print("Model: a SCRIPTED STAND-IN. Set LLM_URL and LLM_MODEL to use a real one.")
            origin = stack.enter_context(serving(stand_in))
            variables |= {"LLM_URL": f"{origin}/v1", "LLM_MODEL": "stand-in"}
        yield variables


@contextmanager
def console(folder: Path, variables: dict[str, str], tokens: dict[str, str]) -> Iterator[str]:
    """Gives the address of the gateway's console, with the switch between the users."""
    # A workflow on a gateway sees only what is configured for it.
    model = {name: f"${{{name}}}" for name in MODEL_VARIABLES if os.environ.get(name)}
    with (
        hosted(folder, model | variables, tokens) as (origin, own_tokens),
        serving(with_demo_users(origin, own_tokens)) as front,
    ):
        yield f"{front}/console/"


def keep_serving(variables: dict[str, str], tokens: dict[str, str]) -> None:
    print("\nDeploying to a gateway ...", flush=True)
    with (
        tempfile.TemporaryDirectory(prefix="twincast-gateway-") as folder,
        console(Path(folder), variables, tokens) as address,
        suppress(KeyboardInterrupt),
    ):
        print(f"The console is at {address}")
        print("The commands above work too, with any question. Ctrl-C stops it all.", flush=True)
        while True:
            time.sleep(60)


def ask(user: str, variables: dict[str, str], pages: Path) -> bool:
    command = [sys.executable, "-m", "twincast", "run", str(HERE), REQUESTS[user]]
    command += ["--caller", user, "--artifacts", str(pages)]
    settings = " ".join(f"{name}={shlex.quote(value)}" for name, value in variables.items())
    print(f"\n$ {settings} \\\n  {shlex.join(command)}", flush=True)
    return subprocess.run(command, env={**os.environ, **variables}).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--once", action="store_true", help="stop after the two reports, with no console"
    )
    parser.add_argument("--pages", type=Path, default=HERE / "dist" / "pages", metavar="DIR")
    options = parser.parse_args()
    if os.environ.get("LLM_URL") and not os.environ.get("LLM_MODEL"):
        parser.error("LLM_URL is set, so set LLM_MODEL to the name of a model there.")
    # Being terminated must stop the database too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    tokens = {user: secrets.token_hex(16) for user in REQUESTS}
    with started(tokens) as variables:
        completed = [
            ask(user, {**variables, "FACADE_TOKEN": token}, options.pages)
            for user, token in tokens.items()
        ]
        if not options.once:
            keep_serving(variables, tokens)
    return 0 if all(completed) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (PostgresError, GatewayError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
