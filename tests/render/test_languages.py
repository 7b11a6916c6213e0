"""The page's own words, and scripts that need LuaLaTeX."""

import ast
import re
import subprocess
import tomllib

import pytest

from derive import *
from derive.document.files.loading import load
from derive.document.words import LANGUAGES, Words
from derive.render.notation import load_notation
from derive.render.output import render
from derive.terms.errors import UsageError
from derive.terms.lexicon import declared, patterns_of
from derive.terms.notation import Property
from derive.terms.patterns import every_piece
from derive.terms.registry import LAWS, OPERATORS, PREDICATES

PHRASES = tomllib.loads((LANGUAGES / "en.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("code", ["fr", "de", "es"])
def test_each_language_has_every_phrase(code, tmp_path):
    text = (LANGUAGES / f"{code}.toml").read_text(encoding="utf-8")
    assert tomllib.loads(text).keys() == PHRASES.keys()
    (tmp_path / "own.toml").write_text(text, encoding="utf-8")
    assert Words(tmp_path / "own.toml").language == code  # so it passes the checks on a user's file


def test_the_words_of_every_subject_are_in_the_files():
    patterns = (pattern for op in (*OPERATORS, *LAWS, *PREDICATES) for pattern in patterns_of(op))
    said = {piece.tex.strip() for each in patterns for piece in every_piece(each.pieces) if piece.kind == "words"}
    assert (said | {each.words for each in declared(Property).values()}) - PHRASES.keys() == set()


def test_every_phrase_that_the_code_spells_out_is_in_the_files(repository):
    calls = (
        node
        for file in (repository / "derive").rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and re.search(r"(\.words|\.around|printer\.say|^Phrase)$", ast.unparse(node.func))
    )
    said = {call.args[0].value.strip() for call in calls if call.args and isinstance(call.args[0], ast.Constant)}
    said |= {
        each for file in repository.glob("templates/*") for each in re.findall(r'say\("([^"]*)"\)', file.read_text())
    }
    assert len(said) > 50
    assert said - PHRASES.keys() == set()


@pytest.mark.parametrize("template", ["worksheet", "solutions", "slides"])
def test_every_phrase_on_a_page_is_in_the_files(sampler, monkeypatch, template):
    said, look_up = set(), Words.__call__
    monkeypatch.setattr(
        Words, "__call__", lambda self, phrase, *slots: said.add(phrase) or look_up(self, phrase, *slots)
    )
    render([sampler], ".html", load_notation(), template, mistakes=1)
    assert {phrase.strip() for phrase in said if re.search("[a-z]", phrase)} - PHRASES.keys() == set()


def test_the_french_lecture_has_no_english(repository, printed, typeset):
    text = typeset(printed(load(repository / "proofs/francais/moindres_carres_recursifs.py"), template="solutions"))
    text = text[: text.index("Références")]
    assert "Sherman et Morrison" in " ".join(text.split())
    assert re.findall(r"\b(?:and|the|of|by|Let|Proof|Theorem|Assume|marks|checked)\b", text) == []


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("fr", "Soient $A$ et $B$ des matrices $n \\times n$.\nOn suppose que $A$ est symétrique et idempotente."),
        ("German", "Seien $A$ und $B$ $n \\times n$\\-Matrizen.\nWir nehmen an: $A$ ist symmetrisch und idempotent."),
        ("es-MX", "Sean $A$ y $B$ matrices $n \\times n$.\nSupongamos que $A$ es simétrica e idempotente."),
    ],
)
def test_our_sentences_and_reasons_are_in_the_language(printed, typeset, language, sentence):
    doc = Handout("T", language=language)
    n = doc.dims("n")
    A, B = doc.matrix("A B", n, n)
    doc.assume(Symmetric(A), Idempotent(A))
    doc.fill((A + B).T @ A, A + B.T @ A).eq(B.T @ A + A, why="or")
    doc.claim(Implies(Eq(B, A), Symmetric(B)))
    page = re.sub(r"\\boldsymbol\{(.)\}", r"\1", printed(doc, "out.md").read_text())
    assert sentence in page
    assert r"\text{or}" in page  # the author's own words are left alone
    assert "multiply" not in typeset(printed(doc))


def test_a_file_of_words_of_ones_own(tmp_path, printed):
    words = tmp_path / "it.toml"
    words.write_text('extends = "es"\nlanguage = "it"\nRemark = "Osservazione"')
    doc = Handout("T", language=words)
    with doc.remark():
        doc.text(doc.scalar("a"))
    page = printed(doc, "out.html").read_text()
    assert all(part in page for part in ('lang="it"', "Osservazione 1", "un número real"))
    for line, message in (
        ("Theorme = 'x'", "not a phrase"),
        (r"Proof = '\input{x}'", "plain words"),
        ('"{0} marks" = "punti"', "slots"),
    ):
        words.write_text(line)
        with pytest.raises(UsageError, match=message):
            Handout("T", language=words)


@pytest.mark.parametrize("template", ["handout", "slides"])
def test_other_scripts_print_through_lualatex(printed, template):
    doc = Handout("Метод")
    a = doc.scalar("a")
    doc.text("Наименьшие квадраты, ελάχιστα τετράγωνα, 最小二乘法 and β.")
    doc.claim(Eq(a, a), why="см. выше")
    assert printed(doc, template=template).read_text().startswith("% !TeX program = lualatex")
    text = subprocess.run(["pdftotext", printed(doc, "out.pdf", template), "-"], capture_output=True, text=True).stdout
    for words in ("Наименьшие квадраты", "τετράγωνα", "最小二乘法", "см. выше"):
        assert words in text


def test_a_character_that_no_font_has_is_an_error(workspace):
    result = workspace.run(workspace.proof('a = doc.scalar("a")\ndoc.claim(Eq(a, a), why="𓀀")'), "-o", "out.pdf")
    assert "proof.py:4: no installed font has '𓀀'" in result.stderr
