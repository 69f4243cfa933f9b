"""Install twincast outside the checkout, and use it as a newcomer: `./noxw -s install [-- --all]`.

The wheel is installed and used. pip also builds the sdist and the git URL, and where that gives the
very files of the wheel, using them again would show nothing new. `--all` installs and uses each.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# nox sets the last two, and hatch would then install into nox's environment instead of its own.
HIDDEN = ("PYTHONPATH", "UV_PYTHON", "VIRTUAL_ENV")


def main() -> None:
    parser = argparse.ArgumentParser(description="Install twincast, and follow the tutorial.")
    parser.add_argument("--all", action="store_true", help="from the sdist and the git URL too")
    uses_all = parser.parse_args().all
    with tempfile.TemporaryDirectory(prefix="twincast-install-") as name:
        work = Path(name)
        _run("hatch", "--data-dir", work / "hatch", "build", work / "dist", cwd=ROOT)
        (wheel,) = (work / "dist").glob("*.whl")
        (sdist,) = (work / "dist").glob("*.tar.gz")
        _run("twine", "check", "--strict", wheel, sdist, cwd=work)

        python = _install_and_use(str(wheel), work / "wheel")
        if differing := _differences(wheel, python, str(sdist), work / "from-sdist"):
            sys.exit(f"The sdist builds other files than the wheel has: {', '.join(differing)}")
        if uses_all:
            _install_and_use(str(sdist), work / "sdist")
        # Git gives the last commit, which need not be what the working tree holds.
        url = f"git+{ROOT.as_uri()}"
        if uses_all or _differences(wheel, python, url, work / "from-git"):
            _install_and_use(url, work / "git")


def _install_and_use(source: str, folder: Path) -> Path:
    """Returns the Python that it is installed in."""
    folder.mkdir()
    programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    _run(sys.executable, "-m", "venv", "venv", cwd=folder)
    _run(programs / "python", "-m", "pip", "install", "--quiet", "--no-compile", source, cwd=folder)
    _run(programs / "twincast", "init", "starter", cwd=folder)
    _run(programs / "twincast", "build", "starter", cwd=folder, path=str(programs))  # No Node.
    _run(programs / "twincast", "verify", "starter", cwd=folder)
    for language in ("python", "javascript"):
        coded = shutil.copy(ROOT / "tests" / "benchmarks" / "coded" / f"{language}.yaml", folder)
        _run(programs / "twincast", "build", coded, cwd=folder, path=str(programs))
        _run(programs / "twincast", "run", coded, "2026-01-01 tea 3.50", cwd=folder)
    path = os.pathsep.join([str(programs), *_folders_without_twincast()])
    _run(sys.executable, ROOT / "tests" / "follow_tutorial.py", folder, cwd=folder, path=path)
    return programs / "python"


def _folders_without_twincast() -> list[str]:
    return [each for each in os.get_exec_path() if not shutil.which("twincast", path=each)]


def _differences(wheel: Path, python: Path, source: str, folder: Path) -> list[str]:
    """The names of the files in which the wheel that pip builds from `source` differs."""
    folder.mkdir()
    _run(python, "-m", "pip", "wheel", "--quiet", "--no-deps", source, cwd=folder)
    (built,) = folder.glob("*.whl")
    differing = sorted({name for name, _ in _files_of(wheel) ^ _files_of(built)})
    print(f"{len(differing)} files differ from those of {wheel.name}.", flush=True)
    return differing


def _files_of(wheel: Path) -> set[tuple[str, bytes]]:
    with zipfile.ZipFile(wheel) as archive:
        return {(name, archive.read(name)) for name in archive.namelist()}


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
