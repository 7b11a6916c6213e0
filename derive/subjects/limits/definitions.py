"""A definition need exist only with probability tending to 1. Any step about one size that uses it must show more."""

from collections.abc import Callable, Sequence

from derive.subjects.limits.growth import is_long, varies_with
from derive.subjects.limits.syntax import LIMITS, Converges
from derive.terms.nodes import Node, Symbol, Term, rough_arguments, unwrapped, walk
from derive.terms.operators import inv
from derive.terms.registry import DERIVATIVES, MOMENTS
from derive.terms.statements import Eq, Statement

Proves = Callable[[Statement], bool]


def exists_eventually(term: Term, assumptions: Sequence[Statement], proves: Proves) -> bool:
    """Whether it is shown to exist as some size grows. Outside large samples, every size is tried first."""
    sizes = sorted((s for s in term.symbols if s.kind == "size" and not s.over), key=lambda s: s.serial)
    doubted = [n for n in sizes if not term.fault and _is_fragile(term, n)]
    is_asymptotic = any(each.op in ("identical", *LIMITS) for each in assumptions)
    if not doubted or (not is_asymptotic and proves(Eq(term, term))):
        return False
    shells = (_with_existing_parts_named(term, n, proves) for n in doubted)
    return any(shell is not term and proves(Eq(shell, shell)) for shell in shells)


def _is_fragile(node: Node, n: Symbol) -> bool:
    operands = (operand for part in walk(node, unfold=True) for operand in rough_arguments(part))
    return any(varies_with(operand, n) and not is_long(operand, n) for operand in operands)


def _with_existing_parts_named(term: Term, n: Symbol, proves: Proves) -> Term:
    if not _is_fragile(term, n):
        return term
    inner = unwrapped(term)
    is_opaque = inner.op in MOMENTS | DERIVATIVES | {"apply"}
    if inner.op == "div":
        inner = inner.args[0] * inv(inner.args[1])
    is_whole = (is_opaque or rough_arguments(inner)) and not (limit := Converges(0 * inner, 0, n)).fault
    if is_whole and proves(limit):
        return Symbol("b", "constant", inner.shape)
    if is_opaque:
        return term
    args = tuple(_with_existing_parts_named(arg, n, proves) if isinstance(arg, Term) else arg for arg in inner.args)
    return term if args == inner.args else inner.with_args(args)
