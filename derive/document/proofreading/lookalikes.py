"""Names that a reader would take for something else. Checking asks of their own spelling, printing of a notation's."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from derive.document.proofreading.spelt_terms import OPERATORS, Named, Reader, body_of, hidden_indices, places
from derive.terms.errors import UsageError
from derive.terms.looks import Look, Sign, every_sign, latex_of_name, look, outline, spelt_indices
from derive.terms.nodes import Function, Symbol, Term

RESPELL = "give one of them another letter, with tex="


class Spelt(NamedTuple):
    subject: Named
    tex: str
    bold: bool
    own: Look
    shown: Look  # with the free indices that its spelling leaves out
    outline: str  # of its own look, as the next is of the one shown
    shown_outline: str
    stem: str  # what another name must hold in order to be read in terms of this one
    parts: frozenset[str]  # the stems that it holds


def own_latex(subject: Named) -> str:
    return subject.tex or latex_of_name(str(subject.name))


def spelt(subject: Named, latex: Callable[[Named], str] = own_latex, *, bold: bool = True) -> Spelt:
    """`bold` says whether vectors and matrices are."""
    own = shown = look(latex(subject))
    indices = {outline(signs): signs for signs in (look(latex(index)) for index in hidden_indices(subject))}
    if own and indices:
        written = set(spelt_indices(own, indices))
        missing = tuple(sign for index, signs in indices.items() if index not in written for sign in signs)
        comma = (Sign(","),) * bool(own[-1].below and missing)
        shown = (*own[:-1], own[-1]._replace(below=own[-1].below + comma + missing))
    is_bold = (bold and not body_of(subject).is_scalar) or any(sign.bold for sign in own)
    stem = outline(tuple(sign._replace(below=()) for sign in own) if indices else own)
    return Spelt(
        subject, latex(subject).strip(), is_bold, own, shown, outline(own), outline(shown), stem, _parts(shown)
    )


def _parts(signs: Look) -> frozenset[str]:
    parts: set[str] = set()
    for sign in every_sign(signs):
        variants = (sign._replace(below=below, above=above) for below in (sign.below, ()) for above in (sign.above, ()))
        parts.update(sign.core, (outline((variant,)) for variant in variants))
    return frozenset(parts)


def need_distinct(new: Spelt, scope: Sequence[Spelt]) -> None:
    """Refuse a name that looks like an operator or an earlier name, or that seems to vary with an index."""
    name, own, shown = new.subject.name, new.outline, new.shown_outline
    if own in OPERATORS:
        raise UsageError(f"{name} and the operator {own} would both print as {own}: give it another name, or tex=")
    for other in scope:
        if other.bold == new.bold and (other.outline == own or other.shown_outline == shown):
            tex = max(other.tex, new.tex, key=len)
            raise UsageError(f"{other.subject.name} and {name} would both print as {tex}: {RESPELL}")
        if _is_like_members(new, other) or _is_like_members(other, new):
            raise UsageError(f"members of {other.subject.name} and of {name} would print alike: {RESPELL}")
    everything = [*scope, new]
    indices = {each.outline: each.subject for each in everything if _kind(each.subject) == "index"}
    for each in everything if _kind(new.subject) == "index" else [new]:
        for index in (indices[found] for found in spelt_indices(each.own, indices)):
            if index not in hidden_indices(each.subject):
                raise UsageError(_not_a_member(each, str(index.name)))
    if any(_kind(each.subject) == "random" for each in everything):
        for each in everything:
            if isinstance(each.subject, Function) and each.outline in ("E", "bb:E"):
                raise UsageError(f"the function {each.subject.name} and a mean would both print as E: {RESPELL}")


def _is_like_members(part: Spelt, whole: Spelt) -> bool:
    """Whether both are families, and the one looks like some of the other, as z_1(j) looks like z(1, j)."""
    counts = [len(each.subject.over) if isinstance(each.subject, Symbol) else 0 for each in (part, whole)]
    if not 0 < counts[0] < counts[1] or part.bold != whole.bold or len(part.own) != 1:
        return False
    (sign,) = part.own
    fixed = places(sign.below, counts[1] - counts[0])
    is_numbered = len(fixed) == counts[1] - counts[0] and all(outline(place).isdecimal() for place in fixed)
    return is_numbered and outline((sign._replace(below=()),)) == whole.outline


def _kind(subject: Named) -> str:
    return subject.kind if isinstance(subject, Symbol) else "function"


def _not_a_member(name: Spelt, index: str) -> str:
    return (
        f"{name.subject.name} would print as {name.tex}, which reads as one for each {index}, and it does not vary "
        f"with {index}. Give it another subscript, or declare a vector or a matrix and take x[{index}] or X[{index}, :]"
    )


def readings(new: Spelt, scope: Sequence[Spelt]) -> Iterator[tuple[Spelt, Term]]:
    """The names that read as terms now that this one is in scope, each with the term that it must equal."""
    if (own := reading(new, scope)) is not None:
        yield new, own
    for each in scope:
        if new.stem in each.parts and (own is None or each.stem != new.stem):
            others = [other for other in scope if other is not each]
            if (term := reading(each, [*others, new])) is not None and term is not reading(each, others):
                yield each, term


def reading(name: Spelt, others: Sequence[Spelt]) -> Term | None:
    subject, signs = name.subject, name.shown
    if isinstance(subject, Function) or _is_one_letter(signs):
        return None
    if name.bold and len(signs) == 1:
        signs = (signs[0]._replace(bold=True),)
    held = [other for other in others if other.stem in name.parts or _kind(other.subject) == "index"]
    term = Reader(((other.subject, other.shown) for other in held), subject.shape).term(signs)
    if term is not None and term.op == "entry" and term.is_scalar and not subject.indices:
        # An entry gives way to a name such as beta_1, and is printed in brackets.
        stem = outline(tuple(sign._replace(below=()) for sign in signs))
        return None if any(other.subject is term.args[0] and other.outline == stem for other in held) else term
    return term


def _is_one_letter(signs: Look) -> bool:
    return len(signs) == 1 and signs[0].core.isalpha() and len(signs[0].core) == 1 and signs[0][4:] == ((), (), ())
