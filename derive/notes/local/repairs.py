"""Looks for a theorem one slip away from a step that fails, and for the readings that would excuse the step instead."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from derive.notes.local import slips as usual
from derive.notes.local.conventions import has_two_readings
from derive.notes.local.expressions import INDICES, Expr, number
from derive.notes.local.facts import Fact, is_definable, is_log_of_function
from derive.notes.local.fitting import fitted_kinds, stated_sizes
from derive.notes.local.kinds import ARRAY_SIGNS, COLUMN, FIRM, MATRIX, SCALAR
from derive.notes.local.numerals import corrected, is_rounded
from derive.notes.local.proving import Attempt, Proof, Prover, attempt
from derive.notes.local.randomness import is_about_chance
from derive.notes.local.roles import is_vague
from derive.notes.local.sieve import Sieve
from derive.notes.local.slips import Change, Letters, Slip, changes
from derive.notes.local.sufficient import sufficient
from derive.notes.local.unfolding import ORDERS, Problem, core

MAX_SLIPS = 120  # that are worked out in one problem
FEW_SLIPS = 25  # in one that is seldom mended
MAX_TRANSPOSES = 40
MAX_SEARCHES = 4  # problems in which the slips of one step are tried
MAX_PROVED = 4  # slips that pass the example, and are given to the kernel
MAX_APART = 2  # letters on one side only: with more, the step uses a fact that is not known
MAX_UNSHARED = 5  # the same, counting each accent and subscript, and what hypotheses are about
MAX_OTHERS = 5  # letters that may have been meant
NEARBY = 14  # formulas, in one section
SHORTEST = 5  # parts: a shorter statement is a condition


class Excuse(NamedTuple):
    cause: str
    matrices: Sequence[Expr] = ()


class Repairer:
    def __init__(self, prover: Prover, goal: Expr, left_too: bool) -> None:
        """`left_too` if the left side has not been checked by the step before."""
        self.prover, self.goal, self.left_too = prover, goal, left_too
        self.failed = [each for each in prover.tried if each.fails]
        self.holds_on_an_example = any(each.fails is False and not each.reading.pointwise for each in prover.tried)
        self.only_transposes = False
        self.excuse: Excuse | None = None

    @cached_property
    def sufficient(self) -> dict[str, Expr]:
        return {each.key: each for each in sufficient(self.goal) if each.op == "relation"}

    def repair(self, kinds: Mapping[str, int], otherwise: Expr | None) -> Slip | None:
        """`otherwise` is the step's other reading."""
        prover = self.prover
        slip = self.of_value(kinds)
        if slip:
            self.excuse = self.excused(kinds)
        else:
            slip = self.of_stated_shapes(kinds)
        if not slip and any(not (each.lossy or each.reading.pointwise) for each in self.failed):
            self.excuse = Excuse("it may need a hypothesis: it fails on an example, and has no usual slip")
        if slip and otherwise and (found := prover.kinds(otherwise)) and prover.prove(otherwise, found):
            self.excuse = Excuse("it holds if an operator or a sign reaches otherwise")
        return None if self.excuse else slip

    def of_stated_shapes(self, kinds: Mapping[str, int]) -> Slip | None:
        return self.of_shapes(self.goal, kinds) if self.prover.goes_against_sizes(self.goal, kinds) else None

    def of_shapes(self, faulty: Expr, kinds: Mapping[str, int] | None = None) -> Slip | None:
        """One transpose, or the size of an I, that makes the shapes fit: best if the step is then proved."""
        prover, fitting = self.prover, []
        likeliest = {atom.key: prover.evidence.costs(atom, True, prover.at).index(0) for atom in faulty.atoms}
        sizes = [size for each in stated_sizes([faulty], prover.evidence, prover.at).values() for size in each]
        for change in islice(changes(faulty, Letters(kinds or likeliest, sizes), only=usual.SHAPES), MAX_TRANSPOSES):
            slip = change.made_in(faulty)
            found = fitted_kinds([slip.whole], prover.evidence, prover.at, kinds or {}, tries=4)
            if found and not prover.goes_against_sizes(slip.whole, found):
                fitting.append((slip, found))
        for slip, found in fitting[:MAX_PROVED] if faulty is self.goal else ():
            if not (slip.kind == usual.ORDER and _is_idle(slip)) and prover.prove(slip.whole, found):
                return slip
        return next((slip._replace(kind=usual.SHAPES) for slip, _ in fitting if self.is_plain(slip, faulty)), None)

    def is_plain(self, slip: Slip, faulty: Expr) -> bool:
        """Whether shapes alone show it. A vector may be a row, and a size stated long ago may have another name."""
        evidence, at, before = self.prover.evidence, self.prover.at, slip.before
        if slip.kind == usual.DEGREES:
            return any(evidence.has(atom, "sized", at, NEARBY) for atom in faulty.atoms)
        left = faulty.args[0]
        if left.op == "transpose" and left.args[0].key in faulty.args[-1].keys:
            return False  # X′ = XU brings in a second X
        if before.op == "transpose" == before.args[0].op:
            return False  # a second derivative
        if before.op == "name" and evidence.costs(before, True, at)[COLUMN] == 0:
            once = sum(atom.key == before.key for atom in faulty.atoms) == 1
            return not once or evidence.has(before, "transposed", at, NEARBY)
        return before.op != "mul" or slip.after.op == "transpose"

    def of_value(self, kinds: Mapping[str, int]) -> Slip | None:
        goal, inner = self.goal, core(self.goal)[0]
        if goal.op == "relation" and not goal.atoms and (value := corrected(goal)):
            slip = Slip(goal.with_arg(1, value), goal.args[1], value, usual.NUMBER)
            return slip if self.prover.prove(slip.whole, kinds) else None
        if is_rounded(goal) or is_vague(inner) or goal.text in ("approx", "ne") or len(goal.parts) < SHORTEST:
            return None
        rearranged = any(fact.statement.text in ORDERS for fact in self.prover.unfolder.nearby)
        if (goal.text in ORDERS and not rearranged) or not (goal.atoms or "block" in goal.ops):
            return None
        goals = {**self.sufficient, inner.key: inner, goal.key: goal}.values()
        searches = islice((found for each in goals for found in self.failures(each, kinds)), MAX_SEARCHES)
        passing = (pair for search in searches for pair in self.passing(*search, kinds))
        for slip, reading in islice(_distinct(passing), MAX_PROVED):
            found = self.prover.kinds(slip.whole, reading)
            proof = None if found is None else self.prover.prove(slip.whole, found)
            if proof and any(has_two_readings(fact.statement) for fact in proof.facts):
                self.excuse = Excuse("it may hold if the parameters of a law are read the other way")
            elif proof and not self.is_restated(proof, slip):
                return slip._replace(whole=_with(goal, slip))
        return None

    def failures(self, goal: Expr, kinds: Mapping[str, int]) -> Iterator[tuple[Expr, Attempt, list[Expr]]]:
        """The attempts in which it comes nearest to holding, each with the letter that nothing cancels, if any."""
        hypotheses = goal is self.goal or not (core(self.goal)[1] or self.goal.args[0].text == "binds")
        problems = self.prover.unfoldings(goal, hypotheses)
        near = {
            (each.goal.key, bool(each.hypotheses)): (_apart(each), self.prover.lone(each), each) for each in problems
        }.values()
        for apart, lone, problem in sorted(near, key=lambda each: (each[0], len(each[1]), _unshared(each[2])))[:3]:
            is_near = apart <= MAX_APART and len(lone) < 2 and _unshared(problem) <= MAX_UNSHARED
            for each in self.prover.attempts(problem, kinds) if is_near else ():
                tried = (old for old in self.failed if old.goal is each.goal and old.hypotheses == each.hypotheses)
                if (failing := next(tried, each)).fails:
                    yield goal, failing, lone

    def passing(
        self, goal: Expr, failing: Attempt, lone: list[Expr], kinds: Mapping[str, int]
    ) -> Iterator[tuple[Slip, Mapping[str, int]]]:
        """The slips after which it holds on the example."""
        problem, reading = failing.problem, failing.reading
        counts = Counter(atom.key for each in problem.statements for atom in each.atoms)
        parts = [part for each in problem.statements for part in each.parts]
        limits = [limit for part in parts if part.op == "sum" for limit in part.args[2:]]
        limits += [size for part in parts if part.op == "identity" for size in part.args]
        sources = (goal, problem.goal, *limits, *(size for sizes in reading.sizes.values() for size in sizes))
        names = {atom.key: atom for each in sources for atom in each.atoms if atom.key != "pi"}
        reading.kinds = {**dict.fromkeys(names, SCALAR), **kinds, **reading.kinds}
        sides = [{part.key for part in side.parts if len(part.parts) > 3} for side in goal.args[:2]]
        rarest = sorted(names.values(), key=lambda atom: counts[atom.key] or MAX_SLIPS)
        others = [*rarest[:MAX_OTHERS], *(each for each in rarest[MAX_OTHERS:] if each.key in usual.SIZES)]
        indices = {each.key: each for atom in goal.atoms for each in atom.args if each.key in INDICES}
        # Sides that have the same free indices need none changed, except under a double sum.
        loose = (goal.args[0].letters ^ goal.args[-1].letters) & INDICES and not is_about_chance(self.goal)
        loose = loose or _has_double_sum(goal)
        letters = Letters(
            reading.kinds, others, frozenset(sides[0] & sides[-1]), list(indices.values()) if loose else []
        )
        blind = failing.lossy and not reading.pointwise
        likely = (each for each in changes(goal, letters) if self.is_likely(each, goal, blind, lone))
        sieve, in_order = Sieve(goal, failing), sorted(islice(likely, 3 * MAX_SLIPS), key=_adds_to_it)
        possible = (each for each in in_order if not sieve.rules_out(each))
        seldom = failing.lossy or _apart(problem) >= MAX_APART
        made = (each.made_in(goal) for each in islice(possible, FEW_SLIPS if seldom else MAX_SLIPS))
        unsettled = []  # no example shows two logarithms to be equal
        for slip in (each for each in made if not _is_idle(each)):
            if (breaks := sieve.breaks(slip)) is False:
                yield slip, reading.kinds
            unsettled += [slip] * (breaks is None)
        yield from ((slip, reading.kinds) for slip in unsettled[:2])

    def is_likely(self, slip: Change, goal: Expr, blind: bool, lone: list[Expr]) -> bool:
        """`blind` if a part of the step was made opaque, so that any letter may be hidden in it."""
        if goal.key in self.sufficient and slip.before not in self.goal.walk():
            return False  # it could not be shown where it stands
        if self.only_transposes and slip.kind != usual.TRANSPOSE:
            return False
        if slip.kind == usual.LETTER and slip.before.text == slip.after.text and is_about_chance(self.goal):
            return slip.before.text in usual.SIZES and not blind  # the members of a sample may share their moments
        if slip.kind == usual.INDEX and any(slip.before in part.parts for part in goal.parts if part.op == "moment"):
            return not _has_double_sum(goal)
        subject = self.goal.args[0]
        if slip.kind == usual.LETTER and subject.op == "moment" and slip.before is subject.args[0] and self.left_too:
            return False  # it is what the step is about
        left, changed = goal.args[0], slip.before.keys ^ slip.after.keys
        if slip.scale and slip.after.op == "div" and any(each.key == slip.scale[1].key for each in slip.before.factors):
            return False  # the same as to leave the factor out
        if (lone and lone[0].key not in changed) or (not self.left_too and slip.before in left.parts):
            return False
        named = left is self.goal.args[0] and is_definable(left) and not is_log_of_function(left)
        counted = (
            changed <= usual.SIZES
            and slip.kind == usual.FACTOR
            and len(goal.args[-1].terms) > 1
            and slip.before is not goal.args[-1]
        )
        if changed and (left.key in slip.after.keys or (named and not counted)):
            return False  # the name is more likely given a new meaning
        return not (blind and slip.kind in (usual.LETTER, usual.DEGREES, usual.INDEX))

    def is_restated(self, proof: Proof, slip: Slip) -> bool:
        """A line that copies another but for one change means that change, unless it only puts a definition in."""
        copied = all(fact.defines is None or fact.defines.key == self.goal.args[0].key for fact in proof.facts)
        whole = core(self.goal)[0].key == self.goal.key
        if "limit" in self.goal.ops and proof.facts[1:]:
            return False
        return proof.trivial and (not proof.facts or (copied and whole and slip.kind != usual.TRANSPOSE))

    def excused(self, kinds: Mapping[str, int]) -> Excuse | None:
        """A reasonable reading under which it may hold as it stands."""
        means = {f"bar:{atom.text}" for atom in self.goal.atoms}
        centred = self.goal.rewritten(lambda part: number(0) if part.text in means else None)
        dropped = sum(any(atom.text in means for atom in side.atoms) for side in self.goal.args[:2]) == 1
        if dropped and self.prover.prove(centred, kinds):
            return Excuse("it holds if the data are centred")
        others = (each for failing in self.failed[-6:] for each in self.other_readings(failing))
        return next((excuse for found, excuse in others if found and (found.proof() or found.fails is False)), None)

    def other_readings(self, failing: Attempt) -> Iterator[tuple[Attempt | None, Excuse]]:
        evidence, at, problem, reading = self.prover.evidence, self.prover.at, failing.problem, failing.reading
        arrays = {atom.key: atom for atom in problem.goal.atoms if reading.kinds[atom.key] != SCALAR}
        if not arrays:
            return
        # An author who never transposes a matrix may know it to be symmetric.
        plain = [
            each
            for key, each in arrays.items()
            if reading.kinds[key] == MATRIX and not evidence.has(each, "transposed", at)
        ]
        symmetric = [(Fact(each, 0), each) for each in (Expr("property", [atom], "symmetric") for atom in plain)]
        found = attempt(replace(problem, hypotheses=[*problem.hypotheses, *symmetric]), reading)
        square = [
            atom
            for atom in plain
            if found and any(fact.statement.args == (atom,) for fact in found.hypotheses.values())
        ]
        yield found, Excuse("it may hold if a matrix is symmetric", square)
        numbers = {
            key: SCALAR
            for key, atom in arrays.items()
            if evidence.costs(atom, True, at)[SCALAR] < FIRM / 2
            or not (problem.goal.ops & ARRAY_SIGNS or atom.bold or not atom.args)
        }
        yield (
            attempt(problem, replace(reading, kinds={**reading.kinds, **numbers})),
            Excuse("it may hold if its letters are numbers"),
        )
        yield (
            attempt(problem, replace(reading, across=True)),
            Excuse("it may hold if rows and columns are laid out the other way"),
        )


