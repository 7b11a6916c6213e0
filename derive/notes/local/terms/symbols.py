"""The symbols that stand for the atoms of some statements, and the lengths of their axes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache, partial, reduce
from typing import Any, NamedTuple
from zlib import crc32

from derive import manifest as op
from derive.notes.inference.names import shown
from derive.notes.local.expressions import COUNTED, INDICES, Expr, less, name
from derive.notes.local.families import have_a_letter
from derive.notes.local.kinds import COLUMN, MATRIX, ROW, SCALAR
from derive.notes.local.terms.axes import UNIT, Axis, Misfit, combined
from derive.terms.namespace import Namespace
from derive.terms.nodes import Kind, Symbol, Term, number, size_term
from derive.terms.sizes import ONE, Shape, Size
from derive.terms.statements import Statement

MAX_WRITTEN_SIZE = 8  # a larger number of rows is as good as a letter
_LINEAR = ("add", "neg", "transpose", "block", "row", "relation", "all")
OPERATORS = frozenset(("sum", "integral", "moment"))
_POSITIVE = ("sigma", "weight ", "n_", "hat:sigma")
_COMPLEMENT_OF_PI = less(Expr("number", (), "1"), name("pi")).key  # where π is a probability
_HOME = Namespace()
_MAY_BE_SHAPELESS = re.compile(r"identity:|ones:|number:[0.(]")  # in a key


class Typed(NamedTuple):
    rows: Axis
    columns: Axis
    build: Callable[[], Any]

    @property
    def is_scalar(self) -> bool:
        return self.rows.is_unit and self.columns.is_unit

    @property
    def is_vector(self) -> bool:
        return self.rows.is_unit != self.columns.is_unit

    def then(self, change: Callable[[Term], Term]) -> Typed:
        return Typed(self.rows, self.columns, lambda: change(self.build()))

    def like(self, other: Typed) -> None:
        self.rows.tie(other.rows)
        self.columns.tie(other.columns)


class Point(NamedTuple):
    is_needed_by: Callable[[Expr], bool]
    tag: str  # the same for operators that range over the same
    letter: str  # of a sum


@dataclass
class Reading:
    """All that is decided before shapes are matched."""

    kinds: Mapping[str, int]
    sizes: Mapping[str, tuple[Expr, ...]] = field(default_factory=dict)  # as the text states them
    random: frozenset[str] = frozenset()
    conditional: bool = False  # what moments are given is random, and not just held fixed
    pointwise: bool = False
    across: bool = False  # x_i is a column of X, and derivatives are laid out the other way


@lru_cache(maxsize=20_000)
def _symbol(key: str, kind: Kind, shape: Shape = (ONE, ONE), high: Term | None = None) -> Symbol:
    """One object for equal declarations, so that steps share their terms and their examples."""
    positive = kind == "constant" and shape == (ONE, ONE) and key.startswith(_POSITIVE)
    bounds = None if high is None else (number(1), high)
    symbol = Symbol(_spelt(key), kind, shape, positive=positive and "," not in key, bounds=bounds, home=_HOME)
    symbol.serial = crc32(f"{kind} {key}".encode())  # their order must not depend on which step came to them first
    return symbol


def _spelt(key: str) -> str:
    """For messages. Nothing but a name has a spelling."""
    plain = re.sub(r"_\{([^{}]*)\}", lambda below: "_" + re.sub(r"number:|[(),]", "", below[1]), key)
    return shown(plain) if re.fullmatch(r"[\w:^*]+", plain) and "add:" not in plain else "…"


def _once(build: Callable[[], Any]) -> Callable[[], Any]:
    """`functools.cache` takes longer to set up than most terms take to build."""
    built: list[Any] = []

    def once() -> Any:
        if not built:
            built.append(build())
        return built[0]

    return once


def scalar(build: Callable[[], Any]) -> Typed:
    return Typed(UNIT, UNIT, build)


class Symbols:
    """Its subclasses have a method for each op, named after it."""

    def __init__(self, reading: Reading, statements: Sequence[Expr]) -> None:
        self.reading = reading
        self.lossy = False  # an operation was made opaque
        self.checked = 0
        self._typed: dict[tuple[str, bool, str], tuple[Typed, list[Expr]]] = {}
        self._known: set[str] | None = None  # under a moment, what it is given
        self._moved: tuple[Expr, ...] = ()  # variables that are read at a second point
        self._has_laws = any(each.op == "dist" for each in statements)
        self._has_chance_pi = any(_COMPLEMENT_OF_PI in each.key for each in statements)
        self._context = ""  # the operators around what is being read
        self._hidden: list[Expr] = []
        self._arrays: dict[str, tuple[Axis, Axis]] = {}
        self._named: dict[str, Axis] = {}
        self.size_letters: set[str] = set()
        self._lengths: dict[Axis, Size] = {}
        self._bound: dict[str, Axis] = {}
        self._free: dict[str, Axis] = {}
        self._points: list[Point] = []
        self._linear = False
        self._atoms = {atom.key: atom for each in statements for atom in each.atoms}
        self._sums = [part for each in statements for part in each.parts if part.op in COUNTED]
        slopes = [part for each in statements for part in each.parts if part.op == "derivative"]
        self._has_slopes = any(each.args[1].args for each in slopes)  # in one entry
        self._dependent = {each.args[0].key for each in slopes if each.args[0].op == "name"} - {
            each.args[1].key for each in slopes
        }
        self._totals = [part for each in statements[:1] for part in each.parts if part.op in ("sum", "integral")]
        self._law = next(
            (
                p.args[-1].text
                for each in statements
                for p in each.parts
                if p.op == "moment" and _is_law(p.args[-1].text)
            ),
            "",
        )

    def statement(self, expr: Expr, goal: bool = False) -> Callable[[], Statement]:
        self._linear = goal and self.reading.pointwise
        return self.typed(expr).build

    def typed(self, expr: Expr) -> Typed:
        linear, self.checked = self._linear, self.checked + 1
        key = (expr.key, linear, self._context)
        if key in self._typed:
            self._hidden += self._typed[key][1]
            return self._typed[key][0]
        self._linear, start = linear and (expr.op in _LINEAR or _is_linear(expr)), len(self._hidden)
        try:
            found: Typed = self.atom(expr) if expr.is_atom else getattr(self, f"_{expr.op}")(expr)
            if self._known is not None:
                found = self.smoothed(expr, found)
            if expr.op not in ("identity", "ones", "number") and _has_own_shape(expr):
                found = Typed(found.rows, found.columns, _once(found.build))
                self._typed[key] = found, self._hidden[start:]
            return found
        except Misfit as misfit:
            misfit.where = misfit.where or expr
            raise
        finally:
            self._linear = linear

    def axis(self, size: Expr) -> Axis:
        if size.op == "number" and size.text.isdigit() and 0 < int(size.text) <= MAX_WRITTEN_SIZE:
            return combined("add", [UNIT] * int(size.text))
        if not size.ops <= {"name", "number", "add", "neg", "mul"} or "." in size.key or not size.atoms:
            return Axis()
        self.size_letters.update(size.keys)
        return self._named.setdefault(size.key, Axis(size))

    def length(self, axis: Axis) -> Size:
        root = axis.root
        if root is UNIT:
            return ONE
        if root not in self._lengths:
            root.settled = True
            if root.parts:
                self._lengths[root] = reduce(
                    Size.__add__ if root.op == "add" else Size.__mul__, map(self.length, root.parts)
                )
            else:
                self._lengths[root] = self._size(root.size or name(f"size {len(self._lengths)}"))
        return self._lengths[root]

    def _size(self, size: Expr) -> Size:
        if size.op in ("name", "number"):
            return Size.of(int(size.text)) if size.op == "number" else Size({(_symbol(size.key, "size"),): 1})
        parts = list(map(self._size, size.args))
        return -parts[0] if size.op == "neg" else reduce(Size.__add__ if size.op == "add" else Size.__mul__, parts)

    def count(self, axis: Axis) -> Term:
        return size_term(self.length(axis))

    def index(self, letter: str, axis: Axis) -> Symbol:
        return _symbol(letter, "index", high=self.count(axis))

    def other_than(self, index: Symbol) -> Symbol:
        return _symbol(f"{index.name}_2", "index", high=index.high)

    def symbol(self, key: str, rows: Axis, columns: Axis, random: bool) -> Typed:
        if key in self._arrays:
            Typed(rows, columns, list).like(Typed(*self._arrays[key], list))
        self._arrays[key] = rows, columns

        def build() -> Term:
            if key in self.size_letters and rows.is_unit and columns.is_unit:
                return _symbol(key, "size")
            return _symbol(key, "random" if random else "constant", (self.length(rows), self.length(columns)))

        return Typed(rows, columns, build)

    def atom(self, atom: Expr) -> Typed:
        if atom.key in self._bound:
            return scalar(partial(self.index, atom.key, self._bound[atom.key]))
        if atom.key == "pi" and self.reading.kinds["pi"] == SCALAR and not self._has_chance_pi:
            return scalar(lambda: op.pi)
        if entry := self.entry_of_member(atom):
            return self.typed(entry)
        kind, stated = self.reading.kinds[atom.key], self.reading.sizes.get(atom.key, ())
        rows, columns = Axis() if kind in (COLUMN, MATRIX) else UNIT, Axis() if kind in (ROW, MATRIX) else UNIT
        long = [axis for axis in (rows, columns) if axis is not UNIT]
        for axis, size in zip(long, stated, strict=True) if len(long) == len(stated) else ():
            axis.tie(self.axis(size))
        if atom.op != "name":
            self._hidden.append(atom)
        return self.standing_for(atom, rows, columns)

    def entry_of_member(self, atom: Expr) -> Expr | None:
        """x_{ij} is an entry of the vector x_i, if the formulas have that too."""
        kinds, subscripts = self.reading.kinds, atom.args if atom.op == "name" else ()
        if len(subscripts) != 2 or kinds[atom.key] != SCALAR or not all(each.key in INDICES for each in subscripts):
            return None
        own, other = subscripts[::-1] if atom.text.endswith("^()") else subscripts  # x_j^{(i)}
        member = self._atoms.get(name(atom.text, own).key)
        return Expr("entry", (member, other)) if member and kinds[member.key] in (COLUMN, ROW) else None

    def opaque(self, expr: Expr, rows: Axis = UNIT, columns: Axis = UNIT) -> Typed:
        self.lossy = True
        self._hidden.append(expr)
        return self.standing_for(expr, rows, columns)

    def is_random(self, expr: Expr) -> bool:
        if expr.op == "moment":
            return self.reading.conditional and any(map(self.is_random, expr.args[-1].args))
        return expr.key in self.reading.random if expr.is_atom else any(map(self.is_random, expr.operands))

    def standing_for(self, expr: Expr, rows: Axis, columns: Axis) -> Typed:
        """A symbol for it; or, if it has an index, an entry or a row of one."""
        random = self.is_random(expr)
        if any(depends_on(variable, expr) for variable in self._moved):
            expr = name(f"{expr.key} moved") if expr.op == "name" and not expr.args else Expr("opaque", [expr], "moved")
        if self.reading.pointwise:
            points = [each for each in self._points if each.is_needed_by(expr)]
            key = expr.substituted({each.letter: name(each.tag) for each in points}).key
            return self.symbol(key + "".join(sorted(each.tag for each in points)), rows, columns, False)
        typed = Typed(rows, columns, list)
        bound = [letter for letter in self._bound if letter in expr.letters]
        if found := self.entry_of_whole(expr, typed, bound):
            return found
        if not bound:
            return self.symbol(expr.key, rows, columns, random)
        axes = [self._bound[letter] for letter in bound]
        if len(bound) + (not rows.is_unit) + (not columns.is_unit) > 2:
            raise Inexpressible
        key = expr.substituted({letter: name(f"#{k}") for k, letter in enumerate(bound)}).key
        ranges = "".join(axis.size.key if axis.size else "" for axis in axes)
        return self.part_of(
            key + ranges, axes, [partial(self.index, *pair) for pair in zip(bound, axes, strict=True)], typed, random
        )

    def entry_of_whole(self, atom: Expr, typed: Typed, bound: list[str]) -> Typed | None:
        """x_i is an entry of x or a row of X, if the formulas have that too; and x_1 is one of the x_i."""
        subscripts = atom.args if atom.op == "name" else ()
        order = len(subscripts) + (not typed.rows.is_unit) + (not typed.columns.is_unit)
        if not subscripts or order > 2 or not all(map(_is_position, subscripts)):
            return None
        spellings = (atom.text, atom.text.replace(atom.letter, atom.letter.capitalize()), atom.text.lower())
        kind = COLUMN if order == 1 else MATRIX
        whole = next(
            (self._atoms[key] for key in spellings if key in self._atoms and self.reading.kinds[key] == kind), None
        )
        numbered = any(each.op == "number" for each in subscripts)
        if numbered and not typed.is_scalar:
            return None
        axes = [self._bound.get(each.key) or self._free.setdefault(each.key, Axis()) for each in subscripts]
        if whole is None and len(subscripts) == 2 and self._has_slopes and not numbered:
            key = f"{atom.text} as a matrix"
        elif whole is None:
            sums = [each for each in self._sums if atom.with_arg(0, each.args[1]).key in each.keys]
            sums = [each for each in sums if each.args[1].key in each.args[0].letters and counts_from_one(each)]
            if bound or len(subscripts) > 1 or not sums:
                return None
            axes = [self.range_of(sums[0])]
            key = name(atom.text, name("#0")).key + (axes[0].size.key if axes[0].size else "")
        elif any(axis.size and axis.size.op != "name" for axis in axes):
            return None
        else:
            key = whole.key
            self.atom(whole)
        places = [
            partial(number, int(each.text)) if each.op == "number" else partial(self.index, each.key, axis)
            for each, axis in zip(subscripts, axes, strict=True)
        ]
        return self.part_of(key, axes, places, typed, self.is_random(whole or atom))

    def part_of(self, key: str, axes: list[Axis], places: list[Any], typed: Typed, random: bool) -> Typed:
        if typed.is_scalar:
            whole = self.symbol(key, axes[0], [*axes, UNIT][1], random)
            return scalar(lambda: whole.build()[tuple(place() for place in places) if places[1:] else places[0]()])
        other = typed.columns if typed.rows.is_unit else typed.rows
        if self.reading.across:
            column = self.symbol(key, other, axes[0], random).then(lambda whole: whole[:, places[0]()])
        else:
            column = self.symbol(key, axes[0], other, random).then(lambda whole: whole[places[0](), :].T)
        return Typed(typed.rows, typed.columns, lambda: column.build().T if typed.rows.is_unit else column.build())

    def range_of(self, total: Expr) -> Axis:
        """Limits that are left out are those of another sum over the index or over the same members, or else 1 to n."""
        index = total.args[1].key
        alike = [each for each in self._sums if each.args[1].key == index]
        alike += [
            each for each in self._sums if counts_from_one(each) and any(have_a_letter(each, own) for own in alike)
        ]
        limited = (each for each in (total, *alike) if each.args[2:])
        if written := next(limited, None):
            return self.axis(written.args[3])
        sizes = [self._atoms[key] for key in "nN" if key in self._atoms]
        if sizes and all(each in alike for each in self._sums):
            return self.axis(sizes[0])
        return self._free.setdefault(f"range {min([index, *(each.args[1].key for each in alike)])}", Axis())

    @contextmanager
    def inside(self, tag: str, bound: dict[str, Axis], points: list[Point]) -> Iterator[None]:
        outer = self._context, self._bound, self._points
        self._context, self._bound, self._points = self._context + tag, bound, points
        try:
            yield
        finally:
            self._context, self._bound, self._points = outer

    def smoothed(self, expr: Expr, typed: Typed) -> Typed:
        return typed


class Inexpressible(Exception):  # noqa: N818
    """A term has more indices than an entry or a row of one symbol can carry."""


def _is_law(below: str) -> bool:
    """A mean with nothing below it is under the same law as the others; but E_t is given what is known at t."""
    return bool(below) and not re.fullmatch(r"[tTs](?:[-+].+)?", below)


def _has_own_shape(expr: Expr) -> bool:
    """λI takes its size from where it stands."""
    return (
        expr.is_atom
        or not _MAY_BE_SHAPELESS.search(expr.key)
        or not any(part.op in ("identity", "ones") or part.is_zero for part in expr.parts)
        or (
            expr.op in ("add", "inv")
            and any(len(term.atoms) > 1 and not term.ops & {"identity", "ones"} for term in expr.args[0].terms)
        )
    )


def _is_position(subscript: Expr) -> bool:
    return subscript.key in INDICES or (subscript.op == "number" and subscript.text.isdigit() and not subscript.is_zero)


def counts_from_one(total: Expr) -> bool:
    return total.text in ("", "across") and (
        not total.args[2:] or (total.args[2].text == "1" and "infty" not in total.args[3].key)
    )


def depends_on(variable: Expr | None, expr: Expr) -> bool:
    """With no variable named, an integral is over the argument of each function in it."""
    if variable is None or variable.op != "name":
        return not expr.ops <= {"name"} or expr.letter in ("x", "y", "z")
    return any(
        part.op == "name" and part.letter == variable.letter for part in expr.walk() if part.key in expr.letters
    ) or (expr.op == "opaque" and variable.text in expr.letters)


def _is_linear(expr: Expr) -> bool:
    if expr.op in ("mul", "dot"):
        return sum(not OPERATORS.isdisjoint(arg.ops) for arg in expr.args) < 2
    return expr.op in (*OPERATORS, "div") or (expr.op == "apply" and expr.text == "tr")
