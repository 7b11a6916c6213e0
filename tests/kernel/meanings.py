"""The kernel's polynomials and claims in the proof language, so that the refuter can judge them.

This follows what the docstrings say that each letter is. A letter named after an operator is that operator; for any
other, tests/subjects/NAME/letters.py has a function with the name of its kind.
"""

from functools import reduce
from importlib import import_module
from operator import add, mul

from derive import *
from derive.kernel.polynomials import Poly
from derive.terms.nodes import Symbol, Term, number, size_term
from derive.terms.registry import LAWS
from derive.terms.statements import All, Law, Statement
from derive.terms.substitute import substitute
from tests.kernel.tables import FOLDERS

_PROBES = {}
_LETTERS = {
    "symbol": lambda letter: letter.data[0](*map(size_term, letter.data[2])) if letter.data[2:] else letter.data[0],
    "size": lambda letter: size_term(letter.data),
    "probe": lambda letter: _PROBES.setdefault(letter, Symbol(f"h_{letter.data}", "constant", letter.shape)),
    "trace": lambda letter: tr(reduce(mul, map(term_of_letter, letter.data))),
    "inverse": lambda letter, A: pinv(A),
    "symmetric": lambda letter, A: (A + A.T) / 2,
}
for _folder in (folder for folder in FOLDERS if (folder / "letters.py").exists()):
    _module = import_module(f"tests.subjects.{_folder.name}.letters")
    _LETTERS |= {
        name: each for name, each in vars(_module).items() if getattr(each, "__module__", 0) == _module.__name__
    }


def term_of_letter(letter):
    if letter is not letter.base:
        return term_of_letter(letter.base).T
    args = tuple(map(term_of, letter.args))
    return _LETTERS[letter.kind](letter, *args) if letter.kind in _LETTERS else Term(letter.kind, args)


def term_of(poly):
    rows, columns = map(size_term, poly.shape)

    def product(mono, word, c):
        matrix = [*map(term_of_letter, word)] or [I(rows)] * (not poly.is_scalar)
        return reduce(mul, [number(c), *map(term_of_letter, mono), *matrix])

    parts = [product(*key, c) for key, c in poly.terms.items()]
    if len(parts) > 20:  # a long sum would nest too deep
        half = len(parts) // 2
        return reduce(add, parts[:half]) + reduce(add, parts[half:])
    return reduce(add, parts) if parts else number(0) if poly.is_scalar else zeros(rows, columns)


def _column(polys):
    terms = [term_of(poly) for poly in polys]
    return terms[0] if len(terms) == 1 and polys[0].shape[1].number == 1 else block([[vec(term)] for term in terms])


def _at_values(statement, values):
    terms = {symbol: term_of(each) if isinstance(each, Poly) else size_term(each) for symbol, each in values.items()}
    return substitute(statement, terms)


def _alike(first, second):
    """The language cannot say that two terms have one law. This is a part of it, and will do for a conclusion."""
    first, second = _column(first), _column(second)
    return All(Eq(E(first), E(second)), Eq(Var(first), Var(second)))


_CLAIMS = {
    "zero": lambda P: Eq(term_of(P), 0),
    "injective": lambda P: FullColumnRank(term_of(P)),
    "semidefinite": lambda P: Ge(term_of(P), 0),
    "definite": lambda P: Gt(term_of(P), 0),
    "spanned": lambda V, A: InColumnSpace(term_of(V), term_of(A)),
    "mean": lambda P, M: Eq(E(term_of(P)), term_of(M)),
    "gaussian": lambda *polys: Dist(column := _column(polys), Normal(E(column), Var(column))),
    "independent": lambda *groups: Independent(*map(_column, groups)),
    "alike": _alike,
    "across": lambda points, polys: Independent(_column(polys), over=[x for each in points for x in each.points]),
    "moments": lambda P, order: Implies(Gt(term_of(order), 0), HasMoments(term_of(P), term_of(order))),
    "whole": lambda P: Whole(term_of(P)),
    "holds": _at_values,
    "absurd": lambda: Eq(0, 1),
}


def _given(kind, given, *args):
    if kind == "independent":
        return Independent(*map(_column, args), given=given)
    if kind == "moments":
        size = E(norm(term_of(args[0])) ** term_of(args[1]), given=given)
        return Eq(size, size)
    if kind == "gaussian":
        law = Law("normal", (E(column := _column(args), given=given), Var(column, given=given)))
        return Statement("conditional", (column, law, *given))
    return Statement("conditional", (term_of(args[0]), Law(kind, tuple(map(term_of, args[1:]))), *given))


def statement_of(claim):
    """Its probes are left free."""
    kind, *args = claim
    if kind.endswith("_given"):
        return _given(kind.removesuffix("_given"), list(map(term_of, args[0])), *args[1:])
    if kind in LAWS:
        return Dist(term_of(args[0]), Law(kind, tuple(map(term_of, args[1:]))))
    return _CLAIMS[kind](*args)


def for_all_probes(statement):
    for probe in (each for each in _PROBES.values() if each in statement.symbols):
        other = probe.twin()
        statement = Statement("every", (other, statement), ((probe, other),))
    return statement
