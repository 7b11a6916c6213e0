"""The normal form of the gamma function, and gamma laws that matching does not find."""

from collections.abc import Iterator
from fractions import Fraction

from derive.kernel.facts import Fact
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Letter, Poly, constant
from derive.search.base import Search
from derive.search.hooks import FIND, HINT, MEAN, NEW_LETTER
from derive.search.patterns import as_size
from derive.search.quotients import by_powers
from derive.subjects.gamma.theorems import (
    factorial,
    gamma_function_is_positive,
    gamma_function_of_half,
    gamma_function_of_one,
    gamma_generating_function,
    gamma_mean_of_power,
    recurrences,
    scaled_chi_squared,
)
from derive.subjects.laws.finding import lowest_terms
from derive.subjects.powers.rules import logarithm

MAX_SHIFT = 60
_VALUES = {1: gamma_function_of_one, Fraction(1, 2): gamma_function_of_half}


def shift_of(poly: Poly) -> Fraction:
    """The number among its terms."""
    return Fraction(poly.terms.get(((), ()), 0))


@NEW_LETTER(*recurrences)
def _new_special_function(s: Search, letter: Letter) -> bool:
    """The recurrence moves the number in its argument to between 0 and 1."""
    (point,), recurrence = letter.args, recurrences[letter.kind]
    if letter.kind == "gamma_function" and point.number in _VALUES:
        return s.define(letter, s.by(_VALUES[point.number], a=point))
    shift = shift_of(point)
    if -MAX_SHIFT < shift < 0 and s.define(letter, s.by(recurrence, a=point)):
        return True
    if 1 <= shift < MAX_SHIFT and s.define(letter, s.by(recurrence, a=point - 1)):
        return True
    if letter.kind != "gamma_function":
        return True
    s.record(sign := s.by(gamma_function_is_positive, a=point))
    return sign is not None


@HINT(turn=20)
def _factorials(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None] | None:
    sizes = [as_size(x.args[0]) for x in letters if x.kind == "gamma_function"]
    if not sizes or not any(x.kind == "exp" for x in letters):
        return None
    return (s.by(factorial, n=size - step) for size in sizes if size is not None and size.is_length for step in (0, 1))


@FIND("law", turn=60, effort=1)
def _by_chi_squared(s: Search, kind: str, poly: Poly, *parameters: Poly) -> Fact | None:
    if kind != "gamma":
        return None
    with s.at_effort(s.effort - 1):
        return s.by(scaled_chi_squared, u=poly, a=parameters[0], b=parameters[1])


def fixed_multiple(s: Search, poly: Poly, other: Poly) -> Poly | None:
    """A guess at the fixed c for which the polynomial is c times the other."""
    letter = next((x for x in sorted(other.letters) if x.random and 1 in by_powers(other, x)), None)
    if letter is None or 1 not in by_powers(poly, letter):
        return None
    ratio = lowest_terms(s, by_powers(poly, letter)[1] * inverse(by_powers(other, letter)[1]))
    return None if ratio.random else ratio


def _as_power(s: Search, core: Poly, base: Poly) -> Poly | None:
    """A guess at the exponent for which the core is a power of the base."""
    letter = core.letter
    if letter and letter.kind == "exp":
        return fixed_multiple(s, letter.args[0], s.reduced(logarithm(base)))
    halves = {"root": 1, "inverse": -2}
    ((mono, _),) = core.terms
    return constant(Fraction(sum(halves.get(x.kind, 2) for x in mono), 2))


@MEAN(turn=60)
def _of_gamma_variable(s: Search, core: Poly) -> Iterator[Fact | None]:
    """Its generating function, or a power of it."""
    for law in [s.reduced_fact(law) for law in s.known.laws if law.kind == "gamma"]:
        if not core.is_scalar or len(core.terms) > 1 or law.poly.random != core.random:
            continue
        if core.letter and core.letter.kind == "exp" and (c := fixed_multiple(s, core.letter.args[0], law.poly)):
            yield s.by(gamma_generating_function, law, c=c)
        elif exponent := _as_power(s, core, law.poly):
            yield s.by(gamma_mean_of_power, law, c=exponent)
