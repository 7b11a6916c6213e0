"""`doc.fill` on every equality that the course states, with only what is known before its proof.

python -m tests.narration.course [CHAPTER...]      prints the chains, and how many have a bare "simplify"
"""

import sys
from pathlib import Path
from unittest.mock import patch

from derive.document.calls.questions import filled
from derive.document.files.loading import Folder
from derive.document.handout import Handout

PROOFS = Path(__file__).parents[2] / "proofs"


def chains(files):
    """Each stated equality's place, left side and lines."""
    found, state = [], Handout.state

    def fill_first(doc, *statements, where=None, label=None):
        for each in statements:
            if getattr(each, "op", "") == "eq" and where is None and Path(doc.place.file).name in wanted:
                found.append(
                    (
                        f"{Path(doc.place.file).name}:{sys._getframe(1).f_lineno}",
                        each.args[0],
                        filled(doc.verdicts, each),
                    )
                )
        state(doc, *statements, where=where, label=label)

    wanted = {file.name for file in files}
    with patch.object(Handout, "state", fill_first), Folder(PROOFS).imports() as folder:
        for file in files:
            folder.load(str(file))
    return found


def is_unexplained(lines):
    return any(why in ((), ("simplify",)) for _, why in lines)


def shown(left, lines):
    return "\n".join([f"  {left}", *(f"    = {term}    [{' '.join(map(str, why))}]" for term, why in lines)])


if __name__ == "__main__":
    found = chains([PROOFS / f"{name}.py" for name in sys.argv[1:]] or sorted(PROOFS.glob("[!_]*.py")))
    for place, left, lines in found:
        print(place, "UNEXPLAINED" * is_unexplained(lines), "LONG" * (len(lines) > 12), "\n" + shown(left, lines))
    unexplained, longest = sum(is_unexplained(lines) for *_, lines in found), max(len(lines) for *_, lines in found)
    print(f"{unexplained} of {len(found)} have an unexplained line; the longest has {longest} lines")
