"""A false claim uses up any budget. So a search that has gone on for a while asks, once, whether to stop."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

from derive.kernel.polynomials import Exhausted

PATIENCE = 60  # goals; few true steps open more


class KnownFalse(Exhausted):
    """It ends the whole search, and not just one share of it."""


class Doubt:
    def __init__(self, is_false: Callable[[], bool], *, suspect: bool) -> None:
        self._is_false, self._goals, self._confirmed = is_false, 0, False
        self.suspect = suspect  # whether the claim is likely enough to be false that any search is a long shot

    def note_goal(self) -> None:
        self._goals += 1
        if self._goals == PATIENCE:
            self._confirmed = self._is_false()
        if self._confirmed:
            raise KnownFalse

    def lose_patience(self) -> None:
        self._goals = max(self._goals, PATIENCE - 1)


current: ContextVar[Doubt | None] = ContextVar("doubt", default=None)


def before_a_long_shot() -> None:
    """For a tactic that costs much and that few true steps need: the next goal asks, if none has."""
    if (doubts := current.get()) is not None:
        doubts.lose_patience()


def before_escalating() -> None:
    if (doubts := current.get()) is not None and doubts.suspect:
        doubts.lose_patience()


def doubting(is_false: Callable[[], bool], *, suspect: bool = False) -> AbstractContextManager[None]:
    return _under(Doubt(is_false, suspect=suspect))


def trusting() -> AbstractContextManager[None]:
    """For work that is no part of the search for the claim in doubt."""
    return _under(None)


@contextmanager
def _under(doubts: Doubt | None) -> Iterator[None]:
    token = current.set(doubts)
    try:
        yield
    finally:
        current.reset(token)
