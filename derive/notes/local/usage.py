"""How one author writes: which letters are functions, which runs of letters are words, and what marks a transpose."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise

from derive.notes.local.expressions import SAMPLE_SIZES
from derive.notes.memory.questions import Source
from derive.notes.source.structure import Formula, Piece
from derive.notes.syntax.grammar import BLANK, Syntax, flat, is_transpose, stem
from derive.notes.syntax.operators import OPERATOR_WORDS

_NOT_LETTERS = re.compile(
    r"\\(?:begin|end)\s*\{array\}\s*\{[^{}]*\}|\\(?:begin|end|label|text\w*|mbox)\s*\{[^{}]*\}|\\[a-zA-Z]+"
)
_UPRIGHT = re.compile(r"\\(?:mathrm|mbox|text|textrm|operatorname|mathit)\s*\{\s*([A-Z]{2,6})\s*\}")
_SPELT = re.compile(r"(?=.*[aeiou])(?=.*[cdfghlmnprstw].*[cdfghlmnprstw])[a-zA-Z][a-z]{2,11}")
_LEFT_SIDE = re.compile(r"(?:^|\\\\)[\s&]*([A-Z]{2,5})(?:_\w|_\{[^{}]*\})?\s*(\([^()]{1,30}\))?\s*&?\s*:?=")


class Words(frozenset[str], Source):
    def state(self, topics: Sequence[str], here: object, exact: bool) -> Hashable:
        return hash(self)


def words_in(layout: Iterable[Piece]) -> Words:
    """Runs of letters that are one name: `wage`, or `SSE` where one of its letters never stands alone."""
    formulas = [piece.tex for piece in layout if isinstance(piece, Formula)]
    bare = [_NOT_LETTERS.sub(" ", tex) for tex in formulas]
    runs = {run for tex in bare for run in re.findall("[a-zA-Z]+", tex)}
    found = {*OPERATOR_WORDS, "Bias", "bias", *_UPRIGHT.findall(" ".join(formulas))}
    found.update(run for run in runs if _SPELT.fullmatch(run) and run[0] != "d")
    sides = {word: call for tex in bare for word, call in _LEFT_SIDE.findall(tex)}
    found.update(word for word, call in sides.items() if not runs.issuperset(word) and (call or len(word) > 2))
    found.update(run for run in runs if re.fullmatch("[RTEM]SS|SS[RTE]|R?MSE|[ABDT]IC", run))
    found.update(run for tex in bare for run in re.findall(r"(?<![a-zA-Z])[SM]S(?=_)", tex))
    return Words(found)


class Usage(Source):
    def __init__(self, sides: Iterable[Syntax]) -> None:
        self.called: set[str] = set()  # before brackets that only a function would need
        self.multiplied: set[str] = set()  # before another factor, with no brackets
        self.marks: Counter[str] = Counter()
        self._limits: dict[str, set[Syntax]] = defaultdict(set)  # of the sums over each letter
        sides = list(sides)
        self.primed = second_points(sides)
        for part in (part for side in sides for part in side.walk()):
            if part.kind == "product":
                self._note_product(part.args)
            elif (
                part.kind == "big"
                and part.text != "integral"
                and part.args[0].kind == "relation"
                and part.args[0].text != "ne"
            ):
                index, first = part.args[0].args
                self._limits[index.text].add(part.args[1] if first.text == "1" else BLANK)
            elif part.kind == "sup" and is_transpose(part.args[1]) and flat(part) != "e^t":
                self.marks[part.args[1].text] += stem(part).text not in self.primed

    def take_in(self, other: Usage) -> None:
        self.called |= other.called
        self.primed |= other.primed
        self.multiplied |= other.multiplied
        self.marks.update(other.marks)
        for index, limits in other._limits.items():
            self._limits[index] |= limits

    def _note_product(self, factors: tuple[Syntax, ...]) -> None:
        for sign, letter, group in zip(factors, factors[1:], factors[2:], strict=False):
            if stem(sign).text in ("nabla", "partial") and letter.text == "E" and group.text == "(":
                self.called.add(f"E of {flat(group.args[0])}")  # an error function, and no mean
        for first, second in pairwise(factors):
            if stem(first).kind != "name" or second.kind == "sign":
                continue
            if stem(second).kind != "group":
                self.multiplied.add(flat(first))
            elif is_argument(stem(second)):
                self.called.add(flat(first))

    def limit(self, index: str) -> Syntax | None:
        """The size of the sample, if all the sums over it that have limits end there."""
        limits = self._limits.get(index, ())
        return next((each for each in limits if each.text in SAMPLE_SIZES), None) if len(limits) == 1 else None

    @property
    def transpose(self) -> str:
        """As this author types it."""
        mark = max(self.marks, key=self.marks.__getitem__, default="⊤")
        return {"'": "'", "⊤": r"^\top"}.get(mark, f"^{mark}")

    def transposes(self, mark: str) -> bool:
        """A prime or a t is no transpose to an author who mostly writes another mark."""
        return mark in "T⊤" or 3 * self.marks[mark] >= max([1, *self.marks.values()])


def second_points(sides: Sequence[Syntax]) -> set[str]:
    """The small letters that stand beside themselves with a prime, as in k(x, x′), x − x′ and j ≠ j′."""
    rows = [sides, *(part.args for side in sides for part in side.walk() if part.kind in ("list", "sum", "relation"))]
    found = set()
    for row in rows:
        items = [each.args[0] if each.kind == "minus" else each for each in row]
        primed = (each.args[0] for each in items if each.kind == "sup" and each.args[1].text == "'")
        found |= {each.text for each in primed if each.kind == "name" and each.text.islower() and each in items}
    return found


def is_argument(group: Syntax) -> bool:
    """Whether no product would need these brackets."""
    inner = group.args[0]
    lone = stem(inner).kind in ("name", "number", "sign") and not (inner.kind == "sup" and is_transpose(inner.args[1]))
    inverse = inner.kind == "sup" and flat(inner.args[1]) == "-1" and stem(inner).text[:1].isupper()
    return (lone and not inverse) or inner.kind in ("list", "given", "versus", "relation")
