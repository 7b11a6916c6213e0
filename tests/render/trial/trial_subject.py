"""A subject that the printers and the reader have never heard of: declarations, and nothing else."""

from derive import manifest
from derive.subjects.laws.syntax import all_positive, all_scalars, not_negative
from derive.terms.errors import UsageError
from derive.terms.nodes import Function, Symbol, Term, as_term
from derive.terms.notation import Cases, Infix, Named, Pattern, Property
from derive.terms.operators import applied, as_index
from derive.terms.registry import Growth, LawFamily, Operator, Predicate, always, unchecked
from derive.terms.shapes import need_alike, scalar
from derive.terms.sizes import ONE
from derive.terms.statements import Eq, Law, Statement, about, as_statement, of_values


def operator(name, shape, notation, binds=None):
    fields = {"exists": always, "linear": (), "derivative": None, "growth": Growth.POLYNOMIAL, "continuous": True}
    Operator(name=name, shape=shape, binds=binds, notation=notation, sympy=None, **fields)


def public(function):
    """What a line of the manifest does."""
    setattr(manifest, function.__name__, function)
    manifest.NAMES.append(function.__name__)
    return function


def alike(left, right):
    return need_alike(left, right, "this product")


operator("star", alike, Infix("⊛", r"\circledast", also=(r"\divideontimes", "⋇")))
operator("boxed", alike, Infix("⊞", r"\boxplus"))
operator("permanent", scalar, Named("perm", also=("per", r"\mathcal{P}")))
operator("distance", scalar, Named("dist", doubt="there are many distances"))
LawFamily(
    name="lomax",
    fits=all_scalars,
    exists=all_positive,
    support=not_negative,
    has_all_moments=False,
    notation=Named("Lomax", also=("Lx",)),
)
of_values("stochastic", unchecked, Property("is doubly stochastic", also=("is bistochastic",)), closed=True)
of_values("simplex", unchecked, Property("lies in the simplex"), closed=True)


@public
def star(left, right):
    return applied("star", left, right)


@public
def boxed(left, right):
    return applied("boxed", left, right)


@public
def permanent(matrix):
    return applied("permanent", matrix)


@public
def distance(left, right):
    return applied("distance", left, right)


@public
def Lomax(shape, scale):
    return Law("lomax", (as_term(shape), as_term(scale)))


@public
def Stochastic(matrix):
    return about("stochastic", matrix)


@public
def InSimplex(column):
    return about("simplex", column)


def is_a(kind, value):
    if not isinstance(value, kind):
        raise UsageError(f"{value} is not a {kind.__name__}")
    return value


def given(conditions):
    return tuple(map(as_term, conditions))


@public
def member(family, places):
    if is_a(Symbol, family).name != "z":
        raise UsageError(f"{family} is not a family")
    return applied("t_member", family, *places)


@public
def sum_where(term, index, condition):
    return Term("t_sum", (as_term(term), as_index(index), as_statement(condition)))


@public
def mean_given(term, conditions):
    return applied("t_mean", term, *conditions)


@public
def squash(scalar):
    return applied("t_squash", scalar)


@public
def spectrum(matrix):
    return applied("t_spectrum", matrix)


@public
def each_entry(function, matrix):
    return Term("t_entrywise", (as_term(matrix),), function if function == "log" else is_a(Function, function))


@public
def chance(event, conditions=()):
    return Term("t_chance", (as_statement(event), *given(conditions)))


@public
def height(law, point):
    return Term("t_density", (is_a(Law, law), as_term(point)))


@public
def divergence(law, other):
    return Term("t_divergence", (is_a(Law, law), is_a(Law, other)))


@public
def corner(matrix, size):
    return applied("t_corner", matrix, size)


@public
def Spike(place):
    return Law("t_spike", (as_term(place),))


@public
def Tends(term, target, size):
    return Statement("t_tends", (as_term(term), target if isinstance(target, Law) else as_term(target), as_term(size)))


@public
def Tight(term):
    return about("t_tight", term)


