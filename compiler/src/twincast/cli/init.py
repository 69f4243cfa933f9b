"""`twincast init`, which copies the folder `starter`, and with --github a release workflow."""

import os
from pathlib import Path
from typing import Annotated

import typer

_STARTER = Path(__file__).with_name("starter")
_CASES = "cases.yaml"
_RELEASE = Path(__file__).with_name("github") / "release.yml"


def init(
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="Where to write it. It is created if need be.")
    ] = Path(),
    github: Annotated[
        bool,
        typer.Option(
            "--github",
            help="Add a GitHub Actions file that verifies and publishes. Beside a workflow that "
            "is there already, it is all that is written.",
        ),
    ] = False,
) -> None:
    """Write a small working workflow with a scenario and a data set. No file is overwritten."""
    from twincast.folders import refuse_existing
    from twincast.source.files import has_workflow

    files = {}
    if not (github and has_workflow(folder)):
        for path in sorted(_STARTER.rglob("*.yaml")):
            files[folder / path.relative_to(_STARTER)] = path.read_bytes()
    if github:
        files[folder / ".github" / "workflows" / _RELEASE.name] = _release_workflow()
    # The workflow is whole without its data set, so a file of that name is no reason to refuse.
    cases = folder / _CASES
    keeps_cases = cases in files and os.path.lexists(cases)
    if keeps_cases:
        del files[cases]
    refuse_existing(files)
    for target in files:
        target.parent.mkdir(parents=True, exist_ok=True)
    for target, content in files.items():
        with target.open("xb") as file:
            file.write(content)
        print(f"Wrote {target}")
    if keeps_cases:
        print(f"Kept {cases}, and wrote no data set")
    shown = _quoted(folder)
    print(f"\nBuild both packages and compare them, with no model or key: twincast verify {shown}")
    if cases in files:
        print(
            "Then set LLM_URL and LLM_MODEL, and grade the model's answers: "
            f"twincast eval {shown} {_quoted(cases)}"
        )
    if github:
        print("GitHub reads .github/ only at a repository's root. release.yml says what to set up.")


def _quoted(path: Path) -> str:
    return f'"{path}"' if " " in str(path) else str(path)


def _release_workflow() -> bytes:
    from twincast.freeze.spec.package import python_version
    from twincast_runtime.host import VERSION

    return _RELEASE.read_bytes().replace(b"$VERSION", python_version(VERSION).encode())
