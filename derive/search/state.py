"""What the search remembers, in parts. A branch gets a copy of each."""

from __future__ import annotations

from collections import deque
from typing import Self

from derive.kernel.context import Values
from derive.kernel.facts import Claim, Fact
from derive.kernel.polynomials import Letter, Poly, Word
from derive.search.rewrite_rules import Equation, Rule, Rules
from derive.terms.nodes import Symbol, Term
from derive.terms.sizes import Size

Filed = dict[Poly, tuple[Fact, frozenset[Letter]]]  # facts under their reduced matrices, with the letters inside those


class Part:
    def copy(self) -> Self:
        other = object.__new__(type(self))
        vars(other).update({name: held.copy() if hasattr(held, "copy") else held for name, held in vars(self).items()})
        return other


class Basis(Part):
    """What is known to be 0, as rules."""

    def __init__(self) -> None:
        self.rules = Rules()
        self.queue: deque[Equation | Fact] = deque()  # to take in, or to record again
        self.introduced: dict[Letter, None] = {}
        self.introducing: Letter | None = None
        self.unsettled: list[Letter] = []  # worth introducing again when more is known
        self.met: set[Word] = set()  # the neighbours for which a rule has been sought
        self.paired: set[Rule] = set()  # the rules whose short overlaps have been resolved
        self.units: dict[Letter, Fact] = {}  # each reciprocal, with the fact that its argument is not 0
        self.preferred: set[Symbol] = set()  # written alone on one side of an assumed equation
        self.expanding = False  # whether small numeric axes are written out entry by entry


class Known(Part):
    """The other facts."""

    def __init__(self) -> None:
        self.signs: Filed = {}
        self.injectives: Filed = {}
        self.incidental: set[Poly] = set()  # ranks that were found on the way, and can be found again
        self.laws: list[Fact] = []
        self.kept: list[Fact] = []  # the inequalities that were proved, in order
        self.keeping = False  # whether what is being learnt is a proved step, whose consequences are known already
        self.clash: Fact | None = None


class Written(Part):
    """How values were written."""

    def __init__(self) -> None:
        self.origins: dict[Poly, tuple[tuple[Term, Values], ...]] = {}
        self.multiples: dict[Poly, tuple[Poly, ...]] = {}  # for a factor, the written scalars that it is the core of
        self.cores: dict[Poly, Poly] = {}


class Schemas(Part):
    """Statements that have instances."""

    def __init__(self) -> None:
        self.statements: list[Fact] = []
        self.subscripts: dict[Size, None] = {}
        self.instances: set[object] = set()
        self.instantiating = False


class Goals(Part):
    def __init__(self) -> None:
        self.proved: dict[Claim, Fact] = {}
        self.failed: dict[Claim, int] = {}  # with the effort that was spent
        self.open: list[Claim] = []
        self.interrupted = False  # a budget ran out, and left work in the queue
