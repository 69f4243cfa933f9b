"""An npm registry, read and written through npm, so that all of the user's settings apply."""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from packaging.version import InvalidVersion, Version

from twincast.folders import temporary_folder
from twincast.verify.run.environments.interpreters import find_node, find_npm
from twincast.verify.run.environments.processes import run_captured

from .registry import (
    AcceptedEarlierError,
    ListedFile,
    PublishError,
    checked_url,
    title,
    without_credentials,
)

_SECONDS = 600
# A failure is reported at once, since running again is safe.
_OPTIONS = ("--ignore-scripts", "--no-update-notifier", "--fetch-retries=0")
# What npmjs.com answers to a version that it is still scanning.
_HELD_BACK = "previously staged version"


class NpmRegistry:
    """The `Registry` for tarballs."""

    kind = "npm"

    def __init__(self, url: str | None, name: str, *, may_prompt: bool) -> None:
        """`name` is the package's, whose scope may have a registry of its own."""
        url = checked_url("--npm", url)
        self._npm = find_npm(find_node())
        self._may_prompt = may_prompt and sys.stdin.isatty() and sys.stdout.isatty()
        scope, is_scoped, _ = name.partition("/")
        # A scope's registry in .npmrc would win over --registry.
        keys = [f"{scope}:registry", "registry"] if is_scoped else ["registry"]
        self._options = list(_OPTIONS)
        url = url or self._configured(keys)
        # So a package of another scope, as the engine is, goes to the same address.
        self._options += [f"--{key}={url}" for key in keys if url]
        self.address = without_credentials(url or "the address in .npmrc")

    def files(self, name: str) -> list[ListedFile]:
        answer = self._ask("view", name, "versions")
        match answer:
            case {"error": {"code": "E404"}}:
                return []
            case None:
                raise PublishError(
                    f"{title(self)} has {name} with no `latest` tag, so npm cannot list its "
                    f"versions. Set one with `npm dist-tag add {name}@VERSION latest`."
                )
        self._check(answer, "cannot be read")
        stem = name.removeprefix("@").replace("/", "-")
        found = []
        for version in [answer] if isinstance(answer, str) else answer:
            with suppress(InvalidVersion):  # twincast has written no such version.
                found.append(
                    ListedFile(f"{stem}-{version}.tgz", Version(version), f"{name}@{version}")
                )
        return found

    def download(self, listed: ListedFile) -> bytes:
        with temporary_folder() as folder:
            answer = self._ask("pack", listed.locator, f"--pack-destination={folder}")
            self._check(answer, "cannot be read")
            for tarball in folder.iterdir():
                return tarball.read_bytes()
        raise PublishError(f"npm did not download {listed.locator}. Is `dry-run` set in .npmrc?")

    def sign_in(self) -> bool:
        """Trusted publishing happens inside `npm publish`, so nothing can be tried before it."""
        return True

    def upload(self, path: Path, tag: str) -> None:
        arguments = ["publish", str(path.resolve()), f"--tag={tag}"]
        if not self._may_prompt:
            self._check(self._ask(*arguments), f"did not take {path.name}")
        # npm asks for a second factor only when it has the terminal.
        elif subprocess.run([self._npm, *arguments, *self._options, "--loglevel=warn"]).returncode:
            raise PublishError(f"{title(self)} did not take {path.name}: npm says why above.")

    def _configured(self, keys: list[str]) -> str | None:
        """None if npm keeps the address to itself, as it does one that holds a password."""
        answers = (self._run("config", "get", key).stdout.strip() for key in keys)
        return next((each for each in answers if "://" in each), None)

    def _ask(self, *arguments: str) -> Any:
        """npm's answer, in which a failure is an object with `error`."""
        finished = self._run(*arguments, "--json")
        answer = None
        with suppress(ValueError):
            answer = json.loads(finished.stdout)
        if finished.returncode == 0 or (isinstance(answer, dict) and "error" in answer):
            return answer
        return {"error": {"summary": finished.stderr}}

    def _check(self, answer: Any, what: str) -> None:
        if isinstance(answer, dict) and "error" in answer:
            said = " ".join(answer["error"].get(key) or "" for key in ("summary", "detail"))
            cause = " ".join(without_credentials(said).split())
            failure = AcceptedEarlierError if _HELD_BACK in cause else PublishError
            raise failure(f"{title(self)} {what}: {cause}")

    def _run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        # With a cache, npm would answer from it while the registry is down.
        with temporary_folder() as cache:
            command: list[str | Path] = [self._npm, *arguments, *self._options, f"--cache={cache}"]
            try:
                return run_captured(command, _SECONDS)
            except subprocess.TimeoutExpired:
                raise PublishError(f"`npm {arguments[0]}` took over {_SECONDS} seconds.") from None
