"""Deployed code runs in the interpreter that its own package carries."""

import pytest
from sqlalchemy import select
from support.other_interpreter import from_another_twincast

from twincast.emit.build import build
from twincast.snapshot import load_snapshot
from twincast_gateway.store.tables import interpreter_files
from twincast_runtime.host import UsageError

WORKFLOW = """\
twincast: 1
name: coded
version: {version}
tools:
  shout: {{args: {{text: string}}, code: {{python: "def main(text): return text.upper()"}}}}
  fail: {{code: {{javascript: "export function main() {{ return null.length }}"}}}}
graph:
  nodes:
    loud: {{tool: shout, with: {{text: "{{{{ input }}}}"}}}}
    asked: {{route: {{to_fail: {{at: loud, const: FAIL}}}}}}
    failed: {{tool: fail, after: asked.to_fail}}
  output: "{{{{ loud }}}}"
"""


def write_coded(folder, version):
    (folder / "workflow.yaml").write_text(WORKFLOW.format(version=version), "utf-8")
    return load_snapshot(folder)


def test_each_version_runs_in_its_own_interpreters_which_are_stored_once(site, gateway, tmp_path):
    first = write_coded(tmp_path, "1.0.0")
    site.deploy(first)
    second = build(from_another_twincast(write_coded(tmp_path, "2.0.0")), tmp_path / "dist")
    site.report("deploy", second.tarball)

    token = site.token("alice", "coded")
    for version, words in (("1.0.0", "cannot read"), ("2.0.0", "CANNOT READ")):
        caller = gateway.caller(token, f"coded/{version}")
        assert caller.call(input="straße")["final_output"] == "STRASSE"
        assert words in caller.call(input="fail")["error"]["message"]

    query = select(interpreter_files.c.digest).where(interpreter_files.c.name == "interpreter.wasm")
    stored = site.query(lambda connection: connection.scalars(query).all())
    listed = [each["interpreters"] for each in site.report("workflows") if "interpreters" in each]
    assert listed[1] == second.interpreters
    assert sorted(stored) == sorted([*listed[1].values(), listed[0]["javascript"]])
    with pytest.raises(UsageError, match="deployed already, with another interpreter"):
        site.deploy(from_another_twincast(first))
