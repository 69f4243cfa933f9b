"""From starting a process to its answer: each package's `run`, a bare script and the peers.

A run is three model turns and two HTTP tool calls. Every run must print the right answer, and a
package must send just what the bare script sends.
"""

from functools import partial

from support.packages import installed_packages

from twincast.verify.run.environments.install import ENGINES, Engine, Installed

from .instant_server import ANSWER, QUESTION, InstantServer, Request, check_requests, instant_server
from .measuring import Cost, interleave, measure, print_ratios
from .peers import FLOOR, TWINCAST, WORKFLOW, contenders


def main(rounds: int) -> None:
    installed = installed_packages(WORKFLOW).installed
    with instant_server() as server:
        for engine in ENGINES:
            print(f"{engine} {installed.versions[engine]}", flush=True)
            print_ratios(compare(installed, engine, server, rounds), floor=FLOOR)


def compare(
    installed: Installed, engine: Engine, server: InstantServer, rounds: int
) -> dict[str, Cost]:
    entrants = contenders(engine, server)
    if engine == "node":
        ours = entrants[TWINCAST]
        uncached = ours.environment | {"NODE_DISABLE_COMPILE_CACHE": "1"}
        entrants[f"{TWINCAST}, no bytecode"] = ours._replace(environment=uncached)
    sent: dict[str, list[Request]] = {}

    def run(name: str) -> Cost:
        interpreter, script, environment = entrants[name]
        command = [str(interpreter), str(script)]
        if name.startswith(TWINCAST):
            command = [*installed.command(engine), "run"]
        output, cost = measure([*command, QUESTION], environment, installed.workdir)
        assert output.strip() == ANSWER, f"{name} printed {output!r}"
        sent[name] = server.take_requests()
        check_requests(sent[name], runs=1)
        return cost

    costs = interleave({name: partial(run, name) for name in entrants}, rounds)
    assert sent[TWINCAST] == sent[FLOOR], f"{sent[TWINCAST]}\ndiffers from\n{sent[FLOOR]}"
    return costs
