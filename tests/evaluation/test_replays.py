"""Each shared scenario, run live on one package and replayed on the other, shows no difference."""

import asyncio

import pytest
from support.packages import ENGINES, WORKFLOWS, installed_packages

from twincast.evaluate.case import Case
from twincast.evaluate.running.pair import Attempt, started_pair
from twincast.evaluate.running.tools import Permissions
from twincast.evaluate.version import version_of
from twincast.verify.mock.server import MockServer
from twincast.verify.run.routes.source import scripted_functions
from twincast.verify.scenario.load import load_scenarios

GIVEN = {"input", "history", "state", "files", "caller", "now", "approve"}
NAMES = ["blocks", "files-graph", "fallbacks", "handoffs", "harness", "host-functions", "nested"]


@pytest.mark.parametrize("name", NAMES)
def test_a_live_run_replays_equal_and_its_calls_are_those_of_its_result(name, tmp_path):
    packages = installed_packages(WORKFLOWS / name)
    scenarios = load_scenarios(packages.frozen.spec, WORKFLOWS / name / "scenarios")
    quick = {name: each for name, each in scenarios.items() if is_like_a_case(each)}

    runs = asyncio.run(run_all(packages, quick, tmp_path))

    assert len(runs) >= 2
    for name, run in runs.items():
        result, expected = run["result"], quick[name].expect.stop_reason
        assert run["difference"] is None, name
        assert expected in (None, result["stop_reason"]), name
        calls = [{"name": call["name"], "status": call["status"]} for call in run["calls"]]
        assert calls == result["tools_used"], name
        assert all(("value" in call) == (call["status"] == "ok") for call in run["calls"]), name
        made = [call for call in run["calls"] if call["status"] in ("ok", "error")]
        assert None not in [call["args"] for call in made], name


def is_like_a_case(scenario):
    """One quick turn, with the usual variables, that nobody cancels."""
    is_cancelled = any(reply.fault == "cancel" for _, reply in scenario.replies())
    has_setting = scenario.earlier or scenario.env or scenario.session
    return not (scenario.may_wait() or is_cancelled or has_setting)


async def run_all(packages, scenarios, folder):
    spec, runs = packages.frozen.spec, {}
    with MockServer(spec) as mock:
        variables = mock.variables(next(iter(scenarios.values())), scripted=True)
        version = version_of(packages.frozen, variables, (), writes=True)
        permissions = Permissions(True, scripted_functions(spec, variables))
        environ = packages.installed.environment(variables)
        async with started_pair(version, packages.installed, permissions, environ) as pair:
            for number, (name, scenario) in enumerate(scenarios.items()):
                case = Case(id=name, line=1, **scenario.model_dump(include=GIVEN))
                attempt = Attempt(
                    case, ENGINES[number % 2], folder / f"{number}.jsonl", scenario.seed
                )
                with mock.play(scenario):
                    runs[name] = (await pair.run(attempt)).run
    return runs
