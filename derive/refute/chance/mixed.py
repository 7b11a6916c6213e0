"""A variable whose law has random parameters, as a Poisson count with a gamma mean has.

Its `roots` hold those of its parameters. Only the means of polynomials in it are known: all else is Unknown.
"""

from collections.abc import Callable

from derive.refute.logic import Unknown
from derive.refute.numbers.polynomials import Atom, in_powers_of, random_roots, total
from derive.refute.numbers.ring import RANDOM, Scalar, level


class MixedAtom(Atom):
    moment: Callable[[int], Scalar]  # of a natural order, given the parameters


def has_mixed(xs: list[Scalar]) -> bool:
    return any(isinstance(atom, MixedAtom) for atom in random_roots(xs))


def mixed(law: str, parameters: tuple[Scalar, ...], moment: Callable[[int], Scalar]) -> Scalar:
    """Given its parameters, it is independent of every other variable."""
    if has_mixed(list(parameters)) or any(level(x) > RANDOM for x in parameters):
        raise Unknown
    atom = MixedAtom("mixed")
    atom.law, atom.parameters, atom.moment = law, parameters, moment
    atom.roots |= frozenset(random_roots(list(parameters)))
    return atom.poly


def averaged_over_mixed(x: Scalar) -> Scalar:
    """The mean given every variable that is not mixed."""
    for atom in [atom for atom in random_roots([x]) if isinstance(atom, MixedAtom)]:
        by_power = in_powers_of(x, atom)
        if atom in random_roots(list(by_power.values())):
            raise Unknown
        x = total([c * atom.moment(int(k)) if k else c for k, c in by_power.items()])
    return x


def is_mixed_as(x: Scalar, law: str, parameters: list[Scalar]) -> bool:
    """Whether it is a mixed variable with just this law."""
    atoms = x.atoms if level(x) == RANDOM else []
    return any(x == a.poly and (a.law, a.parameters) == (law, tuple(parameters)) for a in atoms if a.kind == "mixed")
