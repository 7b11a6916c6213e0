"""Powers, products over an index, logarithms and exponentials, on an instance."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derive.refute.evaluate import Degree, Environment, OperatorValue, linear, of_arguments
from derive.refute.logic import NoShortcut
from derive.refute.numbers import matrices, reals, scalars
from derive.refute.numbers.ring import Matrix
from derive.refute.numbers.roots import matrix_root
from derive.refute.risks import Circumstances, anywhere, never, where_singular, where_zero
from derive.subjects.roots.syntax import as_power_of_root
from derive.subjects.sums.values import over_index
from derive.terms.nodes import Term, unwrapped

if TYPE_CHECKING:
    from derive.refute.data_environment import DataEnvironment
    from derive.refute.numbers.low_rank import LowRankUpdate

_MAX_LOW_RANK_POWER = 8


def _power(term: Term, env: Environment) -> Matrix:
    base, [[exponent]] = unwrapped(term.args[0]), env.value(term.args[1])
    if base.op == "norm" and reals.is_whole(exponent) and exponent % 2 == 0:
        square = scalars.squared_length(matrices.entries(env.value(base.args[0])))
        return [[scalars.power(square, exponent // 2)]]
    value = env.value(term.args[0])
    if base.is_scalar:
        return [[scalars.power(value[0][0], exponent)]]
    if reals.is_whole(exponent):
        return matrices.power(value, int(exponent))
    root = matrix_root(value if exponent > 0 else matrices.inverse(value))
    return matrices.power(root, abs(exponent.numerator))


def _may_not_be_natural(term: Term, _: Circumstances) -> bool:
    exponent = term.args[1].size
    return exponent is None or not exponent.at_least(0)


def _low_rank_power(term: Term, env: DataEnvironment) -> LowRankUpdate:
    if of_root := as_power_of_root(*term.args):
        return env.low_rank(of_root)
    exponent = env.number(term.args[1])
    if not 1 <= abs(exponent) <= _MAX_LOW_RANK_POWER:
        raise NoShortcut
    base = env.low_rank(term.args[0])
    result = base = base if exponent > 0 else base.inverse()
    for _ in range(abs(exponent) - 1):
        result = result.times(base)
    return result


def _product(term: Term, env: Environment) -> Matrix:
    result: Matrix = [[1]]
    for [[factor]] in over_index(term, env):
        result = matrices.modest(matrices.scale(result, factor))
    return result


def _product_on_data(term: Term, env: DataEnvironment) -> Matrix:
    return env.long_product([case.value(term.args[0]) for case in env.many_cases(term.args[1])])


linear("pi", lambda: [[reals.pi()]])
# Where it is no polynomial it may not exist, and is aimed at for that.
OperatorValue(
    name="power",
    value=_power,
    degree=Degree.POLYNOMIAL,
    may_not_exist=_may_not_be_natural,
    corners=lambda base, _: where_singular(base),
    as_low_rank=_low_rank_power,
)
OperatorValue(name="product_where", value=_product, degree=Degree.POLYNOMIAL, may_not_exist=never)
OperatorValue(name="product", value=_product, degree=Degree.POLYNOMIAL, may_not_exist=never, on_data=_product_on_data)
OperatorValue(
    name="log",
    value=of_arguments(lambda s: [[scalars.log(s[0][0])]]),
    degree=Degree.OTHER,
    may_not_exist=anywhere,
    corners=where_zero,
    needs="definite",
)
OperatorValue(
    name="exp", value=of_arguments(lambda s: [[scalars.exp(s[0][0])]]), degree=Degree.OTHER, may_not_exist=never
)
