"""Powers, products over an index, logarithms and exponentials."""

from typing import Any

from derive.subjects.roots.syntax import as_power_of_root, squared_norm
from derive.subjects.sums.syntax import Sum, over_index, restricted
from derive.terms.nodes import Symbol, Term, number, unwrapped
from derive.terms.notation import OWN, Named
from derive.terms.operators import Differential, applied, inv, polynomial
from derive.terms.registry import BY_RULE, Growth, Operator, always
from derive.terms.shapes import Misfit, need_scalar, need_square, scalar, scalar_of_scalar
from derive.terms.sizes import Shape
from derive.terms.statements import Gt

__all__ = ["Product", "exp", "log", "pi"]
MAX_MATRIX_POWER = 30


def log(scalar: Any) -> Term:
    """The natural logarithm."""
    return applied("log", scalar)


def exp(scalar: Any) -> Term:
    """The exponential."""
    return applied("exp", scalar)


def Product(scalar: Any, index: Any, *, dots: bool = False, where: Any = None) -> Term:
    """The product of scalars over the index's range, or the part of it that meets `where`."""
    return over_index("product", scalar, index, dots, where)


def without_norm(base: Term, exponent: int) -> tuple[Term, int]:
    """The same power, with an even one of a length written as a polynomial."""
    inner = unwrapped(base)
    return (
        (squared_norm(inner.args[0]), exponent // 2) if inner.op == "norm" and exponent % 2 == 0 else (base, exponent)
    )


def _power_shape(base: Term, exponent: Term) -> Shape:
    need_square(base, "a power")
    need_scalar(exponent, "an exponent")
    if not base.is_scalar and exponent.size is None and as_power_of_root(base, exponent) is None:
        raise Misfit(f"a matrix takes only a whole power or half of one, such as -1/2, and not {exponent}")
    return base.shape


def _power_growth(base: Term, exponent: Term) -> Growth:
    return Growth.POLYNOMIAL if exponent.size is not None and exponent.size.at_least(0) else Growth.UNBOUNDED


def _power_rule(d: Differential, base: Term, exponent: Term) -> Term | None:
    whole = None if exponent.size is None else exponent.size.number
    if whole == 0:
        return 0 * d(base)
    if whole and (plain := without_norm(base, whole))[0] is not base:
        return d(plain[0] ** plain[1])
    if base.is_scalar:
        # At 0 a power that is not whole has only one side.
        lower = base**exponent / base if exponent.size is None else base ** (exponent - 1)
        along_base = exponent * lower * d(base)
        return along_base + base**exponent * log(base) * d(exponent) if d.varies(exponent) else along_base
    if whole is None or abs(whole) > MAX_MATRIX_POWER:
        return _factor_by_factor(d, base, exponent)
    return d(inv(base) ** -whole) if whole < 0 else d(base * base ** (whole - 1))


def _factor_by_factor(d: Differential, base: Term, exponent: Term) -> Term | None:
    """d(Aᵏ) = Σ Aʳ⁻¹ dA Aᵏ⁻ʳ. A sum is 0 where k is negative, so the sign of k must be evident."""
    if exponent.size is None or exponent.indices:
        return None
    if not exponent.size.at_least(0):
        return d(inv(base) ** -exponent) if (-exponent.size).at_least(0) else None
    place = Symbol("r", "index", bounds=(number(1), exponent))
    return Sum(base ** (place - 1) * d(base) * base ** (exponent - place), place)


def _relative(d: Differential, term: Term) -> Term:
    """The differential of a scalar over the scalar."""
    term = unwrapped(term)
    if not d.varies(term):
        return number(0)
    if term.op in ("mul", "div") and term.args[0].is_scalar:
        left, right = (_relative(d, factor) for factor in term.args)
        return left + right if term.op == "mul" else left - right
    if term.op in ("product", "product_where"):
        return Sum(_relative(d, term.args[0]), term.args[1], where=term.args[2:] or None)
    return d(term.args[0]) if term.op == "exp" else d(term) / term


PI = polynomial("pi", shape=scalar, exists=always, linear=(), derivative=None, notation=OWN, sympy=OWN)
pi = Term("pi")
POWER = Operator(
    name="power",
    shape=_power_shape,
    exists=BY_RULE,
    binds=None,
    linear=(),
    derivative=_power_rule,
    growth=_power_growth,
    continuous=False,
    notation=OWN,
    sympy=OWN,
)
LOG = Operator(
    name="log",
    shape=scalar_of_scalar("log"),
    exists=lambda s: [Gt(s, 0)],
    binds=None,
    linear=(),
    derivative=_relative,
    growth=Growth.UNBOUNDED,
    continuous=False,
    notation=Named("log", r"\log", also=("ln",)),
    sympy="log",
)
EXP = Operator(
    name="exp",
    shape=scalar_of_scalar("exp"),
    exists=always,
    binds=None,
    linear=(),
    derivative=lambda d, s: exp(s) * d(s),
    growth=Growth.UNBOUNDED,
    continuous=True,
    notation=Named("exp", r"\exp"),
    sympy="exp",
)
# Its data says whether it prints with dots. The kernel takes it through logarithms, so it claims no better growth.
PRODUCT = Operator(
    name="product",
    shape=scalar_of_scalar("product"),
    exists=BY_RULE,
    binds="index",
    linear=(),
    derivative=lambda d, s, i, data: Product(s, i, dots=data) * _relative(d, Product(s, i)),
    growth=Growth.UNBOUNDED,
    continuous=True,
    notation=OWN,
    sympy=OWN,
)
PRODUCT_WHERE = Operator(
    name="product_where",
    shape=scalar_of_scalar("product"),
    exists=BY_RULE,
    binds="index",
    linear=(),
    derivative=lambda d, s, i, *tests: Product(s, i, where=tests) * _relative(d, Product(s, i, where=tests)),
    growth=Growth.UNBOUNDED,
    continuous=True,
    notation=restricted(r"\prod"),
    sympy=None,
)
