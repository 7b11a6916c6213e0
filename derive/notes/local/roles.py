"""What a step is for, by its form and by the words around it; and what later steps may take from it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from derive.notes.argument.cues import Stance
from derive.notes.local.conventions import BY_RATE_OR_SCALE
from derive.notes.local.expressions import Expr, number, relation
from derive.notes.local.facts import Fact, Facts, as_definition, is_definable, is_log_of_function
from derive.notes.local.kinds import Position
from derive.notes.local.links import Link
from derive.notes.local.randomness import is_about_chance
from derive.notes.local.unfolding import ORDERS, core
from derive.notes.memory.questions import Source

_VAGUE = frozenset(("o", "O", "const", "constant"))
MAX_DERIVATIVES = 8  # lines that are searched for them
_ESTIMATES = ("hat:", "tilde:")


@dataclass
class Setting:
    at: Position
    stance: Stance
    fact: Fact  # what a statement made here would be, but for the statement
    previous: list[Fact]
    inline: bool
    announced: bool  # it is stated ahead of its proof
    qualified: bool  # a condition follows it
    explained: bool  # the words after it say more of several of its letters
    premise: bool  # an arrow leads on from it
    marked: bool  # a directive assumes it
    fresh: set[str]  # its atoms that this section brought in
    new: set[str]  # those that this formula did
    wanted: bool


def is_vague(expr: Expr) -> bool:
    """Whether it has a remainder, or a constant that may change from line to line."""
    return any(atom.letter in _VAGUE or atom.text.startswith(("dots", "sum", "product")) for atom in expr.atoms)


def _estimates(name: Expr, target: Expr) -> bool:
    """Whether it is the target itself, or that with a hat, a tilde, a star or a label."""
    if name.op != "name" or target.op != "name" or name.letter != target.text:
        return False
    marked = (
        name.text.startswith(_ESTIMATES)
        or "^" in name.text
        or any(each.text.isalpha() and each.text[1:] for each in name.args)
    )
    return name.key == target.key or (marked and {*map(repr, target.args)} <= {*map(repr, name.args)})


class Role(Source):
    def __init__(self, link: Link, setting: Setting, facts: Facts) -> None:
        self.link, self.setting, self.facts = link, setting, facts

    def definition(self, goal: Expr) -> tuple[Expr, Expr] | None:
        """A name on the left of a chain, or a new one at its end."""
        if self.link.head and (found := as_definition(goal)):
            return found
        found = as_definition(goal.with_args(goal.args[::-1]))
        if found is None or found[0].op != "name" or found[1].op == "limit" or not found[0].keys <= self.setting.new:
            return None
        return found if found[1].atoms and not (self.link.head and found[1].op == "moment") else None

    def definition_used(self, goal: Expr) -> tuple[Expr, Expr] | None:
        """All that the step does is to put a term for a new name, or for an estimate that has no formula."""
        inner, bound = core(goal)
        cancelled = self.link.head and any(side.op == "mul" for side in goal.args)  # X′Xb = X′y does not give y = Xb
        for sides in () if bound or cancelled or inner.key == goal.key else (inner.args, inner.args[::-1]):
            found = as_definition(inner.with_args(sides))
            if found and found[0].op == "name" and len(found[1].atoms) > 1 and not self.facts.definition(found[0]):
                left = found[0]
                is_data = left.text in ("y", "Y") and any(atom.text.startswith(_ESTIMATES) for atom in found[1].atoms)
                if (left.keys <= self.setting.new and not is_data) or left.text.startswith(_ESTIMATES):
                    return found
        return None

    def is_imposed(self, goal: Expr, start: Expr | None) -> bool:
        """Whether words or its form make it a condition, and not a result."""
        setting, stance = self.setting, self.setting.stance
        if self.link.sign.text in ("define", "impose") or setting.marked:
            return True
        if not self.link.head and goal.args[0].op != "limit":
            differentiated = start is not None and "derivative" in start.ops
            return goal.args[-1].is_zero and (stance.solving or stance.imposed or differentiated)
        worded = stance.supposed or stance.imposed or stance.solving or (setting.inline and stance.binding)
        return worded or (setting.premise and not setting.previous) or self.has_form_of_condition(goal)

    def has_form_of_condition(self, goal: Expr) -> bool:
        """As E(e) = 0 and U'U = I have, if nothing defines their letters."""
        left, right = goal.args[0], goal.args[min(1, len(goal.args) - 1)]
        left, right = (right, left) if right.op == "moment" and left.op == "name" else (left, right)
        if left.op == "limit":
            subject, plain = (
                left,
                len(left.keys) < 4 and (goal.op == "dist" or len(right.atoms) < 3) and "inv" not in left.ops,
            )
        elif goal.op == "dist" or left.op == "moment":
            subject = left if goal.op == "dist" else left.args[0]
            plain = len(subject.keys) == 1 and "moment" not in right.ops and "sum" not in subject.ops
        elif goal.text == "eq" and len(goal.keys) == 1 and len(goal.parts) < 6 and "name" in (left.op, right.op):
            subject, plain = goal, True
        else:
            subject, plain = left, not right.atoms and 0 < len(left.atoms) < 4 and not left.ops & {"derivative", "sum"}
        defined = any(self.facts.definition(part) for part in subject.parts if is_definable(part))
        return goal.text == "proportional" or (plain and not defined)

    def moment_stated(self, goal: Expr) -> Expr | None:
        """All that the step does is to put in a moment of a letter, of which nothing has been said."""
        inner = core(goal)[0]
        left = inner.args[0]
        said = any(
            left.keys <= fact.statement.keys and is_about_chance(fact.statement)
            for fact in self.facts.hypotheses
            if not fact.checked
        )
        return (
            inner
            if left.op == "moment" and left.args[0].op == "name" and self.has_form_of_condition(inner) and not said
            else None
        )

    def may_be_doubted(self, goal: Expr) -> bool:
        link, setting, stance = self.link, self.setting, self.setting.stance
        if link.doubt or setting.qualified or stance.denied or link.sign.text in ("define", "impose"):
            return False
        if not link.head:
            return True
        is_condition = goal.text in ORDERS or self.has_form_of_condition(goal) or goal.args[-1].is_zero
        is_constant = goal.args[0].text == "var" and goal.args[-1].is_zero
        if is_constant or (setting.inline and is_condition and "transpose" not in goal.ops):
            return False
        explained = setting.explained and "derivative" not in goal.args[0].ops
        if explained or (stance.supposed and link.first) or (setting.premise and not setting.previous):
            return False
        defined = as_definition(goal)
        if defined is None:
            averaged = any(atom.text.startswith("bar:") for atom in goal.args[0].atoms) and is_about_chance(goal)
            return (
                averaged
                or self.has_named_law(goal)
                or not self.has_form_of_condition(goal)
                or any(goal.keys <= fact.statement.keys for fact in setting.previous)
            )
        old = self.facts.definition(defined[0])
        known = old is not None or (is_log_of_function(defined[0]) and any(self.facts.meanings(defined[0].args[0])))
        solved = any(self.solves(defined[0], fact) for fact in setting.previous[:1]) or bool(self.stationary(goal))
        return (known or solved or self.inverts(*defined)) and not stance.binding and bool(defined[1].atoms)

    def has_named_law(self, goal: Expr) -> bool:
        """Whether this section has settled its moments. Those of normal errors are often stated anew."""
        laws = (fact.statement for fact in self.facts.hypotheses if fact.section == self.setting.at.section)
        return goal.args[0].op == "moment" and any(
            each.op == "dist"
            and each.args[1].text not in ("normal", *BY_RATE_OR_SCALE)
            and each.args[0].keys == goal.args[0].keys
            for each in laws
        )

    def inverts(self, name: Expr, body: Expr) -> bool:
        """Whether it solves a definition of this section for one of the letters in it."""
        facts = (self.facts.definition(atom) for atom in body.atoms)
        return any(
            fact and fact.section == self.setting.at.section and any(name.key in each.keys for each in fact.bodies[:1])
            for fact in facts
        )

    def restates_from_afar(self, goal: Expr) -> bool:
        """Whether it gives a value to a name of an earlier section, which may well be defined anew."""
        defined = as_definition(goal) if self.link.head else None
        old = defined and self.facts.definition(defined[0])
        return bool(old and old.section != self.setting.at.section)

    def solves(self, name: Expr, equation: Fact) -> bool:
        """Whether the name is an unknown of the equation, or the estimate of one."""
        keys = equation.statement.keys
        return name.keys <= keys or (_estimates(name, Expr("name", (), name.letter)) and name.letter in keys)

    def stationary(self, goal: Expr) -> list[Fact]:
        """The derivatives that were last worked out, set to 0 at the estimates: if the step solves for one of those."""
        setting, defined = self.setting, as_definition(goal) if self.link.head else None
        zero = any("derivative" in each.statement.ops and each.statement.args[-1].is_zero for each in setting.previous)
        if not defined or not (setting.stance.solving or zero) or self.is_estimated(defined[0]):
            return []
        found: dict[str, Fact] = {}
        for fact in (*setting.previous, *reversed(self.facts.hypotheses[-MAX_DERIVATIVES:])):
            left, right = fact.statement.args[0], fact.statement.args[-1]
            first = left.op == "derivative" and left.args[0].op != "derivative" and fact.statement.text == "eq"
            if first and right.atoms and "derivative" not in right.ops and fact.section == setting.at.section:
                unknowns = [atom for atom in right.atoms if left.args[1].key == "nabla" or atom.key in left.letters]
                estimates = {atom.key: each for atom in unknowns for each in goal.atoms if _estimates(each, atom)}
                condition = relation("eq", right.substituted(estimates), number(0))
                if defined[0].keys <= condition.keys:
                    found.setdefault(
                        left.args[1].key, replace(fact, statement=condition, checked=False, rests_on=frozenset())
                    )
        return list(found.values())

    def is_estimated(self, left: Expr) -> bool:
        """Whether it has a formula, or this section has given another estimate of the same thing."""
        first = left.atoms[0]
        others = (left.substituted({first.key: Expr("name", first.args, each + first.letter)}) for each in _ESTIMATES)
        known = filter(None, map(self.facts.definition, others))
        return bool(self.facts.definition(left)) or any(each.section == self.setting.at.section for each in known)

    def nearby(self, goal: Expr) -> list[Fact]:
        """The equations just before it that it may be another form of."""
        previous = self.setting.previous if self.link.head else []
        defined = as_definition(goal)
        if conditions := self.stationary(goal):
            return conditions
        for fact in (each for each in previous[:1] if "derivative" not in each.statement.ops):
            if defined and self.solves(defined[0], fact) and defined[0].key not in fact.statement.keys:
                return [replace(fact, statement=fact.statement.substituted({defined[0].letter: defined[0]}))]
        return [
            fact
            for fact in previous
            if len(fact.statement.keys & goal.keys) >= min(2, len(fact.statement.keys))
            and (
                not is_about_chance(fact.statement) or (is_about_chance(goal) and len(fact.statement.args[0].keys) > 1)
            )
        ]


