"""Services and a proxy that quote a credential, and a model that asks for a local port."""

import base64
import html
import json
import shutil
import subprocess
from pathlib import Path

import pytest
from faults.servers import PATIENCE, told
from faults.service import Handler, Service
from support.loopback import in_background
from support.packages import ENGINES, installed_packages

DRIVERS = Path(__file__).parents[1] / "runs"
# Every credential holds this, in whatever spelling.
MARK = "Zq81x"
PAGES = {
    "token": "Invalid token: [secret]. Send a Bearer token.",
    "password": "[secret] is not the password of reporting.",
    "hook": "No [secret] among our services.",
    "cookie": "<p lang=en>Session [secret] has expired.",
    "key": "<p>Unknown key [secret].",
    "proxied": "Denied: [secret], which is [secret], with [secret].",
}

pytestmark = pytest.mark.parametrize("engine", ENGINES)


class Quoting(Handler):
    def do_GET(self):
        self.server.paths.append(self.path)
        name = "hook" if "services" in self.path else self.path.rpartition("/")[2]
        self.reply(getattr(self, f"quote_{name}")().encode(), 404)

    def credential(self, header="authorization"):
        return self.headers[header].partition(" ")[2]

    def quote_token(self):
        return f"Invalid token: {self.credential()}. Send a Bearer token."

    def quote_password(self):
        user, password = base64.b64decode(self.credential()).decode().split(":")
        return f"{password} is not the password of {user}."

    def quote_hook(self):
        return f"No {self.path} among our services."

    def quote_cookie(self):
        cookies = dict(pair.split("=") for pair in self.headers["cookie"].split("; "))
        return f"<p lang={cookies['lang']}>Session {cookies['id']} has expired."

    def quote_key(self):
        return f"<p>Unknown key {html.escape(self.headers['x-key'])}."

    def quote_proxied(self):
        sent = self.credential("proxy-authorization")
        pair = base64.b64decode(sent).decode()
        return f"Denied: {sent}, which is {pair}, with {pair.partition(':')[2]}."


@pytest.fixture(scope="module")
def quoting():
    server = Service()
    server.RequestHandlerClass, server.paths = Quoting, []
    with in_background(server):
        yield server


@pytest.fixture(scope="module")
def installed(request, tmp_path_factory):
    """The packages of a snapshot of today's revision, or of the one that the test asks for."""
    folder = Path(__file__).with_name("quoted")
    with pytest.MonkeyPatch.context() as patch:
        if hasattr(request, "param"):
            patch.setattr("twincast.freeze.spec.REVISION", request.param)
            folder = shutil.copytree(folder, tmp_path_factory.mktemp("revision") / "quoted")
        return installed_packages(folder).installed


@pytest.fixture
def run(installed, quoting, engine):
    """Calls the API. The result on standard output comes with the run's events."""
    names = installed.package
    command = {
        "python": [installed.python, DRIVERS / "driver.py", names["module"]],
        "node": [installed.node, DRIVERS / "driver.mjs", installed.npm_prefix, names["npm"]],
    }[engine]
    variables = {
        "SERVICE_URL": f"http://{quoting.address}",
        "TWINCAST_ALLOW_LOCAL": quoting.address,
        "HTTP_PROXY": f"http://operator:pr%40xy{MARK}@{quoting.address}",
        "AUTH": f"Bearer xyz{MARK}",
        "BASIC": "Basic " + base64.b64encode(f"reporting:pass{MARK}".encode()).decode(),
        "HOOK_URL": f"http://{quoting.address}/services/T01/B02/{MARK}",
        "COOKIE": f"lang=en; id=abc{MARK}",
        "KEY": f"a&b'{MARK}",
    }
    quoting.prompts.clear()
    quoting.paths.clear()

    def run(calls, journal=None, **changed):
        call = {"call": "run", "argument": json.dumps({"calls": calls}), "journal": journal}
        return subprocess.run(
            command,
            input=json.dumps(call, default=str),
            env=installed.environment(variables | changed),
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE,
            check=True,
        )

    return run


def test_a_quoted_credential_reaches_no_model_journal_event_or_log(run, quoting, tmp_path):
    journal = tmp_path / "run.jsonl"
    calls = [[name, {}] for name in PAGES]
    finished = run(calls, journal, TWINCAST_DEBUG="1")
    messages = quoting.prompts[-1]["messages"]
    results = [message["content"] for message in messages if message["role"] == "tool"]
    for result, page in zip(results, PAGES.values(), strict=True):
        assert result.endswith(page)
    for place in (journal.read_text(encoding="utf-8"), finished.stdout, finished.stderr):
        assert "Denied: [secret]" in place
        assert MARK.lower() not in place.lower()


def test_a_model_reaches_a_local_port_only_if_it_is_opened_for_its_tool(run, quoting):
    calls = [["page", {"url": f"http://{quoting.address}/services"}]]
    status, text = told(json.loads(run(calls).stdout))
    assert (status, quoting.paths) == ("blocked", [])
    assert "TWINCAST_ALLOW_LOCAL=TOOL=host:port" in text
    run(calls, TWINCAST_ALLOW_LOCAL=f"page={quoting.address}")
    assert quoting.paths == ["/services"]


@pytest.mark.parametrize("installed", [1], indirect=True)
def test_a_snapshot_of_the_first_revision_still_reaches_every_opened_port(run, quoting):
    run([["page", {"url": f"http://{quoting.address}/services"}]])
    assert quoting.paths == ["/services"]
