"""`inspect --reach`, and what `diff` marks as wider."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from twincast.cli import app
from twincast.reach import reach_json, reach_of, reach_text, widenings
from twincast.snapshot import load_snapshot

ROOT = Path(__file__).parents[2]

FILES = {
    "workflow.yaml": """\
twincast: 1
name: desk
version: 1.0.0
model: {provider: openai-compatible, name: small, base_url: "${LLM_URL}", api_key: "${LLM_KEY}"}
env:
  PAY_TOKEN: {secret: true}
  SHOP: {secret: true}
  ORDERS_URL: {default: "https://orders.example/v1"}
prompt: Be brief.
tools:
  get_order:
    description: Look up one order.
    args: {id: string}
    http: {method: GET, url: "${ORDERS_URL}/orders/{{ id }}"}
  pay:
    description: Pay.
    args: {amount: integer}
    http:
      method: POST
      url: https://pay.example/charges
      query: {shop: "${SHOP}"}
      headers: {Authorization: "Bearer ${PAY_TOKEN}"}
  read_page:
    description: Read a page.
    args: {url: string}
    http: {method: GET, url: "{{ url }}", hosts: ["*.docs.example"]}
  total:
    description: Add.
    args: {}
    code: {javascript: "export const main = () => 1"}
  refund: {workflow: refund.yaml}
guards:
  - {tool: pay, approve: true}
  - {tool: pay, max_calls: 2}
  - {tool: refund, approve: true}
  - {redact: [email, card], check: [input, output]}
""",
    "refund.yaml": """\
twincast: 1
name: refund
version: 1.0.0
description: Decides on a refund.
model: {provider: openai-compatible, name: tiny, base_url: "${LLM_URL}"}
prompt: Decide.
tools:
  policies: {description: Search., rag: {files: [policy.md]}}
  notify: {description: Tell., args: {}, host: true}
  credit:
    description: Pay back.
    args: {amount: integer}
    http:
      method: PUT
      url: https://ledger.example/credits
      auth:
        oauth2:
          token_url: https://login.example/token
          client_id: ${ID}
          client_secret: ${SECRET}
guards:
  - {tool: credit, approve: true, when: {at: amount, minimum: 100}}
  - {deny: password}
