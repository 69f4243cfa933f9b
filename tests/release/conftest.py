"""Two registries on loopback, and a publisher whose every setting leads to them."""

import contextlib
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest
from services.registries import (
    PASSWORD,
    USER,
    Registry,
    npm_token,
    running_pypiserver,
    running_verdaccio,
)
from support.packages import ROOT
from typer.testing import CliRunner
from uv import find_uv_bin

from twincast.cli import app
from twincast.emit.build import build
from twincast.emit.release import read_built_files
from twincast.snapshot import load_snapshot
from twincast.verify.report.verification import write_verification

STARTER = ROOT / "compiler/src/twincast/cli/starter"


@dataclass
class Publisher:
    pypi: Registry
    npm: Registry
    home: Path
    environment: dict
    secrets: list

    def run(self, *command, env=None):
        """No output may hold a credential."""
        done = subprocess.run(
            command,
            cwd=self.home,
            env={**self.environment, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )
        self.check_output(done.stdout + done.stderr)
        return done

    def twincast(self, *arguments, env=None):
        return self.run(sys.executable, "-m", "twincast", *arguments, env=env)

    def publish(self, dist, *options, env=None):
        return self.twincast(*self.arguments(dist), *options, env=env)

    def invoke(self, *arguments, env=None):
        """The command in this process, which spares starting one."""
        with (
            contextlib.chdir(self.home),
            mock.patch.dict(os.environ, {**self.environment, **(env or {})}, clear=True),
        ):
            done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        self.check_output(done.output)
        return done

    def arguments(self, dist):
        return ["publish", str(dist), "--pypi", self.pypi.url, "--npm", self.npm.url]

    def stored(self):
        return self.pypi.stored() | self.npm.stored()

    def check_output(self, output):
        assert "Traceback" not in output
        assert [secret for secret in self.secrets if secret in output] == []


@pytest.fixture(scope="session")
def publisher(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    uv_cache = subprocess.check_output([find_uv_bin(), "cache", "dir"], text=True).strip()
    with (
        running_pypiserver(tmp_path_factory.mktemp("pypi")) as pypi,
        running_verdaccio(tmp_path_factory.mktemp("npm")) as npm,
    ):
        token = npm_token(npm)
        settings = [f"registry={npm.url}", f"{npm.url.removeprefix('http:')}:_authToken={token}"]
        (home / ".npmrc").write_text("\n".join([*settings, "audit=false", "update-notifier=false"]))
        # Without bytecode, each of the many processes would spend seconds compiling.
        theirs = ("NPM_", "TWINE_", "PIP_", "GITHUB_", "ACTIONS_", "PYTHONDONTWRITEBYTECODE")
        environment = {
            **{key: it for key, it in os.environ.items() if not key.upper().startswith(theirs)},
            **dict.fromkeys(("HOME", "USERPROFILE"), str(home)),
            "NODE_COMPILE_CACHE": str(home / "node-cache"),
            "PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring",
            "TWINE_REPOSITORY_URL": pypi.url,
            "TWINE_USERNAME": USER,
            "TWINE_PASSWORD": PASSWORD,
            "UV_CACHE_DIR": uv_cache,
        }
        yield Publisher(pypi, npm, home, environment, [PASSWORD, token])


@pytest.fixture(scope="session")
def workflow(tmp_path_factory):
    """Gives the folder of the starter workflow under another name, with some text replaced."""

    def write(name, version, *replacements, package="{}"):
        folder = shutil.copytree(STARTER, tmp_path_factory.mktemp(name), dirs_exist_ok=True)
        file = folder / "workflow.yaml"
        text = file.read_text(encoding="utf-8") + f"package: {package}\n"
        for old, new in [("ticket-summary", name), ("0.1.0", version), *replacements]:
            assert old in text
            text = text.replace(old, new)
        file.write_text(text, encoding="utf-8")
        return folder

    return write


@pytest.fixture(scope="session")
def passed(workflow):
    """Gives a build with the record of a passed verification, which was not run."""

    def make(*arguments, change=lambda frozen: frozen, **options):
        folder = workflow(*arguments, **options)
        release = build(change(load_snapshot(folder)), folder / "dist")
        write_verification(release, read_built_files(release), ok=True, findings={})
        return release

    return make
