"""`twincast diff`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from twincast.cli.parameters import AsJson
from twincast.cli.reporting import CHECK_FAILED, print_json, print_rebuilt, read_any

_FORMS = "a workflow, a spec.json, a built folder, a wheel, a tarball or a bundle"


def diff(
    old: Annotated[Path, typer.Argument(metavar="OLD", help=f"The earlier version: {_FORMS}.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="The later one, in any such form.")],
    fail_on_wider: Annotated[
        bool, typer.Option("--fail-on-wider", help="Exit with 1 if NEW can reach more than OLD.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Say what changed between two versions, and whether the new version number is enough."""
    from twincast.reach import reach_of, widenings
    from twincast.release.diff import compare

    sides = read_any(old, as_json, warn=False), read_any(new, as_json, warn=False)
    before, after = (side.frozen.spec for side in sides)
    difference, wider = compare(before, after), widenings(reach_of(before), reach_of(after))
    altered = [side.altered for side in sides if side.altered]
    ok = difference.fits and not altered and not (fail_on_wider and wider)
    if as_json:
        print_json(
            {
                "ok": ok,
                "bump": difference.bump,
                "changes": [asdict(change) for change in difference.changes],
                "wider": wider,
                "altered": altered,
                "unchecked": [side.unchecked for side in sides if side.unchecked],
                "old_version": difference.old_version,
                "new_version": difference.new_version,
                "next_version": difference.next_version,
            }
        )
    else:
        lines = [*map(str, difference.changes), *(f"wider  {each}" for each in wider)]
        verdict = difference.verdict
        if altered and not difference.changes:
            verdict = "The snapshots are the same, but the code is not."
        print("\n".join([*lines, verdict + " The reach is wider." * bool(wider)]), flush=True)
        for side in sides:
            print_rebuilt(side)
    if not ok:
        raise typer.Exit(CHECK_FAILED)
