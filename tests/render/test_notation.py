import pytest

from derive import *
from derive.render.latex import latex
from derive.render.notation import load_notation, presets
from derive.terms.errors import UsageError


@pytest.fixture
def notation_file(tmp_path):
    def write(text, name="notation.toml"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return write


@pytest.fixture
def doc():
    doc = Handout("Notation")
    n = doc.dims("n")
    H, Y, eps = doc.matrix("H", n, n), doc.random("Y", n), doc.random("epsilon", n)
    doc.text("The fit is", doc.define("Y_hat", H.T @ Y), "and the error has the law", Normal(E(eps), I(n)), ".")
    return doc


@pytest.mark.parametrize(
    ("preset", "fit", "law"),
    [
        ("lecture", r"\hat{\boldsymbol{Y}} := \boldsymbol{H}' ", r"N(E[\boldsymbol{\epsilon}], \boldsymbol{I})"),
        ("statproofbook", r"\hat{y} := P^{\mathrm{T}} y", r"\mathcal{N}(\mathrm{E}(\varepsilon), I_{n})"),
        ("econometrics", r"\hat{\mathbf{y}} := \mathbf{P}' ", r"N(\operatorname{E}[\mathbf{u}], \mathbf{I}_{n})"),
        ("machine-learning", r"\hat{\mathbf{y}} := \mathbf{H}^{\top} ", r"\mathcal{N}(\mathbb{E}[\boldsymbol{\ep"),
    ],
)
def test_a_preset_changes_displays_and_prose(doc, printed, preset, fit, law):
    tex = printed(doc, notation=preset).read_text()
    assert fit in tex
    assert law in tex


def test_a_file_extends_a_file_that_extends_a_preset(doc, notation_file, printed):
    base = notation_file("extends = 'statproofbook'\ntranspose = '\\top'", "base.toml")
    own = notation_file("extends = 'base.toml'\n[symbols]\nY = 'z^*'")
    assert r"\hat{z}^{*} := P^{\top} z^{*}" in printed(doc, notation=own).read_text()
    assert load_notation(own).files[-2:] == (base, own)


def test_a_file_as_windows_saves_it(doc, notation_file):
    notation = load_notation(notation_file("\ufeffbold = false\r\n\r\n[symbols]\r\nH = 'Π'\r\n"))
    assert latex(doc.namespace.names["H"], notation) == r"\Pi"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\ntranspoze = 'T'", r"notation.toml:2: unknown key 'transpoze'; did you mean 'transpose'"),
        ("bold = 'no'", "bold is true or false"),
        ("degrees = 3", "degrees is 'brackets' or 'subscript'"),
        ('transpose = "\\top"', "single quotes"),
        ("[symbols]\nH = '$P$'", r":2: H is part of a formula, and cannot hold a bare \$"),
        ("[symbols]\nH = '\\hat{P'", "unbalanced braces"),
        ("[symbols]\nH = 'P'\nbold = false", r"move it above \[symbols\]"),
        ("symbols = 'P'", "is a table"),
        ("transpose = '+'", ":1: transpose and pseudoinverse would both print as"),
        ("\ntrace = 'E'", "expectation and trace would both print as"),
        ("ones = '0'", "ones and a zero matrix would both print as"),
        ("[symbols]\nH = '{ }'", "H prints nothing"),
        ("bold = ", "line 1|end of document"),
        ("extends = 'notation.toml'", "extends itself"),
        ("extends = 'physics'", "one of default, econometrics"),
        ("extends = 'gone.toml'", "gone.toml: cannot read"),
        ("bold = false".encode("utf-16"), "save it as UTF-8"),
        pytest.param("#" * 200_000, "at most", id="huge"),
    ],
)
def test_a_fault_in_a_file_is_named(notation_file, text, message):
    with pytest.raises(UsageError, match=message):
        load_notation(notation_file(text))


def test_symbols_that_would_print_alike_are_refused(doc, notation_file, printed, tmp_path):
    doc.matrix("P", 2, 2)
    with pytest.raises(UsageError, match="H and P would both print as"):
        printed(doc, notation=notation_file("[symbols]\nH = 'P'"))
    assert not (tmp_path / "out.tex").exists()


def test_a_symbol_cannot_print_like_a_constant(doc, notation_file, printed):
    doc.text(doc.scalar("share") * pi)
    with pytest.raises(UsageError, match="share would print as"):
        printed(doc, notation=notation_file("[symbols]\nshare = '\\pi'"))


def test_symbols_of_different_theorems_may_print_alike(doc, printed):
    for name in ("a", "b"):
        with doc.lemma():
            symbol = doc.scalar(name, tex="c")
            doc.claim(Eq(symbol + symbol, 2 * symbol))
    assert printed(doc).read_text().count("c + c = 2 c") == 2


def test_a_preset_gives_up_a_letter_that_the_handout_uses(doc, printed):
    doc.matrix("P", 2, 2)
    assert r"\hat{y} := H^{\mathrm{T}} y" in printed(doc, notation="statproofbook").read_text()


@pytest.mark.parametrize("preset", presets())
def test_every_kind_of_item_is_set_under_every_preset(sampler, printed, typeset, preset):
    assert "With (6), Theorem 2 and Lemma 1 in hand" in typeset(printed(sampler, notation=preset))


def test_a_key_below_the_table_of_symbols_is_not_ignored(notation_file):
    with pytest.raises(UsageError, match=r":3: transpose is read as a symbol here"):
        load_notation(notation_file("[symbols]\nH = 'P'\ntranspose = 'T'"))
