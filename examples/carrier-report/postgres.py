"""A throwaway PostgreSQL cluster on loopback, for the length of a `with` block."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class PostgresError(Exception):
    """The cluster could not be started. The message says why."""


def find_initdb() -> Path | None:
    """Debian and Ubuntu keep the server's programs off PATH."""
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    found = shutil.which("initdb") or next(iter(installed), None)
    return Path(found) if found else None


@contextmanager
def temporary_cluster(initdb: Path | None) -> Iterator[str]:
    """Gives the superuser's URL. Nothing is left on disk afterwards."""
    if initdb is None:
        raise PostgresError("PostgreSQL's initdb is not on PATH. Install the PostgreSQL server.")
    pg_ctl = initdb.resolve().with_stem("pg_ctl")
    password = secrets.token_hex(16)
    # PostgreSQL refuses to run as root.
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]

    with tempfile.TemporaryDirectory(prefix="twincast-postgres-") as name:
        folder = Path(name)
        (folder / "password").write_text(password)
        if user:
            shutil.chown(folder, user)
            shutil.chown(folder / "password", user)
        login = ["--username=postgres", "--pwfile=password", "--auth=scram-sha-256"]
        _run(folder, user, initdb, "data", *login, "--encoding=UTF8", "--locale=C", "--no-sync")
        settings = f"listen_addresses='127.0.0.1'\nport={port}\nunix_socket_directories=''\n"
        (folder / "data" / "postgresql.auto.conf").write_text(f"{settings}fsync=off\n")
        _run(folder, user, pg_ctl, "start", "--pgdata=data", "--timeout=120")
        try:
            yield f"postgresql://postgres:{password}@127.0.0.1:{port}/postgres"
        finally:
            _run(folder, user, pg_ctl, "stop", "--pgdata=data", "--mode=immediate")


def _run(folder: Path, user: str | None, program: Path, *arguments: str) -> None:
    # A file, because the server inherits it and would hold a pipe open.
    log = folder / "output.log"
    try:
        with log.open("ab") as sink:
            command = [program, *arguments]
            subprocess.run(command, cwd=folder, user=user, stdout=sink, stderr=sink, check=True)
    except OSError as error:
        raise PostgresError(f"{program} cannot be run as {user or 'you'}: {error}") from None
    except subprocess.CalledProcessError:
        output = log.read_text(errors="replace")[-4000:]
        raise PostgresError(f"{program.name} failed. Its output ends:\n{output}") from None
