"""The normal forms of logarithms, exponentials and powers, and their tangents."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations
from math import lcm

from derive.kernel.facts import Fact
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Letter, Poly, constant, factored, monomial, multiplied, term_order, without
from derive.kernel.rules import congruence, evident
from derive.search.arithmetic.linear import linked
from derive.search.base import Search
from derive.search.escalation import Goal
from derive.search.hooks import EQUALITY, HINT, NEEDS_HINTS, NEW_LETTER, PAIR, PREPARE, SOLVABLE, STOP
from derive.search.inference import by, plus, sign_of_inverse, times
from derive.search.quotients import whole_power
from derive.search.rewrite_rules import AS_IT_IS, quotient
from derive.search.written import lately_written
from derive.search.zeros import difference, joined, multiple
from derive.subjects.inverses.injectivity import FULL_RANK_OF_LETTER, plainly_inverted
from derive.subjects.order.signs import SIGN
from derive.subjects.powers import averages  # noqa: F401  (it enters its own tactics)
from derive.subjects.powers.matrices import base_of, new_matrix_power
from derive.subjects.powers.rules import exponential, logarithm, machin_series, power
from derive.subjects.powers.theorems import (
    exp_of_half_log,
    exp_of_log,
    exp_of_sum,
    log_of_product,
    power_of_product,
    power_of_sum,
    strict_tangent_to_exp,
    strict_tangent_to_log,
    tangent_to_exp,
    tangent_to_log,
)
from derive.subjects.roots.tactics import ROOT, positive_factors
from derive.terms.sizes import ONE, Size

MAX_POINTS = 10
_FEW_TERMS, _MANY_TERMS = 1, 12  # pairs of terms in the series for π, which give 3 digits and 33
SOLVABLE.update(("log", "power"))
NEEDS_HINTS.update(("log", "exp"))


def _bounds_of_pi(terms: int) -> Iterator[Fact]:
    return (machin_series(terms, upper=upper) for upper in (False, True))


@NEW_LETTER("pi")
def _new_pi(s: Search, letter: Letter) -> None:
    for bound in _bounds_of_pi(_FEW_TERMS):
        s.record(bound)


@HINT(turn=15)
def _pi_more_closely(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact] | None:
    return _bounds_of_pi(_MANY_TERMS) if {letter.kind for letter in letters} == {"pi"} else None


@NEW_LETTER("log")
def _new_log(s: Search, letter: Letter) -> bool:
    poly = letter.args[0]
    inner = poly.letter
    if inner and inner.kind == "root":
        return s.define(letter, s.by(log_of_product, c=inner.args[0], a=poly, b=poly))
    if inner and inner.kind == "inverse":
        return s.define(letter, s.by(log_of_product, c=constant(1), a=poly, b=inner.args[0]))
    found = positive_factors(s, poly, "definite")
    if not found:
        return False
    piece, count = next(iter(found.items()))
    part = count - count // 2 if count > 0 else count // 2
    first = whole_power(piece, part)
    rest = multiplied(whole_power(other, n - part * (other == piece)) for other, n in found.items())
    if rest.number == 1 and count < 0:
        return s.define(letter, s.by(log_of_product, c=constant(1), a=poly, b=piece))
    return rest.number != 1 and s.define(letter, s.by(log_of_product, c=poly, a=first, b=rest))


@NEW_LETTER("exp")
def _new_exp(s: Search, letter: Letter) -> bool:
    """Take whole and half multiples of logarithms out of the exponent."""
    for (mono, _), c in letter.args[0].terms.items():
        halves = int(2 * c // 1)
        if len(mono) == 1 and mono[0].kind == "log" and halves:
            part = monomial(mono, Fraction(halves, 2))
            exponent = Size.of(halves if halves % 2 else halves // 2)
            known = s.by(exp_of_half_log if halves % 2 else exp_of_log, a=mono[0].args[0], r=exponent)
            if known is None:
                return False
            if part == letter.args[0]:
                return s.define(letter, known)
            rest = letter.args[0] - part
            split = difference(multiple(exponential(rest), known), by(exp_of_sum, a=part, b=rest))
            return s.define(letter, split)
    return True


@NEW_LETTER("power")
def _new_power(s: Search, letter: Letter) -> bool:
    base, exponent = letter.args[0], letter.data
    if not base.is_scalar:
        return new_matrix_power(s, letter)
    if s.define(letter, s.by(exp_of_log, a=base, r=exponent)):
        return True
    scale, core = factored(base) if base else (base, base)
    (mono, _), c = next(iter(scale.terms.items()), (((), ()), 1))
    pieces = [*(atom.poly for atom in mono), *([core] * (core.number is None)), *([constant(c)] * (c != 1))]
    if len(pieces) > 1:
        return s.define(letter, s.by_any(power_of_product, a=pieces[0], A=multiplied(pieces[1:]), r=exponent))
    powers, count = exponent.parts[0]
    first = Size({powers: 1 if count > 0 else -1})
    if first is not exponent:
        if s.define(letter, s.by_any(power_of_sum, A=base, r=first, s=exponent - first)):
            return True
        # A base that may be 0 cannot be divided by, so aᵏ⁻¹ stays, and a·aᵏ⁻¹ becomes aᵏ.
        is_lowered = base and dict(exponent.parts).get((), 0) < 0
        if is_lowered and (zero := s.by(power_of_sum[0], A=base, r=ONE, s=exponent)):
            s.add(zero, max((base * letter.poly).terms, key=term_order))
        return False
    if count < 0:
        s.add(s.by_any(power_of_sum, A=base, r=exponent, s=-exponent))
    elif base.letter in s.basis.units:
        s.add(s.by_any(power_of_product, a=base, A=inverse(base), r=exponent))
    elif base.number == -1:
        s.add(s.by_any(power_of_product, a=base, A=base, r=exponent))
    return False


@PAIR("exp")
def _two_exponentials(s: Search, a: Letter, b: Letter) -> Fact | None:
    return by(exp_of_sum, a=a.args[0], b=b.args[0]) if a.kind == b.kind else None


@PREPARE(turn=35)
def _equal_exponents(s: Search, goal: Goal) -> bool | None:
    """Two exponentials are one if their exponents are equal, which may take a search of its own."""
    present = sorted(letter for letter in goal.polys[0].letters if letter.kind == "exp")
    if goal.claim[0] != "zero" or len(present) != 2:
        return None
    older, newer = present
    with s.share(0.3):
        same = s.escalate(("zero", newer.args[0] - older.args[0]))
        return (same and s.define(newer, congruence(s.k, newer, [same]))) or None
    return None


@ROOT(turn=10)
def _root_of_exponential(s: Search, poly: Poly) -> Iterator[Poly]:
    if (letter := poly.letter) and letter.kind == "exp":
        yield exponential(letter.args[0] * Fraction(1, 2))
        yield STOP


@FULL_RANK_OF_LETTER("power")
def _power_is_nonzero(s: Search, letter: Letter) -> Fact | None:
    base = base_of(letter)
    if not s.find(("injective", base)):
        return None
    if not base.is_scalar:
        return plainly_inverted(s, power(base, -letter.data), letter.poly)
    s.add(s.by_any(power_of_product, a=base, A=inverse(base), r=letter.data), AS_IT_IS)
    return plainly_inverted(s, power(inverse(base), letter.data), letter.poly)


def _tangent(s: Search, kind: str, a: Poly, b: Poly) -> Fact | None:
    strict, weak = (strict_tangent_to_exp, tangent_to_exp) if kind == "exp" else (strict_tangent_to_log, tangent_to_log)
    fact = s.by(weak, a=a, b=b)
    return s.by(strict, a=a, b=b) if fact and s.find(("injective", a - b)) else fact


@HINT(turn=10)
def _tangents(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    for kind, function, anchor in (("exp", exponential, 0), ("log", logarithm, 1)):
        if not (present := [letter for letter in letters if letter.kind == kind]):
            continue
        points = dict.fromkeys([*lately_written(s, (kind,), frozenset(present)), *(x.args[0] for x in present)])
        values = {a: s.reduced(function(a)) for a in [*list(points)[:MAX_POINTS], constant(anchor)]}
        for a, b in permutations(values, 2):
            # Each of a pair's letters must be the goal's, or cancel.
            own = {letter for letter in (values[a] - values[b]).letters if letter.kind == kind}
            if own and own.issubset(present):
                with s.at_effort(0):
                    fact = _tangent(s, kind, a, b)
                    size = s.find(("definite", b)) if fact and kind == "log" else None
                yield times(sign_of_inverse(size), fact) if size and fact else fact


@SIGN(turn=65, effort=2)
def _by_exponentiating(s: Search, poly: Poly, kind: str) -> Fact | None:
    """A combination of logarithms with rational coefficients has the sign of a difference of products."""
    if not poly.is_scalar or not all(len(mono) == 1 and mono[0].kind == "log" for mono, _ in poly.terms):
        return None
    scale = lcm(*(c.denominator for c in poly.terms.values()))
    powers = [(mono[0].args[0], int(c * scale)) for (mono, _), c in poly.terms.items()]
    larger, smaller = (multiplied(base ** (n * sign) for base, n in powers if n * sign > 0) for sign in (1, -1))
    gap = s.find((kind, larger - smaller), s.effort - 1)
    if not gap or not (size := s.find(("definite", larger), 1)):
        return None
    with s.at_effort(1):
        tangent = _tangent(s, "log", smaller, larger)
    weight = times(evident(constant(Fraction(1, scale))), sign_of_inverse(size))
    return tangent and s.recast(times(weight, plus(tangent, gap)), poly)


@SIGN(turn=75, effort=2)
def _beyond_known(s: Search, poly: Poly, kind: str) -> Fact | None:
    """Take away a known inequality that has the goal's logarithms, and show that the rest is a square."""
    logs = [key for key in poly.terms if any(atom.kind in ("log", "exp") for atom in key[0])]
    for known in linked(s, poly) if logs and poly.is_scalar else ():
        for own, c in known.poly.terms.items():
            factor = without(logs[0][0], own[0]) if any(atom.kind in ("log", "exp") for atom in own[0]) else None
            weight = factor is not None and s.find(
                ("semidefinite", monomial(factor, quotient(poly.terms[logs[0]], c))), 0
            )
            if weight and (part := times(weight, known)):
                rest = s.reduced(poly - part.poly)
                if rest.terms.keys().isdisjoint(logs) and (sign := s.find((kind, rest), s.effort - 1)):
                    return s.recast(plus(part, sign), poly)
    return None


@EQUALITY(turn=50, effort=3)
def _by_logarithms(s: Search, poly: Poly) -> Fact | None:
    """Two positive scalars are equal if their logarithms are."""
    if not poly.is_scalar or not any(letter.kind == "exp" for letter in poly.letters):
        return None
    left = Poly(poly.shape, {key: c for key, c in poly.terms.items() if c > 0})
    sides = [left, left - poly]
    facts = [s.by(exp_of_log, a=side, r=ONE) for side in sides]
    logs = [logarithm(side) for side in sides]
    if not (facts[0] and facts[1]) or not (same := s.find(("zero", logs[0] - logs[1]), 1)):
        return None
    letter = exponential(logs[0]).letter
    alike = letter and congruence(s.k, letter, [same])
    return joined(difference(facts[1], facts[0]), alike) if alike else None
