"""Facts, which only a lemma can make, and the two rules of equality.

    kind                  args                says, almost surely
    zero                  P                   P = 0
    injective             P                   P has full column rank; so a scalar or column is not 0
    semidefinite          P                   P is symmetric and positive semidefinite
    definite              P                   P is symmetric and positive definite
    spanned               V, A                the columns of V are in the column space of A
    gaussian              P, ...              all their entries are jointly normal
    independent           (P, ...), ...       the groups are mutually independent
    chi2, t, f            P, parameters       P has that law
    mean                  P, M                P has a mean, and it is M
    value                 P                   the term that it is stored under exists, and is P
    holds                 statement, values   the statement holds, its symbols having those values

A fact holds at every value of its probes and generic points.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from functools import wraps
from itertools import count
from typing import Any, NamedTuple, ParamSpec, TypeVar

from derive.kernel.letters import trace
from derive.kernel.polynomials import Poly, added, require
from derive.terms.sizes import Shape

Claim = tuple[Any, ...]  # a kind, then its args
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

LEMMAS: list[Callable[..., Any]] = []
_SEAL = object()
_premises: ContextVar[list[Fact]] = ContextVar("premises")


class Fact:
    __slots__ = ("args", "given", "kind", "lemma", "lemmas", "uses")
    kind: str
    args: tuple[Any, ...]
    lemma: str
    given: tuple[Any, ...]  # what the lemma was called with
    uses: frozenset[object]  # the hypotheses that it rests on
    lemmas: int  # a bit for each of LEMMAS that it rests on

    def __init__(self, seal: object, *values: Any) -> None:
        require(seal is _SEAL, "only a lemma can make a fact")
        for name, value in zip(Fact.__slots__, values, strict=True):
            object.__setattr__(self, name, value)

    def __setattr__(self, name: str, value: object) -> None:
        require(False, "a fact cannot be changed")

    @property
    def poly(self) -> Poly:
        first: Poly = self.args[0]
        return first


def lemma(rule: Callable[Arguments, Claim]) -> Callable[Arguments, Fact]:
    """Turn what the rule returns into a fact, which rests on every fact that the rule read."""
    bit = 1 << len(LEMMAS)
    LEMMAS.append(rule)

    @wraps(rule)
    def checked(*args: Arguments.args, **keywords: Arguments.kwargs) -> Fact:
        premises: list[Fact] = []
        token = _premises.set(premises)
        try:
            claim = rule(*args, **keywords)
        finally:
            _premises.reset(token)
        uses: frozenset[object] = frozenset()
        lemmas = bit
        for premise in premises:
            uses = premise.uses if uses <= premise.uses else uses | premise.uses
            lemmas |= premise.lemmas
        return Fact(_SEAL, claim[1:], args, claim[0], rule.__name__, lemmas, uses)

    return checked


def read(fact: Fact, *kinds: str) -> Any:
    """The args of a premise, which must be of one of these kinds."""
    require(type(fact) is Fact and fact.kind in kinds, "a premise must be a fact of the right kind")
    _premises.get([]).append(fact)
    return fact.args


def subject(fact: Fact, *kinds: str) -> Poly:
    poly: Poly = read(fact, *kinds)[0]
    return poly


def _hypothesis(claim: Claim, token: object) -> Fact:
    """The claim, resting on itself. It counts only in a context that holds the token."""
    return Fact(_SEAL, claim[1:], (), claim[0], "hypothesis", 0, frozenset({token}))


def _discharged(fact: Fact, token: object) -> None:
    """Record a fact from a branch as a premise, without the branch's own hypothesis."""
    _premises.get().append(Fact(_SEAL, (), (), "branch", "branch", fact.lemmas, fact.uses - {token}))


def aside(work: Callable[..., Result], *args: Any) -> Result:
    """Run the search, so that the facts it looks at along the way do not become premises."""
    token = _premises.set([])
    try:
        return work(*args)
    finally:
        _premises.reset(token)


class Use(NamedTuple):
    """left × zero × right, or with `traced`, left × tr(zero × right). None stands for 1."""

    left: Poly | None
    zero: Fact
    right: Poly | None = None
    traced: bool = False

    def times(self, poly: Poly) -> Poly:
        poly = poly if self.right is None else poly * self.right
        poly = trace(poly) if self.traced else poly
        return poly if self.left is None else self.left * poly


@lemma
def combination(shape: Shape, uses: Iterable[Use]) -> Claim:
    """If each F is 0, so is any sum of terms U F V and U tr(F W)."""
    return "zero", added(shape, [Use.times(use, subject(use.zero, "zero")) for use in uses])


@lemma
def transposed(zero: Fact) -> Claim:
    """If F = 0, then F' = 0."""
    return "zero", subject(zero, "zero").T


@lemma
def rewritten(fact: Fact, which: int, zero: Fact) -> Claim:
    """If F = 0, what holds of P holds of P − F."""
    change, places = subject(zero, "zero"), count()

    def put(arg: Any) -> Any:
        return tuple(map(put, arg)) if isinstance(arg, tuple) else arg - change if next(places) == which else arg

    kinds = ("zero", "injective", "semidefinite", "definite", "spanned", "gaussian", "independent", "chi2", "t", "f")
    return fact.kind, *put(read(fact, *kinds, "mean"))
