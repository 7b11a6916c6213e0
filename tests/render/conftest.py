import json
import os
import re
import shutil
import subprocess
from html import escape, unescape
from pathlib import Path
from random import Random

import pytest

from derive import *
from derive.document.files.loading import load
from derive.render.notation import load_notation
from derive.render.output import write

# Runs in the page around the handout, which it shows at the width of a phone.
PROBE = """
const frame = document.querySelector("iframe");
frame.onload = () => {
  const page = frame.contentDocument, all = query => [...page.querySelectorAll(query)];
  const arity = {mfrac: 2, msub: 2, msup: 2, mover: 2, msubsup: 3, munderover: 3};
  const step = page.querySelector("details"), shown = () => step?.querySelector(".evidence").checkVisibility();
  const before = shown();
  step?.querySelector("summary").click();
  document.querySelector("pre").textContent = JSON.stringify({
    requests: frame.contentWindow.performance.getEntriesByType("resource").map(entry => entry.name),
    formulas: all("math").length,
    faults: all("math *").filter(e => !(e instanceof frame.contentWindow.MathMLElement) || e.localName == "merror"
      || (e.localName in arity && e.children.length != arity[e.localName])).map(e => e.outerHTML),
    dangling: all("a[href^='#']").map(a => a.getAttribute("href")).filter(to => !page.getElementById(to.slice(1))),
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    cut: all("mtd > mn, mtd > mrow > mn").filter(e => {
      const text = page.createRange();
      text.selectNodeContents(e);
      const ink = text.getBoundingClientRect(), cell = e.closest("mtd").getBoundingClientRect();
      return text.getClientRects().length > 1 || ink.right > cell.right + 1 || ink.left < cell.left - 1;
    }).map(e => e.textContent),
    scrolled: all(".formula").filter(e => e.scrollWidth > e.clientWidth + 1).length,
    scripts: all("script").length,
    click: [before, shown()],
    text: page.body.innerText,
  });
};
"""


@pytest.fixture(scope="session")
def sampler():
    return load(Path(__file__).with_name("sampler.py"))


@pytest.fixture
def doc():
    return Handout("Wording")


@pytest.fixture
def printed(tmp_path):
    """Write one handout or several, and give the file."""

    def run(handouts, name="out.tex", template=None, notation=None, **options):
        handouts = handouts if isinstance(handouts, list) else [handouts]
        write(handouts, tmp_path / name, load_notation(notation), template, **options)
        return tmp_path / name

    return run


@pytest.fixture
def typeset():
    """Compile with pdflatex, fail on whatever a reader would see as a fault, and give the text of the pages."""

    def run(file, passes=2):
        for mode in [["-draftmode"]] * (passes - 1) + [[]]:
            command = ["pdflatex", *mode, "-no-shell-escape", "-interaction=batchmode", "-halt-on-error", file.name]
            done = subprocess.run(command, cwd=file.parent, capture_output=True, timeout=600)
            log = file.with_suffix(".log").read_text(errors="replace")
            assert done.returncode == 0, log[-1500:]
        faults = r"Overfull.*|.*Reference .* undefined.*|.*multiply.defined.*|Missing character.*|.*Token not allowed.*"
        assert re.findall(faults, log) == []
        return subprocess.run(["pdftotext", file.with_suffix(".pdf"), "-"], capture_output=True, text=True).stdout

    return run


@pytest.fixture
def pandoc():
    def run(file, to="html"):
        command = ["pandoc", "--from=markdown", f"--to={to}", "--mathml", "--wrap=none", "--fail-if-warnings", file]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr[:1500]
        return done.stdout

    return run


@pytest.fixture
def chromium(tmp_path):
    def run(file, *options):
        quiet = ["gpu", "quic", "background-networking", "component-update", "sync"]
        command = [shutil.which("chromium"), "--headless", "--no-first-run", *(f"--disable-{each}" for each in quiet)]
        command += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        command += [f"--user-data-dir={tmp_path / 'profile'}", *options, file.as_uri()]
        return subprocess.run(command, capture_output=True, text=True, timeout=300)

    return run


@pytest.fixture
def browse(tmp_path, chromium):
    """Open the file in Chromium, fail on a request, an error or sideways scrolling, and give what the probe saw."""

    def run(file):
        page = tmp_path / "probe.html"
        frame = f'<iframe width="375" height="800" srcdoc="{escape(file.read_text())}"></iframe>'
        page.write_text(f'<!doctype html><meta charset="utf-8"><pre></pre>{frame}<script>{PROBE}</script>')
        done = chromium(page, "--enable-logging=stderr", "--dump-dom")
        seen = json.loads(unescape(re.search("<pre>(.*?)</pre>", done.stdout, re.DOTALL)[1]))
        assert re.findall(".*CONSOLE.*", done.stderr) == []
        assert (seen["requests"], seen["faults"], seen["dangling"]) == ([], [], [])
        assert seen["scripts"] == ('class="frame"' in file.read_text())  # slides have one, for the arrow keys
        assert seen["overflow"] <= 0
        assert seen["cut"] == []
        return seen

    return run


@pytest.fixture
def random_terms():
    """A handout, and seeded square terms over its symbols that use every kind of layout."""

    def make(count, depth, seed=0):
        doc, random = Handout("Random terms"), Random(seed)
        n = doc.dims("n")
        i, k = doc.index("i k", 1, n)
        squares = [*doc.matrix("A M Sigma W_1 Omega_hat", n, n), I(n)]
        numbers = [*doc.scalar("a sigma lambda_0 RSS", positive=True), n - 1, pi]
        x, u = doc.vector("x", n), doc.random("u", n)

        def scalar(d):
            if d <= 0:
                return random.choice(numbers)
            s, m = (lambda: scalar(d - random.randint(1, 2))), (lambda: matrix(d - 1))
            return random.choice([
                lambda: s() + s(), lambda: s() * s(), lambda: s() / s(), lambda: s() ** 2, lambda: tr(m()),
                lambda: det(m()), lambda: x.T @ m() @ x, lambda: sqrt(s()), lambda: log(s()), lambda: exp(-s()),
                lambda: norm(m() @ x), lambda: Sum(s() * x[i], i), lambda: m()[1, n], lambda: E(u.T @ m() @ u),
                lambda: Sum(x[k] * random.choice(numbers), k, dots=True),
            ])()  # fmt: skip

        def matrix(d):
            if d <= 0:
                return random.choice(squares)
            s, m = (lambda: scalar(d - 2)), (lambda: matrix(d - random.randint(1, 2)))
            return random.choice([
                lambda: m() + m(), lambda: m() - m(), lambda: m() @ m(), lambda: m() @ m() @ m(), lambda: s() * m(),
                lambda: m() + m() + m(), lambda: m().T, lambda: inv(m()), lambda: pinv(m()), lambda: -m(),
                lambda: Var(m() @ u), lambda: hessian(s(), x), lambda: sqrt(m()), lambda: m() / s(),
            ])()  # fmt: skip

        return doc, [matrix(random.randint(depth // 2, depth)) for _ in range(count)]

    return make
