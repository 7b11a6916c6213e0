"""Formulas for what an assumption makes change with n, or with the number of a row."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count

from derive.subjects.laws.syntax import Dist, Normal
from derive.subjects.limits.growth import is_long, varies_with
from derive.subjects.limits.refuting.population import (
    Profile,
)
from derive.subjects.limits.solving import replaced, solutions
from derive.subjects.limits.syntax import LIMITS
from derive.subjects.moments.syntax import E, Var
from derive.subjects.roots.syntax import sqrt
from derive.terms.families import has_members
from derive.terms.nodes import Node, Symbol, Term, number, size_term, walk
from derive.terms.statements import Eq, Law, Statement

_HALF = Fraction(1, 2)


def is_sequence(term: Node, n: Symbol) -> bool:
    family = term.args[0] if term.op == "member" else None
    return family is not None and family.over == (n,) and family.kind != "size" and not is_long(term, n)


class Formulas:
    """Each sequence as a term in n and in new symbols, solved from an assumption about it where there is one."""

    def __init__(
        self, n: Symbol, assumptions: Sequence[Statement], nodes: Sequence[Node], rate: Fraction | int
    ) -> None:
        self.n, self.rate = n, rate
        self.terms: dict[Term, Term] = {}
        self.needs: list[Statement] = []  # of the new symbols
        self.met: set[Statement] = set()
        self._names = {symbol.name for node in nodes for symbol in node.symbols}
        self._moments: dict[Term, Term] = {}
        for statement in sorted(assumptions, key=lambda each: not any(isinstance(arg, Law) for arg in each.args)):
            if any(is_sequence(node, n) for node in walk(statement, unfold=True)) and not statement.indices:
                self._solve(statement)
        for term in (part for node in nodes for part in walk(node, unfold=True) if is_sequence(part, n)):
            assert isinstance(term, Term)
            if term not in self.terms:
                self.terms[term] = self._by_moments(term)
        for _ in self.terms:
            self.terms = {term: replaced(formula, self.terms) for term, formula in self.terms.items()}

    def _new(self, like: Term, *, random: bool, positive: bool = False) -> Symbol:
        name = next(each for k in count(1) if (each := f"{'w' if random else 'c'}_{k}") not in self._names)
        self._names.add(name)
        return Symbol(name, "random" if random else "constant", like.shape, positive=positive, moments=not positive)

    def _wanted(self, statement: Statement) -> Iterator[tuple[Term, Term]]:
        op, term, last = statement.op, statement.args[0], statement.args[-1]
        if op in LIMITS and statement.args[1] is not self.n:
            return
        if isinstance(last, Law) and op in ("dist", "converges") and not varies_with(last, self.n):
            self.needs.append(Dist(variable := self._new(term, random=True), last))
            yield term, variable
        elif op == "dist" and last.op == "normal":
            yield from ((E(term), last.args[0]), (Var(term), last.args[1]))
        elif op in LIMITS:
            small = self._new(term, random=term.random, positive=term.is_scalar and not term.random)
            near = small / _root(self.n, self.rate)
            yield term, last + near if op == "converges" else near if self.rate == 1 else small
        elif op in ("eq", "le", "ge"):
            yield from ((term, last), (last, term))

    def _solve(self, statement: Statement) -> None:
        for term, value in self._wanted(statement):
            for part, solved in self._solutions(term, value):
                inner = part.args[0] if part.op in ("mean", "var") else part
                table = self.terms if inner is part else self._moments
                if (
                    is_sequence(inner, self.n)
                    and part not in table
                    and inner not in self.terms
                    and self._is_free(inner, solved)
                ):
                    table[part] = solved
                    self.met.add(statement)
                    if not any(node.op == "block" for node in walk(term, unfold=True)):
                        break

    def _solutions(self, term: Term, value: Term) -> Iterator[tuple[Term, Term]]:
        for part, solved in solutions(term, value, self.n):
            yield part, solved
            inner = part.args[0] if part.args else part
            if (part.op == "mean" and not is_sequence(inner, self.n)) or (part.op == "norm" and inner.is_scalar):
                yield from self._solutions(inner, solved)
            elif part.op == "power" and part.is_scalar and part.args[1] is number(2):
                yield from self._solutions(inner, sqrt(solved))

    def _is_free(self, sequence: Term, value: Term) -> bool:
        for node in walk(value, unfold=True):
            known = (
                table[key] for table in (self.terms, self._moments) for key in table if node in (key, *key.args[:1])
            )
            if node is sequence or (
                is_sequence(node, self.n) and not all(self._is_free(sequence, each) for each in known)
            ):
                return False
        return True

    def _by_moments(self, term: Term) -> Term:
        family = term.args[0]
        assert isinstance(family, Symbol)
        mean = self._moments.get(E(term)) or self._new(term, random=False, positive=family.positive)
        if (variance := self._moments.get(Var(term)) if term.shape[1].number == 1 else None) is not None:
            self.needs.append(Dist(noise := self._new(term, random=True), Normal(0, _identity_like(variance))))
            return mean + sqrt(variance) * noise
        noise = self._new(term, random=term.random, positive=family.positive)
        if term.random and E(term) in self._moments:
            self.needs.append(Eq(E(noise), 0))
            return mean + noise
        return mean + (noise if self.rate == _HALF else noise / self.n if self.rate == 1 else self.n * noise)


def _root(n: Symbol, rate: Fraction | int) -> Term:
    return n if rate == 1 else sqrt(n) if rate == _HALF else n ** number(rate)


def _identity_like(square: Term) -> Term:
    return number(1) if square.is_scalar else Term("identity", (size_term(square.shape[0]),))


def profiles_of(assumptions: Sequence[Statement], n: Symbol) -> tuple[dict[Symbol, Profile], list[Statement]]:
    """For the scalar families whose value, mean or variance is given by the row's number; and what is left to ask."""
    profiles: dict[Symbol, Profile] = {}
    left = []
    for statement in assumptions:
        term, other = statement.args[0], statement.args[-1]
        member = term.args[0] if term.op in ("mean", "var") else term
        is_general = member.op == "member" and member.is_scalar and list(member.args[1:]) == statement.indices
        is_given = statement.op in ("eq", "le", "ge") or (statement.op == "dist" and other.op == "normal")
        if (
            not (is_general and is_given and len(other.indices) == 1 and not has_members(other))
            or varies_with(other, n, frozenset(other.indices))
            or other.random
        ):
            left.append(statement)
            continue
        family, (index,) = member.args[0], statement.indices
        profile = profiles.get(family) or Profile(Symbol("t", "constant"))
        formula = replaced(other, {index: profile.position})
        if statement.op == "dist":
            profiles[family], asked = Profile(profile.position, *formula.args), Dist(member, Normal(0, 1))
        elif term.op == "var":
            profiles[family], asked = profile._replace(variance=formula), Eq(term, 1)
        else:
            profiles[family], asked = profile._replace(mean=formula), Eq(term, 0) if member.random else Eq(term, term)
        left.append(asked)
    return profiles, left
