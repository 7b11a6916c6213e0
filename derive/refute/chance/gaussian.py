"""The geometry of polynomials in independent normal atoms."""

from collections import defaultdict
from dataclasses import dataclass

from derive.refute.logic import Truth, each, spend
from derive.refute.numbers import matrices, reals
from derive.refute.numbers.polynomials import Atom, Monomial, Poly, total
from derive.refute.numbers.ring import RANDOM, SURD, Matrix, Scalar, level
from derive.refute.numbers.signs import equal, quadratic, zero

Form = dict[Atom, Scalar]  # a linear form in normal atoms


def is_gaussian(x: Scalar, degree: int) -> bool:
    """Whether it is a polynomial in normal atoms, of at most this degree."""
    return level(x) < RANDOM or (all(atom.kind == "normal" for atom in x.atoms) and x.degree <= degree)


def directions(xs: list[Scalar]) -> list[Form]:
    """Linear forms such that the values depend on the normal atoms only through them."""
    found: list[Form] = []
    for x in xs:
        if level(x) == RANDOM:
            spend(4 * len(x.terms))
            gradient: dict[Monomial, Form] = defaultdict(dict)
            for monomial, c in x.terms.items():
                for atom, k in monomial:
                    if atom.kind == "normal":
                        lowered = tuple((a, j - (a == atom)) for a, j in monomial if (a, j) != (atom, 1))
                        gradient[lowered][atom] = c * k
            found += [*gradient.values(), *directions([atom.arg for atom in x.atoms if atom.is_function])]
    return found


def orthogonal(left: list[Form], right: list[Form]) -> bool:
    spend(len(left) * len(right))
    return all(zero(total([c * v[a] * a.variance for a, c in u.items() if a in v])) for u in left for v in right)


@dataclass(eq=False, repr=False)
class Quadratic:
    """z′Az + 2b′z + c, where z has the diagonal variance D."""

    atoms: list[Atom]
    a: Matrix
    b: Matrix
    c: Scalar
    d: Matrix

    @staticmethod
    def of(x: Scalar) -> "Quadratic | None":
        form = quadratic(x) if isinstance(x, Poly) and x.level == RANDOM and is_gaussian(x, 2) else None
        if form is None:
            return None
        variance = matrices.diagonal([atom.variance for atom in x.atoms])
        return Quadratic(x.atoms, [r[:-1] for r in form[:-1]], [r[-1:] for r in form[:-1]], form[-1][-1], variance)

    def is_chi_squared(self, degrees: Scalar, noncentrality: Scalar) -> Truth:
        """Read off the moment generating function: the conditions are necessary and sufficient."""
        ad = matrices.product(self.a, self.d)
        shift = matrices.product(matrices.transpose(self.b), matrices.product(self.d, self.b))[0][0]
        return each(
            [
                equal(matrices.trace(ad), degrees),
                equal(self.c, noncentrality),
                equal(shift, noncentrality),
                matrices.same(matrices.product(ad, ad), ad),
                matrices.same(matrices.product(ad, self.b), self.b),
            ]
        )


def as_chi_squared(x: Scalar) -> tuple[Scalar, int] | None:
    """The c > 0 and m for which x is c times a central χ²(m), if there are any."""
    form = Quadratic.of(x)
    if form is None or form.c or any(matrices.entries(form.b)) or max(map(level, x.terms.values())) > SURD:
        return None
    ad = matrices.product(form.a, form.d)
    square = matrices.product(ad, ad)
    if reals.sign(matrices.trace(ad)) != 1:
        return None
    factor = matrices.trace(square) * reals.reciprocal(matrices.trace(ad))
    return (factor, matrices.rank(ad)) if matrices.same(square, matrices.scale(ad, factor)) else None
