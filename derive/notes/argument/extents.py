"""How long what the notes suppose stays in force: to the end of its sentence, its block or its section.

A hypothesis that ends proves nothing more. Where a reader might still have it in mind it lapses, and can excuse a step
that fails without it. Where no reader would, it is forgotten.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from derive.notes.argument import cues
from derive.notes.argument.context import MAX_REMEMBERED, Context, Extent, Line, mentioned
from derive.notes.argument.passages import Part, Passage, Remark
from derive.notes.inference.names import Meaning, Names
from derive.notes.source.blocks import ASIDE
from derive.notes.source.structure import Begin, Directive, End, Gap, Heading
from derive.terms.nodes import Symbol

STATEMENTS = ("result", "corollary", "example")  # what a proof or a solution can follow
ILLUSTRATIONS = ("example", "caption")


def with_proofs_inside(parts: list[Part]) -> list[Part]:
    """A result ends only after the proof that follows it, and an exercise after its solution."""
    moved: list[Part] = []
    held: list[End | None] = []  # for each open block, the end that waits for its own
    ended: int | None = None  # where a statement has just ended
    for part in parts:
        if isinstance(part, Begin):
            follows = part.kind == "proof" and not part.names_its_result and ended is not None
            end = moved.pop(ended) if follows and ended is not None else None
            held.append(end if isinstance(end, End) else None)
        moved.append(part)
        if isinstance(part, End) and (end := held.pop()):
            moved.append(end)
        if isinstance(last := moved[-1], End) and last.kind in STATEMENTS:
            ended = len(moved) - 1
        elif not isinstance(part, Remark | Directive | Gap) and not (isinstance(part, Passage) and not part.states):
            ended = None
    return moved


@dataclass
class _Block:
    kind: str
    names: dict[str, Meaning | None]
    doubts: list[set[object]]  # the keys of the context's doubts, at its beginning


class _Case(NamedTuple):
    """A name that was given a special value, as in "if C = I"."""

    key: str
    extent: Extent


class Extents:
    def __init__(self, names: Names) -> None:
        self.names = names
        self._blocks: list[_Block] = []
        self._level, self._thought = Extent().level, 0
        self._of_assumptions = False  # the section has that title
        self._cases: list[_Case] = []
        self._of_results: list[Line] = []  # for a proof that stands apart from its result

    @property
    def announced(self) -> bool:
        """Whether this is the statement of a result, ahead of its proof."""
        kinds = [block.kind for block in self._blocks if block.kind in (*STATEMENTS, "proof")]
        return bool(kinds) and kinds[-1] != "proof"

    @property
    def in_assumption(self) -> bool:
        return bool(self._blocks) and self._blocks[-1].kind == "assumption"

    def release(self, context: Context) -> None:
        context.lapse([line for line in context.hypotheses if _is_local(line)])

    def here(self, stance: cues.Stance, inline: bool) -> Extent:
        assumption = any(block.kind == "assumption" for block in self._blocks)
        return Extent(
            depth=sum(block.kind != "assumption" for block in self._blocks),
            level=self._level,
            thought=self._thought,
            passing=stance.passing and not assumption,
            incidental=inline and not stance.lasting and not assumption,
            standing=stance.standing or assumption or self._of_assumptions,
            inline=inline,
        )

    def defined(self, key: str, stance: cues.Stance, inline: bool) -> None:
        symbol = next((each for each in self.names.find(key) if isinstance(each, Symbol)), None)
        local = stance.supposed or stance.passing or any(block.kind in ILLUSTRATIONS for block in self._blocks)
        if symbol is not None and symbol.kind == "defined" and local and _is_special(symbol):
            self._cases.append(_Case(key, self.here(stance, inline)))

    def move_to(self, thought: int, context: Context) -> None:
        self._thought = thought

        def is_over(extent: Extent) -> bool:
            return extent.passing and extent.thought != thought and not self._interrupts(extent)

        over = [line for line in context.hypotheses if is_over(line.extent)]
        context.lapse(over)
        # "It is a number if m = 1" leaves nobody thinking that m is 1.
        sizes = [line for line in over if not mentioned(line.statement) and line.statement.op == "eq"]
        context.forget([line for line in sizes if line.extent.incidental])
        self._unbind(is_over)

    def _interrupts(self, extent: Extent) -> bool:
        return any(block.kind == "caption" for block in self._blocks[extent.depth :])

    def heading(self, heading: Heading, context: Context) -> None:
        context.new_section()
        self._unbind(lambda extent: not extent.standing)
        if (level := heading.level) is not None:
            ended = [line for line in context.lapsed if line.supposed and line.extent.level >= level]
            context.forget([line for line in ended if not line.extent.standing])
            self._level, self._of_assumptions = level, cues.heads_assumptions(heading.title)

    def begin(self, begin: Begin, context: Context) -> None:
        after_result = bool(self._blocks) and self._blocks[-1].kind in STATEMENTS
        self._blocks.append(_Block(begin.kind, dict(self.names.own), [set(table) for table in context.doubts]))
        if begin.kind == "proof" and after_result:
            # The condition of a result's last sentence is that of its proof.
            context.hypotheses = [
                line._replace(extent=line.extent._replace(passing=False)) for line in context.hypotheses
            ]
        elif begin.kind == "corollary" or begin.kind == "proof":
            extent = self.here(cues.Stance(), inline=True)
            context.lapse([line._replace(extent=extent) for line in self._of_results])

    def end(self, context: Context) -> None:
        depth, block = self.here(cues.Stance(), inline=True).depth, self._blocks.pop()
        if block.kind == "assumption":
            return
        made = [line for line in (*context.hypotheses, *context.lapsed) if line.extent.depth >= depth]
        if block.kind == ASIDE:
            # A derivation may go on to the next slide, but what was supposed for it is not shown there.
            context.lapse([line for line in made if line in context.hypotheses and _is_local(line)])
            context.move_out(depth)
            return
        context.lapse([line for line in made if line in context.hypotheses])
        context.forget([line for line in made if _ends_for_good(line, block.kind)])
        context.move_out(depth)
        if block.kind in STATEMENTS:
            self._of_results = [*self._of_results, *made][-MAX_REMEMBERED:]
        for table, known in zip(context.doubts, block.doubts, strict=True):
            for key in set(table) - known if block.kind != "remark" else ():
                del table[key]
        self._unbind(lambda extent: extent.depth >= depth)
        self._restore_names(block, context)

    def _unbind(self, is_over: Callable[[Extent], bool]) -> None:
        for case in self._cases:
            if is_over(case.extent):
                self.names.unbind(case.key)
        self._cases = [case for case in self._cases if not is_over(case.extent)]

    def _restore_names(self, block: _Block, context: Context) -> None:
        """A letter that was taken over in an illustration, or from the model in a result, gets its meaning back."""
        own = self.names.own
        for key in [key for key, meaning in own.items() if block.names.get(key) is not meaning]:
            borrowed = own.pop(key)
            if key in block.names and block.kind in ILLUSTRATIONS:
                own[key] = block.names[key]
            elif key in block.names or not self.names.find(key) or block.kind == "remark":
                own[key] = borrowed
                continue
            if isinstance(borrowed, Symbol) and mentioned(borrowed.body):
                old = [each for each in self.names.find(key) if isinstance(each, Symbol)]
                context.distrust(old, f"an earlier {block.kind} gave {borrowed} another meaning")


def _is_local(line: Line) -> bool:
    """Whether it opens a case, and is not an equation that a derivation works on."""
    return line.supposed or line.extent.inline


def _ends_for_good(line: Line, kind: str) -> bool:
    """An equation that a definition or a result displays may be used after it."""
    return kind in ILLUSTRATIONS or line.supposed or (kind != "remark" and line.extent.inline)


def _is_special(symbol: Symbol) -> bool:
    return isinstance(symbol.body, Symbol) or symbol.body.op in ("identity", "zeros") or not symbol.body.symbols
