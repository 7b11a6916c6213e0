"""The series of a random term from those of its mean and its variance: Chebyshev's inequality."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from derive.kernel.facts import cite, read
from derive.subjects.laws.syntax import Dist, Normal
from derive.subjects.limits.growth import size_of, varies_with
from derive.subjects.limits.proving.samples import Sample
from derive.subjects.limits.proving.series import Series, added, zero
from derive.subjects.limits.proving.setting import Marginal, Setting
from derive.subjects.moments.syntax import E, Var
from derive.subjects.roots.syntax import squared_norm
from derive.terms.nodes import Symbol, Term, rough_arguments, unwrapped
from derive.terms.registry import MOMENTS
from derive.terms.sizes import ONE

_HALF = Fraction(1, 2)


def by_moments(x: Setting, term: Term, samples: list[Sample], given: Sequence[Term] | None) -> Series:
    """It is its mean, and Oₚ of its standard deviation; or the same given other terms."""
    poly = x.value(term)
    if known := x.atoms.get((poly, given is None)):
        return known
    if term.shape[1] is not ONE and (term.shape[0] is ONE or (poly.T, given is None) in x.atoms):
        whole = by_moments(x, term.T, samples, given)
        return Series(term.shape, tuple((order, c.T) for order, c in whole.parts), whole.error)
    mean, is_column = E(term, given=given), term.shape[1] is ONE
    variance = Var(term, given=given) if is_column else E(squared_norm(term - mean), given=given)
    centre, spread = x.expand(mean), x.stripped(x.expand(variance))
    noise = x.of_size(spread, _HALF, term.shape)
    cite("chebyshev_inequality")
    if noise.parts and isinstance(placeholder := noise.parts[0][1], Symbol):
        order, lead = spread.parts[0]
        if placeholder in x.tight and is_column and x.is_settled(lead) and not (limit := x.limit(lead)).random:
            is_sum = given is None and order.power < 0
            confirm = partial(_confirm_normal, x, term, samples if is_sum else [], given)
            x.tight[placeholder] = Marginal(Normal(zero(term.shape), limit), [term, *(given or ())], confirm)
    series = x.atoms[poly, given is None] = added(x.stripped(centre), noise)
    return series


def _confirm_normal(x: Setting, term: Term, samples: list[Sample], given: Sequence[Term] | None) -> None:
    if not any(_is_weighted_sum(x, unwrapped(term), sample) for sample in samples):
        x.show(Dist(term, Normal(E(term, given=given), Var(term, given=given)), given=given))


def _is_weighted_sum(x: Setting, term: Term, sample: Sample) -> bool:
    """Whether Lindeberg's condition holds, given that the variance over a power of n has a limit.

    Each term stays the same as n grows, so its variance is a difference of two of the sum's, and is of lower order. The
    terms lie in one space of finite dimension, so their squares, over their variances, are uniformly integrable.
    """
    if term.op != "sum":
        return False
    body, index = term.args
    assert isinstance(index, Symbol)

    def is_polynomial(part: Term) -> bool:
        if sample.lags(part, index) in (frozenset(), frozenset({0})):
            return True
        if not part.random:
            return not varies_with(part, x.n, frozenset({index}))
        part = unwrapped(part)
        if isinstance(part, Symbol) or part.op in ("member", "apply", *MOMENTS):
            return False
        return not any(arg.random for arg in rough_arguments(part)) and all(map(is_polynomial, part.args))

    if varies_with(index.low, x.n) or not is_polynomial(body):
        return False
    rows = sample.index
    x.k.need_at_least(size_of(index.low) - size_of(rows.low))
    x.k.need_at_least(size_of(rows.high) - size_of(index.high))
    for fact in sample.facts:
        read(fact, "holds")
    cite("central_limit_theorem")
    return True
