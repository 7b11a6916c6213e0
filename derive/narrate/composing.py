"""The chain rule through the author's names, as in backpropagation."""

from __future__ import annotations

from collections.abc import Iterator

from derive.narrate.calculus import gradient_of_product
from derive.narrate.forms import added, part_of, parts_of, tidy, times, transposed
from derive.narrate.moves import Move, Setting, moved, rewritten
from derive.terms.nodes import Symbol, Term, walk
from derive.terms.sizes import ONE
from derive.terms.statements import Eq
from derive.terms.substitute import substitute

_MOST_NAMES = 3


def _names_below(term: Term, *, unfold: bool) -> list[Symbol]:
    """Not those inside a function's definition, which a reader does not see."""
    names = [node for node in walk(term) if isinstance(node, Symbol) and node.kind == "defined"]
    deeper = [each for name in names if unfold for each in _names_below(name.body, unfold=True)]
    return list(dict.fromkeys(deeper + names))


def _pulled_back(function: Term, name: Symbol, variable: Term) -> Term | None:
    """What the function's gradient owes to the variable by way of this name."""
    outer = Term("grad", (function, name))
    if name.is_scalar:
        return times(outer, Term("grad", (name, variable)))
    if name.shape[1] is ONE and variable.shape[1] is ONE:
        return times(Term("jacobian", (name, variable)).T, outer)
    held = Symbol("held", "constant", name.shape)
    parts = [part for part in parts_of(name.body) if variable in part.word]
    found = [
        gradient_of_product(part_of(Term("tr", (times(transposed(held), part.term),))), variable) for part in parts
    ]
    if not found or None in found:
        return None
    return tidy(substitute(added(filter(None, found), variable.shape), {held: outer}))


def through_names(setting: Setting, term: Term) -> Iterator[Move]:
    """By the names that use the variable, or by those that the function uses."""

    def by_way_of(nearest: bool, factor: Term) -> Term | None:
        if factor.op != "grad" or factor.args[0].op == "entry":
            return None
        function, variable = factor.args
        body = function.body if isinstance(function, Symbol) and function.kind == "defined" else function
        names = [
            name
            for name in _names_below(body, unfold=nearest)
            if name is not variable and variable in walk(name.body, unfold=not nearest)
        ]
        # The gradient in a name that is read entry by entry would have to be written out as a column.
        if any(node.op == "entry" and node.args[0] in names for node in walk(body)):
            return None
        terms = [_pulled_back(function, name, variable) for name in names[:_MOST_NAMES]]
        if not terms or None in terms:
            return None
        new = added(filter(None, terms), factor.shape)
        return new if setting.proves(Eq(factor, new)) else None

    for nearest in (True, False):
        after = rewritten(term, factors=lambda factor: by_way_of(nearest, factor))  # noqa: B023
        yield from moved(term, after, "the chain rule")
