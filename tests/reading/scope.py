"""What is in force at a place in a handout."""

from contextvars import ContextVar
from dataclasses import dataclass, field, replace


@dataclass
class Scope:
    names: dict = field(default_factory=dict)
    symbols: tuple = ()
    assumptions: tuple = ()
    from_zero: frozenset = frozenset()  # the lengths of the axes that are numbered from 0

    def nested(self):
        return replace(self, names=dict(self.names))


handout = ContextVar("handout")  # the one being written


def origin(length):
    """The number of the first entry on an axis of this length."""
    return 0 if length in handout.get().scope.from_zero else 1
