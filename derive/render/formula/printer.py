"""Terms and laws as boxes. Every formula of every format comes from here."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, Protocol

from derive.document.proofreading.lookalikes import RESPELL
from derive.render.formula import dots
from derive.render.formula.boxes import (
    NOTHING,
    Box,
    call,
    digits,
    fence,
    fraction,
    grid,
    infix,
    joined,
    large,
    letter,
    listed,
    mark,
    operation,
    relation,
    root,
    row,
    scripted,
    space,
    word,
)
from derive.render.formula.glyphs import box_of_latex, glyph_of_latex, looks_like
from derive.render.formula.names import Names
from derive.render.formula.subscripts import indexed, lowered
from derive.terms.brackets import has_dots, needs_brackets, needs_dot
from derive.terms.errors import LimitError, UsageError
from derive.terms.lexicon import notation_of
from derive.terms.looks import look, outline
from derive.terms.nodes import Function, Node, Symbol, Term, number, size_term
from derive.terms.notation import Infix, Named
from derive.terms.registry import DERIVATIVES, LAWS, MOMENTS
from derive.terms.sizes import ONE

MAX_BITS = 3000
_OPERATIONS = {"add": "+", "sub": "-"}
# The key of a notation file that respells each of these.
_KEYS = {"mean": "expectation", "var": "variance", "cov": "covariance", "tr": "trace", "det": "determinant"}
_KEYS |= {"rank": "rank", "log": "log", "normal": "normal"}
_SHAPED_LIKE_ARGUMENTS = (
    "add", "sub", "mul", "div", "neg", "transpose", "inv", "pinv", "power", "sqrt", "bracket", "sum", "mean", "delete",
    "apply",
)  # fmt: skip


class Withheld(Protocol):
    """What a worksheet prints in place of an answer: a whole node, or one side of a statement."""

    def whole(self, node: Node) -> Box | None: ...
    def side(self, statement: Node, position: int) -> Box | None: ...


class Printer:
    """`inline` keeps quotients on the line; `sized` gives the size of every I and 0.

    An assumption speaks of each `constrained` symbol, so where one takes all its values the page must say so.
    """

    def __init__(
        self,
        names: Names,
        *,
        inline: bool = False,
        sized: bool = False,
        withheld: Withheld | None = None,
        constrained: frozenset[Symbol] = frozenset(),
        family: Any = None,
    ) -> None:
        self.withheld, self.constrained = withheld, constrained
        self.names, self.notation, self.inline, self.sized = names, names.notation, inline, sized
        self._family: dict[tuple[bool, bool], Printer] = {} if family is None else family
        self._family[inline, sized] = self
        self._boxes: dict[Node, Box] = {}
        self._shapeless: dict[Term, bool] = {}

    def variant(self, *, inline: bool = False, sized: bool = False) -> Printer:
        key = (inline or self.inline, sized or self.sized)
        return self._family.get(key) or Printer(
            self.names,
            inline=key[0],
            sized=key[1],
            withheld=self.withheld,
            constrained=self.constrained,
            family=self._family,
        )

    def __call__(self, node: Node) -> Box:
        box = self._boxes.get(node) or (self.withheld.whole(node) if self.withheld else None)
        if box is None:
            box = self._boxes[node] = (
                self._arithmetic(node) or self._power(node) or self._indexed(node) or self._applied(node)
            )
            if not isinstance(node, Symbol):
                self.names.need_unlike_names(node, box)
        return box

    def alone(self, *terms: Term) -> Printer:
        """The printer for terms of one shape when nothing around them tells that shape."""
        return self.variant(sized=True) if all(map(self._is_shapeless, terms)) else self

    def _is_shapeless(self, term: Term) -> bool:
        if term not in self._shapeless:
            parts = term.args if term.op != "apply" else [term.data.body]
            matrices = (arg for arg in parts if not arg.is_scalar)
            inherited = (
                term.op in _SHAPED_LIKE_ARGUMENTS and not term.is_scalar and all(map(self._is_shapeless, matrices))
            )
            inherited = inherited and not (term.op == "apply" and term.data.name)
            self._shapeless[term] = inherited or term.op in ("identity", "zeros")
        return self._shapeless[term]

    def _arg(self, node: Any, position: int = 0) -> Box:
        child = node.args[position]
        if isinstance(child, Symbol):
            return _kept_together(self(child), node.op, position)
        nabla = child.op in DERIVATIVES and self.notation.derivatives == "nabla"
        return fence(self(child)) if needs_brackets(node, position, slash=self.inline or nabla) else self(child)

    def _small(self, term: Term) -> Box:
        return self.variant(inline=True)(term)

    def _arithmetic(self, node: Any) -> Box | None:
        match node.op:
            case "symbol":
                return self.name(node, {index: index for index in dots.hidden_indices(node)})
            case "mul":
                return self._product(node)
            case "add" | "sub":
                return row(self._arg(node), operation(_OPERATIONS[node.op]), self._arg(node, 1))
            case "number":
                return self.number(node.data)
            case "neg":
                return row(mark("-"), self._arg(node), kind="tight")
            case "div" if self.inline:
                return row(self._arg(node), mark("/"), self._arg(node, 1))
            case "div":
                return fraction(self._small(node.args[0]), self._small(node.args[1]))
            case "bracket":
                return fence(self(node.args[0]), node.data)
            case "norm" if node.args[0].op == "det" and self.notation.determinant == "||":
                matrix = node.args[0].args[0]  # two pairs of bars would be its norm
                return fence(call(word("det", "operatorname"), fence(self.alone(matrix)(matrix))), "||")
            case "norm":
                bars = fence(self.alone(*node.args)(node.args[0]), "||" if node.args[0].is_scalar else "‖‖")
                # Many read plain bars around a matrix as its largest singular value.
                return bars if ONE in node.args[0].shape else scripted(bars, letter("F", "mathrm"))
        return None

    def _power(self, node: Any) -> Box | None:
        match node.op:
            case "transpose":
                return self._raised(self._arg(node), box_of_latex(self.notation.transpose))
            case "inv" if node.args[0].op == "sqrt" and not node.is_scalar:
                return self._raised(self._arg(node.args[0]), self._small(number(Fraction(-1, 2))))
            case "inv":
                return self._raised(self._arg(node), self._small(number(-1)))
            case "pinv":
                return self._raised(self._arg(node), box_of_latex(self.notation.pseudoinverse))
            case "power":
                return self._raised(self._arg(node), self._exponent(node))
            case "sqrt" if node.is_scalar:
                return root(self(node.args[0]))
            case "sqrt":
                return self._raised(self._arg(node), self._small(number(Fraction(1, 2))))
        return None

    def _exponent(self, power: Term) -> Box:
        """In brackets if it would pass for a transpose, as a size T does."""
        box = self._small(power.args[1])
        marks = [self.notation.transpose, self.notation.pseudoinverse, *["T"] * (not power.is_scalar)]
        return fence(box) if outline(look(box.tex)) in (outline(look(tex)) for tex in marks) else box

    def number(self, value: Fraction) -> Box:
        if max(abs(value.numerator), value.denominator).bit_length() > MAX_BITS:
            raise LimitError("a number is too long to print: write it as a power")
        box = digits(str(abs(value.numerator)))
        if value.denominator != 1:
            box = self._quotient(box, digits(str(value.denominator)))
        return row(mark("-"), box, kind="tight") if value < 0 else box

    def _quotient(self, above: Box, below: Box) -> Box:
        return row(above, mark("/"), below, kind="tight") if self.inline else fraction(above, below)

    def _product(self, node: Term) -> Box:
        left, right = self._arg(node), self._arg(node, 1)
        words = [_is_word(_edge(left, -1)), _is_word(_edge(right, 0))]
        runs_on = right.tex.lstrip("{")[:1].isdigit() and _edge(right, 0).kind == "snippet"
        if needs_dot(node, slash=self.inline) or all(words) or runs_on or self._reads_as_call(left, right):
            return row(left, operation(r"\cdot"), right)
        if any(words):
            return row(left, row(space(r"\,"), right), kind="factors")
        return row(left, right, kind="factors")

    def _reads_as_call(self, left: Box, right: Box) -> bool:
        """Whether it is a symbol such as E, followed by brackets."""
        while right.kind in ("row", "factors", "scripted") and right.parts:
            right = right.parts[0]
        while left.kind in ("row", "factors", "tight") and left.parts:
            left = left.parts[-1]
        return right.kind == "fence" and left.kind == "letter" and outline(look(left.tex)) in self.notation.operators

    @staticmethod
    def _raised(base: Box, script: Box) -> Box:
        return scripted(fence(base) if base.kind == "scripted" and base.parts[2].tex else base, above=script)

    def name(self, subject: Symbol | Function, at: Mapping[Symbol, Term] | None = None) -> Box:
        """With a position for each of its free indices."""
        box = self.names.box(subject)
        if not at:
            return box
        return indexed(self.names, box, {self(index).tex: self._small(position) for index, position in at.items()})

    def _constant(self, tex: str, sizes: list[Term], *, bold: bool, sized: bool) -> Box:
        box = glyph_of_latex(tex).box(self.names.bold if bold else None)
        if sizes and (sized or look(box.tex) in self.names.taken):
            box = scripted(box, self.lengths(sizes))
        if other := self.names.taken.get(look(box.tex)):
            raise UsageError(
                f"{other.name} would print as {box.tex}, like the constant: give it another letter with tex="
            )
        return box

    def _indexed(self, node: Any) -> Box | None:
        args = node.args
        match node.op:
            case "pi":
                return self._constant(r"\pi", [], bold=False, sized=False)
            case "identity":
                return self._constant(
                    self.notation.identity, [*args], bold=True, sized=self.sized or self.notation.identity_size
                )
            case "ones":
                return self._constant(self.notation.ones, [*args], bold=True, sized=True)
            case "zeros":
                return self._constant("0", [*args], bold=not node.is_scalar, sized=self.sized and not node.is_scalar)
            case "entry":
                return self._entry(node)
            case "delete":
                position = self._small(-args[1])
                return lowered(self.names, self._arg(node), [fence(position)])
            case "placed":
                at = dict(zip(node.data, args[1:], strict=True))
                name = self.name(args[0] if isinstance(args[0], Symbol) else args[0].data, at)
                return call(name, fence(self(args[0].args[0]))) if args[0].args else name
            case "sum" | "product":
                return self._series(node)
            case "stack" | "block":
                box = self.matrix(node)
                return scripted(box, self.lengths(list(map(size_term, node.shape)))) if dots.hides_size(node) else box
        return None

    def matrix(self, node: Term) -> Box:
        """Dots or blocks, with nothing said of their size."""
        cells = dots.table(node).cells
        if cells == [[node]] and node.op == "stack":
            return grid([[NOTHING]], self.notation.matrix_brackets)
        boxes = [
            [self._cell(cell, (line, column)) for cell, column in zip(line, zip(*cells, strict=True), strict=True)]
            for line in cells
        ]
        return grid(boxes, self.notation.matrix_brackets)

    def side(self, term: Term, other: Term) -> Box:
        """One side of a relation, whose shape the other may tell."""
        told = dots.hides_size(term) and not dots.hides_size(other) and not self._is_shapeless(other)
        return self.matrix(term) if told and not (self.withheld and self.withheld.whole(term)) else self(term)

    def lengths(self, sizes: list[Term]) -> Box:
        lengths = [self._small(s) if len(sizes) == 1 or not s.args else fence(self._small(s)) for s in sizes]
        return joined(lengths, operation(r"\times"))

    def _cell(self, cell: dots.Cell, beside: tuple[Sequence[dots.Cell], ...]) -> Box:
        """A block of zeros needs no size if its row and its column tell that."""
        if isinstance(cell, str):
            return mark(cell)
        printer = self.variant(inline=True)
        told = cell.op == "zeros" and all(
            length is ONE or any(getattr(other, "op", "zeros") != "zeros" for other in others)
            for length, others in zip(cell.shape, beside, strict=True)
        )
        return (printer if told else printer.alone(cell))(cell)

    def _entry(self, node: Any) -> Box:
        whole, *positions = node.args
        places = [self._small(position) for position in positions]
        if len(places) == 1 and whole.shape[1 - node.data[0][0]] is not ONE:
            places.insert(1 - node.data[0][0], mark(r"\cdot"))
        if isinstance(whole, Symbol) and not dots.hidden_indices(whole):
            name = self.names.box(whole, entry=node.is_scalar)
            apart = node.is_scalar and self.names.has_namesake(name, len(places), min(o for _, o in node.data))
            return lowered(self.names, _kept_together(name, "entry", 0), places, apart=apart)
        return lowered(self.names, self.alone(whole)._arg(node) if whole.args else fence(self(whole)), places)

    def _series(self, node: Any) -> Box:
        general, index = node.args
        if not has_dots(node):
            below = row(self(index), relation("="), self._small(index.low))
            sign = large("sum" if node.op == "sum" else "prod", below, self._small(index.high), inline=self.inline)
            return row(sign, self._arg(node))
        adding, shown = node.op == "sum", []
        general = dots.with_patterns(general, [index], in_table=False)
        for position in dots.positions(index):
            # As the right operand of the operation that joins them, each gets the brackets that it needs there.
            each = position and dots.placed(general, index, position)
            pair = each and Term("add" if adding else "mul", (each, each))
            enclosed = pair and (
                needs_brackets(pair, 1, slash=self.inline) or needs_brackets(pair, 0, slash=self.inline)
            )
            shown.append(mark(r"\cdots") if each is None else fence(self(each)) if enclosed else self(each))
        if not adding and mark(r"\cdots") in shown:
            shown[1:] = [row(*shown[1:])]
        return joined(shown, operation("+" if adding else r"\cdot"))

    def _applied(self, node: Any) -> Box:
        op, args, notation = node.op, node.args, self.notation
        declared = notation_of(op)
        if isinstance(declared, Infix):
            left, right = (self.alone(args[k])._arg(node, k) for k in (0, 1))
            return row(left, infix(declared.tex, declared.sign), right)
        if op in DERIVATIVES:
            return self._derivative(node)
        if op == "apply":
            return self._at_point(node)
        if op in ("chi2", "t", "f"):
            name = scripted(letter("chi"), above=digits("2")) if op == "chi2" else letter("t" if op == "t" else "F")
            if notation.degrees == "brackets":
                return call(name, fence(listed(map(self, args))))
            degrees = args[:1] if op == "chi2" else args
            name = scripted(name, listed(map(self._small, degrees)))
            return call(name, fence(self(args[1]))) if len(degrees) < len(args) else name
        if not isinstance(declared, Named):
            raise TypeError(f"{op} has no layout")
        inner = listed(self(arg) if op in LAWS else self.alone(arg)(arg) for arg in args)
        tex = getattr(notation, _KEYS[op]) if op in _KEYS else declared.tex
        if tex == "||":
            # Bars around a scalar would be its absolute value.
            return call(word("det", "operatorname"), fence(inner)) if args[0].is_scalar else fence(inner, "||")
        name = box_of_latex(tex) if tex else word(declared.word, "operatorname")
        return call(self._operator(name), fence(inner, notation.moment_brackets if op in MOMENTS else "()"))

    def _operator(self, name: Box) -> Box:
        """Upright, if a symbol has its letter."""
        signs = look(name.tex)
        for own, subject in self.names.taken.items():
            if outline(own) == outline(signs) and (
                isinstance(subject, Function) or (name.kind != "letter" and own == signs)
            ):
                raise UsageError(f"{subject.name} and an operator would both print as {name.tex}: {RESPELL}")
        return word(name.text[-1], "operatorname") if signs in self.names.taken else name

    def _at_point(self, node: Any) -> Box:
        function, point = node.data, node.args[0]
        if function.name:
            return call(self.name(function, {index: index for index in dots.hidden_indices(node)}), fence(self(point)))
        body = self(function.body)
        if function.body.args and function.body.op not in (*DERIVATIVES, "bracket"):
            body = fence(body)
        return scripted(fence(body, ".|"), row(self(function.parameter), relation("="), self._small(point)))

    def _derivative(self, node: Any) -> Box:
        variable, second = self(node.args[1]), digits("2") if node.op == "hessian" else NOTHING
        if self.notation.derivatives == "nabla" and node.op != "jacobian":
            return row(scripted(mark(r"\nabla"), variable, second), self._arg(node))
        partial, turned = mark(r"\partial"), self._raised(variable, box_of_latex(self.notation.transpose))
        last = variable if node.op == "grad" or node.args[1].is_scalar else turned
        above = row(scripted(partial, above=second) if second.tex else partial, self.variant(inline=True)._arg(node))
        below = row(partial, variable, space(r"\,"), partial, last) if second.tex else row(partial, last)
        return self._quotient(above, below)


def _kept_together(name: Box, op: str, position: int) -> Box:
    """A name that is spelt as a whole term, such as X'X, in the brackets that such a term would need."""
    shape = looks_like(name.tex) if name.kind == "snippet" else "letter"
    beside = op in ("add", "sub", "mul", "neg", "sum") or (op, position) == ("div", 0)
    loose = (shape == "sum" and op != "add" and (op, position) != ("sub", 0)) or (shape == "product" and not beside)
    return fence(name) if loose else name


def _edge(box: Box, side: int) -> Box:
    """The first or the last name in the box, without its accents and scripts."""
    while box.kind in ("row", "factors", "tight", "call", "scripted", "accented") and box.parts:
        box = box.parts[0 if box.kind in ("scripted", "accented") else side]
    return box


def _is_word(box: Box) -> bool:
    """Whether it would run into a letter beside it. TeX spaces operator names itself."""
    return box.kind == "word" and not box.text.startswith("operatorname")
