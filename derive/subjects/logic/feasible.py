"""Confirming, on an instance, what is said of every value that meets a constraint."""

from __future__ import annotations

from collections.abc import Callable
from random import Random

from derive.refute.evaluate import Environment
from derive.refute.judge import cases, holds
from derive.refute.numbers import matrices, systems
from derive.refute.numbers.ring import Matrix, Scalar
from derive.terms.nodes import Term
from derive.terms.statements import Statement, conjuncts


def holds_where_feasible(body: Statement, free: Matrix, at: Callable[[Matrix], Environment]) -> bool:
    """Whether each conclusion holds at all solutions of the linear equations among its premises."""
    return not body.random and all(_holds(part, free, at) for part in conjuncts([body]))


def _holds(statement: Statement, free: Matrix, at: Callable[[Matrix], Environment]) -> bool:
    gaps: list[Scalar] = []
    while statement.op == "implies":
        premise, statement = statement.args
        if not all(isinstance(side, Term) for side in premise.args):
            return False
        for env in cases(premise, at(free)):
            sides = env.all_values(premise.args)  # so they exist at every value
            gaps += matrices.entries(matrices.subtract(*sides)) if premise.op == "eq" else []
    atoms = [x.atoms[0] for x in matrices.entries(free)]
    system = systems.System(Random(0)).add(systems.linear_rows(gaps, set(atoms)))
    solution = system.solution({atom: atom.poly for atom in atoms})
    return holds(statement, at(matrices.reshaped([solution[atom] for atom in atoms], len(free[0]))))
