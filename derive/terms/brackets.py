"""Where a written term needs brackets in order to be read as the same term. Every printer asks here.

`slash` says that quotients are printed on the line, as a/b, rather than stacked.
"""

from derive.terms.lexicon import is_infix
from derive.terms.nodes import Node, Term
from derive.terms.registry import DERIVATIVES
from derive.terms.sizes import ONE

MOST_LISTED = 4  # a range of known length up to this is written in full
_SUMS = ("add", "sub")
_SUPERSCRIPTS = ("transpose", "inv", "pinv", "power")
_SUBSCRIPTS = ("entry", "delete")
_COMPOUND_STATEMENTS = ("all", "implies", "iff", "where", "forall", "every", "almost_surely")


def has_dots(term: Node) -> bool:
    """Whether it is printed term by term. A sum is not if the terms would not tell how many they are."""
    if term.op not in ("sum", "product") or not term.data:
        return term.op == "stack"
    general, index = term.args
    count = index.count.number
    return count > 0 if count is not None and count <= MOST_LISTED else index in general.symbols


def needs_brackets(parent: Node, position: int, *, slash: bool) -> bool:
    """Whether the argument at this position must be enclosed. An operator's own, as in tr(A), do not count."""
    op, child = parent.op, parent.args[position]
    if not isinstance(child, Term):
        return _is_loose_statement(child, op)
    if not child.args and child.op != "number":
        return False
    if op in _SUMS and position:
        runs_on = op == "add" and child.op == "sum"
        if _is_evaluation(child) and child.data.body.op not in DERIVATIVES:
            return True  # or its bar would seem to take in the whole sum
        return (_is_sum(child) and not runs_on) or _starts_with_minus(child, slash)
    if op in _SUMS:
        return any(index in parent.args[1].symbols for index in _open_indices(child))
    if op == "neg":
        return (
            _is_sum(child)
            or _starts_with_minus(child, slash)
            or child.op == "mul"
            or is_infix(child.op)
            or _is_dotted_product(child)
        )
    if op == "mul":
        return _is_loose_factor(child, slash) or (_is_late(child) if position else _is_early(child, parent.args[1]))
    if op == "div":
        if position:
            return slash and not _is_tight(child)
        return slash and (_is_loose_factor(child, slash) or bool(_open_indices(child)))
    if is_infix(op):
        return not _is_tight(child) and not (child.op == op and position == 0)
    return not position and _is_loose_operand(child, op, slash)


def _is_loose_operand(child: Term, op: str, slash: bool) -> bool:
    """Whether it must be enclosed under a Σ, a script or a derivative."""
    if op in ("sum", "product"):
        return (
            _is_sum(child)
            or _starts_with_minus(child, slash)
            or is_infix(child.op)
            or (op == "product" and _is_late(child))
        )
    if op in ("power", "inv") and child.op in ("mean", "tr"):
        return True  # many write E(u)² for the mean of the square
    if op in ("power", "inv") and child.op == "entry" and child.args[0].args:
        return True  # or it would look like an entry of the power
    if op in _SUPERSCRIPTS or op == "sqrt":
        return not _is_tight(child) or child.op in (*_SUPERSCRIPTS, "sqrt", "log", "exp")
    if op in _SUBSCRIPTS:
        return child.op not in ("bracket", "block", "stack")
    return op in DERIVATIVES and not _is_tight(child)


def needs_dot(product: Term, *, slash: bool) -> bool:
    """Whether the two factors need a sign between them, because digits would run together or look like a subscript."""
    if needs_brackets(product, 1, slash=slash):
        return False
    left, right = product.args
    while right.op in _SUPERSCRIPTS and not needs_brackets(right, 0, slash=slash):
        right = right.args[0]
    while left.op == "neg" or (left.op == "mul" and not needs_brackets(left, 1, slash=slash)):
        left = left.args[-1]
    return right.op == "number" or (left.op == "number" and right.op in ("div", "ones", "zeros"))


def _is_loose_statement(statement: Node, within: str) -> bool:
    """Words that follow a statement, such as "almost surely", must plainly take in all of it and no more."""
    if within in ("where", "forall", "every"):
        return statement.op in ("all", "implies", "iff", "almost_surely")
    return statement.op in _COMPOUND_STATEMENTS


def _is_sum(term: Term) -> bool:
    return term.op in _SUMS or (term.op == "sum" and has_dots(term))


def _is_dotted_product(term: Term) -> bool:
    return term.op == "product" and has_dots(term)


def _is_quotient(term: Term) -> bool:
    return term.op in ("div", *DERIVATIVES) or (term.op == "number" and term.data.denominator != 1)


def _is_evaluation(term: Term) -> bool:
    return term.op == "apply" and term.data.name is None


def _is_tight(term: Term) -> bool:
    """Whether it reads as one piece, whatever stands beside it."""
    if term.op in (*_SUMS, "neg", "mul", "sum", "product") or is_infix(term.op):
        return False
    return not (_is_quotient(term) or _is_evaluation(term) or _starts_with_minus(term, slash=True))


def _starts_with_minus(term: Term, slash: bool) -> bool:
    while term.op == "mul" or (slash and term.op == "div"):
        term = term.args[0]
        if _is_sum(term):
            return False
    return term.op == "neg" or (term.op == "number" and term.data < 0)


def _is_loose_factor(term: Term, slash: bool) -> bool:
    while term.op == "neg" and not _is_sum(term.args[0]):
        term = term.args[0]
    return _is_sum(term) or is_infix(term.op) or _is_evaluation(term) or (slash and _is_quotient(term))


def _is_late(factor: Term) -> bool:
    """Whether a factor must be enclosed because another comes before it."""
    return factor.op == "mul" or _is_dotted_product(factor) or _starts_with_minus(factor, slash=False)


def _is_early(factor: Term, following: Term) -> bool:
    """Whether a factor must be enclosed because another follows: a sum would reach it, or it scales a matrix."""
    if _open_indices(factor):
        return True
    if not factor.is_scalar or following.shape[0] is ONE:
        return False
    while factor.op in ("mul", "neg") and factor.args[-1].is_scalar:
        factor = factor.args[0]
    return factor.op == "mul"


def _open_indices(term: Term) -> list[Term]:
    """The indices of the Σ and Π signs that reach to the right end of the term."""
    indices = []
    while True:
        if term.op in ("sum", "product") and not has_dots(term):
            indices.append(term.args[1])
            term = term.args[0]
        elif term.op in ("mul", "neg", *_SUMS):
            term = term.args[-1]
        else:
            return indices
        if _is_sum(term):
            return indices
