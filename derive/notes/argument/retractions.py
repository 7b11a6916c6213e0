"""Words that take back what was said of a letter, or that say it of some members only."""

from __future__ import annotations

import re
from collections.abc import Sequence

from derive.notes.argument.cues import STATEMENT, TERM
from derive.notes.argument.passages import Passage
from derive.notes.syntax.clauses import Clause
from derive.notes.syntax.grammar import flat

_ANY = re.compile(r"\b(?:[Ff]or (?:any|all|every|(?:an? )?(?:general|arbitrary))|(?:of|at) any)(?: [a-z-]+){0,3}\s*$")
_AFTER = re.compile(
    r"\s*(?:(?P<arbitrary>(?:be|is|denotes?) (?:now )?(?:any|an? (?:arbitrary|general)))|"
    r"(?P<renamed>now (?:denotes|is|means)|denotes|stands for)|"
    r"(?P<dependent>(?:is|are|be) (?:now |\w+ly )?(?:dependent|correlated|(?:not|no longer) (?:indep|uncorr)\w+))|"
    r"(?P<lacking>(?:is|are|be) (?:now )?(?:not|no longer|asymmetric|singular)))\b"
)
_CASE = re.compile(r"\W*(?:Under(?! th[aeio][st])|In the [\w-]+ case|With (?!th)[\w -]+,|In the presence of)")
_AS_BEFORE = re.compile(r"\W*Under\s*(?:the |our )?(?:null|assumption|restriction|condition|model|$)")
_TURN = re.compile(r"\W*(?:After|However|But|In contrast|In practice)\b")
_DEPARTURE = re.compile(
    r"\W*(?:With|Under|In the presence of) (?:\w+ )?"
    r"(?:(?P<spread>heteros[ck]edastic|autocorrelat|serial correl|cluster)|(?P<exogeneity>endogen))"
)
_KEPT_IN_MIND = re.compile(
    r"^\W*(?:[§¶]\W*(?:and)?\W*)*$|\b(?:assum\w+|suppos\w+|let|set|put|take|fix|choose|consider|impos\w+|null|"
    r"ha(?:ve|s)|there (?:are|is)|here|where|with|given|get|obtain|find|found|so|thus|hence|then|and ¶)\b",
    re.I,
)
_CONDITIONAL = re.compile(r"[^.;,:]{0,60}?\b(?:if|iff|only|when(?:ever)?|provided|unless)\b")
_FOR = r"\W*(?:[Ff]or|[Ii]f|[Ww]hen(?:ever)?)(?: all| any| each| every)?\s*"
_FOR_SOME = re.compile(rf"\W*[Ff]or (?!all|each|every|any|{TERM}|{STATEMENT}|example|instance|simplicity)[a-z]")


def retraction(passage: Passage) -> str | None:
    """That the letter which the formula starts with is now "arbitrary", "renamed", "lacking" or "dependent"."""
    if _ANY.search(passage.sentence[-60:]):
        return "arbitrary"
    said = None if passage.states else _AFTER.match(passage.formula.after)
    return said and said.lastgroup


def introduces(passage: Passage) -> bool:
    """Whether it brings in its letter as a new one: "Let A be a matrix", "Let A ∈ ℝ"."""
    signs = [sign.text for clause in passage.clauses for sign in clause.relations]
    described = signs == ["in"] or (not signs and re.match(r"\s*be an? ", passage.formula.after))
    return bool(described and re.search(r"\b[Ll]et\s*$", passage.sentence[-9:]))


def is_in_a_case(passage: Passage) -> bool:
    return bool(_CASE.match(passage.sentence) or re.match(r"[^.]{0,40}under the null", passage.formula.onward))


def turns_to_another_case(sentence: str) -> bool:
    """Whether it does, and has had no formula yet."""
    turns = (_CASE.match(sentence) and not _AS_BEFORE.match(sentence)) or _TURN.match(sentence)
    return bool(turns) and TERM not in sentence and STATEMENT not in sentence


def departure(sentence: str) -> str | None:
    """What the errors no longer have in its case: their "spread", or their "exogeneity"."""
    said = _DEPARTURE.match(sentence)
    return said and said.lastgroup


def is_for_some(passage: Passage) -> bool:
    """As in "for the treated units"."""
    return bool(_FOR_SOME.match(passage.sentence) or _FOR_SOME.match(passage.formula.after))


def restricted_indices(passages: Sequence[Passage], number: int) -> set[str]:
    """Those on which that formula, or a "for" beside it, puts a condition."""
    passage = passages[number]
    before = passages[number - 1 : number] if re.fullmatch(rf"{_FOR}[§¶][\s,]*", passage.sentence) else ()
    after = passages[number + 1 : number + 2] if re.fullmatch(_FOR, passage.formula.after) else ()
    clauses = (clause for each in (*before, passage, *after) for clause in each.clauses)
    return {flat(clause.sides[0].syntax) for clause in clauses if _picks_some(clause)}


def _picks_some(clause: Clause) -> bool:
    """As i > j, j > r and i ∈ S do; but not t ≥ 1, i ≤ n or i ∈ {1, …, n}."""
    if len(clause.relations) != 1 or clause.relations[0].text not in ("in", "gt", "ge", "lt", "le"):
        return False
    other = clause.sides[1].syntax
    return other.kind == "name" and other.text not in ("n", "N", "T") and not other.text.startswith("bb:")


def is_in_passing(passage: Passage) -> bool:
    """Whether a value that it gives is for its sentence alone, as in "the line crosses at x = 0"."""
    named = re.match(r"\s*(?:means|corresponds|indicates|gives)\b", passage.formula.after)
    return not passage.formula.display and bool(named or not _KEPT_IN_MIND.search(passage.sentence))


def is_conditional(after: str) -> bool:
    """Of a property, as in "is symmetric if" and "are independent only when"."""
    return bool(_CONDITIONAL.match(after))


def is_under_the_alternative(passage: Passage) -> bool:
    named = [flat(clause.sides[0].syntax) for clause in passage.clauses[:1]] in (["H_1"], ["H_a"], ["H_A"])
    return bool(re.match(r"\W*Under the alternative", passage.sentence)) or (
        named and passage.sentence.strip() == "Under"
    )
