"""Statements: relations, properties of matrices, and the ways of joining them.

The parts of `all`, `implies` and `iff` each have their own free indices, but for those of `implications.py`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from derive.terms.errors import UsageError
from derive.terms.nodes import Node, Term, as_term, fitted, is_from_sympy
from derive.terms.notation import OWN, Cases, Notation, Pattern, Property
from derive.terms.registry import PREDICATES, Predicate, unchecked
from derive.terms.shapes import Misfit, described, need_square

__all__ = [
    "All", "Eq", "FullColumnRank", "FullRowRank", "Ge", "Gt", "Idempotent", "InColumnSpace", "Invertible",
    "Le", "Lt", "Ne", "Orthogonal", "PositiveDefinite", "PositiveSemidefinite", "Symmetric",
]  # fmt: skip
RELATIONS = ("eq", "ne", "ge", "gt", "le", "lt")
CHAINED = "chained"  # the data of an `all` of two inequalities with one middle term, which prints as a ≤ x ≤ b


class Law(Node):
    __slots__ = ()
    args: tuple[Term, ...]


class Statement(Node):
    __slots__ = ()

    def _settle(self) -> None:
        # These two give values to symbols: see `subjects/logic/meaning.py` and `outcomes.py`.
        if self.op == "every":
            bound = {self.args[0], *(symbol for symbol, _ in self.data)}
            moved = (
                value.symbols.difference(s for s in symbol.over if s.kind == "index") for symbol, value in self.data
            )
            self.symbols = (self.symbols - bound).union(*moved) - {self.args[0]}
        elif self.op == "outcomes":
            self.symbols = self.symbols.union(*(term.symbols for term, _ in self.data)) - {v for _, v in self.data}
        if self.fault is None:
            try:
                PREDICATES[self.op].fits(*self.args)
            except Misfit as misfit:
                self.fault = str(misfit)

    def __bool__(self) -> NoReturn:
        raise UsageError("a statement is not True or False in Python: pass it to doc.claim, and join several with All")


def as_statement(value: Any) -> Statement:
    if isinstance(value, Statement):
        return value
    if isinstance(value, bool):
        raise UsageError("== and != compare Python objects: write Eq(a, b) or Ne(a, b)")
    if is_from_sympy(value):
        statement: Statement = Node.outside.statement_from_sympy(value)
        return statement
    raise UsageError(f"a statement is needed here, such as Eq(a, b), and {value!r} is not one")


def relation(op: str, left: Any, right: Any) -> Statement:
    first, second = as_term(left), as_term(right)
    return Statement(op, (fitted(first, second.shape), fitted(second, first.shape)))


def about(op: str, *terms: Any) -> Statement:
    return Statement(op, tuple(as_term(term) for term in terms))


def conjuncts(statements: Sequence[Statement], *, almost_sure: bool = False) -> list[Statement]:
    """The statements with each `All` opened, and with `almost_sure` each `AlmostSurely` too."""
    opened = ("all", "almost_surely") if almost_sure else ("all",)
    nested = (conjuncts(s.args, almost_sure=almost_sure) if s.op in opened else [s] for s in statements)
    return list(dict.fromkeys(part for parts in nested for part in parts))


def Eq(left: Any, right: Any) -> Statement:
    """The two sides are equal."""
    return relation("eq", left, right)


def Ne(left: Any, right: Any) -> Statement:
    """Some entry differs, with probability 1."""
    return relation("ne", left, right)


def Ge(left: Any, right: Any) -> Statement:
    """At least; for square matrices, the difference is positive semidefinite."""
    return relation("ge", left, right)


def Gt(left: Any, right: Any) -> Statement:
    """Greater; for square matrices, the difference is positive definite."""
    return relation("gt", left, right)


def Le(left: Any, right: Any) -> Statement:
    """`Ge` with its sides exchanged."""
    return relation("le", left, right)


def Lt(left: Any, right: Any) -> Statement:
    """`Gt` with its sides exchanged."""
    return relation("lt", left, right)


def Symmetric(matrix: Any) -> Statement:
    """A' = A."""
    return about("symmetric", matrix)


def Idempotent(matrix: Any) -> Statement:
    """AA = A."""
    return about("idempotent", matrix)


def Orthogonal(matrix: Any) -> Statement:
    """A is square and A'A = I."""
    return about("orthogonal", matrix)


def Invertible(matrix: Any) -> Statement:
    """A is square and has an inverse."""
    return about("invertible", matrix)


def PositiveDefinite(matrix: Any) -> Statement:
    """A is symmetric and x'Ax > 0 unless x = 0."""
    return about("definite", matrix)


def PositiveSemidefinite(matrix: Any) -> Statement:
    """A is symmetric and x'Ax ≥ 0."""
    return about("semidefinite", matrix)


def FullColumnRank(matrix: Any) -> Statement:
    """The columns are linearly independent."""
    return about("column_rank", matrix)


