"""Properties of a term that are stated in words."""

import re

from derive import manifest  # noqa: F401  it fills the registry
from derive.terms.lexicon import declared
from derive.terms.notation import Property

_VERB = re.compile(r"\s*(?:is|are|be|has|have)\b")
_JOINING = r"[\s,]*(?:and |of |also |an? )*"
# "Orthogonal to x" and "an orthogonal projection" say something else.
_OTHER_SENSE = r"(?!(?<=orthogonal) (?:to|proj|design))"


def _pattern(phrase: str) -> str:
    """Without its verb, and with a hyphen, a space or neither wherever it has one of those."""
    words = re.split(r"[- ]", _VERB.sub("", phrase, count=1) if _VERB.match(phrase) else phrase)
    return r"-?\s?".join(re.escape(word) for word in words if word)


_PHRASES = [(phrase, op) for op, each in declared(Property).items() for phrase in (each.words, *each.also)]
_PHRASES.sort(key=lambda pair: -len(pair[0]))
_PROPERTY = re.compile(_JOINING + "(?:" + "|".join(f"({_pattern(p)})" for p, _ in _PHRASES) + ")" + _OTHER_SENSE)
_OWN_VERBS = tuple(phrase for phrase, _ in _PHRASES if not _VERB.match(phrase))


def properties(words: str) -> list[str]:
    """The statements in "is symmetric and idempotent"."""
    verb = _VERB.match(words)
    if not verb and not words.lstrip().startswith(_OWN_VERBS):
        return []
    found, at = [], verb.end() if verb else 0
    while match := _PROPERTY.match(words, at):
        found.append(_PHRASES[(match.lastindex or 1) - 1][1])
        at = match.end()
    return found
