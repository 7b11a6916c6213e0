"""Signs of scalars. For a random one, True is "almost surely" and False is "fails with positive probability".

For one with free variables, an answer holds at all their values.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from itertools import islice
from math import prod

from derive.refute.logic import Truth, Undefined, Unknown, each, spend
from derive.refute.numbers import reals
from derive.refute.numbers.elimination import squares
from derive.refute.numbers.polynomials import (
    Atom,
    Monomial,
    Poly,
    countable_outcomes,
    factored,
    in_powers_of,
    natural_power,
    outcomes,
    substitute,
    total,
)
from derive.refute.numbers.ring import FREE, RANDOM, Element, Matrix, Scalar, level
from derive.refute.numbers.supports import THE_LINE
from derive.refute.numbers.surds import Surd

_MAX_OUTCOMES = 81
_SAMPLES = (1, 2, -1, 3, Fraction(1, 2), -2, Fraction(-1, 3), 5, -7, Fraction(1, 10), 30)
_STRETCHES: tuple[Scalar, ...] = (1,) * 10 + (10**3, -(10**9), Fraction(1, 10**6))


def zero(x: Scalar) -> Truth:
    if not isinstance(x, Element):
        return not x
    if not isinstance(x, Poly):
        return False if isinstance(x, Surd) or reals.sign(x) else None
    if x.level == FREE:
        return None
    if all(atom.has_support for atom in x.atoms):
        return each(map(zero, x.terms.values()))
    shared, rest = factored(x)
    return zero(rest) if shared else _by_cases(x, zero, (1, -1))


def nonzero(x: Scalar) -> Truth:
    if not isinstance(x, Poly):
        answer = zero(x)
        return None if answer is None else not answer
    if all(atom.is_continuous for atom in x.atoms):
        return any(map(nonzero, x.terms.values())) or None
    shared, rest = factored(x)
    if shared:
        return nonzero(rest)
    if _evident(x, strictly=True) or _evident(-x, strictly=True):
        return True
    if _evident_on_support(x, strictly=True) or _evident_on_support(-x, strictly=True):
        return True
    return _by_cases(x, nonzero, ())


def nonnegative(x: Scalar) -> Truth:
    if not isinstance(x, Poly):
        found = reals.sign(x)
        return None if found is None else found >= 0
    shared, rest = factored(x)
    if shared:
        return nonnegative(rest)
    evident = _evident(x, strictly=False)
    if evident or (evident is False and all(atom.kind == "normal" for atom in x.atoms)):
        return evident
    return _evident_on_support(x, strictly=False) or _by_cases(x, nonnegative, (-1,))


def positive(x: Scalar) -> Truth:
    return each(test(x) for test in (nonnegative, nonzero))


def equal(x: Scalar, y: Scalar) -> Truth:
    return x == y or zero(x - y)


def quadratic(x: Poly) -> Matrix | None:
    """The symmetric M with x = v′Mv, where v lists the atoms and then 1."""
    if not x.is_plain or x.degree > 2 or any(k not in (1, 2) for monomial in x.terms for _, k in monomial):
        return None
    last = len(x.atoms)
    spend(3 * len(x.terms) + last * last // 8)
    place = {atom: k for k, atom in enumerate(x.atoms)}
    form: Matrix = [[0] * (last + 1) for _ in range(last + 1)]
    for monomial, c in x.terms.items():
        r, s, *_ = [*(place[atom] for atom, k in monomial for _ in range(int(k))), last, last]
        form[r][s] = form[s][r] = c if r == s else c * Fraction(1, 2)
    return form


def _evident(x: Poly, strictly: bool) -> Truth:
    """Whether x ≥ 0, or x > 0, at all values of its atoms. False only for a quadratic that somewhere is not."""

    def is_square(monomial: Monomial) -> bool:
        return all(atom.strict or k % 2 == 0 or k.denominator > 1 for atom, k in monomial)

    if all(is_square(monomial) and nonnegative(c) for monomial, c in x.terms.items()) and (
        not strictly or any(all(atom.strict for atom, _ in m) and positive(c) for m, c in x.terms.items())
    ):
        return True
    form = quadratic(x)
    try:
        found = None if form is None else squares(form)
    except Unknown:
        return None
    if form is None or found is None:
        return None if form is None else False
    return not strictly or found[-1][0] == len(form) - 1


def _evident_on_support(x: Poly, strictly: bool) -> bool:
    bounded = [atom for atom in x.atoms if atom.kind == "general" and atom.support != THE_LINE]
    if not bounded:
        return False
    spread = reduce(_across_support, bounded, x)
    if level(spread) != RANDOM:
        return bool(positive(spread) if strictly else nonnegative(spread))
    return bool(_evident(spread, strictly))


def _across_support(x: Scalar, atom: Atom) -> Scalar:
    """A positive multiple of x, with the atom written in a new variable that ranges over the whole line."""
    by_power = in_powers_of(x, atom)
    if any(k < 0 or k.denominator > 1 for k in by_power) or atom.support == (0, None, True):
        return x
    (low, high, _), square = atom.support, natural_power(Atom("pending").poly, 2)
    if low is not None and high is not None:
        above, below = low + high * square, 1 + square
    else:
        above, below = high - square if low is None else low + square, 1
    top = max(by_power)
    return total([c * natural_power(above, int(k)) * natural_power(below, int(top - k)) for k, c in by_power.items()])


def points(atoms: list[Atom]) -> Iterator[dict[Atom, Scalar]]:
    """Some points in the support of these random atoms."""
    for turn, stretch in enumerate(_STRETCHES):
        picks = [(turn + (turn // 2 + 1) * k + (turn % 3) * k * k) for k in range(len(atoms))]
        yield {atom: _picked(atom, pick, stretch) for atom, pick in zip(atoms, picks, strict=True)}


def _picked(atom: Atom, pick: int, stretch: Scalar) -> Scalar:
    if atom.kind == "finite":
        return atom.outcomes[pick % 13 % len(atom.outcomes)][0]
    return atom.support.point(_SAMPLES[pick % len(_SAMPLES)] * stretch)


def _by_cases(x: Poly, test: Callable[[Scalar], Truth], bad_signs: tuple[int, ...]) -> Truth:
    """Condition on the finite atoms. With none left, a strictly bad sign at a point persists near it."""
    roots = x.roots
    finite = [atom for atom in roots if atom.kind == "finite"]
    if any(atom.kind != "finite" and not atom.has_support for atom in roots):
        return None
    if finite and prod(len(atom.outcomes) for atom in finite) <= _MAX_OUTCOMES:
        return each(test(substitute(x, values)) for values, _ in outcomes(roots))
    if bad_signs and any(_sign_at(x, values) in bad_signs for values in points(roots)):
        return False
    some = (values for values, _ in islice(outcomes(roots), 8)) if finite else countable_outcomes(roots)
    return False if any(test(substitute(x, values)) is False for values in some) else None


def _sign_at(x: Poly, point: dict[Atom, Scalar]) -> int | None:
    try:
        return reals.sign(substitute(x, point))
    except (Undefined, Unknown):
        return None
