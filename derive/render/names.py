"""How the declared names of one handout are spelt under a notation."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from derive.document.items import Place
from derive.document.record import Named
from derive.render.boxes import NOTHING, Box, listed
from derive.render.glyphs import Glyph, glyph_of_latex, glyph_of_name
from derive.render.notation import Notation, latex_fault
from derive.terms.errors import UsageError
from derive.terms.nodes import Symbol
from derive.terms.sizes import SCALAR
from derive.terms.spelling import spelling


class Names:
    def __init__(self, notation: Notation, declared: Iterable[Named] = ()) -> None:
        self.notation, self.declared = notation, list(declared)
        self._renamed = dict(notation.symbols)
        self._glyphs: dict[Named, Glyph] = {}
        used = {self._spell(subject).core for subject in self.declared}
        for name, tex in notation.letters.items():
            glyph = glyph_of_latex(tex)
            if glyph.core not in used or glyph[2:] != ((), NOTHING, NOTHING):
                self._renamed.setdefault(name, tex)
        self._looks = {subject: look(self.box(subject)) for subject in self.declared}
        self.taken = {seen: subject for subject, seen in self._looks.items()}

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

    def need_distinct(self, scope: Iterable[Named], places: Mapping[Named, Place]) -> None:
        seen: dict[str, Named] = {}
        for subject in scope:
            other = seen.setdefault(self._looks[subject], subject)
            if other.name != subject.name:
                file, line = places[subject]
                raise UsageError(
                    f"{file}:{line}: {other.name} and {subject.name} would both print as {self.box(subject).tex}: "
                    "give one of them another letter, with tex= or under [symbols]"
                )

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


def look(box: Box) -> str:
    """The same for two boxes that a reader could not tell apart."""
    tex = (
        box.tex.replace(r"\mathbf", r"\boldsymbol").replace(r"\operatorname", r"\mathrm").replace(r"\text", r"\mathrm")
    )
    return tex.replace("{", "").replace("}", "").replace(" ", "")


def _own_glyph(subject: Named) -> Glyph:
    if subject.tex is None:
        return glyph_of_name(str(subject.name))
    if fault := latex_fault(subject.tex):
        raise UsageError(f"the tex= of {subject.name} {fault}")
    return glyph_of_latex(subject.tex)
