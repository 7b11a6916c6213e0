"""What the assumptions suggest about each symbol, read once from their form."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import cast

from derive.refute.chance.laws import LAW_VALUES
from derive.refute.evaluate import OPERATOR_VALUES, Environment
from derive.refute.forms import declared, in_order, is_compound, law_in, without_where
from derive.refute.instances.proposals import DEFINITE, Proposer
from derive.refute.numbers.ring import Matrix
from derive.refute.tables import load_values
from derive.terms.families import Family
from derive.terms.nodes import Symbol, Term, is_zero, number, unwrapped, walk
from derive.terms.sizes import Size
from derive.terms.statements import Statement, conjuncts

Members = Mapping[Symbol, Sequence[Symbol]]
_TRAITS = (*DEFINITE, "symmetric", "idempotent", "orthogonal", "column_rank", "row_rank", "invertible")
# The trait of the greater side, if the lesser is 0, and the place of the greater.
_ORDERS = {"ge": ("semidefinite", 0), "gt": ("definite", 0), "le": ("semidefinite", 1), "lt": ("definite", 1)}

# What subjects can read from an assumption, by the operator at the top of one of its terms. None need read anything.
EQUATED: dict[str, Callable[[Reading, Statement, Term, Term], None]] = {}  # an equation, that side, and the other
WITH_TRAIT: dict[str, Callable[[Reading, str, Term], None]] = {}  # a trait, and the term that has it
CONSEQUENCES: dict[str, Callable[[Statement, Term], Iterable[Statement]]] = {}  # what a statement about it implies
MENTIONED: dict[str, Callable[[Reading, Term], None]] = {}  # by the operator of any term in it, at any depth

RESTATED: dict[str, Callable[[Statement], Statement]] = {}  # by its own op: all that a statement asks of an instance


@dataclass(eq=False, repr=False)
class Constraint:
    statement: Statement
    constants: list[Symbol]
    randoms: list[Symbol]


class Reading:
    def __init__(
        self, assumptions: Sequence[Statement], others: frozenset[Symbol], members: Members | None = None
    ) -> None:
        """`others` are more symbols to give values to. A family that is in `members` stands for those."""
        load_values()
        stated = conjuncts(assumptions, almost_sure=True)
        symbols = others.union(*(statement.symbols for statement in stated))
        self._members = members or {}
        self.families = [s for s in in_order(symbols, "size", "constant", "random") if isinstance(s, Family)]
        self.sizes = [symbol for symbol in in_order(symbols, "size") if not symbol.over]
        self.constants, self.randoms = self._of_kind(symbols, "constant"), self._of_kind(symbols, "random")
        stated = conjuncts([RESTATED[each.op](each) if each.op in RESTATED else each for each in stated])
        self.traits: dict[Symbol, set[str]] = defaultdict(set)
        self.ranks: dict[Symbol, Size] = {}  # assumed ranks, and traces, which are the ranks of idempotents
        self.solved: set[Symbol] = set()  # constants that an equation is easily solved for
        self.parameters: set[Symbol] = set()  # constants that describe a law
        self.about_laws: set[Statement] = set()  # equations that the law of a random symbol is chosen to meet
        self.joint_proposals: list[Callable[[Environment, Proposer], Iterable[tuple[Symbol, Matrix]]]] = []
        consequences = dict.fromkeys(each for s in stated for each in _consequences(without_where(s)))
        implied = [statement for statement in consequences if statement not in stated]
        for statement in (*stated, *implied):
            self._note(without_where(statement))
        for part in dict.fromkeys(part for s in stated for part in walk(s, unfold=True) if part.op in MENTIONED):
            MENTIONED[part.op](self, cast(Term, part))
        self.constraints = [
            Constraint(s, self._of_kind(s.symbols, "constant"), self._of_kind(s.symbols, "random"))
            for s in (*filter(self._rejects_early, implied), *stated)
        ]

    def _of_kind(self, symbols: frozenset[Symbol], kind: str) -> list[Symbol]:
        return list(dict.fromkeys(each for s in in_order(symbols, kind) for each in self._members.get(s, [s])))

    def _rejects_early(self, consequence: Statement) -> bool:
        """Whether it can reject a value sooner than its source would."""
        constants = in_order(consequence.symbols, "constant")
        if consequence.op not in _TRAITS:
            return True
        by_trait = consequence.op in DEFINITE and all(s.positive or self.traits[s] for s in constants)
        return len(constants) == 1 and not by_trait

    def _note(self, statement: Statement) -> None:
        op, args = statement.op, statement.args
        if op in _TRAITS:
            self.give(op, args[0])
        elif op in _ORDERS:
            trait, greater = _ORDERS[op]
            if unwrapped(args[1 - greater]).op == "zeros":
                self.give(trait, args[greater])
        elif op == "eq":
            self._note_equation(statement)
        elif law_in(statement):
            self.parameters.update(in_order(statement.symbols, "constant"))

    def _note_equation(self, equation: Statement) -> None:
        for side, other in (equation.args, equation.args[::-1]):
            symbol = declared(side.args[0] if side.op == "transpose" else side)
            if symbol and symbol not in other.symbols:
                self.solved.add(symbol)
            self._note_traits(unwrapped(side), unwrapped(other))
            if note := EQUATED.get(unwrapped(side).op):
                note(self, equation, unwrapped(side), other)
        constants = in_order(equation.symbols, "constant")
        if equation.random:
            self.parameters.update(constants)
        elif equation not in self.about_laws and equation.args[0].is_scalar:
            self.solved.update(symbol for symbol in constants if symbol.is_scalar)

    def _note_traits(self, side: Term, other: Term) -> None:
        if side.op == "tr" and other.size and not other.indices and (symbol := declared(side.args[0])):
            self.ranks.setdefault(symbol, other.size)
        for trait, term in _traits_shown(side, other):
            self.give(trait, term)

    def give(self, trait: str, term: Term) -> None:
        """Note that the term has the trait, which a symbol in it may then need too."""
        term = unwrapped(term)
        if symbol := declared(term):
            self.traits[symbol].add(trait)
        elif note := WITH_TRAIT.get(term.op):
            note(self, trait, term)
        elif trait in DEFINITE and term.op in ("transpose", "inv", "div"):
            self.give(trait, term.args[0])
        elif term.op == "mul" and any(factor.is_scalar for factor in term.args):
            self.give_to_factors(trait, term)

    def give_to_factors(self, trait: str, product: Term) -> None:
        if trait in DEFINITE:
            for factor in filter(_is_square_matrix, dict.fromkeys(product.args)):
                self.give(trait, factor)


def _is_square_matrix(term: Term) -> bool:
    return term.shape[0] is term.shape[1] and not term.is_scalar


def _traits_shown(side: Term, other: Term) -> list[tuple[str, Term]]:
    """Those that an equation with these sides gives or suggests."""
    if side.op == "add" and other.op == "identity":
        alike = (part for part in walk(side) if isinstance(part, Term) and part.shape == side.shape)
        return [("singular", part) for part in alike if declared(part)]
    if side is other.T:
        return [("symmetric", other)]
    if side.op == "power" and side.args == (other, number(2)):
        return [("idempotent", other)]
    return _traits_of_factors(side.args, other) if side.op == "mul" else []


def _traits_of_factors(factors: tuple[Term, ...], product: Term) -> list[tuple[str, Term]]:
    if is_zero(product):
        return [("singular", factor) for factor in factors if _is_square_matrix(factor) and declared(factor)]
    if factors == (product, product):
        return [("idempotent", product)]
    if product.op == "identity" or product is number(1):
        return [("orthogonal", factor) for factor, other in (factors, factors[::-1]) if other is factor.T]
    return []


def _consequences(statement: Statement) -> Iterator[Statement]:
    """Conditions on sizes and constants that the statement implies, each at one set of values."""
    if is_compound(statement):
        return
    found: list[Statement] = []
    if law := law_in(statement):
        found += LAW_VALUES[law.op].requires(*law.args)
    for term in (unwrapped(arg) for arg in statement.args if isinstance(arg, Term)):
        if implies := CONSEQUENCES.get(term.op):
            found += implies(statement, term)
    for part in walk(statement):
        needs = OPERATOR_VALUES[part.op].needs if part.op in OPERATOR_VALUES else None
        if needs and declared(part.args[0]):
            found.append(Statement(needs, part.args[:1]))
    yield from (each for each in found if each.symbols and not in_order(each.symbols, "random"))
