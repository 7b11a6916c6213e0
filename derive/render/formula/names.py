"""How the declared names of one handout are spelt under a notation."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from derive.check.places import Place
from derive.document.proofreading.lookalikes import RESPELL, Spelt, need_distinct, reading, spelt
from derive.document.proofreading.spelt_terms import places
from derive.document.recording.record import Named
from derive.document.words import ENGLISH, Words
from derive.render.formula.boxes import NOTHING, Box, listed
from derive.render.formula.glyphs import Glyph, glyph_of_latex, glyph_of_name
from derive.render.notation import Notation
from derive.terms.errors import UsageError
from derive.terms.looks import Look, Sign, look
from derive.terms.nodes import Node, Symbol
from derive.terms.sizes import SCALAR
from derive.terms.spelling import spelling


class Names:
    def __init__(self, notation: Notation, declared: Iterable[Named] = (), words: Words = ENGLISH) -> None:
        self.notation, self.declared, self.words = notation, list(declared), words
        self._renamed = dict(notation.symbols)
        self._glyphs: dict[Named, Glyph] = {}
        used = {self._spell(subject).core for subject in self.declared}
        for name, tex in notation.letters.items():
            glyph = glyph_of_latex(tex)
            if glyph.core not in used or glyph[2:] != ((), NOTHING, NOTHING):
                self._renamed.setdefault(name, tex)
        self._spelt = {each: spelt(each, lambda name: self.box(name).tex, bold=False) for each in self.declared}
        self._distinct: set[Named] = set()
        self.taken = {name.own: subject for subject, name in self._spelt.items()}
        scalars = (each for each in self.declared if isinstance(each, Symbol) and each.shape == SCALAR)
        self._families = {(self._spelt[each].own, len(each.over)) for each in scalars if each.over}
        self._like_terms = {name.shown: name for name in self._spelt.values() if _is_like_a_term(name)}
        self._longest = max((3 * len(name.tex) + 40 for name in self._like_terms.values()), default=0)
        self._counters = {own for own, each in self.taken.items() if getattr(each, "kind", "") in ("size", "index")}
        self._subscripts: dict[Sign, list[Look]] = {}
        for sign in (name.shown[0] for name in self._spelt.values() if len(name.shown) == 1 and name.shown[0].below):
            self._subscripts.setdefault(sign._replace(below=()), []).append(sign.below)

    def box(self, subject: Named, *, entry: bool = False) -> Box:
        """With `entry`, as it is spelt in one of its entries."""
        if subject not in self._glyphs:
            self._glyphs[subject] = self._spell(subject)
        shape = subject.shape if isinstance(subject, Symbol) else subject.body.shape
        return self._glyphs[subject].box("" if entry else self.bold if shape != SCALAR else None)

    @property
    def bold(self) -> str | None:
        return self.notation.bold_style if self.notation.bold else None

    def respelt(self) -> dict[str, Box]:
        """The names whose letters the notation changes."""
        return {str(s.name): self.box(s) for s in self.declared if self._glyphs[s] != _own_glyph(s)}

    def need_distinct(self, scope: Iterable[Named], declared_at: Mapping[Named, Place]) -> None:
        """The names of one scope, in order. Checking has done the same for their own spelling."""
        earlier: list[Spelt] = []
        for subject in scope:
            if subject not in self._distinct:
                self._distinct.add(subject)
                try:
                    need_distinct(self._spelt[subject], earlier)
                except UsageError as problem:
                    file, line = declared_at[subject]
                    raise UsageError(f"{file}:{line}: in this notation, {problem}") from None
            earlier.append(self._spelt[subject])

    def need_unlike_names(self, node: Node, box: Box) -> None:
        """Refuse a term that comes out just like a name, unless checking has shown that the two are equal."""
        name = self._like_terms.get(look(box.tex)) if len(box.tex) < self._longest else None
        if name is None or (node.op == "placed" and name.subject is node.args[0]):
            return
        subject = name.subject
        own = {each: spelt(each) for each in self.declared}
        meant = reading(own.pop(subject), list(own.values()))
        equal = meant is not None and meant.shape == getattr(node, "shape", None) and meant.symbols == node.symbols
        if not equal and getattr(subject, "body", None) is not node:
            raise UsageError(f"{subject.name} and the term {node} would both print as {box.tex}: {RESPELL}")

    def has_namesake(self, base: Box, count: int, origin: int) -> bool:
        """Whether, with this many positions below it, it could look like a name, as β could like beta_1."""
        signs = look(base.tex)
        return (signs, count) in self._families or any(
            len(found := places(below, count)) == count and all(self._is_position(each, origin) for each in found)
            for below in (self._subscripts.get(signs[0], ()) if len(signs) == 1 else ())
        )

    def _is_position(self, place: Look, origin: int) -> bool:
        if len(place) == 1 and place[0].core.isdecimal():
            return int(place[0].core[:9]) >= origin
        return all(sign.core.isdecimal() or sign.core in "+-" or (sign,) in self._counters for sign in place)

    def _spell(self, subject: Named) -> Glyph:
        name, own = str(subject.name), _own_glyph(subject)
        if name in self._renamed and (subject.tex is None or name in self.notation.symbols):
            return glyph_of_latex(self._renamed[name])
        base = spelling(name).base
        if base not in self._renamed or own.core != glyph_of_name(base).core:
            return own
        # Y_hat follows Y.
        new = glyph_of_latex(self._renamed[base])
        if new.above.tex and own.above.tex:
            return own
        below = listed(script for script in (new.below, own.below) if script.tex) if own.below.tex else new.below
        return Glyph(new.core, new.font, new.accents + own.accents, below, own.above if own.above.tex else new.above)


def _is_like_a_term(name: Spelt) -> bool:
    first = name.shown[0] if name.shown else Sign("")
    compound = len(name.shown) > 1 or first.above or first.inside or first.core.isdecimal()
    return isinstance(name.subject, Symbol) and bool(compound or (first.below and not first.below[0].core.isalnum()))


def _own_glyph(subject: Named) -> Glyph:
    return glyph_of_name(str(subject.name)) if subject.tex is None else glyph_of_latex(subject.tex)
