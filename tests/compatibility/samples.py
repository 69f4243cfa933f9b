"""A release's samples, and the ways to use them that the tests and `write_samples.py` share.

Only what users have is used here: the commands, the built packages and HTTP.
"""

import io
import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import entry_points
from pathlib import Path
from unittest.mock import patch

from ruamel.yaml import YAML
from support.gateway import Site
from support.loopback import closed_address, in_background
from support.packages import ROOT, installed_packages

RELEASES = ROOT / "shared-fixtures" / "releases"
VERSIONS = sorted(folder.name for folder in RELEASES.iterdir() if folder.is_dir())
NAME = "returns-desk"
MODULE = "returns_desk"
CALLER = "kim"
SESSION = "ticket-7"
# Between them these give every event type and every field of a result.
PROGRAM_SCENARIOS = ("refund", "report", "rejected")

_NODE_MODULES = ROOT / "node-runtime" / "node_modules"
_PATIENCE = 120
# No type of the API comes from these, and reading them takes most of the time.
_MYPY_SETTINGS = """
[mypy]
[mypy-anyio.*,httpcore.*,mcp.*,mcp_types.*,opentelemetry.*,pydantic.*]
follow_imports = skip
"""


@dataclass(frozen=True)
class Playback:
    """A scenario that is being played. `variables` send a run's requests to it."""

    input: object
    variables: dict[str, str]
    requests: dict[str, list]

    @property
    def conversations(self):
        return Path(self.variables["TWINCAST_STATE_DIR"], "conversations")

    def attempts(self):
        """How often each step's request has arrived."""
        return {step: len(attempts) for step, attempts in sorted(self.requests.items())}


class Samples:
    def __init__(self, folder):
        self.folder = folder
        self.workflow = folder / "workflow"
        self.built = folder / "built"
        self.spec = self.built / "spec.json"

    def expected(self, name):
        """What the release itself gave."""
        return read_json(self.folder / "expected" / f"{name}.json")

    def expected_rows(self, name):
        """What a program printed on the release."""
        lines = (self.folder / "expected" / f"{name}.jsonl").read_bytes().splitlines()
        return list(map(json.loads, lines))

    @cached_property
    def release(self):
        return read_json(self.built / "release.json")

    @property
    def packages(self):
        """The release's snapshot, built by the twincast that is running."""
        return installed_packages(self.spec)

    @contextmanager
    def playing(self, name):
        scenario = YAML(typ="safe").load(self.workflow / "scenarios" / f"{name}.yaml")
        with self.packages.playing(scenario) as (variables, played):
            yield Playback(scenario["input"], variables, played.requests)

    def result_of(self, engine, *words, playback=None):
        """What a package's command prints with `--json`."""
        variables = playback and playback.variables
        finished = self.packages.run(engine, *words, "--json", variables=variables)
        assert finished.stdout, finished.stderr
        return json.loads(finished.stdout)

    def run(self, engine, playback, *options):
        words = ["run", json.dumps(playback.input), "--caller", CALLER, *options]
        return self.result_of(engine, *words, playback=playback)

    def gateway_site(self, folder):
        """A site with the sample configuration, whose database is `gateway.db` in `folder`."""
        site = Site(folder)
        shutil.copyfile(self.folder / "gateway" / "gateway.yaml", site.config)
        return site


@contextmanager
def serving(site, playback):
    # The gateway's own tokens never reach the issuer, so nothing listens there.
    with closed_address() as issuer:
        variables = {**playback.variables, "LOGIN_URL": f"http://{issuer}"}
        with site.serving("--metrics", "127.0.0.1:0", env=variables) as replica:
            yield replica


