"""Values and instances as text."""

from collections.abc import Callable, Iterable, Mapping
from decimal import ROUND_HALF_EVEN, Decimal
from itertools import groupby

from derive.refute.layouts import by_member
from derive.refute.numbers.closed import BASE, EXP, LOG, PI, Closed, Name, Special
from derive.refute.numbers.intervals import context, enclose
from derive.refute.numbers.polynomials import Atom, Monomial, Poly, random_roots
from derive.refute.numbers.reals import bits
from derive.refute.numbers.ring import Element, Matrix, Scalar
from derive.refute.numbers.surds import Surd
from derive.terms import families
from derive.terms.nodes import Symbol
from derive.terms.registry import LAWS

Names = Mapping[Atom, str]
# By class of symbol: how one whose value stands for something else is set out.
SETTINGS: dict[type, Callable[[Symbol, Matrix], str]] = {}

_MAX_ENTRIES = 64
_FUNCTIONS = {LOG: "log", EXP: "exp", BASE: ""}
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_NAMED_AS = {"mixed": "general"}
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def show_scalar(x: Scalar, names: Names | None = None) -> str:
    """With `names` it is part of an instance, so it is not rounded if it is known exactly."""
    if isinstance(x, Poly):
        known = names or {}
        return _sum([(c, _monomial(monomial, known)) for monomial, c in sorted(x.terms.items(), key=lambda t: t[0])])
    if isinstance(x, Surd):
        return _sum([(c, f"√{radicand}" if radicand > 1 else "") for radicand, c in sorted(x.parts.items())])
    if isinstance(x, Closed) and names is not None:
        return _sum([(c, "·".join(sorted(map(_closed_factor, powers)))) for powers, c in x.parts.items()])
    if isinstance(x, Element) or bits(x) > 130:
        near, digits = enclose(x), context(6, ROUND_HALF_EVEN)
        middle = Decimal(0) if near.low <= 0 <= near.high else digits.normalize(near.high)
        text = f"{middle:f}" if middle and -5 < middle.adjusted() < 9 else f"{middle:g}"
        return "≈" + text.replace("-", "−")
    return str(x).replace("-", "−")


def _closed_factor(pair: tuple[Name, Scalar]) -> str:
    (kind, x), exponent = pair
    if isinstance(kind, Special):
        return _special(kind, x, {}) + _exponent(exponent)
    base = "π" if kind == PI else f"{_FUNCTIONS[kind]}({show_scalar(x, {})})"
    return base + _exponent(exponent)


def _special(special: Special, x: Scalar, names: Names) -> str:
    return f"{special.name}({show_scalar(x, names)})"


def _exponent(k: Scalar) -> str:
    if k == 1:
        return ""
    return str(k).translate(_SUPERSCRIPTS) if k.denominator == 1 else f"^({show_scalar(k)})"


def _sum(parts: list[tuple[Scalar, str]]) -> str:
    text = ""
    for c, letters in parts:
        factor = show_scalar(c)
        minus = factor.startswith("−") and " " not in factor
        factor = factor[minus:]
        if letters and factor == "1":
            factor = ""
        elif letters and not factor.isdigit():
            factor = f"({factor})"
        text += (" − " if minus else " + ") + factor + letters
    return ("−" if text.startswith(" − ") else "") + text[3:]


def _monomial(monomial: Monomial, names: Names) -> str:
    text = ""
    for atom, k in monomial:
        if atom.kind == "special":
            text += _special(atom.special, atom.arg, names)
        elif atom.is_function:
            text += f"{'' if atom.kind == 'base' else atom.kind}({show_scalar(atom.arg, names)})"
        else:
            text += names.get(atom, "?")
        text += _exponent(k)
    return text


