"""The names that `from derive import *` gives. docs/language.md describes each."""

from pathlib import Path

from derive.document.handout import Handout
from derive.document.prose import ref
from derive.models.linear import LinearModel
from derive.terms.nodes import Node
from derive.terms.operators import (
    Cov, E, I, Product, Sum, Var, at, block, bracket, det, diag, dots, exp, grad, hessian, inv, jacobian, kron, log,
    norm, ones, pi, pinv, rank, sqrt, tr, vec, without_row, zeros,
)  # fmt: skip
from derive.terms.statements import (
    IID, All, AlmostSurely, ChiSquared, Dist, Eq, FDist, ForAll, FullColumnRank, FullRowRank, Ge, Gt, Idempotent, Iff,
    Implies, InColumnSpace, Independent, Invertible, Le, Lt, Maximises, Minimises, Ne, Normal, Orthogonal,
    PositiveDefinite, PositiveSemidefinite, StudentT, Symmetric,
)  # fmt: skip

__all__ = [
    "Handout", "LinearModel", "ref",
    "Cov", "E", "I", "Product", "Sum", "Var", "at", "block", "bracket", "det", "diag", "dots", "exp", "grad", "hessian",
    "inv", "jacobian", "kron", "log", "norm", "ones", "pi", "pinv", "rank", "sqrt", "tr", "vec", "without_row", "zeros",
    "All", "Dist", "Eq", "ForAll", "FullColumnRank", "FullRowRank", "Ge", "Gt", "IID", "Idempotent", "Iff", "Implies",
    "InColumnSpace", "Independent", "Invertible", "Le", "Lt", "Maximises", "Minimises", "Ne", "Orthogonal",
    "PositiveDefinite", "PositiveSemidefinite", "Symmetric", "AlmostSurely",
    "ChiSquared", "FDist", "Normal", "StudentT",
]  # fmt: skip


def _typeset(node: Node) -> str:
    """How a notebook shows mathematics: in the notation of the course that it sits in."""
    from derive.document.settings import settings_for
    from derive.render.latex import latex
    from derive.render.notation import load_notation

    return f"$\\displaystyle {latex(node, load_notation(settings_for(Path()).notation))}$"


Node.typeset = _typeset