class Programs:
    """The two programs of some samples, in a project that has the installed packages.

    `npm_package` is a folder to use in place of the workflow's installed npm package.
    """

    def __init__(self, samples, project, npm_package=None):
        self.project = project
        self._samples = samples
        self._installed = samples.packages.installed
        shutil.copytree(samples.folder / "programs", project, dirs_exist_ok=True)
        installed, modules = self._installed.npm_prefix / "node_modules", project / "node_modules"
        spec = samples.packages.frozen.spec
        if spec["package"]["engine"] == "dependency":
            shutil.copytree(installed / "twincast-runtime", modules / "twincast-runtime")
        shutil.copytree(npm_package or installed / spec["name"], modules / spec["name"])
        (project / "package.json").write_text('{"type": "module"}', "utf-8")
        # tsc writes program.js even when it finds faults.
        self.type_faults = self._compile()

    def _compile(self):
        options = ["--strict", "--module", "nodenext", "--target", "es2023", "--types", "node"]
        options += ["--typeRoots", _NODE_MODULES / "@types"]
        tsc = _NODE_MODULES / "typescript" / "bin" / "tsc"
        finished = run_process(["node", tsc, *options, "program.ts"], self.project)
        return finished.stdout + finished.stderr

    def mypy_faults(self):
        (self.project / "mypy.ini").write_text(_MYPY_SETTINGS, "utf-8")
        options = ["--strict", "--no-error-summary", "--python-executable", self._installed.python]
        finished = run_process([sys.executable, "-m", "mypy", *options, "program.py"], self.project)
        return finished.stdout + finished.stderr

    def rows(self, engine, scenario, workdir):
        """What the engine's program prints for a scenario."""
        snapshot = [self._samples.spec, self._samples.release["spec_digest"]]
        with self._samples.playing(scenario) as playback:
            variables = dict(playback.variables)
            words = [json.dumps(playback.input), variables.pop("SHOP_TOKEN"), *snapshot]
            return self.run(engine, words, workdir, variables)

    def run(self, engine, words, workdir, variables=None):
        start = {
            "python": [self._installed.python, self.project / "program.py"],
            "node": [self._installed.node, self.project / "program.js"],
        }[engine]
        finished = run_process([*start, *words], workdir, self._installed.environment(variables))
        assert (finished.returncode, finished.stderr) == (0, ""), finished.stderr
        return [json.loads(line) for line in finished.stdout.splitlines()]


class _EmptyRegistry(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(404)

    def log_message(self, *_):
        """Stay quiet."""


def states_to_publish(dist, *options):
    """What a dry run of `publish` says of each file, with registries that have none."""
    # With these set, twine does not look into the user's keyring.
    login = patch.dict(os.environ, TWINE_USERNAME="nobody", TWINE_PASSWORD="not-a-real-password")
    with login, in_background(ThreadingHTTPServer(("127.0.0.1", 0), _EmptyRegistry)) as registry:
        url = f"http://127.0.0.1:{registry.server_port}/"
        registries = ["--pypi", url, "--pypi-index", url, "--npm", url]
        report = report_of("twincast", "publish", dist, *registries, *options, "--dry-run")
    return {each["file"]: each["state"] for each in report["files"]}


def evaluate_application(samples, *options):
    """Its cases reach no model, so nothing listens at the model's address."""
    cases = samples.workflow / "cases.yaml"
    with closed_address() as address, patch.dict(os.environ, LLM_URL=f"http://{address}"):
        return report_of("twincast", "eval", samples.workflow, cases, *options)


def read_json(path):
    return json.loads(path.read_bytes())


def run_process(words, folder, env=None):
    return subprocess.run(
        words,
        cwd=folder,
        env=env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=_PATIENCE,
    )


def output_of(command, *words):
    """Runs `twincast` or `twincast-gateway` as its launcher does, without a process's cost."""
    (launcher,) = entry_points(group="console_scripts", name=command)
    output, errors, code = io.StringIO(), io.StringIO(), 0
    arguments = patch.object(sys, "argv", [command, *map(str, words)])
    with arguments, redirect_stdout(output), redirect_stderr(errors):
        try:
            launcher.load()()
        except SystemExit as ending:
            code = ending.code
    assert not code, output.getvalue() + errors.getvalue()
    return output.getvalue()


def report_of(command, *words):
    return json.loads(output_of(command, *words, "--json"))


def without_additions(value, earlier):
    """`value` without the members that `earlier` lacks, since a release may add fields."""
    if isinstance(value, dict) and isinstance(earlier, dict):
        return {key: without_additions(value[key], earlier[key]) for key in value if key in earlier}
    if isinstance(value, list) and isinstance(earlier, list) and len(value) == len(earlier):
        return list(map(without_additions, value, earlier))
    return value


def workflow_keys():
    """The path of each key that a workflow file may have, and each word that a key may take."""
    schema = read_json(ROOT / "shared-fixtures" / "workflow.schema.json")

    def walk(node, path, within=()):
        if not isinstance(node, dict):
            return
        # A block holds a graph again, whose keys are listed already.
        if "$ref" in node and (name := node["$ref"].rpartition("/")[2]) not in within:
            yield from walk(schema["$defs"][name], path, (*within, name))
        for word in node.get("enum", [node["const"]] if "const" in node else []):
            yield f"{path}: {json.dumps(word)}"
        for choice in (*node.get("anyOf", []), *node.get("oneOf", [])):
            yield from walk(choice, path, within)
        for key, member in node.get("properties", {}).items():
            yield f"{path}.{key}"
            yield from walk(member, f"{path}.{key}", within)
        yield from walk(node.get("additionalProperties"), f"{path}.*", within)
        yield from walk(node.get("items"), f"{path}[]", within)

    return {key.removeprefix(".") for key in walk(schema, "")}
