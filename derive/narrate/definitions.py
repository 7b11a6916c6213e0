"""Writing names out, and folding them back in."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from derive.narrate.equations import Equation, replaced
from derive.narrate.forms import Part, key, part_of, tidy
from derive.narrate.moves import Move, Reason, factors_in, length, moved, rewritten
from derive.terms.errors import UsageError
from derive.terms.nodes import Function, Symbol, Term
from derive.terms.sizes import SCALAR
from derive.terms.substitute import substitute

Name = Symbol | Function
_MOST_LISTED = 4
_LEVELS = 6  # of definitions within definitions, that one line may write out


def _name_of(factor: Term) -> Name | None:
    if factor.op == "apply":
        function: Function = factor.data
        return function
    return factor if isinstance(factor, Symbol) and factor.kind == "defined" else None


def names_in(term: Term) -> list[Term]:
    """The defined symbols, and the functions with their arguments."""
    return [factor for factor in factors_in(term) if _name_of(factor) is not None]


def _reason(names: Sequence[Name]) -> Reason:
    named = [name for name in names if name.name]
    if len(named) < 2:
        return ("definition of", *named) if named else ("substitute",)
    if len(named) > _MOST_LISTED:
        return ("by the definitions",)
    return "definitions of", *[piece for name in named[:-1] for piece in (name, ",")][:-1], "and", named[-1]


def _unfolded(term: Term, chosen: Callable[[Term], bool], used: list[Name]) -> Term:
    def body(factor: Term) -> Term | None:
        name = _name_of(factor)
        if name is None or not chosen(factor):
            return None
        try:
            written = name.body if isinstance(name, Symbol) else substitute(name.body, {name.parameter: factor.args[0]})
        except UsageError:  # it has a derivative in its parameter, which cannot be written at another point
            return None
        used.extend([name] * (name not in used))
        return written

    return rewritten(term, factors=body)


def unfold(chosen: Callable[[Term], bool], short: Sequence[Symbol], goal: Term | None, term: Term) -> Iterator[Move]:
    """The chosen names with and without those that their definitions bring in, then each alone.

    First of all, what comes out is put in the `short` names at once, unless that would leave nothing to show.
    """
    used: list[Name] = []
    once = deeper = _unfolded(term, chosen, used)
    first = used.copy()
    for _ in range(_LEVELS - 1):
        deeper = _unfolded(deeper, chosen, used)
    for move in fold(short, deeper) if used and not any(name in short for name in used) else ():
        if goal is None or key(move.term) != key(goal):
            yield Move(move.term, _reason([*used, *(name for name in move.why if isinstance(name, Symbol))]))
    both = [*moved(once, deeper, _reason(used)), *moved(term, once, _reason(first))]
    # The short names stand for matrices with properties of their own, so each is kept for as long as it can be.
    yield from reversed(both) if any(name in short for name in used) else both
    for name in first if len(first) > 1 else []:
        alone = [factor for factor in names_in(term) if _name_of(factor) is name]
        yield from moved(term, _unfolded(term, alone.__contains__, []), _reason([name]))


def _folded(term: Term, body: Term, name: Term) -> Term:
    after = replaced(term, Equation(tidy(body), name, ()))
    return _folded(after, body, name) if length(after) < length(term) else after


def fold(names: Sequence[Symbol], term: Term) -> Iterator[Move]:
    for name in names:
        if name.symbols <= term.symbols and length(tidy(name.body)) > 1 and factors_in(name.body):
            yield from moved(term, _folded(term, name.body, name), _reason([name]))


def fold_multiples(names: Sequence[Symbol], term: Term) -> Iterator[Move]:
    """If a name is a sum over n, that sum is n times the name."""
    for name in names:
        part = part_of(name.body)
        scale = Part(SCALAR, part.number or Fraction(1), tuple(entry for entry in part.scalars if entry[1] < 0)).term
        if length(core := tidy(name.body / scale)) > 1:
            yield from moved(term, _folded(term, core, name / scale), _reason([name]))
