"""Makes a program that imports the Node engine's TypeScript into one that Node can run."""

import subprocess
from pathlib import Path

_PROJECT = Path(__file__).parents[2] / "node-runtime"
_BUNDLE = """
const [, source, format] = process.argv;
const options = { entryPoints: [source], format, bundle: true, platform: "node", write: false };
process.stdout.write(require("esbuild").buildSync(options).outputFiles[0].text);
"""


def bundled(source, module_format="cjs"):
    """The program's text. Node reads CommonJS from standard input."""
    command = ["node", "-e", _BUNDLE, Path(source).resolve(), module_format]
    return subprocess.check_output(command, cwd=_PROJECT, encoding="utf-8")


def bundled_into(folder, source):
    """The path of the program, as a module in `folder`."""
    program = Path(folder, f"{source.stem}.mjs")
    program.write_text(bundled(source, "esm"), "utf-8")
    return program
