"""A real pypiserver and a real Verdaccio on loopback, which let nobody in without a credential.

Neither knows of another registry, and each can be stopped and started again with its packages.
"""

import http.client
import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from passlib.apache import HtpasswdFile

from . import downloads
from .servers import HOST, accepts_connections, free_port, serving

USER = "publisher"
PASSWORD = "a-password-for-loopback"


class Registry:
    def __init__(self, name, folder, port, command):
        self.url = f"http://{HOST}:{port}/"
        self.port = port
        self.storage = folder / "storage"
        self._running = ExitStack()
        self._serving = lambda: serving(name, command, ready=lambda: accepts_connections(port))

    def start(self):
        self._running.enter_context(self._serving())

    def stop(self):
        self._running.close()

    def stored(self):
        """The packages on its disk, by file name."""
        files = self.storage.rglob("*")
        return {it.name: it.read_bytes() for it in files if it.suffix in (".whl", ".tgz", ".gz")}


@contextmanager
def running_pypiserver(folder: Path, guarded: str = "update,download,list") -> Iterator[Registry]:
    (folder / "storage").mkdir()
    users = HtpasswdFile(folder / "users", new=True)
    users.set_password(USER, PASSWORD)
    users.save()
    port = free_port()
    access = ["-P", folder / "users", "-a", guarded, "--disable-fallback"]
    command = [sys.executable, "-m", "pypiserver", "run", "-i", HOST, "-p", str(port), *access]
    with _running(Registry("pypiserver", folder, port, [*command, folder / "storage"])) as registry:
        yield registry


@contextmanager
def running_verdaccio(folder: Path) -> Iterator[Registry]:
    installed = downloads.verdaccio()
    port = free_port()
    settings = {
        "listen": f"{HOST}:{port}",
        "storage": str(folder / "storage"),
        "auth": {"htpasswd": {"file": str(folder / "users"), "rounds": 4}},
        "uplinks": {},
        "packages": {"**": {"access": "$authenticated", "publish": "$authenticated"}},
        "web": {"enable": False},
        "log": {"type": "stdout", "level": "warn"},
    }
    (folder / "config.yaml").write_text(json.dumps(settings), encoding="utf-8")
    program = installed / "node_modules/verdaccio/bin/verdaccio"
    command = ["node", program, "--config", folder / "config.yaml"]
    with _running(Registry("Verdaccio", folder, port, command)) as registry:
        yield registry


def npm_token(verdaccio: Registry) -> str:
    """Signs the one user up."""
    body = json.dumps({"name": USER, "password": PASSWORD})
    with closing(http.client.HTTPConnection(HOST, verdaccio.port, timeout=60)) as connection:
        headers = {"content-type": "application/json"}
        connection.request("PUT", f"/-/user/org.couchdb.user:{USER}", body, headers)
        return str(json.load(connection.getresponse())["token"])


@contextmanager
def _running(registry: Registry) -> Iterator[Registry]:
    registry.start()
    try:
        yield registry
    finally:
        registry.stop()
