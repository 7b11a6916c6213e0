"""`Pattern` and `Cases`, on the trial subject. `test_new_subject.py` runs these."""

import re
from random import Random

import pytest

from derive.notes.check import check_notes
from derive.notes.syntax.tokens import Unread
from derive.render.notation import presets
from derive.terms.errors import UsageError

TERMS = [
    ("member(z, [i])", "zᵢ", "z_{i}"),
    ("member(z, [i, k]) ** 2 * x", "zᵢₖ²x", "z_{ik}^{2} x"),
    ("member(z, [i + 1, k, i])", "zᵢ₊₁,ₖ,ᵢ", "z_{i + 1, k, i}"),
    ("sum_where(x[k] + a, k, Ne(k, i))", "Σ_(k = 1; k ≠ i)ⁿ (xₖ + a)", r"\sum_{k = 1; k \ne i}^{n} (x_{k} + a)"),
    ("a * sum_where(x[k], k, Lt(k, i))", "a Σ_(k = 1; k < i)ⁿ xₖ", r"a \sum_{k = 1; k < i}^{n} x_{k}"),
    ("sum_where(x[k], k, Lt(k, i)) * a", "(Σ_(k = 1; k < i)ⁿ xₖ) a", r"\left( \sum_{k = 1; k < i}^{n} x_{k} \right) a"),
    ("mean_given(u + v, [v, w])", "E(u + v; v, w)", r"\operatorname{E}(u + v; v, w)"),
    ("mean_given(u, [v]) ** 2", "(E(u; v))²", r"(\operatorname{E}(u; v))^{2}"),
    ("a * squash(a + b) ** 2", "a ζ(a + b)²", r"a \zeta(a + b)^{2}"),
    ("spectrum(A).T @ spectrum(A + B)", "ξ(A)′ ξ(A + B)", r"\xi(A)' \xi(A + B)"),
    ("spectrum(I(n))[i]", "(ξ(Iₙ))ᵢ", r"(\xi(I_{n}))_{i}"),
    ("each_entry(f, A @ x)", "f^(∗)(Ax)", r"f^{*}(A x)"),
    ("each_entry('log', x)", "log^(∗)(x)", r"\log^{*}(x)"),
    ("chance(Gt(u, a))", "Q(u > a)", "Q(u > a)"),
    ("chance(Gt(abs(u), a), [v, w])", "Q(|u| > a ∣ v, w)", r"Q(|u| > a \mid v, w)"),
    ("chance(All(Gt(u, 0), Le(v, 1)))", "Q(u > 0 and v ≤ 1)", r"Q(u > 0 \text{ and } v \le 1)"),
    ("log(height(Normal(a, b), u))", "log(ψ_(N(a, b))(u))", r"\log(\psi_{N(a, b)}(u))"),
    (
        "divergence(Lomax(a, 1), Spike(b))",
        "JS(Lomax(a, 1) ∥ ι_b)",
        r"\operatorname{JS}(\operatorname{Lomax}(a, 1) \parallel \iota_{b})",
    ),
    ("corner(A + B, m)", "(A + B)_(0:m, 0:m, 0)", "(A + B)_{0 : m, 0 : m, 0}"),
    ("inv(corner(A, m))", "(A_(0:m, 0:m, 0))⁻¹", "(A_{0 : m, 0 : m, 0})^{-1}"),
]
STATEMENTS = [
    ("Dist(u, Spike(a))", "u ~ ιₐ", r"u \sim \iota_{a}"),
    ("Tends(u + v, a, n)", "u + v →ₘ a as n → ∞", r"u + v \xrightarrow{m} a \text{ as } n \to \infty"),
    ("Tends(u, Normal(0, 1), n)", "u →_w N(0, 1) as n → ∞", r"u \xrightarrow{w} N(0, 1) \text{ as } n \to \infty"),
    ("Tight(u * v)", "uv = Oₘ(1)", "u v = O_{m}(1)"),
    ("LawGiven(u, Spike(v), [v, w])", "u ∣ v, w ≈_c ιᵥ", r"u \mid v, w \overset{c}{\approx} \iota_{v}"),
    (
        "Apart([u, a], v, [w, b])",
        "u, a and v are unrelated given w, b",
        r"u, a \text{ and } v \text{ are unrelated given } w, b",
    ),
    ("Multiple(a * b, a, a)", "ab ≍ a as a function of a", r"a b \asymp a \text{ as a function of } a"),
    (
        "Best(y, L, Ge(a, b))",
        "y is best for L subject to a ≥ b",
        r"y \text{ is best for } L \text{ subject to } a \ge b",
    ),
]


@pytest.mark.parametrize(("source", "plain", "tex"), TERMS + STATEMENTS)
def test_it_is_printed_and_read_back(bench, source, plain, tex):
    node = bench(source)
    assert (str(node), bench.tex(source)) == (plain, tex)
    for preset in presets():
        assert bench.readings(bench.tex(source, preset), node) == [node]


@pytest.mark.parametrize(
    ("tex", "source"),
    [
        (r"\mathbb{E}[u; v]", "mean_given(u, [v])"),
        (r"\mathbb{Q}\{0 < u \le a\}", "chance(All(Lt(0, u), Le(u, a)))"),
        (r"Q(u > 0, v > 0 | w)", "chance(All(Gt(u, 0), Gt(v, 0)), [w])"),
        (r"JS(t_a || t_b)", "divergence(StudentT(a), StudentT(b))"),
        (r"D_{\mathrm{JS}}(t_a \,\|\, t_b)", "divergence(StudentT(a), StudentT(b))"),
        (r"\operatorname{squash}(a)", "squash(a)"),
        (r"\xi(A)_i", "spectrum(A)[i]"),
        (r"u \overset{M}{\longrightarrow} a \quad \text{as } n \rightarrow \infty", "Tends(u, a, n)"),
        (r"u \to_m a \text{ as } n → \infty", "Tends(u, a, n)"),
        (r"u \stackrel{\mathcal{W}}{\to} t_a, \text{ as } n \to \infty", "Tends(u, StudentT(a), n)"),
    ],
)
def test_other_spellings_are_read(bench, tex, source):
    assert bench.readings(tex, bench(source)) == [bench(source)]


