"""Where a written term needs brackets in order to be read as the same term. Every printer asks here.

`slash` says that quotients are printed on the line, as a/b, rather than stacked.
"""

from fractions import Fraction

from derive.terms.lexicon import is_phrase, layout_of, slot_values
from derive.terms.nodes import Node, Symbol, Term
from derive.terms.notation import Infix, Pattern
from derive.terms.patterns import Pieces, is_call
from derive.terms.registry import BINDERS, DERIVATIVES
from derive.terms.sizes import ONE
from derive.terms.statements import Statement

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
    if _is_atom(child):
        return child.op == "member" and op in _SUBSCRIPTS and not position
    match op, position:
        case "add" | "sub", 0:
            return any(index in parent.args[1].symbols for index in _open_indices(child))
        case "add" | "sub", 1:
            return _is_loose_addend(child, op, slash)
        case "neg", _:
            return _is_loose_summand(child, slash) or child.op == "mul" or _is_dotted_product(child)
        case "mul", _:
            in_its_place = _is_late(child) if position else _is_early(child, parent.args[1])
            return in_its_place or _is_loose_factor(child, slash)
        case "div", _:
            return slash and _is_loose_beside_slash(child, position)
    if isinstance(layout_of(parent), Infix):
        return not _is_tight(child) and not (child.op == op and position == 0)
    return not position and _is_loose_operand(child, op, slash)


def slot_needs_brackets(place: str, value: object, *, slash: bool) -> bool:
    """The same for what fills a slot of a pattern."""
    if isinstance(value, Statement):
        return place != "enclosed" and _is_loose_statement(value, "pattern")
    if not isinstance(value, Term) or _is_atom(value) or place in ("enclosed", "free"):
        return False
    return not _is_tight(value) if place == "infix" else _is_loose_operand(value, place, slash)


def _is_loose_addend(term: Term, op: str, slash: bool) -> bool:
    if _is_evaluation(term) and term.data.body.op not in DERIVATIVES:
        return True  # or its bar would seem to take in the whole sum
    runs_on = op == "add" and term.op == "sum"
    return (_is_sum(term) and not runs_on) or _starts_with_minus(term, slash)


def _is_loose_beside_slash(term: Term, position: int) -> bool:
    return not _is_tight(term) if position else _is_loose_factor(term, slash=True) or bool(_open_indices(term))


def _is_loose_summand(term: Term, slash: bool) -> bool:
    return _is_sum(term) or _starts_with_minus(term, slash) or _has_sign_between(term)


def _is_loose_operand(child: Term, op: str, slash: bool) -> bool:
    """Whether it must be enclosed under a Σ, a script or a derivative."""
    if op in ("sum", "product"):
        return _is_loose_summand(child, slash) or (op == "product" and _is_late(child))
    if op in ("power", "inv") and _takes_in_a_power(child):
        return True
    if op in _SUPERSCRIPTS or op == "sqrt":
        raised = child.op in (*_SUPERSCRIPTS, "sqrt", "log", "exp") or any(last.above for last in _pieces(child)[-1:])
        return raised or not _is_tight(child)
    if op in _SUBSCRIPTS:
        return child.op not in ("bracket", "block", "stack", "stacked", "block_diagonal")
    return op in DERIVATIVES and not _is_tight(child)


def _takes_in_a_power(term: Term) -> bool:
    """Many write E(u)² for the mean of the square, and (AB)ᵢⱼ² looks like an entry of the power."""
    if term.op in ("mean", "tr") or (term.op == "entry" and term.args[0].args):
        return True
    pattern = layout_of(term)
    if not isinstance(pattern, Pattern):
        return False
    first = pattern.pieces[0]
    if first.kind == "slot" and first.below:
        whole = slot_values(pattern, term)[int(first.tex) - 1]
        return not (isinstance(whole, Symbol) and (term.is_scalar or term.shape == whole.shape))
    return first.kind == "name" and first.tex in ("mean", "tr")


def needs_dot(product: Term, *, slash: bool) -> bool:
    """Whether the two factors need a sign between them, because digits would run together or look like a subscript."""
    if needs_brackets(product, 1, slash=slash):
        return False
    left, right = product.args
    while right.op in _SUPERSCRIPTS and not needs_brackets(right, 0, slash=slash):
        right = right.args[0]
    while left.op == "neg" or (left.op == "mul" and not needs_brackets(left, 1, slash=slash)):
        left = left.args[-1]
    if right.op == "number" or any(first.kind == "digits" for first in _pieces(right)[:1]):
        return True
    return left.op == "number" and right.op in ("div", "ones", "zeros")


def _pieces(term: Term) -> Pieces:
    layout = layout_of(term)
    return layout.pieces if isinstance(layout, Pattern) else ()


def _is_atom(term: Term) -> bool:
    return term.op == "member" or (not term.args and term.op != "number")


def _has_sign_between(term: Term) -> bool:
    """Whether it binds as A ⊗ B does. So does a pattern, unless it is one piece, a call, or under a Σ or Π."""
    layout = layout_of(term)
    if isinstance(layout, Pattern):
        return len(layout.pieces) > 1 and not is_call(layout.pieces) and not _is_under_big_sign(term)
    return isinstance(layout, Infix)


def _is_under_big_sign(term: Term) -> bool:
    return term.op in BINDERS and [piece.kind for piece in _pieces(term)] == ["big", "slot"]


def _is_loose_statement(statement: Node, within: str) -> bool:
    """Words that follow a statement, such as "almost surely", must plainly take in all of it and no more."""
    if is_phrase(statement):
        return True
    if within in ("where", "forall", "every"):
        return statement.op in ("all", "implies", "iff", "almost_surely")
    return statement.op in _COMPOUND_STATEMENTS


def _is_sum(term: Term) -> bool:
    return term.op in _SUMS or (term.op == "sum" and has_dots(term))


def _is_dotted_product(term: Term) -> bool:
    return term.op == "product" and has_dots(term)


def _is_quotient(term: Term) -> bool:
    return term.op in ("div", *DERIVATIVES) or (term.op == "number" and is_fraction(term.data))


def _is_evaluation(term: Term) -> bool:
    return term.op == "apply" and term.data.name is None


def _is_tight(term: Term) -> bool:
    """Whether it reads as one piece, whatever stands beside it."""
    if term.op in (*_SUMS, "neg", "mul", "sum", "product") or _has_sign_between(term) or _is_under_big_sign(term):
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
    return _is_sum(term) or _has_sign_between(term) or _is_evaluation(term) or (slash and _is_quotient(term))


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
        if _is_under_big_sign(term) or (term.op in ("sum", "product") and not has_dots(term)):
            indices.append(term.args[1])
            term = term.args[0]
        elif term.op in ("mul", "neg", *_SUMS):
            term = term.args[-1]
        else:
            return indices
        if _is_sum(term):
            return indices


def is_fraction(value: Fraction) -> bool:
    """Whether it prints as one. People write 1/4 and 2/5, but 1.96 and 0.05."""
    below = value.denominator
    return below != 1 and bool(below % 5 or below < 10 or 10**6 % below or abs(value) > 10**12)


def in_decimals(value: Fraction) -> str:
    """Of a number that is no fraction, without its sign."""
    whole, part = divmod(int(abs(value) * 10**6), 10**6)
    return f"{whole}.{part:06}".rstrip("0") if part else str(whole)
