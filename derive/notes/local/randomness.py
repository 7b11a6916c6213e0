"""Which letters of some statements are random."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from derive.notes.local.expressions import Expr, name
from derive.notes.local.kinds import MATRIX, SCALAR, Evidence, Position
from derive.notes.syntax.spellings import GREEK

NEAR_A_LAW = 8  # formulas, within which a letter is random wherever it stands
_COUNTS = frozenset("nNTpkKmMdqrhBGJ")  # and bandwidths: any other divisor may be random
_CHANCE = frozenset(("moment", "dist", "independent"))


def is_about_chance(expr: Expr) -> bool:
    return not _CHANCE.isdisjoint(expr.ops)


def outside_moments(expr: Expr) -> Iterator[Expr]:
    if expr.is_atom:
        yield expr
    elif expr.op not in ("moment", "independent"):
        for operand in expr.args[1:2] if expr.op == "dist" else expr.operands:
            yield from outside_moments(operand)


def conditions_in(expr: Expr) -> set[frozenset[str]]:
    return {part.keys for part in expr.parts if part.op == "given"}


def chance(
    statements: Sequence[Expr], kinds: Mapping[str, int], evidence: Evidence, at: Position
) -> tuple[frozenset[str], bool]:
    """The random atoms, and whether what is given is random too. The goal comes first.

    To take a fixed letter as random only loses proofs. So one is fixed only if it stands outside the moments that it is
    equated with, or is given throughout, or is a parameter or a matrix that the text never calls random.
    """
    goal, lawful = statements[0], [each for each in statements if is_about_chance(each)]
    if not lawful:
        return frozenset(), False
    atoms = {atom.key: atom for each in statements for atom in each.atoms}
    asked, stated = conditions_in(goal), set().union(*map(conditions_in, statements))
    given = frozenset[str]().union(*stated)
    outside = {atom.key: atom for each in lawful for atom in outside_moments(each)}
    shown = {atom.letter for atom in outside_moments(goal)}

    def may_be_held(atom: Expr) -> bool:
        """A capital that is a number is a random variable, unless the step gives a moment in terms of it."""
        variable = atom.letter[:1].isupper() and kinds.get(atom.key) == SCALAR and atom.letter not in shown
        return not (atom.op == "opaque" or variable or evidence.is_random(atom, at))

    held = asked == {frozenset()} and all(may_be_held(atoms[key]) for key in given)
    # A law of the errors is meant given the design.
    moments = set().union(
        *(conditions_in(each) for each in statements if each is goal or each.op != "dist" or each.args[2].args)
    )
    designed = all(
        atoms[key].op == "name" and kinds.get(key) == MATRIX and not evidence.is_random(atoms[key], at) for key in given
    )
    conditional = len(moments if designed else stated) > 1 and not held
    limits = {key for part in goal.parts if part.op == "sum" for limit in part.args[2:] for key in limit.keys}
    counts = {key for key in limits if not evidence.has_itself(name(key), "random", at, NEAR_A_LAW)}
    varying = {each.args[0].args[0].key for each in statements[1:] if each.args[0].text == "var"}

    def is_random(atom: Expr) -> bool:
        if atom.key in counts:
            return False
        if atom.key in given:
            return conditional
        head = atom.args[0] if atom.op == "call" else atom
        if atom.key in varying or evidence.is_random(atom, at) or head.text.startswith("hat:"):
            return True
        if evidence.has_itself(atom, "lawful", at, NEAR_A_LAW):
            return True
        if asked == {frozenset()} and atom.text not in GREEK and evidence.has_itself(atom, "estimate", at):
            return True
        if any(_is_left_open(atom, atoms[key], given) for key in frozenset[str]().union(*asked)):
            return True
        if (letter := atom.text.removeprefix("bar:")) != atom.text:
            if members := [each for each in atoms.values() if each.text == letter]:
                return any(map(is_random, members))
            if evidence.is_random(name(letter, name("i")), at):
                return True
        if atom.op == "call":
            arguments = [each for arg in atom.args[1:] for each in arg.atoms]
            return any(evidence.is_random(each, at) and each.key not in given for each in arguments) or (
                atom.key not in outside and any(each.key not in given and not _is_parameter(each) for each in arguments)
            )
        fixed = _is_parameter(atom) or (atom.key == "d" and "c" in atoms)
        fixed = (
            fixed or kinds.get(atom.key) == MATRIX or (atom.letter in _COUNTS and evidence.has(atom, "number", at, 0))
        )
        return not (atom.key in outside or fixed or evidence.has(atom, "fixed", at))

    random = {key for key, atom in atoms.items() if is_random(atom)}
    random |= limits - counts
    # Its moments are not all of constants, unless that is what it says.
    if random.isdisjoint(goal.keys) and not (goal.args[0].text == "var" and goal.args[-1].is_zero):
        under = [atom for part in goal.parts if part.op == "moment" for atom in part.atoms if atom.key not in given]
        likely = {atom.key for atom in under if not _is_parameter(atom)}
        random.update(likely or (atom.key for atom in under if atom.key not in outside))
    return frozenset(random), conditional


def _is_left_open(atom: Expr, condition: Expr, given: frozenset[str]) -> bool:
    """As y_{t-1} is, given y_{t-2}; X, given X > 0; and g(X), given Z."""
    if condition.op == "opaque":
        return (
            condition.text.startswith("relation") and "eq" not in condition.text and atom.key == condition.args[0].key
        )
    if any(key.startswith("opaque") for key in given):
        return False
    if atom.op == "call":
        capitals = (each for each in atom.args[1:] if each.op == "name" and each.text.isupper())
        return condition.text.isupper() and any(
            not any(key.startswith(each.text) for key in given) for each in capitals
        )
    return bool(atom.args) and (atom.text, len(atom.args)) == (condition.text, len(condition.args))


def _is_parameter(atom: Expr) -> bool:
    return atom.op == "name" and (atom.text in GREEK or atom.key in ("n", "N") or atom.text in ("a", "b", "c", "w"))
