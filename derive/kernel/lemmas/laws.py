"""Normality, independence, and the χ², t and F laws."""

from fractions import Fraction
from itertools import combinations

from derive.kernel.context import Context
from derive.kernel.facts import Claim, Fact, lemma, read
from derive.kernel.letters import exponential, inverse, made, probe, root, trace
from derive.kernel.moments import covariance, covariance_letter, is_source, mean
from derive.kernel.polynomials import Letter, Poly, Word, added, constant, require
from derive.kernel.slopes import closed, gradient, replaced, spread
from derive.terms.sizes import ONE, SCALAR

Group = tuple[Poly, ...]
_FUNCTIONS_OF_ARGUMENTS = ("inverse", "root", "log", "exp", "power", "det", "rank")


def source_of(poly: Poly) -> Letter | None:
    """The random symbol u, if the polynomial is a rational multiple of u plus a constant."""
    random = [key for key in poly.terms if any(letter.random for letter in key[0] + key[1])]
    letter = Poly(poly.shape, dict.fromkeys(random, 1)).letter
    return letter.base if letter and is_source(letter.base) else None


def degree(poly: Poly) -> int | None:
    """The degree in the random symbols, if it is a polynomial in them."""
    if not all(letter.kind == "trace" or is_source(letter) for letter in poly.letters if letter.random):
        return None
    return max((sum(bool(letter.random) for letter in spread(*key)) for key in poly.terms), default=0)


def _need_gaussian_sources(k: Context, polys: list[Poly]) -> None:
    k.need("gaussian", *(source.poly for source in sorted({x for poly in polys for x in poly.random})))


@lemma
def affine_image(gaussian: Fact | None, *polys: Poly) -> Claim:
    """Affine functions of jointly normal terms are jointly normal."""
    sources = {source_of(poly) for poly in read(gaussian, "gaussian")} if gaussian else set()
    require(all(poly.random <= sources and degree(poly) in (0, 1) for poly in polys), "each must be an affine function")
    return "gaussian", *polys


@lemma
def independent_normals(k: Context, left: Fact, right: Fact) -> Claim:
    """Normal terms that are independent are jointly normal."""
    k.need("independent", read(left, "gaussian"), read(right, "gaussian"))
    return "gaussian", *left.args, *right.args


@lemma
def functions_of_independent(independent: Fact | None, *groups: Group) -> Claim:
    """Functions of disjoint sets of independent terms are independent; a constant is independent of anything."""
    known = read(independent, "independent") if independent else ()
    owner = {source_of(poly): j for j, group in enumerate(known) for poly in group}
    sources = [{x for poly in group for x in poly.random} for group in groups]
    if sum(map(bool, sources)) > 1:
        require(all(x in owner for group in sources for x in group), "each must be a function of the known terms")
        owners = [{owner[x] for x in group} for group in sources]
        require(all(a.isdisjoint(b) for a, b in combinations(owners, 2)), "no known term may serve two groups")
    return "independent", *groups


@lemma
def independent_in_turn(k: Context, first: Group, *rest: Group) -> Claim:
    """If U is independent of all the rest together, and they are mutually independent, then all are."""
    k.need("independent", first, tuple(poly for group in rest for poly in group))
    k.need("independent", *rest)
    return "independent", first, *rest


@lemma
def independent_are_uncorrelated(k: Context, left: Poly, right: Poly) -> Claim:
    """Independent terms have covariance 0."""
    k.need("independent", (left,), (right,))
    return "zero", mean(k, left * right.T) - mean(k, left) * mean(k, right).T


def _polynomial_parts(poly: Poly) -> list[Poly]:
    """Polynomials in the random symbols, of which this is a function."""
    parts, coefficients = [], dict[Word, Poly]()
    for (mono, word), c in poly.terms.items():
        outer = tuple(x for x in mono if x.random and x.kind in _FUNCTIONS_OF_ARGUMENTS)
        rest = Poly(poly.shape, {(tuple(x for x in mono if x not in outer), word): c})
        coefficients[outer] = coefficients[outer] + rest if outer in coefficients else rest
    for outer, part in coefficients.items():
        parts += [part] if degree(part) is not None else [source.poly for source in sorted(part.random)]
        parts += [inner for letter in outer for inner in _polynomial_parts(letter.args[0])]
    return [part for part in dict.fromkeys(parts) if part.random]