@dataclass
class Chain:
    """The equalities that lead up to a step."""

    start: Expr | None = None
    defined: Fact | None = None  # the name that it starts with
    recorded: Fact | None = None  # all that it says so far

    def equations(self, previous: list[Fact], head: bool) -> list[Fact]:
        """The last two, once this one is among them."""
        if self.defined or not self.recorded:
            return [] if self.defined else previous
        return [self.recorded, *(previous if head else previous[1:])][:2]

    def remember(self, goal: Expr, role: Role, used: list[Fact] | None, imposed: bool = False) -> None:
        """`used` is what it was proved from, if it was."""
        link, setting = role.link, role.setting
        rests_on = frozenset(each for fact in used or () for each in (fact, *fact.rests_on))
        fact = replace(setting.fact, statement=goal, checked=used is not None, rests_on=rests_on)
        if self.recorded and not link.head and not imposed:
            fact.rests_on, fact.checked = rests_on | self.recorded.rests_on, fact.checked and self.recorded.checked
        loose = (
            setting.qualified
            or setting.stance.denied
            or link.doubt
            or is_vague(goal.args[-1] if self.defined else goal)
        )
        defined = role.definition(goal) if link.head or used is None else None
        if loose or goal.op == "all" or goal.text in ("ne", "approx", "proportional"):
            self.recorded = None
            if link.head and defined and used is None and not setting.stance.denied:
                role.facts.hide(defined[0], setting.fact)
        elif defined:
            self.define(fact, *defined, role)
        elif self.defined and goal.text == "eq" and not imposed:
            self.add_body(goal.args[1], fact.rests_on, role.facts)
            self.recorded = fact
        else:
            whole = goal.text == "eq" and self.start and not link.head and not imposed
            self.state(
                replace(fact, statement=relation("eq", self.start, goal.args[1])) if whole and self.start else fact,
                role,
                imposed,
            )

    def add_body(self, body: Expr, rests_on: frozenset[Fact], facts: Facts) -> None:
        """The chain that a name starts has reached another form of it."""
        fact = self.defined
        if fact and fact.defines and not is_vague(body) and fact.defines.keys.isdisjoint(body.keys):
            if any(not each.lasting and not each.ahead for each in rests_on):
                fact = self.defined = replace(fact, bodies=list(fact.bodies), rests_on=fact.rests_on | rests_on)
                facts.add(fact)
            fact.bodies.append(body)

    def define(self, fact: Fact, left: Expr, body: Expr, role: Role) -> None:
        facts, special = role.facts, not body.atoms or body.op == "name"
        old = facts.definition(left)
        old = None if old is None or old.ahead else old
        if not old and any(each.defines is None for each in fact.rests_on) and not left.text.startswith(_ESTIMATES):
            self.recorded = fact  # an equation is solved for it, and it goes on meaning what it did
            facts.add(fact)
            return
        fact.defines, fact.bodies, fact.lasting = (
            left,
            [body],
            role.setting.marked or (not special and fact.thought is None),
        )
        self.recorded = self.defined = fact
        if fact.checked and old:
            bodies, rests_on = [*old.bodies[:3], body], fact.rests_on | {old}
            self.defined = replace(fact, bodies=bodies, line=old.line, checked=old.checked, rests_on=rests_on)
        else:
            if old and fact.lasting:
                facts.end(
                    lambda each: each.defines is None and left.key in each.statement.keys and each.line != fact.line
                )
            fact.rests_on, fact.supposed = frozenset(), fact.supposed and (special or not role.setting.stance.lasting)
        facts.add(self.defined)

    def state(self, fact: Fact, role: Role, imposed: bool) -> None:
        goal, setting = fact.statement, role.setting
        announced = setting.announced and not imposed
        fact.supposed |= bool(setting.stance.hedged) and setting.stance.conditional and not fact.checked
        self.recorded = None if announced and not fact.checked else fact
        identity = fact.checked and not fact.rests_on and not is_about_chance(goal)
        if announced or identity or any(each.ahead and each.defines is None for each in fact.rests_on):
            return
        # A model of the errors is kept in mind, and so is what is said of a letter where it is brought in.
        introduces = not fact.supposed and len(goal.keys) == 1 and goal.keys <= setting.fresh
        kept = (
            setting.marked
            or introduces
            or (imposed and is_about_chance(goal))
            or fact.checked
            or goal.args[0].op == "limit"
        )
        fact.lasting = fact.thought is None and kept
        role.facts.add(fact)
