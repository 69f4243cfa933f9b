"""Every task of the project. `./noxw` runs lint, types, docs and tests; `-l` lists them all."""

import functools
import hashlib
import os
import sys
from collections.abc import Callable
from pathlib import Path

import nox
from uv import find_uv_bin

# nox loads this file by its path, without putting its folder on the import path.
sys.path.insert(0, str(Path(__file__).parent))

from tasks.node import packages_are_current, path_with_node

nox.options.default_venv_backend = "uv"
nox.options.reuse_venv = "yes"
nox.options.sessions = ["lint", "types", "docs", "tests"]

NODE_RUNTIME = Path("node-runtime")
LAYERS = Path("tasks", "layers")
MANUAL = Path("tasks", "manual")
PARALLEL = ["--numprocesses=2", "--dist=loadfile"]
STRESS = [
    "tests/fuzz",
    "tests/mutants",
    "tests/faults",
    "tests/interpreters",
    "tests/applications",
    "tests/evaluation",
    "tests/compatibility",
    "tests/packaging/test_bundlers.py",
    "tests/runs/test_computing.py",
    "tests/test_supervise.py",
]


def shared_session(task: Callable[[nox.Session], None]) -> object:
    """Like `nox.session`, in one environment for all such sessions.

    Each would otherwise install the same packages, and compile the same bytecode.
    """

    @functools.wraps(task)
    def run(session: nox.Session) -> None:
        use_shared_environment(session)
        task(session)

    return nox.session(python=False)(run)


@nox.session
def lint(session: nox.Session) -> None:
    """Check style and the layers of imports. `-- --fix` corrects what it can."""
    session.install("--group", "lint")
    use_node_packages(session)
    fix = "--fix" in session.posargs
    session.run("ruff", "check", "--fix" if fix else "--no-fix")
    session.run("ruff", "format", *([] if fix else ["--check"]))
    biome = NODE_RUNTIME / "node_modules/@biomejs/biome/bin/biome"
    options = ["--write"] if fix else []
    session.run("node", biome, "check", "--error-on-warnings", *options, external=True)
    sources = os.pathsep.join(f"{part}/src" for part in ("compiler", "gateway", "python-runtime"))
    session.run("lint-imports", "--no-cache", "--no-logo", env={"PYTHONPATH": sources})
    use_node_packages(session, LAYERS)
    npm(session, "run", "check", folder=LAYERS)


@nox.session
def types(session: nox.Session) -> None:
    """Check types with mypy --strict and tsc."""
    session.install("--editable", ".[documents,gateway]", "--group", "types")
    use_node_packages(session)
    session.run("mypy", "--num-workers=2")
    npm(session, "exec", "--no", "tsc")
    npm(session, "exec", "--no", "tsc", "--", "--project", "../compiler/report-page")


@nox.session
def docs(session: nox.Session) -> None:
    """Build the manual into build/manual. A broken link or a page not in the index fails it."""
    session.install("--group", "docs")
    use_node_packages(session, MANUAL)
    # A page that has not changed may link to one that has, so all are read again.
    options = ["--fail-on-warning", "--fresh-env", "--quiet", "--conf-dir", str(MANUAL)]
    session.run(
        "sphinx-build", *options, "--doctree-dir", session.create_tmp(), ".", "build/manual"
    )
    session.log("Open build/manual/docs/index.html")


@shared_session
def tests(session: nox.Session) -> None:
    """Run the tests that `stress` leaves. With arguments after `--`, pytest alone."""
    use_twincast(session, "test")
    use_node_packages(session, LAYERS)
    others = [*PARALLEL, *(f"--ignore={path}" for path in STRESS)]
    session.run("pytest", *(session.posargs or others))
    if not session.posargs:
        npm(session, "test")


@shared_session
def stress(session: nox.Session) -> None:
    """Run the seeded fuzzers, and test broken peers, code, applications, `eval` and upgrades."""
    use_twincast(session, "test")
    session.run("pytest", *STRESS, *PARALLEL)


