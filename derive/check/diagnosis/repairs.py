"""What would repair a failed step. The refuter weeds out candidates; none is suggested unless the kernel proves it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice
from typing import NamedTuple

from derive.check.diagnosis.degenerate import warnings_on_step
from derive.check.diagnosis.moments import exogeneity, moment_conditions
from derive.check.diagnosis.sequences import right_limit, same_target, usual_for_limits
from derive.check.diagnosis.slips import Slip, slips
from derive.check.limits import within_limits
from derive.check.outcome import Repair
from derive.check.scope import Scope
from derive.refute.attack import Counterexample, attack, is_false_somewhere, witness
from derive.refute.judge import holds
from derive.refute.logic import allowance
from derive.subjects.laws.syntax import IID, Dist, Independent, Normal
from derive.subjects.limits.syntax import LIMITS
from derive.subjects.logic.premises import vacuities
from derive.subjects.moments.syntax import E, Var
from derive.terms.errors import UsageError
from derive.terms.families import general
from derive.terms.nodes import Term, size_term, walk
from derive.terms.statements import (
    RELATIONS,
    Eq,
    FullColumnRank,
    FullRowRank,
    Gt,
    Invertible,
    Ne,
    PositiveDefinite,
    Statement,
    Symmetric,
)

# Diagnosis is a courtesy, so each part of it is counted.
MAX_NODES = 300
MAX_SLIPS = 80
MAX_SLIPS_ATTACKED = 10
MAX_SLIPS_PROVED = 3
MAX_HYPOTHESES = 6
_AT_A_GLANCE = 600  # a right repair is often proved for less than it takes to attack it
_QUICK_PROOF = 10_000
_QUICK_ATTACK = 10_000
_ONE_EVALUATION = 20_000
_LONGEST_SUGGESTION = 200


class Advice(NamedTuple):
    words: str
    repair: Repair | None = None


def diagnosis(scope: Scope, statement: Statement, found: Counterexample | None) -> list[Advice]:
    if sum(1 for _ in islice(walk(statement, unfold=True), MAX_NODES + 1)) > MAX_NODES:
        return []
    # In a copy, or every later step would carry the terms of all these guesses.
    return within_limits(lambda: list(_advice(scope.fork(), statement, found))) or []


def advice(scope: Scope, statement: Statement, found: Counterexample | None) -> list[str]:
    """The diagnosis in words alone."""
    return [each.words for each in diagnosis(scope, statement, found)]


def _advice(scope: Scope, statement: Statement, found: Counterexample | None) -> Iterator[Advice]:
    exists = not statement.fault and not (found and found.verdict == "invalid")
    # An undecided step has said what is left, and may well be true as it stands: a repair would mislead.
    simple = _simplest_left_side(scope, statement) if exists and found else None
    if simple is not None:
        yield Advice(f"The left side equals {simple}.", _with_right_side(statement, simple))
    right = right_limit(scope, statement) if exists and found and statement.op == "converges" else None
    if right is not None:
        yield Advice(f"The limit is {right.args[2]}.", Repair(right, statement.args[2], right.args[2]))
    near = slips(statement) if (found or statement.fault) and statement.op not in LIMITS else ()
    slip = proved_slip(scope, islice(near, MAX_SLIPS), found)
    if slip and (simple is None or str(slip.statement.args[-1]) != str(simple)):
        yield Advice(f"With {slip}, it is proved: {slip.statement}.", Repair(slip.statement, slip.before, slip.after))
    hypothesis = _missing_hypothesis(scope, statement, found, right) if found else None
    if hypothesis is None and not statement.fault and not (found and exists):
        hypothesis = _first_that_repairs(scope, statement, _missing_moments(scope, statement))
    if hypothesis is not None:
        yield Advice(f"It is proved if you also assume: {hypothesis}.", Repair(statement, assumption=hypothesis))
    if exists:
        yield from map(Advice, warnings_on_step(scope, statement, {}))


def _with_right_side(statement: Statement, simple: Term) -> Repair | None:
    left, right = statement.args
    return Repair(Eq(left, simple), right, simple) if statement.op == "eq" else None


def _simplest_left_side(scope: Scope, statement: Statement) -> Term | None:
    if statement.op not in RELATIONS:
        return None
    simple = scope.simplest(statement.args[0], budget=_QUICK_PROOF)
    if simple is not None:
        left = statement.args[0]
        named = scope.prover.in_names(simple, statement, but=left)
        if str(named) not in map(str, statement.args) and scope.proves(Eq(left, named), budget=_QUICK_PROOF):
            simple = named
    if simple is None or len(text := str(simple)) > _LONGEST_SUGGESTION or text in map(str, statement.args):
        return None
    return simple


def _holds_at(found: Counterexample, statement: Statement) -> bool | None:
    """None if it could not be worked out."""
    with allowance(_ONE_EVALUATION):
        return holds(statement, found.instance.environment())
    return None


def _meant(scope: Scope, guess: Statement) -> Statement | None:
    try:
        return scope.meant(guess)
    except UsageError:
        return None


def proved_slip(scope: Scope, near: Iterable[Slip], found: Counterexample | None) -> Slip | None:
    candidates = (
        (slip, meant)
        for slip in near
        if len(sides := slip.statement.args) != 2 or sides[0] is not sides[1]
        if (meant := _meant(scope, slip.statement)) is not None
    )
    likely = ((slip, meant) for slip, meant in candidates if not found or _holds_at(found, meant) is not False)
    unbroken = (
        slip
        for slip, meant in islice(likely, MAX_SLIPS_ATTACKED)
        if scope.proves(slip.statement, budget=_AT_A_GLANCE)
        or not attack(scope.stage.assumptions, meant, _QUICK_ATTACK)
    )
    return next((s for s in islice(unbroken, MAX_SLIPS_PROVED) if _repairs(scope, s.statement)), None)


def _repairs(scope: Scope, statement: Statement) -> bool:
    """A premise that has become impossible is no repair."""
    return scope.proves_a_guess(statement, _QUICK_PROOF) and all(
        is_false_somewhere(scope.stage.assumptions, vacuity) for vacuity in vacuities(scope.meant(statement))
    )


def _missing_hypothesis(
    scope: Scope, statement: Statement, found: Counterexample, right: Statement | None
) -> Statement | None:
    """`right` is the limit as it should be, if the statement is a wrong one."""
    # One that the counterexample meets cannot help.
    candidates = (
        each
        for each in dict.fromkeys(_usual_hypotheses(statement, scope.assumptions))
        if each is not statement and each not in scope.assumptions and not _holds_at(found, each)
    )
    needed = statement if right is None else same_target(statement, right)
    likely = (each for each in islice(candidates, MAX_HYPOTHESES) if not _is_plainly_not_enough(scope, each, needed))
    return _first_that_repairs(scope, statement, likely)


def _is_plainly_not_enough(scope: Scope, hypothesis: Statement, statement: Statement) -> bool:
    """Most are not, and an example shows it sooner than a search that fails."""
    meant, assumed = _meant(scope, statement), _meant(scope, hypothesis)
    if meant is None or assumed is None or meant.fault or assumed.fault:
        return False
    return scope.is_plainly_false(meant, assumed)


def _missing_moments(scope: Scope, statement: Statement) -> Iterator[Statement]:
    return moment_conditions(statement, lambda term: scope.prover.prove(Eq(term, term), False, _QUICK_PROOF).proved)


def _first_that_repairs(scope: Scope, statement: Statement, candidates: Iterator[Statement]) -> Statement | None:
    for hypothesis in islice(candidates, MAX_HYPOTHESES):
        trial = scope.fork()
        with suppress(UsageError):
            trial.assume(hypothesis, budget=_QUICK_PROOF)
            if _repairs(trial, statement) and witness(trial.stage.assumptions) is not None:
                return hypothesis
    return None


def _usual_hypotheses(statement: Statement, assumptions: Sequence[Statement]) -> Iterator[Statement]:
    """The weaker before the stronger, and those about declared symbols before those about whole terms."""
    if statement.op in LIMITS:
        yield from usual_for_limits(statement, assumptions)
    symbols = sorted(statement.symbols, key=lambda symbol: symbol.serial)
    terms = [node for node in walk(statement, unfold=True) if isinstance(node, Term)]
    partial = {"inv", "div", "log", "sqrt", "power"} & {term.op for term in terms}
    fixed = [general(symbol) for symbol in symbols if symbol.kind == "constant" and not symbol.positive]
    # With Y = Xβ + ε assumed, it is ε that one takes to be normal, with the moments that it was given.
    known = {each.args[0]: each.args[1] for each in assumptions if each.op == "eq"}
    sources = {source for symbol in symbols for source in known.get(symbol, symbol).symbols if source.kind == "random"}
    random = list(map(general, sorted(sources, key=lambda symbol: symbol.serial)))
    squares = [symbol for symbol in fixed if not symbol.is_scalar and symbol.shape[0] is symbol.shape[1]]
    oblong = [symbol for symbol in fixed if symbol not in squares and _is_matrix(symbol)]
    if any(t.op in ("div", "entry") and t.args[1].size is not None and not t.args[1].indices for t in terms):
        yield from (Gt(general(size), 1) for size in symbols[:1] if size.kind == "size")
    yield from map(Symmetric, squares)
    yield from map(FullColumnRank, oblong)
    yield from map(Invertible, squares)
    yield from exogeneity(statement)
    yield from (Independent(u, over=u.indices) for u in random if u.indices)
    yield from (IID(u) for u in random if u.indices and not IID(u).fault)
    columns = [u for u in random if u.shape[1].number == 1]
    yield from (Dist(u, Normal(known.get(E(u), E(u)), known.get(Var(u), Var(u)))) for u in columns)
    yield from (Gt(*map(size_term, matrix.shape)) for matrix in oblong)
    yield from (Independent(u, v) for u, v in combinations(random, 2))
    yield from (Ne(t.args[1], 0) for t in terms if t.op == "div" and t.args[1].symbols)
    inverted = [term.args[0] for term in terms if term.op == "inv"]
    yield from (Ne(each, 0) if each.is_scalar else Invertible(each) for each in inverted)
    yield from (Gt(a, 0) for a in fixed if a.is_scalar and (partial or statement.op != "eq"))
    yield from map(PositiveDefinite, squares)
    yield from map(FullRowRank, oblong)
    yield from (Eq(a * b, b * a) for a, b in combinations(squares, 2) if a.shape == b.shape)


def _is_matrix(symbol: Term) -> bool:
    return all(size.number != 1 for size in symbol.shape)
