"""A signal leaves no worker, pdflatex or temporary folder behind."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from signal import SIG_DFL, SIG_IGN, SIGHUP, SIGINT, SIGKILL, SIGTERM, signal

import psutil
import pytest

STEP = 'a = doc.scalar("a")\ndoc.claim(Ge(a**2, 0))\n'
ENDLESS = r"\documentclass{article}\begin{document}\def\again{\again}\again"
# A long chapter, whose check goes on until the file `go` exists. Two cores are claimed, whatever the machine has.
WAITING = """
import os, time
os.sched_getaffinity = lambda _: range(2)
from derive.check.commands import Mention
from derive.check.performing.checker import Checker
Checker.fits = lambda *_: os.path.exists("go") or time.sleep(0.05)
for _ in range(2000):
    doc.namespace.later(Mention(doc.place, pi))
"""


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def started(workspace, *arguments, hangup=SIG_DFL):
    """The running command, and its first child."""
    (workspace.path / "tmp").mkdir()
    with subprocess.Popen(
        [sys.executable, "-m", "derive", *arguments],
        env=os.environ | {"TMPDIR": str(workspace.path / "tmp")},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: (signal(SIGINT, SIG_DFL), signal(SIGHUP, hangup)),
    ) as process:
        children = []
        try:
            children = eventually(psutil.Process(process.pid).children)
            yield process, children[0]
        finally:
            for each in (process, *children):
                with suppress(psutil.NoSuchProcess):
                    each.kill()


def compiling(workspace, *command):
    template = workspace.write("endless.j2", ENDLESS)
    return started(workspace, *command, workspace.proof(STEP), "--template", template, "-o", "out/a.pdf")


def sharing(workspace, **options):
    for name in "ab":
        workspace.proof(STEP + WAITING, f"book/{name}.py")
    return started(workspace, "book", **options)


def left_behind(workspace):
    return [*workspace.path.glob("tmp/tmp*"), *workspace.path.glob("out/*")]


@pytest.mark.parametrize("command", [[], ["watch"]])
@pytest.mark.parametrize("number", [SIGINT, SIGTERM, SIGHUP])
def test_a_signal_during_pdflatex(workspace, command, number):
    with compiling(workspace, *command) as (process, tex):
        assert left_behind(workspace)
        process.send_signal(number)
        assert process.communicate(timeout=30)[1] == ""
        assert process.returncode == (-number if number != SIGINT else 0 if command else 130)
        assert (tex.is_running(), left_behind(workspace)) == (False, [])


def test_what_pdflatex_has_started_ends_too(workspace, monkeypatch):
    wrapper = workspace.path / workspace.write("bin/pdflatex", "#!/bin/sh\nsleep 60\nexit 1")
    wrapper.chmod(0o755)
    monkeypatch.setenv("PATH", str(wrapper.parent), prepend=os.pathsep)
    with compiling(workspace) as (process, tex):
        (helper,) = eventually(tex.children)
        process.terminate()
        process.communicate(timeout=30)
        assert eventually(lambda: is_gone(helper))


def test_a_pdflatex_that_is_killed_is_reported(workspace):
    with compiling(workspace) as (process, tex):
        tex.kill()
        assert "pdflatex was ended by a signal" in process.communicate(timeout=30)[1]
        assert (process.returncode, left_behind(workspace)) == (2, [])


@pytest.mark.parametrize("send", [os.kill, os.killpg])
@pytest.mark.parametrize("number", [SIGINT, SIGTERM, SIGHUP])
def test_a_signal_while_workers_check_a_book(workspace, send, number):
    with sharing(workspace) as (process, worker):
        send(process.pid, number)
        assert process.communicate(timeout=30) == ("", "")
        assert (process.returncode, worker.is_running()) == (130 if number == SIGINT else -number, False)


def test_a_worker_does_not_outlive_a_parent_that_had_no_time_to_end_it(workspace):
    with sharing(workspace) as (process, worker):
        process.send_signal(SIGKILL)
        assert eventually(lambda: is_gone(worker))


def test_the_share_of_a_dead_worker_is_still_checked(workspace):
    with sharing(workspace) as (process, worker):
        worker.kill()
        workspace.write("go", "")
        assert process.communicate(timeout=30) == ("book: 2 proved\nwrote build/book.tex\n", "")


def test_under_nohup_a_hangup_changes_nothing(workspace):
    with sharing(workspace, hangup=SIG_IGN) as (process, _):
        os.killpg(process.pid, SIGHUP)
        workspace.write("go", "")
        assert process.wait(timeout=30) == 0
