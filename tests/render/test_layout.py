"""Real TeX sets what we print, inside the margins."""

import re
import subprocess
from random import Random

import pytest

from derive import *
from derive.render.formula.line_breaking import lines
from derive.render.formula.names import Names
from derive.render.formula.printer import Printer
from derive.render.notation import load_notation, presets

SENTENCE = "since the matrix of Wald's statistic is symmetric and idempotent we may multiply out both squares again"


def test_estimated_extents_are_close_to_those_of_tex_and_hardly_ever_less(random_terms, tmp_path):
    doc, terms = random_terms(60, 5)
    boxes = [Printer(Names(load_notation(name), doc.declared))(term) for name in presets() for term in terms]
    measure = r"\setbox0\hbox{$\displaystyle %s$}\typeout{BOX \the\wd0 \the\ht0 \the\dp0}" + "\n"
    (tmp_path / "m.tex").write_text(
        r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{lmodern,amsmath,amssymb}\begin{document}"
        + "".join(measure % box.tex for box in boxes)
        + r"\end{document}"
    )
    log = subprocess.run(["pdflatex", "-halt-on-error", "m.tex"], cwd=tmp_path, capture_output=True, text=True).stdout
    real = [[float(size) / 10 for size in found] for found in re.findall(r"BOX (\S+?)pt(\S+?)pt(\S+?)pt", log)]
    pairs = list(zip(boxes, real, strict=True))
    assert [box.tex for box, (width, _, _) in pairs if width > box.width * 1.01 + 0.4] == []
    assert [box.tex for box, (_, up, down) in pairs if up + down > box.height + 0.6] == []
    assert sum(box.width for box in boxes) < 1.12 * sum(width for width, _, _ in real)


def test_breaking_keeps_every_symbol_in_order_and_fits_the_room(random_terms):
    doc, terms = random_terms(150, 8, seed=1)
    printer = Printer(Names(load_notation(), doc.declared))
    long = [box for box in map(printer, terms) if box.width > 30]
    assert len(long) > 20
    for box in long:
        broken = lines(box, 30)
        assert max(line.width for line in broken) <= 30
        symbols = re.compile(r"\\boldsymbol\{[^}]*\}|\\sigma|[-+']")
        assert symbols.findall("".join(line.tex for line in broken)) == symbols.findall(box.tex)


def crowded(random_terms, seed):
    """Long and tall formulas, long reasons, long paragraphs and long titles, in every position."""
    doc, terms = random_terms(40, 7, seed)
    random = Random(seed)
    names = doc.namespace.names
    n, x, (i, k) = names["n"], names["x"], (names["i"], names["k"])
    # Whether the steps hold is beside the point here.
    doc.check = list

    def words(most):
        return " ".join(random.choices(SENTENCE.split(), k=random.randint(0, most)))

    def prose(most):
        return (words(most), *([random.choice(terms), words(most // 2)] if random.random() < 0.4 else []))

    for number in range(4):
        doc.section("On", words(14))
        doc.text("So", *prose(150), ".", "https://example.org/" + "long" * 30)
        doc.assume(Eq(terms.pop(), terms.pop()), Symmetric(names["A"]), label=f"assumed {number}")
        with doc.theorem(("Of", words(20))):
            doc.state(PositiveDefinite(terms.pop()), Implies(Eq(terms.pop(), 0), Ne(x[i], 0)))
            chain = doc.chain(terms.pop())
            for _ in range(8):
                chain.eq(random.choice(terms), why=prose(random.choice([2, 8, 30])))
        doc.define(f"D_{number}", terms.pop(), meaning=words(20))
    wide = Sum(names["A"][i, k] * x[k] * names["RSS"], k, dots=True)
    doc.claim(Eq(dots(wide, i), dots(names["A"][i, k], i, k) @ dots(x[k] * names["RSS"], k)), why=words(300))
    doc.claim(Eq(block([[terms[0], terms[1]], [terms[2], terms[3]]]), kron(I(2), terms[4])))
    doc.claim(Eq(sum([names["M"] @ names["A"]] * 200, I(n)), 0))
    doc.text(words(900))
    doc.symbols()
    return doc


@pytest.mark.parametrize(
    ("template", "notation", "seed"),
    [("handout", "default", 2), ("slides", "statproofbook", 3), ("slides", "machine-learning", 4)],
)
def test_crowded_pages_do_not_overflow(random_terms, printed, typeset, template, notation, seed):
    assert "Theorem 4" in typeset(printed(crowded(random_terms, seed), template=template, notation=notation))


def test_a_frame_has_room_for_the_line_above_each_display(doc, printed, typeset):
    a, b = doc.scalar("a b", positive=True)
    for tall in range(4):
        for links in range(1, 5):
            with doc.theorem("Displays in a row"):
                doc.state(*[Eq(k * a / b, a / b * k) for k in range(2, 2 + tall)], Eq(a + b, b + a))
                for _ in range(5):
                    chain = doc.chain(a + b)
                    for k in range(1, links + 1):
                        chain.eq(a + k + b - k, why="add and subtract")
    file = printed(doc, template="slides")
    file.write_text(r"\PassOptionsToClass{handout}{beamer}" + file.read_text())
    assert "Theorem 16" in typeset(file, passes=1)


@pytest.mark.parametrize("size", [10, 12])
def test_a_fragment_needs_only_the_ams_packages(random_terms, sampler, printed, typeset, tmp_path, size):
    printed(crowded(random_terms, size), "crowded.tex", "fragment")
    printed(sampler, "sampler.tex", "fragment")
    (tmp_path / "own.tex").write_text(
        rf"\documentclass[{size}pt]{{article}}\usepackage{{amsmath,amssymb,amsthm}}\newtheorem{{lemma}}{{Own lemma}}"
        r"\begin{document}\input{sampler}\input{crowded}See \eqref{sampler:hat}.\end{document}"
    )
    text = typeset(tmp_path / "own.tex")
    assert "Own lemma 1" in text
    assert "See (6)" in text
