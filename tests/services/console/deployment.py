"""The two gateways that the console's tests run on.

One has SQLite and its own tokens. The other has PostgreSQL, two replicas and a real OAuth issuer.
"""

import copy
import operator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx2
import pytest
from playwright.sync_api import expect
from support.bank import running_bank, write_bank
from support.gateway import PATIENCE, Site, eventually
from support.loopback import in_background
from support.scribe import running_scribe, write_scribe

from services.console.front import Front
from services.console.visits import paste_token
from services.issuer import running_issuer
from services.postgres import postgres
from twincast.snapshot import load_snapshot

WORKFLOWS = ("bank", "booking", "changing", "far", "payroll", "scribe")
PEOPLE = [f"person{number}" for number in range(100)]
_CLIENTS = {"gateway": "the gateway's secret"}
_MORE_RULES = """\
  - {tool: balance, max_calls: 1}
  - {deny: password, check: [input]}
  - {redact: card, check: [input]}
judge:
  retries: 0
  criteria:
    civil: {not_matches: rude}
"""

on_the_cluster_only = pytest.mark.parametrize("gateway", ["cluster"], indirect=True)
"""For a test of the page alone, to which the gateway's database and tokens make no difference."""


class Deployment:
    def __init__(self, stack, folder, is_cluster):
        self.bank = stack.enter_context(running_bank())
        self.scribe = stack.enter_context(running_scribe())
        self.front = stack.enter_context(in_background(Front()))
        self.console = f"{self.front.url}/console/"
        self.people = iter(PEOPLE)
        self.issuer, db = None, None
        usual = self.bank.settings(*PEOPLE)
        # Its tools may not reach the bank.
        far = {**usual, "env": {**usual["env"], "TWINCAST_ALLOW_LOCAL": ""}}
        self.settings = {
            "url": self.front.url,
            "workflows": {
                "bank": usual,
                "payroll": usual,
                "far": far,
                "scribe": self.scribe.settings(),
            },
        }
        if is_cluster:
            db = stack.enter_context(postgres())
            options = {"audience": self.front.url, "scope": "work", "console": self.console}
            self.issuer = stack.enter_context(running_issuer(_CLIENTS, **options))
            self.settings["oauth"] = {
                "issuer": self.issuer.url,
                "introspection": {"client_id": "gateway", "client_secret": _CLIENTS["gateway"]},
                "console": {"client_id": "public-console"},
                "grants": {name: {"scopes": ["work"]} for name in WORKFLOWS},
            }
        self.site = Site(folder, self.settings, db)
        for snapshot in (
            write_bank(folder / "bank", more=_MORE_RULES),
            write_bank(folder / "far", name="far"),
            write_scribe(folder / "scribe"),
            *(load_snapshot(Path(__file__).with_name(name)) for name in ("booking", "payroll")),
        ):
            self.site.deploy(snapshot)
        self._replica_count = 2 if is_cluster else 1
        self._processes = stack.enter_context(ExitStack())
        self.restart()

    def restart(self):
        self._processes.close()
        starts = [self.site.serving("--runners", "1") for _ in range(self._replica_count)]
        with ThreadPoolExecutor() as pool:
            self.replicas = list(pool.map(self._processes.enter_context, starts))
        self.front.lead_to(self.replicas)

    def sign_in(self, page, name):
        if self.issuer is None:
            paste_token(page, self.site.token(name, *WORKFLOWS))
        else:
            # Or the issuer would know the person from another tab, and not ask.
            page.context.clear_cookies()
            page.locator("#with-provider").click()
            page.get_by_label("Name", exact=True).fill(name)
            page.keyboard.press("Enter")
        expect(page.locator("#sign-in-page")).to_be_hidden()
        expect(page.locator("#caller")).to_have_text(name)

    def open_as(self, page, name, address):
        """Signs in by the page's own requests, which saves drawing it twice."""
        stored = {}
        if self.issuer is None:
            stored["twincast-token"] = self.site.token(name, *WORKFLOWS)
        else:
            granted = self._tokens_of(name)
            stored["twincast-token"] = granted["access_token"]
            stored["twincast-refresh-token"] = granted["refresh_token"]
        page.goto(f"{self.front.url}/health")
        page.evaluate("(stored) => void Object.assign(sessionStorage, stored)", stored)
        page.goto(address)
        expect(page.locator("#caller")).to_have_text(name)

    def _tokens_of(self, name):
        with httpx2.Client(follow_redirects=True, trust_env=False, timeout=PATIENCE) as http:
            begun = http.post(f"{self.console}api/sign-in", json={}).json()
            form = http.get(begun["address"])
            code = http.get(form.url, params={"name": name}).url.params["code"]
            step = {"code": code, "verifier": begun["verifier"]}
            return http.post(f"{self.console}api/sign-in", json=step).json()

    def revoke(self, page):
        stored = page.evaluate("({ ...sessionStorage })")
        if self.issuer is None:
            self.site.report("token", "revoke", stored["twincast-token"])
        else:
            self.issuer.revoke_for_console(stored["twincast-refresh-token"])

    def client(self, name, workflow):
        """That person in an MCP client."""
        return self.replicas[-1].caller(self.site.token(name, *WORKFLOWS), workflow)

    def runs_of(self, name):
        return self.site.report("runs", "--caller", name)

    @contextmanager
    def reconfigured(self, change):
        changed = copy.deepcopy(self.settings)
        change(changed)
        self._configure(changed)
        try:
            yield
        finally:
            self._configure(self.settings)

    def _configure(self, settings):
        """One write for all replicas, so that no reload is of an earlier one."""

        def reloads():
            return [len(replica.log("settings_reloaded")) for replica in self.replicas]

        before = reloads()
        self.site.configure(settings)
        eventually(lambda: all(map(operator.gt, reloads(), before)))
