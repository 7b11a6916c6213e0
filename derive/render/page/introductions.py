"""Where each declared symbol is introduced to the reader: before the passage, or in the theorem, that first uses it."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from itertools import takewhile

from derive.document import items
from derive.document.items import steps_of
from derive.document.page.mentions import formulas, is_formal, used
from derive.document.recording.record import size_conditions
from derive.render.formula.boxes import NOTHING
from derive.render.page.blocks import Prose
from derive.render.page.wording import is_continuation, is_finished, spaced
from derive.subjects.densities.syntax import laws_of
from derive.terms.functions import Smooth
from derive.terms.nodes import Function, Symbol, size_term, walk
from derive.terms.sizes import Size

_AHEAD = 2
# Books differ on these. By the family and the number of its parameters.
_PARAMETERS = {
    ("gamma", 2): "A gamma law is given by its shape and its rate, so its mean is the first over the second.",
    ("exponential", 1): "An exponential law is given by its rate, which is the reciprocal of its mean.",
    ("chi2", 2): "The mean of a noncentral chi-squared law is the sum of its two parameters.",
}
_ENDS = (items.Section, items.SymbolTable)
_APART = (items.Section, items.SymbolTable, items.Theorem, items.Projection, items.Picture)


def worth_introducing(declared: Sequence[Symbol | Function]) -> list[Symbol]:
    """A definition introduces its own name, and an index comes with its range."""
    named = (each.unknown if isinstance(each, Smooth) else each for each in declared)
    return [s for s in named if isinstance(s, Symbol) and s.kind in ("size", "constant", "random")]


def without_lengths(symbols: Sequence[Symbol]) -> list[Symbol]:
    """The length of a vector, or a side of a matrix, is plainly a positive integer."""
    lengths = {size_term(size) for symbol in symbols for size in symbol.shape}
    return [symbol for symbol in symbols if symbol not in lengths]


def by_passage(
    passages: Sequence[Sequence[items.Item]], symbols: list[Symbol], sized_after: Mapping[Symbol, items.Item | None]
) -> dict[items.Item, list[Symbol]]:
    """The symbols to introduce before the first item of each. An earlier table of symbols does it instead."""
    parts = [item for passage in passages for item in passage]
    position: dict[items.Item | None, int] = {item: k for k, item in enumerate(parts)}
    # Declaring a size such as n − p assumes something from there on, wherever the symbol is first used.
    starts = {s: position.get(last, -1) + 1 - _goes_on_with(last, s) for s, last in sized_after.items()}
    waiting, before = list(symbols), {}
    # A heading comes before what is said of its symbols, unless it makes a claim.
    uses = [
        used([item for item in each if is_formal(item) or not isinstance(item, items.Section)]) for each in passages
    ]
    for number, passage in enumerate(passages):
        assumed = (s.symbols for s in starts if starts[s] <= position[passage[-1]] and any(map(is_formal, passage)))
        needed = uses[number].union(*assumed)
        if not needed.isdisjoint(waiting):
            # One sentence serves the next few passages too, unless a symbol's size would assume something early.
            for later in takewhile(
                lambda k: not isinstance(passages[k][0], _ENDS), range(number + 1, len(passages))[:_AHEAD]
            ):
                needed |= {symbol for symbol in uses[later] if symbol not in sized_after}
        if new := [symbol for symbol in waiting if symbol in needed]:
            before[passage[0]] = new
        listed = worth_introducing(passage[-1].symbols) if isinstance(passage[-1], items.SymbolTable) else ()
        waiting = [s for s in waiting if s not in new and (s not in listed or s in sized_after)]
    return before


def passages_of(parts: Sequence[items.Item]) -> list[list[items.Item]]:
    """Runs of items that are one sentence or one stretch of formulas, so that nothing can be said between them."""
    passages: list[list[items.Item]] = []
    for item in parts:
        if passages and _belongs_with(passages[-1][-1], item):
            passages[-1].append(item)
        else:
            passages.append([item])
    return passages


def _belongs_with(last: items.Item, item: items.Item) -> bool:
    if isinstance(last, _APART) or isinstance(item, _APART):
        return False
    if isinstance(item, items.Text) and is_continuation(_outline(item.prose)):
        return True
    return not is_finished(_outline(last.prose)) if isinstance(last, items.Text) else not isinstance(item, items.Text)


def _outline(prose: items.Prose) -> Prose:
    """Enough of it to tell how it starts and ends."""
    ends = [k for k, piece in enumerate(prose) if isinstance(piece, items.Markup) and piece.kind == "footnote"]
    noted = {k for start, end in zip(ends[::2], ends[1::2], strict=True) for k in range(start, end)}
    return spaced(
        piece if isinstance(piece, str | items.Markup) else NOTHING for k, piece in enumerate(prose) if k not in noted
    )


def of_theorem(theorem: items.Theorem, sized: Container[Symbol]) -> tuple[list[Symbol], list[Symbol]]:
    """Its own symbols: those that its statement needs, and those that only its proof does."""
    parts = (*theorem.opening, *theorem.proof)
    inner = {symbol for part in parts if isinstance(part, items.Theorem) for symbol in part.declared}
    local = [symbol for symbol in worth_introducing(theorem.declared) if symbol not in inner]
    if not local:
        return [], []
    stated = used([items.Text(theorem.title), *theorem.opening, *map(items.Claim, theorem.conclusions)])
    stated = stated.union(*(symbol.symbols for symbol in local if symbol in sized))
    later = [symbol for symbol in local if symbol not in stated]
    needed = used(theorem.proof) if later else set()
    return [symbol for symbol in local if symbol in stated], [symbol for symbol in later if symbol in needed]


def _goes_on_with(last: items.Item | None, symbol: Symbol) -> bool:
    """Whether the symbol was declared in the middle of this chain, and a later link needs its size."""
    outcomes = [step.outcome for step in steps_of(last) if step.outcome] if last else []
    return any(condition in outcome.rests_on for outcome in outcomes for condition in size_conditions([symbol]))


def parameters_of_laws(parts: Sequence[items.Item]) -> dict[items.Item, list[str]]:
    """What the parameters of a law are, before the first item to have it."""
    first: dict[str, items.Item] = {}
    for item in parts:
        for node in (part for whole in formulas([item]) for part in walk(whole)):
            for law in laws_of(node):
                if sentence := _PARAMETERS.get((law.op, len(law.args))):
                    first.setdefault(sentence, item)
    return {item: [sentence for sentence in first if first[sentence] is item] for item in first.values()}


def numbered_from_zero(parts: Sequence[items.Item]) -> dict[items.Item, list[Size]]:
    """The lengths that are numbered from 0, before the first item to take such an entry of anything undeclared."""
    before: dict[items.Item, list[Size]] = {}
    told: set[Size] = set()
    for item in parts:
        for node in (part for whole in formulas([item]) for part in walk(whole, unfold=True)):
            if (
                node.op not in ("entry", "slice", "delete")
                or node.fault
                or getattr(node.args[0], "kind", "defined") != "defined"
            ):
                continue
            for axis, origin in [(0, node.data)] if node.op == "delete" else node.data:
                if origin == 0 and (length := node.args[0].shape[axis]) not in told:
                    told.add(length)
                    before.setdefault(item, []).append(length)
    return before
