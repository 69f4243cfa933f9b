"""Graphs behind the gateway: their state, and a pause inside a block."""

from twincast.snapshot import load_snapshot
from twincast_gateway.console import views

WORKFLOW = """\
twincast: 1
name: payroll
version: 1.0.0
history: {turns: 1}
state: {paid: {type: array, default: []}}
input_schema: {type: array}
tools:
  transfer:
    args: {amount: integer, reference: string}
    http: {method: POST, url: "${BANK_URL}/transfers"}
guards:
  - {tool: transfer, approve: true, when: {at: amount, minimum: 100}}
graph:
  nodes:
    before: {value: "{{ run.state.paid }}"}
    paid:
      each: input
      concurrency: 2
      graph:
        nodes:
          sent: {tool: transfer, with: {amount: "{{ item.amount }}", reference: "{{ item.to }}"}}
        output: "{{ item.amount }}"
    keep: {set: {paid: "{{ paid }}"}, after: before}
  output: {before: "{{ before }}"}
"""


def test_a_block_goes_on_after_a_pause_and_its_state_reaches_the_next_turn(
    site, gateway, bank, tmp_path
):
    (tmp_path / "workflow.yaml").write_text(WORKFLOW, "utf-8")
    frozen = load_snapshot(tmp_path)
    assert views.workflow(frozen.spec)["remembers"]
    site.deploy(frozen)
    alice, bob = (
        gateway.caller(site.token(name, "payroll"), "payroll") for name in ("alice", "bob")
    )

    wages = [{"amount": 900, "to": "wage-1"}, {"amount": 5, "to": "wage-2"}]
    ticket, question = alice.question(input=wages, session="march")
    assert "wage-1" in question
    assert alice.answer(ticket, "accept")["structuredContent"]["final_output"] == {"before": []}
    assert sorted(each for each in bank.transfers if "wage" in each) == ["wage-1", "wage-2"]

    assert bob.call(input=[], session="march")["final_output"] == {"before": []}
    assert alice.call(input=[], session="march")["final_output"] == {"before": [900, 5]}
