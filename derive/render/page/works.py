"""Citations by author and year, and the list of the works cited."""

from __future__ import annotations

import re
from string import ascii_lowercase

from derive.document.bibliography import Bibliography, Work
from derive.document.items import Citation, Markup
from derive.document.words import Words
from derive.render.page.blocks import Block, Heading, Paragraph, Piece, Prose, Target
from derive.render.page.wording import series, spaced, translated


class Works:
    def __init__(self, bibliography: Bibliography, words: Words) -> None:
        self._bibliography, self._words = bibliography, words
        self._cited: dict[str, Work] = {}

    def expect(self, citations: list[Citation]) -> None:
        """All of the handout's, since two works of one author and year are told apart by a letter."""
        works = {each.key.lower(): self._bibliography.work(each.key) for each in citations}
        alike: dict[tuple[str, str], list[str]] = {}
        for key in sorted(works, key=lambda key: (self._who(works[key]).casefold(), works[key].year, works[key].title)):
            alike.setdefault((self._who(works[key]), works[key].year or self._words("n.d.")), []).append(key)
        for (_, year), keys in alike.items():
            for position, key in enumerate(keys):
                self._cited[key] = works[key]._replace(year=year + ascii_lowercase[position % 26] * (len(keys) > 1))

    def cited(self, citation: Citation) -> str:
        work = self._cited.get(citation.key.lower())
        if work is None:  # it is in the title of another handout's theorem
            return citation.key
        when = ", ".join(filter(None, (work.year, citation.where)))
        return f"({self._who(work)}, {when})" if citation.in_brackets else f"{self._who(work)} ({when})"

    def listed(self) -> list[Block]:
        if not self._cited:
            return []
        heading = Heading(Prose([self._words("References")]), Target(kind="section"))
        return [heading, *(Paragraph(self._entry(work), "work") for work in self._cited.values())]

    def _who(self, work: Work) -> str:
        if len(work.surnames) > 2 or "others" in work.surnames:
            return f"{work.surnames[0]} {self._words('et al.')}"
        return translated(self._words, work.surnames) or work.title

    def _entry(self, work: Work) -> Prose:
        authors = series(self._words, [[author] for author in work.authors if author != "others"])
        more = [self._words("et al.")] * ("others" in work.authors)
        title = [f"{work.title.rstrip('.')}{'' if work.title.endswith(('?', '!')) else '.'} "] * bool(work.container)
        whole: list[Piece] = [Markup("emphasis"), work.container or work.title, Markup("emphasis", opens=False)]
        pieces: list[Piece] = [*authors, *more, f"({work.year}). ", *title, *whole]
        pieces.append(f", {work.details}. " if work.details else ". ")
        if re.match("https?://", work.address):
            pieces += [Markup("link", True, work.address), work.address, Markup("link", False, work.address)]
        return spaced(pieces)
