"""The manual is true: its examples work, and what it names and links to exists."""

import ast
import json
import re
import shutil
import subprocess
from itertools import takewhile
from urllib.parse import unquote, urlsplit

import pytest
import typer
from ruamel.yaml import YAML
from support.manual import PAGES, ROOT, anchors, blocks, inline_code, links, name_of
from support.packages import installed_packages

from twincast.cli import app
from twincast.cli.init import init
from twincast.diagnostics import WorkflowError
from twincast.evaluate.dataset import read_cases
from twincast.snapshot import load_snapshot
from twincast.source.workflow import WorkflowFile
from twincast.verify.run.runner import run_from_source
from twincast.verify.scenario import Scenario, ToolReply
from twincast.verify.scenario.load import load_scenarios
from twincast_gateway.cli import app as gateway_app
from twincast_gateway.settings import Settings, SettingsFile
from twincast_runtime.serve.cli.arguments import COMMANDS

SHELL = ("sh", "console", "")
CHECKED = ("yaml", "json", "python", "js", "html", "csv", *SHELL)
ILLUSTRATIONS = ("text", "mermaid")
SURROUNDINGS = ROOT / "tests" / "manual"
INDEX = ROOT / "docs/index.md"
REFERENCE = ROOT / "docs/reference/workflow-reference.md"
TUTORIAL = ROOT / "docs/guides/tutorial.md"

each_page = pytest.mark.parametrize("page", PAGES, ids=name_of)


def each_block(*languages):
    return pytest.mark.parametrize("block", blocks(*languages), ids=lambda block: block.place)


def test_every_block_is_in_a_language_that_is_checked_or_is_an_illustration():
    assert [each.place for each in blocks() if each.language not in CHECKED + ILLUSTRATIONS] == []


@each_block("json")
def test_json_is_well_formed(block):
    json.loads(block.text)


# Workflows, scenarios and settings


def parsed(text_or_path):
    return YAML(typ="safe", pure=True).load(text_or_path)


def keys_of(model):
    return {field.alias or name for name, field in model.model_fields.items()}


def kind_of(example):
    """Workflows and scenarios share the keys `tools` and `judge`, but not what is under them."""
    keys = set(example) if isinstance(example, dict) else {None}
    if "cases" in keys:
        return "data set"
    entries = example.get("tools", {}).values() if keys <= keys_of(Scenario) else []
    has_replies = any(isinstance(each, list) or set(each) <= keys_of(ToolReply) for each in entries)
    if keys <= keys_of(WorkflowFile) and not has_replies:
        return "workflow"
    if keys <= keys_of(Scenario):
        return "scenario"
    if keys <= keys_of(Settings):
        return "settings"
    return pytest.fail("Start the block at the top level of its file.")


def write_merged(path, text, defaults):
    """Keeps the example's own text, so that it is read just as a user's copy would be."""
    missing = {key: value for key, value in defaults.items() if key not in parsed(text)}
    lines = [f"{key}: {json.dumps(value)}\n" for key, value in missing.items()]
    path.write_text(text + "".join(lines), "utf-8")
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = shutil.copytree(SURROUNDINGS, tmp_path_factory.mktemp("manual"), dirs_exist_ok=True)
    [template] = blocks("html")
    (folder / "report.html").write_text(template.text, "utf-8")
    return folder


@pytest.fixture(scope="module")
def surroundings():
    return parsed(SURROUNDINGS / "surroundings.yaml")


@pytest.fixture(scope="module")
def tutorial_folder(tmp_path_factory):
    """What `twincast init` writes, after the tutorial's edits."""
    folder = tmp_path_factory.mktemp("tutorial")
    init(folder)
    *edits, scenario, _ = blocks("yaml", pages=[TUTORIAL])
    workflow = folder / "workflow.yaml"
    write_merged(workflow, "".join(each.text for each in edits), parsed(workflow))
    (folder / "scenarios" / "second-attempt.yaml").unlink()
    (folder / "scenarios" / "late-order.yaml").write_text(scenario.text, "utf-8")
    return folder


def faults_of(workflow):
    try:
        return load_snapshot(workflow).warnings
    except WorkflowError as error:
        return error.diagnostics


def count_cases(file, workflow):
    warnings = []
    cases = list(read_cases(file, load_snapshot(workflow), None, warnings.extend))
    assert warnings == []
    return len(cases)


@each_block("csv")
def test_a_table_is_a_data_set(block, folder):
    (folder / "cases.csv").write_text(block.text, "utf-8")
    rows = len(block.text.splitlines()) - 1
    assert count_cases(folder / "cases.csv", folder / "surroundings.yaml") == rows


