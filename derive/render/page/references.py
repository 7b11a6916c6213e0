"""Numbers and anchors, across all the handouts of one output."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from derive.render.page.blocks import Target
from derive.terms.errors import UsageError

if TYPE_CHECKING:
    from derive.document.handout import Handout

_COUNTED_APART = ("equation", "section", "subsection", "exercise", "question", "figure")


class References:
    def __init__(self, handouts: Sequence[Handout]) -> None:
        self._handouts = handouts
        self._targets: dict[tuple[int, str], Target] = {}
        self._counts: Counter[tuple[int, str]] = Counter()
        self._sections: dict[int, str] = {}  # the number of the latest in each chapter
        stems = [_slug(Path(handout.place.file).stem.replace("_", "-")) for handout in handouts]
        self.prefixes = [stem if stem not in stems[:k] else f"{stem}.{k + 1}" for k, stem in enumerate(stems)]

    def chapter_of(self, handout: Handout) -> int | None:
        """A file that is imported as well as printed may have run twice, so its handout is known by its place."""
        if handout in self._handouts:
            return self._handouts.index(handout)
        return next((k for k, each in enumerate(self._handouts) if _origin(each) == _origin(handout)), None)

    def target(self, chapter: int, label: str) -> Target:
        if (chapter, label) not in self._targets:
            self._targets[chapter, label] = Target(f"{self.prefixes[chapter]}:{_slug(label)}")
        return self._targets[chapter, label]

    def numbered(self, chapter: int, kind: str, label: str | None, number: int | None = None) -> Target:
        """The next thing of this kind. Theorems, definitions and the like count together."""
        counter = (chapter, kind if kind in _COUNTED_APART else "theorem")
        self._counts[counter] += 1
        target, count = self.target(chapter, label) if label else Target(), self._counts[counter]
        if kind == "section":
            self._counts[chapter, "subsection"] = 0
        in_book = len(self._handouts) > 1
        if kind == "subsection":
            target.number, kind = f"{self._sections[chapter]}.{count}", "section"
        else:
            target.number = f"{chapter + 1}.{count}" if in_book else str(count if number is None else number)
            self._sections |= {chapter: target.number} if kind == "section" else {}
        target.kind, target.name = kind, self._handouts[chapter].words(kind.capitalize())
        target.key = target.anchor or f"{self.prefixes[chapter]}.{target.number}"
        return target

    def need_all_found(self) -> None:
        for (chapter, label), target in self._targets.items():
            if not target.kind:
                handout = self._handouts[chapter]
                if place := handout.namespace.labelled(label):
                    raise UsageError(
                        f"{place.file}:{place.line}: the label {label!r} is in the answer to an exercise, so only "
                        "other answers can refer to it"
                    )
                raise UsageError(f"{handout.place.file}: nothing has the label {label!r}")


def _origin(handout: Handout) -> tuple[Path, int, str]:
    return Path(handout.place.file).resolve(), handout.place.line, str([p for p in handout.title if isinstance(p, str)])


def _slug(label: str) -> str:
    """Safe as a LaTeX label and as an HTML id, and different for different labels."""
    return re.sub(r"[^A-Za-z0-9-]", lambda found: f".{ord(found[0]):x}.", label)
