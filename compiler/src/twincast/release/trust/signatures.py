"""Detached OpenSSH signatures (SSHSIG), made and checked by `ssh-keygen -Y`.

The format is at https://github.com/openssh/openssh-portable/blob/master/PROTOCOL.sshsig.
"""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from twincast.folders import temporary_folder
from twincast.phrases import printable
from twincast.source.files import read_text
from twincast.verify.report.verification import NotVerifiedError
from twincast_runtime.host import UsageError

NAMESPACE = "twincast"

_REVOCATION_LIST = b"SSHKRL\n\0"


class NotSignedError(NotVerifiedError):
    """No allowed signer vouches for these bytes. The message names the cause and the fix."""


@dataclass(frozen=True)
class Signers:
    """Whose signatures count: OpenSSH's `allowed_signers` file, less a file of revoked keys."""

    allowed: Path
    revoked: Path | None

    @classmethod
    def from_options(cls, allowed: Path | None, revoked: Path | None) -> Signers | None:
        if allowed is None:
            if revoked:
                raise UsageError("--revoked has no effect alone. Add --require-signer FILE.")
            return None
        for option, path in (("--require-signer", allowed), ("--revoked", revoked)):
            if path and not path.is_file():
                raise UsageError(f"There is no file {path}. Correct {option}.")
        return cls(allowed, revoked)

    def check(self, path: Path, content: bytes) -> str:
        """The name of the allowed signer whose signature of `content` lies beside `path`."""
        signature = signature_path(path)
        if not signature.is_file():
            raise NotSignedError(f"{path} is not signed: there is no {signature}. Ask its sender.")
        with temporary_folder() as folder:
            _copy_plainly(signature, folder / "signature")
            _copy_plainly(self.allowed, folder / "allowed_signers")
            if self.revoked:
                _copy_plainly(self.revoked, folder / "revoked")
            try:
                return self._signer(content, folder)
            except NotSignedError as error:
                cause = str(error).replace(f"{folder}{os.sep}", "").strip()
                raise NotSignedError(f"The signature of {path} is refused. {cause}") from None

    def _signer(self, content: bytes, folder: Path) -> str:
        allowed, signature = folder / "allowed_signers", folder / "signature"
        sound = _ssh_keygen(["check-novalidate", "-n", NAMESPACE, "-s", signature], content)
        if sound.returncode != 0:
            raise NotSignedError(
                "The file has changed since it was signed, or the signature is not for it. "
                f"Have both sent again. {_said(sound)}"
            )
        key = sound.stdout.decode().split()[-1]
        tried = _ssh_keygen(["find-principals", "-f", allowed, "-s", signature], b"")
        names = tried.stdout.decode(errors="replace").splitlines() if tried.returncode == 0 else []
        for name in names:
            arguments = ["verify", "-n", NAMESPACE, "-f", allowed, "-s", signature, "-I", name]
            tried = _ssh_keygen(arguments, content)
            if tried.returncode != 0:
                continue
            arguments += ["-r", folder / "revoked"]
            if self.revoked and _ssh_keygen(arguments, content).returncode != 0:
                raise NotSignedError(f"Its key, {key}, {_revoked_in(self.revoked)}.")
            return printable(name)
        raise NotSignedError(
            f"Its key, {key}, is not allowed by {self.allowed}, whose lines must read "
            f"`NAME KEY-TYPE KEY`. {_said(tried)}"
        )


def signature_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.sig")


def check_key(key: Path) -> None:
    """Finds before slow work what can be found without asking for a passphrase."""
    _program()
    if not key.is_file():
        raise UsageError(
            f"There is no key {key}. Name an OpenSSH key, or make one with `ssh-keygen -t ed25519`."
        )


def sign(content: bytes, key: Path) -> bytes:
    """A signature by a private key, or by the agent's key for a public one or a certificate."""
    signed = _ssh_keygen(["sign", "-n", NAMESPACE, "-f", key], content)
    if signed.returncode != 0:
        raise UsageError(
            f"{key} could not sign. Name an OpenSSH private key that only you can read, with LF "
            f"line ends, or a public one that ssh-agent holds. {_said(signed)}"
        )
    return signed.stdout


def _revoked_in(revoked: Path) -> str:
    """ssh-keygen refuses every key alike if it cannot read a line of the file."""
    is_text = not revoked.read_bytes().startswith(_REVOCATION_LIST)
    return f"is revoked in {revoked}" + ", unless a line there is no public key" * is_text


def _copy_plainly(original: Path, copy: Path) -> None:
    """ssh-keygen takes neither a BOM nor, in a signature, CRLF. Mail and editors add both."""
    content = original.read_bytes()
    if not content.startswith(_REVOCATION_LIST):
        content = read_text(original).strip().encode() + b"\n"
    copy.write_bytes(content)


def _ssh_keygen(arguments: Sequence[object], content: bytes) -> subprocess.CompletedProcess[bytes]:
    """A passphrase is asked for on the terminal, and so does not meet the content."""
    command = [_program(), "-Y", *map(str, arguments)]
    return subprocess.run(command, input=content, capture_output=True)


def _program() -> str:
    if found := shutil.which("ssh-keygen"):
        return found
    raise UsageError("Signatures need ssh-keygen, which is not on PATH. Install OpenSSH 8.9+.")


def _said(finished: subprocess.CompletedProcess[bytes]) -> str:
    said = " ".join(finished.stderr.decode(errors="replace").split())
    return printable(f"ssh-keygen says: {said}") if said else ""
