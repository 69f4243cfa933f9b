"""Freezes a workflow file, with all that it names, into a snapshot."""

from __future__ import annotations

from dataclasses import replace
from typing import cast

from twincast_runtime.host import FORMAT, REVISION, VERSION
from twincast_runtime.spec import Spec

from ...diagnostics import Diagnostic, WorkflowError, in_file_order
from ...source.document import Document
from ..base.context import Context, Shared
from ..base.credentials import hide_credentials
from ..base.review import review_file
from ..base.templates import sentence
from ..base.variables import freeze_variables
from ..wording import WORDING
from ..workflow import freeze_workflow
from ..workflow.files import check_files_are_used, freeze_file_rule
from ..workflow.limits import BOUNDS
from .package import freeze_package


def freeze_spec(document: Document, shared: Shared | None = None) -> tuple[Spec, list[Diagnostic]]:
    """The snapshot and any warnings. Raises WorkflowError with every mistake in the files.

    The snapshot has no corpora yet. Their passages are in `shared`.
    """
    document.refuse_newer_format()
    context = Context(document, freeze_workflow, list(document.mistakes), shared=shared or Shared())
    context.shared.takes_files = context.has(("files",))
    workflow, description = freeze_workflow(context)
    if not isinstance(document.root.value, dict):
        raise WorkflowError(context.diagnostics)
    version = context.section("version")
    package = freeze_package(context, context.section("name"), version)
    variables = freeze_variables(context)
    files = freeze_file_rule(context)
    if files and workflow and not context.failed:
        check_files_are_used(context, workflow)
    review_file(context)

    diagnostics = in_file_order(map(_without_credentials, context.diagnostics))
    if workflow is None or context.failed:
        raise WorkflowError(diagnostics)
    spec = {
        "format": FORMAT,
        "revision": REVISION,
        "engine": {"minimum": VERSION},
        "version": version,
        "description": description,
        "package": package,
        "server_packages": {
            "pypi": sorted(context.shared.server_packages["pypi"]),
            "npm": sorted(context.shared.server_packages["npm"]),
        },
        "variables": variables,
        **workflow,
        "reads_clock": context.reads_clock,
        "bounds": BOUNDS,
        **({"files": files} if files else {}),
        "workflows": context.shared.workflows,
        "wording": {key: sentence(wording) for key, wording in WORDING.items()},
        "corpora": {},
    }
    return cast(Spec, spec), diagnostics


def _without_credentials(diagnostic: Diagnostic) -> Diagnostic:
    """Hides credentials in a message, which may quote a name or pattern where one was pasted."""
    cause, fix = hide_credentials(diagnostic.cause), hide_credentials(diagnostic.fix)
    return replace(diagnostic, cause=cause, fix=fix)