def _has_double_sum(goal: Expr) -> bool:
    return any(part.op == "sum" and part.args[0].op == "sum" for part in goal.parts)


def _adds_to_it(slip: Change) -> bool:
    """What is written is wrong more often than something is left out, and there are fewer ways for it to be."""
    return len(slip.after.parts) > len(slip.before.parts) + 1 and slip.kind in (usual.FACTOR, usual.LETTER)


def _distinct(passing: Iterator[tuple[Slip, Mapping[str, int]]]) -> Iterator[tuple[Slip, Mapping[str, int]]]:
    seen: set[str] = set()
    for slip, kinds in passing:
        if slip.whole.key not in seen:
            seen.add(slip.whole.key)
            yield slip, kinds


def _with(goal: Expr, slip: Slip) -> Expr:
    if slip.kind == usual.RELATION:
        return slip.whole
    return slip.after if goal is slip.before else goal.with_args([_with(arg, slip) for arg in goal.args])


def _apart(problem: Problem) -> int:
    """How many letters are on one side only, with nothing known of them."""
    if problem.goal.op == "all" or "derivative" in problem.goal.ops:
        return 0
    known = {atom.letter.lower() for _, statement in problem.hypotheses for atom in statement.atoms}
    left, right = ({atom.letter.lower() or atom.key for atom in side.atoms} for side in problem.goal.args[:2])
    return len((left ^ right) - known)


def _unshared(problem: Problem) -> int:
    sides = problem.goal.args[:2]
    return len(sides[0].keys ^ sides[-1].keys)


def _is_idle(slip: Slip) -> bool:
    """Whether the repaired step would say nothing, so that the step as written more likely uses an unread fact."""
    if slip.whole.op != "relation":
        return False
    left, right = slip.whole.args[:2]
    alike = (
        sorted(atom.key for atom in left.atoms) == sorted(atom.key for atom in right.atoms) and left.ops == right.ops
    )
    return left.key == right.key or (
        alike and slip.before.keys != slip.after.keys and not left.ops & {"sum", "integral"}
    )
