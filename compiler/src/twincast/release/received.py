"""Opens what someone has handed over: a bundle, a built folder or a package.

A signature is checked before anything is unpacked. What has been checked is copied to a private
folder and used from there, so that it cannot be changed between the check and the use.
"""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from twincast.emit.errors import EmitError
from twincast.emit.evaluation_file import EVALUATION_FILE
from twincast.emit.reading import is_package
from twincast.emit.rebuild import Rebuilt, read_rebuilt
from twincast.emit.release import attestations, read_built_files, read_release
from twincast.folders import read_present, temporary_folder, write_files
from twincast.verify.report.verification import VERIFICATION_FILE, NotVerifiedError
from twincast_runtime.host import VERSION

from .bundle import install
from .bundle.fixed import replaced_in
from .trust.signatures import NotSignedError, Signers, signature_path
from .trust.statement import STATEMENT_FILE, check_statement

# RuntimeError is what zipfile raises for an encrypted member.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Received:
    """`path` is a built folder, or else whatever was named.

    `bundle` is the unpacked and checked bundle that it lies in, and `signer` who vouched for it.
    """

    path: Path
    bundle: Path | None
    signer: str | None
    shown: Callable[[str], str]
    """Puts the path that was named in place of the private folder, which the reader never saw."""


@contextmanager
def receive(path: Path, signers: Signers | None = None) -> Iterator[Received]:
    """With `signers`, one of them must have signed the zip, or else the release's statement."""
    with temporary_folder() as private:

        def shown(text: str) -> str:
            return text.replace(str(private), str(path.parent if is_package(path) else path))

        try:
            yield Received(*_opened(path, signers, private), shown)
        except Exception as error:
            error.args = tuple(shown(it) if isinstance(it, str) else it for it in error.args)
            raise


def is_bundle(folder: Path) -> bool:
    """Whether it is an unpacked bundle. A workflow's folder may have a bundle.json of its own."""
    return all((folder / name).is_file() for name in (install.MANIFEST, install.SUMS))


def read_received(path: Path) -> Rebuilt:
    """The snapshot of a workflow, or of anything built from one and compared with it."""
    with receive(path) as received:
        rebuilt = read_rebuilt(received.path)
        altered, unchecked = rebuilt.altered, rebuilt.unchecked
        bundle = received.bundle if rebuilt.by_this_version else None
        if bundle and not altered and (names := replaced_in(bundle, rebuilt.frozen.spec)):
            altered = (
                f"twincast {VERSION} built the packages in {path}, but writes another "
                f"{' and '.join(names)}. Do not install it, unless the later twincast that "
                "bundled it finds no fault."
            )
    altered, unchecked = (note and received.shown(note) for note in (altered, unchecked))
    return replace(rebuilt, altered=altered, unchecked=unchecked)


def vouched_files(dist: Path) -> dict[str, bytes]:
    """What a statement must cover: the build, its verification and any evaluation."""
    present = read_present(dist, [VERIFICATION_FILE, EVALUATION_FILE])
    return read_built_files(read_release(dist)) | present


def _opened(
    path: Path, signers: Signers | None, private: Path
) -> tuple[Path, Path | None, str | None]:
    if path.suffix.lower() == ".zip" and not path.is_dir():
        content = path.read_bytes()
        signer = signers.check(path, content) if signers else None
        _unpack(path, content, private)
        return private / install.DIST, private, signer
    if is_bundle(path):
        if signers:
            raise NotSignedError(
                f"{path} is unpacked, and a bundle's signature is of its zip. Name the zip, or "
                f"{path / install.DIST} for the signature of the release alone."
            )
        _check_bundle(path, path, copy_to=private)
        return private / install.DIST, private, None
    if signers is None:
        return path, None, None
    if is_package(path):
        files = {path.name: path.read_bytes()}
        signer = check_statement(path.parent, files, signers, whole=False)
        write_files(private, files | read_present(path.parent, [VERIFICATION_FILE]))
        return private / path.name, None, signer
    files = vouched_files(path)
    signer = check_statement(path, files, signers, whole=True)
    others = [path / STATEMENT_FILE, signature_path(path / STATEMENT_FILE)]
    others += [each for name in files for each in attestations(path / name)]
    names = [each.relative_to(path).as_posix() for each in others]
    write_files(private, files | read_present(path, names))
    return private, None, signer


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
    _check_bundle(path, folder)


def _check_bundle(path: Path, folder: Path, copy_to: Path | None = None) -> None:
    try:
        install.check_records(install.check_files(folder, copy_to=copy_to))
    except install.InstallError as error:
        raise NotVerifiedError(f"{path}: {error}") from None
