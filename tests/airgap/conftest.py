"""Two bundles that the tests share, and a machine with no network to install them on."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support.signing import make_key
from typer.testing import CliRunner

from twincast.cli import app
from twincast.emit.build import build
from twincast.emit.release import read_built_files
from twincast.release.bundle.targets import PLATFORMS
from twincast.snapshot import load_snapshot
from twincast.verify.generate.scenarios import generate
from twincast.verify.report.verification import write_verification
from twincast.verify.run.runner import run_from_source

PLAIN = {
    "twincast": 1,
    "name": "plain",
    "version": "1.0.0-rc.1",
    "package": {"engine": "dependency"},
    "model": {"provider": "openai-compatible", "name": "granite", "base_url": "${LLM_URL}"},
    "prompt": "Answer briefly.",
    "tools": {"clock": {"mcp": {"command": ["${CLOCK}"], "tools": ["get_current_time"]}}},
}

LOOPBACK_ONLY = [
    "unshare",
    "--map-root-user",
    "--net",
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
]
# Root in the first namespace brings loopback up. The second takes that user's powers away.
AS_NOBODY = ["unshare", "--map-user=65534", "--map-group=65534"]


@pytest.fixture(scope="session")
def twincast():
    def run(*arguments, code=0, env=None):
        finished = CliRunner().invoke(app, [*map(str, arguments), "--json"], env=env)
        assert finished.exit_code == code, (finished.output, finished.exception)
        return json.loads(finished.stdout)

    return run


@pytest.fixture(scope="session")
def author(tmp_path_factory):
    return make_key(tmp_path_factory.mktemp("keys"), "author@example.com")


@pytest.fixture(scope="session")
def depot(twincast, tmp_path_factory):
    """The zip of depot/, for every platform."""
    folder = shutil.copytree(Path(__file__).with_name("depot"), tmp_path_factory.mktemp("w") / "d")
    twincast("verify", folder, "--explore=0")
    platforms = [f"--platform={name}" for name in PLATFORMS]
    report = twincast("bundle", folder / "dist", "--out", folder / "depot.zip", *platforms)
    assert report["to_provide"] == []
    return folder / "depot.zip"


@pytest.fixture(scope="session")
def bundle_plain(twincast, author, tmp_path_factory):
    """Makes the signed zip of a workflow with no scenario and a server with no `package`.

    It is for this machine. Its record has the runs from source, which spares installing it.
    """

    def make(version):
        folder = tmp_path_factory.mktemp("plain")
        (folder / "workflow.yaml").write_text(json.dumps(PLAIN | {"version": version}))
        clock = Path(sys.executable).with_name("mcp-server-time")
        twincast("lock", folder, env={"CLOCK": str(clock)})
        frozen = load_snapshot(folder)
        scenarios = generate(frozen, seed=7, count=1)
        verdicts = run_from_source(frozen, scenarios, scripted=scenarios)
        runs = [{"result": verdict.reference.result} for verdict in verdicts]
        release = build(frozen, folder / "dist")
        findings = {"seed": 7, "explore": 1, "scenarios": runs}
        write_verification(release, read_built_files(release), ok=True, findings=findings)
        twincast("bundle", release.folder, "--out", folder / "plain.zip", "--sign", author.private)
        return folder / "plain.zip"

    return make


@pytest.fixture(scope="session")
def plain(bundle_plain):
    return bundle_plain(PLAIN["version"])


@pytest.fixture
def unpack(tmp_path):
    def into_folder(bundle):
        with zipfile.ZipFile(bundle) as archive:
            archive.extractall(tmp_path / "from the gate #1")
        return tmp_path / "from the gate #1"

    return into_folder


@pytest.fixture
def closed(tmp_path):
    """Runs a command as an ordinary user, where loopback is the only network and home is empty."""
    if sys.platform != "linux" or not (shutil.which("unshare") and shutil.which("ip")):
        pytest.fail("A closed network is made with Linux's unshare and ip. Put both on PATH.")
    for name in ("home", "programs"):
        (tmp_path / name).mkdir()

    def run(*command, programs=("node", "npm")):
        for name in programs:
            if not (tmp_path / "programs" / name).exists():
                (tmp_path / "programs" / name).symlink_to(shutil.which(name))
        variables = [f"HOME={tmp_path / 'home'}", f"PATH={tmp_path / 'programs'}"]
        return subprocess.run(
            [*LOOPBACK_ONLY, "sh", *AS_NOBODY, "env", "-i", *variables, *map(os.fspath, command)],
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
            timeout=900,
        )

    return run


@pytest.fixture
def install(closed):
    """Runs install.py with -S, which leaves it the standard library alone."""
    python = Path(sys.executable).resolve()
    return lambda bundle, *arguments, **options: closed(
        python, "-S", bundle / "install.py", *arguments, **options
    )
