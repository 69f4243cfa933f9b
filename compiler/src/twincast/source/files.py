"""Finds a workflow's file, and reads an author's file as text or says why it cannot."""

from __future__ import annotations

from pathlib import Path

from ..diagnostics import Diagnostic, WorkflowError

MAX_BYTES = 2 * 1024 * 1024

WORKFLOW_NAMES = ("workflow.yaml", "workflow.yml")
_ARCHIVES = (".whl", ".tgz", ".mcpb", ".zip")


def find_workflow_file(path: Path) -> Path:
    if not path.is_dir() and path.suffix.lower() not in _ARCHIVES:
        return path
    found = [path / name for name in WORKFLOW_NAMES if (path / name).exists()]
    if len(found) == 1:
        return found[0]
    if found:
        cause, fix = "The folder has both workflow.yaml and workflow.yml.", "Name the one you mean."
    elif not path.is_dir():
        cause = "This is a package, and not a workflow."
        fix = "Name the workflow, or the built spec.json. `verify` also takes the built folder."
    elif (path / "spec.json").exists():
        cause, fix = (
            "The folder has no workflow.yaml.",
            f"For its snapshot, name {path / 'spec.json'}.",
        )
    else:
        cause, fix = "The folder has no workflow.yaml.", "Name the file, or run `twincast init`."
    raise WorkflowError([Diagnostic("no-workflow", str(path), 1, 1, cause, fix)])


def has_workflow(folder: Path) -> bool:
    return any((folder / name).exists() for name in WORKFLOW_NAMES)


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    """The text without a byte order mark and with LF line ends, so no editor changes a digest."""

    def refusal(code: str, cause: str, fix: str, line: int = 1) -> WorkflowError:
        return WorkflowError([Diagnostic(code, str(path), line, 1, cause, fix)])

    try:
        with path.open("rb") as file:
            content = file.read(max_bytes + 1)
    except OSError as error:
        cause = f"The file cannot be read: {error.strerror}."
        raise refusal("unreadable-file", cause, "Check the path and its permissions.") from None
    if len(content) > max_bytes:
        cause = f"The file is larger than {max_bytes >> 20} MiB."
        raise refusal("too-large", cause, "Make it smaller.")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise refusal("not-utf-8", "The file is not UTF-8.", "Save it as UTF-8.", line) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")
