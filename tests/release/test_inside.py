"""Registries that are slow to list, that a scope names, or that lie inside a closed network."""

import json
import shutil
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from services.registries import PASSWORD, USER, running_pypiserver
from support.loopback import in_background


class Scanning(BaseHTTPRequestHandler):
    """Stands before Verdaccio, and holds an upload back for `looks` reads, as npm's scan does."""

    def do_GET(self):
        server = self.server
        server.looks -= bool(server.held)
        if server.held and server.looks < 0:
            self._forward("PUT", *server.held)
            server.held = None
        answer = self._forward("GET", self.path, None)
        self._answer(answer.status_code, answer.content)

    def do_PUT(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        self.server.uploads += 1
        if self.server.held:
            self._answer(409, b'{"error": "Cannot publish over previously staged version."}')
        else:
            self.server.held = self.path, body
            self._answer(202, b"{}")

    def _forward(self, method, path, body):
        headers = {"content-type": "application/json", "host": self.headers["host"]}
        url, auth = self.server.behind + path[1:], (USER, PASSWORD)
        return httpx.request(method, url, content=body, headers=headers, auth=auth, trust_env=False)

    def _answer(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def scanning(publisher):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Scanning)
    server.behind, server.held, server.looks, server.uploads = publisher.npm.url, None, 1000, 0
    with in_background(server):
        yield server


def test_a_version_that_npm_is_scanning_is_waited_for_and_not_sent_again(
    publisher, passed, scanning, tmp_path
):
    release, place = passed("scanned", "1.0.0"), f"//127.0.0.1:{scanning.server_port}/"
    arguments = [*publisher.arguments(release.folder), "--npm", f"http:{place}", "--json"]

    def publish(minutes, machine):
        env = {
            f"npm_config_{place}:_authToken": "any",
            "TWINCAST_CACHE_DIR": str(tmp_path / machine),
        }
        done = publisher.invoke(*arguments, "--wait", minutes, env=env)
        assert "accepted, not yet listed" in done.stderr
        return json.loads(done.stdout)

    for machine, uploads in [("one", 1), ("one", 1), ("another", 2)]:
        report = publish(0, machine)
        assert f"Accepted, not yet listed: {release.tarball_file} on npm." in report["error"]
        assert (report["files"][0]["state"], scanning.uploads) == ("accepted", uploads)

    scanning.looks = 2
    assert publish(5, "one")["ok"] and scanning.uploads == 2
    assert publisher.stored()[release.tarball_file] == release.tarball.read_bytes()


def test_the_engine_goes_to_the_registry_of_the_package_s_scope(publisher, passed, scanning):
    release = passed("scoped", "1.0.0", package="{npm: '@acme/scoped', engine: dependency}")
    place = f"//127.0.0.1:{scanning.server_port}/"
    # The default registry is one that takes no npm package.
    env = {
        "npm_config_registry": publisher.pypi.url,
        "npm_config_@acme:registry": f"http:{place}",
        f"npm_config_{place}:_authToken": "any",
    }

    done = publisher.invoke(
        "publish", release.folder, "--with-engine", "--dry-run", "--json", env=env
    )

    assert done.exit_code == 0, done.output
    files = [each for each in json.loads(done.stdout)["files"] if each["file"].endswith(".tgz")]
    assert [each["registry"] for each in files] == [f"http:{place}"] * 2


def test_a_bundle_fills_an_empty_index_with_its_dependencies(publisher, workflow, tmp_path):
    folder = workflow("filled", "1.0.0")
    assert publisher.invoke("verify", folder, "--explore=0").exit_code == 0
    assert publisher.invoke("bundle", folder / "dist", "--out", tmp_path / "b.zip").exit_code == 0
    shutil.unpack_archive(tmp_path / "b.zip", tmp_path / "bundle")

    with running_pypiserver(tmp_path, guarded="update") as index:
        inside = {"UV_DEFAULT_INDEX": f"{index.url}simple", "UV_CACHE_DIR": str(tmp_path / "uv")}
        inside |= {"UV_INDEX_URL": inside["UV_DEFAULT_INDEX"]}
        arguments = [*publisher.arguments(tmp_path / "bundle/dist"), "--pypi", index.url]
        refused = publisher.invoke(*arguments, env=inside)
        assert "add --with-dependencies" in refused.stderr and index.stored() == {}
        assert refused.stderr.endswith("Nothing was uploaded.\n")

        filled = publisher.invoke(*arguments, "--with-dependencies", env=inside)
        assert filled.exit_code == 0, filled.output

        # This time the wheel is installed from the index, and the zip stands for the folder.
        again = publisher.invoke("publish", tmp_path / "b.zip", *arguments[2:], env=inside)
        assert again.exit_code == 0, again.output
        carried = {path.name for path in tmp_path.glob("bundle/*/*.whl")}
        assert [name.partition("-")[0] for name in carried - index.stored().keys()] == ["pip"]
