"""`twincast inspect`."""

from typing import Annotated

import typer

from twincast.cli.engine import run_in_engine
from twincast.cli.parameters import AsJson, Workflow
from twincast.cli.reporting import load

AsMermaid = Annotated[bool, typer.Option("--mermaid", help="Draw it as a Mermaid flowchart.")]


def inspect(workflow: Workflow, as_json: AsJson = False, as_mermaid: AsMermaid = False) -> None:
    """Show a workflow's variables, tools, criteria and digest."""
    if not as_mermaid:
        run_in_engine(workflow, "inspect", None, {"--json": "" if as_json else None})
    if as_json:
        raise typer.BadParameter("Give --json or --mermaid, not both.")
    from twincast.diagram import mermaid

    print(mermaid(load(workflow).spec))
