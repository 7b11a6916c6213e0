"""Knuth–Bendix completion of equations between strings, where a string has a mirror image, and proofs are kept."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import Any, NamedTuple

MAX_LENGTH = 40  # of the two sides of an equation together
ZERO = "\0"  # a string that has it is 0


class Law:
    """left − right = 0, because it is given, mirrors another law, is the sum of some steps, or by its `Gram`."""

    __slots__ = ("left", "reason", "right")

    def __init__(self, left: str, right: str, reason: object) -> None:
        self.left, self.right, self.reason = left, right, reason


class Rewrite(NamedTuple):
    """sign × before × (left − right) × after."""

    sign: int
    before: str
    law: Law
    after: str


class Gram(NamedTuple):
    """Steps that add up to DD′, where D is left − right. For real matrices DD′ = 0 gives D = 0."""

    steps: list[Rewrite]


def _opposite(steps: list[Rewrite]) -> list[Rewrite]:
    return [step._replace(sign=-step.sign) for step in steps]


class Completion:
    """The shortest equation that is waiting becomes the next rule."""

    def __init__(self, mirror: dict[int, str], spend: Callable[[int], None]) -> None:
        self.mirror, self.spend = mirror, spend
        self.rules: dict[str, Law] = {}
        self._endings: dict[str, Any] = {}  # a trie of the left sides, read backwards, with each rule under ""
        self._by_start: dict[str, list[Law]] = {}
        self._by_end: dict[str, list[Law]] = {}
        self._waiting: list[tuple[int, int, str, str, list[Rewrite]]] = []
        self._seen: set[tuple[str, str]] = set()
        self._order = count()

    def give(self, law: Law) -> None:
        heappush(self._waiting, (0, next(self._order), law.left, law.right, [Rewrite(1, "", law, "")]))

    def normal(self, word: str, steps: list[Rewrite] | None = None) -> str:
        """The word, rewritten as far as it goes. The steps add up to the word less that."""
        if ZERO in word:
            return ZERO
        end, endings, work = 0, self._endings, 1
        while end < len(word):
            node, at = endings.get(word[end]), end
            while node and "" not in node and at:
                at -= 1
                node = node.get(word[at])
            work += 1
            if node and (law := node.get("")):
                if steps is not None:
                    steps.append(Rewrite(1, word[:at], law, word[end + 1 :]))
                word, end = (ZERO, 1) if law.right == ZERO else (word[:at] + law.right + word[end + 1 :], at)
            else:
                end += 1
        self.spend(1 + work // 10)
        return word

    def new_rules(self) -> Iterator[Law]:
        while self._waiting:
            _, _, left, right, steps = heappop(self._waiting)
            if self.normal(left) != self.normal(right):
                law = self._oriented(left, right, steps)
                self._enter(law)
                yield law
                self.give(mirrored := Law(self._flipped(law.left), self._flipped(law.right), law))
                self._cancel(law)
                self._cancel(mirrored)
                self._overlap(law)

    def _flipped(self, word: str) -> str:
        return word[::-1].translate(self.mirror)

    def _cancel(self, law: Law) -> None:
        """Drop a common ending where that is sound, as in going from UAA′ = VAA′ to UA = VA."""
        left, right = law.left, law.right
        while len(left) > 1 and right and right[-1] in (left[-1], ZERO):
            left, right = left[:-1], ZERO if right == ZERO else right[:-1]
            products = [a + self._flipped(b) for a, b in ((left, left), (right, left), (right, right), (left, right))]
            paths: list[list[Rewrite]] = [[] for _ in products]
            if self.normal(products[0], paths[0]) != self.normal(products[1], paths[1]):
                continue
            if self.normal(products[2], paths[2]) == self.normal(products[3], paths[3]):
                self.give(Law(left, right, Gram([*paths[0], *paths[2], *_opposite(paths[1] + paths[3])])))

    def _oriented(self, left: str, right: str, steps: list[Rewrite]) -> Law:
        first: list[Rewrite] = []
        second: list[Rewrite] = []
        left, right = self.normal(left, first), self.normal(right, second)
        steps = [*steps, *_opposite(first), *second]
        is_in_order = (left != ZERO, len(left), left) > (right != ZERO, len(right), right)
        return Law(left, right, steps) if is_in_order else Law(right, left, _opposite(steps))

    def _enter(self, law: Law) -> None:
        self.spend(10 + len(self.rules) // 30)
        for left in [left for left in self.rules if law.left in left]:
            del self._node(left)[""]
            self.give(self.rules.pop(left))
        self.rules[law.left] = self._node(law.left)[""] = law
        for cut in range(1, len(law.left)):
            self._by_start.setdefault(law.left[:cut], []).append(law)
            self._by_end.setdefault(law.left[cut:], []).append(law)

    def _node(self, word: str) -> dict[str, Any]:
        node = self._endings
        for letter in reversed(word):
            node = node.setdefault(letter, {})
        return node

    def _overlap(self, law: Law) -> None:
        for shared in range(1, len(law.left)):
            for other in self._by_start.get(law.left[-shared:], ()):
                self._resolve(law, other, shared)
            for other in self._by_end.get(law.left[:shared], ()):
                self._resolve(other, law, shared)

    def _resolve(self, first: Law, second: Law, shared: int) -> None:
        if self.rules.get(first.left) is not first or self.rules.get(second.left) is not second:
            return
        before, after = first.left[:-shared], second.left[shared:]
        left, right = before + second.right, first.right + after
        sides = self.normal(left), self.normal(right)
        length = len(sides[0]) + len(sides[1])
        if sides[0] != sides[1] and length <= MAX_LENGTH and sides not in self._seen:
            self._seen.add(sides)
            steps = [Rewrite(1, "", first, after), Rewrite(-1, before, second, "")]
            heappush(self._waiting, (length, next(self._order), left, right, steps))
