"""The part of evaluation.json that releasing reads, for builds that no model has answered."""

import json

from twincast.emit.evaluation_file import EVALUATION_FILE, FORMAT
from twincast.emit.release import hash_files, read_built_files
from twincast_runtime.version import VERSION


def write_evaluation(release, **changes):
    record = {
        "format": FORMAT,
        "evaluator_version": VERSION,
        "ok": True,
        "reasons": [],
        "cases": 8,
        "passed": 8,
        "spec_digest": release.spec_digest,
        "files": hash_files(read_built_files(release)),
    }
    path = release.folder / EVALUATION_FILE
    path.write_text(json.dumps(record | changes), "utf-8")
    return path
