"""What the words beside a letter say that it is: "an n × p matrix X", "where Σ is symmetric", X ∈ ℝⁿ."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from derive.notes.local.expressions import Expr, moment, relation, squared
from derive.notes.local.families import any_member
from derive.notes.local.reading.reader import Reader
from derive.notes.syntax.clauses import Clause
from derive.notes.syntax.grammar import Syntax, flat, parse, stem
from derive.notes.syntax.properties import properties
from derive.notes.syntax.tokens import Unread, tokens

BEFORE, AFTER = 3, 4  # formulas, which the words about one may reach over
# A formula stands in the text as its number between these.
_FORMULA = r"⟦\d+⟧"
_NOT_ADJECTIVES = (
    r"(?i:this|each|now|then|we|of|to|in|with|by|from|on|for|and|or|is|are|that|which|as|than|times|the|an?|its|"
    r"whose|where)\b"
)
_ADJECTIVES = rf"(?P<adjectives>(?:(?:{_FORMULA}|(?!{_NOT_ADJECTIVES})[A-Za-z]+)[\s,-]+){{0,4}}?)"
_NOUN = (
    r"(?P<noun>(?<=projection )on(?:to)?|matri(?:x|ces)|covariance(?! matri)|"
    r"vectors?|scalars?|variables?|constants?|numbers?)\b"
)
_AFTER = re.compile(
    rf"(?:(?:,| and|, and) {_FORMULA})*\s*(?:[,:]|is|are|be|denotes?|as)?\s*(?:an?|the)?\s*{_ADJECTIVES}{_NOUN}"
)
_BEFORE = re.compile(
    rf"\b(?:[Aa]n?|[Tt]he|[Aa]ny|[Tt]wo|[Ff]or)\s+{_ADJECTIVES}{_NOUN}[\s,]*(?:{_FORMULA}(?:,| and|, and) )*$"
)
_IS = re.compile(
    rf"\s*(?:is|be|are)\s+(?:a\w* )?(?P<adjectives>{_FORMULA}|(?:not |non-?)?(?:random|fixed|stochastic|diagonal))"
)
_ORTHONORMAL = re.compile(
    rf"(?:and {_FORMULA} )?(?:,|is|are)?\s*(?:an? )?(?:{_FORMULA} )?(?:matri\w+ )?"
    r"(?:has|have|with|whose columns are) orthonormal|"
    rf"(?:is|are) (?:an? )?(?:{_FORMULA} )?orthonormal"
)
_SAMPLE = (
    r"(?<!conditionally )(?:mutually |statistically |pairwise )?(?:independent(?! of| var)|uncorrelated(?! with)|"
    r"i\.?i\.?d\.?|IID|an? random sample|(?:\w+ )?white noise)"
    r"(?!\.?,? given|\.?,? cond)(?![^.]{0,40}without replacement)"
)
_INDEPENDENT = re.compile(rf"(?:(?:,|and|, and) {_FORMULA}\s*)*(?:'?s )?(?:are|be|is)\s+(?:all |two |an? )?{_SAMPLE}")
_INDEPENDENT_BEFORE = re.compile(
    rf"(?<!not )(?<!non-){_SAMPLE}(?: random)?(?: variables| sample| draws| observations)?\s*$"
)
_SAMPLES = (("uncorrelated", "uncorrelated|pairwise|noise|WN"), ("iid", r"(?i)i\.?i\.?d|sample"))
_ADVERB = re.compile(r",? ?(?:independently|i\.?i\.?d)\b(?! of)")
_INDEPENDENT_OF = re.compile(
    r"(?:,|is|are|be)? ?(?:(?:assumed|taken) to be |also )?(?:independent of|uncorrelated with) "
    r"(?:the (?:[a-z]+ ){1,2})?⟦(?P<other>\d+)⟧(?! given| cond)"
)
_COMMON = r"(?:(?:an?|the|same|common|finite|constant) )*"
_SPREAD = r"(?:variance-)?(?:co)?variance(?: matrix)?|standard deviation|SD"
_VALUE = rf"{_FORMULA}|[α-ω𝛼-𝜔]²?"
_MOMENTS = re.compile(
    rf"(?:[^⟦.;]|i\.i\.d\.){{0,70}}?\b(?:with|has|have|having) {_COMMON}(?=zero mean|mean|expect|{_SPREAD})"
    rf"(?:(?:zero )?(?:mean|expectation)(?: vector)? ?(?P<mean>{_VALUE}|zero|0|(?<=zero mean ))(?: ?and {_COMMON})?)?"
    rf"(?:(?P<spread>{_SPREAD}) (?P<var>{_VALUE}))?"
)
_LETTERS_OF_ONES = ("e", "i", "j", "l", "ell")  # which some call a unit vector too
_GIVEN = re.compile(r"(?:Given|[Cc]ondition(?:al|ally|ed) on) [^.]*$")
_ACROSS = re.compile(r" ?(?:across|over|between|within|for different)")
_OBJECT = re.compile(rf"\b(?:of|to|in|with|by|from|on|between|(?:product|sum|difference) of {_FORMULA} and)\s*$")
_ADJECTIVE_MEANS = {
    "symmetric": r"(?<![\w-])(?<!block )(?<!skew )(?<!cross )"
    r"(?:symmetric|diagonal|(?:co)?variance|correlation|semi-?definite|orthogonal projection)",
    "definite": r"positive[- ]definite",
    "orthogonal": r"orthogonal(?! proj| design| model)",
    "idempotent": r"idempotent|orthogonal projection",
}


class Description(NamedTuple):
    subject: Expr
    uses: list[str]
    sizes: tuple[Expr, ...]
    properties: list[str]


@dataclass(frozen=True)
class Neighbour:
    """All of a formula that a description may use."""

    before: str
    clauses: tuple[Clause, ...]
    after: str
    states: bool


class Descriptions:
    def __init__(self, passages: Sequence[Neighbour], reader: Reader) -> None:
        self.passages, self.reader = passages, reader
        pieces = [f"{' '.join(each.before[-120:].split())} ⟦{number}⟧" for number, each in enumerate(passages)]
        self.pieces = [*pieces, " ".join(passages[-1].after[:120].split()) if passages else ""]

    def of(self, number: int) -> Iterator[Description]:
        clauses = self.passages[number].clauses
        with suppress(Unread):
            for clause in clauses:
                if not clause.relations and (stated := properties(clause.after)):
                    yield Description(self.reader.read(clause.sides[0].syntax), [], (), stated)
                if [sign.text for sign in clause.relations[-1:]] == ["in"]:
                    yield from self.in_a_space(clause.sides[0].syntax, clause.sides[-1].syntax)
            if len(clauses) == 1 and all(sign.text in ("eq", "define", "in", "sim") for sign in clauses[0].relations):
                subjects = [self.reader.read(item) for item in clauses[0].sides[0].syntax.items]
                yield from (found for each in subjects if (found := self.in_words(number, each)))

    def independence(self, number: int) -> Iterator[Expr]:
        """Of "X and Y are independent", and of a sample."""
        passage = self.passages[number]
        before, after = self.around(number)
        if re.search(r"\bwith\s*$", before):
            after, verbless = re.subn(rf"^(?:(?:,|and|, and) {_FORMULA}\s*)*(?={_SAMPLE})", r"\g<0>are ", after)
            before = "" if verbless else before
        said = _INDEPENDENT.match(after) or _INDEPENDENT_BEFORE.search(before) or _ADVERB.match(after)
        if (other := _INDEPENDENT_OF.match(after)) and not _OBJECT.search(before):
            pair = [self.subject(each) for each in (number, int(other["other"]))]
            if pair[0] and pair[1] and pair[0].text != pair[1].text:
                yield Expr("independent", (pair[0], pair[1]), "uncorrelated" * ("uncorrelated" in other[0]))
        for clause in passage.clauses:
            signs = [sign.text for sign in clause.relations]
            alone = (
                said and len(passage.clauses) == 1 and signs in ([], ["sim"]) and (signs or not _OBJECT.search(before))
            )
            if signs in (["independent"], ["perp"]) and not (clause.label or clause.arrow):
                with suppress(Unread):
                    sides = [self.reader.read(side.syntax) for side in clause.sides]
                    yield from [Expr("independent", sides)] * all(each.op == "name" for each in sides)
            if alone or signs == ["iid"]:
                with suppress(Unread):
                    others = [
                        self.passages[int(k)].clauses
                        for k in re.findall(r"⟦(\d+)⟧", said[0] if said and said.re is _INDEPENDENT else "")
                    ]
                    items = [
                        item
                        for each in (clause, *(c for found in others for c in found[:1]))
                        for item in each.sides[0].syntax.items
                    ]
                    terms = [self.reader.read(item) for item in items if item.kind != "dots"]
                    sample = len(terms) < len(items) or len(terms) == 1
                    if not terms or any(each.op != "name" for each in terms):
                        continue
                    numbered = len(items) == 1 and any(each.op == "number" for each in terms[0].args)
                    if numbered or (not sample and _GIVEN.search(before)):
                        continue
                    if not sample or len(terms[0].args) == 1 or (terms[0].args and not _ACROSS.search(after[:60])):
                        words = said[0] if said and signs != ["iid"] else clause.relations[0].sign or "iid"
                        kind = next((kind for kind, pattern in _SAMPLES if re.search(pattern, words)), "")
                        yield Expr("independent", [any_member(terms[0])] if sample else terms, kind)

    def subject(self, number: int) -> Expr | None:
        """The one letter or function that a formula is, or gives the law of."""
        clauses = self.passages[number].clauses
        if len(clauses) == 1 and all(sign.text in ("sim", "iid") for sign in clauses[0].relations):
            with suppress(Unread):
                found = self.reader.read(clauses[0].sides[0].syntax)
                return found if found.op in ("name", "call") else None
        return None

    def moments(self, number: int) -> Iterator[Expr]:
        """Of "X has mean μ and variance σ²"."""
        clauses, (before, after) = self.passages[number].clauses, self.around(number)
        for clause in (each for each in clauses if [sign.text for sign in each.relations] in (["sim"], ["iid"])):
            left, right = (side.syntax for side in clause.sides)
            if right.kind == "group" and len(right.args[0].items) == 2 and stem(left).kind == "name":
                with suppress(Unread):  # u ∼ (0, σ²)
                    for which, value in zip(("mean", "var"), map(self.reader.read, right.args[0].items), strict=True):
                        yield relation("eq", moment(which, self.reader.read(left)), value)
        if len(clauses) != 1 or clauses[0].relations or _OBJECT.search(before) or not (said := _MOMENTS.match(after)):
            return
        with suppress(Unread):
            first, *others = clauses[0].sides[0].syntax.items
            subject = self.reader.read(first)
            subject = any_member(subject) if others else subject
            for which in ("mean", "var") if subject.op == "name" and (subject.args or not others) else ():
                if said[which] is not None:
                    value = self.value(said[which])
                    is_deviation = which == "var" and "variance" not in said["spread"]
                    yield relation("eq", moment(which, subject), squared(value) if is_deviation else value)

    def value(self, words: str) -> Expr:
        """A formula, a Greek letter that stands in the text, or zero."""
        if not words.startswith("⟦"):
            return self.reader.read(parse(tokens("0" if words in ("", "zero") else words, ())))
        written = self.passages[int(words[1:-1])].clauses
        if len(written) != 1 or written[0].relations:
            raise Unread("it is no term")
        return self.reader.read(written[0].sides[0].syntax)

    def around(self, number: int) -> tuple[str, str]:
        before = " ".join(self.pieces[max(number - BEFORE, 0) : number + 1]).rpartition("⟦")[0]
        return before[-130:].replace("⟧ ,", "⟧,"), " ".join(self.pieces[number + 1 : number + 1 + AFTER]).replace(
            "⟧ ,", "⟧,"
        )

    def in_a_space(self, letters: Syntax, space: Syntax) -> Iterator[Description]:
        base, script = space.args if space.kind == "sup" else (space, None)
        if base.kind != "name" or base.text not in ("bb:R", "R"):
            return
        sizes = (
            () if script is None or flat(script) == "+" else self.reader.shape(script) or (self.reader.read(script),)
        )
        for subject in map(self.reader.read, letters.items):
            yield _described(subject, ("scalar", "vector", "matrix")[len(sizes)], sizes, [], [])

    def in_words(self, number: int, subject: Expr) -> Description | None:
        before, after = self.around(number)
        said = _BEFORE.search(before)
        columns = before.rstrip().endswith("columns of") and re.match(
            r"(?:and ⟦\d+⟧)?\s*(?:are|form an?) orthonormal", after
        )
        if columns or _ORTHONORMAL.match(after):
            return _described(
                subject, "matrix", self.sizes(after.partition("matri")[0]) if not columns else (), [], ["orthonormal"]
            )
        if after[:1].isupper():
            after = ""
        if _OBJECT.search(before) and not before.rstrip().endswith("with"):
            return None
        said = said or _AFTER.match(after) or _IS.match(after)
        after = f"is {after}" if re.search(r"\b(?:with|for)\s*$", before) and properties(f"is {after}") else after
        stated = (
            properties(re.sub(rf"^(?:(?:,|and|, and) {_FORMULA}\s*)+", "", after))
            if not self.passages[number].states
            else []
        )
        if not said:
            return Description(subject, [], (), stated) if stated else None
        words, noun = said["adjectives"], said.groupdict().get("noun") or ""
        if re.search("covariance|correlation", words + noun) and _is_of_two(subject, after):
            return _described(subject, "matrix" * noun.startswith("matri"), (), [], [])
        if noun == "covariance":
            return Description(subject, [], (), ["symmetric"]) if subject.letter[:1].isupper() else None
        stated += properties(re.sub(r"^ of ", "has ", after[said.end() :])) if said.re is _AFTER else []
        denied = re.search(r"\b(?:not|nearly|almost|approximately)\b|\bnon", words)
        stated += [
            word
            for word, pattern in _ADJECTIVE_MEANS.items()
            if re.search(pattern, words) and not denied and noun[:2] in ("ma", "on", "")
        ]
        if noun.startswith("vector") and re.search(r"\bunit\b", words) and subject.key not in _LETTERS_OF_ONES:
            stated += ["orthonormal"] * ("ones" not in after)
        random = bool(re.search("random|stochastic", words))
        uses = (
            ["fixed" if denied else "random"] if random else ["fixed"] * bool(re.search("fixed|constant", words + noun))
        )
        sizes = self.sizes(words)
        kind = (
            "matrix"
            if noun.startswith("matri") or (not noun and len(sizes) == 2)
            else "scalar"
            if noun.startswith("scalar")
            else "vector"
            if noun.startswith("vector")
            else ""
        )
        return _described(subject, "row" if kind == "vector" and "row" in words else kind, sizes, uses, stated)

    def sizes(self, words: str) -> tuple[Expr, ...]:
        found: list[Expr] = []
        for digits in re.findall(r"⟦(\d+)⟧", words):
            clauses = self.passages[int(digits)].clauses
            syntax = clauses[0].sides[0].syntax if clauses else Syntax("unreadable")
            syntax = syntax.args[0] if syntax.kind == "group" else syntax
            found += self.reader.shape(syntax) or [self.reader.read(syntax)]
        return tuple(found)


def _is_of_two(covariance: Expr, after: str) -> bool:
    """As Σ_XY and Σ₁₂ are, which need not be symmetric."""
    below = {mark for each in covariance.args for mark in (each.text if each.op == "number" else [each.key])}
    return len(below) == 2 or bool(re.match(r"[^.,]{0,30}\bbetween\b", after))


def _described(subject: Expr, kind: str, sizes: tuple[Expr, ...], uses: list[str], stated: list[str]) -> Description:
    long = tuple(size for size in sizes if size.text != "1")
    if len(sizes) == 2 and len(long) < 2:
        kind = "scalar" if not long else "row" if sizes[0].text == "1" else "vector"
    fitting = len(long) == {"matrix": 2, "vector": 1, "row": 1}.get(kind)
    return Description(subject, [*uses, *[f"said {kind}"] * bool(kind)], long if fitting else (), stated)


def written_shape(subject: Expr, sizes: tuple[Expr, ...]) -> Description:
    return _described(subject, "matrix", sizes, [], [])
