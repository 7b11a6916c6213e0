"""What must be known before an assumption is made, since the assumption would otherwise add it in silence.

The parameters of a conditional law must be functions of what is given: a mean of Xβ given one row of X ties all rows to
that one. And to a reader any square matrix has eigenvalues, so to speak of them must not make it symmetric.
"""

from collections.abc import Iterator
from functools import reduce

from derive.check.limits import within_limits
from derive.check.prover import BUDGET, Prover
from derive.subjects.logic.meaning import meaning
from derive.subjects.moments.syntax import E
from derive.subjects.spectra.syntax import SPECTRAL
from derive.terms.errors import UsageError
from derive.terms.implications import without_conditions
from derive.terms.nodes import Node, Term, ops_in, walk
from derive.terms.statements import Eq, Statement, conjuncts, where
from derive.terms.substitute import substitute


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


def need_decomposable(assumption: Statement, prover: Prover) -> None:
    if ops_in(assumption).isdisjoint(SPECTRAL):
        return
    parts = conjuncts([assumption], almost_sure=True)
    for part in parts:
        plain, tests = without_conditions(part)
        # A premise or a constraint may supply the condition, and a definition has been shown to exist.
        if any(isinstance(node, Statement) for arg in plain.args for node in walk(arg)):
            continue
        for node in _spectral_terms(plain):
            (condition,) = SPECTRAL[node.op](*node.args)
            if condition not in parts and not _proves(prover, reduce(where, tests, condition)):
                raise UsageError(f"{node} is defined only where {condition}: assume or show that first")


def _spectral_terms(whole: Node) -> Iterator[Node]:
    for node in walk(whole):
        if node.op in SPECTRAL:
            yield node
        elif node.op == "apply":
            yield from _spectral_terms(substitute(node.data.body, {node.data.parameter: node.args[0]}))


def _proves(prover: Prover, statement: Statement) -> bool:
    attempt = within_limits(prover.prove, statement, False, BUDGET // 4)
    return attempt is not None and attempt.proved


def _is_known(term: Term, given: list[Term], prover: Prover) -> bool:
    trial = prover.fork()
    for each in (term, *given):
        trial.assume(Eq(each, each), BUDGET // 16)  # the assumption says that its terms exist
    return _proves(trial, Eq(E(term, given=given), term))