def show_matrix(matrix: Matrix, plain: bool = False, names: Names | None = None) -> str:
    """`plain` leaves the brackets off a scalar."""
    if plain:
        return show_scalar(matrix[0][0], names)
    if len(matrix) * len(matrix[0]) > _MAX_ENTRIES:
        return _abridged(matrix, names)
    return "[" + "; ".join(", ".join(show_scalar(x, names) for x in row) for row in matrix) + "]"


def _abridged(matrix: Matrix, names: Names | None) -> str:
    first = matrix[0][0]
    start, shown = f"a {len(matrix)}×{len(matrix[0])} matrix", show_scalar(first, names)
    if all(x == first for row in matrix for x in row):
        return f"{start} with every entry {shown}"
    if all(x == (first if r == c else 0) for r, row in enumerate(matrix) for c, x in enumerate(row)):
        return f"{start} with {shown} on its diagonal and 0 elsewhere"
    return f"{start} that starts with {shown}"


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def atom_names(values: Iterable[Matrix], taken: Iterable[Symbol]) -> dict[Atom, str]:
    """Numbered names, in letters that the author's symbols do not start with."""
    used = {str(symbol)[0] for symbol in taken}
    atoms = random_roots([x for matrix in values for row in matrix for x in row])
    names = {}
    for kind, letters in (("normal", "zgξζ"), ("finite", "drδη"), ("general", "wqωψ")):
        letter = next((letter for letter in letters if letter not in used), letters[0] + "*")
        for k, atom in enumerate((atom for atom in atoms if _NAMED_AS.get(atom.kind, atom.kind) == kind), 1):
            names[atom] = letter + subscript(k)
    return names


def listed(items: list[str], last: str = "and") -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} {last} {items[-1]}"


def _law(atom: Atom, names: Names) -> str:
    if atom.kind in ("general", "mixed"):
        word = getattr(LAWS[atom.law].notation, "word", atom.law)
        return f"~ {word}({', '.join(show_scalar(x, names) for x in atom.parameters)})"
    if atom.kind == "normal":
        return f"~ N(0, {show_scalar(atom.variance)})"
    values, chances = ([show_scalar(pair[side]) for pair in atom.outcomes] for side in (0, 1))
    odds = "equal chances" if len(set(chances)) == 1 else f"chances {listed(chances)}"
    return f"= {listed(values, 'or')} with {odds}"


def _setting(symbol: Symbol, value: Matrix, names: Names) -> str:
    own = SETTINGS.get(type(symbol))
    return own(symbol, value) if own else f"{symbol} = {show_matrix(value, symbol.is_scalar, names)}"


def _declared_order(symbol: Symbol) -> tuple[int, ...]:
    return (symbol.family.serial, *symbol.positions) if isinstance(symbol, families.Element) else (symbol.serial,)


def show_instance(whole: Mapping[Symbol, int], values: Mapping[Symbol, Matrix], names: Names) -> str:
    """Sizes, scalars, matrices, random symbols and then indices, each in order of declaration."""
    parts = []
    for kind in ("size", "index"):
        equal: dict[int, list[str]] = {}
        for symbol in sorted((s for s in whole if s.kind == kind), key=_declared_order):
            equal.setdefault(whole[symbol], []).append(str(symbol))
        parts.append([" = ".join([*symbols, show_scalar(value)]) for value, symbols in equal.items()])
    values = by_member(values, whole)
    order = sorted(values, key=lambda s: (s.kind == "random", not s.is_scalar, _declared_order(s)))
    text = ", ".join([*parts[0], *(_setting(s, values[s], names) for s in order), *parts[1]])
    if not names:
        return text
    laws = []
    for law, group in groupby(names, lambda atom: _law(atom, names)):
        letters = [names[atom] for atom in group]
        laws.append(f"{', '.join(letters if len(letters) < 6 else [letters[0], '…', letters[-1]])} {law}")
    given = " given their parameters" if any(atom.kind == "mixed" for atom in names) else ""
    return f"{text}, where {'; '.join(laws)}{f', independently{given}' if len(names) > 1 else ''}"
