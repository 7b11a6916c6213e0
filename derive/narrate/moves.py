"""One line of a chain, what a rule is told, and applying a rule throughout a term."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from derive.narrate.forms import (
    DERIVATIVES,
    SUMS,
    Part,
    Word,
    added,
    parts_of,
    remembered,
    tidy,
    times,
    values,
    with_values,
)
from derive.terms.nodes import Function, Node, Symbol, Term
from derive.terms.registry import BINDERS
from derive.terms.statements import Statement

Reason = tuple[str | Node | Function, ...]
UNWORKED = ("chance", "cdf", "mean", "var", "cov", "mean_given", "var_given", "cov_given", *DERIVATIVES)


@dataclass
class Setting:
    """What is known at the place of the chain."""

    hypotheses: Sequence[Statement]
    facts: Sequence[Statement]  # results that the reader has seen
    names: Sequence[Symbol]  # in scope, in order of declaration
    reduced: Callable[[Term], Term]  # one term for all that are evidently equal
    proves: Callable[[Statement], bool]
    grounds: Callable[[Statement], tuple[Sequence[Statement], Sequence[str]]]  # the hypotheses and rules of its proof
    is_printable: Callable[[Node], bool]

    def __post_init__(self) -> None:
        self.reduced, self.proves = cache(self.reduced), cache(self.proves)

    def equal(self, left: Term, right: Term) -> bool:
        return left.shape == right.shape and self.reduced(left) is self.reduced(right)


class Line(NamedTuple):
    term: Term
    why: Reason
    weight: float = 1  # how many plain lines' work it is


class Move(NamedTuple):
    term: Term
    why: Reason
    back: Reason | None = None  # the reason when the chain runs the other way, if it is another
    via: Line | None = None  # a line to show on the way, which no rule goes on from
    weight: float = 1


Rule = Callable[[Term], Iterator[Move]]


def listed(reasons: Sequence[Reason]) -> Reason:
    return tuple(piece for reason in reasons for piece in (",", *reason))[1:]


def moved(before: Term, after: Term, why: str | Reason, back: str | None = None) -> Iterator[Move]:
    """The move, if there is one."""
    if after is not before:
        yield Move(after, (why,) if isinstance(why, str) else why, (back,) if back else None)


def rewritten(
    term: Term,
    *,
    sums: Callable[[Term], Term | None] | None = None,
    parts: Callable[[Part], Term | None] | None = None,
    factors: Callable[[Term], Term | None] | None = None,
    closed: tuple[str, ...] = (),
) -> Term:
    """A tidy term, changed at the outermost sums, summands and factors for which there is an answer.

    Nothing is changed inside the operators in `closed`.
    """
    parts, factors = parts and cache(parts), factors and cache(factors)
    # Most rules apply nowhere, and the flat lists say so much sooner than a walk does.
    if not (
        sums or (parts and any(map(parts, summands_in(term)))) or (factors and any(map(factors, factors_in(term))))
    ):
        return term

    @cache
    def whole(term: Term) -> Term:
        if sums and (new := sums(term)) is not None:
            return new
        before = parts_of(term)
        after = [summand(part) for part in before]
        if all(new is None for new in after):
            return term
        return added([new or part.term for part, new in zip(before, after, strict=True)], term.shape)

    def summand(part: Part) -> Term | None:
        if parts and (new := parts(part)) is not None:
            return new
        after = tuple(map(factor, part.factors))
        if after == part.factors:
            return None
        powers = [base**power for base, (_, power) in zip(after, part.scalars, strict=False)]
        return times(*powers, part._replace(scalars=(), word=()).coefficient, *(after[len(powers) :] or unit(part)))

    def factor(term: Term) -> Term:
        if factors and (new := factors(term)) is not None:
            return new
        if term.op in (*SUMS, "mul"):
            return whole(term)
        return term if term.op in closed else with_values(term, [whole(value) for value in values(term)])

    changed = whole(term)
    return term if changed is term else tidy(changed)


def unit(part: Part) -> Word:
    """The identity that an empty word stands for."""
    return (Part(part.shape).term,)


def scanning(match: Callable[[Word, int], tuple[int, Term] | None]) -> Callable[[Part], Term | None]:
    """Replaces runs of factors from left to right. `match` gives the end of the run that starts here, and its value."""

    def scan(part: Part) -> Term | None:
        pieces, position = [], 0
        while position < len(part.word):
            position, piece = match(part.word, position) or (position + 1, part.word[position])
            pieces.append(piece)
        return None if tuple(pieces) == part.word else times(part.coefficient, *pieces)

    return scan


@remembered
def summands_in(term: Term) -> tuple[Part, ...]:
    """Every summand at every depth, outermost first."""
    found = list(parts_of(term))
    for part in parts_of(term):
        for factor in part.factors:
            for inner in (factor,) if factor.op in (*SUMS, "mul") else values(factor):
                found += summands_in(inner)
    return tuple(dict.fromkeys(found))


@remembered
def factors_in(term: Term) -> Word:
    return tuple(dict.fromkeys(factor for part in summands_in(term) for factor in part.factors))


@remembered
def length(term: Term) -> int:
    """Roughly how much there is to read."""
    own = term.op not in (*SUMS, "mul", "neg", "transpose", "bracket", "div")
    return own + sum(map(length, values(term)))


@remembered
def unworked(term: Term) -> int:
    """How much stands under a moment or a derivative, in definitions too."""
    if isinstance(term, Symbol):
        return unworked(term.body) if term.kind == "defined" and not _is_parameter(term) else 0
    below = sum(map(unworked, values(term))) + (unworked(term.data.body) if term.op == "apply" else 0)
    return below + (10 + length(term)) * (term.op in UNWORKED)


def burden(term: Term) -> int:
    """Lower for a term that is nearer to an answer."""
    return length(term) + 2 * unworked(term)


def has_binder(term: Term) -> bool:
    return any(factor.op in BINDERS for factor in factors_in(term))


def may_occur(piece: Term, term: Term) -> bool:
    """A quick test, by their symbols. An index may be bound in the term."""
    return all(symbol.kind == "index" for symbol in piece.symbols - term.symbols)


def _is_parameter(name: Symbol) -> bool:
    """A name for a moment of declared symbols, such as Σ for Var(z), is as worked out as it can be."""
    factors = factors_in(name.body)
    if name.random or any(factor.op in (*DERIVATIVES, "apply") for factor in factors):
        return False
    return not any(isinstance(f, Symbol) and f.kind == "defined" and (f.random or unworked(f)) for f in factors)
