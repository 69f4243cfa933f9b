"""The concierge's installed packages, each inside a small application, and their server."""

import json
import subprocess
from pathlib import Path

import pytest
from support.packages import ENGINES, installed_packages

from .hotel import KEY, Hotel

HERE = Path(__file__).parent
FUNCTIONS = ["find_guest", "book", "refund", "stamp"]


class Told(list):
    """The events of one job."""

    @property
    def result(self):
        assert self[-1]["type"] == "result", self[-1]
        return self[-1]["result"]

    @property
    def refusal(self):
        assert self[-1]["type"] == "refusal", self[-1]
        return self[-1]["message"]

    @property
    def deltas(self):
        """The text of each delta, and None for each reset."""
        return [event.get("text") for event in self if event["type"].startswith("text_")]

    @property
    def shown(self):
        deltas = [None, *self.deltas]
        return "".join(deltas[len(deltas) - deltas[::-1].index(None) :])


class Application:
    def __init__(self, process):
        self._process, self.told = process, Told()

    def start(self, input="Hello", by="on_event", tools=FUNCTIONS, options=(), **job):
        self.told = Told()
        self.say(
            json.dumps({"input": input, "by": by, "tools": tools, "options": dict(options), **job})
        )

    def say(self, line):
        self._process.stdin.write(line.encode() + b"\n")
        self._process.stdin.flush()

    def until(self, kind=None):
        """Reads up to an event of this type, or to the end of the job."""
        while (event := json.loads(self._process.stdout.readline())) is not None:
            self.told.append(event)
            if event["type"] == kind:
                break
        return self.told

    def run(self, *arguments, **job):
        self.start(*arguments, **job)
        return self.until()


@pytest.fixture(scope="package")
def packages():
    return installed_packages(HERE / "concierge")


@pytest.fixture(scope="package")
def hotel():
    with Hotel() as server:
        yield server
        server.shutdown()


@pytest.fixture(scope="package")
def variables(hotel, tmp_path_factory):
    return {
        "LLM_URL": hotel.url,
        "LLM_KEY": KEY,
        "HOTEL_URL": hotel.url,
        "TWINCAST_ALLOW_LOCAL": hotel.url.removeprefix("http://"),
        "TWINCAST_STATE_DIR": str(tmp_path_factory.mktemp("state") / "unused"),
    }


@pytest.fixture(scope="package")
def applications(packages, variables):
    installed = packages.installed
    commands = {
        "python": [installed.python, HERE / "driver.py"],
        "node": [installed.node, HERE / "driver.mjs", installed.npm_prefix],
    }
    settings = {"env": installed.environment(variables), "cwd": installed.workdir}
    settings |= dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    processes = {engine: subprocess.Popen(commands[engine], **settings) for engine in ENGINES}
    yield {engine: Application(process) for engine, process in processes.items()}
    for process in processes.values():
        process.kill()
        process.communicate()


@pytest.fixture(params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture
def application(applications, engine):
    return applications[engine]


@pytest.fixture
def other(applications, engine):
    return next(each for name, each in applications.items() if name != engine)


@pytest.fixture
def module(engine):
    """The value of `--tools`."""
    return str(HERE / ("lent.py" if engine == "python" else "lent.mjs"))
