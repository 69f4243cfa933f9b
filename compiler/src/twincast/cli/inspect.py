"""`twincast inspect`."""

from pathlib import Path
from typing import Annotated

import typer

from twincast.cli.engine import run_in_engine
from twincast.cli.parameters import AsJson
from twincast.cli.reporting import CHECK_FAILED, fail, print_json, print_rebuilt, read_any

Anything = Annotated[
    Path,
    typer.Argument(
        metavar="WORKFLOW",
        help="A workflow, a spec.json, a built folder, a wheel, a tarball or a bundle.",
    ),
]
AsMermaid = Annotated[bool, typer.Option("--mermaid", help="Draw it as a Mermaid flowchart.")]
AsReach = Annotated[
    bool,
    typer.Option("--reach", help="List what it may touch: hosts, secrets, commands and writes."),
]


def inspect(
    workflow: Anything,
    as_json: AsJson = False,
    as_mermaid: AsMermaid = False,
    as_reach: AsReach = False,
) -> None:
    """Show a workflow's variables, tools, criteria and digest."""
    from twincast.source.files import find_workflow_file, has_workflow

    if as_mermaid and (as_json or as_reach):
        raise typer.BadParameter(f"Give --{'json' if as_json else 'reach'} or --mermaid, not both.")
    # A folder that holds both a workflow and a build stands for the workflow.
    rebuilt = read_any(
        find_workflow_file(workflow) if has_workflow(workflow) else workflow, as_json
    )
    frozen = rebuilt.frozen
    if rebuilt.altered and not as_reach:
        fail(rebuilt.altered, as_json)
    print_rebuilt(rebuilt)
    if as_reach:
        from twincast.reach import reach_json, reach_of, reach_text

        spec, reach = frozen.spec, reach_of(frozen.spec)
        if as_json:
            names = {"name": spec["name"], "version": spec["version"], "spec_digest": frozen.digest}
            code = {"altered": rebuilt.altered, "unchecked": rebuilt.unchecked}
            print_json({"ok": not rebuilt.altered, **names, **code, **reach_json(reach)})
        else:
            print(f"The reach of {spec['name']} {spec['version']}, {frozen.digest}\n")
            print(reach_text(reach))
    if rebuilt.altered:
        raise typer.Exit(CHECK_FAILED)
    if as_mermaid:
        from twincast.diagram import mermaid

        print(mermaid(frozen.spec))
    elif not as_reach:
        run_in_engine(frozen, "inspect", None, {"--json": "" if as_json else None})
