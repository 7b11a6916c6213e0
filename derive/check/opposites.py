"""Statements that deny a step. Where one is proved, every example of the assumptions breaks the step."""

from collections.abc import Iterator

from derive.terms.statements import Statement, conjuncts

_OF_SCALARS = {"ge": "lt", "gt": "le", "le": "gt", "lt": "ge"}
_OF_ANY_SHAPE = {"eq": "ne", "ne": "eq"}
_MAX_PARTS = 4


def opposites(statement: Statement) -> Iterator[Statement]:
    """The denial of each relation in it, where its indices are sure to have a value."""
    for part in conjuncts([statement])[:_MAX_PARTS]:
        has_opposite = part.op in _OF_ANY_SHAPE or (part.op in _OF_SCALARS and part.args[0].is_scalar)
        if has_opposite and all(index.count.at_least(1) for index in part.indices):
            yield Statement((_OF_ANY_SHAPE | _OF_SCALARS)[part.op], part.args)
