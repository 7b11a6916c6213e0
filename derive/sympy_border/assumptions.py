"""What SymPy assumes of a symbol, set against what the handout does.

SymPy evaluates as it builds: for a positive x, √(x²) is x before it gets here. So it may assume no more than the
handout. Nor may it allow a sign that the handout rules out, or a step would be proved for fewer values than it says.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import sympy
from sympy.assumptions import global_assumptions

from derive.terms.errors import UsageError
from derive.terms.nodes import Symbol

Signs = frozenset[int]
ANY_SIGN, POSITIVE = frozenset({-1, 0, 1}), frozenset({1})


class Sign(NamedTuple):
    word: str  # SymPy's
    relation: str  # to 0


_SIGNS = {
    POSITIVE: Sign("positive", "Gt"),
    frozenset({-1}): Sign("negative", "Lt"),
    frozenset({0, 1}): Sign("nonnegative", "Ge"),
    frozenset({-1, 0}): Sign("nonpositive", "Le"),
    frozenset({-1, 1}): Sign("nonzero", "Ne"),
}
_SIGNS_BY_RELATION = {sign.relation.lower(): signs for signs, sign in _SIGNS.items()}
_MIRRORED = {"gt": "lt", "ge": "le", "lt": "gt", "le": "ge", "ne": "ne"}


class Domain(NamedTuple):
    """The real numbers of these signs; only the whole ones, if `integer`."""

    signs: Signs = ANY_SIGN
    integer: bool = False

    def __str__(self) -> str:
        return " and ".join(word for word in self.keywords if word != "real") or "real"

    @property
    def keywords(self) -> dict[str, bool]:
        sign = {_SIGNS[self.signs].word: True} if self.signs in _SIGNS else {}
        return (sign | {"integer": True} if self.integer else sign) or {"real": True}

    def advice(self, name: str) -> str:
        if self.integer:
            return "a whole number is a size from doc.dims, which is positive, or an index from doc.index"
        return f"write {name} = doc.scalar('{name}') and doc.assume({_SIGNS[self.signs].relation}({name}, 0)) first"


def need_no_global_assumption(symbol: Any) -> None:
    if any(fact.has(symbol) for fact in global_assumptions):
        raise UsageError(f"SymPy has a global assumption about {symbol}: state it with doc.assume instead")


@lru_cache(maxsize=1024)  # each size is asked about in the shape of every matrix
def domain_in_sympy(symbol: Any) -> Domain:
    """A symbol with no assumptions is taken as real. Any that a `Domain` cannot hold is refused."""
    facts = symbol.assumptions0 if isinstance(symbol, sympy.Symbol) else {}
    if facts in ({}, {"commutative": True}):
        return Domain()
    if not facts["commutative"]:
        raise UsageError(f"SymPy's {symbol} does not commute: use a plain Symbol, or a MatrixSymbol")
    if not facts.get("real"):
        raise UsageError(f"{symbol} need not be a real number in SymPy, and every number in a step is real")
    signs = frozenset(k for k, word in enumerate(("negative", "zero", "positive"), -1) if facts.get(word) is not False)
    domain = Domain(signs, bool(facts.get("integer")))
    implied = sympy.Symbol(symbol.name, **domain.keywords).assumptions0
    if more := sorted((not holds, word) for word, holds in facts.items() if implied.get(word) is not holds):
        denied, word = more[0]
        raise UsageError(
            f"{symbol} is {'not ' * denied}{word} in SymPy, which a handout cannot assume: use a symbol without that"
        )
    return domain


def declared_domain(symbol: Symbol) -> Domain:
    least = symbol.low.size if symbol.kind == "index" else symbol.size
    if symbol.positive or (least is not None and least.at_least(1)):
        return Domain(POSITIVE, least is not None)
    return Domain(frozenset({0, 1}) if least is not None and least.at_least(0) else ANY_SIGN, least is not None)


def need_agreement(theirs: Domain, symbol: Symbol) -> None:
    ours, name = declared_domain(symbol), symbol.name
    fixed_sign = symbol.positive or symbol.kind == "size"
    if (theirs.integer and not ours.integer) or (fixed_sign and theirs.signs not in (POSITIVE, ANY_SIGN)):
        raise UsageError(f"{name} is {theirs} in SymPy, and {ours} in this handout: use {name}.sympy, or another name")
    if not ours.signs <= theirs.signs and not ours.signs.intersection(*_assumed_signs(symbol)) <= theirs.signs:
        sign = _SIGNS[theirs.signs]
        raise UsageError(
            f"{name} is {sign.word} in SymPy, which may have simplified by that, and this handout does not assume it: "
            f"use {name}.sympy, or first write doc.assume({sign.relation}({name}, 0)) with the handout's own {name}"
        )


def _assumed_signs(symbol: Symbol) -> Iterator[Signs]:
    """What each assumption in force that compares the symbol with a number leaves possible."""
    statements = symbol.home.hypotheses()
    while statements:
        statement = statements.pop()
        if statement.op == "all":
            statements += statement.args
        elif statement.op in _MIRRORED and symbol in statement.args:
            left, right = statement.args
            op, other = (statement.op, right) if left is symbol else (_MIRRORED[statement.op], left)
            if other.op != "number":
                continue
            side = 1 if op in ("gt", "ge") else -1
            if other.data == 0:
                yield _SIGNS_BY_RELATION[op]
            elif op != "ne" and other.data * side > 0:
                yield frozenset({side})
