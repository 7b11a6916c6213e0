"""Convex and concave functions.

The arguments of each are f(0), which carries the function and is never worked out, and any constraint on its variable.
"""

from __future__ import annotations

from typing import Any

from derive.subjects.calculus.domains import need_function, restricted, scalar_function, variable_of
from derive.terms.notation import Cases, Pattern
from derive.terms.statements import Statement, of_values

__all__ = ["Concave", "Convex"]


def Convex(function: Any, *, subject_to: Any = None) -> Statement:
    """The set is convex, and the function exists on it and lies on or below its chords."""
    return restricted("convex", scalar_function(function)(0), subject_to)


def Concave(function: Any, *, subject_to: Any = None) -> Statement:
    """The set is convex, and the function exists on it and lies on or above its chords."""
    return restricted("concave", scalar_function(function)(0), subject_to)


def _pattern(word: str, *, named: bool, positive: bool, constrained: bool) -> Pattern:
    tex = rf"#1 \text{{ is {word}}}" + r" \text{ on the positive numbers}" * positive
    tex += r" \text{ as a function of } #2" * (not named)
    tex += rf" \text{{ {'subject to' if positive else 'on the set where'} }} #{3 - named}" * constrained

    def parts(sample: Any, *constraint: Statement) -> list[Any]:
        function = sample.data
        return [function, *constraint] if named else [function.body, variable_of(function), *constraint]

    def when(sample: Any, *constraint: Statement) -> bool:
        has_name = bool(sample.data.name)
        return (has_name, has_name and sample.data.parameter.positive, bool(constraint)) == (
            named,
            positive,
            constrained,
        )

    is_plain = named and not positive and not constrained
    read = Convex if word == "convex" else Concave
    return Pattern(tex, read=read if is_plain else None, parts=parts, when=None if is_plain else when)


def _notation(word: str) -> Cases:
    plain, *others = (
        _pattern(word, named=named, positive=positive, constrained=constrained)
        for named, positive in ((True, False), (True, True), (False, False))
        for constrained in (False, True)
    )
    return Cases(*others, otherwise=plain)


CONVEX = of_values("convex", need_function, _notation("convex"), closed=False)
CONCAVE = of_values("concave", need_function, _notation("concave"), closed=False)
