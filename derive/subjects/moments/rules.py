"""Expectations. What cannot be reduced stays as a `mean` or `covariance` letter."""

from collections.abc import Callable
from contextlib import suppress

from derive.kernel.context import Context, Unproved, Values
from derive.kernel.facts import Claim, Fact, aside, identity_rule, read, rule
from derive.kernel.letters import KINDS, LetterKind, made, probe, rebuilt, replaced
from derive.kernel.lowering import VALUE_RULES, Lowering, polys_in, value
from derive.kernel.polynomials import Letter, Poly, added, alphabet, constant, monomial, require, trace
from derive.subjects.coefficients.rules import closed, jacobian, occurrences, opened, spread, trimmed
from derive.subjects.moments.cores import isolated
from derive.subjects.sums.totals import BINDING, taken_outside
from derive.terms.nodes import Term
from derive.terms.sizes import ONE

# For a kind of letter, the mean of one in terms of other means, if there is a rule for it.
MEAN_RULES: dict[str, Callable[[Context, Letter], Poly | None]] = {}
# For a kind of letter, the same for a term that has one as a factor, and has all its moments.
FACTOR_RULES: dict[str, Callable[[Context, Poly], Poly | None]] = {}


def mean(k: Context, poly: Poly) -> Poly:
    """The expectation. It is returned only if it exists."""
    try:
        return added(poly.shape, (_term_mean(k, term) if term.random else term for term in poly.summands()))
    except Unproved:
        if len(poly.terms) == 1:
            raise
        return _found_mean(k, poly)


def covariance(k: Context, left: Poly, right: Poly) -> Poly:
    return mean(k, k.tidy(k.tidy(left - mean(k, left)) * k.tidy(right - mean(k, right)).T))


def covariance_letter(left: Letter, right: Letter) -> Poly:
    if left > right:
        return covariance_letter(right, left).T
    return made("covariance", (left.shape[0], right.shape[0]), left.poly, right.poly, symmetric=left is right).poly


def is_source(letter: Letter) -> bool:
    """Whether it is a random symbol, rather than a function of some."""
    return letter in letter.random


def degree(poly: Poly) -> int | None:
    """The degree in the random symbols, if it is a polynomial in them."""
    if not all(letter.kind == "trace" or is_source(letter) for letter in poly.letters if letter.random):
        return None
    return max((sum(bool(letter.random) for letter in spread(*key)) for key in poly.terms), default=0)


def _term_mean(k: Context, term: Poly) -> Poly:
    (key,) = term.terms
    random = [letter for letter in spread(*key) if letter.random]
    finite = all(letter.has_moments for letter in random)
    if finite and len(random) <= 2 and _are_columns(random):
        return first_two_moments(k, term)
    by_factor = next((FACTOR_RULES[letter.kind] for letter in random if letter.kind in FACTOR_RULES), None)
    if finite and by_factor and (found := by_factor(k, term)) is not None:
        return found
    if sums := [letter for letter in random if letter.kind in BINDING]:
        with suppress(*() if finite else [Unproved]):  # a sum may have a mean where its terms have none
            return mean_of_sum(k, term, sums[0])
    may_be_normal = all(x.has_moments or (x.kind == "symbol" and not x.data[0].moments) for x in random)
    if may_be_normal and _are_normal(k, random):
        return stein_identity(k, term, sorted(term.random))
    for source in sorted(term.random) if len(term.random) > 1 else ():
        if (found := _over_one_source(k, term, random, source)) is not None:
            return found
    core, around = isolated(term, lambda letter: letter.random)
    letter = core.letter
    if letter and letter.kind in MEAN_RULES and (found := MEAN_RULES[letter.kind](k, letter)) is not None:
        return around(found)
    if finite:
        return around(finite_moments(core))
    left, narrow, right = trimmed(term, lambda letter: letter.random)
    with suppress(Unproved):  # a'u may have a mean where u has none
        if narrow != core:
            return around(_found_mean(k, core))
    return left * _found_mean(k, narrow) * right


