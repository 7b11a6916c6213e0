"""The truth of a limit on a population."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from derive.refute.chance.laws import LAW_VALUES
from derive.refute.chance.moments import covariances, expectation
from derive.refute.describe import show_matrix
from derive.refute.judge import Failure, Verdict, cases, together
from derive.refute.logic import Undefined, Unknown
from derive.refute.numbers import matrices
from derive.refute.numbers.polynomials import random_roots
from derive.refute.numbers.ring import Matrix
from derive.subjects.laws.values import parameters_of
from derive.subjects.limits.refuting.asymptotic import BARELY_SMALL, STEADY, Rate, TooRough
from derive.subjects.limits.refuting.evaluation import AtEverySize
from derive.subjects.limits.refuting.population import Population
from derive.terms.registry import LAWS
from derive.terms.statements import Law, Statement

LENGTHS = (2, 3, 5)


def precisely(population: Population, work: Callable[[AtEverySize], Verdict]) -> Verdict:
    """With series as long as it takes."""
    for length in LENGTHS:
        try:
            return work(AtEverySize.of(population, length))
        except TooRough:
            continue
        except Unknown:
            break
    return None


def judge_limit(statement: Statement, population: Population) -> Verdict:
    """Raises Undefined if a term fails to exist with a probability that does not tend to 0."""

    def work(env: AtEverySize) -> Verdict:
        found = [_at_one_index(statement, inner) for inner in cases(statement, env)]  # type: ignore[arg-type]
        return together(partial(lambda each: each, verdict) for verdict in found)

    return precisely(population, work)


def _largest(value: Matrix, env: AtEverySize) -> Rate | None:
    """The order of what does not tend to 0."""
    found, doubt = [], None
    for x in matrices.entries(value):
        try:
            found.append(env.sums.of_n({}).like(x).leading(STEADY))
        except Unknown as unknown:
            doubt = unknown
    rates = [each[0] for each in found if each]
    if doubt is not None and not rates:
        raise doubt
    return max(rates, default=None)


def _steady_part(value: Matrix, env: AtEverySize) -> Matrix:
    series = [[env.sums.of_n({}).like(x) for x in row] for row in value]
    if any(x.rest is not None and x.rest >= STEADY for x in matrices.entries(series)):
        raise TooRough
    return [[x.terms.get(STEADY, 0) for x in row] for row in series]


def _growth(value: Matrix, env: AtEverySize) -> Rate | None:
    """The order of what is not bounded."""
    barely = (0, -BARELY_SMALL[1])
    found = [env.sums.of_n({}).like(x).leading(barely) for x in matrices.entries(value)]
    return max((each[0] for each in found if each), default=None)


def _at_one_index(statement: Statement, env: AtEverySize) -> Verdict:
    term, _, *targets = statement.args
    target = targets[0] if targets else None
    wanted = parameters_of(target, env) if isinstance(target, Law) else env.all_values(targets)
    value = env.value(term)
    if (rate := _growth(value, env)) is not None:
        return Failure(statement, env, lambda: f"it grows like {_as_power(rate, str(statement.args[1]))}")
    if target is None:
        return True
    limit = _steady_part(value, env)
    if not isinstance(target, Law):
        if _largest(matrices.subtract(limit, wanted[0]), env) is None:
            return True
        return Failure(statement, env, lambda: f"{_limit_in_words(limit, env)}{_unlike(wanted[0])}")
    if env.population.parity is not None and term.random:
        raise Unknown
    if not callable(found := LAW_VALUES[target.op].finding(limit, wanted)):
        return found
    return Failure(statement, env, lambda: f"{_limit_in_words(limit, env)}, {_other_law(target, wanted, found())}")


def _other_law(law: Law, parameters: list[Matrix], why: str) -> str:
    word = getattr(LAWS[law.op].notation, "word", law.op)
    is_evident = why.startswith(("its mean is", "its variance is"))
    return f"not {word}({', '.join(map(_shown, parameters))})" + ("" if is_evident else f", since {why}")


def _as_power(rate: Rate, n: str) -> str:
    factors = zip((n, f"log {n}"), rate, strict=True)
    return " ".join(x if k == 1 else f"√{x}" if 2 * k == 1 else f"({x})^({k})" for x, k in factors if k)


def _shown(value: Matrix) -> str:
    return show_matrix(value, len(value) == len(value[0]) == 1)


def _unlike(target: Matrix) -> str:
    return "" if random_roots(matrices.entries(target)) else f", not {_shown(target)}"


def _limit_in_words(limit: Matrix, env: AtEverySize) -> str:
    xs = matrices.entries(limit)
    if not (roots := random_roots(xs)):
        return f"it tends to {_shown(limit)}"
    if env.population.parity is not None and roots == env.population.parity.atoms:
        return "it swings between two values"
    with suppress(Undefined, Unknown):
        moments = _shown([[expectation(x)] for x in xs]), _shown(covariances(xs, xs))
        if all(atom.kind == "normal" for atom in roots) and all(
            x.is_plain and x.degree == 1 for x in xs if random_roots([x])
        ):
            return "it tends in law to N({}, {})".format(*moments)
        return "it tends to a law with mean {} and variance {}".format(*moments)
    return "it stays random"