@pytest.mark.parametrize(
    "tex",
    [
        r"u \xrightarrow{w} a \text{ as } n \to \infty",  # this arrow takes a law
        r"u \xrightarrow{m} a \text{ as } n \to 0",
        r"u \to a \text{ as } n \to \infty",
        r"u \xrightarrow{m} a \text{ unless } n \to \infty",
        r"y \text{ is best for } L \text{ subject to } a \approx b",
        r"y \text{ is best for } L \text{ subject to } a \ge b \text{ for all } a",
        r"u \text{ and } v \text{ are unrelated given } w, b, i = 1, \dots, n",
    ],
)
def test_a_near_miss_is_not_read_as_the_statement(bench, tex):
    assert [reading for claim in bench.claims(tex) for reading in claim.readings if "t_" in reading.op] == []


@pytest.mark.parametrize(
    "tex", [r"A_{0:m, 0:n, 0}", r"\sum_{k = 2; k \ne i}^n x_k", r"Q(u)", "E(u, v; w)", r"JS(a \| b)"]
)
def test_a_near_miss_is_not_read_as_the_term(bench, tex):
    with pytest.raises(Unread):
        bench.side(tex)


def test_a_phrase_is_one_link_of_a_chain(bench):
    tex = r"u &= v \\ &\xrightarrow{m} a \text{ as } n \to \infty \\ &= b"
    assert [claim.statement for claim in bench.claims(tex)] == bench("[Eq(u, v), Tends(v, a, n), Eq(a, b)]")


def test_a_phrase_is_kept_apart_from_the_words_around_it(bench):
    both = "All(Best(y, L, All(Ge(a, b), Ge(b, 1))), Eq(a, 1))"
    assert str(bench(both)) == "(y is best for L subject to (a ≥ b and b ≥ 1)) and a = 1"
    source = "ForAll(x, Multiple(a * b, a, a))"
    assert bench.readings(bench.tex(source), bench(source)) == [bench(source)]


def test_a_declared_letter_is_left_to_its_symbol(bench):
    zeta, _, _ = bench.doc.scalar("zeta xi Q")
    bench.names.declare(bench.doc.declared)
    assert bench.tex("zeta * squash(a)") == r"\zeta \operatorname{squash}(a)"
    assert bench.tex("Q * chance(Gt(u, 0))") == r"Q \operatorname{Q}(u > 0)"
    with pytest.raises(UsageError, match="xi and an operator"):
        bench.tex("xi * spectrum(A)")
    assert set(bench.side(r"\zeta(a + b)").terms) == {zeta * bench("a + b"), bench("squash(a + b)")}


def test_dots_go_through_it(bench):
    assert bench.tex("Sum(chance(Gt(u, x[i])), i, dots=True)").startswith("Q(u > x_{1}) + Q(u > x_{2}) +")


def test_a_file_of_notes_is_proved_through_it(bench, tmp_path):
    (tmp_path / "notes.tex").write_text(r"\[ (a + b)^2 \simeq a^2 + 2ab + b^2 \]")
    assert [step.verdict for step in check_notes(tmp_path / "notes.tex", bench.doc)] == ["proved"]


def test_every_format_shows_it(bench, printed, typeset, pandoc, browse):
    doc = bench.doc
    for source, _, _ in TERMS:
        doc.text("Look at", bench(source), ".")
    doc.assume(*(bench(source) for source, _, _ in STATEMENTS))
    for text in (
        typeset(printed(doc, draft=True)),
        pandoc(printed(doc, "out.md", draft=True)),
        browse(printed(doc, "out.html", draft=True))["text"],
    ):
        expected = ("JS", "∞", "are unrelated given", "subject to")
        assert [words for words in expected if words not in " ".join(text.split())] == []


def test_random_terms_are_read_back_and_no_two_print_alike(bench):
    random = Random(0)
    forms = {
        "M": ["A", "B", "star(M, M)", "boxed(M, M)", "(M @ M)", "(M + M)", "M.T", "(S * M)", "inv(M)", "(-M)"],
        "S": ["a", "u", "squash(S)", "permanent(M)", "(S + S)", "(S * S)", "(S ** 2)", "chance(Gt(S, S))"],
    }
    forms["S"] += ["mean_given(S, [v])", "sum_where(x[k] * S, k, Ne(k, i))", "spectrum(M)[i]", "star(S, S)"]

    def source(kind, depth):
        form = random.choice(forms[kind] if depth else forms[kind][:2])
        return re.sub(r"\b[MS]\b", lambda found: source(found[0], depth - 1), form)

    def ungrouped(node):
        """A page does not show how factors are grouped."""
        if node.op in ("mul", "neg"):
            factors = [each for arg in node.args for each in ungrouped(arg)]
            return ["-", *factors] if node.op == "neg" else factors
        return [(node.op, *(tuple(ungrouped(arg)) for arg in node.args)) if node.args else node]

    seen = {}
    for each in (source(random.choice("MS"), 3) for _ in range(400)):
        form, tex = ungrouped(bench(each)), bench.tex(each)
        assert seen.setdefault(tex, form) == form
        assert form in map(ungrouped, bench.side(tex).terms), tex
