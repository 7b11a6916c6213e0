"""Putting a check back as it was. The objects stay the same ones, so whatever they share stays shared."""

from collections import deque
from collections.abc import Iterable
from typing import Any

from derive.check.prover import Prover
from derive.search.state import Part

_CONTAINERS = (dict, set, list, deque)


class Snapshot:
    """The attributes of these objects and of those that they hold, but for provers that are not among them.

    As when the search branches, a container is copied and what it holds is taken never to change.
    """

    def __init__(self, roots: Iterable[object]) -> None:
        self._saved: dict[int, tuple[Any, Any]] = {}  # each container, with a copy
        pending = list(roots)
        while pending:
            attributes = vars(pending.pop())
            if id(attributes) not in self._saved:
                self._saved[id(attributes)] = attributes, attributes.copy()
                for held in attributes.values():
                    pending += self._save(held)

    def _save(self, held: Any) -> Iterable[object]:
        """Gives the objects in it that have state of their own."""
        if isinstance(held, _CONTAINERS):
            self._saved[id(held)] = held, held.copy()
            holds_parts = isinstance(held, dict) and isinstance(next(iter(held.values()), None), Part)
            return held.values() if holds_parts else ()  # type: ignore[union-attr]
        has_state = type(held).__dictoffset__ and not callable(held) and not isinstance(held, Prover)
        return [held] if has_state else ()

    def restore(self) -> None:
        for container, content in self._saved.values():
            container.clear()
            (container.update if isinstance(container, dict | set) else container.extend)(content)
