"""Install twincast in each of the three ways, outside the checkout, and use it as a newcomer."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# nox sets the last two, and hatch would then install into nox's environment instead of its own.
HIDDEN = ("PYTHONPATH", "UV_PYTHON", "VIRTUAL_ENV")


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="twincast-install-") as name:
        work = Path(name)
        _run("hatch", "--data-dir", work / "hatch", "build", work / "dist", cwd=ROOT)
        (wheel,) = (work / "dist").glob("*.whl")
        (sdist,) = (work / "dist").glob("*.tar.gz")
        _run("twine", "check", "--strict", wheel, sdist, cwd=work)

        from_wheel = _install_and_use(str(wheel), work / "wheel")
        from_sdist = _install_and_use(str(sdist), work / "sdist")
        if from_wheel != from_sdist:
            sys.exit("twincast from its wheel and from its sdist built different packages.")
        # Git gives the last commit, which need not be what the working tree holds.
        _install_and_use(f"git+{ROOT.as_uri()}", work / "git")


def _install_and_use(source: str, folder: Path) -> bytes:
    """Returns the release.json of the starter workflow, which has the hash of each package."""
    folder.mkdir()
    programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    _run(sys.executable, "-m", "venv", "venv", cwd=folder)
    _run(programs / "python", "-m", "pip", "install", "--quiet", "--no-compile", source, cwd=folder)
    _run(programs / "twincast", "init", "starter", cwd=folder)
    _run(programs / "twincast", "build", "starter", cwd=folder, path=str(programs))  # No Node.
    _run(programs / "twincast", "verify", "starter", "--html", "verify.html", cwd=folder)
    if "<svg" not in (folder / "verify.html").read_text(encoding="utf-8"):
        sys.exit("The page of verify has no diagram.")
    for language in ("python", "javascript"):
        coded = shutil.copy(ROOT / "tests" / "benchmarks" / "coded" / f"{language}.yaml", folder)
        _run(programs / "twincast", "build", coded, cwd=folder, path=str(programs))
        _run(programs / "twincast", "run", coded, "2026-01-01 tea 3.50", cwd=folder)
    return (folder / "starter" / "dist" / "release.json").read_bytes()


def _run(program: str | Path, *arguments: str | Path, cwd: Path, path: str | None = None) -> None:
    print("$", program, *arguments, flush=True)
    env = {name: value for name, value in os.environ.items() if name not in HIDDEN}
    if path is not None:
        env["PATH"] = path
    command = [shutil.which(str(program)) or program, *arguments]
    if code := subprocess.run(command, cwd=cwd, env=env).returncode:
        sys.exit(f"{Path(program).name} ended with exit code {code}.")


if __name__ == "__main__":
    main()