@public
def LawGiven(term, law, conditions):
    return Statement("t_law", (as_term(term), is_a(Law, law), *given(conditions)))


@public
def Apart(terms, last, conditions):
    return Statement("t_apart", given([*terms, last, *conditions]), len(terms))


@public
def Multiple(left, right, variable):
    return about("t_multiple", left, right, variable)


@public
def Best(point, function, constraint):
    return Statement("t_best", (is_a(Function, function)(point), as_statement(constraint)))


@public
def Same(left, right):
    return about("t_same", left, right)


def first(term, *_, **__):
    return term.shape


def summed(term, index, low, condition, high):
    index = as_index(index)
    if (low, high) != (index.low, index.high):
        raise UsageError("these are not the limits of the index")
    return sum_where(term, index, condition)


def predicate(name, notation, meaning=None):
    Predicate(name=name, fits=unchecked, of_laws=False, closed=False, meaning=meaning, notation=notation)


# Their letters and signs are not the usual ones, so as to leave those to real subjects.
operator("t_member", first, Pattern(r"#1_{#2...}", read=member))
operator(
    "t_sum",
    first,
    Pattern(
        r"\sum_{#2 = #3; #4}^{#5} #1",
        parts=lambda term, index, condition: (term, index, index.low, condition, index.high),
        read=summed,
    ),
    binds="index",
)
operator("t_mean", first, Pattern(r"\name{mean}(#1; #2...)", read=mean_given))
operator("t_squash", scalar, Pattern(r"\zeta(#1)", instead=r"\operatorname{squash}(#1)", read=squash))
operator("t_spectrum", lambda A: (A.shape[0], ONE), Pattern(r"\xi(#1)", read=spectrum))
operator("t_entrywise", first, Pattern(r"#1^{*}(#2)", parts=lambda A, data: (data, A), read=each_entry))
operator(
    "t_chance",
    scalar,
    Cases(
        Pattern(r"Q(#1 \mid #2...)", when=lambda event, *conditions: conditions, read=chance),
        otherwise=Pattern("Q(#1)", also=(r"\mathbb{Q}(#1)",), read=chance),
    ),
)
operator("t_density", scalar, Pattern(r"\psi_{#1}(#2)", read=height))
operator(
    "t_divergence", scalar, Pattern(r"\operatorname{JS}(#1 \parallel #2)", also=(r"D_{JS}(#1 \| #2)",), read=divergence)
)
operator("t_corner", lambda A, k: (k.size, k.size), Pattern(r"#1_{0:#2, 0:#2, 0}", read=corner))
LawFamily(
    name="t_spike",
    fits=all_scalars,
    exists=always,
    support=always,
    has_all_moments=True,
    notation=Pattern(r"\iota_{#1}", read=Spike),
)
predicate(
    "t_tends",
    Cases(
        Pattern(
            r"#1 \xrightarrow{w} #2 \text{ as } #3 \to \infty",
            when=lambda term, target, size: isinstance(target, Law),
            read=Tends,
        ),
        otherwise=Pattern(r"#1 \xrightarrow{m} #2 \text{ as } #3 \to \infty", read=Tends),
    ),
)
predicate("t_tight", Pattern("#1 = O_m(1)", read=Tight))
predicate("t_law", Pattern(r"#1 \mid #3... \overset{c}{\approx} #2", read=LawGiven))
predicate(
    "t_apart",
    Pattern(
        r"#1... \text{ and } #2 \text{ are unrelated given } #3...",
        parts=lambda *terms, data: (terms[:data], terms[data], terms[data + 1 :]),
        read=Apart,
    ),
)
predicate("t_multiple", Pattern(r"#1 \asymp #2 \text{ as a function of } #3", read=Multiple))
predicate(
    "t_best",
    Pattern(
        r"#1 \text{ is best for } #2 \text{ subject to } #3",
        parts=lambda best, constraint: (best.args[0], best.data, constraint),
        read=Best,
    ),
)
predicate("t_same", Pattern(r"#1 \simeq #2", read=Same), meaning=Eq)
