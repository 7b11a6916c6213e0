"""Work that outgrows a limit gives no answer, rather than a crash."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

from derive.terms.errors import LimitError

TOO_LARGE = (LimitError, RecursionError, MemoryError, OverflowError)

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def within_limits(
    work: Callable[_Arguments, _Result], *args: _Arguments.args, **kwargs: _Arguments.kwargs
) -> _Result | None:
    try:
        return work(*args, **kwargs)
    except TOO_LARGE:
        return None


def refusal(problem: BaseException) -> str:
    if isinstance(problem, LimitError):
        return str(problem)
    what = "nested too deeply" if isinstance(problem, RecursionError) else "too large"
    return f"this is {what} to work with; split it into smaller steps"
