"""`doc.fill` on every equality that the course states, with only what is known before its proof.

python -m tests.narration.course [CHAPTER...]      prints the chains, and how many leave something to the reader
"""

import sys
from pathlib import Path
from unittest.mock import patch

from derive.document.calls.questions import filled
from derive.document.files.loading import Folder
from derive.document.handout import Handout
from derive.narrate.gaps import CHECK, FOLLOWS, UNEXPLAINED

PROOFS = Path(__file__).parents[2] / "proofs"
LEAPS = {"UNEXPLAINED": UNEXPLAINED[0], "GROUNDS": FOLLOWS, "CHECKED": CHECK}


def chains(files):
    """Each stated equality's place, left side and lines."""
    found, state = [], Handout.state

    def fill_first(doc, *statements, where=None, label=None):
        place = f"{Path(doc.place.file).name}:{sys._getframe(1).f_lineno}"
        for each in statements:
            if getattr(each, "op", "") == "eq" and where is None and Path(doc.place.file).name in wanted:
                found.append((place, each.args[0], filled(doc.verdicts, each)))
        state(doc, *statements, where=where, label=label)

    wanted = {file.name for file in files}
    with patch.object(Handout, "state", fill_first), Folder(PROOFS).imports() as folder:
        for file in files:
            folder.load(str(file))
    return found


def leap(lines):
    """The worst kind of line that does not show its work, if any."""
    pieces = [piece for _, why in lines for piece in why or UNEXPLAINED]
    return next((kind for kind, words in LEAPS.items() if words in pieces), "")


def words(piece):
    return getattr(piece, "label", None) or (str(piece) if hasattr(piece, "op") else getattr(piece, "name", piece))


def shown(left, lines):
    return "\n".join([f"  {left}", *(f"    = {term}    [{' '.join(map(words, why))}]" for term, why in lines)])


def report(found):
    for place, left, lines in found:
        print(place, leap(lines), "\n" + shown(left, lines))
    counts = ", ".join(f"{sum(leap(lines) == kind for *_, lines in found)} {kind}" for kind in LEAPS)
    print(f"Of {len(found)}: {counts}; the longest has {max(len(lines) for *_, lines in found)} lines")


if __name__ == "__main__":
    report(chains([PROOFS / f"{name}.py" for name in sys.argv[1:]] or sorted(PROOFS.glob("[!_]*.py"))))
