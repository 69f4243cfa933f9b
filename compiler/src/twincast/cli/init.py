"""`twincast init`, which copies the folder `starter`."""

import os
from pathlib import Path
from typing import Annotated

import typer

_STARTER = Path(__file__).with_name("starter")


def init(
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="Where to write it. It is created if need be.")
    ] = Path(),
) -> None:
    """Write a small working workflow with a scenario. No file is overwritten."""
    from twincast_runtime.errors import UsageError

    sources = {folder / path.relative_to(_STARTER): path for path in _STARTER.rglob("*.yaml")}
    targets = sorted(sources)
    taken = [str(target) for target in targets if os.path.lexists(target)]
    if taken:
        raise UsageError(
            f"Already there: {', '.join(taken)}. Nothing was written. Name another folder."
        )
    for target in targets:
        target.parent.mkdir(parents=True, exist_ok=True)
    for target in targets:
        with target.open("xb") as file:
            file.write(sources[target].read_bytes())
        print(f"Wrote {target}")
    shown = f'"{folder}"' if " " in str(folder) else folder
    print(f"\nBuild both packages and compare them, with no model or key: twincast verify {shown}")
