"""statement.json: a signed list of a verified release's files, as an in-toto statement.

The format is at https://github.com/in-toto/attestation/blob/main/spec/v1/statement.md. Its
predicate is in-toto's test result, since what the signer says is that these files passed `verify`.
"""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from twincast.emit.folder import replace_files
from twincast.emit.release import SPEC_FILE
from twincast.emit.render import json_document
from twincast.folders import read_present

from .signatures import NotSignedError, Signers, sign, signature_path

STATEMENT_FILE = "statement.json"

_STATEMENT = "https://in-toto.io/Statement/v1"
_TEST_RESULT = "https://in-toto.io/attestation/test-result/v0.1"


def write_statement(dist: Path, files: Mapping[str, bytes], key: Path) -> Path:
    """Signs for `files`, which are named by their paths in `dist`."""
    subjects = {name: _subject(name, files[name]) for name in sorted(files)}
    statement = {
        "_type": _STATEMENT,
        "subject": list(subjects.values()),
        "predicateType": _TEST_RESULT,
        "predicate": {"result": "PASSED", "configuration": [subjects[SPEC_FILE]]},
    }
    path, content = dist / STATEMENT_FILE, json_document(statement).encode()
    replace_files(dist, {path.name: content, signature_path(path).name: sign(content, key)}, [])
    return path


def check_statement(
    dist: Path, files: Mapping[str, bytes], signers: Signers, *, whole: bool
) -> str:
    """The name of the allowed signer who vouches for `files`, and with `whole` for no others."""
    path, again = dist / STATEMENT_FILE, f"Its author must run `twincast sign {dist} --key KEY`."
    if not path.is_file():
        raise NotSignedError(f"{dist} is not signed: it has no {STATEMENT_FILE}. {again}")
    content = path.read_bytes()
    signer = signers.check(path, content)
    if names := _uncovered(content, files):
        raise NotSignedError(
            f"{signer} signed {dist}, but not with {', '.join(names)} as found there now. {again}"
        )
    if whole and _lists_more(content, files):
        raise NotSignedError(f"{signer} signed {dist} with a file that is gone. {again}")
    return signer


def signed_statement(dist: Path, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The statement in `dist` and its signature, by name, or nothing if it is about other files."""
    names = [STATEMENT_FILE, signature_path(dist / STATEMENT_FILE).name]
    found = read_present(dist, names)
    if len(found) < len(names) or _uncovered(found[STATEMENT_FILE], files):
        return {}
    return {} if _lists_more(found[STATEMENT_FILE], files) else found


def _lists_more(statement: bytes, files: Mapping[str, bytes]) -> bool:
    """For a statement that covers `files`. Deleting must not hide a failed evaluation."""
    return len(json.loads(statement)["subject"]) > len(files)


def _uncovered(statement: bytes, files: Mapping[str, bytes]) -> list[str]:
    """Those of `files` that the statement does not list with these very bytes."""
    try:
        parsed = json.loads(statement)
    except (ValueError, RecursionError):
        parsed = None
    match parsed:
        case {"_type": kind, "subject": list(subjects)} if kind == _STATEMENT:
            return [name for name in files if _subject(name, files[name]) not in subjects]
    return list(files)


def _subject(name: str, content: bytes) -> dict[str, object]:
    return {"name": name, "digest": {"sha256": hashlib.sha256(content).hexdigest()}}
