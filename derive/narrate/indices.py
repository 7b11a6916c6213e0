"""A sum inside another gets an index of its own."""

from __future__ import annotations

from derive.narrate.forms import values, with_values
from derive.narrate.moves import Setting
from derive.terms.families import free_variant
from derive.terms.nodes import Symbol, Term
from derive.terms.registry import BINDERS
from derive.terms.reindexing import Reindexing


def without_reuse(setting: Setting, term: Term, taken: frozenset[Symbol] | None = None) -> Term:
    taken = frozenset(term.indices) if taken is None else taken
    if term.op in BINDERS and isinstance(index := term.args[1], Symbol):
        if index in taken and len(term.args) == 2:
            alike = (x for x in setting.names if x.kind == "index" and (x.low, x.high) == (index.low, index.high))
            spare = next((x for x in alike if x not in taken), None) or free_variant(
                index, index.low, index.high, taken
            )
            term, index = term.with_args((Reindexing({index: spare})(term.args[0]), spare)), spare
        taken |= {index}
    return with_values(term, [without_reuse(setting, each, taken) for each in values(term)])
