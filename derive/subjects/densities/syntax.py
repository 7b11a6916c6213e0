"""Densities, entropy, divergence, and proportion.

A term about a law has the law's parameters as its first arguments, and the name of the family as its data. So every
argument of a term is a term.
"""

from collections.abc import Callable, Sequence
from typing import Any

from derive.subjects.densities.formulas import (
    DISCRETE,
    divergence_formula,
    entropy_formula,
    inside,
    log_density,
    regular,
)
from derive.subjects.laws.syntax import Normal
from derive.subjects.roots.syntax import sqrt, squared_norm
from derive.terms.errors import UsageError
from derive.terms.nodes import Function, Node, Symbol, Term, as_term, fitted, number, walk
from derive.terms.notation import Cases, Pattern
from derive.terms.operators import Differential, as_variable, at, bracket
from derive.terms.registry import BY_RULE, LAWS, Growth, Operator, Predicate
from derive.terms.shapes import Misfit, need_alike
from derive.terms.sizes import ONE, SCALAR, Shape
from derive.terms.statements import All, Eq, Law, Statement, of_values

__all__ = ["KL", "InSupport", "Proportional", "density", "entropy"]
Pair = tuple[str, int, str]  # two families, and how many parameters the first has


def as_law(value: Any) -> Law:
    if not isinstance(value, Law):
        raise UsageError(f"a law is needed here, such as Normal(0, 1) or Poisson(a), and {value!r} is not one")
    if value.op == "normal":
        return Normal(fitted(value.args[0], (value.args[1].shape[0], ONE)), value.args[1])
    return value


def _subject(law: Law) -> Term:
    """A term of the shape that the law describes."""
    return law.args[0] if law.op == "normal" else number(0)


def density(law: Any, point: Any) -> Term:
    """The density or the mass, at a point of the support."""
    law = as_law(law)
    return Term("density", (*law.args, fitted(as_term(point), _subject(law).shape)), law.op)


def InSupport(point: Any, law: Any) -> Statement:
    """The law has a density or a mass at this point."""
    return Statement("in_support", (density(law, point),))


def entropy(law: Any) -> Term:
    """The mean of minus the log-density."""
    law = as_law(law)
    return Term("entropy", law.args, law.op)


def KL(law: Any, other: Any) -> Term:
    """The Kullback–Leibler divergence: the mean of log(law/other) under the first law."""
    law, other = as_law(law), as_law(other)
    return Term("divergence", (*law.args, *other.args), (law.op, len(law.args), other.op))


def Proportional(left: Any, right: Any, variable: Any) -> Statement:
    """Wherever the first exists, it is one multiple, not 0, of the second, as the declared symbol varies.

    If the second has a density of that symbol, the first must exist wherever the second does: a density that is cut
    short is that of another law.
    """
    variable = as_variable(variable)
    # The bracket makes each a function at a point, which is checked for what it holds still.
    return Statement("proportional", tuple(at(side, variable, bracket(variable)) for side in (left, right)))


def has_density_of_variable(function: Function) -> bool:
    nodes = list(walk(function.body, unfold=True))
    variables = {function.parameter, *(node.data.parameter for node in nodes if node.op == "apply")}
    return any(node.op == "density" and not variables.isdisjoint(node.args[-1].symbols) for node in nodes)


def law_and_point(*args: Term, data: str) -> tuple[Law, Term]:
    return Law(data, args[:-1]), args[-1]


def two_laws(*args: Term, data: Pair) -> tuple[Law, Law]:
    return Law(data[0], args[: data[1]]), Law(data[2], args[data[1] :])


def laws_of(node: Node) -> tuple[Law, ...]:
    """Those that it is, or is a function of."""
    if node.op == "divergence":
        return two_laws(*node.args, data=node.data)
    if node.op in ("density", "cdf", "quantile", "entropy"):
        return (Law(node.data, node.args if node.op == "entropy" else node.args[:-1]),)
    return (node,) if isinstance(node, Law) else ()


def sides_and_variable(left: Term, right: Term) -> tuple[Term, Term, Symbol]:
    return left.data.body, right.data.body, left.data.parameter


def scalar_at_point(*args: Term, data: str) -> Shape:
    LAWS[data].fits(args[-1], *args[:-1])
    return SCALAR


def _entropy_shape(*args: Term, data: str) -> Shape:
    return scalar_at_point(*args, _subject(Law(data, args)), data=data)


def _divergence_shape(*args: Term, data: Pair) -> Shape:
    law, other = two_laws(*args, data=data)
    for each in (law, other):
        _entropy_shape(*each.args, data=each.op)
    if (law.op in DISCRETE) != (other.op in DISCRETE):
        raise Misfit(f"a divergence needs laws of one kind, and of {law} and {other} only one is discrete")
    if _subject(law).shape != _subject(other).shape:
        raise Misfit(f"a divergence needs laws of one shape, and {law} and {other} are not")
    return SCALAR


def _where_density_exists(*args: Term, data: str) -> list[Statement]:
    law, point = law_and_point(*args, data=data)
    return [*regular(law), *inside(law, point)]


