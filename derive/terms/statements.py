"""Laws and statements.

    op                                              args
    eq, ne, ge, gt, le, lt                          two terms
    symmetric, idempotent, orthogonal, invertible,  one term
      definite, semidefinite, column_rank, row_rank
    in_span                                         a term, the matrix whose columns span it
    dist, iid                                       a term, a law
    independent                                     two or more terms
    all                                             statements, each with its own free indices
    implies, iff                                    two statements, each with its own free indices
    where                                           a statement, a comparison of its indices
    almost_surely                                   a statement
    forall                                          a symbol, a statement
    minimises, maximises                            a function applied to the best point
    conditional                                     a term, a normal law, the terms that are given

`meaning.py` reduces the last three rows to the others, `every` and `outcomes`, before anything is checked.
The laws are normal(mean, variance), chi2(k) or chi2(k, noncentrality), t(k) and f(k, m).
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NoReturn

from derive.terms.errors import UsageError
from derive.terms.nodes import Function, Node, Term, as_term, fitted, need_free_to_vary
from derive.terms.operators import as_variable
from derive.terms.shapes import Misfit, described, need_column, need_scalar, need_square

RELATIONS = ("eq", "ne", "ge", "gt", "le", "lt")
_OF_SQUARES = ("symmetric", "idempotent", "orthogonal", "invertible", "definite", "semidefinite")


class Law(Node):
    __slots__ = ()
    args: tuple[Term, ...]


class Statement(Node):
    __slots__ = ()

    def _settle(self) -> None:
        if self.op == "every":
            bound = {self.args[0], *(symbol for symbol, _ in self.data)}
            self.symbols = (self.symbols - bound).union(*(value.symbols for _, value in self.data)) - {self.args[0]}
        elif self.op == "outcomes":
            self.symbols = self.symbols.union(dict(self.data)) - {value for _, value in self.data}
        if self.fault is None:
            try:
                _check_shapes(self.op, self.args)
            except Misfit as misfit:
                self.fault = str(misfit)

    def __bool__(self) -> NoReturn:
        raise UsageError("a statement is not True or False in Python: pass it to doc.claim, and join several with All")


def _check_shapes(op: str, args: tuple[Any, ...]) -> None:
    if op in RELATIONS:
        if args[0].shape != args[1].shape:
            raise Misfit(f"the two sides differ in shape: {described(args[0])} and {described(args[1])}")
        if op not in ("eq", "ne"):
            need_square(args[0], "an inequality")
    elif op in _OF_SQUARES:
        need_square(args[0], f"being {op}")
    elif op == "in_span" and args[0].shape[0] is not args[1].shape[0]:
        raise Misfit(f"the columns differ in length: {described(args[0])} and {described(args[1])}")
    elif op in ("dist", "iid", "conditional"):
        _check_law(op, args[0], args[1])
    elif op == "forall":
        need_free_to_vary(args[0], args[1])


def _check_law(op: str, subject: Term, law: Law) -> None:
    if random := [p for p in law.args[op == "conditional" :] if p.random]:
        raise Misfit(f"the parameters of a law cannot be random, and {random[0]} is")
    if op == "iid" and law.indices:
        raise Misfit(f"identical laws cannot depend on {law.indices[0]}, and {law} does")
    if law.op != "normal":
        for term in (subject, *law.args):
            need_scalar(term, "a term with this law, and each parameter,")
        return
    mean, variance = law.args
    need_column(subject, "a normal law")
    if mean.shape != subject.shape:
        raise Misfit(f"the mean does not fit: {described(subject)} and {described(mean)}")
    if variance.shape != (subject.shape[0], subject.shape[0]):
        raise Misfit(f"the variance does not fit: {described(subject)} and {described(variance)}")


def as_statement(value: Any) -> Statement:
    if isinstance(value, Statement):
        return value
    if isinstance(value, bool):
        raise UsageError("== and != compare Python objects: write Eq(a, b) or Ne(a, b)")
    if type(value).__module__.startswith("sympy."):
        from derive.terms.from_sympy import statement_from_sympy

        return statement_from_sympy(value)
    raise UsageError(f"a statement is needed here, such as Eq(a, b), and {value!r} is not one")


def relation(op: str, left: Any, right: Any) -> Statement:
    first, second = as_term(left), as_term(right)
    return Statement(op, (fitted(first, second.shape), fitted(second, first.shape)))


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


def _about(op: str, *terms: Any) -> Statement:
    return Statement(op, tuple(as_term(term) for term in terms))


def Symmetric(matrix: Any) -> Statement:
    """A' = A."""
    return _about("symmetric", matrix)


def Idempotent(matrix: Any) -> Statement:
    """AA = A."""
    return _about("idempotent", matrix)


def Orthogonal(matrix: Any) -> Statement:
    """A is square and A'A = I."""
    return _about("orthogonal", matrix)


def Invertible(matrix: Any) -> Statement:
    """A is square and has an inverse."""
    return _about("invertible", matrix)


def PositiveDefinite(matrix: Any) -> Statement:
    """A is symmetric and x'Ax > 0 unless x = 0."""
    return _about("definite", matrix)


