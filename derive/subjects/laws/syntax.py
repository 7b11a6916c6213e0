"""Laws and independence; the normal, χ², t and F laws."""

from collections.abc import Callable
from typing import Any

from derive.subjects.blocks.syntax import block
from derive.subjects.kronecker.syntax import vec
from derive.subjects.laws.samples import identically_distributed, independent_over, need_one_shape
from derive.subjects.moments.syntax import given_terms
from derive.terms.errors import UsageError
from derive.terms.nodes import Symbol, Term, as_term, fitted
from derive.terms.notation import OWN, Named, Pattern
from derive.terms.registry import BINDERS, DERIVATIVES, LAWS, LawFamily, Predicate, always, unchecked
from derive.terms.shapes import Misfit, described, need_column, need_scalar
from derive.terms.statements import All, Ge, Gt, Law, PositiveSemidefinite, Statement, about
from derive.terms.variables import plain_derivative

__all__ = ["IID", "ChiSquared", "Dist", "FDist", "Independent", "Normal", "StudentT"]


def Independent(*terms: Any, given: Any = None, over: Any = None) -> Statement:
    """The terms are mutually independent: at all values of the indices `over`, or conditionally on what is `given`."""
    if over is not None:
        if given is not None:
            raise UsageError("Independent takes over= or given=: for both, write two members, with where=Ne(i, k)")
        return independent_over(terms, over)
    if len(terms) < 2:
        raise UsageError("Independent takes two or more terms; for the members of one, write Independent(u(i), over=i)")
    if given is None:
        return about("independent", *terms)
    return Statement("independent_given", (*map(as_term, terms), *given_terms(given)), len(terms))


def Normal(mean: Any, variance: Any) -> Law:
    """The normal law; its variance may be singular."""
    return Law("normal", (as_term(mean), as_term(variance)))


def ChiSquared(degrees: Any, noncentrality: Any = None) -> Law:
    """The χ² law, with mean `degrees + noncentrality`."""
    return Law("chi2", (as_term(degrees),) if noncentrality is None else (as_term(degrees), as_term(noncentrality)))


def StudentT(degrees: Any) -> Law:
    """Student's t law."""
    return Law("t", (as_term(degrees),))


def FDist(numerator: Any, denominator: Any) -> Law:
    """The F law, by its two degrees of freedom."""
    return Law("f", (as_term(numerator), as_term(denominator)))


def _with_law(op: str, term: Any, law: Any, *given: Any) -> Statement:
    subject = as_term(term)
    if not isinstance(law, Law):
        raise UsageError(f"a law is needed here, such as Normal(0, 1) or ChiSquared(k), not {law!r}")
    if law.op == "normal":
        law = Normal(fitted(law.args[0], subject.shape), fitted(law.args[1], (subject.shape[0], subject.shape[0])))
    return Statement(op, (subject, law, *map(as_term, given)))


def Dist(term: Any, law: Any, *, given: Any = None) -> Statement:
    """The term has this law; with `given`, a term or a list of terms, it is the conditional law."""
    if given is None:
        return _with_law("dist", term, law)
    return _with_law("conditional", term, law, *given_terms(given))


def IID(entry: Any, law: Any = None) -> Statement:
    """Over its free indices the terms, or lists of terms, are mutually independent, with one law: this, if given."""
    if law is None:
        return identically_distributed(entry)
    if isinstance(entry, list | tuple):
        raise UsageError("IID with a law takes one term: put the terms in one column with block, or leave the law out")
    statement = _with_law("iid", entry, law)
    if not statement.args[0].indices:
        raise UsageError("IID takes a general entry, as in IID(eps[i], law); for a whole column write Dist")
    return statement


def _has_law(subject: Term, law: Law, *given: Term) -> None:
    if not given and (random := [parameter for parameter in law.args if parameter.random]):
        raise Misfit(f"the parameters of a law cannot be random, and {random[0]} is")
    LAWS[law.op].fits(subject, *law.args)


