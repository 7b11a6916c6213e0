"""The problems that a step may be solved as: on its own, then with more and more of what the notes have stated."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from derive.notes.local.conventions import usual_meaning
from derive.notes.local.expressions import INDICES, Expr, joined, moment, name, relation, shift_of
from derive.notes.local.facts import Fact, Facts, is_definable, is_log_of_function
from derive.notes.local.families import consequences
from derive.notes.local.limits import Limits
from derive.notes.local.plainer import density_in, plainer
from derive.notes.local.randomness import conditions_in, is_about_chance
from derive.notes.memory.forms import Forms
from derive.notes.memory.questions import Source

MAX_ROUNDS = 4  # of putting definitions in
MAX_HYPOTHESES = 5
MAX_PARTS = 250
_NOISE = ("epsilon", "e", "u", "v", "w", "eta", "nu", "xi")
ORDERS = ("ge", "gt", "le", "lt")


@dataclass
class Problem:
    goal: Expr
    definitions: list[Fact] = field(default_factory=list)
    rounds: list[dict[str, Expr]] = field(default_factory=list)  # what was put for what, in turn
    hypotheses: list[tuple[Fact, Expr]] = field(default_factory=list)
    written: Expr | None = None  # the goal, before anything was put in

    @property
    def statements(self) -> list[Expr]:
        return [self.goal, *(statement for _, statement in self.hypotheses)]

    def unfolded(self, expr: Expr) -> Expr:
        for values in self.rounds:
            expr = _put(expr, values)
        return expr


def _put(expr: Expr, values: dict[str, Expr]) -> Expr:
    """Each key has one of these in it, so what has none is passed over quickly."""
    return expr.rewritten(
        lambda part: values.get(part.key) or (None if any(key in part.key for key in values) else part)
    )


def core(goal: Expr) -> tuple[Expr, bool]:
    """The smallest parts whose equality gives that of the sides, and whether a variable is bound around them."""
    if goal.op != "relation" or goal.text != "eq":
        return goal, False
    (left, right), bound = goal.args, False
    while inner := _differing(left, right):
        bound |= left.op in ("derivative", "at", "integral", "limit") or left.text == "binds"
        left, right = inner
    return goal.with_args((left, right)), bound


def _differing(left: Expr, right: Expr) -> tuple[Expr, Expr] | None:
    if (
        left.key == right.key
        or (left.op, left.text) != (right.op, right.text)
        or left.op in ("name", "opaque", "block")
    ):
        return None
    if left.op == "add":
        shared = Counter(each.key for each in left.args) & Counter(each.key for each in right.args)
        rests = [_without(side.args, shared.copy()) for side in (left, right)]
        return (joined("add", rests[0]), joined("add", rests[1])) if shared and any(rests) else None
    if left.op == "mul":
        ones, others = list(left.args), list(right.args)
        for end in (0, -1):
            while ones[1:] and others[1:] and ones[end].key == others[end].key:
                del ones[end], others[end]
        return (joined("mul", ones), joined("mul", others)) if len(ones) < len(left.args) else None
    pairs = [pair for pair in zip(left.args, right.args, strict=False) if pair[0].key != pair[1].key]
    if len(left.args) != len(right.args) or len(pairs) != 1:
        return None
    one = pairs[0][0]
    value = one in left.args[1:] if left.op == "call" else one is left.args[0] or left.op in ("div", "dot", "apply")
    return pairs[0] if value and left.op not in ("identity", "ones", "number") else None


def _without(terms: tuple[Expr, ...], shared: Counter[str]) -> list[Expr]:
    kept = []
    for term in terms:
        shared[term.key] -= 1
        kept += [term] * (shared[term.key] < 0)
    return kept


def lone_letters(problem: Problem, sizes: frozenset[str]) -> list[Expr]:
    """Atoms that occur once in all, so that nothing could cancel them."""
    goal = problem.goal
    if goal.op != "relation" or goal.text != "eq":
        return []
    counts: Counter[str] = Counter(sizes)
    for part in (part for each in problem.statements for part in each.parts):
        if part.is_atom or part.op == "given":
            counts.update(map(_family, part.atoms))
        else:
            counts.update(_family(atom) for arg in part.args[len(part.operands) :] for atom in arg.atoms)
    terms = [term for side in goal.args for term in side.terms if not _may_vanish(term, problem)]
    return [atom for term in terms for atom in term.atoms if counts[_family(atom)] == 1 and atom.key != "pi"]


def _may_vanish(term: Expr, problem: Problem) -> bool:
    """Whether it could be 0 whatever one of its letters is."""
    spread = any(
        part.op == "moment" and (part.text != "mean" or problem.hypotheses or part.args[-1].args) for part in term.parts
    )
    zeros = (each for _, each in problem.hypotheses if each.args[-1].is_zero and each.keys <= term.keys)
    weighted = any(density_in(part) for part in term.parts if part.op in ("sum", "integral"))
    return spread or weighted or "derivative" in term.ops or any(part.is_zero for part in term.parts) or any(zeros)


def _family(atom: Expr) -> str:
    """x_i may be a part of X, and φ the slope of Φ."""
    return atom.text.lower() if atom.op == "name" else atom.args[0].key.lower() if atom.op == "call" else atom.key


class Unfolder(Source):
    def __init__(self, facts: Facts, nearby: list[Fact]) -> None:
        """`nearby` are the equations just before the step, which are tried ahead of all other hypotheses."""
        self.facts, self.nearby = facts, nearby

    def state(self, topics: Sequence[str], here: object, exact: bool) -> Hashable:
        if exact:
            return None
        stated = [self.facts.hypotheses.index(fact) for fact in self.nearby if fact in self.facts.hypotheses]
        return self.facts.digest(), Forms(placed=False).of(self.nearby), *stated

    def was_just_stated(self, statement: Expr) -> bool:
        return any(fact.statement.key == statement.key for fact in self.facts.hypotheses[-MAX_HYPOTHESES:])

    def problems(self, goal: Expr, hypotheses: bool = True) -> Iterator[Problem]:
        start = self.with_derivatives(Problem(goal))
        yield (first := replace(start, goal=plainer(start.goal)))
        seen: set[tuple[str, ...]] = {(first.goal.key,)}
        for problem in chain(self.stages(start, latest=False), self.stages(start, latest=True)):
            problem, laws = self.with_limits(problem) if "limit" in problem.goal.ops else (problem, [])
            for bearing in _alike_first(self.bearing(problem), problem.goal) if hypotheses else [[]]:
                stated = replace(problem, goal=plainer(problem.goal), hypotheses=[*laws, *bearing])
                if (key := tuple(each.key for each in stated.statements)) not in seen:
                    seen.add(key)
                    yield stated

    def with_limits(self, problem: Problem) -> tuple[Problem, list[tuple[Fact, Expr]]]:
        """And the laws of the letters that it brings in."""
        facts = (each for each in reversed(self.facts.hypotheses) if each.statement.args[0].op == "limit")
        stated = [(each, problem.unfolded(each.statement)) for each in facts if each.statement.text in ("eq", "")]
        limits = Limits(problem.goal, stated)
        parts = {part.key: part for part in problem.goal.parts if part.op == "limit"}
        found = self.with_values(problem, {key: (None, limits.worked_out(part) or part) for key, part in parts.items()})
        return replace(found, definitions=[*found.definitions, *limits.used]), limits.laws

    def stages(self, problem: Problem, latest: bool) -> Iterator[Problem]:
        """First go the names that bring in letters of the goal, then those that only one side has, then the rest."""
        yield replace(problem)
        held = {key for part in problem.goal.parts if part.op in ("derivative", "at") for key in part.keys}
        for turn in range(MAX_ROUNDS):
            goal = problem.goal
            names = {part.key: part for part in goal.parts if is_definable(part) and held.isdisjoint(part.keys)}
            found = {key: meant for key, part in names.items() if (meant := self.meaning(part, problem, latest))}
            one_sided = {
                key: meant
                for key, meant in found.items()
                if not all(key in (part.key for part in side.parts) for side in goal.args[:2])
            }
            related = {
                key: meant
                for key, meant in found.items()
                if meant[1].keys & goal.keys or (is_about_chance(goal) and self.has_noise(meant[1]))
            }
            best = {key: meant for key, meant in one_sided.items() if key in related} or one_sided or related
            best = best or (found if not turn or len(goal.keys) < 4 else {})
            best = _outermost(
                {key: meant for key, meant in best.items() if not _lags_another(names[key], goal)} or best
            )
            for chosen in [*({key: best[key]} for key in best if len(best) == 2), best] if best else ():
                following = self.with_values(problem, chosen)
                if len(following.goal.parts) > MAX_PARTS:
                    return
                yield following
            if not best:
                return
            problem = following

    def has_noise(self, body: Expr) -> bool:
        """Whether a moment of it may be known."""
        known = (fact.statement.args[0].keys for fact in self.facts.hypotheses if is_about_chance(fact.statement))
        return any(keys & body.keys for keys in known)

    def with_values(self, problem: Problem, chosen: dict[str, tuple[Fact | None, Expr]]) -> Problem:
        values = {key: body for key, (_, body) in chosen.items()}
        facts = [fact for fact, _ in chosen.values() if fact]
        definitions, rounds = [*problem.definitions, *facts], [*problem.rounds, values]
        return Problem(_put(problem.goal, values), definitions, rounds, written=problem.written or problem.goal)

    def meaning(self, part: Expr, problem: Problem, latest: bool) -> tuple[Fact | None, Expr] | None:
        done = {key for values in problem.rounds for key in values}
        for fact, values in _meant_here(list(self.facts.meanings(part)), problem.goal):
            bodies = [each.substituted(values) for each in fact.bodies]
            body = (
                bodies[-1]
                if latest
                else max(bodies, key=lambda each: 2 * len(each.keys & problem.goal.keys) - len(each.keys))
            )
            body = _with_own_indices(body, part, problem.goal)
            body = problem.unfolded(body)
            circular = part.key in done or any(each.key == part.key for each in body.parts)
            listed = body.op == "opaque" and body.text.startswith(("group", "matrix"))
            return None if circular or listed or _only_lists_entries(body) else (fact, body)
        usual = usual_meaning(part, problem.goal, self.facts.sample_sizes)
        return (None, usual) if usual else self.entry_of_definition(part, done)

    def entry_of_definition(self, part: Expr, done: set[str]) -> tuple[Fact, Expr] | None:
        """e_i, where e is a sum of columns."""
        if part.op != "name" or len(part.args) != 1 or part.args[0].key not in INDICES:
            return None
        fact = self.facts.definition(name(part.text))
        body = fact.bodies[0] if fact and fact.bodies else part
        is_sum = body.op == "add" and body.ops <= {"add", "neg", "name"} and not any(each.args for each in body.atoms)
        if not (fact and is_sum):
            return None
        entries = body.rewritten(lambda each: name(each.text, *part.args) if each.is_atom else None)
        return (fact, entries) if done.isdisjoint(entries.keys) else None

    def with_derivatives(self, problem: Problem) -> Problem:
        """What is differentiated is written out, as far as is needed to show the variable."""
        for _ in range(MAX_ROUNDS if "derivative" in problem.goal.ops else 0):
            found = {
                part.key: meant
                for part in problem.goal.parts
                if part.op == "derivative" and (meant := self.written_out(part))
            }
            if not found:
                break
            problem = self.with_values(problem, found)
        return problem

    def written_out(self, derivative: Expr) -> tuple[Fact | None, Expr] | None:
        variables, body = list[Expr](), derivative
        while body.op == "derivative":
            body, variables = body.args[0], [body.args[1], *variables]
        if body.is_atom and (fact := self.facts.function(body)) and fact.defines:
            parameters = fact.defines.args[1:]
            values = body.args[1:] if body.op == "call" else parameters
            wanted = {key for each in variables for key in each.keys}
            moved = [(old, new) for old, new in zip(parameters, values, strict=False) if old.key != new.key]
            if len(values) == len(parameters) and not any(wanted & new.letters for _, new in moved):
                found = _differentiated(_plainest(fact.bodies, variables), variables, parameters)
                for old, new in moved:
                    found = Expr("at", (found, old, new))
                return fact, found
        shown = any(each.keys & body.keys for each in variables)
        for atom in (*filter(is_log_of_function, body.parts), *body.atoms):
            is_function = atom.op != "name" or (len(atom.letter) > 2 and atom.letter.isupper())
            for fact, put in (
                self.facts.meanings(atom) if is_function or not shown or self.varies(atom, variables) else ()
            ):
                best = _plainest(fact.bodies, variables)
                if not any(atom.key in each.keys for each in (best, *variables)):
                    return fact, _put(derivative, {atom.key: best.substituted(put)})
        return None

    def varies(self, letter: Expr, variables: list[Expr], depth: int = MAX_ROUNDS) -> bool:
        """Whether it was defined by the variables. Data do not vary, though their model has the parameters."""
        wanted = {atom.text for each in variables for atom in each.atoms}
        for fact, _ in islice(self.facts.meanings(letter), int(depth > 0)):
            body = fact.bodies[0]
            is_data = letter.text in ("y", "Y") or any(term.letter in _NOISE for term in body.terms[1:])
            named = any(part.op == "name" and part.text in wanted for part in body.walk())
            return not is_data and (named or any(self.varies(each, variables, depth - 1) for each in body.atoms))
        return False

    def bearing(self, problem: Problem) -> list[tuple[Fact, Expr]]:
        """The latest hypotheses about the letters of the goal. One about a moment replaces those before it."""
        goal = problem.goal
        keys = goal.keys.union(*problem.rounds)
        found: list[tuple[Fact, Expr]] = []
        covered: set[str] = set()
        room = MAX_HYPOTHESES
        for fact, stated in self.offered(goal):
            if keys.isdisjoint(stated.keys) or "limit" in stated.ops or (room <= 0 and stated.op != "property"):
                continue
            if fact.checked and fact.rests_on and fact.rests_on.issubset(problem.definitions):
                continue  # it says nothing, now that those are put in
            stated = _mean_of(stated) if _aspects(stated) & covered else stated
            statement, settles = plainer(problem.unfolded(_solved(stated))), _aspects(stated)
            if covered.isdisjoint(settles) and (fact in self.nearby or _bears_on(statement, goal)):
                room -= statement.op != "property" and all(fact is not each for each, _ in found)
                found.append((fact, statement))
                covered |= set() if fact.checked and not fact.rests_on else settles
        return found

    def offered(self, goal: Expr) -> Iterator[tuple[Fact, Expr]]:
        hypotheses, chance = self.facts.hypotheses[::-1], is_about_chance(goal)
        samples = [each.statement for each in hypotheses if each.statement.op == "independent"] if chance else []
        for fact in (*self.nearby, *hypotheses):
            yield fact, fact.statement
            if chance:
                yield from ((fact, each) for each in consequences(fact.statement, goal, samples))


def _solved(statement: Expr) -> Expr:
    """Ω⁻¹ = P′P as an equation for Ω, of which an example is easily found."""
    for side, value in (statement.args, statement.args[::-1]) if statement.text == "eq" else ():
        if side.op == "inv" and side.args[0].op == "name" and value.atoms and side.keys.isdisjoint(value.keys):
            return statement.with_args((side.args[0], Expr("inv", [value])))
    return statement


def _alike_first(hypotheses: list[tuple[Fact, Expr]], goal: Expr) -> list[list[tuple[Fact, Expr]]]:
    """If all is given X, X is as good as fixed, which is far easier. One stray moment would make it random."""
    asked = conditions_in(goal)
    alike = [each for each in hypotheses if each[1].op == "dist" or conditions_in(each[1]) <= asked]
    return [alike, hypotheses] if len(asked) == 1 and any(asked) and alike else [hypotheses]


def _meant_here(meanings: list[tuple[Fact, dict[str, Expr]]], goal: Expr) -> list[tuple[Fact, dict[str, Expr]]]:
    """The latest; but notes go back to an earlier model without a word, and then the step has all its letters."""
    if not meanings or any(len(body.keys & goal.keys) > 1 or len(body.keys) < 3 for body in meanings[0][0].bodies):
        return meanings[:1]
    earlier = (each for each in meanings[1:] if 2 < len(keys := each[0].bodies[0].keys) == len(keys & goal.keys))
    return [next(earlier, meanings[0])]


def _only_lists_entries(body: Expr) -> bool:
    """(x_1, …, x_n) says no more than x does."""
    stacks = [part for part in body.parts if part.op == "stack"]
    return len(stacks) == len(body.atoms) == 1 and body.ops <= {"stack", "block", "row", "transpose", "name"}


def _lags_another(part: Expr, goal: Expr) -> bool:
    """x_{t-2} waits while x_t is written out, which may lead back to it."""
    own = shift_of(part.args[-1]) if part.op == "name" and part.args else None
    others = (shift_of(atom.args[-1]) for atom in goal.atoms if own and atom.text == part.text and atom.args)
    return any(own and each and each[1] > own[1] for each in others)


def _outermost(meanings: dict[str, tuple[Fact | None, Expr]]) -> dict[str, tuple[Fact | None, Expr]]:
    """A name that another's definition brings in waits for it, so that it is written out everywhere at once."""
    brought = {part.key for _, body in meanings.values() for part in body.parts}
    return {key: meant for key, meant in meanings.items() if key not in brought} or meanings


