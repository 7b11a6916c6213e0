"""Normality and independence.

gaussian       P, ...            a fact that all their entries are jointly normal
independent    (P, ...), ...     a fact that the groups are mutually independent
any other law  P, parameters     a fact that P has it
name                             a letter: its argument, treated as a new random symbol
"""

from collections import Counter
from collections.abc import Callable
from itertools import combinations

from derive.kernel.context import Context, provided
from derive.kernel.facts import Claim, Fact, read, rule
from derive.kernel.letters import KINDS, LetterKind, made, probe, replaced
from derive.kernel.polynomials import Letter, Poly, Word, added, require
from derive.subjects.coefficients.rules import closed, gradient
from derive.subjects.laws import claims  # noqa: F401  (it enters its own rules)
from derive.subjects.moments.rules import covariance_letter, degree, is_source, mean
from derive.terms.registry import LAWS
from derive.terms.sizes import ONE, SCALAR

Group = tuple[Poly, ...]
KINDS["name"] = LetterKind("source", bounded=True, rebuild=None)


@rule
def named(poly: Poly) -> Claim:
    """A name stands for its term."""
    return "zero", poly - made("name", poly.shape, poly).poly


def source_of(poly: Poly) -> Letter | None:
    """The random symbol u, if the polynomial is a rational multiple of u plus a constant."""
    random = [key for key in poly.terms if any(letter.random for letter in key[0] + key[1])]
    letter = Poly(poly.shape, dict.fromkeys(random, 1)).letter
    return letter.base if letter and is_source(letter.base) else None


def _need_gaussian_sources(k: Context, polys: list[Poly]) -> None:
    k.need("gaussian", *(source.poly for source in sorted({x for poly in polys for x in poly.random})))


@rule
def affine_image(gaussian: Fact | None, *polys: Poly) -> Claim:
    """Affine functions of jointly normal terms are jointly normal."""
    sources = {source_of(poly) for poly in read(gaussian, "gaussian")} if gaussian else set()
    provided(
        all(poly.random <= sources and degree(poly) in (0, 1) for poly in polys), "each must be an affine function"
    )
    return "gaussian", *polys


@rule
def independent_normals(k: Context, left: Fact, right: Fact) -> Claim:
    """Normal terms that are independent are jointly normal."""
    k.need("independent", read(left, "gaussian"), read(right, "gaussian"))
    return "gaussian", *left.args, *right.args


@rule
def functions_of_independent(independent: Fact | None, *groups: Group) -> Claim:
    """Functions of disjoint sets of independent terms are independent; a constant is independent of anything."""
    known = read(independent, "independent") if independent else ()
    owner = {source_of(poly): j for j, group in enumerate(known) for poly in group}
    sources = [{x for poly in group for x in poly.random} for group in groups]
    if sum(map(bool, sources)) > 1:
        provided(all(x in owner for group in sources for x in group), "each must be a function of the known terms")
        owners = [{owner[x] for x in group} for group in sources]
        provided(all(a.isdisjoint(b) for a, b in combinations(owners, 2)), "no known term may serve two groups")
    return "independent", *groups


@rule
def reordered(independent: Fact, groups: tuple[Group, ...]) -> Claim:
    """The order of independent groups does not matter."""
    require(Counter(read(independent, "independent")) == Counter(groups), "the groups must be the same")
    return "independent", *groups


@rule
def independent_in_turn(k: Context, first: Group, *rest: Group) -> Claim:
    """If U is independent of all the rest together, and they are mutually independent, then all are."""
    k.need("independent", first, tuple(poly for group in rest for poly in group))
    k.need("independent", *rest)
    return "independent", first, *rest


def polynomial_parts(poly: Poly, degree: Callable[[Poly], int | None] = degree) -> list[Poly]:
    """Polynomials in the random symbols, of which this is a function."""
    parts, coefficients = [], dict[Word, Poly]()
    for (mono, word), c in poly.terms.items():
        outer = tuple(x for x in mono if x.random and x.args and KINDS[x.kind].role == "function")
        rest = Poly(poly.shape, {(tuple(x for x in mono if x not in outer), word): c})
        coefficients[outer] = coefficients[outer] + rest if outer in coefficients else rest
    for outer, part in coefficients.items():
        parts += [part] if degree(part) is not None else [source.poly for source in sorted(part.random)]
        parts += [inner for letter in outer for arg in letter.args for inner in polynomial_parts(arg, degree)]
    return [part for part in dict.fromkeys(parts) if part.random]


@rule
def uncorrelated_normals(k: Context, *groups: Group) -> Claim:
    """Functions f and g of one normal vector with variance Σ are independent if ∇f(a)'Σ∇g(b) = 0 for all a and b.

    This is zero covariance for affine functions, and Craig's condition for quadratic forms.
    """
    polys = [poly for group in groups for poly in group]
    _need_gaussian_sources(k, polys)
    taken = list(polys)

    def slopes(part: Poly) -> dict[Letter, Poly]:
        copies = {}
        for source in sorted(part.random):
            provided(source.shape[1] is ONE, "a random symbol must be a column")
            copies[source] = probe(source.shape, taken)
            taken.append(copies[source].poly)
        scalar, *ends = closed(replaced(part, lambda x: copies[x].poly if x in copies else None), taken)
        taken.extend(ends)
        return {source: k.tidy(gradient(scalar, copy)) for source, copy in copies.items()}

    found = [[slopes(part) for poly in group for part in polynomial_parts(poly)] for group in groups]
    for f, g in ((f, g) for left, right in combinations(found, 2) for f in left for g in right):
        k.need("zero", added(SCALAR, (k.tidy(f[u].T * covariance_letter(u, v)) * g[v] for u in f for v in g)))
    return "independent", *groups


@rule
def polynomial_of_normal(k: Context, poly: Poly, *, by_square: bool) -> Claim:
    """A polynomial in a normal vector whose mean, or mean square, is not 0 is almost surely not 0."""
    provided(poly.is_scalar and degree(poly) is not None, "it must be a scalar polynomial in the random symbols")
    _need_gaussian_sources(k, [poly])
    k.need("injective", k.tidy(mean(k, poly * poly if by_square else poly)))
    return "injective", poly


@rule
def heavy_tail(k: Context, law: Fact, order: int) -> Claim:
    """If a t(k) term has a moment of order r, then k > r; if an F(k, m) term has, then m > 2r."""
    poly, *degrees = read(law, "t", "f")
    require(order > 0, "the order must be positive")
    mean(k, poly**order)
    return "definite", degrees[-1] - order * len(degrees)


@rule
def moments_of_law(k: Context, law: Fact, order: Poly) -> Claim:
    """A t(k) term has the moments of order r < k, an F(k, m) term those with 2r < m; the other laws give them all."""
    poly, *parameters = read(law, "gaussian", "t", "f", *(name for name in LAWS if LAWS[name].has_all_moments))
    if law.kind in ("t", "f"):
        k.need("definite", parameters[-1] - order * len(parameters))
    return "moments", poly, order
