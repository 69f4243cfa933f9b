"""What twincast's wheel carries beside its own code, and where.

The build hook reads this before any dependency is installed, so it imports nothing.
"""

ENGINES_FOLDER = "twincast/emit/shipped"
INTERPRETERS_FOLDER = "twincast/shipped_interpreters"

# These paths are the same in a checkout and under ENGINES_FOLDER.
ELKJS = "node-runtime/node_modules/elkjs"
FROM_SOURCE = ("LICENSE", "python-runtime/pyproject.toml")
FROM_NPM = (
    "node-runtime/dist/engine.json",
    # elkjs ships unchanged, with its licence and with the manifest that says where its source is.
    *(f"{ELKJS}/{name}" for name in ("LICENSE.md", "package.json", "lib/elk.bundled.js")),
)
