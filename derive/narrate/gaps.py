"""What is left when the two ends do not meet: an inverse to check by multiplying, or what the proof rests on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derive.narrate.forms import added, key, part_of, parts_of, tidy, times
from derive.narrate.moves import Line, Reason, Setting, listed, unworked
from derive.narrate.theorems import LANDMARKS
from derive.terms.nodes import Node, Symbol, Term
from derive.terms.statements import Eq, Statement

UNEXPLAINED = ("simplify",)
CHECK, FOLLOWS = "multiply to check that", "this follows from"
_CANCELS, _INSERT = ("the inverse cancels",), ("insert a matrix and its inverse",)
_MOST_GROUNDS = 4


def _inverted(factor: Term) -> Term | None:
    """The matrix of which this is the inverse."""
    body = factor.body if isinstance(factor, Symbol) and factor.kind == "defined" else factor
    return body.args[0] if body.op == "inv" and not body.is_scalar else None


def _peeled(term: Term, end: int) -> tuple[Term, Term, Term] | None:
    """The inverse at the start (0) or the end (-1) of a product, its matrix, and the rest of the product."""
    part = part_of(term)
    if len(parts_of(term)) != 1 or not part.word or (matrix := _inverted(part.word[end])) is None:
        return None
    rest = part.word[:-1] if end else part.word[1:]
    return part.word[end], matrix, part._replace(word=rest).term


def by_multiplying(left: Term, right: Term) -> Iterator[list[Line]]:
    """A⁻¹B is C because B is AC, and is CD⁻¹ because BD is AC. The same holds with the sides exchanged."""
    for end in (0, -1) if not (unworked(left) or unworked(right)) else ():

        def product(*factors: Term, end: int = end) -> Term:
            return times(*(factors[::-1] if end else factors))

        if not (found := _peeled(left, end)):
            continue
        inverse, a, b = found
        if not part_of(b).word:
            yield [Line(right, (CHECK, Eq(product(a, right), b)))]
        elif other := _peeled(right, -1 - end):
            last, d, c = other
            check = (CHECK, Eq(product(b, d), product(a, c)))
            yield [
                Line(product(left, d, last), _INSERT),
                Line(product(inverse, a, right), check),
                Line(right, _CANCELS),
            ]
        else:
            yield [Line(product(inverse, a, right), (CHECK, Eq(b, product(a, right)))), Line(right, _CANCELS)]


def difference(left: Term, right: Term) -> tuple[Term, Term]:
    """The smallest pieces in which two lines differ."""
    mine, theirs = ([tidy(part.term) for part in parts_of(side)] for side in (left, right))
    only = [[x for x in one if key(x) not in map(key, other)] for one, other in ((mine, theirs), (theirs, mine))]
    if len(only[0]) != 1 or len(only[1]) != 1:
        return added(only[0], left.shape), added(only[1], left.shape)
    a, b = (part_of(side[0]) for side in only)
    factors = [[x for x in one.factors if x not in other.factors] for one, other in ((a, b), (b, a))]
    if len(a.factors) == len(b.factors) and a.number == b.number and len(factors[0]) == len(factors[1]) == 1:
        (x,), (y,) = factors
        if x.shape == y.shape:
            if {x.op, y.op} <= {"add", "sub"}:
                return difference(x, y)
            is_alike = x.op == y.op and x.args and x.args[1:] == y.args[1:] and x.args[0].shape == y.args[0].shape
            return difference(x.args[0], y.args[0]) if is_alike and x.op in ("tr", "entry", "inv") else (x, y)
    return a.term, b.term


def grounds(setting: Setting, left: Term, right: Term) -> Reason:
    """The named theorems and the hypotheses that the kernel's proof uses, beyond those by which the terms exist."""
    used, rules = setting.grounds(Eq(left, right))
    of_laws = ("eq", "dist", "independent", "iid") if unworked(left) or unworked(right) else ("eq",)
    idle = {x for side in (left, right) for x in setting.grounds(Eq(side, side))[0] if x.op not in of_laws}
    named = [(words,) for words in dict.fromkeys(LANDMARKS[rule] for rule in rules if rule in LANDMARKS)]
    used = [each for each in used if each not in idle]
    needed = [each for each in used if not _is_renaming(each, [left, right, *used])]
    cited = named + [(each,) for each in needed if each in setting.hypotheses]
    return (FOLLOWS, *listed(cited)) if 0 < len(cited) <= _MOST_GROUNDS else UNEXPLAINED


def _is_renaming(hypothesis: Statement, context: Sequence[Node]) -> bool:
    """The kernel puts Xβ + ε for Y everywhere. That is no reason, unless something else speaks of ε."""
    if hypothesis.op != "eq":
        return False
    spoken = frozenset[Symbol]().union(*(each.symbols for each in context if each is not hypothesis))
    lone = (part_of(part.scaled(1 / part.number).term).lone for side in hypothesis.args for part in parts_of(side))
    return any(isinstance(each, Symbol) and each.kind != "defined" and each not in spoken for each in lone)
