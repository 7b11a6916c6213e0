"""The preview of `derive watch`, in a tab of Chromium that stays open."""

STEP = (
    'from words import WORDS\nn = doc.dims("n"); A = doc.matrix("A", n, n)\ndoc.text(WORDS)\ndoc.claim(Eq(A.T.T, A))\n'
)
STOPPED = "derive watch has stopped"


def test_the_page_follows_saves_and_shows_faults_and_warnings(workspace, watch, tab):
    workspace.write("words.py", 'WORDS = "First words"')
    watcher = watch(workspace.proof(STEP))
    tab.open(watcher)
    tab.shows("First words")
    watcher.save("words.py", "WORDS = '<b>' + 1")
    assert "First words" in (page := tab.shows("words.py:1: error"))
    assert "<b>" in page
    watcher.save("words.py", 'WORDS = "Other words"')
    tab.shows("Other words", without="error")
    proof = (workspace.path / "proof.py").read_text()
    watcher.save("proof.py", proof + "doc.claim(Eq(Var(tr(A)), 0))")
    assert "not random" in tab.shows("proof.py:7: proved, with a warning")
    watcher.save("proof.py", proof)
    tab.shows("Other words", without="warning")


def test_the_page_says_when_the_watcher_stops_and_follows_the_next_on_its_port(workspace, watch, tab):
    workspace.write("words.py", 'WORDS = "First words"')
    watcher = watch(workspace.proof(STEP))
    tab.open(watcher)
    tab.shows("First words", without=STOPPED)
    for words in ("Second words", "Third words"):
        watcher.stop() if words == "Second words" else watcher.process.kill()
        tab.shows(STOPPED)
        workspace.write("words.py", f'WORDS = "{words}"')
        watcher = watch("proof.py", "--port", str(watcher.port))
        tab.shows(words, without=STOPPED)


def test_the_preview_answers_only_to_its_own_name_and_serves_no_files(workspace, watch):
    watcher = watch(workspace.proof(STEP))
    assert watcher.get(Host=f"localhost:{watcher.port}").status == 200
    assert watcher.get(Host="another.invalid").status == 403
    assert watcher.get("/proof.py").status == 404
