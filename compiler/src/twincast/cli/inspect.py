"""`twincast inspect`."""

from twincast.cli.engine import run_in_engine
from twincast.cli.parameters import AsJson, Workflow


def inspect(workflow: Workflow, as_json: AsJson = False) -> None:
    """Show a workflow's variables, tools, criteria and digest."""
    run_in_engine(workflow, "inspect", None, {"--json": "" if as_json else None})
