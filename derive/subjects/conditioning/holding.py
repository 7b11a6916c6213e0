"""Holding still what is given.

Draw an outcome, and then a second from the conditional law given the first. Under that law whatever is known is a
constant, and a conditional mean is a plain one. So a polynomial has an image there, to which every rule about means
and laws applies as it stands. What is shown there holds at almost every first outcome.

    held       a letter: the value of an outer polynomial, which is known, at the first outcome
    foreign    a letter: a moment given something else, as a random symbol of which nothing is known
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, cast

from derive.kernel.context import Context, Search, Unproved, provided
from derive.kernel.letters import KINDS, LetterKind, is_generic, made, private_point, rebuilt, replaced
from derive.kernel.polynomials import Letter, Poly, added, alphabet, require
from derive.subjects.conditioning.fields import (
    CONDITIONAL,
    UNCONDITIONAL,
    Field,
    conditional_letter,
    essence,
    field,
    field_of,
    is_coarser,
    is_known,
    is_known_letter,
    is_same,
    stacked_member,
)
from derive.subjects.moments.rules import covariance, is_finite, mean, mean_letter
from derive.subjects.sums.moving import all_moved
from derive.terms.nodes import Symbol
from derive.terms.sizes import Shape, Size, place


class _NoSearch:
    def __getattr__(self, name: str) -> Any:
        return lambda *_: None


class _AnyLaw(Context):
    """It has no hypotheses, and knows of the outer context only what that knows of sizes."""

    def __init__(self, outer: Context) -> None:
        super().__init__(outer.heavy)
        self.outer, self.search = outer, cast(Search, _NoSearch())

    def ask(self, *claim: Any) -> bool:
        about_sizes = claim[0] == "semidefinite" and all(letter.kind == "size" for letter in claim[1].letters)
        return about_sizes and self.outer.ask(*claim)


def _stand_in(kind: str, shape: Shape, data: tuple[Poly, Field, tuple[Size, ...]]) -> Poly:
    """Its data is a polynomial in formal points, the field, and the positions of those points.

    It has no arguments, so that no equation of the inner law reaches into it.
    """
    poly = data[0]
    letter = made(kind, shape, data=data, symmetric=poly == poly.T)
    for side in (letter, letter.T):
        side.inside |= {x for x in poly.inside if x.kind == "probe"}
        if kind == "foreign":
            side.random, side.has_moments = frozenset({letter}), is_finite(poly)
    return letter.poly


def _again(k: Context, letter: Letter, args: list[Poly], data: Any) -> Poly:
    return _stand_in(letter.kind, letter.shape, data)


KINDS["held"] = LetterKind("function", bounded=True, rebuild=_again)
KINDS["foreign"] = LetterKind("source", bounded=True, rebuild=_again)


def _in_order(points: Iterable[Symbol]) -> list[Symbol]:
    """Each after those on which its range depends."""
    return sorted(set(points), key=lambda point: (len(point.count.indices), point.serial))


def _moves(points: dict[Symbol, Symbol]) -> dict[Symbol, Size]:
    return {point: place(other) for point, other in points.items()}


class Holding:
    """The way in and out, for one field. Its stand-ins are the same each time."""

    def __init__(self, k: Context, given: Field) -> None:
        require(field(given), "something random must be given")
        provided(not any(x.kind == "probe" for poly in given for x in poly.inside), "a condition that varies")
        alphabet.get().spend(20)
        self.k, self.key = _AnyLaw(k), field(given)
        own = cast(Any, alphabet.get().remembered).setdefault(("holding", self.key), ({}, {}, {}, {}))
        self.twins: dict[Symbol, Symbol] = own[0]
        self.originals: dict[Symbol, Symbol] = own[1]
        # What is known at one point is not known at all, so the points of the field stop being arbitrary.
        self.points: dict[Symbol, Symbol] = own[2]
        self.formal: dict[tuple[int, Size], Symbol] = own[3]
        for point in _in_order(x for poly in self.key for x in poly.points if is_generic(x) and x not in self.points):
            self.points[point] = private_point(point.count.replaced(_moves(self.points)), point.name)
        self.given = field(map(self._pinned, self.key)) if self.points else self.key

    def _pinned(self, poly: Poly) -> Poly:
        return all_moved(self.k, poly, _moves(self.points))

    def _stand_in(self, kind: str, poly: Poly) -> Poly:
        """The same letter at every value of the points, so that it can be summed over them."""
        points = _in_order(poly.points)
        if kind == "foreign" and any(map(is_generic, points)):
            raise Unproved("a moment given something else, at every index")
        formal: dict[Symbol, Symbol] = {}
        for number, point in enumerate(points):
            count = point.count.replaced(_moves(formal))
            formal[point] = self.formal.setdefault((number, count), private_point(count, point.name))
        general = all_moved(self.k, poly, _moves(formal))
        return _stand_in(kind, poly.shape, (general, self.key, tuple(map(place, points))))

    def _stood_for(self, letter: Letter) -> Poly:
        general, _, positions = letter.data
        numbers = {point: number for (number, _), point in self.formal.items()}
        return all_moved(self.k, general, {point: positions[numbers[point]] for point in general.points})

    def _is_own(self, letter: Letter) -> bool:
        if letter.kind == "symbol":
            return letter.data[0] in self.originals
        return letter.kind in ("held", "foreign") and letter.data[1] == self.key

    def inside(self, poly: Poly) -> Poly:
        again = any(map(self._is_own, poly.inside)) or not poly.points.isdisjoint(self.points.values())
        provided(not again, "the same condition twice over")
        return self._in(self._pinned(poly))

    def revelations(self) -> list[Poly]:
        """Inside, each given polynomial less its value: these are 0."""
        compound = [poly for poly in self.given if not poly.letter]
        return [replaced(poly, self._letter_in) - self._stand_in("held", poly) for poly in compound]

    def _in(self, poly: Poly) -> Poly:
        if any(not each.letter for each in self.given) and (whole := essence(poly)) in self.given and not whole.letter:
            fixed = added(poly.shape, (term for term in poly.summands() if not term.random))
            held = self._stand_in("held", whole)
            for side, image in ((whole, held), (whole.T, held.T)):
                key, c = next(iter(side.terms.items()))
                if side * poly.terms.get(key, 0) == (poly - fixed) * c:
                    return image * (Fraction(poly.terms[key]) / c) + self._in(fixed)
        return replaced(poly, self._letter_in)

    def _letter_in(self, letter: Letter) -> Poly | None:
        if letter.kind == "symbol":
            return self._twin(letter) if letter.random and is_known_letter(letter, self.given) else None
        if letter.kind in UNCONDITIONAL and is_coarser(self.given, field_of(letter)):
            return self._moment_in(letter)
        if (letter.poly in self.given and not stacked_member(letter.poly)) or KINDS[letter.kind].role == "moment":
            return self._stand_in("held" if is_known_letter(letter, self.given) else "foreign", letter.poly)
        args = [self._in(arg) for arg in letter.args]
        return None if args == list(letter.args) else rebuilt(self.k, letter, args, letter.data)

    def _twin(self, letter: Letter) -> Poly:
        symbol, *more = letter.data
        if symbol not in self.twins:
            self.twins[symbol] = symbol.twin("constant")
            self.originals[self.twins[symbol]] = symbol
        return made("symbol", letter.shape, data=(self.twins[symbol], *more)).poly

    def _moment_in(self, letter: Letter) -> Poly:
        args = [self._in(arg) for arg in letter.args[: letter.data]]
        if not is_same(self.given, field_of(letter)) and (rest := field(map(self._in, field_of(letter)))):
            return conditional_letter(UNCONDITIONAL[letter.kind], letter.shape, args, rest)
        if letter.data == 2:
            return covariance(self.k, *args)
        try:
            return mean(self.k, args[0])
        except Unproved:
            return mean_letter(args[0])

    def outside(self, poly: Poly) -> Poly:
        back = {private: place(point) for point, private in self.points.items()}
        return all_moved(self.k, replaced(poly, self._letter_out), back)

    def _letter_out(self, letter: Letter) -> Poly | None:
        if self._is_own(letter):
            if letter.kind == "symbol":
                original = made("symbol", letter.shape, data=(self.originals[letter.data[0]], *letter.data[1:])).poly
            else:
                original = self._stood_for(letter)
            provided(letter.kind == "foreign" or is_known(original, self.given), "a member that is not given")
            return original
        args = [replaced(arg, self._letter_out) for arg in letter.args]
        if letter.kind in UNCONDITIONAL:
            both = field([*args[letter.data :], *self.given])
            return conditional_letter(UNCONDITIONAL[letter.kind], letter.shape, args[: letter.data], both)
        if KINDS[letter.kind].role == "moment":
            if letter.kind not in CONDITIONAL:
                raise Unproved("such a moment with a condition")
            return conditional_letter(letter.kind, letter.shape, args, self.given)
        return None if args == list(letter.args) else rebuilt(self.k, letter, args, letter.data)
