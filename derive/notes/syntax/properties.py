"""Properties of a matrix that are stated in words."""

import re

_PROPERTIES = {
    r"positive semi-?\s?definite|non-?negative definite": "semidefinite", r"positive[- ]definite": "definite",
    "symmetric": "symmetric", "idempotent": "idempotent", r"orthogonal(?! to| proj)": "orthogonal",
    r"invertible|non-?singular": "invertible", r"full row rank": "row_rank", r"full (?:column )?rank": "column_rank",
}  # fmt: skip
_PROPERTY = re.compile(r"[\s,]*(?:and |of |also |an? )*(?:" + "|".join(f"({each})" for each in _PROPERTIES) + ")")
_VERB = re.compile(r"\s*(?:is|are|be|has|have)\b")


def properties(words: str) -> list[str]:
    """The statements in "is symmetric and idempotent"."""
    found, match = [], _VERB.match(words)
    while match := match and _PROPERTY.match(words, match.end()):
        found.append(list(_PROPERTIES.values())[(match.lastindex or 1) - 1])
    return found
