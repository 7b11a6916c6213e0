"""A repair in words, and as TeX that can be put in the notes."""

from __future__ import annotations

import re
from collections.abc import Mapping

from derive.notes.argument.reporting import Reporter
from derive.notes.argument.rows import Ruling
from derive.notes.local.expressions import Expr
from derive.notes.local.kinds import Evidence, Position
from derive.notes.local.slips import INDEX, NUMBERING, PATTERN, RELATION, SHAPES, Slip
from derive.notes.memory.forms import Written
from derive.notes.results import NoteRepair

_KINDS = ("number", "column", "matrix", "row")
_SIGNS = {"ge": r"\geq", "le": r"\leq", "gt": ">", "lt": "<"}
_UNPROVED_REPAIRS = {
    SHAPES: ("Its shapes do not fit, as the notes use its letters", "they do"),
    NUMBERING: ("The terms of a sum lack its index, and have another that nothing counts", "they have it"),
    PATTERN: ("The entries around its dots do not follow one pattern", "they do"),
}
_BRACKETED = re.compile(r"(?:\\(?:left|[bB]igg?l?)\s*)?(?:[(\[]|\\\{|\\begin).*(?:[)\]]|\\\}|\\end\{\w+\})", re.S)


class Wording(Written):
    def __init__(self, source: Reporter, transpose: str) -> None:
        self.source, self.transpose = source, transpose

    def form(self, placed: bool) -> str:
        return self.transpose

    def written(self, expr: Expr) -> str:
        place = self.source.whole(expr.place)
        return " ".join(self.source.notes.text[slice(*place)].split()) if place else ""

    def tex(self, expr: Expr, kept: set[Expr]) -> str:
        """The parts in `kept`, and all atoms, are as the author typed them."""
        if (expr in kept or expr.is_atom) and (typed := self.written(expr)):
            return typed
        if expr.op in ("sum", "moment") and (around := self.with_term(expr, kept)):
            return around
        parts = [self.tex(arg, kept) for arg in expr.args]
        closed = [self.closed(arg, part) for arg, part in zip(expr.args, parts, strict=True)]
        factors = [
            whole if arg.op in ("add", "neg") else part
            for arg, part, whole in zip(expr.args, parts, closed, strict=True)
        ]
        forms = {
            "add": " + ".join(parts).replace("+ -", "- "), "mul": " ".join(factors), "neg": "-" + "".join(factors),
            "div": r"\frac" + "".join(f"{{{part}}}" for part in parts), "sqrt": rf"\sqrt{{{''.join(parts)}}}",
            "transpose": "".join(closed) + self.transpose, "inv": "".join(closed) + "^{-1}",
            "power": f"{''.join(closed[:1])}^{{{''.join(parts[1:])}}}",
        }  # fmt: skip
        return forms.get(expr.op, expr.text + f"_{{{','.join(parts)}}}" * bool(parts))

    def with_term(self, changed: Expr, kept: set[Expr]) -> str:
        """A sum or a moment as it was typed, with another term in it."""
        old = next((each for each in kept if each.op == changed.op and each.place == changed.place), None)
        before, term, after = self.written(old).rpartition(self.written(old.args[0]) or " ") if old else ("", "", "")
        return before + self.tex(changed.args[0], kept) + after if term.strip() else ""

    def closed(self, expr: Expr, tex: str) -> str:
        bare = (expr.is_atom and "^" not in tex) or expr.op in ("number", "norm", "bars")
        return tex if bare or (tex == self.written(expr) and _is_bracketed(tex)) else f"({tex})"

    def doubted(self, slip: Slip) -> Ruling:
        repair = (
            NoteRepair(f"{_SIGNS[slip.after.text]} in place of {_SIGNS[slip.before.text]}")
            if slip.kind == RELATION
            else self.repair(slip)
        )
        failing = f"It fails as it was read, and may have a slip in {slip.kind}", "it is proved"
        fault, mended = _UNPROVED_REPAIRS.get(slip.kind, failing)
        return Ruling("doubtful", f"{fault}. With {repair.words}, {mended}.", repair=repair)

    def repair(self, slip: Slip) -> NoteRepair:
        if slip.kind == INDEX:
            before, after = next(
                pair for pair in zip(slip.before.args, slip.after.args, strict=True) if pair[0] is not pair[1]
            )
            slip = slip._replace(before=before, after=after)
        kept, place = set(slip.before.walk()), self.source.whole(slip.before.place)
        old, new = self.tex(slip.before, kept), self.tex(slip.after, kept)
        if (slip.after.op == "add" and slip.before.op != "add") or (
            _is_bracketed(old) and not slip.after.is_atom and slip.after.op == slip.before.op
        ):
            new = new if _is_bracketed(new) and slip.after in kept else f"({new})"
        if place is None:
            return NoteRepair(f"{new} in place of {old}", None, new)
        text, start = self.source.notes.text, place[0]
        lead = text[max(start - 40, 0) : start].rstrip()
        if new.startswith("-") and lead.endswith("+"):
            start, old = text.rfind("+", 0, start), f"+ {old}"
        elif (
            slip.before.op == "neg"
            and not new.startswith("-")
            and not re.search(r"(?:[=<>&(\[{,$]|^|\\[a-z]*[lg]eq?)$", lead)
        ):
            new = f"+ {new}"
        new = f"- {new[1:]}" if start < place[0] and text[start + 1].isspace() else new
        return NoteRepair(f"{new} in place of {old}", self.source.typed((start, place[1])), new)

    def shapes(self, goal: Expr, kinds: Mapping[str, int], evidence: Evidence, at: Position) -> dict[str, str]:
        found = {}
        for atom in {atom.key: atom for atom in goal.atoms if atom.op == "name"}.values():
            sizes = " × ".join(
                self.tex(size, set()) for size in evidence.sizes(atom, at) if kinds[atom.key] == _KINDS.index("matrix")
            )
            found[self.written(atom) or atom.text] = (
                f"{sizes} {_KINDS[kinds[atom.key]]}".strip() + ", random" * evidence.is_random(atom, at)
            )
        return found


def _is_bracketed(tex: str) -> bool:
    depths = [0]
    for bracket in re.findall(r"[()\[\]]|\\[{}]", tex):
        depths.append(depths[-1] + (1 if bracket[-1] in "([{" else -1))
    return bool(_BRACKETED.fullmatch(tex)) and all(depths[1:-1])
