"""The list of subjects, and their names. The engines know none: each fills in their tables."""

import sys
from functools import cache
from importlib import import_module
from typing import Any, Literal

from derive.subjects.smooth.syntax import *
from derive.subjects.convexity.syntax import *
from derive.subjects.blocks.syntax import *
from derive.subjects.calculus.syntax import *
from derive.subjects.commutation.syntax import *
from derive.subjects.conditioning.syntax import *
from derive.subjects.densities.syntax import *
from derive.subjects.determinants.syntax import *
from derive.subjects.functions.syntax import *
from derive.subjects.families.syntax import *
from derive.subjects.gamma.syntax import *
from derive.subjects.hadamard.syntax import *
from derive.subjects.kronecker.syntax import *
from derive.subjects.laws.syntax import *
from derive.subjects.limits.syntax import *
from derive.subjects.logic.syntax import *
from derive.subjects.moments.syntax import *
from derive.subjects.powers.syntax import *
from derive.subjects.probability.syntax import *
from derive.subjects.rank.syntax import *
from derive.subjects.roots.syntax import *
from derive.subjects.scalar_laws.syntax import *
from derive.subjects.spectra.syntax import *
from derive.subjects.sums.syntax import *
from derive.terms.implications import *
from derive.terms.nodes import Node, ops_in
from derive.terms.operators import *
from derive.terms.origins import PLACES
from derive.terms.plain import show
from derive.terms.statements import *

# Each imports only those before it.
SUBJECTS = (
    "blocks",
    "numbers",
    "coefficients",
    "order",
    "inverses",
    "sums",
    "roots",
    "powers",
    "determinants",
    "rank",
    "moments",
    "kronecker",
    "laws",
    "families",
    "conditioning",
    "gamma",
    "scalar_laws",
    "densities",
    "probability",
    "hadamard",
    "spectra",
    "commutation",
    "functions",
    "calculus",
    "smooth",
    "convexity",
    "limits",
    "logic",
)
_VOCABULARY = (
    *(f"derive.terms.{module}" for module in ("operators", "statements", "implications")),
    *(f"derive.subjects.{subject}.syntax" for subject in SUBJECTS),
)
NAMES = [name for module in _VOCABULARY for name in getattr(sys.modules.get(module), "__all__", ())]
PLACES.update({subject: place for place, subject in enumerate(SUBJECTS)})

# The theorems and tactics of these wait until a file goes beyond the elementary vocabulary, or a step is not proved.
# They must learn nothing from a statement in that vocabulary, since they are not shown those that came before.
FURTHER = frozenset({
    "families", "conditioning", "gamma", "scalar_laws", "densities", "probability", "hadamard", "spectra",
    "commutation", "functions", "smooth", "convexity", "limits",
})  # fmt: skip
_ELEMENTARY = frozenset({
    "symbol", "number", "identity", "zeros", "ones", "add", "sub", "neg", "mul", "div", "power", "transpose", "bracket",
    "tr", "inv", "pinv", "sqrt", "norm", "rank", "block", "mean", "var", "cov", "grad", "hessian", "jacobian",
    "eq", "ne", "ge", "gt", "le", "lt", "symmetric", "idempotent", "orthogonal", "invertible", "definite",
    "semidefinite", "column_rank", "row_rank", "in_span", "all", "implies", "iff", "every",
})  # fmt: skip


def is_elementary(node: Node) -> bool:
    """Whether it is matrix algebra, with first and second moments."""
    return ops_in(node) <= _ELEMENTARY and not any(symbol.over for symbol in node.symbols)


@cache
def load(part: Literal["theorems", "rules", "tactics", "values"], without: frozenset[str] = frozenset()) -> None:
    """Import this file of every subject that has one."""
    for subject in SUBJECTS:
        if subject not in without:
            _import_if_there(f"derive.subjects.{subject}.{part}")
    if part == "values":
        import_module("derive.refute.vocabulary").require_every_value()


def _import_if_there(name: str) -> None:
    try:
        import_module(name)
    except ModuleNotFoundError as missing:
        if missing.name != name:
            raise


class _Outside:
    """SymPy is imported only when a term crosses to it or from it."""

    show = staticmethod(show)
    load = staticmethod(load)

    def to_sympy(self, term: Any) -> Any:
        from derive.sympy_border.outward import to_sympy

        return to_sympy(term)

    def from_sympy(self, value: Any) -> Any:
        from derive.sympy_border.inward import from_sympy

        return from_sympy(value)

    def statement_from_sympy(self, value: Any) -> Any:
        from derive.sympy_border.inward import statement_from_sympy

        return statement_from_sympy(value)


Node.outside = _Outside()