def FullRowRank(matrix: Any) -> Statement:
    """The rows are linearly independent."""
    return about("row_rank", matrix)


def InColumnSpace(term: Any, matrix: Any) -> Statement:
    """Each column of the term is a combination of the columns of the matrix."""
    return about("in_span", term, matrix)


def All(*statements: Any) -> Statement:
    """Each of the statements holds."""
    if not statements:
        raise UsageError("All takes one or more statements")
    return (
        as_statement(statements[0]) if len(statements) == 1 else Statement("all", tuple(map(as_statement, statements)))
    )


def Implies(premise: Any, conclusion: Any) -> Statement:
    """One whose parts share no index, whatever their form. `implications.py` has the one for authors."""
    return Statement("implies", (as_statement(premise), as_statement(conclusion)))


def Iff(left: Any, right: Any) -> Statement:
    """Each statement implies the other, and they share no index."""
    return Statement("iff", (as_statement(left), as_statement(right)))


def where(statement: Statement, condition: Any) -> Statement:
    """The statement, at those values of its indices that meet the condition."""
    return Statement("where", (statement, comparison(condition)))


def comparison(condition: Any) -> Statement:
    test = as_statement(condition)
    if not is_comparison(test):
        raise UsageError("where= compares indices, sizes and whole numbers, as in where=Ne(i, j)")
    return test


def is_comparison(test: Statement) -> bool:
    return test.op in RELATIONS and all(side.size is not None for side in test.args)


def _comparable(left: Term, right: Term) -> None:
    if left.shape != right.shape:
        raise Misfit(f"the two sides differ in shape: {described(left)} and {described(right)}")


def _ordered(left: Term, right: Term) -> None:
    _comparable(left, right)
    need_square(left, "an inequality")


def _equally_long(columns: Term, matrix: Term) -> None:
    if columns.shape[0] is not matrix.shape[0]:
        raise Misfit(f"the columns differ in length: {described(columns)} and {described(matrix)}")


def of_values(name: str, fits: Callable[..., Any], notation: Notation, *, closed: bool) -> Predicate:
    """A statement that is true or false at each outcome, and abbreviates no other."""
    return Predicate(name=name, fits=fits, of_laws=False, closed=closed, meaning=None, notation=notation)


def _of_square(name: str, words: str, *also: str, closed: bool) -> Predicate:
    return of_values(name, lambda matrix: need_square(matrix, f"being {name}"), Property(words, also), closed=closed)


def is_chain(statement: Statement) -> bool:
    """Whether it prints as a ≤ x ≤ b."""
    return statement.op == "all" and statement.data == CHAINED and statement.args[0].args[0].is_scalar


def _chain(first: str, second: str) -> Pattern:
    signs = {"le": r"\le", "lt": "<"}

    def applies(*parts: Statement, data: str | None = None) -> bool:
        return data == CHAINED and (parts[0].op, parts[1].op) == (first, second) and parts[0].args[0].is_scalar

    return Pattern(
        f"#1 {signs[first]} #2 {signs[second]} #3",
        parts=lambda low, high, data: (*low.args, high.args[1]),
        when=applies,
        read=None,
    )


def _chains() -> list[Pattern]:
    return [_chain(first, second) for first in ("le", "lt") for second in ("le", "lt")]


EQ = of_values("eq", _comparable, OWN, closed=True)
NE = of_values("ne", _comparable, OWN, closed=False)
GE = of_values("ge", _ordered, OWN, closed=True)
GT = of_values("gt", _ordered, OWN, closed=False)
LE = of_values("le", _ordered, OWN, closed=True)
LT = of_values("lt", _ordered, OWN, closed=False)
SYMMETRIC = _of_square("symmetric", "is symmetric", closed=True)
IDEMPOTENT = _of_square("idempotent", "is idempotent", closed=True)
ORTHOGONAL = _of_square("orthogonal", "is orthogonal", closed=True)
INVERTIBLE = _of_square("invertible", "is invertible", "is non-singular", closed=False)
DEFINITE = _of_square("definite", "is positive definite", closed=False)
SEMIDEFINITE = _of_square(
    "semidefinite", "is positive semidefinite", "is positive semi-definite", "is non-negative definite", closed=True
)
COLUMN_RANK = of_values("column_rank", unchecked, Property("has full column rank", ("has full rank",)), closed=False)
ROW_RANK = of_values("row_rank", unchecked, Property("has full row rank"), closed=False)
IN_SPAN = of_values("in_span", _equally_long, OWN, closed=False)
ALL = of_values("all", unchecked, Cases(*_chains(), otherwise=OWN), closed=False)
IMPLIES = of_values("implies", unchecked, OWN, closed=False)
IFF = of_values("iff", unchecked, OWN, closed=False)
WHERE = of_values("where", unchecked, OWN, closed=False)  # a statement, and a comparison of its indices
