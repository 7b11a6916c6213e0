"""Giving up a check that nobody waits for any more."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from derive.check.prover import Prover
from derive.kernel.polynomials import Alphabet
from derive.terms.nodes import Symbol

_WORK_BETWEEN_LOOKS = 500
_is_cancelled: ContextVar[Callable[[], bool] | None] = ContextVar("is_cancelled", default=None)


class Cancelled(BaseException):
    """Passes, as an interrupt does, through the handlers that report a file's errors."""


@contextmanager
def cancelled_when(condition: Callable[[], bool]) -> Iterator[None]:
    """Within this, checking asks before each command and often in the search, and raises `Cancelled` at a yes."""
    token = _is_cancelled.set(condition)
    try:
        yield
    finally:
        _is_cancelled.reset(token)


def stop_if_cancelled() -> None:
    if (condition := _is_cancelled.get()) and condition():
        raise Cancelled


class CancellableProver(Prover):
    """The refuter is never stopped: each of its tries is short, and the instances that it makes are shared."""

    def _restart(self, heavy: frozenset[Symbol]) -> None:
        super()._restart(heavy)
        self.alphabet = _CancellableAlphabet(self.alphabet.weigh)


class _CancellableAlphabet(Alphabet):
    _budget_at_last_look = 0

    def spend(self, work: int) -> None:
        if abs(self._budget_at_last_look - self.budget) > _WORK_BETWEEN_LOOKS:
            self._budget_at_last_look = self.budget
            stop_if_cancelled()
        super().spend(work)
