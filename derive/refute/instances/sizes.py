"""Values for the declared sizes."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from math import prod
from operator import eq, ge, gt, le, lt, ne
from random import Random
from typing import Any

from derive.refute.forms import in_order
from derive.refute.instances.reading import Reading
from derive.refute.layouts import Layout
from derive.refute.logic import spend
from derive.terms.families import Family, has_members, settings
from derive.terms.nodes import Symbol, unwrapped
from derive.terms.size_atoms import MemberSize, Series
from derive.terms.sizes import Size
from derive.terms.statements import Statement

Bound = tuple[Size, Callable[[int, int], bool]]  # a polynomial, and how it compares with 0
_COMPARISONS = {"eq": eq, "ne": ne, "ge": ge, "gt": gt, "le": le, "lt": lt}
_SMALL = range(1, 13)


def size_bounds(reading: Reading) -> list[Bound]:
    found = [bound for constraint in reading.constraints for bound in _bounds(constraint.statement)]
    shapes = {size: None for symbol in (*reading.constants, *reading.randoms) for size in symbol.shape}
    facts = [constraint.statement for constraint in reading.constraints if not constraint.statement.indices]
    full = {unwrapped(s.args[0]) for s in facts if s.op == "column_rank"}
    found += [
        (s.args[1].shape[1] - s.args[0].shape[1], ge)
        for s in facts
        if s.op == "in_span" and unwrapped(s.args[0]) in full
    ]
    for symbol, rank in reading.ranks.items():
        if reading.traits[symbol] & {"ranked", "idempotent"}:
            found += [(rank, ge), *((length - rank, ge) for length in symbol.shape)]
    return found + [(size, gt) for size in shapes if not size.at_least(1)]


def _bounds(statement: Statement) -> Iterator[Bound]:
    op, args = statement.op, statement.args
    if statement.indices and not has_members(statement):
        return
    if op in _COMPARISONS and all(side.size is not None and side.size.is_length for side in args):
        yield args[0].size - args[1].size, _COMPARISONS[op]
    elif op in ("column_rank", "row_rank"):
        yield args[0].shape[0] - args[0].shape[1], ge if op == "column_rank" else le


def choose_sizes(
    symbols: list[Symbol], bounds: list[Bound], skip: Callable[[Symbol], int], rng: Random
) -> dict[Symbol, int] | None:
    """Each size in turn takes the smallest value that is allowed so far, after skipping some."""
    bounds = [bound for bound in bounds if bound[0].atoms == bound[0].symbols]
    order = sorted(symbols, key=lambda symbol: sum(_is_bounded_below(symbol, bound) for bound in bounds))
    for attempt in range(12):
        chosen: dict[Symbol, int] = {}
        for symbol in order:
            ready = [b for b in bounds if symbol in b[0].symbols and all(s in chosen for s in b[0].symbols - {symbol})]
            steps = skip(symbol) + (rng.randrange(attempt) if attempt > 2 else 0)
            allowed = list(islice(_allowed(symbol, chosen, ready, steps), min(steps, len(_SMALL)) + 1))
            if not allowed:
                break
            chosen[symbol] = allowed[-1]
        else:
            return chosen
        order = rng.sample(symbols, len(symbols))
    return None


def with_member_sizes(
    sizes: dict[Symbol, int], families: list[Family], bounds: list[Bound], skip: Callable[[Symbol], int], rng: Random
) -> dict[Symbol, int] | None:
    """The sizes, and a value for each member of each family of sizes."""
    for place, family in enumerate(families):
        ready = [bound for bound in bounds if bound[0].symbols.isdisjoint(families[place + 1 :])]
        of_members = [
            (_in_members(size, there), compare)
            for size, compare in ready
            for there in settings(in_order(size.indices, "index"), sizes)
        ]
        if (found := choose_sizes(list(Layout(family, sizes).places), of_members, skip, rng)) is None:
            return None
        sizes = sizes | found
    return sizes


def _in_members(size: Size, whole: Mapping[Symbol, int]) -> Size:
    """As a polynomial in the members that have no value yet."""

    def value(atom: Any) -> Size:
        spend(2)
        if isinstance(atom, Series):
            terms = (atom.term(Size.of(position + 1)) for position in range(atom.count.at(whole)))
            return sum((_in_members(term, whole) for term in terms), Size.of(0))
        if isinstance(atom, MemberSize):
            atom = atom.family.element(tuple(position.at(whole) for position in atom.positions))
        return Size.of(whole[atom]) if atom in whole else atom.size

    return sum((prod(map(value, powers), start=Size.of(c)) for powers, c in size.parts), Size.of(0))


def _is_bounded_below(symbol: Symbol, bound: Bound) -> bool:
    size, compare = bound
    slope = dict(size.parts).get((symbol,), 0)
    return slope != 0 and (compare is eq or (slope > 0) == (compare in (ge, gt)))


def _allowed(symbol: Symbol, chosen: dict[Symbol, int], bounds: list[Bound], steps: int) -> Iterator[int]:
    candidates = set(_SMALL) if steps < len(_SMALL) else {steps + 1}
    for size, _ in bounds:
        start, following = size.at({**chosen, symbol: 0}), size.at({**chosen, symbol: 1})
        if start != following:
            crossing = start // (start - following)
            candidates.update(range(max(1, crossing - 1), crossing + 6))
    for value in sorted(candidates):
        spend(1 + 3 * len(bounds))
        if all(compare(size.at({**chosen, symbol: value}), 0) for size, compare in bounds):
            yield value
