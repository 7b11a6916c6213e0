"""Work that is done once, and again only when something that it read has changed.

A piece of work is a function of its arguments alone. Values among them must be alike. Sources must give the same
answer to every question that the work put to them. So what a result depends on is observed, and listed nowhere.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any, TypeVar, TypeVarTuple

from derive.notes.memory.forms import Forms, Stated, Written, leaves, renewed
from derive.notes.memory.questions import Question, Source, Watched, is_position

T = TypeVar("T")
Given = TypeVarTuple("Given")
CHECKS_KEPT = 8  # half a formula can hide much of the notes for a few keys
SPAN = 1 << 32  # of the addresses in one formula; offsets in the text are below it


class Memory:
    """This one keeps nothing, for notes that are checked once."""

    def recall(self, work: Callable[[*Given], T], *given: *Given, placed: bool = False) -> T:
        """The result is shared, and must not be changed. With `placed`, it depends on where its arguments stand."""
        return work(*given)

    def address(self, formula: str) -> int | None:
        """A multiple of SPAN that no other formula has had."""
        return None

    @contextmanager
    def checking(self) -> Iterator[None]:
        yield


NO_MEMORY = Memory()


class LongMemory(Memory):
    """It has what the last few checks used. A formula keeps an address of its own, wherever edits move it."""

    def __init__(self) -> None:
        self._shelves: dict[Hashable, _Shelf] = {}
        self._addresses = count(SPAN, SPAN)
        self._begun = self._finished = 0
        self.worked = 0  # how often a result could not be used again

    def size(self) -> int:
        return sum(len(shelf.entries) for shelf in self._shelves.values())

    def address(self, formula: str) -> int:
        return self.recall(self._new_address, formula)

    def _new_address(self, formula: str) -> int:
        return next(self._addresses)

    @contextmanager
    def checking(self) -> Iterator[None]:
        """A check that is cut short makes nothing old: it did not come to the rest."""
        self._begun += 1
        yield
        self._finished += 1
        oldest = self._finished - CHECKS_KEPT
        for key in [key for key, shelf in self._shelves.items() if shelf.finished < oldest]:
            del self._shelves[key]

    def recall(self, work: Callable[[*Given], T], *given: *Given, placed: bool = False) -> T:
        values, sources, here = _sorted(given)
        key = work, *map(Forms(placed=False).of, values)
        shelf = self._shelves.get(key) or self._shelves.setdefault(key, _Shelf())
        if shelf.begun != self._begun:
            shelf.begun, shelf.finished, shelf.taken = self._begun, self._finished, 0
        turn, shelf.taken = shelf.taken, shelf.taken + 1
        entry = shelf.entries.get(turn)
        if entry is None or not entry.stands(values, sources, here):
            self.worked += 1
            logs: list[list[Question]] = [[] for _ in sources]
            watched = map(Watched, sources, logs)
            arguments: Any = [next(watched) if isinstance(each, Source) else each for each in given]
            entry = shelf.entries[turn] = _Entry(work(*arguments), values, placed)
            entry.note(sources, logs, here)
        result: T = entry.result
        return result


def _sorted(given: Sequence[object]) -> tuple[list[object], list[Source], object]:
    values, sources, here = [], [], None
    for each in given:
        if isinstance(each, Source):
            sources.append(each)
        elif is_position(each):
            here = each
        else:
            values.append(each)
    return values, sources, here


@dataclass(slots=True)
class _Shelf:
    """The entries for like arguments, in the order in which a check comes to them."""

    entries: dict[int, _Entry] = field(default_factory=dict)
    begun: int = -1
    finished: int = 0
    taken: int = 0


@dataclass(slots=True)
class _Hearing:
    """All that one source was asked, and what it said."""

    questions: list[Question]
    answers: list[Hashable]
    stated: list[Stated]  # in the answers
    topics: Sequence[str]
    state: Hashable


class _Entry:
    __slots__ = ("exact", "hearings", "placed", "result", "stated", "values")

    def __init__(self, result: Any, values: list[object], placed: bool) -> None:
        self.result = result
        self.stated = [each for each in leaves(result) if isinstance(each, Stated)]
        self.placed = placed or any(isinstance(each, Written) for each in leaves(result))
        self.exact = self.placed or bool(self.stated)
        self.values = Forms(placed=True).of(values) if self.placed else None
        self.hearings: list[_Hearing] = []

    def note(self, sources: list[Source], logs: list[list[Question]], here: object) -> None:
        for source, log in zip(sources, logs, strict=True):
            asked, forms = Forms(self.placed), Forms(self.placed)
            distinct = {
                (each.ask, asked.of((each.arguments, each.named)), each.lazy and len(each.answer)): each for each in log
            }
            questions = list(distinct.values())
            answers = [forms.of(each.answer) for each in questions]
            topics = tuple({topic for each in questions for topic in source.topics(each.arguments)})
            state = source.state(topics, here, self.exact) if questions else None
            self.hearings.append(_Hearing(questions, answers, list(forms.stated), topics, state))
            if asked.stated:
                raise TypeError("a question about a statement of one check cannot be put in the next")

    def stands(self, values: list[object], sources: list[Source], here: object) -> bool:
        if self.placed and Forms(placed=True).of(values) != self.values:
            return False
        heard: list[tuple[_Hearing, Hashable, list[Stated]]] = []
        for source, hearing in zip(sources, self.hearings, strict=True):
            if not hearing.questions:
                continue
            state = source.state(hearing.topics, here, self.exact)
            if state is None or state != hearing.state:
                forms = Forms(self.placed)
                for question, answer in zip(hearing.questions, hearing.answers, strict=True):
                    if forms.of(question.again(source, here)) != answer:
                        return False
                heard.append((hearing, state, list(forms.stated)))
        new: dict[Stated, Stated] = {}
        for hearing, state, stated in heard:
            new.update(zip(hearing.stated, stated, strict=True))
            hearing.state, hearing.stated = state, stated
        if self.stated:
            self.result, self.stated = renewed(self.result, new), [new[each] for each in self.stated]
        return True
