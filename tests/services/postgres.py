"""A throwaway PostgreSQL cluster, started as examples/carrier-report starts its own."""

import runpy
from contextlib import AbstractContextManager
from pathlib import Path

from .programs import find_program

_STARTER = Path(__file__).parents[2] / "examples" / "carrier-report" / "postgres.py"


def find_initdb() -> Path:
    return runpy.run_path(str(_STARTER))["find_initdb"]() or find_program("initdb", "postgresql")


def postgres() -> AbstractContextManager[str]:
    """Gives the superuser's URL. A superuser bypasses row-level security."""
    return runpy.run_path(str(_STARTER))["temporary_cluster"](find_initdb())
