"""How an operator, a law or a statement is printed, and so how it is read back. docs/layouts.md has examples."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum
from typing import Any, Final, NamedTuple

from derive.terms.patterns import Pieces, every_piece, pieces_of


class Named(NamedTuple):
    """A word before the arguments of an operator or a law, as in tr(A).

    A handout cannot give an operator's word to a symbol, so an operator of one letter must be a `Pattern`. Notes may
    give it as many arguments as the subject's public function takes.
    """

    word: str
    tex: str | None = None  # if it is not the word set upright
    also: tuple[str, ...] = ()  # other words and commands that notes use for it
    doubt: str | None = None  # what else a writer may mean by it; such a step in notes is never refuted


class Infix(NamedTuple):
    """An operator's sign between its two arguments, which binds more loosely than a product, as in A ⊗ B.

    It binds more tightly than +, groups from the left, and has brackets wherever it meets a product or another infix.
    Notes that leave those out are read both ways, and the step is never refuted.
    """

    sign: str
    tex: str
    also: tuple[str, ...] = ()


class Property(NamedTuple):
    """Words after the one argument of a statement, as in "A is symmetric"."""

    words: str
    also: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Pattern:
    r"""LaTeX with slots, as in `\operatorname{KL}(#1 \parallel #2)`. The slot `#2...` holds a list.

    A slot takes a term, a law, a statement, a function of the handout, or the name of a `Named` operator. A list that
    is last takes all the remaining arguments. `\name{mean}` is that operator's name in the handout's notation. The rest
    may be letters, digits, brackets, scripts, English in `\text`, `\sum`, `\prod`, `\xrightarrow`, `\overset` and the
    signs of `signs.py`; anything else fails at import. `parts` and `when` take the arguments of the node, and its data
    as `data=` if it has any.

    A term in a slot needs no brackets between brackets, commas, relations or words. Under a script or after a sum it
    gets those that it would get there, and elsewhere those of an infix. Where the handout has the first letter as a
    name and there is no `instead`, a Latin letter is set upright and a Greek one is an error.

    `read` is offered every meaning of each slot, and must raise `UsageError` for what it does not take. A result counts
    only if this same pattern would print it, and the usual readings stay beside it. Notes may vary the brackets and the
    font, and words are read only inside the formula. The spellings in `also` are for reading: they may use any LaTeX
    that notes may, and leave out the last slots.
    """

    tex: str
    _: KW_ONLY
    read: Callable[..., Any] | None  # makes the node from what notes have in the slots; None if it is not read
    parts: Callable[..., Sequence[Any]] | None = None  # what fills the slots, if that is not the arguments
    when: Callable[..., Any] | None = None  # whether it applies, among `Cases`
    instead: str | None = None  # printed where the handout has its first letter as a name
    also: tuple[str, ...] = ()
    doubt: str | None = None
    pieces: Pieces = field(init=False, repr=False)
    spare_pieces: Pieces = field(init=False, repr=False)
    slots: tuple[str, ...] = field(init=False, repr=False)  # the kind of each: "slot" or "list"

    def __post_init__(self) -> None:
        object.__setattr__(self, "pieces", pieces_of(self.tex))
        object.__setattr__(self, "spare_pieces", pieces_of(self.instead or ""))
        object.__setattr__(self, "slots", _slots(self.tex, self.pieces))
        if self.instead and _slots(self.instead, self.spare_pieces) != self.slots:
            raise TypeError(f"the patterns {self.tex} and {self.instead} must have the same slots")

    @property
    def has_words(self) -> bool:
        return any(piece.kind == "words" for piece in self.pieces)


def _slots(tex: str, pieces: Pieces) -> tuple[str, ...]:
    slots = sorted({(int(piece.tex), piece.kind) for piece in every_piece(pieces) if piece.is_slot})
    if [number for number, _ in slots] != list(range(1, len(slots) + 1)):
        raise TypeError(f"the pattern {tex} must number its slots from #1, and keep to one kind for each")
    return tuple(kind for _, kind in slots)


class Own(Enum):
    """The printers and the reader, or the SymPy border, have code of their own for it."""

    OWN = "own"


OWN: Final = Own.OWN
Layout = Named | Infix | Property | Pattern | Own


class Cases:
    """The first of these patterns whose `when` holds; `otherwise` if none does."""

    def __init__(self, *patterns: Pattern, otherwise: Layout) -> None:
        if not all(pattern.when for pattern in patterns):
            raise TypeError("each pattern of Cases needs when=")
        self.patterns, self.otherwise = patterns, otherwise


Notation = Layout | Cases

# Those that may be OWN: each has a layout in `plain.py` and in `render/formula`.
HAND_WRITTEN = frozenset((
    "number", "pi", "identity", "zeros", "ones", "add", "sub", "neg", "mul", "div", "bracket", "norm",
    "transpose", "inv", "pinv", "power", "sqrt", "entry", "delete", "block", "stack", "sum", "product",
    "member", "stacked", "block_diagonal",
    "apply", "grad", "jacobian", "hessian",
    "eq", "ne", "ge", "gt", "le", "lt", "in_span", "dist", "iid", "conditional", "independent",
    "minimises", "maximises",
    "all", "implies", "iff", "where", "forall", "every", "almost_surely", "outcomes",
))  # fmt: skip
_SUITED: dict[str, tuple[type, ...]] = {
    "Operator": (Named, Infix, Pattern),
    "LawFamily": (Named, Pattern),
    "Predicate": (Property, Pattern),
}


def need_layout(name: str, notation: Notation, declared_as: str) -> None:
    """Refuse a declaration that the printers could not print."""
    layout = notation.otherwise if isinstance(notation, Cases) else notation
    suited = _SUITED[declared_as]
    if not isinstance(layout, suited) and not (layout is OWN and name in HAND_WRITTEN):
        kinds = " or ".join(kind.__name__ for kind in suited)
        raise TypeError(f"{name} has no layout: give it a notation of the kind {kinds}")
    if isinstance(layout, Pattern) and layout.when:
        raise TypeError(f"{name} has no layout where its when= fails: put the pattern among Cases")
    if isinstance(layout, Named) and declared_as == "Operator" and len(layout.word) == 1 and name != "mean":
        raise TypeError(f"{name} would take the letter {layout.word} from all notes: write it as a Pattern")
