"""Words with mathematics and references among them."""

from __future__ import annotations

import re
from typing import Any

from derive.check.commands import Mention, Remark
from derive.check.places import Place
from derive.document.items import Citation, Markup, Mentioned, Piece, Prose, Ref, Step, Tex, Theorem
from derive.document.proofreading.escapes import need_backslashes
from derive.document.proofreading.formulas import formula_fault
from derive.document.proofreading.reader import proofread, proofread_names
from derive.document.recording.frames import here
from derive.document.recording.record import Record
from derive.terms.errors import UsageError
from derive.terms.functions import definition_of
from derive.terms.nodes import Function, Node, Symbol, as_term
from derive.terms.statements import Statement, as_statement


def ref(target: str | Theorem) -> Ref:
    """A reference, for prose and reasons, to a label or to a theorem of this or another handout."""
    if isinstance(target, Theorem):
        return Ref(target.label or "", target)
    if not isinstance(target, str):
        raise UsageError("ref takes a label, or the theorem from `with doc.theorem(...) as name`")
    return Ref(target)


def tex(source: str) -> Tex:
    """A formula in LaTeX, for prose or `doc.display`. It is not checked, and is never a fact."""
    if not isinstance(source, str):
        raise UsageError('tex takes LaTeX in a raw string, as in tex(r"\\int f(x)\\,dx")')
    need_backslashes(source, here(), advice='write tex(r"...")')
    if fault := formula_fault(source):
        raise UsageError(f"the formula {source.strip()[:60]} {fault}")
    return Tex(" ".join(source.split()))


def mention(statement: Any) -> Mentioned:
    """The statement in the page's notation, named and not claimed. Only its shapes are checked."""
    return Mentioned(as_statement(statement))


def citation(key: str, where: str = "") -> Citation:
    """A work in the handout's bibliography, printed as in "Aitken (1936, p. 44)"."""
    if not isinstance(key, str) or not isinstance(where, str):
        raise UsageError('citation takes a key of the .bib file, and perhaps a place: citation("aitken1936", "p. 44")')
    return Citation(key, where)


def as_prose(value: Any, record: Record, place: Place) -> Prose:
    """One piece of prose, or a tuple or list of them."""
    record.resume()
    proofread(record, place)
    if value is None or (isinstance(value, str) and not value):
        return ()
    pieces = value if isinstance(value, tuple | list) and not isinstance(value, Ref) else (value,)
    return tuple(_piece(piece, record, place) for piece in pieces)


def _piece(piece: Any, record: Record, place: Place) -> Piece:
    if isinstance(piece, Mentioned):
        record.need_in_scope(piece.statement)
    if isinstance(piece, Citation):
        record.bibliography.need(piece.key)
    if isinstance(piece, Tex | Mentioned | Citation | Markup):
        return piece
    if isinstance(piece, str):
        need_backslashes(piece, place)
        return piece
    if isinstance(piece, Theorem | Ref):
        return _reference(piece if isinstance(piece, Ref) else ref(piece), record, place)
    if not isinstance(piece, Node | Function):
        piece = as_statement(piece) if getattr(piece, "is_Relational", False) else as_term(piece)
    record.need_in_scope(piece)
    return piece  # type: ignore[no-any-return]


def _reference(reference: Ref, record: Record, place: Place) -> Ref:
    theorem = reference.target
    if theorem is None:
        record.resume().references.append((reference.label, place))
        return reference
    home = theorem.handout.namespace
    if theorem.label is None:
        words = re.findall(r"[a-z0-9]+", " ".join(p for p in theorem.title if isinstance(p, str)).lower())
        label = "-".join([theorem.kind, *words])
        while home.labelled(label):
            label += "-again"
        theorem.label = label
        next(reversed(home.parts.values())).labels[label] = theorem.place
    return Ref(theorem.label, None if home is record else theorem)


def check_prose(prose: Prose, record: Record, place: Place, *, keep: bool = False) -> None:
    """Every relation on the page is checked, those among words too. A reason's is not kept: it decides no verdict."""
    proofread_names(record, place)
    for piece in prose:
        if isinstance(piece, Node) and not _is_definition(piece):
            _check(piece, record, place, keep)
    mentioned = [piece.statement for piece in prose if isinstance(piece, Mentioned)]
    for statement in mentioned:
        if statement.fault:
            record.later(Mention(place, statement))
    proofread(record, place, [*(piece for piece in prose if isinstance(piece, Node)), *mentioned])


def _check(piece: Node, record: Record, place: Place, keep: bool) -> None:
    if isinstance(piece, Statement):
        step = Step(piece, place)
        record.steps.append(step)
        record.later(Remark(place, piece, keep), [step])
    elif piece.fault:
        record.later(Mention(place, piece))


def _is_definition(node: Node) -> bool:
    if node.op != "eq":
        return False
    name, body = node.args
    if name.op in ("apply", "call"):
        return (name, body) == definition_of((name if name.op == "apply" else name.args[0]).data)
    return isinstance(name, Symbol) and name.kind == "defined" and body is name.body
