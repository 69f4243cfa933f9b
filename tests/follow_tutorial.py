"""Follows docs/guides/tutorial.md in one shell, as a reader would: `follow_tutorial.py FOLDER`.

It uses the `twincast` and the `python` that are on PATH, and `./noxw -s install` runs it. The
edits, commands and programs are read from the page. A scripted model stands in for a real one, and
free ports stand in for 8080 and 8100.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from services.servers import accepts_connections, free_port
from support.evaluating import serving
from support.manual import ROOT, blocks, inline_code
from uv import find_uv_bin

PAGE = ROOT / "docs/guides/tutorial.md"
PROMPT, CHANGED_PROMPT = "in one line. Begin", "in one short line. Begin"
ANSWER = r"Summary: order A-1001 is shipped, and \d+ days late\."
# These differ from machine to machine, or with each change to the generator of scenarios.
VARYING = re.compile(r"(?<=on Python )\S+|(?<=on Node )\S+|\d+(?= (generated )?scenarios)|─+")
ENDED = "ended with exit code"


def main(folder):
    start, check, verify, run, evaluate, compare, use = blocks("sh", "console", pages=[PAGE])
    *additions, judge, scenario, cases = blocks("yaml", pages=[PAGE])
    project, shop = folder / "my-agent", free_port()
    workflow = project / "workflow.yaml"

    with serving(answer) as model, Shell(folder, {8080: model.server_port, 8100: shop}) as shell:
        shell.type(start.text)
        for addition in additions:
            write(workflow, f"{read(workflow)}\n{addition.text}")
        replace(workflow, re.search(r"^judge:\n(?: .*\n)+", read(workflow), re.M)[0], judge.text)
        with replaced(workflow, "used_tool: get_order", f"used_tool: {told('get_orders')}"):
            shell.repeat(check, code=2)
        shell.type("twincast check .")

        (project / told("scenarios/second-attempt.yaml")).unlink()
        write(project / told("scenarios/late-order.yaml"), scenario.text)
        shell.repeat(verify, told("--html verify.html"))
        assert "<svg" in read(project / "verify.html")

        assert re.search(ANSWER, shell.type(run.text))
        recorded = run.text.splitlines()[-1].replace("twincast run", told("twincast record"))
        shell.type(recorded)
        assert len(list(project.glob("scenarios/*.yaml"))) == 2

        write(project / told("cases.yaml"), cases.text)
        assert "2 of 2 graded" in shell.type(evaluate.text)
        shell.type(told("cp -r dist before"))
        replace(workflow, PROMPT, CHANGED_PROMPT)
        assert "too few" in shell.type(compare.text)
        assert "order A-2002 is lost" in read(project / "evaluation.html")

        # The packages need neither twincast nor the workflow file, so both are taken away.
        workflow.unlink()
        shell.activate(empty_environment(folder / "user"))
        shell.type("twincast --version", code=127)
        assert re.search(ANSWER, shell.type(use.text))
        shell.type(told("npm install"))
        for language, command in [("python", "python main.py"), ("js", "node main.mjs")]:
            [program] = blocks(language, pages=[PAGE])
            write(project / command.split()[1], program.text)
            assert re.fullmatch(f"completed {ANSWER}\n", shell.type(command))
    print("The tutorial does what it says.")


def answer(asked):
    """Looks the order up and counts the days. The answer has only what the tools have given."""
    if asked.is_judge:
        return json.dumps({"scores": {"tone": 1}, "feedback": ""})
    order = re.search(r"A-\d+", asked.question)[0]
    if not asked.results:
        return {"get_order": {"id": order}}
    found = json.loads(asked.results[0])
    if len(asked.results) == 1:
        return {"days_late": {"due": found["due"]}}
    return f"Summary: order {order} is {found['status']}, and {asked.results[1]} days late."


def told(start):
    """The code in the page's sentences that begins so."""
    found = [span for span in inline_code(PAGE) if span.startswith(start)]
    assert found, f"The tutorial no longer mentions `{start}`."
    return found[0]


class Shell(subprocess.Popen):
    """Keeps its folder, its variables and its background job from one command to the next."""

    def __init__(self, folder, ports):
        self._ports = ports
        self._has_job = False
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        # pip would list each dependency, and compile far more than a run imports.
        variables = os.environ | {"PIP_QUIET": "1", "PIP_COMPILE": "false"}
        super().__init__([shutil.which("sh")], cwd=folder, env=variables, **pipes)

    def __exit__(self, *error):
        if self._has_job:
            self._send("kill $!; wait")
        super().__exit__(*error)

    def type(self, text, code=0):
        """Runs each line, and returns what the last one printed."""
        for line in filter(None, text.splitlines()):
            printed = self._run(re.sub(r"\b(8080|8100)\b", self._move_port, line), code)
        return printed

    def repeat(self, block, options="", code=0):
        """Runs the command of a console block, which must print what the block shows."""
        command, shown = block.text.removeprefix("$ ").split("\n", 1)
        printed = self.type(f"{command} {options}", code)
        assert words(shown) in words(printed), f"{block.place} shows something else."

    def activate(self, programs):
        """Puts `programs` on PATH, in place of the folder that twincast is in."""
        self.type(f"cd {shlex.quote(programs.as_posix())} && PATH=$PWD:${{PATH#*:}} && cd -")

    def _move_port(self, port):
        return str(self._ports[int(port[0])])

    def _run(self, line, code):
        print(f"$ {line}", flush=True)
        is_job = line.endswith("&")
        # No command may read the shell's own input, and a job's log is no part of later output.
        hidden = ">/dev/null 2>&1" if is_job else ""
        self._send(f'{{ {line}\n}} </dev/null {hidden}; echo "{ENDED} $?"')
        printed = ""
        while ENDED not in printed:
            piece = self.stdout.readline()
            assert piece, f"{printed}\nThe shell has ended."
            printed += piece.decode().replace("\r\n", "\n")
        printed, _, ending = printed.partition(ENDED)
        print(printed, end="", flush=True)
        assert int(ending) == code, f"`{line}` {ENDED}{ending}"
        if is_job:
            self._has_job = True
            wait_for(self._ports[8100])
        return printed

    def _send(self, line):
        self.stdin.write(f"{line}\n".encode())
        self.stdin.flush()


def wait_for(port):
    deadline = time.monotonic() + 60
    while not accepts_connections(port):
        assert time.monotonic() < deadline, f"Nothing listens on port {port}."
        time.sleep(0.05)


def empty_environment(folder):
    """The folder of its programs, of which pip is the only one besides Python."""
    create = [find_uv_bin(), "venv", "--quiet", "--seed", "--python", sys.executable, folder]
    subprocess.run(create, check=True)
    return folder / ("Scripts" if os.name == "nt" else "bin")


def words(text):
    return " ".join(VARYING.sub("", text).replace("\\", "/").split())


def read(path):
    return path.read_text(encoding="utf-8")


def write(path, text):
    path.write_text(text, encoding="utf-8")


def replace(path, old, new):
    assert read(path).count(old) == 1, f"{path} does not have {old!r} once."
    write(path, read(path).replace(old, new))


@contextmanager
def replaced(path, old, new):
    replace(path, old, new)
    yield
    replace(path, new, old)


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    main(Path(sys.argv[1]).resolve())
