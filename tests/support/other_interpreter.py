"""A workflow as another build of twincast would package it."""

import json
from dataclasses import replace

from twincast import interpreters
from twincast.emit.carried import carried_files, folder_in_memory, path_of
from twincast.emit.release import hash_content


def from_another_twincast(frozen):
    """Its JavaScript interpreter can be told apart: it says `CANNOT READ` for `cannot read`."""
    files, path = carried_files(frozen), path_of("javascript", "interpreter.wasm")
    files[path] = files[path].replace(b"cannot read", b"CANNOT READ")
    description = {**interpreters.describe("javascript"), "digest": hash_content(files[path])}
    files[path_of("javascript", "interpreter.json")] = json.dumps(description).encode()
    return replace(frozen, interpreters=folder_in_memory(files))
