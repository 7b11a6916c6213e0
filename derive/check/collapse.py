"""Assumptions over two indices that say more than was meant when the two are equal, as Cov(uᵢ, uⱼ) = 0 does."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from derive.check.limits import within_limits
from derive.check.prover import Prover
from derive.refute.instances.builder import Instance
from derive.refute.judge import holds
from derive.refute.logic import allowance
from derive.subjects.kronecker.syntax import vec
from derive.subjects.laws.samples import SAMPLES
from derive.subjects.moments.syntax import Var
from derive.terms.families import general
from derive.terms.implications import without_conditions
from derive.terms.nodes import Symbol, Term, walk
from derive.terms.reindexing import Reindexing
from derive.terms.statements import Eq, Ne, Statement, conjuncts, where

_BUDGET = 25_000


class Overlap(NamedTuple):
    assumption: Statement
    first: Symbol
    second: Symbol

    @property
    def diagonal(self) -> Statement:
        return Reindexing({self.first: self.second})(self.assumption)

    @property
    def advice(self) -> str:
        return f"If it is meant for {self.first} ≠ {self.second}, add where=Ne({self.first.name}, {self.second.name})."


def overlaps(assumptions: Sequence[Statement]) -> Iterator[Overlap]:
    for part in conjuncts(assumptions, almost_sure=True):
        if part.op in (*SAMPLES, "implies", "iff", "every", "outcomes"):
            continue
        tests = [set(node.args) for node in walk(part) if node.op in ("ne", "lt", "gt") and node is not part]
        for first, second in permutations(part.indices, 2):
            seen = first.serial > second.serial and _contains(second, first)
            if _contains(first, second) and {first, second} not in tests and not seen:
                yield Overlap(part, first, second)


def _contains(outer: Symbol, inner: Symbol) -> bool:
    gaps = (inner.low - outer.low).size, (outer.high - inner.high).size
    return all(gap is not None and gap.at_least(0) for gap in gaps)


def collapse(assumptions: Sequence[Statement], example: Instance | None) -> str | None:
    """What the case of equal indices alone forces to 0, in words. What is not 0 in the example is not forced."""
    parts = conjuncts(assumptions, almost_sure=True)
    for overlap in overlaps(assumptions):
        gaps = _gaps(overlap)
        suspects = [Eq(term, 0) for term in (*_may_vanish(overlap, parts), *gaps)]
        if not (suspects := [each for each in suspects if example is None or _holds_in(example, each)]):
            continue
        others = [part for part in parts if part is not overlap.assumption]
        equal = _knowing([*others, *_at_equal_indices(overlap), *[overlap.assumption] * bool(gaps)])
        unequal = _knowing([*others, where(overlap.assumption, Ne(overlap.first, overlap.second))])
        for vanishing in suspects:
            if _proves(equal, vanishing) and not _proves(unequal, vanishing):
                return (
                    f"The assumption {overlap.assumption} also holds at {overlap.first} = {overlap.second}, "
                    f"where it forces {vanishing}. {overlap.advice}"
                )
    return None


def _at_equal_indices(overlap: Overlap) -> Iterator[Statement]:
    yield (diagonal := overlap.diagonal)
    if diagonal.op == "independent_given" and diagonal.args[0] is diagonal.args[1]:  # the search does not see this
        yield Eq(_variance(diagonal.args[0], diagonal.args[diagonal.data :]), 0)


def _may_vanish(overlap: Overlap, assumptions: Sequence[Statement]) -> list[Term]:
    """The variances in it, and its symbols with those that share an assumption with them."""
    diagonal = overlap.diagonal
    own = {symbol for symbol in diagonal.symbols if symbol.kind in ("constant", "random")}
    near = own.union(*(each.symbols for each in assumptions if not own.isdisjoint(each.symbols)))
    symbols = [general(s) for s in sorted(near, key=lambda s: s.serial) if s.kind in ("constant", "random")]
    paired = [arg for node in walk(diagonal) if node.op in ("cov", "independent") for arg in node.args]
    random = [term for term in (*paired, *symbols) if term.random]
    variances = [_variance(term) for term in random]
    for node in walk(diagonal):
        if node.op in ("cov_given", "independent_given"):
            variances += [_variance(term, node.args[node.data :]) for term in node.args[: node.data] if term.random]
    return list(dict.fromkeys([*variances, *symbols]))


def _variance(term: Term, given: Sequence[Term] = ()) -> Term:
    return Var(term if term.shape[1].number == 1 else vec(term), given=given or None)


def _gaps(overlap: Overlap) -> list[Term]:
    """How far apart two members are, if every pair has one covariance or product: equal indices make them one."""
    plain, _ = without_conditions(overlap.assumption)
    pair = {overlap.first, overlap.second}
    sides = [side for side in plain.args if not pair.isdisjoint(side.symbols)]
    if plain.op != "eq" or len(sides) != 1:
        return []
    (side,), swap = sides, Reindexing({overlap.first: overlap.second, overlap.second: overlap.first})
    product = side.args[0] if side.op in ("mean", "mean_given") else side
    if product.op not in ("cov", "cov_given", "mul"):
        return []
    left, right = product.args[:2]
    if swap(right) not in (left, *(left.args if left.op == "transpose" else ())):
        return []
    gap, given = swap(right) - right, side.args[side.data :] if side.op.endswith("_given") else ()
    return [_variance(gap, given) if gap.random else gap]


def _holds_in(example: Instance, statement: Statement) -> bool:
    with allowance(_BUDGET):
        return holds(statement, example.environment())
    return True


def _knowing(assumptions: Sequence[Statement]) -> Prover:
    prover = Prover()
    for assumption in assumptions:
        prover.assume(assumption)
    return prover


def _proves(prover: Prover, statement: Statement) -> bool:
    attempt = within_limits(prover.prove, statement, False, _BUDGET)
    return attempt is not None and attempt.proved
