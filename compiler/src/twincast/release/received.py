"""Opens what someone has handed over: a bundle, a built folder or a package.

A signature is checked before anything is unpacked. What has been checked is copied to a private
folder and used from there, so that it cannot be changed between the check and the use.
"""

import io
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from twincast.emit.errors import EmitError
from twincast.emit.evaluation_file import EVALUATION_FILE
from twincast.emit.reading import is_package
from twincast.emit.release import RELEASE_FILE, attestations, read_release
from twincast.verify.report.verification import (
    VERIFICATION_FILE,
    NotVerifiedError,
    read_built_files,
)

from .bundle import install
from .trust.signatures import Signers, signature_path
from .trust.statement import STATEMENT_FILE, check_statement

# RuntimeError is what zipfile raises for an encrypted member.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Received:
    """`path` is a built folder, or else whatever was named.

    `bundle` is the unpacked and checked zip that it lies in, and `signer` who vouched for it.
    """

    path: Path
    bundle: Path | None
    signer: str | None
    shown: Callable[[str], str]
    """Puts the path that was named in place of the private folder, which the reader never saw."""


@contextmanager
def receive(path: Path, signers: Signers | None = None) -> Iterator[Received]:
    """With `signers`, one of them must have signed the zip, or else the release's statement."""
    with tempfile.TemporaryDirectory(prefix="twincast-", ignore_cleanup_errors=True) as private:

        def shown(text: str) -> str:
            return text.replace(private, str(path.parent if is_package(path) else path))

        try:
            yield Received(*_opened(path, signers, Path(private)), shown)
        except Exception as error:
            error.args = tuple(shown(it) if isinstance(it, str) else it for it in error.args)
            raise


def vouched_files(dist: Path) -> dict[str, bytes]:
    """What a statement must cover: the build, its verification and any evaluation."""
    records = (dist / name for name in (VERIFICATION_FILE, EVALUATION_FILE))
    present = {path.name: path.read_bytes() for path in records if path.is_file()}
    return read_built_files(read_release(dist)) | present


def _opened(
    path: Path, signers: Signers | None, private: Path
) -> tuple[Path, Path | None, str | None]:
    if path.suffix.lower() == ".zip" and not path.is_dir():
        content = path.read_bytes()
        signer = signers.check(path, content) if signers else None
        _unpack(path, content, private)
        return private / install.DIST, private, signer
    is_bundle = (path / install.MANIFEST).is_file() and not (path / RELEASE_FILE).exists()
    if signers is None:
        return path / install.DIST if is_bundle else path, None, None
    if is_package(path):
        files = {path.name: path.read_bytes()}
        signer = check_statement(path.parent, files, signers)
        _write(private, files | _beside(path.parent, [VERIFICATION_FILE]))
        return private / path.name, None, signer
    inside = install.DIST if is_bundle else ""
    dist = path / inside
    files = vouched_files(dist)
    signer = check_statement(dist, files, signers)
    others = [dist / STATEMENT_FILE, signature_path(dist / STATEMENT_FILE)]
    others += [each for name in files for each in attestations(dist / name)]
    names = [each.relative_to(dist).as_posix() for each in others]
    _write(private / inside, files | _beside(dist, names))
    return private / inside, None, signer


def _unpack(path: Path, content: bytes, folder: Path) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            names = archive.namelist()
            if install.MANIFEST not in names or len(set(names)) < len(names):
                raise EmitError(f"{path} is no bundle. Name a zip that `twincast bundle` wrote.")
            if sum(member.file_size for member in archive.infolist()) > install.LARGEST_BUNDLE:
                raise EmitError(f"{path} holds more than {install.LARGEST_BUNDLE >> 30} GiB.")
            archive.extractall(folder)
    except _DAMAGE as error:
        raise EmitError(f"{path} is damaged: {error}. Have it sent again.") from None
    try:
        install.check_records(install.check_files(folder))
    except install.InstallError as error:
        raise NotVerifiedError(f"{path}: {error}") from None


def _beside(folder: Path, names: list[str]) -> dict[str, bytes]:
    return {name: (folder / name).read_bytes() for name in names if (folder / name).is_file()}


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