def _with_own_indices(body: Expr, name_of_it: Expr, goal: Expr) -> Expr:
    """A sum that is put under another over the same letter runs over a new one."""
    around = [part for part in goal.parts if part.op == "sum" and name_of_it.keys <= part.keys]
    taken = {part.args[1].key for part in around}
    spare = name(min(INDICES - taken - goal.letters - body.letters, default="#"))

    def renamed(part: Expr) -> Expr | None:
        if part.op != "sum" or part.args[1].key not in taken:
            return None
        return part.with_args((part.args[0].substituted({part.args[1].key: spare}), spare, *part.args[2:]))

    return body.rewritten(renamed) if taken else body


def _mean_of(statement: Expr) -> Expr:
    """What is left of a normal law once its variance has been replaced."""
    if statement.op != "dist" or statement.args[1].text != "normal":
        return statement
    term, law, given = statement.args
    return relation("eq", moment("mean", term, given=given), law.args[0])


def _plainest(bodies: list[Expr], variables: list[Expr]) -> Expr:
    """One with no unknown function in it, that shows the variables, and has no sum if that can be had."""

    def faults(body: Expr) -> tuple[bool, ...]:
        hidden = all(each.letters.isdisjoint(body.letters) for each in variables)
        return any(atom.op != "name" for atom in body.atoms), hidden, len(body.atoms) < 2, "sum" in body.ops

    return min(bodies, key=faults)