def PositiveSemidefinite(matrix: Any) -> Statement:
    """A is symmetric and x'Ax ≥ 0."""
    return _about("semidefinite", matrix)


def FullColumnRank(matrix: Any) -> Statement:
    """The columns are linearly independent."""
    return _about("column_rank", matrix)


def FullRowRank(matrix: Any) -> Statement:
    """The rows are linearly independent."""
    return _about("row_rank", matrix)


def InColumnSpace(term: Any, matrix: Any) -> Statement:
    """Each column of the term is a combination of the columns of the matrix."""
    return _about("in_span", term, matrix)


def Independent(*terms: Any) -> Statement:
    """The terms are mutually independent."""
    if len(terms) < 2:
        raise UsageError("Independent takes two or more terms; for the entries of one, write IID(u[i], law)")
    return _about("independent", *terms)


def Normal(mean: Any, variance: Any) -> Law:
    """The normal law; its variance may be singular."""
    return Law("normal", (as_term(mean), as_term(variance)))


def ChiSquared(degrees: Any, noncentrality: Any = None) -> Law:
    """The χ² law, with mean `degrees + noncentrality`."""
    return Law("chi2", (as_term(degrees),) if noncentrality is None else (as_term(degrees), as_term(noncentrality)))


def StudentT(degrees: Any) -> Law:
    """Student's t law."""
    return Law("t", (as_term(degrees),))


def FDist(numerator: Any, denominator: Any) -> Law:
    """The F law, by its two degrees of freedom."""
    return Law("f", (as_term(numerator), as_term(denominator)))


def _with_law(op: str, term: Any, law: Any, *given: Any) -> Statement:
    subject = as_term(term)
    if not isinstance(law, Law):
        raise UsageError(f"a law is needed here: Normal, ChiSquared, StudentT or FDist, not {law!r}")
    if law.op == "normal":
        law = Normal(fitted(law.args[0], subject.shape), fitted(law.args[1], (subject.shape[0], subject.shape[0])))
    return Statement(op, (subject, law, *map(as_term, given)))


def Dist(term: Any, law: Any, *, given: Any = None) -> Statement:
    """The term has this law; with `given`, a term or a list of terms, it is the conditional law."""
    if given is None:
        return _with_law("dist", term, law)
    if getattr(law, "op", None) != "normal":
        raise UsageError("a conditional law must be Normal(mean, variance)")
    return _with_law("conditional", term, law, *(given if isinstance(given, list | tuple) else [given]))


def IID(entry: Any, law: Any) -> Statement:
    """Over its free indices the terms are mutually independent, each with this law."""
    statement = _with_law("iid", entry, law)
    if not statement.args[0].indices:
        raise UsageError("IID takes a general entry, as in IID(eps[i], law); for a whole column write Dist")
    return statement


def ForAll(variable: Any, statement: Any) -> Statement:
    """The statement holds at every value of the declared symbol."""
    return Statement("forall", (as_variable(variable), as_statement(statement)))


def All(*statements: Any) -> Statement:
    """Each of the statements holds."""
    if not statements:
        raise UsageError("All takes one or more statements")
    return (
        as_statement(statements[0]) if len(statements) == 1 else Statement("all", tuple(map(as_statement, statements)))
    )


def conjuncts(statements: Sequence[Statement], *, almost_sure: bool = False) -> list[Statement]:
    """The statements with each `All` opened, and with `almost_sure` each `AlmostSurely` too."""
    opened = ("all", "almost_surely") if almost_sure else ("all",)
    nested = (conjuncts(s.args, almost_sure=almost_sure) if s.op in opened else [s] for s in statements)
    return list(dict.fromkeys(part for parts in nested for part in parts))


def AlmostSurely(statement: Any) -> Statement:
    """The statement holds with probability 1, which is true at every outcome or at none."""
    return Statement("almost_surely", (as_statement(statement),))


def Implies(premise: Any, conclusion: Any) -> Statement:
    """At each outcome where the premise holds, the conclusion's terms exist and it holds."""
    return Statement("implies", (as_statement(premise), as_statement(conclusion)))


def Iff(left: Any, right: Any) -> Statement:
    """Each statement implies the other."""
    return Statement("iff", (as_statement(left), as_statement(right)))


def where(statement: Statement, condition: Any) -> Statement:
    """The statement, at those values of its indices that meet the condition."""
    test = as_statement(condition)
    if test.op not in RELATIONS or any(side.size is None for side in test.args):
        raise UsageError("where= compares indices, sizes and whole numbers, as in where=Ne(i, j)")
    return Statement("where", (statement, test))


def _optimum(op: str, point: Any, function: Any) -> Statement:
    if not isinstance(function, Function) or not function.body.is_scalar:
        raise UsageError("the second argument is a scalar function from doc.function, such as RSS rather than RSS(b)")
    return Statement(op, (function(point),))


def Minimises(point: Any, function: Any) -> Statement:
    """The function is nowhere smaller than at this point."""
    return _optimum("minimises", point, function)


def Maximises(point: Any, function: Any) -> Statement:
    """The function is nowhere larger than at this point."""
    return _optimum("maximises", point, function)
