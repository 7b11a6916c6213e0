"""Expectations. What cannot be reduced stays as a `mean` or `covariance` letter."""

from derive.kernel.context import Context, Unproved
from derive.kernel.facts import aside
from derive.kernel.letters import kron_sides, made, probe, trace, vec
from derive.kernel.polynomials import Letter, Poly, added, alphabet, monomial, require
from derive.kernel.slopes import closed, jacobian, occurrences, opened, spread, trimmed
from derive.kernel.sums import BINDING, reopened
from derive.terms.sizes import ONE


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


def _term_mean(k: Context, term: Poly) -> Poly:
    (key,) = term.terms
    random = [letter for letter in spread(*key) if letter.random]
    sources = sorted(term.random)
    if len(random) <= 2 and _reducible(k, random) and all(letter.tame for letter in random):
        # These need no hypothesis, and the same few cores come up again and again.
        left, core, right = trimmed(term, lambda letter: letter.random)
        known = alphabet.get().means
        if core not in known:
            known[core] = mean(k, _one_fewer(core, sources))
        return left * known[core] * right
    if all(letter.tame for letter in random):
        if sums := [letter for letter in random if letter.kind in BINDING]:
            scalar, left, right = closed(term, [])
            return opened(reopened(k, scalar, sums[0], lambda body: mean(k, k.tidy(body))), left, right)
        if _reducible(k, random):
            return mean(k, _one_fewer(term, sources))
    for source in sources if len(sources) > 1 else ():
        own = [letter for letter in random if source in letter.random]
        rest = tuple(other.poly for other in sources if other is not source)
        if all(letter.random == {source} for letter in own) and k.ask("independent", (source.poly,), rest):
            if all(letter.tame for letter in own) and _reducible(k, own):
                return mean(k, _one_fewer(term, [source]))
            left, core, right = trimmed(term, lambda letter: source in letter.random)  # noqa: B023
            if core.random == {source}:
                mean(k, left * probe(core.shape, [term]).poly * right)  # it must exist even if the first mean is 0
                return mean(k, left * mean(k, core) * right)
    left, core, right = trimmed(term, lambda letter: letter.random)
    if (letter := core.letter) and letter.kind == "kron" and core.shape[1] is ONE:
        first, second = kron_sides(letter)
        return left * vec(mean(k, second * first.T)) * right
    if all(letter.tame for letter in random):
        return left * made("mean", core.shape, core, symmetric=core == core.T).poly * right
    return left * _found_mean(k, core) * right


def _found_mean(k: Context, poly: Poly) -> Poly:
    fact = aside(k.search.mean_of, poly)
    if fact is None:
        raise Unproved("mean", poly)
    found, value = k.admitted(fact, "mean")
    require(found == poly and not value.random, "the mean found must be of the term asked about")
    result: Poly = value
    return result


def _reducible(k: Context, random: list[Letter]) -> bool:
    if not all(is_source(letter) and letter.shape[1].number == 1 for letter in random):
        return False
    return len(random) <= 2 or k.ask("gaussian", *(letter.poly for letter in sorted(set(random))))


def _one_fewer(term: Poly, sources: list[Letter]) -> Poly:
    """A polynomial of lower degree in these sources, with the same mean over them.

    E(u'g) = E(u)'E(g) + Σ E tr(∂g/∂v Cov(v, u)): for any law if g is affine, and by Stein's identity for a normal one.
    """
    scalar, left, right = closed(term, [])
    (((mono, _), c),) = scalar.terms.items()
    first = sources[0]
    rest, around = next(occurrences(mono, first))
    column = monomial(rest, c) * around.T
    result = column.T * made("mean", first.shape, first.poly).poly
    for source in sources:
        if source in column.letters:
            result += trace(jacobian(column, source) * covariance_letter(source, first))
    return opened(result, left, right)
