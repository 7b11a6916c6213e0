"""A rule that is cited in letters of its own, such as `x ~ N(m, S) ⇒ Ax ~ N(Am, ASA')`, is checked in its own scope."""

from __future__ import annotations

from derive.check.scope import Scope
from derive.notes.argument.context import SIDE_BUDGET, Context, granted
from derive.notes.argument.rows import Ruling
from derive.notes.inference.claims import claims
from derive.notes.inference.declarations import declare
from derive.notes.inference.definitions import Definitions
from derive.notes.inference.guesses import Guesses
from derive.notes.inference.names import Names
from derive.notes.syntax.clauses import Clause
from derive.terms.errors import UsageError
from derive.terms.namespace import Namespace
from derive.terms.nodes import Symbol
from derive.terms.shapes import described

MAX_LETTERS = 8


def in_own_letters(found: list[Clause], outer: Names) -> dict[int, Ruling]:
    """The verdict at each sign, if the whole formula is proved at the most general shapes that it allows; else none."""
    guesses, names = Guesses(found, outer), Names(Namespace(), words=outer.words)
    if len(guesses.uses) > MAX_LETTERS:
        return {}
    try:
        for name, word, sizes in guesses.declarations():
            declare(names, f"{name}: {word} {', '.join(sizes)}")
        return _rulings(found, names)
    except UsageError:
        return {}


def _rulings(found: list[Clause], names: Names) -> dict[int, Ruling]:
    definitions, context = Definitions(names), Context(Scope())
    definitions.offer(found)
    arrows = [clause.arrow for clause in found if clause.arrow]
    if [arrow.text for arrow in arrows] not in ([], ["implies"]):
        return {}
    symbols = [each for each in names.declared if isinstance(each, Symbol) and each.size is None]
    letters = ", ".join(described(each) + " and random" * each.random for each in symbols)
    rulings = {}
    for claim in claims(names, found):
        if claim.doubt or (statement := claim.statement) is None:
            return {}
        if definitions.made_at(claim.at):
            rulings[claim.at] = Ruling("assumed", "A definition in a rule with letters of its own.")
        elif arrows and claim.at < arrows[0].at:
            context.assume(statement)
            rulings[claim.at] = Ruling("assumed", "The premise of a rule with letters of its own.")
        elif context.granting(needed := context.needed(statement)).proves(statement, budget=SIDE_BUDGET):
            if context.granting(needed).contradiction():
                return {}
            rulings[claim.at] = Ruling("proved", f"It holds in letters of its own: {letters}.", granted(needed))
        else:
            return {}
    return rulings if any(ruling.verdict == "proved" for ruling in rulings.values()) else {}
