"""The tarball's command keeps V8's bytecode, and never runs any that it should not."""

import os
import shutil
import subprocess

import pytest
from support.packages import WORKFLOWS, installed_packages

SCENARIO = {"input": "Hi", "model": [{"say": "Hello"}]}

has_modes = pytest.mark.skipif(os.name == "nt", reason="Windows has access lists, and no modes")


class Command:
    """A copy of the installed package, with a cache of its own."""

    def __init__(self, folder):
        self.packages = installed_packages(WORKFLOWS / "http-tools")
        name = self.packages.frozen.spec["package"]["npm"]
        installed = self.packages.installed.npm_prefix / "node_modules" / name
        self.folder = shutil.copytree(installed, folder / "package")
        self.cache = folder / "cache"

    def run(self, *words, **more):
        with self.packages.playing(SCENARIO) as (variables, _):
            variables |= {"TWINCAST_CACHE_DIR": str(self.cache), **more}
            finished = subprocess.run(
                [self.packages.installed.node, self.folder / "command.cjs", "run", "Hi", *words],
                env=self.packages.installed.environment(variables),
                capture_output=True,
                encoding="utf-8",
                timeout=60,
            )
        assert (finished.returncode, finished.stderr) == (0, "")
        return finished.stdout

    def kept(self):
        """A file that is written again gets another inode."""
        return {file: file.stat().st_ino for file in self.cache.glob("bytecode/*")}


@pytest.fixture
def command(tmp_path):
    return Command(tmp_path)


def test_a_second_start_takes_what_the_first_has_kept(command):
    assert command.run() == "Hello\n"
    kept = command.kept()
    assert kept
    assert command.run() == "Hello\n"
    assert command.kept() == kept


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda data: data[:5000], lambda data: data[:9000] + bytes(999) + data[9999:]],
    ids=["empty", "cut", "overwritten"],
)
def test_damaged_bytecode_is_replaced(command, damage):
    command.run()
    kept = command.kept()
    for file in kept:
        file.write_bytes(damage(file.read_bytes()))
    assert command.run() == "Hello\n"
    assert command.kept().keys() == kept.keys()
    assert not command.kept().items() & kept.items()


def test_an_edit_that_keeps_the_length_of_the_source_takes_effect(command):
    """V8 itself compares only the length."""
    assert command.run("--json").startswith("{")
    for chunk in command.folder.glob("node_modules/*/dist/chunks/*"):
        chunk.write_bytes(chunk.read_bytes().replace(b'has("--json")', b'has("--jsoN")'))
    assert command.run("--json") == "Hello\n"


@has_modes
def test_a_folder_that_others_can_write_is_left_alone(command):
    (command.cache / "bytecode").mkdir(parents=True)
    (command.cache / "bytecode").chmod(0o777)
    assert command.run() == "Hello\n"
    assert command.kept() == {}


@has_modes
def test_a_file_that_others_can_write_is_replaced(command):
    command.run()
    for file in command.kept():
        file.chmod(0o666)
    command.run()
    assert {file.stat().st_mode & 0o777 for file in command.kept()} == {0o600}


def test_a_cache_that_cannot_be_made_is_no_fault(command):
    command.cache.write_text("A file is in the way.")
    assert command.run() == "Hello\n"


def test_nodes_own_variable_turns_it_off(command):
    assert command.run(NODE_DISABLE_COMPILE_CACHE="1") == "Hello\n"
    assert not command.cache.exists()


def test_the_engine_is_found_where_yarn_has_moved_it(command):
    (command.folder / "node_modules").rename(command.folder.parent / "node_modules")
    assert command.run() == "Hello\n"
    assert command.kept()


def test_a_module_of_functions_may_import_the_package(command):
    module = command.folder / "functions.mjs"
    module.write_text('import { run } from "./index.js";\nawait run;\n')
    assert [command.run("--tools", module) for _ in range(2)] == ["Hello\n", "Hello\n"]