@identity_rule
def finite_moments(core: Poly) -> Poly:
    """What is bounded by a polynomial in terms that have all their moments has a mean."""
    return mean_letter(core)


def mean_letter(poly: Poly) -> Poly:
    if poly.T.sort_key < poly.sort_key:
        return mean_letter(poly.T).T
    return made("mean", poly.shape, poly, symmetric=poly == poly.T).poly


def _are_columns(random: list[Letter]) -> bool:
    return all(is_source(letter) and letter.shape[1] is ONE for letter in random)


def _are_normal(k: Context, random: list[Letter]) -> bool:
    return _are_columns(random) and k.ask("gaussian", *(letter.poly for letter in sorted(set(random))))


@identity_rule
def first_two_moments(k: Context, term: Poly) -> Poly:
    """E(uv') = Cov(u, v) + E(u) E(v)'."""
    # This needs no hypothesis, and the same few cores come up again and again.
    left, core, right = trimmed(term, lambda letter: letter.random)
    known = alphabet.get().remembered
    if ("mean", core) not in known:
        known["mean", core] = mean(k, _one_fewer(core, sorted(core.random)))
    return left * known["mean", core] * right


@identity_rule
def stein_identity(k: Context, term: Poly, sources: list[Letter]) -> Poly:
    """For a normal u and a polynomial g, E(u'g) = E(u)'E(g) + Σ E tr(∂g/∂v Cov(v, u))."""
    return mean(k, _one_fewer(term, sources))


@identity_rule
def mean_of_sum(k: Context, term: Poly, letter: Letter) -> Poly:
    """The mean of a sum is the sum of the means."""
    return taken_outside(k, term, letter, lambda body: k.tidy(mean(k, k.tidy(body))))


def _over_one_source(k: Context, term: Poly, random: list[Letter], source: Letter) -> Poly | None:
    own = [letter for letter in random if source in letter.random]
    rest = tuple(other.poly for other in sorted(term.random) if other is not source)
    if not all(letter.random == {source} for letter in own) or not k.ask("independent", (source.poly,), rest):
        return None
    with suppress(Unproved):  # the product may have a mean for another reason
        return mean_over_independent(k, term, own, source)
    return None


@identity_rule
def mean_over_independent(k: Context, term: Poly, own: list[Letter], source: Letter) -> Poly | None:
    """What is independent of the rest can be averaged first."""
    if all(letter.has_moments for letter in own) and _are_columns(own):
        if len(own) <= 2:
            return mean(k, _one_fewer(term, [source]))
        if _are_normal(k, own):
            return stein_identity(k, term, [source])
    core, around = isolated(term, lambda letter: source in letter.random)
    if core.random != {source}:
        return None
    mean(k, around(probe(core.shape, [term]).poly))  # it must exist even if the first mean is 0
    return mean(k, around(mean(k, core)))


def _found_mean(k: Context, poly: Poly) -> Poly:
    alphabet.get().spend(100)  # the search may come straight back here, with other points
    fact = aside(k.search.mean_of, poly)
    if fact is None:
        raise Unproved("mean", poly)
    found, value = k.admitted(fact, "mean")
    require(found == poly and not value.random, "the mean found must be of the term asked about")
    result: Poly = value
    return result


def _one_fewer(term: Poly, sources: list[Letter]) -> Poly:
    """A polynomial of lower degree in these sources, with the same mean over them: by Stein's formula."""
    scalar, left, right = closed(term, [])
    (((mono, _), c),) = scalar.terms.items()
    first = sources[0]
    rest, around = next(occurrences(mono, first))
    column = monomial(rest, c) * around.T
    result = column.T * mean_letter(first.poly)
    for source in sources:
        if source in column.letters:
            result += trace(jacobian(column, source) * covariance_letter(source, first))
    return opened(result, left, right)


