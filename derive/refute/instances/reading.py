"""What the assumptions suggest about each symbol, read once from their form."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from derive.terms.nodes import Node, Symbol, Term, number, unwrapped, walk
from derive.terms.registry import MOMENTS
from derive.terms.shapes import block_rows
from derive.terms.sizes import Size
from derive.terms.statements import RELATIONS, Statement, conjuncts

DEFINITE = ("definite", "semidefinite")
_TRAITS = (*DEFINITE, "symmetric", "idempotent", "orthogonal", "column_rank", "row_rank", "invertible")


def in_order(symbols: frozenset[Symbol] | set[Symbol], *kinds: str) -> list[Symbol]:
    return sorted((s for s in symbols if s.kind in kinds), key=lambda s: s.serial)


def core(statement: Statement) -> Statement:
    return core(statement.args[0]) if statement.op == "where" else statement


def declared(term: Term) -> Symbol | None:
    term = unwrapped(term)
    return term if isinstance(term, Symbol) and term.kind in ("constant", "random") else None


@dataclass(eq=False)
class Constraint:
    statement: Statement
    constants: list[Symbol]
    randoms: list[Symbol]


class Reading:
    def __init__(self, assumptions: Sequence[Statement], others: frozenset[Symbol]) -> None:
        """`others` are more symbols to give values to."""
        stated = list(dict.fromkeys(conjuncts(assumptions, almost_sure=True)))
        symbols = others.union(*(statement.symbols for statement in stated))
        self.sizes, self.constants, self.randoms = (in_order(symbols, k) for k in ("size", "constant", "random"))
        self.traits: dict[Symbol, set[str]] = defaultdict(set)
        self.ranks: dict[Symbol, Size] = {}  # assumed ranks, and traces, which are the ranks of idempotents
        self.blocks: list[tuple[str, Term]] = []  # partitioned matrices with a trait
        self.solved: set[Symbol] = set()  # constants that an equation is easily solved for
        self.parameters: set[Symbol] = set()  # constants that describe a law
        implied = [s for s in dict.fromkeys(c for s in stated for c in _consequences(core(s))) if s not in stated]
        for statement in (*stated, *implied):
            self._note(core(statement))
        # A consequence is checked only where it can reject a value sooner than its source would.
        early = [s for s in implied if len(in_order(s.symbols, "constant")) <= 1 and not self._by_trait(s)]
        self.constraints = [
            Constraint(s, in_order(s.symbols, "constant"), in_order(s.symbols, "random")) for s in (*early, *stated)
        ]

    def _by_trait(self, statement: Statement) -> bool:
        return statement.op in DEFINITE and all(
            s.positive or self.traits[s] for s in in_order(statement.symbols, "constant")
        )

    def _note(self, statement: Statement) -> None:
        op, args = statement.op, statement.args
        if op in _TRAITS:
            self._give(op, args[0])
        elif op in RELATIONS:
            for sign, (side, other) in zip((1, -1), (args, args[::-1]), strict=True):
                if op == "eq":
                    self._note_equation(side, other)
                elif unwrapped(other).op == "zeros" and (sign > 0) == (op[0] == "g") and op != "ne":
                    self._give("definite" if op[1] == "t" else "semidefinite", side)
        constants = in_order(statement.symbols, "constant")
        if op == "eq" and any(_is_cross_covariance(a) and declared(b) for a, b in (args, args[::-1])):
            return  # few values would fit the two variances, so the symbol is read off the law
        if op in ("dist", "iid") or (op == "eq" and (statement.random or any(map(_is_simple_moment, args)))):
            self.parameters.update(constants)
        elif op == "eq":
            self.solved.update(s for s in constants if s.is_scalar and all(side.is_scalar for side in args))
            self.solved.update(unwrapped(side).args[1] for side in args if unwrapped(side).op == "grad")  # type: ignore[misc]

    def _note_equation(self, side: Term, other: Term) -> None:
        if (symbol := declared(side.args[0] if side.op == "transpose" else side)) and symbol not in other.symbols:
            self.solved.add(symbol)
        side, other = unwrapped(side), unwrapped(other)
        if side.op in ("rank", "tr") and other.size and not other.indices and (ranked := declared(side.args[0])):
            if side.op == "rank" or ranked not in self.ranks:
                self.ranks[ranked] = other.size
            self.traits[ranked].update(["ranked"] if side.op == "rank" else [])
        if side.op == "mul" and (other.op == "zeros" or other is number(0)):
            for factor in side.args:
                if factor.shape[0] is factor.shape[1] and not factor.is_scalar and declared(factor):
                    self._give("singular", factor)
        elif side.op == "add" and other.op == "identity":
            for part in walk(side):
                if isinstance(part, Term) and part.shape == side.shape and declared(part):
                    self._give("singular", part)
        elif side is other.T:
            self._give("symmetric", other)
        elif side.op in ("mul", "power") and side.args in ((other, other), (other, number(2))):
            self._give("idempotent", other)
        elif side.op == "mul" and (other.op == "identity" or other is number(1)):
            left, right = side.args
            if left is right.T or right is left.T:
                self._give("orthogonal", right if left is right.T else left)

    def _give(self, trait: str, term: Term) -> None:
        term = unwrapped(term)
        if symbol := declared(term):
            self.traits[symbol].add(trait)
        elif term.op == "block":
            self.blocks.append((trait, term))
        elif trait in DEFINITE and term.op in ("transpose", "inv", "div"):
            self._give(trait, term.args[0])
        elif trait in DEFINITE and (term.op == "kron" or (term.op == "mul" and any(a.is_scalar for a in term.args))):
            for factor in dict.fromkeys(term.args):
                if not factor.is_scalar and factor.shape[0] is factor.shape[1]:
                    self._give(trait, factor)


def _is_cross_covariance(term: Term) -> bool:
    return unwrapped(term).op == "cov" and len(set(unwrapped(term).args)) == 2 and not term.indices


def _is_simple_moment(term: Term) -> bool:
    """A first or second moment of named random terms, or of their entries."""

    def named(part: Term) -> bool:
        if part.op in ("entry", "transpose", "bracket") or (part.op == "power" and part.args[1] is number(2)):
            return named(part.args[0])
        if part.op in ("mul", "block"):
            return all(arg.op != part.op and named(arg) for arg in part.args)
        return part.op == "symbol" and part.random

    term = unwrapped(term)
    return term.op in MOMENTS and all(map(named, term.args))


def _consequences(statement: Statement) -> Iterator[Statement]:
    """Conditions on constants that the statement implies, each at one set of values."""
    op, args = statement.op, statement.args
    found: list[tuple[str, Node]] = []
    if op in ("dist", "iid") and args[1].op == "normal":
        found.append(("semidefinite", args[1].args[1]))
    elif op == "eq":
        for side, other in (args, args[::-1]):
            if unwrapped(side).op in ("var", "cov") and len(set(unwrapped(side).args)) == 1:
                found.append(("semidefinite", other))
    elif op in DEFINITE and unwrapped(args[0]).op == "block":
        rows = block_rows(unwrapped(args[0]))
        if all(len(row) == len(rows) and row[k].shape[0] is row[k].shape[1] for k, row in enumerate(rows)):
            found += [(op, row[k]) for k, row in enumerate(rows)]
    elif op == "column_rank" and unwrapped(args[0]).op == "block" and len(unwrapped(args[0]).data) == 1:
        found += [(op, cell) for cell in unwrapped(args[0]).args]
    if op not in ("implies", "iff", "every", "outcomes"):
        needs = {"sqrt": "semidefinite", "log": "definite", "inv": "invertible"}
        found += [(needs[n.op], n.args[0]) for n in walk(statement) if n.op in needs and declared(n.args[0])]
    for trait, term in found:
        if not in_order(term.symbols, "random") and in_order(term.symbols, "constant"):
            yield Statement(trait, (term,))