@nox.session
def interpreters(session: nox.Session) -> None:
    """Build the interpreters of code steps into interpreters/dist, or take them from the cache."""
    use_node(session)
    pip_install(session, "--requirement", "interpreters/requirements.txt")
    session.run("python", "-m", "tasks.interpreters")


@shared_session
def demo(session: nox.Session) -> None:
    """Build the example, install both packages and show that they agree. Needs no key."""
    use_twincast(session, "examples")
    session.run("twincast", "verify", "examples/support-desk")


@shared_session
def suites(session: nox.Session) -> None:
    """Run the official JSON Schema suite: `-- FOLDER`."""
    if len(session.posargs) != 1:
        session.error("Name the folder that holds json-schema/: ./noxw -s suites -- FOLDER")
    folder = Path(session.invoked_from, session.posargs[0])
    use_twincast(session, "test")
    session.run("python", "tests/suites/json_schema.py", folder / "json-schema")


@nox.session
def openapi(session: nox.Session) -> None:
    """Compile OpenAPI documents, and validate what both packages send: `-- FOLDER`."""
    if not session.posargs:
        session.error("Name the folder that holds the documents: ./noxw -s openapi -- FOLDER")
    folder, *options = session.posargs
    use_twincast(session, "test", "openapi")
    session.run("python", "tests/suites/openapi.py", Path(session.invoked_from, folder), *options)


@shared_session
def dify(session: nox.Session) -> None:
    """Compare imported Dify workflows with Dify's engine. `-- FOLDER` measures public exports."""
    use_twincast(session, "test")
    if session.posargs and not session.posargs[0].startswith("-"):
        folder, *options = session.posargs
        script = "tests/suites/dify_exports.py"
        session.run("python", script, Path(session.invoked_from, folder), *options)
    else:
        session.run("pytest", "tests/dify", *session.posargs)


@nox.session
def install(session: nox.Session) -> None:
    """Install twincast's wheel and follow the tutorial. `-- --all` adds the sdist and git."""
    session.install("--group", "package")
    use_node(session)
    session.run("python", "tasks/fresh_install.py", *session.posargs)


@shared_session
def bench(session: nox.Session) -> None:
    """Measure speed, memory and size."""
    use_twincast(session, "test")
    session.run("python", "tests/benchmarks/run.py", *session.posargs)


@nox.session
def downloads(session: nox.Session) -> None:
    """Fetch the programs and the model that tests would otherwise fetch at their first use."""
    session.install("filelock")
    use_node(session)
    session.run("python", "-m", "tests.services.downloads")


@shared_session
def services(session: nox.Session) -> None:
    """Test against real MCP servers, OpenSearch, an OAuth issuer and MCP's conformance suite."""
    use_twincast(session, "test", "services")
    session.run("pytest", *(session.posargs or ["tests/services", *PARALLEL]))


@shared_session
def live(session: nox.Session) -> None:
    """Ask both installed packages about an order, with a real local model."""
    use_twincast(session, "test")
    session.run("pytest", "tests/live", "--capture=no", *session.posargs)


@shared_session
def evaluation(session: nox.Session) -> None:
    """Evaluate the support desk with a real local model: unchanged, and with a worse prompt."""
    use_twincast(session, "test")
    session.run("python", "tests/live/evaluation.py", *session.posargs)


@shared_session
def release(session: nox.Session) -> None:
    """Publish to a real pypiserver and Verdaccio on loopback, and install from them."""
    use_twincast(session, "test", "services")
    session.run("pytest", *(session.posargs or ["tests/release"]))


@shared_session
def airgap(session: nox.Session) -> None:
    """Install a bundle in a network namespace that has only loopback, and use both packages."""
    use_twincast(session, "test", "services")
    session.run("pytest", *(session.posargs or ["tests/airgap"]))


@shared_session
def fuzz(session: nox.Session) -> None:
    """Compare the engines on generated workflows and replies, at length."""
    use_twincast(session, "test")
    session.run("python", "tests/fuzz/run.py", *session.posargs)


