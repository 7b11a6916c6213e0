"""Making an instance meet what is assumed given something: one symbol is shifted, or gets new noise."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from derive.refute.chance.atoms import Supply, finite, normal
from derive.refute.chance.conditioning import few_outcomes, indicator, put
from derive.refute.chance.laws import LAW_VALUES
from derive.refute.evaluate import Environment
from derive.refute.forms import in_order, without_where
from derive.refute.instances import reading
from derive.refute.instances.adjustments import READERS, Adjustment
from derive.refute.logic import Unknown
from derive.refute.numbers import matrices, scalars
from derive.refute.numbers.elimination import squares
from derive.refute.numbers.polynomials import random_roots, total
from derive.refute.numbers.ring import CLOSED, Matrix, Scalar, level
from derive.subjects.kronecker.syntax import vec
from derive.subjects.moments.syntax import E, Var
from derive.terms.nodes import Term, is_zero, number, unwrapped
from derive.terms.statements import Eq, Law, PositiveSemidefinite, Statement

_MOST_CASES = 16
_HALF = scalars.HALF
Target = Callable[[Environment, Supply], Matrix]


class _Given(NamedTuple):
    """A term, and what it is given."""

    term: Term
    given: tuple[Term, ...]

    @property
    def mean(self) -> Term:
        return E(self.term, given=self.given)

    def adjustment(self, turn: int, target: Target, *implied: Statement, heavy: bool = False) -> Adjustment | None:
        known = frozenset().union(*(term.symbols for term in self.given))
        symbols = in_order(self.term.symbols - known, "random") or in_order(self.term.symbols, "random")
        return Adjustment(turn, symbols[-1], self.term, target, implied, heavy) if symbols else None

    def noise(self, env: Environment, supply: Supply) -> Scalar:
        """With mean 0 and variance 1 given anything. With a twist, its skewness depends on what is given."""
        atoms = random_roots([x for value in env.all_values(self.given) for x in matrices.entries(value)])
        coin = next((atom for atom in atoms if atom.kind == "finite"), None)
        if not supply.share or coin is None:
            return finite((1, _HALF), (-1, _HALF))
        return finite((2, Fraction(1, 5)), (-_HALF, Fraction(4, 5))) * (2 * indicator({coin: coin.outcomes[0][0]}) - 1)


def _by_cases(parameters: Matrix, value: Callable[[Matrix], list[Scalar]]) -> list[Scalar]:
    """A mixture, over the few values that the parameters take."""
    cases = few_outcomes(random_roots(matrices.entries(parameters)))
    found = [(indicator(point), [[put(x, point) for x in row] for row in parameters]) for point, _ in cases]
    if len(cases) > _MOST_CASES or any(level(x) > CLOSED for _, there in found for x in matrices.entries(there)):
        raise Unknown
    columns = [[weight * x for x in value(there)] for weight, there in found]
    return [total(list(parts)) for parts in zip(*columns, strict=True)]


def _with_variance(variance: Matrix, noise: Callable[[], Scalar]) -> Matrix:
    size, drawn = len(variance), [noise() for _ in variance]

    def of_constant(value: Matrix) -> list[Scalar]:
        if (parts := squares(value)) is None:
            raise Unknown
        return [
            total([drawn[k] * scalars.root(spread) * column[r] for k, spread, column in parts]) for r in range(size)
        ]

    if any(variance[r][c] != 0 for r in range(size) for c in range(r)):
        return [[x] for x in _by_cases(variance, of_constant)]
    return [[drawn[r] * _root(variance[r][r])] for r in range(size)]


def _root(x: Scalar) -> Scalar:
    if all(atom.kind == "finite" for atom in random_roots([x])):
        return _by_cases([[x]], lambda there: [scalars.root(there[0][0])])[0]
    return scalars.root(x)


def _shifted(subject: _Given, mean: Term, env: Environment, supply: Supply) -> Matrix:
    return env.value(subject.term - subject.mean + mean)


def _spread(subject: _Given, variance: Term, env: Environment, supply: Supply) -> Matrix:
    return matrices.add(
        env.value(subject.mean), _with_variance(env.value(variance), partial(subject.noise, env, supply))
    )


def _renewed(subject: _Given, env: Environment, supply: Supply) -> Matrix:
    return [[x + subject.noise(env, supply) for x in row] for row in env.value(subject.mean)]


def _drawn(subject: _Given, law: Law, env: Environment, supply: Supply) -> Matrix:
    parameters = env.all_values(law.args)
    if (draw := LAW_VALUES[law.op].draw) is None:
        return matrices.add(parameters[0], _with_variance(parameters[1], normal))
    values, mix = [value[0][0] for value in parameters], LAW_VALUES[law.op].mix
    if mix and any(atom.kind != "finite" for atom in random_roots(values)):
        return [[mix(*values)]]
    return [_by_cases([values], lambda there: [draw(supply, *there[0])])]


def _base_of_square(term: Term) -> Term | None:
    term = unwrapped(term)
    if term.op == "power" and term.args[1] is number(2) and term.is_scalar:
        return term.args[0]
    is_square = term.op == "mul" and term.args[1] in (term.args[0].T, *term.args[:1] * term.is_scalar)
    return term.args[0] if is_square and term.args[0].shape[1].number == 1 else None


def _of_moment(moment: Term, value: Term) -> Adjustment | None:
    subject = _Given(moment.args[0], moment.args[moment.data :])
    term = subject.term
    if moment.op != "mean_given":
        if moment.args[moment.data - 1] is not term:
            return subject.adjustment(1, partial(_renewed, subject)) if is_zero(value) else None
        return subject.adjustment(2, partial(_spread, subject, value), *[Eq(Var(term), value)] * (not value.random))
    if unwrapped(value) is unwrapped(term):
        return subject.adjustment(1, lambda env, supply: env.value(subject.mean))
    if (base := _base_of_square(term)) is not None:
        subject = subject._replace(term=base)
        variance = value - subject.mean * subject.mean.T
        return subject.adjustment(2, partial(_spread, subject, variance), Eq(E(term - value), 0))
    orthogonal = (Eq(E(vec(term - value) * vec(each).T), 0) for each in subject.given)
    return subject.adjustment(1, partial(_shifted, subject, value), Eq(E(term - value), 0), *orthogonal)


def _adjustment(statement: Statement) -> Adjustment | None:
    op, args = (statement := without_where(statement)).op, statement.args
    if op == "conditional":
        subject, heavy = _Given(args[0], args[2:]), LAW_VALUES[args[1].op].heavy_tailed
        return subject.adjustment(0, partial(_drawn, subject, args[1]), heavy=heavy)
    if op == "independent_given":
        subject = _Given(args[statement.data - 1], args[statement.data :])
        return subject.adjustment(0, partial(_renewed, subject))
    sides = [(unwrapped(side), other) for side, other in (args, args[::-1])] if op == "eq" else []
    moments = [(side, other) for side, other in sides if side.op in ("mean_given", "var_given", "cov_given")]
    return _of_moment(*max(moments, key=lambda pair: len(pair[0].args))) if moments else None


def _note(notes: reading.Reading, equation: Statement, moment: Term, other: Term) -> None:
    notes.about_laws.add(equation)


def _variance_is_semidefinite(statement: Statement, moment: Term) -> Iterator[Statement]:
    if statement.op == "eq" and (moment.op != "mean_given" or _base_of_square(moment.args[0]) is not None):
        yield from (PositiveSemidefinite(side) for side in statement.args if len(set(moment.args[: moment.data])) == 1)


READERS.append(_adjustment)
reading.EQUATED.update(dict.fromkeys(("mean_given", "var_given", "cov_given"), _note))
reading.CONSEQUENCES.update(dict.fromkeys(("mean_given", "var_given", "cov_given"), _variance_is_semidefinite))
