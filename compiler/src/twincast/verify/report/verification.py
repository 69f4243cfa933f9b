"""verification.json: which bytes were verified, and whether they passed.

The record vouches for hashes and never for names, so it may outlive a build: it holds again only
if the same bytes come back.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from twincast_runtime.host import VERSION, UsageError

from ...emit.folder import replace_files
from ...emit.release import (
    Release,
    hash_files,
    read_built_files,
    read_release,
)
from ...emit.render import json_document

FORMAT = 1
VERIFICATION_FILE = "verification.json"


class NotVerifiedError(UsageError):
    """No passed verification covers these files. The message names the cause and the fix."""


@dataclass(frozen=True)
class Verified:
    """A built folder that has passed verification.

    `files` holds the very bytes that were checked, by their path in the built folder.
    """

    release: Release
    files: Mapping[str, bytes]
    record: Mapping[str, Any]
    record_content: bytes

    @property
    def dependencies(self) -> dict[str, str]:
        """The version of each package that was installed. Release 0.1.0 recorded none."""
        return dict(self.record.get("dependencies", {}))

    @property
    def files_with_record(self) -> dict[str, bytes]:
        return {**self.files, VERIFICATION_FILE: self.record_content}


def require_verified(dist: Path) -> Verified:
    """The built folder, if verification passed for exactly the files that are in it now."""
    release = read_release(dist)
    files = read_built_files(release)
    if changed := changed_files(release, files):
        raise NotVerifiedError(describe_changes(release, changed))
    again = f"Run `twincast verify {dist}`."
    record, content = _read_record(dist, again)
    if other := _differing(record["files"], hash_files(files)):
        raise NotVerifiedError(
            f"{dist / VERIFICATION_FILE} is about another build: it does not cover "
            f"{', '.join(name for name in other if name in files) or 'these files'}. {again}"
        )
    if record["ok"] is not True:
        if record.get("refusals"):
            again = f"Run `twincast verify {dist} --strict`."
        raise NotVerifiedError(f"The files in {dist} failed verification. {again} It shows why.")
    return Verified(release, files, record, content)


def verdict_on(dist: Path, files: Mapping[str, bytes]) -> bool | None:
    """Whether these files passed the verification in `dist`. None if it is not about them."""
    try:
        record, _ = _read_record(dist, "")
    except NotVerifiedError:
        return None
    return bool(record["ok"]) if hash_files(files).items() <= record["files"].items() else None


def changed_files(release: Release, files: Mapping[str, bytes]) -> list[str]:
    """The files that are missing, or are not the ones that release.json describes."""
    found = hash_files(files)
    needed = dict.fromkeys([*release.hashes, release.wheel_file, release.tarball_file])
    return [name for name in needed if name not in found or found[name] != release.hashes.get(name)]


def describe_changes(release: Release, changed: list[str]) -> str:
    causes = [
        f"{path} has changed since it was built." if path.exists() else f"{path} is missing."
        for path in (release.folder / name for name in changed)
    ]
    return " ".join([*causes, "Run `twincast verify` on the workflow to build it again."])


def write_verification(
    release: Release,
    files: Mapping[str, bytes],
    *,
    ok: bool,
    findings: Mapping[str, Any],
    store: bool = True,
) -> dict[str, Any]:
    """Returns the record, and with `store` writes it into the built folder.

    `files` are the bytes that were tested, whatever the folder holds by now.
    """
    record = {
        "format": FORMAT,
        "ok": ok,
        "name": release.name,
        "version": release.version,
        "spec_digest": release.spec_digest,
        "verifier_version": VERSION,
        "files": hash_files(files),
        **findings,
    }
    # A lone surrogate becomes its escape, which is what JSON needs.
    content = json_document(record).encode(errors="backslashreplace")
    if store:
        replace_files(release.folder, {VERIFICATION_FILE: content}, [])
    return record


def _read_record(dist: Path, again: str) -> tuple[dict[str, Any], bytes]:
    path = dist / VERIFICATION_FILE
    try:
        record = json.loads(content := path.read_bytes())
    except FileNotFoundError:
        raise NotVerifiedError(f"The files in {dist} have not been verified. {again}") from None
    except (ValueError, RecursionError):
        record = None
    match record:
        case {"format": int(found)} if found != FORMAT:
            raise NotVerifiedError(
                f"{path} has format {found}, and this twincast reads format {FORMAT}. {again}"
            )
        case {"format": int(), "ok": bool(), "files": dict()}:
            return dict(record), content
    raise NotVerifiedError(f"{path} is not as `twincast verify` writes it. {again}")


def _differing(recorded: Mapping[str, str], found: Mapping[str, str]) -> list[str]:
    return [name for name in {**found, **recorded} if recorded.get(name) != found.get(name)]
