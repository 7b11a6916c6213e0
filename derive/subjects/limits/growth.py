"""What changes as a size grows, and what stays."""

from collections.abc import Set
from functools import lru_cache

from derive.terms.nodes import Node, Symbol, Term
from derive.terms.sizes import Size


@lru_cache(maxsize=8192)
def varies_with(node: Node, n: Symbol, held: Set[Symbol] = frozenset()) -> bool:
    """Whether it may differ from one n to the next, with these indices held still.

    A member of a family is the same at every n whose range includes it. A symbol with n in its shape is a new one.
    """
    if n not in node.symbols or node in held:
        return False
    if is_long(node, n):
        return True
    if not isinstance(node, Symbol):
        below = (*node.args, *([node.data.body] if node.op == "apply" else []))
        hidden = not any(n in part.symbols for part in below)
        return hidden or any(varies_with(part, n, held) for part in below)
    if node.kind == "defined":
        return varies_with(node.body, n, held)
    if node.kind == "index":
        return varies_with(node.low, n, held) or varies_with(node.high, n, held)
    return node is n or n in node.over or (not node.over and _has_varying_shape(node, n))


def is_long(node: Node, n: Symbol) -> bool:
    """Whether its shape changes with n."""
    return isinstance(node, Term) and _has_varying_shape(node, n)


def _has_varying_shape(term: Term, n: Symbol) -> bool:
    return any(changes(length, n) for length in term.shape)


def changes(size: Size, n: Symbol) -> bool:
    """Whether a length changes with n. That of one group does not, though the groups grow in number."""
    return n in size.symbols and any(_atom_changes(atom, n) for powers, _ in size.parts for atom in powers)


def changing_part(size: Size, n: Symbol) -> Size:
    return Size({powers: c for powers, c in size.parts if any(_atom_changes(atom, n) for atom in powers)})


def _atom_changes(atom: Symbol, n: Symbol) -> bool:
    if isinstance(atom, Symbol):
        return atom is n
    family = getattr(atom, "family", None)
    if family is None:
        return n in atom.symbols
    return n in family.over or any(changes(position, n) for position in atom.positions)


def leading(size: Size, n: Symbol) -> tuple[int, Size] | None:
    """The highest power of n in a polynomial, and its coefficient. None if anything else in it changes with n."""
    by_power: dict[int, dict[tuple[Symbol, ...], int]] = {}
    for powers, coefficient in size.parts:
        rest = tuple(atom for atom in powers if atom is not n)
        if any(atom.kind == "index" or _atom_changes(atom, n) for atom in rest):
            return None
        by_power.setdefault(len(powers) - len(rest), {})[rest] = coefficient
    top = max(by_power, default=0)
    return top, Size(by_power.get(top, {}))


def grows(size: Size, n: Symbol) -> bool:
    """Whether it evidently tends to infinity."""
    top = leading(size, n)
    return top is not None and top[0] > 0 and top[1].at_least(1)


def size_of(term: Term) -> Size:
    assert term.size is not None
    return term.size
