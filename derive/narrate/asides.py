"""Side calculations: a part of a line is replaced by its value, and that equation is the reason."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cache, cached_property

from derive.narrate.definitions import names_in
from derive.narrate.equations import Equation, replaced
from derive.narrate.forms import DERIVATIVES, SUMS, Part, key, like, part_of, parts_of, tidy, times, total
from derive.narrate.moves import (
    UNWORKED,
    Move,
    Setting,
    factors_in,
    has_binder,
    length,
    moved,
    rewritten,
    summands_in,
    unworked,
)
from derive.narrate.naming import in_names
from derive.terms.nodes import Symbol, Term, walk
from derive.terms.sizes import SCALAR
from derive.terms.statements import Eq

_LONGEST_RUN = 4
_LONGEST_PIECE, _LONGEST_PRODUCT = 24, 13
_MOST_PIECES = 150  # that the kernel is asked about, from one end
_PLAIN = ("symbol", "transpose", "member", "ones", *SUMS)


def _runs(term: Term) -> Iterator[Term]:
    """Products of neighbouring factors, the shortest first."""
    for size in range(2, _LONGEST_RUN + 1):
        for part in summands_in(term):
            yield from (times(*part.word[k : k + size]) for k in range(len(part.word) - size + 1))


def _coefficients(term: Term) -> Iterator[Part]:
    """The scalars of each summand that come from a function, such as the quotient that the chain rule leaves."""
    for part in summands_in(term):
        scalars = tuple(
            each for each in part.scalars if each[0].op not in ("symbol", "entry") and not unworked(each[0])
        )
        if len(scalars) > 1:
            yield Part(SCALAR, scalars=scalars)


def _scale_and_core(term: Term) -> tuple[Term, Hashable]:
    part = part_of(term)
    if term.is_scalar:
        part = part.without_word()
    plain = tuple(each for each in part.scalars if each[0].op == "symbol" or each[0].size is not None)
    core = part._replace(scalars=tuple(each for each in part.scalars if each not in plain))
    return Part(SCALAR, part.number, plain).term, (term.shape, like(core))


def is_whole(line: Term, piece: Term) -> bool:
    """Whether the line is a mere multiple of the piece, so that its value would beg the question."""
    return _scale_and_core(line)[1] == _scale_and_core(piece)[1] or part_of(line).factors == (piece,)


class Asides:
    def __init__(self, setting: Setting, start: Term, goal: Term) -> None:
        self._setting, self._start, self._goal = setting, start, goal
        symbols = frozenset(
            node for end in (start, goal) for node in walk(end, unfold=True) if isinstance(node, Symbol)
        )
        kept = names_in(goal)
        own = [each for each in setting.names if each.kind in ("constant", "defined", "random")]
        kept += [each for each in own if each.kind == "defined" and each.is_scalar and has_binder(each.body)]
        self._letters = [each for each in own if each.symbols <= symbols and (not each.random or each in kept)]
        self._asked = 0
        self._value = cache(self._find_value)

    @cached_property
    def _pool(self) -> dict[Hashable, tuple[Term, Term]]:
        """What a value may be a multiple of: the author's letters, and the pieces of the other end."""
        pool: dict[Hashable, tuple[Term, Term]] = {}
        pieces = [*self._letters, *factors_in(self._goal), *_runs(self._goal), *self._entries()]
        for piece in sorted(dict.fromkeys(pieces), key=length):
            if not unworked(piece) and length(piece) <= _LONGEST_PIECE and parts_of(self._setting.reduced(piece)):
                scale, core = _scale_and_core(self._setting.reduced(piece))
                pool.setdefault(core, (piece, scale))
        return pool

    def _entries(self) -> Iterator[Term]:
        indices = [each for each in self._setting.names if each.kind == "index"]
        for name in self._letters:
            if name.kind == "defined" and name.shape[1] is SCALAR[1] and not name.is_scalar:
                yield from [name[i] for i in indices if i.count is name.shape[0]][:1]

    def _find_value(self, piece: Term) -> Term | None:
        self._asked += 1
        if length(piece) > _LONGEST_PIECE or self._asked > _MOST_PIECES:
            return None
        reduced = self._setting.reduced(piece)
        scale, core = _scale_and_core(reduced)
        is_plain = unworked(piece) or all(f.op == "symbol" or f in factors_in(piece) for f in factors_in(reduced))
        options = [tidy(reduced) if is_plain else piece]
        if core in self._pool:
            known, its_scale = self._pool[core]
            options.insert(0, times(scale / its_scale, known))
        if unworked(piece) and length(options[0]) > 2:
            names = [each for each in self._letters if each.kind == "defined"]
            options.append(in_names(reduced, names, self._setting.reduced, self._setting.hypotheses))
        best = min(options, key=length)
        if isinstance(best, Symbol) and best.kind == "defined" and key(best.body) == key(piece):
            return None
        return best if key(best) != key(piece) and self._setting.is_printable(best) else None

    def _use(self, term: Term, piece: Term, value: Term) -> Iterator[Move]:
        if piece.is_scalar and not part_of(piece).word and part_of(piece).lone is None:
            after = rewritten(term, parts=lambda part: _with_scalars(part, part_of(piece), value))
        else:
            after = replaced(term, Equation(piece, value, ()))
        # An equation that holds at a point need not hold around it.
        is_inside = any(f.op in DERIVATIVES and f is not piece and piece in factors_in(f) for f in factors_in(term))
        if not is_inside or self._setting.proves(Eq(term, after)):
            yield from (move._replace(weight=2) for move in moved(term, after, (Eq(piece, value),)))

    def shorten(self, term: Term) -> Iterator[Move]:
        """Products, sums, traces and the like that come to something shorter."""
        atoms = [factor for factor in factors_in(term) if factor.op not in _PLAIN]
        for piece in dict.fromkeys([*_runs(term), *atoms, *(each.term for each in _coefficients(term))]):
            if (
                not unworked(piece)
                and not is_whole(term, piece)
                and (piece in atoms or length(piece) <= _LONGEST_PRODUCT)
            ):
                value = self._value(piece)
                if value is not None and length(value) < length(piece) and not _is_stranger(value, piece, self._goal):
                    yield from self._use(term, piece, value)

    def work_out(self, longest: int, spare: bool, term: Term) -> Iterator[Move]:
        """Moments and derivatives. With `spare`, not the one that the chain is about, nor those of long terms."""
        asked = [factor for factor in factors_in(self._start) if factor.op in UNWORKED]
        for piece in factors_in(term):
            if piece.op in UNWORKED and not is_whole(term, piece):
                if spare and (asked == [piece] or length(piece.args[0]) > 6 or piece in factors_in(self._goal)):
                    continue
                value = self._value(piece)
                if value is not None and unworked(value) < unworked(piece) and length(value) <= longest:
                    yield from self._use(term, piece, value)


def _is_stranger(value: Term, piece: Term, goal: Term) -> bool:
    """A random symbol that only the kernel's form has."""
    seen = {*factors_in(piece), *factors_in(goal)}
    return any(isinstance(each, Symbol) and each.kind == "random" and each not in seen for each in factors_in(value))


def _with_scalars(part: Part, scalars: Part, value: Term) -> Term | None:
    if not all(each in part.scalars for each in scalars.scalars):
        return None
    return times(
        value, total([part._replace(scalars=tuple(x for x in part.scalars if x not in scalars.scalars))], part.shape)
    )
