"""What every layout of a formula shares: the names, the style in force, and the boxes made so far."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Protocol, Self

from derive.document.proofreading.lookalikes import RESPELL
from derive.render.formula.boxes import Box, fence, joined, operation, word, words
from derive.render.formula.glyphs import looks_like
from derive.render.formula.names import Names
from derive.render.formula.subscripts import indexed
from derive.terms.brackets import needs_brackets
from derive.terms.errors import UsageError
from derive.terms.looks import look, outline
from derive.terms.nodes import Function, Node, Symbol, Term
from derive.terms.registry import DERIVATIVES

_SHAPED_LIKE_ARGUMENTS = (
    "add", "sub", "mul", "div", "neg", "transpose", "inv", "pinv", "power", "sqrt", "bracket", "sum", "mean", "delete",
    "apply",
)  # fmt: skip


class Withheld(Protocol):
    """What a worksheet prints in place of an answer: a whole node, or one side of a statement."""

    def whole(self, node: Node) -> Box | None: ...
    def side(self, statement: Node, position: int) -> Box | None: ...


class Typesetter(ABC):
    """`inline` keeps quotients on the line; `sized` gives the size of every I and 0.

    An assumption speaks of each `constrained` symbol, so where one takes all its values the page must say so.
    """

    def __init__(
        self, names: Names, *, withheld: Withheld | None = None, constrained: frozenset[Symbol] = frozenset()
    ) -> None:
        self.names, self.notation, self.words = names, names.notation, names.words
        self.withheld, self.constrained = withheld, constrained
        self.inline = self.sized = False
        self._variants: dict[tuple[bool, bool], Any] = {(False, False): self}
        self._boxes: dict[Node, Box] = {}
        self._shapeless: dict[Term, bool] = {}

    @abstractmethod
    def layout(self, node: Node) -> Box: ...

    def __call__(self, node: Node) -> Box:
        box = self._boxes.get(node) or (self.withheld.whole(node) if self.withheld else None)
        if box is None:
            box = self._boxes[node] = self.layout(node)
            if not isinstance(node, Symbol):
                self.names.need_unlike_names(node, box)
        return box

    def variant(self, *, inline: bool = False, sized: bool = False) -> Self:
        style = (inline or self.inline, sized or self.sized)
        if style not in self._variants:
            other = self._variants[style] = type(self)(self.names, withheld=self.withheld, constrained=self.constrained)
            other.inline, other.sized = style
            other._variants = self._variants
        variant: Self = self._variants[style]
        return variant

    def alone(self, *terms: Term) -> Self:
        """The printer for terms of one shape when nothing around them tells that shape."""
        return self.variant(sized=True) if all(map(self.is_shapeless, terms)) else self

    def is_shapeless(self, term: Term) -> bool:
        if term not in self._shapeless:
            self._shapeless[term] = term.op in ("identity", "zeros") or self._has_shapeless_parts(term)
        return self._shapeless[term]

    def _has_shapeless_parts(self, term: Term) -> bool:
        if term.op not in _SHAPED_LIKE_ARGUMENTS or term.is_scalar or (term.op == "apply" and term.data.name):
            return False
        parts = [term.data.body] if term.op == "apply" else term.args
        return all(self.is_shapeless(part) for part in parts if isinstance(part, Term) and not part.is_scalar)

    def say(self, phrase: str) -> Box:
        """Words inside a formula, in the page's language."""
        return words(self.words(phrase))

    def small(self, term: Term) -> Box:
        """As it is set in a script or a fraction."""
        return self.variant(inline=True)(term)

    def operand(self, node: Node, position: int = 0) -> Box:
        """An argument, in brackets if it needs them."""
        child = node.args[position]
        if isinstance(child, Symbol):
            return kept_together(self(child), node.op, position)
        return fence(self(child)) if needs_brackets(node, position, slash=self.is_on_the_line(child)) else self(child)

    def is_on_the_line(self, node: Node) -> bool:
        """Whether, if it is a quotient or a derivative, it is not stacked."""
        return self.inline or (node.op in DERIVATIVES and self.notation.derivatives == "nabla")

    def name(self, subject: Symbol | Function, at: Mapping[Symbol, Term] | None = None) -> Box:
        """With a position for each of its free indices."""
        box = self.names.box(subject)
        if not at:
            return box
        return indexed(self.names, box, {self(index).tex: self.small(position) for index, position in at.items()})

    def operator(self, name: Box) -> Box:
        """The name of an operator or a law: upright, if a symbol has its letter."""
        signs = look(name.tex)
        for own, subject in self.names.taken.items():
            cannot_differ = isinstance(subject, Function) or (not _can_be_upright(name) and own == signs)
            if cannot_differ and outline(own) == outline(signs):
                raise UsageError(f"{subject.name} and an operator would both print as {name.tex}: {RESPELL}")
        return word(name.text[-1], "operatorname") if signs in self.names.taken else name

    def lengths(self, sizes: list[Term]) -> Box:
        lengths = [self.small(s) if len(sizes) == 1 or not s.args else fence(self.small(s)) for s in sizes]
        return joined(lengths, operation(r"\times"))


def _can_be_upright(name: Box) -> bool:
    return name.kind == "letter" and name.text.isascii()


def kept_together(name: Box, op: str, position: int) -> Box:
    """A name that is spelt as a whole term, such as X'X, in the brackets that such a term would need."""
    shape = looks_like(name.tex) if name.kind == "snippet" else "letter"
    beside = op in ("add", "sub", "mul", "neg", "sum") or (op, position) == ("div", 0)
    loose = (shape == "sum" and op != "add" and (op, position) != ("sub", 0)) or (shape == "product" and not beside)
    return fence(name) if loose else name
