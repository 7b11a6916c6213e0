"""The page that needs no installation, built by its command and used in Chromium."""

import json
import shutil
import subprocess
import sys
import tomllib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import sync_playwright

HEAD = 'from derive import *\ndoc = Handout("A test")\n'
QUIET = [f"--disable-{each}" for each in ("gpu", "quic", "background-networking", "component-update", "sync")]


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """Below the root, as on GitHub Pages."""
    root = tmp_path_factory.mktemp("served")
    subprocess.run([sys.executable, "-m", "derive", "site", root / "course"], check=True, timeout=1800)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/course/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


class Visitor:
    def __init__(self, context, address):
        self.requests, self.errors = [], []
        context.set_default_timeout(600_000)
        context.on("request", self.requests.append)
        self.page = context.new_page()
        self.page.on("pageerror", self.errors.append)
        self.page.goto(address)

    def verdicts(self):
        """Of the steps in order, once the text as it stands has been checked."""
        self.page.wait_for_selector('#report[aria-busy="false"]', state="attached")
        lists = self.page.locator("#report ul:not(.causes):has(li)")
        return lists.last.locator(".verdict").all_inner_texts()

    def write(self, kind, text=None):
        self.page.select_option("#kind", kind)
        self.page.wait_for_selector("#text:not([readonly])")
        if text is not None:
            self.page.fill("#text", text)
        return self.verdicts()


@pytest.fixture
def visit(browser, address):
    visitors = []

    def start(width=1366, height=768):
        visitors.append(Visitor(browser.new_context(viewport={"width": width, "height": height}), address))
        return visitors[-1]

    yield start
    for each in visitors:
        assert each.errors == []
        assert [(r.method, r.url) for r in each.requests if r.method != "GET" or not r.url.startswith(address)] == []
        assert not any("?" in request.url for request in each.requests)
        each.page.context.close()


@pytest.mark.parametrize(("width", "height"), [(1366, 768), (375, 667)])
def test_a_slip_is_shown_and_mended_and_the_text_is_kept(visit, width, height):
    visitor = visit(width, height)
    page = visitor.page
    assert page.is_visible("#progress")
    assert {"refuted", "doubtful"} & set(visitor.verdicts())
    assert page.locator("#report math").count() > 4
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("[...document.querySelectorAll('.formula')].every(f => f.scrollWidth <= f.clientWidth + 1)")
    assert "+ 2 b^T X^T y" in page.locator("#lines u").last.text_content()
    assert page.evaluate("text.scrollHeight <= text.clientHeight + 1")
    page.click("text=Repair it")
    assert set(visitor.verdicts()) <= {"proved", "assumed"}
    assert page.locator("#lines u").count() == 0
    page.reload()
    page.wait_for_selector("#text:not([readonly])")
    assert "y^Ty-2b^TX^Ty" in page.input_value("#text").replace(" ", "")
    assert not any("sympy" in request.url for request in visitor.requests)


def test_a_proof_file_is_checked_in_any_notation_and_downloaded(visit):
    visitor = visit()
    page = visitor.page
    assert visitor.write(".md")[-1] == "refuted"
    assert "fails at n = 1" in page.inner_text("#report")
    page.fill("#text", "")
    page.click("#example")
    assert visitor.verdicts()[-1] == "refuted"
    assert visitor.write(".py") == ["proved"] * 3
    example = page.input_value("#text")
    assert visitor.write(".py", example.replace("sigma**2 * G, why", "sigma * G, why"))[-1] == "refuted"
    assert "fails at n = p = 1" in page.inner_text("#report")
    assert page.is_disabled("#download")
    page.click("text=Repair it")
    page.select_option("#notation", "machine-learning")
    assert visitor.verdicts() == ["proved"] * 3
    assert page.input_value("#text") == example
    assert "⊤" in page.inner_text("#report")
    with page.expect_download() as download:
        page.click("#download")
    assert r"\top" in download.value.path().read_text()
    assert visitor.write(".py", HEAD + "doc.claim(LinearModel(doc).gradient)") == ["proved"]


def test_nothing_that_is_typed_leaves_the_page_dead(visit):
    visitor = visit()
    deep = HEAD + 'a = t = doc.scalar("a")\nfor _ in range({}): t = (t + 1) * a\ndoc.claim(Ge(t * t, 0))'
    assert visitor.write(".py", deep.format(150)) == ["error"]
    assert "nested more than" in visitor.page.inner_text("#report")
    assert visitor.write(".py", deep.format(45)) in (["proved"], ["undecided"])
    assert visitor.write(".tex", "$$" + "(" * 3000 + "a" + ")" * 3000 + " = a$$ <img src=x>") in (
        [],
        ["unread"],
        ["error"],
    )
    visitor.write(".py", HEAD + "doc.claim(Eq(1, 1))")
    visitor.page.fill("#text", "while True: pass")
    visitor.page.wait_for_selector("text=Checking…")
    assert visitor.write(".py", HEAD + "doc.claim(Eq(1, 2))") == ["refuted"]


def test_verdicts_on_32_bits_with_no_compiled_package(visit, repository):
    """Every twelfth false case, since it is the refuter that works with large numbers."""
    sources = []
    for file in sorted(repository.glob("tests/cases/*.toml")):
        data = tomllib.loads(file.read_text(encoding="utf-8"))
        for case in [case for case in data["case"] if case["truth"] == "false"][::12]:
            setup = data["setups"][case["setup"]] if "setup" in case else ""
            sources.append("\n".join([HEAD, setup, case.get("given", ""), f"doc.claim({case['claim']})"]))
    sources.append(HEAD + "doc.claim(Gt(exp(pi) * log(3), sqrt(2) * 18))")
    runner = f"""{HEAD}# sympy
found = []
for source in {json.dumps(sources, ensure_ascii=False)}:
    exec(source, names := {{}})
    found.append(names["doc"].check()[-1].verdict)
raise ValueError(" ".join(found))"""
    visitor = visit()
    visitor.write(".py", runner)
    verdicts = visitor.page.inner_text("#report").partition("ValueError: ")[2].split("\n")[0].split()
    assert len(verdicts) == len(sources)
    assert set(verdicts) <= {"refuted", "undecided"}
    assert verdicts[-1] == "refuted"
    assert verdicts.count("refuted") > 0.8 * len(verdicts)


def test_a_folder_of_somebody_elses_is_left_alone(workspace):
    workspace.write("mine/index.html", "Mine")
    assert workspace.run("site", "mine").returncode == 2
    assert (workspace.path / "mine/index.html").read_text() == "Mine"