def _in_support(height: Term) -> Statement:
    unbounded = [Eq(each, each) for each in (height.args[0], height.args[-1]) if height.data in ("normal", "t")]
    return All(*_where_density_exists(*height.args, data=height.data), *unbounded)


def _need_all(op: str, *terms: Term) -> None:
    if any(term.op != op for term in terms):
        raise Misfit("the statement has lost its form")


def _proportion_fits(left: Term, right: Term) -> None:
    _need_all("apply", left, right)
    if left.data.parameter is not right.data.parameter:
        raise Misfit("the two sides of a proportion must have one variable")
    need_alike(left.data.body, right.data.body, "proportion")


def _slope(d: Differential, formula: Term | None, laws: Sequence[Law]) -> Term | None:
    """A variance that is a matrix must stay symmetric as the variable moves, or the law does not exist nearby."""
    if formula is None:
        return None
    slope = d(formula)
    for variance in (law.args[1] for law in laws if law.op == "normal"):
        if d.varies(variance) and not variance.is_scalar:
            # This is 0, and exists only if the variance is symmetric at every value of the variable.
            slope += at(sqrt(-squared_norm(variance - variance.T)), d.variable, d.variable.twin("constant"))
    return slope


def _density_rule(d: Differential, *args: Term, data: str) -> Term | None:
    law, point = law_and_point(*args, data=data)
    if data in DISCRETE and d.varies(point):
        return None
    slope = _slope(d, log_density(law, point), [law])
    return slope and density(law, point) * slope


def _entropy_rule(d: Differential, *args: Term, data: str) -> Term | None:
    return _slope(d, entropy_formula(Law(data, args)), [Law(data, args)])


def _divergence_rule(d: Differential, *args: Term, data: Pair) -> Term | None:
    laws = two_laws(*args, data=data)
    formula = divergence_formula(*laws)
    if formula is None or any(d.varies(side) for each in formula.conditions for side in each.args):
        return None
    return _slope(d, formula.value, laws)


def of_law(name: str, **fields: Any) -> Operator:
    return Operator(name=name, binds=None, linear=(), continuous=False, sympy=None, **fields)


def _is_of(family: str) -> Callable[..., bool]:
    return lambda *_, data: data == family


def _read_density(family: str, point: Any, parameters: Sequence[Any]) -> Term:
    if len(parameters) != (1 if family in ("exponential", "bernoulli", "poisson") else 2):
        raise UsageError(f"the {family} law has another number of parameters")
    return density(Law(family, tuple(map(as_term, parameters))), point)


def _by_name(family: str) -> Pattern:
    """As in N(x; μ, Σ)."""
    return Pattern(
        rf"\name{{{family}}}(#1; #2...)",
        parts=lambda *args, data: (args[-1], args[:-1]),
        when=_is_of(family),
        read=lambda point, parameters: _read_density(family, point, parameters),
    )


DENSITY = of_law(
    "density",
    shape=scalar_at_point,
    exists=_where_density_exists,
    derivative=_density_rule,
    growth=Growth.UNBOUNDED,
    notation=Cases(
        *map(_by_name, ("normal", "gamma", "beta", "exponential", "uniform", *DISCRETE)),
        otherwise=Pattern(r"f_{#1}(#2)", parts=law_and_point, read=density, instead=r"\operatorname{pdf}_{#1}(#2)"),
    ),
)
ENTROPY = of_law(
    "entropy",
    shape=_entropy_shape,
    exists=lambda *args, data: regular(Law(data, args)),
    derivative=_entropy_rule,
    growth=Growth.UNBOUNDED,
    notation=Pattern(
        r"H[#1]", parts=lambda *args, data: [Law(data, args)], read=entropy, instead=r"\operatorname{entropy}[#1]"
    ),
)
DIVERGENCE = of_law(
    "divergence",
    shape=_divergence_shape,
    exists=BY_RULE,
    derivative=_divergence_rule,
    growth=Growth.UNBOUNDED,
    notation=Pattern(r"\operatorname{KL}(#1 \parallel #2)", parts=two_laws, read=KL),
)
# Its argument is the density that it says exists.
IN_SUPPORT = Predicate(
    name="in_support",
    fits=lambda height: _need_all("density", height),
    of_laws=False,
    closed=False,
    meaning=_in_support,
    notation=Cases(
        Pattern(
            r"#1 \text{ is in the support of } #2",
            parts=lambda height: law_and_point(*height.args, data=height.data)[::-1],
            when=lambda height: height.data in DISCRETE,
            read=InSupport,
        ),
        otherwise=Pattern(
            r"#1 \text{ is inside the support of } #2",
            parts=lambda height: law_and_point(*height.args, data=height.data)[::-1],
            read=InSupport,
        ),
    ),
)
# Its arguments are the two functions, each at the variable.
PROPORTIONAL = of_values(
    "proportional",
    _proportion_fits,
    Pattern(r"#1 \propto #2 \text{ as a function of } #3", parts=sides_and_variable, read=Proportional),
    closed=False,
)
