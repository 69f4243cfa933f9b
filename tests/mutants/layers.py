"""The files of each engine from which mutants are drawn."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ENGINES = {
    "python": ROOT / "python-runtime/src/twincast_runtime",
    "node": ROOT / "node-runtime/src",
}

_LAYERS = ("spec", "values", "protocol", "core", "flows", "journal", "intake")
# These store a journal's records, and decide nothing about a run.
_STORING = ("journal/file", "journal/lock")


def deciding_files(engine):
    """Their paths within the engine."""
    folder = ENGINES[engine]
    files = folder.rglob("*.py" if engine == "python" else "*.ts")
    paths = sorted(file.relative_to(folder).as_posix() for file in files)
    stems = {path: path.rpartition(".")[0] for path in paths}
    return [
        path
        for path, stem in stems.items()
        if stem.partition("/")[0] in _LAYERS and stem not in _STORING
    ]
