"""Declarations that sit in a comment of the notes. They are plain data: one line each, as in `X: matrix n, p`."""

from __future__ import annotations

import re

from derive.notes.inference.names import Names
from derive.notes.inference.readings import SideReader
from derive.notes.syntax.grammar import parse
from derive.notes.syntax.tokens import Unread, tokens
from derive.terms.errors import UsageError
from derive.terms.nodes import Kind, Symbol, Term, size_term
from derive.terms.sizes import ONE, Size
from derive.terms.statements import Ge, Statement

# Each word, with the kind that it declares and how many sizes may follow it.
_KINDS: dict[str, tuple[Kind, tuple[int, ...]]] = {
    "size": ("size", (0,)), "scalar": ("constant", (0,)), "positive": ("constant", (0,)), "vector": ("constant", (1,)),
    "matrix": ("constant", (2,)), "random": ("random", (0, 1)), "index": ("index", (2,)),
}  # fmt: skip
_LINE = re.compile(r"([^:]+):\s*([a-z]+)\s*(.*)")
_EXAMPLES = "`n, p: size`, `X: matrix n, p`, `beta: vector p`, `y: random n`, `sigma: positive`, `i: index 1, n`"


def declare(names: Names, line: str) -> list[Statement]:
    """Add the line's symbols to the names, and give what declaring them assumes."""
    match = _LINE.fullmatch(line)
    if not match or match[2] not in _KINDS:
        raise UsageError(f"{line!r} is not a declaration: write, for example, {_EXAMPLES}")
    kind, counts = _KINDS[match[2]]
    sizes = _sizes(names, match[3])
    if len(sizes) not in counts:
        raise UsageError(f"{match[2]} takes {counts[-1]} sizes, as in {_EXAMPLES}")
    lengths = [size.size or ONE for size in sizes]
    if kind == "index" and lengths[0] is Size.of(0):
        names.home.number_from_zero(lengths[1] + 1)
    rows, columns, *_ = (*([] if kind == "index" else lengths), ONE, ONE)
    if any(length.number is not None and length.number < 1 for length in (rows, columns)):
        raise UsageError("a size is at least 1")
    for written in re.split(r",(?![^{]*\})", match[1]):
        written = written.strip().strip("$")
        name = "_".join(re.findall(r"[^\W_]+", written))
        if not name:
            raise UsageError(f"{line!r} lacks a name")
        if any(name == each.name for each in names.declared):
            raise UsageError(f"{written} is already declared")
        symbol = Symbol(
            name,
            kind,
            (rows, columns),
            positive=match[2] == "positive",
            bounds=(sizes[0], sizes[1]) if kind == "index" else None,
            tex=None if written.isidentifier() else written,
            home=names.home,
        )
        names.declare([*names.declared, symbol])
    return [Ge(size_term(length), 1) for length in (rows, columns) if not length.at_least(1)]


def _sizes(names: Names, text: str) -> list[Term]:
    text = re.sub(r"×|\\times\b| x | by ", ",", text)
    try:
        return [SideReader(names).size(item) for item in parse(tokens(text, names.words)).items] if text else []
    except Unread as problem:
        raise UsageError(f"the sizes {text!r} cannot be read: {problem}") from None
