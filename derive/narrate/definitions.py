"""Writing names out, and folding them back in."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from derive.narrate.equations import Equation, replaced
from derive.narrate.forms import Part, key, part_of, tidy
from derive.narrate.moves import Move, Reason, factors_in, has_binder, length, may_occur, moved, rewritten
from derive.terms.errors import UsageError
from derive.terms.functions import Multivariate, Smooth
from derive.terms.nodes import Function, Symbol, Term
from derive.terms.registry import BINDERS
from derive.terms.reindexing import Placed
from derive.terms.sizes import SCALAR
from derive.terms.substitute import substitute

Name = Symbol | Function
_MOST_LISTED = 4
_LEVELS = 6  # of definitions within definitions, that one line may write out


def _name_of(factor: Term) -> Name | None:
    if factor.op in ("apply", "call"):
        function: Function = (factor if factor.op == "apply" else factor.args[0]).data
        return None if isinstance(function, Smooth) else function
    return factor if isinstance(factor, Symbol) and factor.kind == "defined" else None


def names_in(term: Term) -> list[Term]:
    """The defined symbols, and the functions with their arguments."""
    return [factor for factor in factors_in(term) if _name_of(factor) is not None]


def is_by_definition(why: Reason) -> bool:
    return why[0] in ("definition of", "definitions of", "by the definitions") and all(
        x in (",", "and") for x in why[1:] if isinstance(x, str)
    )


def exchanged(before: Term, after: Term) -> Reason:
    """For two lines that differ only in which names are written out."""
    one, other = ([name for each in names_in(term) if (name := _name_of(each))] for term in (before, after))
    return by_definition([x for x in one if x not in other] + [x for x in other if x not in one])


def by_definition(names: Sequence[Name]) -> Reason:
    named = list(dict.fromkeys(name.original if isinstance(name, Placed) else name for name in names if name.name))
    if len(named) < 2:
        return ("definition of", *named) if named else ("substitute",)
    if len(named) > _MOST_LISTED:
        return ("by the definitions",)
    return "definitions of", *[piece for name in named[:-1] for piece in (name, ",")][:-1], "and", named[-1]


def _body(name: Name, factor: Term) -> Term:
    if isinstance(name, Multivariate):
        return substitute(name.formula, dict(zip(name.parameters, factor.args[1:], strict=True)))
    return name.body if isinstance(name, Symbol) else substitute(name.body, {name.parameter: factor.args[0]})


def _unfolded(term: Term, chosen: Callable[[Term], bool], used: list[Name], *, nesting: bool = False) -> Term:
    """Without `nesting`, a name for a sum is kept if it stands in a sum."""
    inside = {each for factor in factors_in(term) if factor.op in BINDERS for each in factors_in(factor.args[0])}

    def body(factor: Term) -> Term | None:
        name = _name_of(factor)
        if name is None or not chosen(factor) or (factor in inside and not nesting and has_binder(name.body)):
            return None
        try:
            written = _body(name, factor)
        except UsageError:  # it has a derivative in its parameter, which cannot be written at another point
            return None
        used.extend([name] * (name not in used))
        return written

    return rewritten(term, factors=body)


def written_out(term: Term, names: Sequence[Symbol]) -> tuple[Term, Reason]:
    """With none of these names left."""
    used: list[Name] = []
    while (deeper := _unfolded(term, names.__contains__, used, nesting=True)) is not term:
        term = deeper
    return term, by_definition(used)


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
            yield Move(move.term, by_definition([*used, *(name for name in move.why if isinstance(name, Symbol))]))
    both = [*moved(once, deeper, by_definition(used)), *moved(term, once, by_definition(first))]
    # The short names stand for matrices with properties of their own, so each is kept for as long as it can be.
    yield from reversed(both) if any(name in short for name in used) else both
    for name in first if len(first) > 1 else []:
        alone = [factor for factor in names_in(term) if _name_of(factor) is name]
        yield from moved(term, _unfolded(term, alone.__contains__, []), by_definition([name]))


def _folded(term: Term, body: Term, name: Term) -> Term:
    after = replaced(term, Equation(tidy(body), name, ()))
    return _folded(after, body, name) if length(after) < length(term) else after


def fold(names: Sequence[Symbol], term: Term) -> Iterator[Move]:
    for name in names:
        if may_occur(name, term) and length(tidy(name.body)) > 1 and factors_in(name.body):
            yield from moved(term, _folded(term, name.body, name), by_definition([name]))


def fold_multiples(names: Sequence[Symbol], term: Term) -> Iterator[Move]:
    """If a name is a sum over n, that sum is n times the name."""
    for name in names:
        part = part_of(name.body)
        scale = Part(SCALAR, part.number or Fraction(1), tuple(entry for entry in part.scalars if entry[1] < 0)).term
        if length(core := tidy(name.body / scale)) > 1:
            yield from moved(term, _folded(term, core, name / scale), by_definition([name]))
