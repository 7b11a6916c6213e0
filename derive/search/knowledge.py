"""What the search knows in one context, and the entry point for each kind of claim."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any, TypeVar, cast

from derive.kernel import arithmetic
from derive.kernel.context import Context, Unproved, Values
from derive.kernel.facts import Claim, Fact, rewritten
from derive.kernel.polynomials import Exhausted, Key, Letter, Poly, Rejected, Word, alphabet
from derive.search import equalities, injectivity, laws, learning, persistence, rewriting, schemas, signs, study
from derive.search.equations import Equation, settle
from derive.search.partitions import Partition, partition
from derive.search.rules import Rule, Rules
from derive.search.zeros import MINUS, difference, multiple, polys_of
from derive.terms.nodes import Symbol, Term, number, unwrapped
from derive.terms.shapes import block_rows
from derive.terms.sizes import Size

FULL_EFFORT = 5  # each move that branches takes one off; 0 allows only what is evident or known
MAX_NESTING = 40
MAX_ORIGINS = 6
ZERO = number(0)
Found = TypeVar("Found")
Known = dict[Poly, tuple[Fact, frozenset[Letter]]]

_FINDERS: dict[str, Callable[..., Fact | None]] = {
    "zero": equalities.zero,
    "injective": injectivity.injective,
    "spanned": injectivity.spanned,
    "semidefinite": signs.semidefinite,
    "definite": signs.definite,
    "gaussian": laws.gaussian,
    "independent": laws.independent,
    "chi2": laws.chi_squared,
    "t": laws.student,
    "f": laws.fisher,
}


class Knowledge:
    def __init__(self, k: Context) -> None:
        self.k = k
        self.rules = Rules()
        self.queue: deque[Equation | Fact] = deque()  # to take in, or to record again
        self.studying: Letter | None = None
        self.incidental: set[Poly] = set()  # ranks that were found on the way, and can be found again
        self.studied: dict[Letter, None] = {}
        self.unsettled: list[Letter] = []  # worth studying again when more is assumed
        self.met: set[Word] = set()
        self.units: dict[Letter, Fact] = {}  # each reciprocal, with the fact that its argument is not 0
        self.signs: Known = {}
        self.injectives: Known = {}
        self.partitions: dict[tuple[Size, tuple[Size, ...]], Partition] = {}
        self.kept: list[Fact] = []  # the inequalities that were proved, in order
        self.random_zeros: list[Fact] = []
        self.laws: list[Fact] = []
        self.schemas: list[Fact] = []
        self.subscripts: dict[Size, None] = {}
        self.instances: set[object] = set()
        self.origins: dict[Poly, tuple[tuple[Term, Values], ...]] = {}  # how each value was written
        self.multiples: dict[Poly, tuple[Poly, ...]] = {}  # for a factor, the written scalars that it is the core of
        self.cores: dict[Poly, Poly] = {}
        self.paired: set[Rule] = set()  # the rules whose short overlaps have been resolved
        self.proved: dict[Claim, Fact] = {}
        self.failed: dict[Claim, int] = {}
        self.open: list[Claim] = []
        self.preferred: set[Symbol] = set()  # written alone on one side of an assumed equation
        self.clash: Fact | None = None
        self.effort = FULL_EFFORT
        self.expanding = False  # whether small numeric axes are written out entry by entry
        self.instantiating = False
        self.keeping = False  # whether what is being learnt is a proved step, whose consequences are known already
        self.interrupted = False
        self.labour = [0]  # how often more than reduction was needed; shared with every copy

    def copy_for(self, context: Context) -> Knowledge:
        other = copy(self)
        vars(other).update({name: held.copy() for name, held in vars(self).items() if hasattr(held, "copy")})
        other.k, other.failed, other.labour = context, {}, self.labour
        return other

    def scratch(self) -> Knowledge:
        """A copy to experiment in. Its facts hold here too."""
        return cast(Knowledge, self.k.branch().search)

    excess = rewriting.excess

    def reduced(self, poly: Poly) -> Poly:
        zero = rewriting.excess(self, poly)
        return poly if zero is None else poly - zero.poly

    def reduced_fact(self, fact: Fact) -> Fact:
        for j, poly in enumerate(polys_of((fact.kind, *fact.args))):
            if zero := self.excess(poly):
                fact = difference(fact, zero) if fact.kind == "zero" else rewritten(fact, j, zero)
        return fact

    def recast(self, fact: Fact | None, *polys: Poly, effort: int = 1) -> Fact | None:
        """The same fact about polynomials that are equal to its own."""
        for j, poly in enumerate(polys):
            if fact is not None and fact.args[j] != poly:
                zero = self.find(("zero", fact.args[j] - poly), effort)
                fact = zero and rewritten(fact, j, zero)
        return fact

    def add(self, zero: Fact | None, lead: Key | None = None) -> bool:
        if zero is not None:
            self.queue.append(Equation(zero, lead, owner=self.studying))
            settle(self)
        return zero is not None

    def define(self, letter: Letter, zero: Fact | None) -> bool:
        """Replace the letter from now on, by what this fact says it is."""
        return self.add(zero, next(iter(letter.poly.terms)))

    def study(self, poly: Poly) -> None:
        if self.studied.keys() >= poly.letters:
            return
        for letter in sorted(poly.letters.difference(self.studied)):
            if letter not in self.studied:
                self.studied[letter] = None
                study.meet(self, letter)

    def restudy(self, about: frozenset[Letter] | None = None) -> None:
        """Look again at the letters about which too little was known."""
        self.failed.clear()
        for letter in dict.fromkeys(x for x in self.unsettled if about is None or x in about):
            self.unsettled = [other for other in self.unsettled if other is not letter]
            study.meet(self, letter, again=True)

    def resume(self) -> None:
        """Finish what was left when a budget ran out."""
        self.met.clear()
        self.rules.changed()
        with self.share(0.3):
            settle(self)
        self.interrupted = False

    def learn(self, fact: Fact) -> None:
        learning.learn(self, fact)

    def record(self, fact: Fact | None) -> None:
        if fact is not None:
            learning.record(self, fact)

    def notice_term(self, term: Term, values: Values, poly: Poly) -> None:
        term, written = unwrapped(term), self.origins.get(poly, ())
        is_plain = not term.args or term.args[-1].op == "zeros" or term.args[-1] is ZERO
        if poly.number is None and not is_plain and (term, values) not in written:
            self.origins[poly] = ((term, values), *written[: MAX_ORIGINS - 2], *written[MAX_ORIGINS - 2 :][-1:])
        if term.op == "block":
            rows = block_rows(term)
            for widths in [[row[0].shape[0] for row in rows], *([cell.shape[1] for cell in row] for row in rows)]:
                if len(widths) > 1:
                    partition(self, widths)

    def notice_subscript(self, position: Size) -> None:
        schemas.notice(self, position)

    def mean_of(self, core: Poly) -> Fact | None:
        return laws.mean_of(self, core)

    def attempt(self, work: Callable[..., Found], *args: Any, **keywords: Any) -> Found | None:
        """A lemma's result, or None if its conditions are not met."""
        try:
            return work(*args, **keywords)
        except (Unproved, Rejected):
            return None

    @contextmanager
    def at_effort(self, effort: int) -> Iterator[None]:
        before, self.effort = self.effort, effort
        try:
            yield
        finally:
            self.effort = before

    @contextmanager
    def share(self, fraction: float) -> Iterator[None]:
        """Let the block spend only this much of the budget that is left, and stop quietly when it has."""
        state = alphabet.get()
        held = state.budget - int(state.budget * fraction)
        state.budget -= held
        try:
            yield
        except Exhausted:
            state.budget, self.interrupted = 0, True
        finally:
            state.budget += held

    def find(self, claim: Claim, effort: int | None = None) -> Fact | None:
        if (fact := self.proved.get(claim)) is not None:
            return fact
        effort = self.effort if effort is None else max(0, min(effort, self.effort))
        if self.failed.get(claim, -1) >= effort or claim in self.open or len(self.open) > MAX_NESTING:
            return None
        alphabet.get().spend(10)
        if (true := arithmetic.is_true(claim)) is not None:
            return arithmetic.by_arithmetic(claim) if true else None
        before, self.effort = self.effort, effort
        self.open.append(claim)
        try:
            outermost = effort == FULL_EFFORT and len(self.open) == 1
            fact = persistence.persist(self, claim) if outermost else self.search_for(claim)
        finally:
            self.open.pop()
            self.effort = before
        if fact is None:
            self.failed[claim] = effort
        elif claim[0] != "zero":
            self.proved[claim] = fact
        return fact

    def search_for(self, claim: Claim) -> Fact | None:
        """One try with what is known, on the reduced form of the claim."""
        zeros = [self.excess(poly) for poly in polys_of(claim)]
        if claim[0] == "zero" and zeros[0] and zeros[0].poly == claim[1]:
            return zeros[0]
        changes = iter(zeros)

        def put(arg: Any) -> Any:
            if isinstance(arg, tuple):
                return tuple(map(put, arg))
            return arg - zero.poly if (zero := next(changes)) else arg

        simple = (claim[0], *map(put, claim[1:]))
        if len(claim) == 2 and claim[1] in self.origins:
            self.origins.setdefault(simple[1], self.origins[claim[1]])
        fact = self.proved.get(simple) or _FINDERS[claim[0]](self, *simple[1:])
        for j, zero in enumerate(zeros):
            if fact and zero:
                fact = rewritten(fact, j, multiple(MINUS, zero))
        return fact