@shared_session
def drift(session: nox.Session) -> None:
    """Plant one-line differences in either engine, and count those that the tests catch."""
    use_twincast(session, "test")
    session.run("python", "tests/drift/run.py", *session.posargs)


@shared_session
def mutants(session: nox.Session) -> None:
    """Draw mutants of both engines at random, and count those that comparing the twins catches."""
    use_twincast(session, "test")
    use_node_packages(session, Path("tests", "mutants", "stryker"))
    session.run("python", "tests/mutants/run.py", *session.posargs)


@shared_session
def matrix(session: nox.Session) -> None:
    """Run the shared scenarios on Python 3.11 to 3.13 and Node 20, 22 and 24."""
    use_twincast(session, "test")
    session.run("python", "tests/matrix/run.py", *session.posargs)


@shared_session
def programs(session: nox.Session) -> None:
    """Run 1,000 generated code steps in both packages, on each supported Python and Node."""
    use_twincast(session, "test")
    session.run("python", "tests/matrix/programs.py", *session.posargs)


@shared_session
def docker_agents(session: nox.Session) -> None:
    """Import each docker-agent file in the folder that is named, and count those that pass."""
    use_twincast(session, "test")
    session.run("python", "tests/suites/docker_agent.py", *session.posargs)


@shared_session
def report(session: nox.Session) -> None:
    """Start examples/carrier-report: its database, its MCP facade and the gateway's console."""
    use_twincast(session, "test", "services")
    session.run("python", "examples/carrier-report/start.py", *session.posargs)


def use_twincast(session: nox.Session, *groups: str) -> None:
    """Install the checkout with the named dependency groups, and build what it packages."""
    # uv always installs a checkout anew, which would take it from under a session that is running.
    folder = Path(str(session.env["VIRTUAL_ENV"]))
    stamps = [folder / f"{group}-{setup_digest()}" for group in groups]
    if not all(stamp.exists() for stamp in stamps):
        options = [f"--group={group}" for group in groups]
        pip_install(session, "--editable", ".[documents,gateway]", *options)
        for stamp in stamps:
            stamp.touch()
    use_node_packages(session)
    npm(session, "run", "build")
    interpreters(session)


def use_shared_environment(session: nox.Session) -> None:
    folder = session.cache_dir.resolve() / "environment"
    stamp = folder / setup_digest()
    if not stamp.exists():
        create = ["venv", "--quiet", "--clear", "--python", sys.executable, str(folder)]
        session.run_install(find_uv_bin(), *create, external=True)
        stamp.touch()
    session.env.update(VIRTUAL_ENV=str(folder), UV_PYTHON=str(folder))
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    os.environ["PATH"] = f"{programs}{os.pathsep}{os.environ['PATH']}"


def setup_digest() -> str:
    """It changes with the interpreter, the dependencies and the version."""
    files = ("pyproject.toml", "python-runtime/src/twincast_runtime/version.py")
    parts = [sys.base_prefix.encode(), *(Path(file).read_bytes() for file in files)]
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


def pip_install(session: nox.Session, *arguments: str) -> None:
    """`session.install` takes only an environment that nox made."""
    session.run_install(find_uv_bin(), "pip", "install", "--quiet", *arguments, external=True)


def use_node_packages(session: nox.Session, folder: Path = NODE_RUNTIME) -> None:
    use_node(session)
    if not packages_are_current(folder):
        npm(session, "ci", "--include=dev", "--no-audit", "--no-fund", folder=folder)


def use_node(session: nox.Session) -> None:
    """nox finds programs on its own PATH, so that is the one to change."""
    try:
        os.environ["PATH"] = path_with_node(session.cache_dir / "node")
    except RuntimeError as error:
        session.error(error)


def npm(session: nox.Session, *arguments: str, folder: Path = NODE_RUNTIME) -> None:
    with session.chdir(folder):
        session.run("npm", *arguments, external=True)