@lemma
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
            require(source.shape[1] is ONE, "a random symbol must be a column")
            copies[source] = probe(source.shape, taken)
            taken.append(copies[source].poly)
        scalar, *ends = closed(replaced(part, lambda x: copies[x].poly if x in copies else None), taken)
        taken.extend(ends)
        return {source: k.tidy(gradient(scalar, copy)) for source, copy in copies.items()}

    found = [[slopes(part) for poly in group for part in _polynomial_parts(poly)] for group in groups]
    for f, g in ((f, g) for left, right in combinations(found, 2) for f in left for g in right):
        k.need("zero", added(SCALAR, (k.tidy(f[u].T * covariance_letter(u, v)) * g[v] for u in f for v in g)))
    return "independent", *groups


@lemma
def polynomial_of_normal(k: Context, poly: Poly, *, by_square: bool) -> Claim:
    """A polynomial in a normal vector whose mean, or mean square, is not 0 is almost surely not 0."""
    require(poly.is_scalar and degree(poly) is not None, "it must be a scalar polynomial in the random symbols")
    _need_gaussian_sources(k, [poly])
    k.need("injective", k.tidy(mean(k, poly * poly if by_square else poly)))
    return "injective", poly


@lemma
def bounded_normal(k: Context, poly: Poly) -> Claim:
    """A normal scalar that is never negative has variance 0."""
    require(poly.is_scalar, "it must be a scalar")
    k.need("gaussian", poly)
    k.need("semidefinite", poly)
    return "zero", covariance(k, poly, poly)


@lemma
def heavy_tail(k: Context, law: Fact, order: int) -> Claim:
    """If a t(k) term has a moment of order r, then k > r; if an F(k, m) term has, then m > 2r."""
    poly, *degrees = read(law, "t", "f")
    require(order > 0, "the order must be positive")
    mean(k, poly**order)
    return "definite", degrees[-1] - order * len(degrees)


@lemma
def quadratic_form(k: Context, column: Poly, matrix: Poly, linear: Poly) -> Claim:
    """Let w be normal with mean 0 and variance Σ, A symmetric, ΣAΣAΣ = ΣAΣ and ΣAΣb = Σb.

    Then w'Aw + 2b'w + b'Σb is χ² with tr AΣ degrees of freedom and noncentrality b'Σb.
    """
    size = column.shape[0]
    require(column.shape == linear.shape == (size, ONE) and matrix.shape == (size, size), "w, A and b must fit")
    require(not matrix.random and not linear.random, "A and b must be constant")
    k.need("gaussian", column)
    k.need("zero", mean(k, column))
    k.need_equal(matrix, matrix.T)
    variance = k.tidy(covariance(k, column, column))
    step = k.tidy(variance * matrix)
    k.need_equal(k.tidy(step * step) * variance, step * variance)
    k.need_equal(k.tidy(step * variance) * linear, variance * linear)
    shift = k.tidy(linear.T * variance) * linear
    return "chi2", column.T * matrix * column + linear.T * column * 2 + shift, trace(step), shift


@lemma
def sum_of_chi_squares(k: Context, left: Fact, right: Fact) -> Claim:
    """Independent χ² terms add up to a χ², whose parameters are the sums of theirs."""
    first, second = read(left, "chi2"), read(right, "chi2")
    k.need("independent", first[:1], second[:1])
    return "chi2", *(a + b for a, b in zip(first, second, strict=True))


@lemma
def positive_law(k: Context, law: Fact) -> Claim:
    """A χ² term with positive degrees of freedom, and an F term, are almost surely positive."""
    poly, degrees, _ = read(law, "chi2", "f")
    k.need("definite", degrees)
    return "definite", poly


def _need_central(k: Context, poly: Poly, degrees: Poly) -> None:
    k.need("definite", degrees)
    k.need("chi2", poly, degrees, constant(0))