@each_block("yaml")
def test_a_yaml_example_is_accepted_without_a_warning(
    block, folder, surroundings, tutorial_folder, monkeypatch
):
    example, file = parsed(block.text), folder / "example.yaml"
    kind = kind_of(example)
    owner = {"docs/guides/tutorial.md": tutorial_folder}.get(
        block.page, folder / "surroundings.yaml"
    )
    if kind == "settings":
        for name in re.findall(r"\$\{(\w+)\}", block.text):
            monkeypatch.setenv(name, "a-value")
        settings = SettingsFile(write_merged(file, block.text, {})).current
        assert list(settings.workflows) == list(example.get("workflows", {}))
    elif kind == "data set":
        assert count_cases(write_merged(file, block.text, {}), owner) == len(example["cases"])
    elif kind == "scenario":
        write_merged(file, block.text, {"input": "Hello"})
        assert list(load_scenarios(load_snapshot(owner).spec, file)) == ["example"]
    else:
        left_out = {"judge", "model", "prompt"} if "graph" in example else {"judge"}
        defaults = {key: value for key, value in surroundings.items() if key not in left_out}
        if "graph" in example:
            # A tool that no node uses is warned of.
            used = re.findall(r"\w+", " ".join(re.findall(r"\btools?: .*", block.text)))
            defaults["tools"] = {
                key: tool for key, tool in defaults["tools"].items() if key in used
            }
        faults = faults_of(write_merged(file, block.text, {} if "name" in example else defaults))
        # The docs' MCP servers are not there to be asked for their tools.
        assert [str(each) for each in faults if each.code != "missing-lock"] == []


def test_the_tutorial_leads_from_init_to_a_scenario_that_passes(tutorial_folder):
    frozen = load_snapshot(tutorial_folder)
    [verdict] = run_from_source(frozen, load_scenarios(frozen.spec, tutorial_folder / "scenarios"))
    assert list(verdict.problems) == []


# Programs

# Goes after each program, on standard error, so that standard output is the program's alone.
SHOW_RESULT = {
    "python": "import json, sys; json.dump(result, sys.stderr)",
    "js": "console.error(JSON.stringify(result));",
}


@pytest.fixture(scope="module")
def described_workflows(folder, surroundings, tutorial_folder):
    """By page, the workflow whose packages its programs use."""
    [support_desk] = blocks("yaml", pages=[ROOT / "README.md"])
    [guard] = blocks("yaml", pages=[ROOT / "docs/guides/approvals.md"])
    [lending] = blocks("yaml", pages=[ROOT / "docs/guides/applications.md"])
    [streaming] = blocks("yaml", pages=[ROOT / "docs/guides/streaming.md"])
    unjudged = {key: value for key, value in surroundings.items() if key != "judge"}
    readme = write_merged(folder / "readme.yaml", support_desk.text, {})
    return {
        "README.md": readme,
        "docs/guides/approvals.md": write_merged(folder / "approvals.yaml", guard.text, unjudged),
        "docs/guides/applications.md": write_merged(
            folder / "lending.yaml", lending.text, unjudged
        ),
        "docs/guides/streaming.md": write_merged(
            folder / "streaming.yaml", streaming.text, unjudged
        ),
        "docs/reference/packages.md": readme,
        "docs/guides/tutorial.md": tutorial_folder,
    }


def run_program(block, installed, variables, typed):
    program = block.text + SHOW_RESULT[block.language]
    if block.language == "python":
        command = [installed.python, "-c", program]
    else:
        command = [installed.node, "--input-type=module", "--eval", program]
    return subprocess.run(
        command,
        cwd=installed.npm_prefix,
        env=installed.environment(variables),
        input=typed,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )


@each_block("python", "js")
def test_a_program_does_what_its_page_says_with_the_package_described_there(
    block, described_workflows
):
    case = parsed(SURROUNDINGS / "programs.yaml")[block.page]
    expected = case[block.language]
    packages = installed_packages(described_workflows[block.page])
    with packages.playing(case["scenario"]) as (variables, take):
        finished = run_program(block, packages.installed, variables, expected.get("typed", ""))
    assert finished.returncode == 0, finished.stderr
    assert finished.stdout == expected["prints"]

    result = json.loads(finished.stderr)
    assert {field: result[field] for field in case["result"]} == case["result"]
    sent = {step: len(requests) for step, requests in take.requests.items()}
    assert sent == dict.fromkeys(case["steps"], expected["runs"])
    for request in take.requests[case["steps"][0]]:
        assert json.loads(request.body)["messages"][-1]["content"] == case["scenario"]["input"]


# Commands


def options_by_command(words, command):
    """Such as `("twincast", "build")`, for a Typer command and those below it."""
    names = [name for each in command.params for name in (*each.opts, *each.secondary_opts)]
    options = {words: {"--help", *filter(OPTION.fullmatch, names)}}
    for name, below in getattr(command, "commands", {}).items():
        options |= options_by_command((*words, name), below)
    return options


OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
OPTIONS = {
    **options_by_command(("twincast",), typer.main.get_command(app)),
    **options_by_command(("twincast-gateway",), typer.main.get_command(gateway_app)),
    ("PACKAGE",): {"--help", "--version"},
    **{("PACKAGE", each.name): {option.name for option in each.options} for each in COMMANDS},
}
GROUPS = {words[:-1] for words in OPTIONS}
PACKAGE = re.compile(r"^(support-desk|ticket-summary|clinic)(?= )")
OPTIONS_OF_OTHER_PROGRAMS = {
    "--allow-http",
    "--check",
    "--enable-auto-tool-choice",
    "--jinja",
    "--quick",
    "--tool-call-parser",
}


def command_lines(page):
    """In a console block, the lines without a prompt are output."""
    lines = inline_code(page)
    for block in blocks(*SHELL, pages=[page]):
        typed = block.text.replace("\\\n", " ").splitlines()
        if block.language == "console":
            typed = [line.removeprefix("$ ") for line in typed if line.startswith("$ ")]
        lines += [line.partition(" #")[0].strip() for line in typed]
    return lines


def unknown_parts(line):
    words = PACKAGE.sub("PACKAGE", line).split()
    command = tuple(words[:1])
    if OPTION.match(line):
        return set(OPTION.findall(line)).difference(*OPTIONS.values(), OPTIONS_OF_OTHER_PROGRAMS)
    if command not in OPTIONS:
        return set()
    for word in takewhile(re.compile("[a-z]+").fullmatch, words[1:]):
        if command not in GROUPS:
            break
        command = (*command, word)
        if command not in OPTIONS:
            return {word}
    return set(OPTION.findall(line)) - OPTIONS[command]


@each_page
def test_the_commands_and_options_on_a_page_exist(page):
    assert {line: parts for line in command_lines(page) if (parts := unknown_parts(line))} == {}


def test_every_command_and_option_of_twincast_and_of_a_package_is_documented():
    text = "\n".join(line for page in PAGES for line in command_lines(page))
    ours = {words: each for words, each in OPTIONS.items() if words[0] != "twincast-gateway"}
    commands = [" ".join(words).replace("PACKAGE", "support-desk") for words in ours]
    assert [each for each in commands if each not in text] == []
    assert set().union(*ours.values()) - set(OPTION.findall(text)) == set()


@each_page
def test_the_tasks_and_scripts_on_a_page_exist(page):
    text = "\n".join(command_lines(page))
    tasks = re.findall(r"^def (\w+)\(session", (ROOT / "noxfile.py").read_text("utf-8"), re.M)
    assert set(re.findall(r"noxw -s (\w+)", text)) <= set(tasks)
    paths = re.findall(r"(?<![\w/])(?:tests|tasks|examples|shared-fixtures)/[a-z_/.-]+(?!\w)", text)
    assert [each for each in paths if not (ROOT / each).exists()] == []


# Diagnostics and links

# In the code that reports diagnostics, every other hyphenated literal is taken for a code.
NOT_A_CODE = re.compile(
    r"(utf|latin|content|transfer|accept|twincast|openai|anthropic|x)-.*|(api|idempotency)-key|support-desk"
    r"|date-time|json-(patch|seq)"
)


def codes_in(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        match node:
            case ast.Call(func=ast.Name("_unknown"), args=[_, ast.Constant(noun), *_]):
                yield f"unknown-{noun}"
            case ast.Constant(str(text)) if re.fullmatch(r"[a-z]+(-[a-z0-9]+)+", text):
                if not NOT_A_CODE.fullmatch(text):
                    yield text


def test_the_reference_lists_exactly_the_codes_that_the_compiler_reports():
    globs = ("source/**/*.py", "freeze/**/*.py", "lock/*.py", "verify/scenario/load.py")
    globs += ("evaluate/dataset/*.py",)
    paths = [path for glob in globs for path in (ROOT / "compiler/src/twincast").glob(glob)]
    table = REFERENCE.read_text("utf-8").partition("## Diagnostics")[2]
    first_column = " ".join(re.findall(r"^\|(.*?)\|", table, re.M))
    documented = set(re.findall("`(.*?)`", first_column))
    assert {code for path in paths for code in codes_in(path)} == documented


def leads_nowhere(page, link):
    address = urlsplit(link)
    if address.scheme:
        return False
    target = page.parent / unquote(address.path) if address.path else page
    if not target.exists():
        return True
    return bool(address.fragment) and unquote(address.fragment) not in anchors(target)


@each_page
def test_the_links_on_a_page_lead_somewhere(page):
    assert [link for link in links(page) if leads_nowhere(page, link)] == []


def test_the_index_links_every_page():
    linked = {(INDEX.parent / urlsplit(link).path).resolve() for link in links(INDEX)}
    assert [name_of(page) for page in PAGES if page != INDEX and page.resolve() not in linked] == []