def _has_one_law(subject: Term, law: Law) -> None:
    _has_law(subject, law)
    need_one_shape(subject)
    if law.indices:
        raise Misfit(f"identical laws cannot depend on {law.indices[0]}, and {law} does")


def _conditional(subject: Term, law: Law, *given: Term) -> Statement:
    """What is left after the conditional mean is normal, and independent of what is given."""
    if law.op != "normal" or law.args[1].random:
        return Statement("conditional", (subject, law, *given))
    mean, variance = law.args

    def known(term: Term) -> bool:
        if term in given or not term.random:
            return True
        if isinstance(term, Symbol):
            return term.kind == "defined" and known(term.body)
        if term.op in DERIVATIVES and (plain := plain_derivative(term)) is not term:
            return known(plain)
        binds = term.op in BINDERS or term.op in DERIVATIVES
        bound = term.data.parameter if term.op == "apply" else term.args[-1] if binds else None
        if any(bound in each.symbols for each in given):
            return False
        return all(map(known, term.args)) and (term.op != "apply" or known(term.data.body))

    if not known(mean):
        return Statement("conditional", (subject, law, *given))
    together = given[0] if len(given) == 1 else block([[vec(term)] for term in given])
    return All(Dist(subject - mean, Normal(0, variance)), Independent(subject - mean, together))


def _normal_fits(subject: Term, mean: Term, variance: Term) -> None:
    length = need_column(subject, "a normal law")
    if mean.shape != subject.shape:
        raise Misfit(f"the mean does not fit: {described(subject)} and {described(mean)}")
    if variance.shape != (length, length):
        raise Misfit(f"the variance does not fit: {described(subject)} and {described(variance)}")


def all_scalars(*terms: Term) -> None:
    for term in terms:
        need_scalar(term, "a term with this law, and each parameter,")


def all_positive(*parameters: Term) -> list[Statement]:
    return [Gt(parameter, 0) for parameter in parameters]


def not_negative(subject: Term, *_: Term) -> list[Statement]:
    return [Ge(subject, 0)]


def _of_laws(name: str, fits: Callable[..., None], meaning: Callable[..., Statement] | None) -> Predicate:
    return Predicate(name=name, fits=fits, of_laws=True, closed=False, meaning=meaning, notation=OWN)


DIST = _of_laws("dist", _has_law, None)
SAMPLE = _of_laws("iid", _has_one_law, None)
INDEPENDENT = _of_laws("independent", unchecked, None)
CONDITIONAL = _of_laws("conditional", _has_law, _conditional)
# Its data is the number of terms that stand before those that are given.
INDEPENDENT_GIVEN = Predicate(
    name="independent_given",
    fits=unchecked,
    of_laws=True,
    closed=False,
    meaning=None,
    notation=Pattern(
        r"#1... \text{ and } #2 \text{ are independent given } #3...",
        parts=lambda *terms, data: (terms[: data - 1], terms[data - 1], terms[data:]),
        read=lambda first, last, given: Independent(*first, last, given=given),
    ),
)

NORMAL = LawFamily(
    name="normal",
    fits=_normal_fits,
    exists=lambda mean, variance: [PositiveSemidefinite(variance)],
    support=always,
    has_all_moments=True,
    notation=Named("N", also=(r"\mathcal{N}", "Normal", "Gauss", "Gaussian", "MVN")),
)
CHI_SQUARED = LawFamily(
    name="chi2",
    fits=all_scalars,
    exists=lambda degrees, *noncentrality: [Gt(degrees, 0), *(Ge(each, 0) for each in noncentrality)],
    support=not_negative,
    has_all_moments=True,
    notation=Named("χ²", r"\chi^2"),
)
STUDENT = LawFamily(
    name="t",
    fits=all_scalars,
    exists=all_positive,
    support=always,
    has_all_moments=False,
    notation=Named("t", also=("T",)),
)
FISHER = LawFamily(
    name="f",
    fits=all_scalars,
    exists=all_positive,
    support=not_negative,
    has_all_moments=False,
    notation=Named("F", also=(r"\mathcal{F}",)),
)
