"""`Named`, `Infix` and `Property`, on the trial subject. `test_new_subject.py` runs these."""

import pytest

from derive.notes.argument.existence import conditions
from derive.notes.syntax.tokens import Unread
from derive.render.notation import presets
from derive.terms.errors import UsageError

PRINTED = [
    ("star(A, B)", "A ⊛ B", r"A \circledast B"),
    ("star(star(A, B), C)", "A ⊛ B ⊛ C", r"A \circledast B \circledast C"),
    ("star(A, star(B, C))", "A ⊛ (B ⊛ C)", r"A \circledast (B \circledast C)"),
    ("star(boxed(A, B), C)", "(A ⊞ B) ⊛ C", r"(A \boxplus B) \circledast C"),
    ("boxed(A, star(B, C))", "A ⊞ (B ⊛ C)", r"A \boxplus (B \circledast C)"),
    ("kron(star(A, B), C)", "(A ⊛ B) ⊗ C", r"(A \circledast B) \otimes C"),
    ("star(A @ B, C)", "(AB) ⊛ C", r"(A B) \circledast C"),
    ("A @ star(B, C)", "A(B ⊛ C)", r"A (B \circledast C)"),
    ("star(A, B) @ C", "(A ⊛ B)C", r"(A \circledast B) C"),
    ("-star(A, B).T", "−(A ⊛ B)′", r"-(A \circledast B)'"),
    ("-star(A, B)", "−(A ⊛ B)", r"-(A \circledast B)"),
    ("A + star(B, C)", "A + B ⊛ C", r"A + B \circledast C"),
    ("Sum(star(x[i], y[i]), i)", "Σᵢ (xᵢ ⊛ yᵢ)", r"\sum_{i = 1}^{n} (x_{i} \circledast y_{i})"),
    ("a * permanent(A)", "a perm(A)", r"a \operatorname{perm}(A)"),
    ("distance(x, y)", "dist(x, y)", r"\operatorname{dist}(x, y)"),
    ("Dist(u, Lomax(a, 2))", "u ~ Lomax(a, 2)", r"u \sim \operatorname{Lomax}(a, 2)"),
    ("Stochastic(A)", "A is doubly stochastic", r"A \text{ is doubly stochastic}"),
    ("InSimplex(x)", "x lies in the simplex", r"x \text{ lies in the simplex}"),
]


@pytest.mark.parametrize(("source", "plain", "tex"), PRINTED)
def test_it_is_printed_and_read_back(bench, source, plain, tex):
    node = bench(source)
    assert (str(node), bench.tex(source)) == (plain, tex)
    for preset in presets():
        assert bench.readings(bench.tex(source, preset), node) == [node]


@pytest.mark.parametrize(
    ("tex", "source"),
    [
        (r"A \divideontimes B", "star(A, B)"),
        ("A ⋇ B ⊛ C", "star(star(A, B), C)"),
        ("per(A)", "permanent(A)"),
        (r"\perm A", "permanent(A)"),
        (r"\mathcal{P}(A)", "permanent(A)"),
        (r"u \sim \text{Lx}(a, b)", "Dist(u, Lomax(a, b))"),
        (r"u \sim Lx(a, b)", "Dist(u, Lomax(a, b))"),
        (r"u \sim a Lomax(a, b)", "Dist(u / a, Lomax(a, b))"),
        (r"A \text{ is symmetric and bistochastic}", "All(Symmetric(A), Stochastic(A))"),
        (r"A \text{ is doubly-stochastic}", "Stochastic(A)"),
    ],
)
def test_other_spellings_are_read(bench, tex, source):
    assert bench.readings(tex, bench(source)) == [bench(source)]


def test_the_wrong_number_of_arguments_is_not_read(bench):
    for tex in (r"u \sim Lomax(a)", r"u \sim Lomax(a, b, 1)"):
        assert [claim.readings for claim in bench.claims(tex)] == [[]]
    for tex in ("perm(A, B)", "dist(x)"):
        with pytest.raises(Unread):
            bench.side(tex)


def test_what_has_two_readings_is_in_doubt(bench):
    mixed = bench.side("A ⊛ B ⊞ C")
    assert set(mixed.terms) == {bench("boxed(star(A, B), C)"), bench("star(A, boxed(B, C))")}
    assert "which comes first" in mixed.doubt
    assert ["more tightly" in bench.side(tex).doubt for tex in ("AB ⊛ C", "A ⊛ BC")] == [True, True]
    assert [bench.side(tex).doubt for tex in ("(AB) ⊛ C", "aA ⊛ B", "AB ⊗ BC")] == [None] * 3
    assert bench.side("dist(x, y)").doubt == "there are many distances"


def test_names_may_not_pass_for_it(bench):
    with pytest.raises(UsageError, match="the operator perm"):
        bench.doc.scalar("perm")
    with pytest.raises(UsageError, match="A ⊛ B"):
        bench.doc.matrix("D", bench("n"), bench("n"), tex="A ⊛ B")


def test_a_name_spelt_with_the_sign_gets_its_brackets(bench):
    bench.doc.define("D", bench("star(A, B)"), tex=r"A \circledast B")
    assert bench.tex("D @ C") == r"(A \circledast B) C"


def test_every_format_shows_it(bench, printed, typeset, pandoc, browse):
    doc = bench.doc
    doc.text("The sign ⊛ is new:", bench("star(boxed(A, B), C)"), "and", bench("permanent(A)"), ".")
    doc.assume(bench("Dist(u, Lomax(a, b))"), bench("Stochastic(A)"), bench("Symmetric(A)"))
    for text in (
        typeset(printed(doc, draft=True)),
        pandoc(printed(doc, "out.md", draft=True)),
        browse(printed(doc, "out.html", draft=True))["text"],
    ):
        expected = ("⊞", "perm", "Lomax", "is doubly stochastic and symmetric")
        assert [words for words in expected if words not in " ".join(text.split())] == []


def test_notes_take_the_range_of_a_laws_parameters_for_granted(bench):
    assert conditions(bench("Dist(u, Lomax(z, a - 1))")) == bench("[Gt(z, 0), Gt(a - 1, 0)]")
