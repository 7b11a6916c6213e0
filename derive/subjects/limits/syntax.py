"""Statements about sequences. Their arguments are the term, the size that grows, and any target."""

from collections.abc import Callable
from typing import Any

from derive.subjects.laws.syntax import Dist
from derive.subjects.limits.growth import is_long, varies_with
from derive.terms.errors import UsageError
from derive.terms.nodes import Node, Symbol, Term, as_term, fitted, walk
from derive.terms.notation import Cases, Pattern
from derive.terms.registry import LAWS, Predicate
from derive.terms.shapes import Misfit, described
from derive.terms.statements import All, Eq, Law, Statement

__all__ = ["BoundedInProbability", "Converges"]
LIMITS = ("converges", "bounded")


def Converges(term: Any, target: Any, size: Any = None) -> Statement:
    """As the size grows, the term tends to a term in probability, or to a law in distribution."""
    subject = as_term(term)
    if isinstance(target, Law):
        return Statement("converges", (subject, _growing(size), Dist(subject, target).args[1]))
    return Statement("converges", (subject, _growing(size), fitted(as_term(target), subject.shape)))


def BoundedInProbability(term: Any, size: Any = None) -> Statement:
    """As the size grows, the term is Oₚ(1)."""
    return Statement("bounded", (as_term(term), _growing(size)))


def _growing(size: Any) -> Symbol:
    symbol = None if size is None or isinstance(size, Law) else as_term(size)
    if not isinstance(symbol, Symbol) or symbol.kind != "size" or symbol.over:
        raise UsageError("a limit ends with the size that grows, from doc.dims, as in Converges(u_bar, mu, n)")
    return symbol


def limits_in(node: Node) -> list[Statement]:
    if isinstance(node, Term):
        return []
    return [part for part in walk(node) if isinstance(part, Statement) and part.op in LIMITS]


def target_exists(limit: Statement) -> Statement:
    """All that a limit says of one size."""
    target = limit.args[-1]
    if isinstance(target, Law):
        return All(*(Eq(parameter, parameter) for parameter in target.args), *LAWS[target.op].exists(*target.args))
    return Eq(target, target)


def never_large(n: Symbol) -> Statement:
    """A false limit. It follows from assumptions that cannot hold at every large n, and any that can refute it."""
    return Converges(1, 0, n)


def _is_sequence(term: Term, n: Symbol) -> None:
    if not isinstance(n, Symbol) or n.kind != "size":
        raise Misfit(f"what grows in a limit must be a declared size, and {n} is not")
    if is_long(term, n):
        raise Misfit(f"a limit needs a shape that stays the same as {n} grows, and {described(term)}")
    if running := [index for index in term.indices if varies_with(index, n)]:
        raise Misfit(f"a limit cannot have the free index {running[0]}, whose range changes with {n}")


def _has_target(term: Term, n: Symbol, target: Term | Law) -> None:
    _is_sequence(term, n)
    if varies_with(target, n):
        raise Misfit(f"the target of a limit must stay the same as {n} grows, and {target} has {_moving(target, n)}")
    if isinstance(target, Term):
        if term.shape != target.shape:
            raise Misfit(f"the limit does not fit: {described(term)} and {described(target)}")
    elif fault := Dist(term, target).fault:
        raise Misfit(fault)


def _moving(target: Node, n: Symbol) -> str:
    symbols = (node for node in walk(target, unfold=True) if isinstance(node, Symbol) and varies_with(node, n))
    symbol = next(symbols, n)
    if symbol is n:
        return f"{n} in it"
    return f"{symbol.name}, which {'runs to' if symbol.kind == 'index' else 'is a new one at each'} {n}"


def _arrow(tex: str, when: Callable[..., Any] | None = None) -> Pattern:
    return Pattern(
        rf"#1 {tex} #2 \text{{ as }} #3 \to \infty",
        parts=lambda term, n, target: (term, target, n),
        when=when,
        read=Converges,
    )


def _order(tex: str, when: Callable[..., Any] | None = None) -> Pattern:
    return Pattern(rf"#1 = {tex}(1) \text{{ as }} #2 \to \infty", when=when, read=BoundedInProbability)


CONVERGES = Predicate(
    name="converges",
    fits=_has_target,
    of_laws=True,
    closed=False,
    meaning=None,
    notation=Cases(
        _arrow(r"\xrightarrow{d}", lambda term, n, target: isinstance(target, Law)),
        _arrow(r"\xrightarrow{p}", lambda term, n, target: term.random or target.random),
        otherwise=_arrow(r"\to"),
    ),
)
BOUNDED = Predicate(
    name="bounded",
    fits=_is_sequence,
    of_laws=True,
    closed=False,
    meaning=None,
    notation=Cases(_order("O_p", lambda term, n: term.random), otherwise=_order("O")),
)
