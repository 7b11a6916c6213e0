"""What declaring a symbol takes for granted, in words. All of it is in force, so the page must say it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from derive.document.page.mentions import Tails, formulas
from derive.document.recording.record import size_conditions
from derive.render.formula.boxes import Box, fence, joined, operation
from derive.render.formula.printer import Printer
from derive.render.formula.statements import formula, index_range, real_space
from derive.render.page.blocks import Piece, Prose
from derive.render.page.wording import series, spaced, translated
from derive.subjects.limits.growth import varies_with
from derive.subjects.limits.syntax import LIMITS
from derive.terms.families import general
from derive.terms.functions import Smooth, Unknown
from derive.terms.nodes import Function, Symbol, Term, ops_in, size_term, walk
from derive.terms.registry import MOMENTS
from derive.terms.sizes import ONE, SCALAR, Shape, Size
from derive.terms.statements import Law

if TYPE_CHECKING:
    from derive.document.handout import Handout


def _held_in_limits(handout: Handout, kinds: Sequence[str]) -> dict[Symbol, set[Symbol]]:
    """For each size that grows. What is in a target, or has an index, plainly does not change with it."""
    held: dict[Symbol, set[Symbol]] = {}
    wholes = (whole for whole in formulas(handout.items) if not ops_in(whole).isdisjoint(LIMITS))
    for limit in (node for whole in wholes for node in walk(whole) if node.op in LIMITS):
        term, size, *target = limit.args
        shown = {node for node in walk(term, unfold=True) if isinstance(node, Symbol) and not node.over}
        fixed = {each for each in shown if each.kind in kinds and not varies_with(each, size)}
        held.setdefault(size, set()).update(fixed.difference(*(each.symbols for each in target)))
    return held


class Declaring:
    def __init__(self, handout: Handout, printer: Printer) -> None:
        self.printer, self._origins, self._tails = printer, handout.namespace.origins, Tails(handout.items)
        self.words = printer.words
        nodes = (node for whole in formulas(handout.items) for node in walk(whole, unfold=True))
        by_chance = any(n.random or n.op in (*MOMENTS, "independent") or isinstance(n, Law) for n in nodes)
        self._fixed = "fixed" * by_chance
        self._held = _held_in_limits(handout, ("size", "random") if by_chance else ("size", "constant"))

    def sentence(self, symbols: Sequence[Symbol]) -> Prose:
        """As in "Let A be an n × n matrix and x a vector of length n"."""
        words, groups = self.words, dict[tuple[object, ...], list[Symbol]]()
        for s in symbols:
            groups.setdefault((type(s), s.kind, s.shape, s.over, s.positive, s.meaning, self._moments(s)), []).append(s)
        clauses: list[list[Piece]] = []
        for group in groups.values():
            meaning = ["(", translated(words, group[0].meaning), ")"] if group[0].meaning else []
            names = [*series(words, [[self._name(s)] for s in group]), *meaning]
            described = self._described(group[0], many=len(group) > 1) + self._for_each(group[0])
            opening = "Let {0} be {1} (several)" if len(group) > 1 else "Let {0} be {1}"
            clauses.append([*names, *described] if clauses else words.around(opening, names, described))
        sentence = series(words, clauses, ", and" if len(clauses) > 2 else "and")
        if needed := size_conditions(symbols):
            sentence += [words(", with"), *series(words, [[formula(self.printer, condition)] for condition in needed])]
        return spaced([*sentence, "."])

    def _for_each(self, symbol: Symbol) -> list[Piece]:
        ranges = [[index_range(self.printer, [s]) if s.kind == "index" else self.printer(s)] for s in symbol.over]
        return [self.words("for each"), *series(self.words, ranges)] if ranges else []

    def origins(self, lengths: Sequence[Size]) -> Prose:
        shown = series(self.words, [[self.printer(size_term(length))] for length in lengths], "or")
        sentence = "Wherever there are {0} rows, columns or entries, they are numbered from 0."
        return spaced(self.words.around(sentence, shown))

    def held(self, symbols: Sequence[Symbol | Function]) -> Iterator[Prose]:
        """Which of these stay the same in a limit, unless they are already called fixed."""
        for size, held in self._held.items():
            if names := [[self._name(symbol)] for symbol in symbols if isinstance(symbol, Symbol) and symbol in held]:
                sentence = "Limits in {0} are taken with no change in {1}."
                yield spaced(self.words.around(sentence, [self.printer(size)], series(self.words, names)))

    def in_table(self, subject: Symbol | Function) -> Prose:
        words = self.words
        if isinstance(subject, Symbol) and subject.kind == "index":
            return spaced([words("index"), ",", index_range(self.printer, [subject])])
        if isinstance(subject, Symbol) and subject.kind == "size":
            return spaced([words("positive integer")])
        if isinstance(subject, Smooth):
            return spaced(self._smooth(subject, "smooth function"))
        term = subject if isinstance(subject, Symbol) else subject.body
        scalar = "positive scalar" if isinstance(subject, Symbol) and subject.positive else "scalar"
        shape = words(scalar) if term.is_scalar else self._dimensions(term.shape)
        chance = "random" if term.random else self._fixed
        moments = self._moments(subject) if isinstance(subject, Symbol) else ""
        return spaced([shape, self._numbering(term), chance and f", {words(chance)}", moments])

    def _described(self, symbol: Symbol, *, many: bool) -> list[Piece]:
        """Each phrase is looked up whole, since its words must agree in other languages."""
        if isinstance(symbol, Unknown):
            return self._smooth(
                symbol.function,
                "infinitely differentiable functions" if many else "an infinitely differentiable function",
            )
        rows, columns = symbol.shape
        article, plural = ("", "s") if many else ("a", "")
        chance, size = "random" if symbol.random else self._fixed, list[Piece]()
        if symbol.kind == "size":
            chance, noun = "", f"positive integer{plural}"
        elif symbol.shape == SCALAR:
            noun = ("variable" if symbol.random else "positive number" if symbol.positive else "real number") + plural
        elif columns is ONE:
            noun, size = f"vector{plural} of length {{0}}", [self.printer(size_term(rows))]
        else:
            noun, size = "{0} matrices" if many else "{0} matrix", [self._dimensions(symbol.shape)]
            vowel = rows.number in (8, 11, 18) or (len(rows.parts) == 1 and str(rows)[0] in "aefhilmnorsxAEFHILMNORSX")
            article += "n" * (vowel and not many and not chance)
        phrase = " ".join(filter(None, (article, chance, noun)))
        return [*self.words.around(phrase, size), self._numbering(symbol), self._moments(symbol)]

    def _name(self, symbol: Symbol) -> Box:
        if isinstance(symbol, Unknown):
            return self.printer.name(symbol.function)
        return self.printer(general(symbol))

    def _smooth(self, function: Smooth, noun: str) -> list[Piece]:
        spaces = ([real_space(self.printer, term)] for term in (function.parameter, function.body))
        return self.words.around(noun + " from {0} to {1}", *spaces)

    def _moments(self, symbol: Symbol) -> str:
        if symbol.kind != "random" or not symbol.moments or symbol in self._tails.heavy - self._tails.light:
            return ""
        return self.words("with finite moments") + self.words(" (except under a t or F law)") * (
            symbol in self._tails.heavy
        )

    def _numbering(self, term: Term) -> str:
        rows, columns = (size is not ONE and self._origins.get(size) == 0 for size in term.shape)
        axes = (
            "" if term.shape[1] is ONE else "rows and columns " if rows and columns else "rows " if rows else "columns "
        )
        return self.words(f"({axes}numbered from 0)") if rows or columns else ""

    def _dimensions(self, shape: Shape) -> Box:
        lengths = [(self.printer(size_term(size)), len(size.parts) > 1) for size in shape]
        return joined((fence(box) if is_sum else box for box, is_sum in lengths), operation(r"\times"))
