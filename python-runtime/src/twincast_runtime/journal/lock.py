"""Lets one run at a time write a journal, whichever engine, process or thread it is on.

Node has no file locks. So a run first leaves a claim beside the journal, named after its machine
and its process, and then looks for the claims of others. Two that race are never both admitted.
The run that is admitted clears the claims of those that have died.

Threads and copies of an engine share a process id, but no variable. So a claim stays open and holds
the number of its descriptor, by which anyone in that process can tell that it is still held.
"""

from __future__ import annotations

import hashlib
import os
import re
import socket
import sys
from contextlib import suppress
from typing import NamedTuple

from ..errors import UsageError

_CLAIM = re.compile(r"(.*)\.lock-([0-9a-f]{8})-([1-9][0-9]{0,8})(?:-[0-9a-f]{8})?", re.DOTALL)
_DESCRIPTOR = re.compile(rb"[0-9]{1,9}")
_MOST_ATTEMPTS = 100


class Claim(NamedTuple):
    path: str
    descriptor: int


def lock(path: str) -> Claim:
    """Claims a journal that exists, or raises `UsageError`."""
    journal = os.path.realpath(path)
    machine = hashlib.sha256(socket.gethostname().lower().encode()).hexdigest()[:8]
    _check_links(path, journal)
    for _ in range(_MOST_ATTEMPTS):
        claim = _make_claim(f"{journal}.lock-{machine}-{os.getpid()}")
        try:
            rival = _find_rival(journal, machine, claim)
        except OSError:
            unlock(claim)
            raise
        if rival is None:
            return claim
        unlock(claim)
        # Two that race may see each other. The later to step back finds the other gone.
        if os.path.exists(rival):
            break
    raise UsageError(
        f"The journal {path} is in use by another run. Wait for it to end. "
        f"If there is no such run, remove {rival}."
    )


def unlock(claim: Claim) -> None:
    """Removes the claim while it is held, so never another's that has taken its name."""
    try:
        if _is_open_as(claim.path, claim.descriptor):
            os.remove(claim.path)
    except OSError:
        # Windows removes no open file.
        os.close(claim.descriptor)
        _remove(claim.path)
    else:
        os.close(claim.descriptor)


def _check_links(path: str, journal: str) -> None:
    """A run that came by a hard link in another folder would leave its claim out of sight."""
    links = os.stat(journal).st_nlink
    if links <= 1:
        return
    folder = os.path.dirname(journal)
    siblings = [os.path.join(folder, name) for name in os.listdir(folder)]
    if sum(_is_same_file(each, journal) and not os.path.islink(each) for each in siblings) < links:
        raise UsageError(
            f"The journal {path} has a hard link in another folder, so it cannot be locked. "
            "Remove that link, or make it a symbolic one."
        )


def _make_claim(path: str) -> Claim:
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
    try:
        claim = Claim(path, os.open(path, flags, 0o600))
    except FileExistsError:
        path += f"-{os.urandom(4).hex()}"
        claim = Claim(path, os.open(path, flags, 0o600))
    try:
        os.write(claim.descriptor, str(claim.descriptor).encode())
    except OSError:
        unlock(claim)
        raise
    return claim


def _find_rival(journal: str, machine: str, own: Claim) -> str | None:
    """A claim that stands in the way. If there is none, those that were abandoned are cleared."""
    folder = os.path.dirname(journal)
    abandoned: list[str] = []
    for name in os.listdir(folder):
        other = os.path.join(folder, name)
        found = _CLAIM.fullmatch(name)
        if not found or other == own.path:
            continue
        # Not by name: a folder may ignore letter case, and a file may have several names.
        if not _is_same_file(os.path.join(folder, found[1]), journal):
            continue
        if found[2] != machine or _is_held(other, int(found[3])):
            return other
        abandoned.append(other)
    # An earlier run may have cleared this claim, before its number was in it.
    if not _is_open_as(own.path, own.descriptor):
        return own.path
    for other in abandoned:
        _remove(other)
    return None


def _is_held(path: str, process: int) -> bool:
    if process != os.getpid():
        return _is_running(process)
    try:
        with open(path, "rb") as file:
            number = file.read()
    except FileNotFoundError:
        return False
    return _DESCRIPTOR.fullmatch(number) is not None and _is_open_as(path, int(number))


def _is_running(process: int) -> bool:
    try:
        if sys.platform == "win32":
            import _winapi

            # There `os.kill` would end the process.
            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, process)
            state = _winapi.WaitForSingleObject(handle, 0)
            _winapi.CloseHandle(handle)
            return state == _winapi.WAIT_TIMEOUT
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True


def _is_open_as(path: str, descriptor: int) -> bool:
    try:
        return os.path.samestat(os.stat(path), os.fstat(descriptor))
    except OSError:
        return False


def _is_same_file(path: str, other: str) -> bool:
    try:
        return os.path.samefile(path, other)
    except OSError:
        return False


def _remove(path: str) -> None:
    # What is left is cleared by the next run.
    with suppress(OSError):
        os.remove(path)
