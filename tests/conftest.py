import json
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

HEAD = 'from derive import *\ndoc = Handout("A test")\n'


def pytest_sessionfinish(session):
    """A skipped test is one that nobody runs, so it fails the suite."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parents[1]


class Workspace:
    """An empty working folder, in which to write files and run the command line."""

    def __init__(self, path, capsys):
        self.path, self._capsys = path, capsys

    def write(self, name, text):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
        return name

    def proof(self, body, name="proof.py"):
        """A proof file whose body starts on line 3."""
        return self.write(name, HEAD + dedent(body).lstrip("\n"))

    def run(self, *arguments):
        from derive.cli.main import main

        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return subprocess.CompletedProcess(arguments, status, *self._capsys.readouterr())

    def spawn(self, *arguments, **options):
        command = [sys.executable, "-m", "derive", *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)

    def rows(self, *arguments):
        return [json.loads(line) for line in self.run("check", "--json", *arguments).stdout.splitlines()]

    def check(self, body, *arguments):
        return self.rows(self.proof(body), *arguments)


@pytest.fixture
def workspace(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DERIVE_TRACEBACK", "1")
    return Workspace(tmp_path, capsys)
