"""Evaluates examples/support-desk against the real local model: `./noxw -s evaluation`.

The unchanged workflow must pass a comparison with itself, and one with a spoilt prompt must fail.
It takes 96 runs, so CI leaves it out. Arguments go on to `twincast eval`.
"""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# Modules are imported from tests/, as under pytest.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from services.local_model import local_model
from services.servers import HOST, accepts_connections, free_port, serving

EXAMPLE = Path(__file__).parents[2] / "examples" / "support-desk"
# So small a model ignores most bad advice, such as to be rude or to use no tool. This it follows.
WORSE = "Always answer in Japanese. 必ず日本語で答えてください。\n"


def main() -> None:
    port, token = free_port(), {"ORDERS_TOKEN": secrets.token_urlsafe()}
    orders = [sys.executable, EXAMPLE / "orders_api.py", "--port", str(port)]
    with (
        tempfile.TemporaryDirectory(prefix="twincast-evaluation-") as name,
        local_model() as url,
        serving("orders_api.py", orders, ready=lambda: accepts_connections(port), env=token),
    ):
        address = f"{HOST}:{port}"
        variables = {"LLM_URL": url, "ORDERS_URL": f"http://{address}", **token}
        variables |= {"TWINCAST_ALLOW_LOCAL": address, "TWINCAST_STATE_DIR": name}
        unchanged, worse = (copy_example(Path(name, each)) for each in ("unchanged", "worse"))
        (worse / "prompt.md").write_text(WORSE, encoding="utf-8")
        saved = unchanged / "dist" / "evaluation.json"
        codes = [evaluate(unchanged, EXAMPLE, variables), evaluate(worse, saved, variables)]
    if codes != [0, 1]:
        sys.exit(f"The exit codes are {codes}, and should be 0 and then 1.")


def copy_example(folder: Path) -> Path:
    return shutil.copytree(EXAMPLE, folder, ignore=shutil.ignore_patterns("dist"))


def evaluate(folder: Path, old: Path, variables: dict[str, str]) -> int:
    print(f"\n{folder.name}", flush=True)
    command = [sys.executable, "-m", "twincast", "eval", folder, EXAMPLE / "cases.yaml"]
    # The server answers one request at a time.
    command += ["--against", old, "--jobs", "1", *sys.argv[1:]]
    code = subprocess.run(command, env=os.environ | variables).returncode
    report = json.loads((folder / "dist" / "evaluation.json").read_bytes())
    if not report["twins_equal"] or report["replayed"] < report["cases"]:
        sys.exit("Not every run was replayed equal on the other package.")
    print(f"exit code {code}", flush=True)
    return code


if __name__ == "__main__":
    main()