@lemma
def student_ratio(k: Context, normal: Poly, square: Poly, degrees: Poly) -> Claim:
    """If Z is standard normal and independent of V ~ χ²(k), then Z/√(V/k) ~ t(k)."""
    k.need("gaussian", normal)
    k.need("zero", mean(k, normal))
    k.need_equal(covariance(k, normal, normal), constant(1))
    _need_central(k, square, degrees)
    k.need("independent", (normal,), (square,))
    return "t", normal * inverse(k.tidy(root(k.tidy(square * inverse(degrees))))), degrees


@lemma
def fisher_ratio(k: Context, upper: Poly, first: Poly, lower: Poly, second: Poly) -> Claim:
    """If U ~ χ²(k) and V ~ χ²(m) are independent, then (U/k)/(V/m) ~ F(k, m)."""
    _need_central(k, upper, first)
    _need_central(k, lower, second)
    k.need("independent", (upper,), (lower,))
    return "f", upper * inverse(first) * inverse(lower) * second, first, second


@lemma
def related_law(law: Fact, which: int) -> Claim:
    """If T ~ t(k), then −T ~ t(k), T² ~ F(1, k) and T ≠ 0. If F ~ F(k, m), then 1/F ~ F(m, k)."""
    poly, *degrees = read(law, "t", "f")
    if law.kind == "f":
        return "f", inverse(poly), *degrees[::-1]
    return [("t", -poly, *degrees), ("f", poly * poly, constant(1), *degrees), ("injective", poly)][which]


@lemma
def moment_of_law(k: Context, law: Fact, order: int) -> Claim:
    """The moments of order 1 to 4 of χ², t and F, and of order −1 of a central χ², where they exist."""
    poly, first, *rest = read(law, "chi2", "t", "f")
    require(1 <= order <= 4 or (order == -1 and law.kind == "chi2"), "the order must be one of these")
    value = constant(1)
    if order == -1:
        k.need("zero", rest[0])
        k.need("definite", first - 2)
        return "mean", inverse(poly), inverse(first - 2)
    if law.kind == "chi2":
        a, b, c, d = ((first + rest[0] * j) * scale for j, scale in enumerate((1, 2, 8, 48), 1))
        value = [a, b + a * a, c + a * b * 3 + a**3, d + a * c * 4 + b * b * 3 + a * a * b * 6 + a**4][order - 1]
    elif law.kind == "t":
        k.need("definite", first - order)
        for j in range(1, order // 2 + 1):
            value *= first * inverse(first - 2 * j) * (2 * j - 1)
        value *= 1 - order % 2
    else:
        k.need("definite", rest[0] - 2 * order)
        for j in range(order):
            value *= rest[0] * inverse(first) * (first + 2 * j) * inverse(rest[0] - 2 * j - 2)
    return "mean", poly**order, value


@lemma
def moment_generating_function(k: Context, poly: Poly) -> Claim:
    """If u is a normal scalar, then E exp u = exp(E u + Var u / 2)."""
    k.need("gaussian", poly)
    return "mean", exponential(poly), exponential(k.tidy(mean(k, poly) + covariance(k, poly, poly) * Fraction(1, 2)))


@lemma
def dominated(k: Context, poly: Poly, bound: Poly) -> Claim:
    """If 0 ⪯ A ⪯ B and B has a mean, so has A."""
    k.need("semidefinite", poly)
    k.need("semidefinite", bound - poly)
    mean(k, bound)
    return "mean", poly, made("mean", poly.shape, poly, symmetric=poly == poly.T).poly


@lemma
def mean_of_product(k: Context, left: Poly, right: Poly) -> Claim:
    """If U and V are independent and have means, then E UV = E U E V."""
    k.need("independent", (left,), (right,))
    return "mean", left * right, mean(k, left) * mean(k, right)


@lemma
def known_mean(k: Context, known: Fact) -> Claim:
    """A term has only one mean."""
    poly, value = read(known, "mean")
    return "zero", mean(k, poly) - value


@lemma
def scaled_mean(known: Fact, factor: Poly) -> Claim:
    """E(cu) = c E(u) for a constant c."""
    poly, value = read(known, "mean")
    require(not factor.random, "the factor must be constant")
    return "mean", factor * poly, factor * value
