"""Spending less of a command's time on freeing memory."""

import atexit
import gc
import sys

_START_UP = 120_000  # objects, which imports make and which all stay
# Checking makes many small objects and few cycles. The young are quickest to go through while they are in the cache.
_YOUNG, _YOUNG_PER_OLD = 4_000, 250
_RARELY = 2_000_000
_HEAVY_PACKAGES = ("derive", "sympy", "mpmath", "jinja2")


def collect_sparingly(*, is_long_run: bool) -> None:
    """A long run needs its garbage collected as it goes, from when it has started up."""
    gc.set_threshold(_START_UP if is_long_run else _RARELY, 100)
    if is_long_run and _once_started_up not in gc.callbacks:
        gc.callbacks.append(_once_started_up)
    atexit.unregister(_leave_to_the_system)
    atexit.register(_leave_to_the_system)


def _once_started_up(phase: str, _: object) -> None:
    gc.callbacks.remove(_once_started_up)
    gc.set_threshold(_YOUNG, _YOUNG_PER_OLD)


def _leave_to_the_system() -> None:
    """Python frees object after object as it exits. It cannot free a cycle that is frozen, nor what that holds."""
    modules = sys.modules.copy()
    held: list[object] = [vars(modules[name]).copy() for name in modules if name.startswith(_HEAVY_PACKAGES)]
    held.append(held)
    gc.freeze()