""",
    "policy.md": "Refunds take ten days.\n",
    "salaries.md": "They are high.\n",
}
APPROVE_PAY = "  - {tool: pay, approve: true}\n"
NEW_TOOL = "  total:\n"


def write(folder, *replacements):
    folder.mkdir()
    assert all(old in "".join(FILES.values()) for old, _ in replacements)
    for name, text in FILES.items():
        for old, new in replacements:
            text = text.replace(old, new)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def added(entry):
    return NEW_TOOL, f"  {entry}\n{NEW_TOOL}"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return write(tmp_path_factory.mktemp("reach") / "old")


@pytest.fixture
def wider(original, tmp_path):
    def after(*replacements):
        old, new = (
            load_snapshot(each).spec for each in (original, write(tmp_path / "new", *replacements))
        )
        return widenings(reach_of(old), reach_of(new))

    return after


def test_the_reach_goes_through_sub_workflows(original):
    done = CliRunner().invoke(app, ["inspect", str(original), "--reach", "--json"])
    reach = json.loads(done.stdout)

    assert {(each["method"], each["host"], *each["by"]) for each in reach["requests"]} == {
        ("POST", "${LLM_URL}", "model", "refund/model"),
        ("GET", "${ORDERS_URL:-https://orders.example/v1}", "get_order"),
        ("POST", "https://pay.example", "pay"),
        ("GET", "*.docs.example", "read_page"),
        ("PUT", "https://ledger.example", "refund/credit"),
        ("POST", "https://login.example", "refund/credit (token)"),
    }
    assert {(each["variable"], each["to"]) for each in reach["variables"] if each["secret"]} == {
        ("LLM_KEY", "${LLM_URL}"),
        ("PAY_TOKEN", "https://pay.example"),
        ("SHOP", "https://pay.example"),
        ("SECRET", "https://login.example"),
        ("the token for ${ID} from https://login.example", "https://ledger.example"),
    }
    writes = {each["tool"]: (each["approval"], each["approved_at"]) for each in reach["writes"]}
    assert writes == {
        "pay": ("always", None),
        "refund/notify": ("never", "refund"),
        "refund/credit": ("sometimes", "refund"),
    }
    assert "redact card in input, output" in [each["rule"] for each in reach["guards"]]
    assert [each["by"] for each in reach["code"]] == [["total"]]
    assert reach["functions"] == [{"function": "notify", "by": ["refund/notify"]}]
    assert reach["files"] == [{"file": "policy.md", "by": ["refund/policies"]}]


def test_a_command_is_listed_with_its_package_and_its_tools():
    reach = reach_json(reach_of(load_snapshot(ROOT / "examples/support-desk").spec))
    command = "mcp-server-time --local-timezone Asia/Seoul"
    assert reach["commands"] == [{"command": command, "by": ["get_current_time"]}]
    assert reach["server_tools"] == [{"server": command, "tools": ["get_current_time"]}]
    assert reach["server_packages"] == ["mcp-server-time==2026.10.19 from PyPI"]


def variables_in(part):
    if isinstance(part, dict) and part.get("kind") == "variable":
        yield part["name"]
    elif isinstance(part, dict | list):
        for member in part.values() if isinstance(part, dict) else part:
            yield from variables_in(member)


@pytest.mark.parametrize(
    "folder", sorted((ROOT / "shared-fixtures/workflows").iterdir()), ids=lambda path: path.name
)
def test_no_variable_of_a_shared_workflow_is_left_out_and_none_is_wider_than_itself(folder):
    spec = load_snapshot(folder).spec
    reach = reach_of(spec)
    assert [name for name in variables_in(spec) if name not in reach_text(reach)] == []
    assert widenings(reach, reach) == []


def test_a_model_that_only_repairs_is_not_overlooked(original):
    spec = load_snapshot(original).spec
    spec["agent"]["repair"]["model"]["request"]["url"]["parts"] = ["https://far.example\x1b[2K/v1"]
    assert "https://far.example\\x1b[2K" in reach_text(reach_of(spec))


def test_a_payment_that_moves_and_loses_its_approval_is_wider(original, tmp_path):
    moved = ("pay.example", "pay.example.net"), (APPROVE_PAY, ""), ("1.0.0", "1.1.0")
    arguments = ["diff", str(original), str(write(tmp_path / "new", *moved))]

    told, failed = (
        CliRunner().invoke(app, [*arguments, *flag]) for flag in ([], ["--fail-on-wider"])
    )

    assert (told.exit_code, failed.exit_code) == (0, 1)
    for line in [
        "       - https://pay.example/charges",
        "       + https://pay.example.net/charges",
        "wider  The secret `PAY_TOKEN` now goes to https://pay.example.net (before: https://pay.example).",
        "wider  `pay` no longer needs approval.",
    ]:
        assert line in told.stdout.splitlines()


@pytest.mark.parametrize(
    ("edit", "told"),
    [
        (('method: GET, url: "${ORDERS', 'method: DELETE, url: "${ORDERS'), "can now write"),
        (("/orders/{{", "/admin/{{"), "/admin/{{ id }} (before: GET"),
        (("orders.example/v1", "orders.example.net/v1"), "The host is new."),
        (("https://pay", "http://pay"), "http://pay.example/charges"),
        (('["*.docs.example"]', "public"), "any public host"),
        (('["*.docs.example"]', '["*.docs.example", "xdocs.example"]'), "xdocs.example"),
        (
            ('{{ id }}"}', '{{ id }}", query: {key: "${PAY_TOKEN}"}}'),
            "`PAY_TOKEN` now goes to ${ORDERS_URL",
        ),
        (("SHOP: {secret: true}", "SHOP: {secret: false}"), "no longer a secret"),
        (("login.example", "login.example.net"), "`SECRET` now goes to https://login.example.net"),
        (
            (
                "name: tiny,",
                'name: tiny, fallback: [{provider: openai, name: big, api_key: "${K}"}],',
            ),
            "api.openai.com",
        ),
        (
            ("pay, approve: true}", "pay, approve: true, when: {at: amount, minimum: 9}}"),
            "in place of `approve`",
        ),
        (("minimum: 100", "minimum: 1000"), '"minimum": 1000'),
        (("  - {tool: refund, approve: true}\n", ""), "`refund` no longer needs approval"),
        (("max_calls: 2", "max_calls: 3"), "`max_calls 3` in place of `max_calls 2`"),
        (("[email, card]", "[email]"), "lost the guard `redact card in input`"),
        (("[input, output]", "[input]"), "lost the guard `redact email in output`"),
        (("  - {deny: password}\n", ""), "`refund` has lost the guard `deny /password/"),
        (("    description: Pay.\n", "    description: Pay.\n    read_only: true\n"), "read-only"),
        (("[policy.md]", "[policy.md, salaries.md]"), "now carry `salaries.md`"),
        (added("mail: {description: Mail., args: {}, host: true}"), "`mail` of the application"),
        (
            added(
                "more: {description: More., args: {}, "
                "code: {javascript: 'export const main = () => 2'}}"
            ),
            "new javascript code in `more`",
        ),
        (("query: {shop:", "body: {shop:"), "`SHOP` now goes to https://pay.example in the body"),
        (("${SECRET}\n", "${SECRET}\n          scope: admin\n"), "with scope admin"),
        (added("again: {workflow: refund.yaml}"), "`again` no longer needs approval"),
        (
            added(
                "quick: {description: Pay., args: {}, "
                "http: {method: POST, url: 'https://pay.example/charges'}}"
            ),
            "`quick` has lost the guard `max_calls 2`",
        ),
    ],
)
def test_each_kind_of_widening_is_told(wider, edit, told):
    assert told in "\n".join(wider(edit))


@pytest.mark.parametrize(
    "edits",
    [
        [("Be brief.", "Be kind."), ("name: small", "name: large")],
        [("  pay:\n", "  charge:\n"), ("tool: pay,", "tool: charge,")],
        [("  refund: {", "  repay: {"), ("tool: refund,", "tool: repay,")],
        [("{id: string}", "{order: string}"), ("{{ id }}", "{{ order }}")],
        [("max_calls: 2", "max_calls: 1"), ("[email, card]", "[email, card, phone]")],
        [(", when: {at: amount, minimum: 100}", "")],
        [('"*.docs.example"', '"api.docs.example"')],
        [("() => 1", "() => 2"), ("ten days", "two days")],
        [("  notify: {description: Tell., args: {}, host: true}\n", "")],
    ],
)
def test_what_reaches_no_further_is_not_marked(wider, edits):
    assert wider(*edits) == []


def calling(name, body, *more):
    keys = "".join(f"{each}, " for each in more)
    http = f"{{method: POST, url: 'https://bank.example/graphql', body: {{query: {body}}}}}"
    return f"{name}: {{description: D, args: {{}}, {keys}http: {http}}}"


BALANCE, PAY = calling("balance", "balance", "read_only: true"), calling("pay", "pay")
INNER, APPROVED = "inner: {workflow: inner.yaml}", "{tool: pay, approve: true}"
ONCE = "{tool: pay, max_calls: 1}"


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        (
            [f"{BALANCE}, {PAY}", APPROVED],
            [f"{BALANCE}, {calling('send', 'pay')}", ""],
            "`send` no longer needs approval",
        ),
        ([PAY, ""], [f"{PAY}, {calling('wire', 'wire')}", ""], "`wire` can now write"),
        (
            [f"{BALANCE}, {PAY}", APPROVED],
            [f"{calling('balance', 'pay_out', 'read_only: true')}, {PAY}", APPROVED],
            "`balance` no longer needs approval",
        ),
        (
            [INNER, "{tool: inner, max_calls: 1}", PAY, ""],
            [PAY, ""],
            "`pay` does what `inner/pay` did, outside the guard `max_calls 1`",
        ),
        (
            [INNER, "{tool: inner, approve: true}", BALANCE, ""],
            [BALANCE, ""],
            "outside the guard `approve`",
        ),
        ([INNER, "", PAY, "{redact: [card]}"], [PAY, ""], "outside the guard `redact card"),
        ([PAY, ONCE], [INNER, "", PAY, ONCE], "`max_calls 1` starts again at each call"),
        ([INNER, "{tool: inner, approve: true}", PAY, ""], [PAY, APPROVED], None),
        ([f"{BALANCE}, {PAY}", APPROVED], [f"{PAY}, {BALANCE}", APPROVED], None),
    ],
)
def test_a_tool_keeps_its_guards_wherever_it_moves(tmp_path, old, new, told):
    """Each side has the tools and guards of a workflow, and then any of its sub-workflow."""

    def reach(parts):
        for name, tools, guards in zip(
            ("workflow", "inner"), parts[::2], parts[1::2], strict=False
        ):
            (tmp_path / f"{name}.yaml").write_text(
                f"twincast: 1\nname: {name}-flow\nversion: 1.0.0\ndescription: D\nprompt: P\n"
                "model: {provider: openai-compatible, name: m, base_url: 'https://llm.example'}\n"
                f"tools: {{{tools}}}\nguards: [{guards}]\n"
            )
        return reach_of(load_snapshot(tmp_path).spec)

    found = widenings(reach(old), reach(new))
    assert told in "\n".join(found) if told else found == []


def test_a_caller_s_own_token_that_becomes_the_operator_s_is_wider(original, tmp_path):
    own = write(tmp_path / "own", ("SHOP: {secret: true}", "SHOP: {secret: true, scope: caller}"))
    old, new = (reach_of(load_snapshot(each).spec) for each in (own, original))
    assert "SHOP of the caller" in reach_text(old)
    assert widenings(old, new) == ["`SHOP` is now the operator's, where each caller had their own."]
    assert widenings(new, old) == []


def test_another_command_package_or_tool_of_a_server_is_wider():
    old, new = (load_snapshot(ROOT / "examples/support-desk").spec for _ in range(2))
    [call] = [tool["call_spec"] for tool in new["tools"] if tool["call_kind"] == "mcp"]
    call["tool"] = "set_time"
    call["server"]["env"] = [["LD_PRELOAD", {"kind": "text", "parts": ["a b.so"]}]]
    new["server_packages"]["pypi"] = ["mcp-server-time==9"]

    told = "\n".join(widenings(reach_of(old), reach_of(new)))

    assert "now starts `LD_PRELOAD='a b.so' mcp-server-time" in told
    assert "comes from mcp-server-time==9 from PyPI (before: mcp-server-time==2026" in told
    assert "can now call `set_time`" in told
