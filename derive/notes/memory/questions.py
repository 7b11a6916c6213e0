"""The questions that a piece of work puts to its sources, written down so that they can be asked again."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cache, partial, wraps
from itertools import chain, islice
from operator import attrgetter
from types import GeneratorType
from typing import Any, ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")
_END = "and no more"
_POSITIONS: set[type] = set()


def position(kind: type[T]) -> type[T]:
    """For a position in the notes, which the work only hands on to its sources."""
    _POSITIONS.add(kind)
    return kind


class Source:
    """Too much to compare as a whole. What counts is how it answers."""

    def topics(self, arguments: Sequence[Any]) -> Iterator[str]:
        """What a question with these arguments is about."""
        return iter(())

    def state(self, topics: Sequence[str], here: object, exact: bool) -> Hashable:
        """While this stays the same, so do the answers on these topics. None if only asking can tell.

        If `exact`, the places in the answers count, and so does which statement is which.
        """
        return None


def is_position(value: object) -> bool:
    return value.__class__ in _POSITIONS


@dataclass
class Question:
    ask: Callable[..., Any]  # of the source, and then the arguments
    arguments: tuple[Any, ...] = ()
    named: dict[str, Any] = field(default_factory=dict)
    answer: Any = None
    lazy: bool = False  # the answer is as much of a sequence as was taken

    def again(self, source: Source, here: object) -> Any:
        arguments = [here if is_position(each) else each for each in self.arguments]
        answer = self.ask(source, *arguments, **self.named)
        return list(islice(map(copy, chain(answer, [_END])), len(self.answer))) if self.lazy else answer


class Watched:
    """Stands in for a source, or for a set that one has."""

    def __init__(self, source: object, log: list[Question], path: str = "") -> None:
        self._source, self._log, self._path = source, log, path

    def __getattr__(self, name: str) -> Any:
        path = self._path + name
        value = attrgetter(path)(self._source)
        if callable(value):
            return partial(self.asked, _method(path))
        return Watched(self._source, self._log, f"{path}.") if isinstance(value, set) else self.asked(_attribute(path))

    def __contains__(self, item: object) -> bool:
        return bool(self.asked(_method(f"{self._path}__contains__"), item))

    def __bool__(self) -> bool:
        return bool(self.asked(_truth(self._path)))

    def asked(self, ask: Callable[..., Any], /, *arguments: Any, **named: Any) -> Any:
        kept = tuple(copy(each) if isinstance(each, list | dict) else each for each in arguments)
        answer, question = ask(self._source, *arguments, **named), Question(ask, kept, named)
        self._log.append(question)
        if isinstance(answer, GeneratorType):
            question.answer, question.lazy = [], True
            return _taken(answer, question.answer)
        question.answer = copy(answer) if isinstance(answer, list | dict) else answer
        return answer


def _taken(items: Iterator[T], taken: list[object]) -> Iterator[T]:
    for item in items:
        taken.append(copy(item))
        yield item
    taken.append(_END)


_attribute = cache(attrgetter)


@cache
def _method(path: str) -> Callable[..., Any]:
    return lambda source, *arguments, **named: _attribute(path)(source)(*arguments, **named)


@cache
def _truth(path: str) -> Callable[[Any], bool]:
    return lambda source: bool(_attribute(path[:-1])(source) if path else source)


def one_question(function: Callable[P, T]) -> Callable[P, T]:
    """For a function of a source, its second argument, whose result changes less often than the answers it rests on."""

    def ask(source: Any, first: Any, /, *others: Any, **named: Any) -> Any:
        return cast(Any, function)(first, source, *others, **named)

    @wraps(function)
    def asking(first: Any, source: Any, /, *others: Any, **named: Any) -> Any:
        if source.__class__ is Watched:
            return source.asked(ask, first, *others, **named)
        return ask(source, first, *others, **named)

    return cast(Callable[P, T], asking)
