"""`publish --require-eval` takes only the packages that evaluation.json says have passed."""

import json
import shutil
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.evaluated import write_evaluation
from support.loopback import in_background
from typer.testing import CliRunner

from twincast.cli import app
from twincast.emit.build import build
from twincast.emit.evaluation_file import read_evaluation
from twincast.emit.reading import read_snapshot
from twincast.emit.release import read_built_files, read_release
from twincast.verify.report.verification import write_verification


class EmptyRegistry(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.command)
        self.send_error(404)

    do_POST = do_PUT = do_GET

    def log_message(self, *_):
        """Stay quiet."""


@pytest.fixture(scope="module")
def registry():
    with in_background(ThreadingHTTPServer(("127.0.0.1", 0), EmptyRegistry)) as server:
        yield server


@pytest.fixture
def verified(release, tmp_path):
    copy = read_release(shutil.copytree(release.folder, tmp_path / "dist"))
    write_verification(copy, read_built_files(copy), ok=True, findings={})
    return copy


@pytest.fixture
def publish(verified, registry):
    registry.asked = []
    url = f"http://127.0.0.1:{registry.server_port}/"
    arguments = ["publish", str(verified.folder), "--json"]
    arguments += ["--pypi", url, "--pypi-index", url, "--npm", url]
    # With these set, twine does not look into the user's keyring.
    env = {"TWINE_USERNAME": "nobody", "TWINE_PASSWORD": "not-a-real-password"}
    return lambda *options: CliRunner().invoke(app, [*arguments, *options], env=env)


def with_another(release, package):
    return write_evaluation(release, files={**release.hashes, package: "sha256:other"})


@pytest.mark.parametrize("options", [[], ["--dry-run"]], ids=str)
@pytest.mark.parametrize(
    ("prepare", "cause"),
    [
        (lambda _: None, "have not been evaluated"),
        (lambda it: write_evaluation(it).write_text('{"ok": tr'), "is not as `twincast eval`"),
        (lambda it: write_evaluation(it, ok="false"), "is not as `twincast eval`"),
        (lambda it: write_evaluation(it, format=2), "has format 2"),
        (lambda it: (it.folder / "evaluation.json").mkdir(), "Cannot read"),
        (lambda it: write_evaluation(it, spec_digest="sha256:other"), "the workflow has changed"),
        (lambda it: write_evaluation(it, files={}), "does not cover"),
        (lambda it: with_another(it, it.wheel_file), ".whl. Run"),
        (lambda it: with_another(it, it.tarball_file), ".tgz. Run"),
        (lambda it: write_evaluation(it, ok=False, reasons=["It is worse."]), "  It is worse."),
        (lambda it: write_evaluation(it, passed=0), "Only 0 of 8 cases passed"),
    ],
)
def test_a_refusal_comes_before_any_request(verified, publish, registry, prepare, cause, options):
    prepare(verified)
    done = publish("--require-eval", *options)
    error = json.loads(done.stdout)["error"]
    assert (done.exit_code, registry.asked) == (1, [])
    assert cause in error and "`twincast eval" in error
    assert error.endswith("Nothing was uploaded.")


@pytest.mark.parametrize(("ok", "options"), [(True, ["--require-eval"]), (False, [])])
def test_a_passed_record_will_do_and_none_is_read_unasked(verified, publish, ok, options):
    write_evaluation(verified, ok=ok, passed=7, min_pass=0.8)
    done = publish("--dry-run", *options)
    assert done.exit_code == 0, done.output


def test_adding_an_mcp_bundle_leaves_the_record_valid(verified):
    write_evaluation(verified)
    again = build(read_snapshot(verified.folder), verified.folder, mcpb=True)
    assert again.hashes != verified.hashes
    assert read_evaluation(again).ok
