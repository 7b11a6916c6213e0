import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from http.client import HTTPConnection
from queue import Queue
from threading import Thread

import pytest


class Watcher:
    """A running `derive watch`."""

    def __init__(self, workspace, arguments):
        command = [sys.executable, "-m", "derive", "watch", *arguments]
        self.workspace, self.lines = workspace, Queue()
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        Thread(target=lambda: [self.lines.put(line) for line in self.process.stdout], daemon=True).start()

    def says(self, pattern):
        """Read the report up to a line that matches."""
        while not (found := re.search(pattern, line := self.lines.get(timeout=30))):
            assert "Traceback" not in line
        return found

    def get(self, path="/", **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=30)
        connection.request("GET", path, headers=headers)
        return connection.getresponse()

    def save(self, name, text):
        """As editors do, by renaming."""
        (self.workspace.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.workspace.path / self.workspace.write(".saving", text)).replace(self.workspace.path / name)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        assert self.process.wait(timeout=30) == 0


@pytest.fixture
def watch(workspace):
    with ExitStack() as clearing:

        def start(*arguments):
            watcher = Watcher(workspace, arguments)
            clearing.callback(watcher.process.wait)
            clearing.callback(watcher.process.kill)
            watcher.port = int(watcher.says(r"http://127.0.0.1:(\d+)/")[1])
            return watcher

        yield start


class Tab:
    """A page that stays open in Chromium, driven through its debugging pipes."""

    def __init__(self, process):
        self._process, self._session = process, {}

    def call(self, method, **parameters):
        request = {"id": 1, "method": method, "params": parameters, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        self._process.stdin.flush()
        while True:
            reply = json.loads(b"".join(iter(lambda: self._process.stdout.read(1) or b"\0", b"\0")))
            if "id" in reply:
                return reply.get("result", {})

    def open(self, watcher):
        target = self.call("Target.createTarget", url=f"http://127.0.0.1:{watcher.port}/")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)

    def shows(self, words, without="\0"):
        """Wait until the page does."""
        deadline = time.monotonic() + 30
        while True:
            answer = self.call("Runtime.evaluate", expression="document.body.innerText")
            text = answer.get("result", {}).get("value", "")
            if words in text and without not in text:
                return text
            assert time.monotonic() < deadline, text
            time.sleep(0.05)


@pytest.fixture
def tab(tmp_path_factory):
    quiet = "--disable-gpu --no-first-run --disable-background-networking --disable-component-update --disable-sync"
    options = ["--headless", "--remote-debugging-pipe", *quiet.split(), *["--no-sandbox"] * (os.geteuid() == 0)]
    options.append(f"--user-data-dir={tmp_path_factory.mktemp('profile')}")
    command = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", *options]
    # It closes when its pipe does.
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield Tab(process)
        process.terminate()
