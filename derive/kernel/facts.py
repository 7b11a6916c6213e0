"""Facts, which only a rule can make, and the rules of equality.

    kind                  args                says, almost surely
    zero                  P                   P = 0
    injective             P                   P has full column rank; so a scalar or column is not 0
    semidefinite          P                   P is symmetric and positive semidefinite
    definite              P                   P is symmetric and positive definite
    spanned               V, A                the columns of V are in the column space of A
    mean                  P, M                P has a mean, and it is M
    value                 P                   the term that it is stored under exists, and is P
    holds                 statement, values   the statement holds, its symbols having those values
    absurd                                    no instance meets the hypotheses

A subject may add kinds, whose args are polynomials. A fact holds at every value of its probes and generic points.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from functools import lru_cache, wraps
from itertools import compress, count
from typing import Any, NamedTuple, ParamSpec, TypeVar

from derive.kernel.polynomials import Poly, added, require, trace
from derive.terms.sizes import Shape, Size

Claim = tuple[Any, ...]  # a kind, then its args
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

RULES: list[Callable[..., Any]] = []  # the trusted procedures that have a name
_SEAL = object()
_NOTHING: frozenset[object] = frozenset()
_bits: dict[str, int] = {}


class Fact:
    __slots__ = ("args", "cited", "given", "kind", "poly", "rule", "uses")
    kind: str
    args: tuple[Any, ...]
    poly: Poly  # the first of those
    rule: str
    given: tuple[Any, ...]  # what the rule was called with
    uses: frozenset[object]  # the hypotheses that it rests on, and the sizes that it takes to be at least 1
    cited: int  # a bit for each named rule and theorem that it rests on

    def __init__(self, seal: object, claim: Claim, rule: str, given: tuple[Any, ...], grounds: _Grounds) -> None:
        require(seal is _SEAL, "only a rule can make a fact")
        _write_kind(self, claim[0])
        _write_args(self, claim[1:])
        _write_poly(self, claim[1] if len(claim) > 1 else None)
        _write_rule(self, rule)
        _write_given(self, given)
        _write_uses(self, grounds.uses)
        _write_cited(self, grounds.cited)

    def __setattr__(self, name: str, value: object) -> None:
        require(False, "a fact cannot be changed")

    @property
    def names(self) -> list[str]:
        return list(_names(self.cited))


_write_args, _write_cited, _write_given, _write_kind, _write_poly, _write_rule, _write_uses = (
    vars(Fact)[name].__set__ for name in Fact.__slots__
)


class _Grounds:
    """What the rule that is running has relied on so far."""

    __slots__ = ("caller", "cited", "uses")

    def __init__(self, cited: int = 0, uses: frozenset[object] = _NOTHING, caller: _Grounds | None = None) -> None:
        self.cited, self.uses, self.caller = cited, uses, caller  # only a rule's grounds have a caller


_NO_RULE = _Grounds()  # in force while the search runs, and never part of a fact
_grounds: ContextVar[_Grounds] = ContextVar("grounds", default=_NO_RULE)


def _bit(name: str) -> int:
    return _bits.get(name) or _bits.setdefault(name, 1 << len(_bits))


@lru_cache(maxsize=1024)
def _names(cited: int) -> tuple[str, ...]:
    return tuple(sorted(compress(_bits, map("1".__eq__, bin(cited)[:1:-1]))))


def cite(name: str) -> None:
    _grounds.get().cited |= _bits.get(name) or _bit(name)


def _take_as_positive(size: Size) -> None:
    """The fact that is being made counts only where this size is shown to be at least 1."""
    _grounds.get().uses |= {size}


def rule(procedure: Callable[Arguments, Claim]) -> Callable[Arguments, Fact]:
    """Turn what the procedure returns into a fact, which rests on every fact that it read."""
    name, bit = procedure.__name__, _bit(procedure.__name__)
    RULES.append(procedure)

    @wraps(procedure)
    def checked(*args: Arguments.args, **keywords: Arguments.kwargs) -> Fact:
        token = _grounds.set(grounds := _Grounds(bit, _NOTHING, _grounds.get()))
        try:
            return Fact(_SEAL, procedure(*args, **keywords), name, args, grounds)
        finally:
            _grounds.reset(token)

    return checked


def identity_rule(procedure: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """A piece of mathematics that a term's value is worked out by. Each fact that it goes into names it."""
    RULES.append(procedure)

    @wraps(procedure)
    def named(*args: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        cite(procedure.__name__)
        return procedure(*args, **keywords)

    return named


def read(fact: Fact, *kinds: str, _without: frozenset[object] = _NOTHING) -> Any:
    """The args of a premise, which must be of one of these kinds. `_without` holds what is discharged."""
    require(type(fact) is Fact and fact.kind in kinds, "a premise must be a fact of the right kind")
    if (grounds := _grounds.get()) is not _NO_RULE:
        grounds.cited |= fact.cited
        if not fact.uses <= grounds.uses:
            grounds.uses |= fact.uses - _without
    return fact.args


def subject(fact: Fact, *kinds: str) -> Poly:
    poly: Poly = read(fact, *kinds)[0]
    return poly


def _hypothesis(claim: Claim, token: object) -> Fact:
    """The claim, resting on itself. It counts only in a context that holds the token."""
    return Fact(_SEAL, claim, "hypothesis", (), _Grounds(0, frozenset({token})))


def _along_the_way(claim: Claim) -> Fact:
    """A claim that the running rules have reached. It rests on all that any of them has relied on so far."""
    total, grounds = _Grounds(), _grounds.get()
    while grounds.caller is not None:
        total.cited, total.uses, grounds = total.cited | grounds.cited, total.uses | grounds.uses, grounds.caller
    return Fact(_SEAL, claim, "existence", (), total)


def aside(work: Callable[..., Result], *args: Any) -> Result:
    """Run the search, so that the facts it looks at along the way do not become premises."""
    token = _grounds.set(_NO_RULE)
    try:
        return work(*args)
    finally:
        _grounds.reset(token)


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


@rule
def combination(shape: Shape, uses: Iterable[Use]) -> Claim:
    """If each F is 0, so is any sum of terms U F V and U tr(F W)."""
    return "zero", added(shape, [Use.times(use, read(use.zero, "zero")[0]) for use in uses])


@rule
def transposed(zero: Fact) -> Claim:
    """If F = 0, then F' = 0."""
    return "zero", subject(zero, "zero").T


@rule
def rewritten(fact: Fact, which: int, zero: Fact) -> Claim:
    """If F = 0, what holds of P holds of P − F."""
    change, places = subject(zero, "zero"), count()

    def put(arg: Any) -> Any:
        return tuple(map(put, arg)) if isinstance(arg, tuple) else arg - change if next(places) == which else arg

    require(fact.kind not in ("value", "holds"), "the fact must be about polynomials")
    return fact.kind, *put(read(fact, fact.kind))