def _differentiated(body: Expr, variables: list[Expr], parameters: tuple[Expr, ...]) -> Expr:
    """A ∇ with no subscript is in all the parameters."""
    if variables[0].key != "nabla":
        for variable in variables:
            body = Expr("derivative", (body, variable))
        return body
    if len(parameters) == 1:
        return _differentiated(body, [parameters[0]] * len(variables), parameters)
    starts = [[each] for each in parameters] if variables[1:] else [[]]
    rows = [Expr("row", [_differentiated(body, [*start, each], parameters) for each in parameters]) for start in starts]
    return Expr("block", rows, "list")


def _aspects(statement: Expr) -> set[str]:
    """What it settles, so that no two hypotheses settle the same."""
    if statement.op == "independent" or (
        len(statement.keys) == 1
        and statement.args[0].is_atom
        and statement.op == "relation"
        and statement.args[1].atoms
    ):
        return {statement.key}
    left = statement.args[0]
    subject = left if statement.op == "dist" else left.args[0] if left.op == "moment" else None
    if left.op == "moment" and "moment" in statement.args[-1].ops:
        return {statement.key}
    if subject is None or len(subject.keys) != 1 or (left.op == "moment" and left.text == "cov"):
        return {f"{statement.text} {left.key}"}
    orders = (
        (1, 2)
        if statement.op == "dist"
        else (2 if left.text == "var" or "power" in subject.ops else len(subject.atoms),)
    )
    events = [each.key for each in left.args[-1].args if each.op == "opaque"] if left.op == "moment" else []
    return {f"{order} {min(subject.keys)} {events}" for order in orders}


def _bears_on(statement: Expr, goal: Expr) -> bool:
    left = (
        statement.args[-1]
        if statement.args[-1].op == "moment" and statement.args[0].op == "name"
        else statement.args[0]
    )
    if statement.op == "independent":
        return is_about_chance(goal) and len(statement.keys & goal.keys) >= min(len(statement.args), 2)
    if statement.text in ORDERS and goal.text not in ORDERS:
        return (
            statement.args[1].is_zero
            and left.is_atom
            and left.key in goal.keys
            and bool(goal.ops & {"sqrt", "bars", "apply"})
        )
    if is_about_chance(statement):
        subject = left.args[0] if left.op == "moment" else left
        return (
            is_about_chance(goal)
            and bool(subject.keys)
            and subject.keys <= goal.keys
            and (left.op == "moment" or statement.op == "dist" or statement.keys <= goal.keys)
        )
    if is_about_chance(goal) and statement.op != "property" and len(statement.keys) > 2:
        return False  # an equation that is solved for the data at hand
    shared = [side.keys & goal.keys for side in statement.args if side.keys]
    return (
        all(shared)
        and any(side.keys <= goal.keys for side in statement.args if side.keys)
        and len(statement.keys - goal.keys) < 2
    )
