"""Subscripts and superscripts: parts of a name, positions, sizes, powers and transposes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import TypeGuard

from derive import manifest as op
from derive.notes.inference.names import GeneralEntry, shown
from derive.notes.inference.reader import Reader
from derive.notes.syntax.ellipses import places
from derive.notes.syntax.grammar import Syntax, flat, is_transpose, stem
from derive.notes.syntax.tokens import Unread
from derive.terms.families import Family
from derive.terms.nodes import Symbol, Term, number
from derive.terms.sizes import ONE, Size

_WHOLE_AXIS = ("·", "•", ":", ".", "*")
_NOT_TERMS = ("sign", "opaque", "range", "given")
LARGEST_MATRIX_POWER = 9  # Σ^{12} is a block of the inverse


def read(reader: Reader, syntax: Syntax) -> list[Term]:
    base, script = syntax.args
    named = stem(base).kind == "name"
    key = flat(syntax) if named else ""
    if named and (terms := reader.known(key, stem(base).bold)):
        if reader.bound.get(script.text, terms[0]) not in (terms[0], *terms[0].indices):
            reader.suspect(f"{shown(key)} is a declared name, and also looks like an entry")
        return terms
    plain = subscripted if syntax.kind == "sub" else superscripted
    if not named:
        return plain(reader, base, script)
    # A name of its own, which the notes define further on, comes before a part of something that they define.
    if not reader.known(flat(base), ahead=syntax.kind == "sup") and (terms := reader.known(key, ahead=True)):
        return terms
    try:
        return plain(reader, base, script)
    except Unread as problem:
        if terms := reader.known(key, ahead=True):
            return terms
        if syntax.kind == "sub" and (terms := _by_custom(reader, base, script)):
            return terms
        if syntax.kind == "sub" and (problem.unknown or base.kind == "name"):
            raise Unread(f"{shown(key)} is not declared", unknown=key) from None
        raise


def scripted(reader: Reader, terms: list[Term], following: Syntax) -> list[Term]:
    """The terms, with the scripts that are written after the closing bracket."""
    if following.kind not in ("sub", "sup"):
        return terms
    inner, script = following.args
    place, build = Syntax("name", text="#call"), subscripted if following.kind == "sub" else superscripted
    found = []
    for term in scripted(reader, terms, inner):
        with reader.binding(place.text, term):
            found += build(reader, place, script)
    return reader.best(found)


def _by_custom(reader: Reader, base: Syntax, script: Syntax) -> list[Term]:
    """An undeclared `x_ij` is a part of the matrix X, and an undeclared `σ_Y` is the standard deviation of Y."""
    doubt, terms = reader.doubt, []
    with suppress(Unread):
        if base.text == "sigma" and (inner := reader.read(script)[0]).random and inner.is_scalar:
            terms = [op.sqrt(op.Var(inner))]
    with suppress(Unread):
        if not terms and base.text.islower() and (len(places(script)) == 2 or base.text != "sigma"):
            wholes = [whole for whole in reader.known(base.text.capitalize()) if ONE not in whole.shape]
            terms = reader.best(part for whole in wholes for part in _parts_of(reader, whole, script))
    reader.doubt = doubt
    with suppress(Unread):
        if not terms and base.text == "K" and script.kind == "list" and len(script.args) == 2:
            terms = [op.commutation(*map(reader.size, script.args))]
    guess = f"{shown(flat(base))} with this subscript is not declared, and was taken for {terms[0]}" if terms else None
    if guess and script.text in reader.bound and not terms[0].is_scalar:
        reader.guess = guess  # a sum over the rows
    else:
        reader.suspect(guess)
    return terms


def _negated(script: Syntax) -> Syntax | None:
    """What follows a lone minus sign."""
    is_negative = script.kind == "sum" and len(script.args) == 1 and script.args[0].kind == "minus"
    return script.args[0].args[0] if is_negative else None


def _is_exponential(reader: Reader, base: Syntax, script: Syntax) -> bool:
    if base.kind != "name" or base.text != "e" or is_transpose(script) or script.kind == "number":
        return False
    if base.upright or not any(term.is_scalar for term in reader.known("e")):
        return True
    reader.suspect("e is declared, and may also be Euler's number")
    return False


def _transposed(reader: Reader, bases: list[Term], mark: Syntax, negative: bool) -> list[Term]:
    """An italic T or t may be an exponent too."""
    exponents = [] if mark.upright or mark.kind == "sign" else reader.known(mark.text)
    if negative:
        return reader.best(op.inv(term).T for term in bases)
    powers = [term**exponent for term in bases for exponent in exponents if exponent.is_scalar]
    return reader.best([*(term.T for term in bases), *powers])


def superscripted(reader: Reader, base: Syntax, script: Syntax) -> list[Term]:
    if _is_exponential(reader, base, script):
        reader.guess = "a letter in the exponent may be a number here"
        return reader.each(script, op.exp)
    magnitude, bases = _negated(script) or script, reader.read(base)
    negative = magnitude is not script
    if is_transpose(magnitude):
        if magnitude.text == "'" and bases[0].is_scalar and base.kind != "group":
            reader.suspect("a prime on a scalar may make a new name, or a derivative")
        return _transposed(reader, bases, magnitude, negative)
    if script.text == r"\circ1/2":
        return [op.entrywise(op.sqrt, term) for term in bases]
    if script.kind == "sign" and script.text in ("+", "†"):
        return [op.pinv(term) for term in bases]
    is_label = script.kind == "group" and not script.args[0].args
    if is_label or script.kind in (*_NOT_TERMS, "list"):
        raise Unread(f"the superscript {shown(flat(script))} is not a power")
    return reader.best(_power(term, exponent, negative) for term in bases for exponent in reader.read(magnitude))


def _value(term: Term) -> Fraction | None:
    if term.op == "div" and all(arg.op == "number" for arg in term.args) and term.args[1].data:
        return Fraction(term.args[0].data / term.args[1].data)
    return Fraction(term.data) if term.op == "number" else None


def _power(base: Term, magnitude: Term, negative: bool) -> Term:
    value = _value(magnitude)
    if value == 1 and negative:
        return op.inv(base)
    if not base.is_scalar and not base.fault:
        if ONE in base.shape:
            raise Unread(f"a power of the vector {base} has no one meaning")
        if value is not None and value > LARGEST_MATRIX_POWER:
            raise Unread(f"the superscript {value} on a matrix is probably a label")
        if value == Fraction(1, 2):
            return op.inv(op.sqrt(base)) if negative else op.sqrt(base)
        if magnitude.size is None:
            raise Unread(f"the power {magnitude} of a matrix is not something that derive reads")
    if negative:
        return base ** (number(-magnitude.data) if magnitude.op == "number" else -magnitude)
    return base**magnitude


def subscripted(reader: Reader, base: Syntax, script: Syntax) -> list[Term]:
    if base.kind == "norm":
        return _labelled_norm(reader, base, script)
    if base.kind == "group" and base.text == "⟨" and base.args[0].kind != "list":
        return _labelled_mean(reader, base, script)
    if base.kind == "number" or (base.text in ("I", "bb:I") and not reader.known(base.text)):
        return _constant(reader, base.text, script)
    parts = places(script)
    if stem(base).kind == "name" and not reader.known(flat(base)):
        if terms := _member(reader, flat(base), parts):
            return terms
        if base.text == "delta" and len(parts) == 2:
            return reader.best(_delta(reader, parts))
    return _at_positions(reader, base, script)


def _labelled_norm(reader: Reader, base: Syntax, script: Syntax) -> list[Term]:
    terms = reader.read(base)
    if flat(script) != "F" and (flat(script) != "2" or ONE not in terms[0].args[0].shape):
        raise Unread("only the Euclidean and Frobenius norms are read")
    return terms


def _labelled_mean(reader: Reader, base: Syntax, script: Syntax) -> list[Term]:
    if script.factors[0].text != "p" or any(part.kind == "given" for part in script.walk()):
        raise Unread("a mean under another law is not something that derive reads")
    return reader.read(base)


def _at_positions(reader: Reader, base: Syntax, script: Syntax) -> list[Term]:
    bases = reader.read(base)
    if isinstance(bases[0], Family):
        return _members(reader, bases[0], places(script))
    if bases[0].fault:
        return bases
    if isinstance(bases[0], Symbol) and bases[0].kind == "defined" and bases[0].indices:
        return _defined_entry(reader, bases[0], places(script))
    if base.kind == "name" and bases[0].is_scalar:
        bases += reader.known(base.text, bold=True)  # entries of a bold letter are not bold
    found = [term for whole in bases for term in _parts_of(reader, whole, script)]
    if not found:
        raise Unread(f"the subscript {shown(flat(script))} is no position in {bases[0]}")
    return reader.best(found)


def _members(reader: Reader, family: Family, parts: tuple[Syntax, ...]) -> list[Term]:
    """Any later subscripts pick an entry of the member."""
    if len(parts) < len(family.over):
        raise Unread(f"{family.name} has {len(family.over)} indices")
    positions: dict[Symbol, Term] = {}
    for index, part in zip(family.over, parts, strict=False):
        unbound = (
            part.text not in reader.bound
            and reader.names.is_index_letter(part.text)
            and not reader.names.declared_index(part.text)
        )
        positions[index] = reader.names.index(part.text, index.low, index.high) if unbound else reader.read(part)[0]
    member, rest = family(*positions.values()), parts[len(family.over) :]
    found = list(_parts_of(reader, member, Syntax("list", rest, ",") if rest[1:] else rest[0])) if rest else [member]
    if not found:
        raise Unread(f"{member} has no such entry")
    return found


def _constant(reader: Reader, digit: str, script: Syntax) -> list[Term]:
    """`I_n`, `1_n`, `0_{n×p}` and the like."""
    parts = tuple(part for part in places(script) if part.kind != "sign")
    options = [tuple(map(reader.size, parts))] if len(parts) == 2 else []
    if len(parts) == 1 or (script.kind != "list" and parts == places(script)):
        options.append((reader.size(script),))
    terms = []
    for sizes in options:
        rows, columns = sizes[0], sizes[-1]
        if digit == "0":
            terms += [op.zeros(*sizes)] + [op.zeros(rows, rows), op.zeros(1, rows)] * (len(sizes) == 1)
        elif digit == "1":
            terms.append(op.ones(rows) if len(sizes) == 1 else op.ones(rows) * op.ones(columns).T)
        elif not digit.isdigit() and rows.size is columns.size:
            terms.append(op.I(rows))
    if not terms:
        raise Unread(f"{digit} with this subscript is not something that derive reads")
    return terms


def _delta(reader: Reader, parts: tuple[Syntax, ...]) -> Iterator[Term]:
    for identity in reader.sized(op.I):
        yield from _entries(reader, identity, parts)


def _member(reader: Reader, key: str, parts: tuple[Syntax, ...]) -> list[Term]:
    """An entry that the notes define by a general one."""
    family = next(iter(reader.names.find_ahead(key + "_#" * len(parts))), None)
    if not isinstance(family, GeneralEntry) or reader.known(key):
        return []
    outer, reader.bound = reader.bound, dict(reader.bound)
    try:
        values = {}
        for index, part in zip(family.indices, parts, strict=True):
            if part.text != index:
                values[index] = reader.read(part)[0]
                if values[index].size is None:
                    return []
        reader.bound.update(values)
        return _unfolded(reader, key, family)
    finally:
        reader.bound = outer


def _unfolded(reader: Reader, key: str, family: GeneralEntry) -> list[Term]:
    """In `g_i = (g_i1, ..., g_ir)'` the letter on the right is not the one being defined."""
    if key in reader.names.unfolding:
        return []
    reader.names.unfolding.add(key)
    try:
        return reader.read(family.body)
    finally:
        reader.names.unfolding.remove(key)


def whole_family(reader: Reader, key: str) -> list[Term]:
    """The column that the notes define entry by entry."""
    family = next(iter(reader.names.find_ahead(f"{key}_#")), None)
    if not isinstance(family, GeneralEntry):
        return []
    outer, reader.bound = reader.bound, {}
    try:
        entries = _unfolded(reader, key, family)
    finally:
        reader.bound = outer
    return [op.dots(entry, entry.indices[0]) for entry in entries if entry.is_scalar and len(entry.indices) == 1]


def _defined_entry(reader: Reader, symbol: Symbol, parts: tuple[Syntax, ...]) -> list[Term]:
    """A name with a free index, such as a leverage, carries that index as its subscript."""
    indices = symbol.indices
    if len(parts) < len(indices) or len(set(parts)) > len(indices):
        raise Unread(f"{symbol} has {len(indices)} indices")
    values = {index: reader.read(part)[0] for index, part in zip(indices, parts[-len(indices) :], strict=True)}
    values = {index: value for index, value in values.items() if value is not index}
    return [symbol(*(values.get(index, index) for index in indices)) if values else symbol]


def _parts_of(reader: Reader, whole: Term, script: Syntax) -> Iterator[Term]:
    if deleted := _negated(script.args[0] if script.kind == "group" else script):
        yield from (op.without_row(whole, at) for at in _positions(reader, deleted, whole.shape[0]))
        return
    parts = places(script)
    if script.kind != "list" and ONE in whole.shape and not whole.is_scalar:
        length = whole.shape[whole.shape[0] is ONE]
        if len(parts) == 1 or length.number or script.kind == "product":
            yield from (whole[at] for at in _positions(reader, script, length))
    elif len(parts) == 2 and (script.kind == "list" or not whole.is_scalar):
        yield from _entries(reader, whole, parts)
    elif len(parts) == 1 and not whole.is_scalar:
        yield from _rows_or_columns(reader, whole, script)


def _rows_or_columns(reader: Reader, matrix: Term, script: Syntax) -> list[Term]:
    """One subscript on a matrix. If it is an index that fits only one axis, it is on that axis."""
    if script.kind == "number" or not reader.names.is_index_letter(script.text):
        reader.suspect(f"the subscript of {matrix} may pick a row or a column, or be part of a name")
    index = reader.bound.get(script.text) or reader.names.declared_index(script.text)
    fits = [_is_index(index) and _within(index, reader.names.index_over("i", length)) for length in matrix.shape]
    row_places, column_places = (
        _positions(reader, script, length) if fit or not any(fits) else []
        for fit, length in zip(fits, matrix.shape, strict=True)
    )
    rows = [matrix[at, :] for at in row_places]
    return [*rows, *(row.T for row in rows), *(matrix[:, at] for at in column_places)]


def _is_index(term: Term | None) -> TypeGuard[Symbol]:
    return isinstance(term, Symbol) and term.kind == "index"


def _entries(reader: Reader, whole: Term, parts: tuple[Syntax, ...]) -> Iterator[Term]:
    axes = [
        [slice(None)] if part.kind == "sign" and part.text in _WHOLE_AXIS else _positions(reader, part, length)
        for part, length in zip(parts, whole.shape, strict=True)
    ]
    return (whole[row, column] for row, column in product(*axes))


def _positions(reader: Reader, script: Syntax, length: Size) -> Sequence[Term | slice]:
    """What a subscript can mean on an axis of this length."""
    names, key = reader.names, script.text
    if script.kind == "name" and key not in reader.bound and names.is_index_letter(key):
        return _indices(reader, key, length)
    if script.kind == "range":
        return [slice(*(reader.read(end)[0] for end in script.args))]
    if script.kind in _NOT_TERMS:
        return []
    origin = names.home.origin(length)
    positions = [term for term in reader.read(script) if term.size is not None]
    for position in positions:
        if _is_outside(position, origin, length):
            return []
        if script.kind == "product" or not (reader.dotted or position.indices or length.number):
            reader.suspect(f"the subscript {position} may be part of a name, rather than a position")
        if _is_index(position) and not _within(position, names.index_over("i", length)):
            reader.suspect(f"{position} does not run over an axis of length {length}")
    return positions


def _is_outside(position: Term, origin: int, length: Size) -> bool:
    value = None if position.size is None else position.size.number
    return value is not None and (value < origin or value - origin >= (length.number or value + 1))


def _indices(reader: Reader, letter: str, length: Size) -> list[Term]:
    """The declared index of this letter, or one that runs over the whole axis."""
    declared, covering = reader.names.declared_index(letter), reader.names.index_over(letter, length)
    if declared is None or declared is covering:
        return [covering]
    if _within(declared, covering):
        return [declared]
    reader.suspect(f"{letter} does not run over an axis of length {length}")
    return [declared, covering]


def _within(index: Symbol, covering: Symbol) -> bool:
    below, above = (index.low - covering.low).size, (covering.high - index.high).size
    return below is not None and above is not None and below.at_least(0) and above.at_least(0)
