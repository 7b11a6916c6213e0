"""How many arguments each operator and law takes, so that notes build only what a proof file could."""

from contextlib import suppress
from functools import cache

from derive import manifest
from derive.terms.errors import UsageError
from derive.terms.nodes import number

_MOST_ARGUMENTS = 4


def takes(op: str, count: int) -> bool:
    return (op, count) in _made_by_the_language()


@cache
def _made_by_the_language() -> set[tuple[str, int]]:
    """Only a subject's function, such as `FDist`, fixes the number: a declaration's own functions may take any."""
    made = set()
    for count in range(1, _MOST_ARGUMENTS + 1):
        arguments = tuple(map(number, range(1, count + 1)))
        for name in manifest.NAMES:
            with suppress(TypeError, UsageError):
                node = getattr(manifest, name)(*arguments)
                if getattr(node, "args", None) == arguments and node.data is None:
                    made.add((node.op, count))
    return made
