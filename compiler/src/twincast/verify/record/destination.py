"""Where a recording goes. No file is ever replaced."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Mapping
from pathlib import Path

from twincast_runtime.host import UsageError
from twincast_runtime.spec import Spec
from twincast_runtime.values.redaction import texts_in

from ...diagnostics import WorkflowError
from ...folders import temporary_folder
from ..scenario import Scenario
from ..scenario.load import load_scenarios

_NAME_CHARACTERS = 40
_SUFFIXES = (".yaml", ".yml")


def check_destination(path: Path) -> None:
    """Refuses a path that the scenario could not be written to.

    Call it before the run, which may cost money and cannot be had again.
    """
    if path.suffix.lower() not in _SUFFIXES:
        raise UsageError(f"{path} is not the name of a YAML file. End it with .yaml.")
    if os.path.lexists(path):
        raise UsageError(f"{path} is there already. Remove it, or name another file with --out.")
    path.parent.mkdir(parents=True, exist_ok=True)


def default_name(scenario: Scenario) -> str:
    """A file name made from the first words of the input."""
    words = re.findall(r"[^\W_]+", " ".join(texts_in(scenario.input)).lower())
    return "-".join(["recorded", *words])[:_NAME_CHARACTERS].rstrip("-") + ".yaml"


def why_unreadable(spec: Spec, text: str, files: Mapping[str, bytes]) -> str | None:
    """Why the text could not be loaded as a scenario, or None if it can.

    Replies can be larger or deeper than a scenario file may be.
    """
    with temporary_folder() as folder:
        path = folder / "scenario.yaml"
        path.write_text(text, encoding="utf-8")
        write_attached(folder, files)
        try:
            load_scenarios(spec, path)
        except WorkflowError as error:
            return error.diagnostics[0].cause
    return None


def write_attached(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    """Writes a scenario's large files. Each is named after its bytes, so an earlier one stays."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(exist_ok=True)
        if not os.path.lexists(path):
            path.write_bytes(content)
    return [folder / name for name in files]


def write_new(wanted: Path, text: str, ending: str = "") -> Path:
    """Writes a new file. A number is added to its name if a scenario has it, and then `ending`."""
    wanted.parent.mkdir(parents=True, exist_ok=True)
    numbered = (wanted.with_stem(f"{wanted.stem}-{number}") for number in itertools.count(2))
    free = next(
        path
        for path in itertools.chain([wanted], numbered)
        if not any(os.path.lexists(f"{path.with_suffix(each)}{ending}") for each in _SUFFIXES)
    )
    path = Path(f"{free}{ending}")
    with path.open("x", encoding="utf-8", newline="\n") as file:
        file.write(text)
    return path
