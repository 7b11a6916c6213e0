import re
import signal
import subprocess
import sys
from http.client import HTTPConnection

import pytest

STEP = 'from words import WORDS\nn = doc.dims("n"); A = doc.matrix("A", n, n)\ndoc.text(WORDS)\ndoc.claim(Eq(A.T.T, A))'


class Watcher:
    def __init__(self, workspace, report):
        self.workspace, self.report = workspace, report
        self.port = int(re.search(r"http://127.0.0.1:(\d+)/", report.readline())[1])
        self.events = self.get("/events")

    def get(self, path="/", **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=30)
        connection.request("GET", path, headers=headers)
        return connection.getresponse()

    def save(self, name, text):
        """As editors do, by renaming."""
        (self.workspace.path / self.workspace.write(".saving", text)).replace(self.workspace.path / name)

    def page_with(self, words):
        """Follow the events, as a browser does, until the page has these words."""
        for _ in range(8):
            if words in (page := self.get().read().decode()):
                return page
            self.events.readline()
        pytest.fail(f"the preview never showed {words!r}")


@pytest.fixture
def watcher(workspace):
    workspace.write("words.py", 'WORDS = "First words"')
    workspace.write("mine.toml", "bold = false")
    command = [sys.executable, "-m", "derive", "watch", workspace.proof(STEP), "--notation", "mine.toml"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Watcher(workspace, process.stdout)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=30) == 0
        finally:
            process.kill()


def test_the_preview_follows_siblings_and_notation_and_survives_errors(watcher):
    watcher.page_with("First words")
    watcher.save("words.py", 'WORDS = "Other words"')
    watcher.page_with("Other words")
    watcher.save("words.py", "WORDS = '<b>' + 1")
    page = watcher.page_with("words.py:1: error")
    assert "Other words" in page
    assert "&lt;b&gt;" in page
    watcher.save("mine.toml", "nonsense = 1")
    watcher.page_with("nonsense")
    watcher.save("words.py", 'WORDS = "Third words"')
    watcher.save("mine.toml", r"transpose = '\dagger'")
    assert 'role="alert"' not in watcher.page_with("Third words")
    while r"\dagger" not in (tex := (watcher.workspace.path / "build/proof.tex").read_text()):
        assert watcher.report.readline()
    assert "Third words" in tex


def test_the_preview_answers_only_to_its_own_name_and_serves_no_files(watcher):
    assert watcher.get(Host=f"localhost:{watcher.port}").status == 200
    assert watcher.get(Host="another.invalid").status == 403
    assert watcher.get("/proof.py").status == 404
