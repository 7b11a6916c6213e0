"""The subjects' patterns as syntax with slots, and what fills those slots in a formula of the notes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from derive.notes.syntax.ellipses import places
from derive.notes.syntax.grammar import Syntax, flat, parse, product
from derive.notes.syntax.operators import LAWS, OPERATORS
from derive.notes.syntax.spellings import INFIXES
from derive.notes.syntax.tokens import Token, Unread, tokens
from derive.terms import registry
from derive.terms.lexicon import patterns_of
from derive.terms.notation import Pattern
from derive.terms.patterns import OPERATOR_NAME, SLOT

Slots = dict[int, Syntax]
Factors = tuple[Syntax, ...]


class Form(NamedTuple):
    """One spelling of the pattern of a term or a law. The name "#1" is a slot, and "@mean" any name of the mean."""

    pattern: Pattern
    syntax: Syntax


def spellings(table: dict[str, object]) -> Iterator[tuple[Pattern, list[Token]]]:
    """Each spelling of each pattern that is read, among these declarations."""
    for pattern in (each for op in table for each in patterns_of(op) if each.read):
        for tex in filter(None, (pattern.tex, pattern.instead, *pattern.also)):
            yield pattern, _with_placeholders(tex)


def _with_placeholders(tex: str) -> list[Token]:
    names: dict[str, str] = {}

    def command(name: str) -> str:
        letters = "slot" + "x" * len(names)
        names[letters] = name
        return f"{{\\{letters}}}"

    tex = SLOT.sub(lambda found: command(f"#{found[1]}"), tex)
    tex = OPERATOR_NAME.sub(lambda found: command(f"@{found[1]}"), tex)
    return [token._replace(text=names.get(token.text, token.text)) for token in tokens(tex, names)]


def unreadable(pattern: Pattern, cause: object) -> TypeError:
    return TypeError(f"notes cannot be read by a spelling of the pattern {pattern.tex}: {cause}. Give it read=None")


def _forms(table: dict[str, object]) -> Iterator[Form]:
    for pattern, spelt in spellings(table):
        try:
            yield Form(pattern, parse(spelt))
        except Unread as problem:
            raise unreadable(pattern, problem) from None


TERM_FORMS, LAW_FORMS = list(_forms(dict(registry.OPERATORS))), list(_forms(dict(registry.LAWS)))


def slot_number(syntax: Syntax | Token) -> int | None:
    return int(syntax.text[1]) if syntax.kind == "name" and syntax.text.startswith("#") else None


def matches(form: Syntax, written: Syntax, slots: Slots) -> bool:
    """Whether the whole of what is written has this form. What fills its slots is added to `slots`."""
    if number := slot_number(form):
        return slots.setdefault(number, written) == written
    if form.kind == "name" and form.text.startswith("@"):
        return form.text[1:] in (OPERATORS.get(flat(written)), LAWS.get(flat(written)))
    if _is_literal(form):
        return flat(form) == flat(written)
    if form.kind == "product":
        return leading(form, written.factors, slots, whole=True) == len(written.factors)
    if form.kind == written.kind == "list":
        form, written = _in_parts(form, written)
    if (form.kind, len(form.args)) != (written.kind, len(written.args)):
        return False
    alike = form.text == written.text or (form.kind == "group" and "⟨" not in (form.text, written.text))
    return alike and all(matches(part, each, slots) for part, each in zip(form.args, written.args, strict=True))


def _in_parts(form: Syntax, written: Syntax) -> tuple[Syntax, Syntax]:
    """Two lists, divided at their semicolons. With none, the last item of the form takes all that are left."""

    def divided(whole: Syntax, cuts: tuple[int, ...]) -> Syntax:
        runs = (whole.args[start:end] for start, end in pairwise((0, *cuts, len(whole.args))))
        return whole.changed(args=tuple(run[0] if len(run) == 1 else Syntax("list", run, ",") for run in runs))

    if form.semicolons or written.semicolons:
        return divided(form, form.semicolons), divided(written, written.semicolons)
    is_longer = len(written.args) > len(form.args)
    return form, divided(written, tuple(range(1, len(form.args)))) if is_longer else written


def _is_literal(form: Syntax) -> bool:
    return not any(part.kind == "name" and part.text[0] in "#@" for part in form.walk())


def products_opening_with(factor: Syntax) -> list[Form]:
    """The forms that a product with this first factor may have. Most factors open few of them."""
    return _opening_with(factor.kind, flat(factor))


@lru_cache(maxsize=4096)
def _opening_with(kind: str, text: str) -> list[Form]:
    def may_open(first: Syntax) -> bool:
        if _is_literal(first):
            return first.text.startswith(text) if first.kind == "name" else flat(first) == text
        if first.kind == "name":
            return bool(slot_number(first)) or first.text[1:] in (OPERATORS.get(text), LAWS.get(text))
        return first.kind in (kind, "product")

    return [form for form in TERM_FORMS if form.syntax.kind == "product" and may_open(form.syntax.args[0])]


def leading(form: Syntax, written: Factors, slots: Slots, *, whole: bool = False) -> int:
    """How many factors at the start have this form; 0 if none do."""
    at = 0
    for position, part in enumerate(form.factors, 1):
        rest = written[at:]
        reaches = position == len(form.factors) and (whole or form.factors[0].kind == "big")
        if not rest or not (taken := _taken(part, rest, slots, reaches=reaches)):
            return 0
        at += taken
    return at


def _taken(part: Syntax, written: Factors, slots: Slots, *, reaches: bool) -> int:
    if slot_number(part) and reaches:
        return len(written) * matches(part, product(written), slots)
    if part.kind == "name" and _is_literal(part):
        # In italics, a word is a factor for each letter.
        runs = list(accumulate(flat(factor) for factor in written[: len(part.text)]))
        return runs.index(part.text) + 1 if part.text in runs else 0
    return int(written[0].text not in INFIXES and matches(part, written[0], slots))


def listed(form: Syntax, number: int, written: Syntax) -> Factors:
    """The items in a list slot. In a subscript they need no commas."""
    is_script = any(part.kind == "sub" and slot_number(part.args[1]) == number for part in form.walk())
    return places(written) if is_script else written.items
