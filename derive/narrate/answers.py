"""The form in which a lecturer would leave a term: worked out, factored, and in the handout's own names."""

from __future__ import annotations

from functools import partial
from math import inf

from derive.narrate.algebra import collect, factor, lead_with_plus
from derive.narrate.definitions import fold, names_in
from derive.narrate.exploring import LONGEST_LINE, Exploration, rules
from derive.narrate.forms import SUMS, tidy
from derive.narrate.moves import Rule, Setting, burden, length
from derive.narrate.structures import multiply_ones, take_entries
from derive.terms.nodes import Node, Symbol, Term, size_term, walk
from derive.terms.registry import BINDERS
from derive.terms.substitute import substitute

_LINES = 30  # to look at from the term as it was written
_POLISHED = 4
_STRANGER = 3  # what it costs to bring in a symbol that the question does not have
_BLEMISHES = {"tr": 2, "det": 2, "rank": 2, "apply": 2, "neg": 0.3, "transpose": 0.1}


def answers(setting: Setting, term: Term, reduced: Term) -> list[Term]:
    """Terms that should equal this one, the best first. `reduced` is the kernel's form of it."""
    reduced = _in_own_indices(setting, reduced, frozenset(term.indices))
    if max(length(term), length(reduced)) > LONGEST_LINE:
        return [reduced]
    names = [name for name in setting.names if name.kind == "defined"]

    shortening: list[Rule] = [collect, partial(fold, names), factor, lead_with_plus, take_entries, multiply_ones]

    def cost(answer: Term) -> float:
        if answer is term and term in names_in(term):  # asked about a name, nobody wants to hear the name
            return inf
        strangers = sum(symbol.kind != "size" for symbol in answer.symbols - term.symbols)
        return burden(answer) + _STRANGER * strangers + sum(map(_blemish, walk(answer)))

    def polished(answer: Term) -> Term:
        options = [move.term for rule in shortening for move in rule(answer)]
        best = min(options, key=cost, default=answer)
        return polished(best) if cost(best) < cost(answer) else answer

    exploration = Exploration(term, rules(setting, term, None))
    for _ in range(_LINES):
        exploration.advance()
    worked = sorted((line.term for line in exploration.lines.values()), key=cost)[:_POLISHED]
    same = [name for name in names if name.symbols <= term.symbols and setting.equal(name, term)]
    return [*sorted([*map(polished, [*worked, tidy(reduced)]), *same], key=cost), reduced]


def _blemish(node: Node) -> float:
    """More for a transpose or a subscript outside brackets."""
    outside = node.op in ("transpose", "entry") and node.args[0].op in ("mul", *SUMS)
    return _BLEMISHES.get(node.op, 0) + 1.5 * outside


def _in_own_indices(setting: Setting, term: Term, taken: frozenset[Symbol]) -> Term:
    """With each bound index exchanged for one of the handout's that has the same range."""
    if term.op in BINDERS and isinstance(index := term.args[1], Symbol):
        spare = [name for name in setting.names if name.kind == "index" and name not in taken]
        own = index if index in spare else next((name for name in spare if name.count is index.count), index)
        assert own.low.size is not None
        assert index.low.size is not None
        shift = (index.low.size - own.low.size).number
        if own is not index and shift is not None:
            term = term.with_args((_shifted(term.args[0], index, own, shift), own))
        taken |= {own}
    return term.with_args(tuple(_in_own_indices(setting, arg, taken) for arg in term.args))


def _shifted(term: Term, old: Symbol, new: Symbol, shift: int) -> Term:
    def plain(node: Term) -> Term:
        return (
            size_term(node.size)
            if node.size is not None and node.args
            else node.with_args(tuple(map(plain, node.args)))
        )

    return plain(substitute(term, {old: new + shift}))
