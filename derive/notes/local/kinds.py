"""Whether a letter is a number, a column, a row or a matrix, by how the formulas near a step use it."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from operator import itemgetter
from typing import Any, NamedTuple

from derive.notes.local.expressions import Expr, shift_of
from derive.notes.memory.forms import Forms, leaves
from derive.notes.memory.questions import Source, position

SCALAR, COLUMN, MATRIX, ROW = KINDS = range(4)
FIRM = 5.0  # a reading that costs this much goes against the text
Costs = tuple[float, ...]  # for each kind

_COSTS: dict[str, Costs] = {
    "array": (9, 0, 0, 0), "number": (0, 9, 9, 9), "square": (1, 7, 0, 7), "last factor": (2, 0, 0, 1),
    "capital factor": (4, 0, 0, 0), "small": (0, 9, 9, 9), "outer": (0, 0, 3, 3),
    "said scalar": (0, 12, 12, 12), "said vector": (12, 0, 12, 4), "said matrix": (12, 12, 0, 12),
    "said row": (12, 4, 12, 0),
    **{f"fitted {kind}": tuple(2.5 * (other != kind) for other in KINDS) for kind in KINDS},
}  # fmt: skip
_SMALL, _BOLD_SMALL, _WORD = (0, 1, 7, 3), (9, 0, 6, 2), (0, 2, 2, 4)
_CAPITAL, _BOLD_CAPITAL, _PLAIN_CAPITAL = (1.5, 1, 0, 4), (9, 1, 0, 4), (0, 1.2, 1, 4)
_NEAR = 30  # formulas: a use this far away counts half
ARRAY_SIGNS = frozenset(("transpose", "inv", "identity", "ones", "block", "stack", "norm", "entry"))
_OPERATOR_LETTERS = frozenset("ABDGHMPQRSUVWXZ")  # the other capitals are often counts or constants
_VARIANCES = ("Sigma", "Omega", "Lambda", "Psi", "V", "K", "C")  # between bars, they have a determinant
_MATRICES = frozenset(("A", "B", "H", "M", "P", "Q", "Sigma", "Omega", "Lambda"))  # two in a row are no numbers
_RESPONSES = ("y", "Y")
_ERRORS = ("epsilon",)


@position
class Position(NamedTuple):
    formula: int
    section: int


class Evidence(Source):
    """What it says of an atom depends only on what was noted of atoms with the same letter."""

    def __init__(self) -> None:
        self._uses: dict[str, dict[str, list[Position]]] = defaultdict(lambda: defaultdict(list))
        self._sizes: dict[str, list[tuple[Position, tuple[Expr, ...]]]] = defaultdict(list)
        self._costs: dict[tuple[str, bool, bool, Position], Costs] = {}
        self._fitted: list[tuple[Expr, str, Position]] = []  # in the formula at hand
        self._digests: Counter[str] = Counter()  # of all that has been noted, by letter

    def topics(self, arguments: Sequence[Any]) -> Iterator[str]:
        exprs = (each for each in leaves(arguments) if isinstance(each, Expr))
        return (part.letter for each in exprs for part in each.walk())

    def state(self, topics: Sequence[str], here: object, exact: bool) -> Hashable:
        return here, *map(self._digests.get, topics)

    def note(self, atom: Expr, use: str, at: Position) -> None:
        self._digests[atom.letter] += hash((atom.key, atom.bold, use, at))
        for key, _ in _relatives(atom)[:2]:
            insort(self._uses[key][use], at)

    def note_sizes(self, atom: Expr, sizes: tuple[Expr, ...], at: Position) -> None:
        insort(self._sizes[atom.key], (at, sizes), key=itemgetter(0))
        self._digests[atom.letter] += hash((self._digests[atom.letter], Forms(placed=True).of((atom, sizes))))
        self.note(atom, "sized", at)

    def note_kinds(self, expr: Expr, kinds: Mapping[str, int], at: Position) -> None:
        """Only an array says something: almost any formula fits if its letters are numbers."""
        for atom in {atom.key: atom for atom in expr.atoms}.values():
            if kinds[atom.key] in (COLUMN, ROW):
                self._fitted.append((atom, f"fitted {kinds[atom.key]}", at))

    def move_on(self) -> None:
        """The kinds that fitted one formula bear on those after it."""
        for each in self._fitted:
            self.note(*each)
        self._fitted, self._costs = [], {}

    def sizes(self, atom: Expr, at: Position) -> tuple[Expr, ...]:
        """As last stated, in a sentence that may end after the step."""
        return next(
            (sizes for where, sizes in reversed(self._sizes.get(atom.key, ())) if where.formula <= at.formula + 3), ()
        )

    def has(self, atom: Expr, use: str, at: Position, reach: int = 4 * _NEAR) -> bool:
        return any(_distance(self._uses[key].get(use), at) <= reach for key, _ in _relatives(atom)[:2])

    def has_itself(self, atom: Expr, use: str, at: Position, reach: int = _NEAR) -> bool:
        """And not just a relative."""
        return _distance(self._uses[_relatives(atom)[0][0]].get(use), at) <= reach

    def is_random(self, atom: Expr, at: Position) -> bool:
        random, fixed = (
            min(_distance(self._uses[font + atom.key].get(use), at) for font in ("", "bold "))
            for use in ("random", "fixed")
        )
        return (random <= fixed and random < 8 * _NEAR) or (atom.letter in _ERRORS and fixed > _NEAR)

    def is_ever_random(self, atom: Expr) -> bool:
        return any(self._uses[font + atom.key].get("random") for font in ("", "bold ")) or atom.letter in _ERRORS

    def costs(self, atom: Expr, among_arrays: bool, at: Position) -> Costs:
        key = (atom.key, atom.bold, among_arrays, at)
        if key not in self._costs:
            total = list(_prior(atom, among_arrays))
            weights: dict[Costs, float] = {}
            for relative, share in _relatives(atom):
                for use, places in self._uses[relative].items():
                    if costs := _COSTS.get(use):
                        weights[costs] = max(weights.get(costs, 0), share / (1 + _distance(places, at) / _NEAR))
            for costs, weight in weights.items():
                total = [old + weight * new for old, new in zip(total, costs, strict=True)]
            total = [each - min(total) for each in total]
            if atom.op == "name" and atom.letter[:1].isupper() and not total[COLUMN]:
                total[MATRIX] = min(
                    total[MATRIX], FIRM - 0.5
                )  # a capital is a vector in one place, a matrix in the next
            self._costs[key] = tuple(total)
        return self._costs[key]


def _distance(places: list[Position] | None, at: Position) -> float:
    if not places:
        return float("inf")
    cut = bisect_left(places, at)
    nearest = places[max(cut - 1, 0) : cut + 1]
    return min(
        abs(each.formula - at.formula) + _NEAR * (2 if each.section > at.section else (each.section < at.section) / 2)
        for each in nearest
    )


@lru_cache(maxsize=8192)
def _relatives(atom: Expr) -> list[tuple[str, float]]:
    """The spellings whose use bears on this atom, and how much: x_j is like x_i, and an estimate like its target."""
    if atom.op != "name":
        return [(atom.key, 1.0), *((f"{head.key}()", 0.9) for head in atom.args[:1] if atom.op == "call")]
    indexed = "".join("#" if shift_of(arg) or arg.op == "number" else "" for arg in atom.args)
    indexed = indexed[atom.text.endswith("^()") :]  # x^{(i)} is one x among several, and no entry of it
    font, other = ("bold ", "") if atom.bold else ("", "bold ")
    return [
        (font + atom.key, 1.0),
        (f"{font}{atom.letter} {indexed}", 0.6),
        (other + atom.key, 0.15),
        (f"{font}{atom.letter} ", 0.08),
    ]


def _prior(atom: Expr, among_arrays: bool) -> Costs:
    head = atom.args[0] if atom.op == "call" else atom
    letter = atom.letter
    if atom.op == "opaque" or head.op != "name" or letter == "nabla":
        return (1, 0.5, 0, 0.5) if atom.text.startswith(("matrix", "group")) else (0, 0.5, 0.5, 0.5)
    if atom.op == "call" and any(arg.text.startswith("relation") for arg in atom.args[1:]):
        return _COSTS["number"]  # the probability of an event
    capital = letter[:1].isupper() and (len(letter) == 1 or letter[1].islower())
    if head.bold:
        return _BOLD_CAPITAL if capital else _BOLD_SMALL
    if atom.op == "call" or (letter.isupper() and not capital):
        return _WORD
    if not capital:
        return _SMALL
    return _CAPITAL if among_arrays and not any(arg.key in ("i", "t") for arg in atom.args) else _PLAIN_CAPITAL


def uses_in(expr: Expr) -> Iterator[tuple[Expr, str]]:
    arrays = among_arrays(expr)
    for part in expr.walk():
        if arrays and part.op == "mul":
            yield from ((factor, "capital factor") for factor in _operators(part.args))
            squares = (one for one, other in pairwise(part.args) if other.key == f"transpose:({one.key})")
            yield from ((each, "outer") for each in squares if each.op == "name" and any(map(shift_of, each.args)))
        yield from ((atom, use) for atom, use in _uses(part) if atom.is_atom and (arrays or use != "last factor"))


def _operators(factors: Sequence[Expr]) -> Iterator[Expr]:
    """Capitals that act on something. In βX and in D_i X_i they may well be random numbers."""
    alone = factors[0].letter[:1].islower() and len(factors) == 2 and ":" not in factors[0].text
    for factor in () if alone else factors:
        if factor.op == "name" and factor.text in _OPERATOR_LETTERS and not any(map(shift_of, factor.args)):
            yield factor


def among_arrays(expr: Expr) -> bool:
    """Whether a capital letter in it is more likely a matrix than a number or a random variable."""
    if expr.ops & ARRAY_SIGNS or any(atom.bold for atom in expr.atoms):
        return True
    if any(part.op == "apply" and part.text not in ("log", "exp") for part in expr.parts):
        return True
    if any(atom.letter in _VARIANCES for part in expr.parts if part.op == "bars" for atom in part.atoms):
        return True
    pairs = (pair for part in expr.parts if part.op == "mul" for pair in pairwise(part.args))
    if any(one.key in _MATRICES and other.letter in _MATRICES for one, other in pairs):
        return True
    return expr.ops.isdisjoint(("moment", "div", "sum", "sqrt", "law", "integral"))


def _summands(expr: Expr) -> Iterator[Expr]:
    for term in expr.terms:
        yield term.args[0] if term.op == "neg" else term


def _uses(part: Expr) -> Iterator[tuple[Expr, str]]:
    op, args = part.op, part.args
    if op == "transpose":
        yield from ((each, "array") for each in _summands(args[0]))
        yield args[0], "transposed"
    elif op == "norm" or (op, part.text) == ("dot", "inner"):
        yield from ((each, "array") for arg in args for each in _summands(arg))
    elif op == "inv" and len(args[0].factors) == 2 and args[0].args[0].key == f"transpose:({args[0].args[1].key})":
        yield args[0].args[1], "tall"
    elif op == "name" and part.bold:
        yield part, "array"
    elif op in ("sum", "product", "identity", "ones"):
        yield from ((atom, "number") for limit in args[op in ("sum", "product") :] for atom in limit.atoms)
    elif op == "mul" and (args[-2].op in ("transpose", "inv") or args[-2].bold or args[-2].letter.isupper()):
        yield args[-1], "last factor"
    elif op in ("moment", "dist"):
        yield from ((term, "random") for term in (args[:-1] if op == "moment" else args[:1]))
        yield from ((term, "lawful") for term in args[:1] if op == "dist")
    elif (op, part.text) == ("relation", "eq") and "moment" not in part.ops and args[0].op == "name":
        yield from [(args[0], "estimate")] * any(atom.letter in _RESPONSES for atom in args[1].atoms)
    else:
        yield from _uses_as_number(part)


def _uses_as_number(part: Expr) -> Iterator[tuple[Expr, str]]:
    op, args = part.op, part.args
    if op in ("div", "power"):
        below = (
            factor.args[0] if factor.op == "power" else factor for term in _summands(args[1]) for factor in term.factors
        )
        if "transpose" not in args[1].ops:
            yield from ((factor, "number") for factor in below)
    if op in ("power", "inv", "sqrt") or (op == "apply" and part.text in ("log", "exp", "tr", "det")):
        inner = args[0].args[0] if args[0].op == "neg" else args[0]
        small = inner.letter[:1].islower() and not inner.bold
        if op != "power" or small:
            yield inner, "small" if small or part.text in ("log", "exp") else "square"
