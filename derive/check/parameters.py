"""The parameters of an assumed conditional law must be functions of what is given.

Otherwise the assumption would make them so, in silence: a mean of Xβ given one row of X ties all rows to that one.
"""

from derive.check.limits import within_limits
from derive.check.prover import BUDGET, Prover
from derive.subjects.logic.meaning import meaning
from derive.subjects.moments.syntax import E
from derive.terms.errors import UsageError
from derive.terms.implications import without_conditions
from derive.terms.nodes import Term
from derive.terms.statements import Eq, Statement, conjuncts


def need_known_parameters(assumption: Statement, prover: Prover) -> None:
    for part in conjuncts([assumption], almost_sure=True):
        plain, _ = without_conditions(part)
        if plain.op != "conditional" or meaning(plain, ()).op != "conditional":
            continue  # a normal law has another meaning only if its parameters are plainly known
        _, law, *given = plain.args
        for parameter in law.args:
            if parameter.random and parameter not in given and not _is_known(parameter, given, prover):
                raise UsageError(
                    f"the parameter {parameter} of a conditional law must be a function of what is given. "
                    "If an equation makes it one, assume that first"
                )


def _is_known(term: Term, given: list[Term], prover: Prover) -> bool:
    trial = prover.fork()
    for each in (term, *given):
        trial.assume(Eq(each, each), BUDGET // 16)  # the assumption says that its terms exist
    attempt = within_limits(trial.prove, Eq(E(term, given=given), term), False, BUDGET // 4)
    return attempt is not None and attempt.proved
