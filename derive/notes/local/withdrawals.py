"""What later words and formulas take back. To end a statement too soon only loses proofs."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from operator import attrgetter

from derive.notes.argument import retractions
from derive.notes.argument.passages import Passage, stance_of
from derive.notes.local.expressions import INDICES, Expr
from derive.notes.local.facts import Fact
from derive.notes.local.links import Link
from derive.notes.local.randomness import is_about_chance

Test = Callable[[Fact], bool]
_DATA = ("X", "Y", "y")  # their model, or their factorisation, is meant of any data


def withdrawn_by(passage: Passage, links: list[Link], subject: Expr | None, section: int) -> Test | None:
    """`subject` is the letter that the formula starts with. A name that is only hidden has no statement."""
    tests = list(_tests(passage, links, subject, section))
    return (lambda fact: bool(fact.statement.args) and any(test(fact) for test in tests)) if tests else None


def _tests(passage: Passage, links: list[Link], subject: Expr | None, section: int) -> Iterator[Test]:
    if subject and (said := retractions.retraction(passage)):
        tests = {"arbitrary": _narrows, "renamed": _is_value_of, "lacking": _is_property_of, "dependent": _sets_apart}
        yield partial(tests[said], subject)
    if subject and retractions.introduces(passage):
        yield lambda fact: fact.section < section and _is_about(subject, fact)
    if retractions.turns_to_another_case(passage.sentence):
        yield lambda fact: is_special(fact.statement) and (fact.in_a_case or not fact.lasting)
        if lost := retractions.departure(passage.sentence):
            yield _is_of_spread if lost == "spread" else _is_of_exogeneity
    if retractions.is_under_the_alternative(passage):
        yield attrgetter("in_a_case")
    for link in links:
        if link.head and (statement := link.statement):
            if statement.text in ("ne", "gt", "lt") or stance_of(passage, link.clause, False).withdrawn:
                yield partial(_equates, statement)
            elif statement.args[0].text == "var" and statement.args[-1].letters & INDICES:
                yield partial(_has_one_variance, statement.args[0].args[0])


def _narrows(letter: Expr, fact: Fact) -> bool:
    if fact.defines:
        return fact.defines.key == letter.key and _is_about(letter, fact)
    return letter.key in fact.statement.keys and not is_about_chance(fact.statement)


def _is_about(letter: Expr, fact: Fact) -> bool:
    if fact.defines and fact.defines.key in _DATA:
        return False
    return (fact.defines or fact.statement.args[0]).keys == {letter.key}


def _is_value_of(letter: Expr, fact: Fact) -> bool:
    return fact.defines is not None and fact.statement.keys == {letter.key}


def _is_property_of(letter: Expr, fact: Fact) -> bool:
    return fact.statement.op == "property" and fact.statement.keys == {letter.key}


def _sets_apart(letter: Expr, fact: Fact) -> bool:
    statement = fact.statement
    apart = statement.op == "independent" or statement.args[0].text == "cov"
    return apart and any(atom.text == letter.text for atom in statement.atoms)


def is_special(statement: Expr) -> bool:
    """As β = 0 and Ω = σ²I are."""
    left, right = statement.args[0], statement.args[-1]
    plain = not right.atoms or (right.factors[-1].op == "identity" and len(right.atoms) == 1)
    return statement.text == "eq" and len(left.keys) == 1 and plain and not is_about_chance(statement)


def _is_of_spread(fact: Fact) -> bool:
    statement = fact.statement
    second = statement.args[0].op == "moment" and not statement.args[-1].is_zero
    return statement.op in ("dist", "independent") or (
        second and not statement.args[-1].ops.isdisjoint(("identity", "power"))
    )


def _is_of_exogeneity(fact: Fact) -> bool:
    statement = fact.statement
    return statement.op == "independent" or (statement.args[0].op == "moment" and statement.args[-1].is_zero)


def _equates(contrary: Expr, fact: Fact) -> bool:
    return fact.statement.text == "eq" and {*map(repr, fact.statement.args)} == {*map(repr, contrary.args)}


def _has_one_variance(member: Expr, fact: Fact) -> bool:
    """Of the column that the member is an entry of, whose variance now differs from entry to entry."""
    statement, left = fact.statement, fact.statement.args[0]
    subject = left if statement.op == "dist" else left.args[0] if left.text == "var" else None
    return bool(member.args and subject and subject.key == member.text and "identity" in statement.ops)
