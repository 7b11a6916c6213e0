"""How the other symbols move when `ForAll` moves its variable.

The move is a guess from the form of the assumptions. It counts only once the kernel has shown that they still hold
after it, which `check/following.py` asks for.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import add
from typing import Literal, NamedTuple

from derive.subjects.moments.syntax import E
from derive.subjects.roots.syntax import sqrt
from derive.subjects.sums.syntax import diag, dots
from derive.terms.errors import UsageError
from derive.terms.families import family_of, general
from derive.terms.nodes import Symbol, Term, fitted, number, walk
from derive.terms.operators import inv
from derive.terms.registry import DERIVATIVES
from derive.terms.reindexing import OfMembers, Reindexing, covers_family
from derive.terms.statements import Statement
from derive.terms.variables import varied

Aspect = Literal["value", "mean", "variance"]
Summand = tuple[int, Term]  # with its sign


class Tie(NamedTuple):
    """The assumption `source` says that this aspect of the symbol is the term."""

    symbol: Symbol
    aspect: Aspect
    term: Term  # for the variance of an entry, a scalar in the entry's index
    source: Statement


def cannot_follow(variable: Symbol, assumption: Statement) -> UsageError:
    return UsageError(
        f"ForAll cannot follow {variable} through the assumption {assumption}. Write the symbol that moves with it "
        "alone on the left, as in Eq(Y, term), Eq(E(Y), term), Eq(Var(Y), term) or Dist(Y, Normal(...)), with any "
        f"scale declared positive; or, if nothing moves, use a variable other than {variable}"
    )


def summands(term: Term, sign: int = 1) -> list[Summand]:
    if isinstance(term, Symbol) and term.kind == "defined":
        return summands(term.body, sign)
    if term.op in ("add", "sub"):
        return summands(term.args[0], sign) + summands(term.args[1], sign if term.op == "add" else -sign)
    if term.op in ("neg", "bracket"):
        return summands(term.args[0], -sign if term.op == "neg" else sign)
    return [(sign, term)]


def _whole_symbol(term: Term, source: Statement) -> Symbol | None:
    """The declared symbol that the term is, or is the general entry or member of."""
    if covers_family(term):
        return family_of(term) if term.indices == source.indices and term.size is None else None
    if term.op == "entry" and term.is_scalar and list(term.args[1:]) == source.indices[:1] == source.indices:
        index, ((_, origin),) = source.indices[0], term.data
        covers = term.args[0].shape == (index.count, term.shape[1]) and index.low is number(origin)
        term = term.args[0] if covers else term
    elif source.indices:
        return None
    return term if isinstance(term, Symbol) and term.kind in ("constant", "random") else None


def _solved(left: Term, right: Term, source: Statement) -> Iterator[tuple[Symbol, Term]]:
    """Each whole symbol that is a summand of the equation, with what it equals."""
    parts = summands(left) + summands(right, -1)
    for place, (sign, part) in enumerate(parts):
        if symbol := _whole_symbol(part, source):
            rest = [term if other != sign else -term for k, (other, term) in enumerate(parts) if k != place]
            value = reduce(add, rest)
            if symbol.over and symbol not in value.symbols:
                yield symbol, _for_general(value, part)
            elif symbol not in value.symbols:
                yield symbol, dots(value, source.indices[0]) if source.indices else value


def _for_general(term: Term, part: Term) -> Term:
    """What is said of a member, in the indices that its family was declared with."""
    family = family_of(part)
    return Reindexing(dict(zip(part.args[1:], family.over, strict=True)))(term) if family else term  # type: ignore[arg-type]


def _law_ties(subject: Term, aspect: Aspect, term: Term, source: Statement) -> Iterator[Tie]:
    random = [part for _, part in summands(subject) if part.random]
    if len(random) != 1 or (symbol := _whole_symbol(random[0], source)) is None:
        return
    if aspect == "variance":
        yield Tie(symbol, aspect, _for_general(term, random[0]), source)
    else:
        yield from (Tie(symbol, aspect, mean, source) for y, mean in _solved(subject, term, source) if y is symbol)


def ties_in(source: Statement) -> Iterator[Tie]:
    if source.op in ("dist", "iid", "conditional") and source.args[1].op == "normal":
        subject, (mean, variance) = source.args[0], source.args[1].args
        yield from _law_ties(subject, "mean", mean, source)
        yield from _law_ties(subject, "variance", variance, source)
    elif source.op == "eq":
        for side, other in (source.args, source.args[::-1]):
            op = side.op.removesuffix("_given")
            if op in ("mean", "var", "cov") and len(set(side.args[: side.data])) == 1:
                yield from _law_ties(side.args[0], "mean" if op == "mean" else "variance", other, source)
        for symbol, value in _solved(source.args[0], source.args[1], source):
            alone = any(_whole_symbol(side, source) is symbol for side in source.args)
            if symbol.random or (alone and not value.random):
                yield Tie(symbol, "value", value, source)


class Move:
    """The symbols that move with the variable as it goes to `other`, and where to."""

    def __init__(self, variable: Symbol, other: Symbol, body: Statement, assumptions: Sequence[Statement]) -> None:
        self.variable, self.body = variable, body
        self.ties = [tie for assumption in assumptions for tie in ties_in(assumption)]
        self.followed: dict[Symbol, list[Tie]] = {variable: []}
        self._values: dict[Symbol, Term | None] = {variable: other}
        while tie := min(filter(self._is_open, self.ties), key=self._reluctance, default=None):
            self.followed.setdefault(tie.symbol, []).append(tie)

    def _is_open(self, tie: Tie) -> bool:
        if tie.symbol is self.variable or self.followed.keys().isdisjoint(tie.term.symbols):
            return False
        # In Rβ = r, a right side that the statement speaks of is a condition on β.
        if not tie.symbol.random and tie.symbol in self.body.symbols and not self._is_on_left(tie):
            return False
        if any(each.source is tie.source and each.symbol is not tie.symbol for each in self._taken):
            return False
        aspects = {each.aspect for each in self.followed.get(tie.symbol, ())}
        return not aspects or (tie.aspect not in aspects and "value" not in (*aspects, tie.aspect))

    @property
    def _taken(self) -> list[Tie]:
        return [tie for ties in self.followed.values() for tie in ties]

    @staticmethod
    def _is_on_left(tie: Tie) -> bool:
        return _whole_symbol(tie.source.args[0], tie.source) is tie.symbol

    def _reluctance(self, tie: Tie) -> tuple[bool, bool, bool]:
        """Laws go first. In Y = Xβ + ε it is the symbol with no law of its own that gives way."""
        described = any(each.symbol is tie.symbol and each.aspect != "value" for each in self.ties)
        return tie.aspect == "value", described, not self._is_on_left(tie)

    def values(self, symbols: frozenset[Symbol]) -> tuple[tuple[Symbol, Term], ...]:
        """The new values of the variable, and of those of these symbols that move."""
        moving = sorted(self.followed.keys() & (symbols | {self.variable}), key=lambda symbol: symbol.serial)
        return tuple((symbol, self._value(symbol)) for symbol in moving)

    def _value(self, symbol: Symbol) -> Term:
        if symbol not in self._values:
            self._values[symbol] = None
            self._values[symbol] = self._carried(symbol, {tie.aspect: tie for tie in self.followed[symbol]})
        if (value := self._values[symbol]) is None:
            raise cannot_follow(self.variable, self.followed[symbol][0].source)
        return value

    def _carried(self, symbol: Symbol, ties: dict[Aspect, Tie]) -> Term:
        """A random symbol is shifted to its new mean, and scaled to its new variance."""
        if "value" in ties:
            return self._moved(ties["value"])
        known = (tie.term for tie in self.ties if tie.symbol is symbol and tie.aspect == "mean")
        centre = ties["mean"].term if "mean" in ties else next(known, E(general(symbol)))
        noise = general(symbol) - fitted(centre, symbol.shape)
        if "variance" in ties:
            noise = _stretch(ties["variance"], self._moved(ties["variance"])) * noise
        return (self._moved(ties["mean"]) if "mean" in ties else centre) + noise

    def _moved(self, tie: Tie) -> Term:
        values = {symbol: self._value(symbol) for symbol in self.followed if symbol in tie.term.symbols}
        mentioned = {symbol for value in values.values() for symbol in value.symbols}
        for node in walk(tie.term, unfold=True):
            bound = {node.data.parameter} if node.op == "apply" else varied(node) if node.op in DERIVATIVES else set()
            inside = node.data.body.symbols if node.op == "apply" else node.symbols
            if bound & {*values, *mentioned} and not (inside - bound).isdisjoint(values):
                raise cannot_follow(self.variable, tie.source)  # the new values would be captured
        return OfMembers(values)(tie.term)


def _stretch(tie: Tie, after: Term) -> Term:
    """S with S × before × S′ = after. It is a scalar if only a scalar factor changes."""
    before = tie.term
    while not before.is_scalar and before.op == after.op == "mul":
        changed = [pair for pair in zip(before.args, after.args, strict=True) if pair[0] is not pair[1]]
        if len(changed) > 1 or not any(factor.is_scalar for factor in before.args):
            break
        before, after = changed[0]
    if not before.is_scalar:
        return sqrt(after) * inv(sqrt(before))
    ratio = sqrt(after) / sqrt(before)
    return diag(dots(ratio, ratio.indices[0])) if ratio.indices and not tie.symbol.over else ratio
