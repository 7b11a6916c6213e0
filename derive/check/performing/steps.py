"""Steps, alone and in chains."""

from derive.check.commands import Bridge, EndChain, Justify, Prove, Remark
from derive.check.diagnosis.degenerate import warnings_on_step
from derive.check.links import ends
from derive.check.outcome import Outcome
from derive.check.performing.checker import Checker
from derive.check.scope import FIRST_TRY
from derive.terms.nodes import walk
from derive.terms.statements import Implies, Statement


def prove(checker: Checker, command: Prove) -> None:
    same_slip = command.after is not None and _skips_a_slip(checker, command.after, command.statement)
    outcome = printed_step(checker, command.statement, with_advice=not same_slip)
    if same_slip and outcome.verdict != "proved":
        checker.result.quoted_line = line = command.after_line
        outcome.message = f"The same slip as on line {line}: without that link, this one is proved.\n{outcome.message}"


def _skips_a_slip(checker: Checker, before: Statement, link: Statement) -> bool:
    """Whether only what lies between these two links is wrong."""
    if checker.verdicts.get(before) not in ("refuted", "invalid"):
        return False
    bridge = ends([before, link])
    return bridge is not None and checker.scope.proves(bridge, budget=FIRST_TRY)


def remark(checker: Checker, command: Remark) -> None:
    if command.statement not in checker.scope.assumptions:
        printed_step(checker, command.statement, keep=command.keep)


def justify(checker: Checker, command: Justify) -> None:
    reason, scope = command.statement, checker.scope
    if reason not in scope.assumptions:
        stands_alone = scope.proves(reason, budget=FIRST_TRY)
        printed_step(checker, reason if stands_alone else Implies(command.premise, reason), keep=False)


def printed_step(checker: Checker, statement: Statement, *, keep: bool = True, with_advice: bool = True) -> Outcome:
    outcomes = checker.result.outcomes
    outcomes.append(Outcome("undecided"))  # it stays so if checking ends in an error
    checker.verdicts[statement] = "undecided"
    outcome = outcomes[-1] = examined(checker, statement, keep=keep, with_advice=with_advice)
    if checker.misleading and outcome.verdict == "proved":
        fault = next(filter(None, map(checker.misleading.get, walk(statement))), None)
        if fault:
            outcome.verdict, outcome.message = "invalid", f"The page would say something else: {fault}."
    checker.verdicts[statement] = outcome.verdict
    checker.report("step", statement, outcome)
    return outcome


def examined(checker: Checker, statement: Statement, *, keep: bool = True, with_advice: bool = True) -> Outcome:
    outcome, found = checker.scope.examine(statement, keep=keep)
    if outcome.verdict == "proved":
        outcome.warnings += warnings_on_step(checker.scope, statement, checker.vanishing)
    elif with_advice:
        from derive.check.diagnosis.repairs import diagnosis

        advice = diagnosis(checker.scope, statement, found)
        outcome.message = "\n".join([outcome.message, *(each.words for each in advice)])
        outcome.repairs = tuple(each.repair for each in advice if each.repair)
    return outcome


def end_chain(checker: Checker, command: EndChain) -> None:
    if checker.has_proved(command.links) and (consequence := ends(command.links)) is not None:
        checker.scope.conclude(consequence)


def bridge(checker: Checker, command: Bridge) -> None:
    if not checker.has_proved(command.links):
        return
    unproved = next((each for each in command.bridges if not checker.scope.proves(each)), None)
    if unproved is not None:
        checker.require(unproved, f"Each link holds where its terms exist, but together they also say that {unproved}.")