@identity_rule
def mean_is_linear(lowering: Lowering, term: Term, values: Values) -> Poly:
    """E(AUB + C) = A E(U) B + C for constant A, B and C, and E(U + V) = E(U) + E(V). Cov(u, v) is such a mean."""
    k = lowering.k
    if (held := at_each_outcome(k, term, values)) is not None:
        return held
    first, last = (lowering.value(arg, values) for arg in (term.args[0], term.args[-1]))
    for poly, order in moments_needed(term.op, first, last) if lowering.grant is not None else ():
        lowering.condition("moments", poly, order)
    return mean(k, first) if term.op == "mean" else covariance(k, first, last)


def moments_needed(op: str, first: Poly, last: Poly) -> list[tuple[Poly, Poly]]:
    """The terms and orders that it takes for a mean or a covariance to exist, beyond those that are evident."""
    if op == "mean" or first == last:
        needed = [(first, 1 if op == "mean" else 2)]
    else:
        needed = [(first, 1), (last, 1)] + ([] if is_finite(first) and is_finite(last) else [(first * last.T, 1)])
    return [(poly, constant(order)) for poly, order in needed if not is_finite(poly)]


def is_finite(poly: Poly) -> bool:
    """Whether it evidently has all its moments."""
    return all(letter.has_moments for letter in poly.letters)


def at_each_outcome(k: Context, moment: Term, values: Values) -> Poly | None:
    """If fixed symbols have random values: the moment at any fixed values of them, and only then at those."""
    held = [s for s, v in values.items() if s in moment.symbols and not s.random and getattr(v, "random", None)]
    if not held:
        return None
    spare: dict[Letter, Poly] = {}
    for symbol in held:
        letter = probe(symbol.shape, [*spare.values(), *polys_in(values)])
        spare[letter], values = values[symbol], {**values, symbol: letter.poly}

    def put(letter: Letter) -> Poly | None:
        if letter in spare or letter.inside.isdisjoint(spare):
            return spare.get(letter)
        if KINDS[letter.kind].role != "function":
            raise Unproved(f"{moment} at a random point")
        return rebuilt(k, letter, [replaced(arg, put) for arg in letter.args], letter.data)

    return replaced(value(k, moment, values), put)


KINDS["mean"] = LetterKind("moment", True, lambda k, letter, args, data: mean(k, *args))
KINDS["covariance"] = LetterKind("moment", True, lambda k, letter, args, data: covariance(k, *args))
VALUE_RULES.update(mean=mean_is_linear, var=mean_is_linear, cov=mean_is_linear)


@rule
def dominated(k: Context, poly: Poly, bound: Poly) -> Claim:
    """If 0 ⪯ A ⪯ B and B has a mean, so has A."""
    k.need("semidefinite", poly)
    k.need("semidefinite", bound - poly)
    mean(k, bound)
    return "mean", poly, mean_letter(poly)


@rule
def second_moment(k: Context, left: Poly, right: Poly) -> Claim:
    """E(uv') is the mean of uv', however else it can be written."""
    return "zero", mean(k, left * right.T) - mean_letter(left * right.T)


@rule
def constants_go_inside(k: Context, term: Poly, letter: Letter) -> Claim:
    """A E(U) B = E(AUB) and tr(A E(U)) = E tr(AU), for constant A and B."""
    is_linear = all(spread(*key).count(letter) == 1 for key in term.terms)
    require(letter.kind == "mean" and is_linear and not term.random, "a constant that is linear in a mean")
    mean(k, letter.args[0])
    return "zero", term - mean(k, k.tidy(replaced(term, lambda each: letter.args[0] if each is letter else None)))


@rule
def known_mean(k: Context, known: Fact) -> Claim:
    """A term has only one mean."""
    poly, value = read(known, "mean")
    return "zero", mean(k, poly) - value


@rule
def scaled_mean(known: Fact, factor: Poly) -> Claim:
    """E(cu) = c E(u) for a constant c."""
    poly, value = read(known, "mean")
    require(not factor.random, "the factor must be constant")
    return "mean", factor * poly, factor * value
