"""Using a theorem by name, and the commonest ones, which take the strict form when they can."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, cast

from derive.kernel import theorems
from derive.kernel.context import Context, Unproved, Values
from derive.kernel.facts import Fact
from derive.kernel.instances import instance
from derive.kernel.polynomials import Poly, Rejected, identity
from derive.kernel.rules import evident
from derive.terms.nodes import Symbol, is_zero
from derive.terms.sizes import Size
from derive.terms.statements import RELATIONS, Law
from derive.terms.theorems import Theorem


class _Unaided:
    """It finds nothing, and simplifies nothing."""

    def __getattr__(self, name: str) -> Any:
        return lambda *_: None


_UNAIDED = Context()
_UNAIDED.search = cast(Any, _Unaided())


@cache
def _subjects(theorem: Theorem) -> list[list[tuple[int, Symbol]]]:
    """For each hypothesis, the variables that a fact of it has among its args, with their places."""
    found = []
    for each in theorem.given:
        terms = [term for arg in each.args for term in (arg.args if isinstance(arg, Law) else [arg])]
        plain = each.op not in RELATIONS or (each.op[0] != "l" and is_zero(each.args[1]))
        found.append([(place, term) for place, term in enumerate(terms) if plain and isinstance(term, Symbol)])
    return found


def use(k: Context, theorem: Theorem, premises: Sequence[Fact], values: Mapping[str, Poly | Size]) -> Fact:
    """The premises are its first hypotheses, and give the values of the variables that those are about."""
    chosen: Values = {theorem.variables[name]: value for name, value in values.items()} if values else {}
    for premise, subjects in zip(premises, _subjects(theorem), strict=False):
        for place, variable in subjects:
            chosen.setdefault(variable, premise.args[place])
    return instance(k, theorem, chosen, premises)


def by(theorem: Theorem, /, *premises: Fact, **values: Poly | Size) -> Fact:
    """An instance of the theorem, all of whose hypotheses are these facts."""
    try:
        return use(_UNAIDED, theorem, premises, values)
    except Unproved as missing:
        raise Rejected(f"{theorem.name} was used without its hypotheses") from missing


def theorem_of(fact: Fact) -> Theorem | None:
    return fact.given[1] if fact.rule == "instance" else None


def is_strict(*facts: Fact) -> bool:
    return all(fact.kind == "definite" for fact in facts)


def plus(left: Fact, right: Fact) -> Fact:
    if left.kind == "definite":
        return by(theorems.definite_sum, left, right)
    return by(theorems.definite_sum, right, left) if is_strict(right) else by(theorems.semidefinite_sum, left, right)


def times(scalar: Fact, sign: Fact) -> Fact:
    if scalar.poly.number == 1:
        return sign
    return by(theorems.definite_multiple if is_strict(scalar, sign) else theorems.semidefinite_multiple, scalar, sign)


def sandwich(sign: Fact, outer: Poly, injective: Fact | None = None) -> Fact:
    """B'AB, where either may be a scalar. It is definite if A is, and B is known to have full column rank."""
    premises = (sign, injective) if injective and is_strict(sign) else (sign,)
    if sign.poly.shape[0] is outer.shape[0]:
        return by(theorems.definite_sandwich if premises[1:] else theorems.semidefinite_sandwich, *premises, Z=outer)
    if outer.is_scalar:
        return by(theorems.definite_by_square if premises[1:] else theorems.semidefinite_by_square, *premises, c=outer)
    return times(sign, sandwich(evident(identity(outer.shape[0])), outer, injective))


def weakened(sign: Fact) -> Fact:
    return by(theorems.weakened, sign) if is_strict(sign) else sign


def sharpened(sign: Fact, injective: Fact) -> Fact:
    return by(theorems.sharpened, sign, injective)


def sign_of_inverse(sign: Fact) -> Fact:
    return by(theorems.definite_inverse if is_strict(sign) else theorems.semidefinite_inverse, sign)


def definite_is_invertible(sign: Fact) -> Fact:
    return by(theorems.definite_is_invertible, sign)


def inverse_cancels(injective: Fact) -> Fact:
    return by(theorems.inverse_cancels, injective)


def two_sided(injective: Fact) -> Fact:
    return by(theorems.two_sided, injective)


def injective_product(left: Fact, right: Fact) -> Fact:
    if left.poly.is_scalar or right.poly.is_scalar:
        return by(theorems.injective_multiple, *((left, right) if left.poly.is_scalar else (right, left)))
    return by(theorems.injective_product, left, right)


def injective_factor(injective: Fact, left: Poly, right: Poly) -> Fact:
    """That the right factor has full column rank, since the product has."""
    if left.is_scalar:
        return by(theorems.injective_unscaled, injective, c=left, X=right)
    if right.is_scalar:
        return by(theorems.nonzero_scale, injective, c=right, X=left)
    return by(theorems.injective_factor, injective, X=left, Z=right)
