"""Chooses and downloads the wheels of an environment, for a machine that need not be this one.

uv chooses, because pip judges markers by the machine that it runs on and so would leave pywin32
out of a set for Windows. pip downloads, because uv cannot. Only wheels are taken: nothing is built.
"""

import sys
import tomllib
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

from packaging.utils import parse_wheel_filename
from uv import find_uv_bin

from twincast.release.bundle.components import Component, read_wheel
from twincast.release.bundle.install import WHEELS
from twincast.release.bundle.targets import InstallTarget
from twincast.verify.run.environments.installers import InstallError, run_installer

_INDEX_FIX = "Name a mirror with UV_DEFAULT_INDEX if the index cannot be reached."


class Wheelhouse:
    """Finds the wheels for a target, and downloads each file once into the folder `work`."""

    def __init__(self, work: Path) -> None:
        self._work = work
        self._wheels: dict[str, Component] = {}

    def collect(
        self,
        target: InstallTarget,
        requirement: str,
        own: Sequence[Component] = (),
        versions: Mapping[str, str] | None = None,
    ) -> list[Component]:
        """The wheels that `requirement` and those in `own` need on `target`, without `own`.

        A package that is in `versions` is taken at that version.
        """
        packages = self._resolve(target, requirement, own, versions or {})
        urls = dict(self._best_wheel(target, package) for package in packages)
        self._download(
            target, {name: url for name, url in urls.items() if name not in self._wheels}
        )
        return [self._wheels[name] for name in urls]

    def _resolve(
        self,
        target: InstallTarget,
        requirement: str,
        own: Sequence[Component],
        versions: Mapping[str, str],
    ) -> list[dict[str, Any]]:
        lines = [requirement]
        for wheel in own:
            file = self._work / PurePosixPath(wheel.path).name
            file.write_bytes(wheel.content)
            lines.append(f"./{file.name}")
        pins = (f"{name}=={version}\n" for name, version in versions.items())
        (self._work / "verified.txt").write_text("".join(pins), "utf-8")
        options = [
            *("--constraints", "verified.txt"),
            *("--python-platform", target.platform.uv, "--python-version", target.python),
            *("--only-binary", ":all:", "--format", "pylock.toml"),
            *(f"--no-emit-package={wheel.name}" for wheel in own),
        ]
        failure = (
            f"No set of wheels for {own[0].name if own else requirement} was found for "
            f"{target.name}. If uv's reason below is a missing wheel, leave out that --platform or "
            f"--python, or remove the server's `package`. {_INDEX_FIX}"
        )
        if versions:
            failure += " The versions are those that `verify` installed: verify again for others."
        return list(tomllib.loads(self._compile(lines, options, failure))["packages"])

    def _best_wheel(self, target: InstallTarget, package: Mapping[str, Any]) -> tuple[str, str]:
        """The file name of the wheel that suits `target` best, and its URL with its hash."""
        offers = {}
        for wheel in package.get("wheels", []):
            url = wheel.get("url") or (self._work / wheel["path"]).resolve().as_uri()
            name = unquote(urlsplit(url).path).rpartition("/")[2]
            digest = wheel.get("hashes", {}).get("sha256")
            for tag in parse_wheel_filename(name)[3]:
                offers[tag] = name, f"{url}#sha256={digest}" if digest else url
        for tag in target.wheel_tags():
            if tag in offers:
                return offers[tag]
        raise InstallError(
            f"The index has no wheel of {package['name']} for {target.name} with "
            f"{target.platform.needs}. Leave out that --platform or --python."
        )

    def _download(self, target: InstallTarget, urls: Mapping[str, str]) -> None:
        if not urls:
            return
        # In a file, since the index's address may hold a password.
        (self._work / "download.txt").write_text(self._index + "\n".join(urls.values()), "utf-8")
        command = [
            *(sys.executable, "-I", "-m", "pip", "download", "--quiet", "--no-input", "--no-deps"),
            *("--disable-pip-version-check", "--python-version", target.python),
            *(f"--platform={tag}" for tag in target.platform.wheel_tags),
            *("--implementation=cp", "--requirement=download.txt", "--dest", WHEELS),
        ]
        run_installer(command, self._work, f"The wheels for {target.name} could not be downloaded.")
        for name in urls:
            path = f"{WHEELS}/{name}"
            self._wheels[name] = read_wheel(path, (self._work / path).read_bytes())

    @cached_property
    def _index(self) -> str:
        """uv's index settings as pip's options, so that pip has the same credentials."""
        return self._compile([], ["--emit-index-url"], "uv's settings could not be read.")

    def _compile(self, lines: list[str], options: list[str], failure: str) -> str:
        (self._work / "wanted.in").write_text("\n".join(lines), "utf-8")
        command = [find_uv_bin(), "pip", "compile", "wanted.in", "--no-header", "--color=never"]
        return run_installer([*command, "--python", sys.executable, *options], self._work, failure)


def pinned_requirements(wheels: Sequence[Component]) -> str:
    lines = (f"{each.name}=={each.version} --hash=sha256:{each.sha256}\n" for each in wheels)
    return "".join(sorted(lines))
