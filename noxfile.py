"""Every task of the project. `./noxw` runs lint, types, docs and tests; `-l` lists them all."""

import os
import sys
from pathlib import Path

import nox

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
    f"tests/{each}" for each in ("fuzz", "faults", "interpreters", "applications", "evaluation")
]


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


@nox.session
def tests(session: nox.Session) -> None:
    """Run the tests that `stress` leaves. With arguments after `--`, pytest alone."""
    use_twincast(session, "test")
    use_node_packages(session, LAYERS)
    others = [*PARALLEL, *(f"--ignore={folder}" for folder in STRESS)]
    session.run("pytest", *(session.posargs or others))
    if not session.posargs:
        npm(session, "test")


@nox.session
def stress(session: nox.Session) -> None:
    """Run the seeded fuzzers, and the tests of broken peers, code, applications and `eval`."""
    use_twincast(session, "test")
    session.run("pytest", *STRESS, *PARALLEL)


@nox.session
def interpreters(session: nox.Session) -> None:
    """Build the interpreters of code steps into interpreters/dist, or take them from the cache."""
    use_node(session)
    session.install("--requirement", "interpreters/requirements.txt")
    session.run("python", "-m", "tasks.interpreters")


@nox.session
def demo(session: nox.Session) -> None:
    """Build the example, install both packages and show that they agree. Needs no key."""
    use_twincast(session, "examples")
    session.run("twincast", "verify", "examples/support-desk")


@nox.session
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


@nox.session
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
    """Install twincast from its wheel, its sdist and git; run init, build and verify with each."""
    session.install("--group", "package")
    use_node(session)
    session.run("python", "tasks/fresh_install.py")


@nox.session
def bench(session: nox.Session) -> None:
    """Measure speed, memory and size."""
    use_twincast(session, "test")
    session.run("python", "tests/benchmarks/run.py", *session.posargs)


@nox.session
def services(session: nox.Session) -> None:
    """Test against real MCP servers, OpenSearch, an OAuth issuer and MCP's conformance suite."""
    use_twincast(session, "test", "services")
    session.run("pytest", *(session.posargs or ["tests/services", *PARALLEL]))


@nox.session
def live(session: nox.Session) -> None:
    """Ask both installed packages about an order, with a real local model."""
    use_twincast(session, "test")
    session.run("pytest", "tests/live", "--capture=no", *session.posargs)


@nox.session
def evaluation(session: nox.Session) -> None:
    """Evaluate the support desk with a real local model: unchanged, and with a worse prompt."""
    use_twincast(session, "test")
    session.run("python", "tests/live/evaluation.py", *session.posargs)


@nox.session
def release(session: nox.Session) -> None:
    """Publish to a real pypiserver and Verdaccio on loopback, and install from them."""
    use_twincast(session, "test", "services")
    session.run("pytest", *(session.posargs or ["tests/release"]))


@nox.session
def airgap(session: nox.Session) -> None:
    """Install a bundle in a network namespace that has only loopback, and use both packages."""
    use_twincast(session, "test", "services")
    session.run("pytest", *(session.posargs or ["tests/airgap"]))


@nox.session
def fuzz(session: nox.Session) -> None:
    """Compare the engines on generated workflows and replies, at length."""
    use_twincast(session, "test")
    session.run("python", "tests/fuzz/run.py", *session.posargs)


@nox.session
def drift(session: nox.Session) -> None:
    """Plant one-line differences in either engine, and count those that the tests catch."""
    use_twincast(session, "test")
    session.run("python", "tests/drift/run.py", *session.posargs)


@nox.session
def matrix(session: nox.Session) -> None:
    """Run the shared scenarios on Python 3.11 to 3.13 and Node 20, 22 and 24."""
    use_twincast(session, "test")
    session.run("python", "tests/matrix/run.py", *session.posargs)


@nox.session
def programs(session: nox.Session) -> None:
    """Run 1,000 generated code steps in both packages, on each supported Python and Node."""
    use_twincast(session, "test")
    session.run("python", "tests/matrix/programs.py", *session.posargs)


@nox.session
def docker_agents(session: nox.Session) -> None:
    """Import each docker-agent file in the folder that is named, and count those that pass."""
    use_twincast(session, "test")
    session.run("python", "tests/suites/docker_agent.py", *session.posargs)


@nox.session
def report(session: nox.Session) -> None:
    """Start examples/carrier-report: its database, its MCP facade and the gateway's console."""
    use_twincast(session, "test", "services")
    session.run("python", "examples/carrier-report/start.py", *session.posargs)


def use_twincast(session: nox.Session, *groups: str) -> None:
    """Install the checkout with the named dependency groups, and build what it packages."""
    session.install("--editable", ".[documents,gateway]", *(f"--group={group}" for group in groups))
    use_node_packages(session)
    npm(session, "run", "build")
    interpreters(session)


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
