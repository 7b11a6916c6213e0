"""The places where a page would show the answer to one of its exercises."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from derive.document import items
from derive.document.calls.applying import Applied
from derive.document.items import steps_of
from derive.document.page.mentions import pieces
from derive.render.formula.boxes import Box, words
from derive.terms.nodes import Node, walk
from derive.terms.statements import RELATIONS, Statement

_TWO_SIDED = (*RELATIONS, "dist", "iid", "conditional", "implies", "iff")
_WRAPPED = {"all": slice(None), "where": slice(1), "almost_surely": slice(1), "forall": slice(1, 2)}
_PLAIN = ("identity", "zeros", "ones")
WITHHELD = "answer to"


class Answer(NamedTuple):
    node: Node  # a right side, or the whole of a statement in words
    beside: frozenset[Node]  # the other terms of its chain: next to one of these, it is the answer
    telling: bool  # whether it is the answer wherever it stands, since nothing before the exercise has it

    def position_in(self, statement: Node) -> int | None:
        sides = statement.args[:2] if statement.op in _TWO_SIDED else ()
        return next((k for k, side in enumerate(sides) if side is self.node and sides[1 - k] in self.beside), None)


class Survey:
    """One handout's formulas, in the order in which they follow from each other."""

    def __init__(self, parts: Sequence[items.Item]) -> None:
        flat = list(_in_order(parts))
        self.steps = [step for item in flat for step in steps_of(item)]
        self.assumed = {s for item in flat if isinstance(item, items.Assumption) for s in _claims(*item.statements)}
        self._positions = {step: k for k, step in enumerate(self.steps)}
        self._times: Counter[Node] = Counter()
        self._statements: dict[Node, list[Node]] = {}  # by each of their sides
        self._sources: dict[Node, list[tuple[int, Node]]] = {}  # what is stated with each node, after how many steps
        done = 0
        for item in flat:
            for node in _printed(item):
                self._count(node)
            for offset, source in enumerate(_stated(item)):
                for node in walk(source):
                    self._sources.setdefault(node, []).append((done + offset * bool(steps_of(item)), source))
            done += len(steps_of(item))

    def _count(self, whole: Node) -> None:
        for node in walk(whole):
            self._times[node] += 1
            for side in node.args[:2] if node.op in _TWO_SIDED and node not in self.assumed else ():
                self._statements.setdefault(side, []).append(node)

    def answers(self, step: items.Step) -> Iterator[Answer]:
        for claim in _claims(step.statement):
            if claim.op not in _TWO_SIDED:
                yield Answer(claim, frozenset(), claim not in self.assumed)
                continue
            answer = Answer(claim.args[1], frozenset({claim.args[0], *self._chain(step)}), telling=False)
            yield answer._replace(telling=self._is_new(answer, step) and answer.node not in walk(claim.args[0]))

    def _is_new(self, answer: Answer, step: items.Step) -> bool:
        node = answer.node
        if isinstance(node, Statement):
            return node not in self.assumed
        if not node.args or node.op in _PLAIN or getattr(node, "size", None):
            return False
        earlier = (source for after, source in self._sources[node] if after <= self._positions[step])
        return all(
            source not in self.assumed and any(answer.position_in(part) is not None for part in walk(source))
            for source in earlier
        )

    def _chain(self, step: items.Step) -> Iterator[Node]:
        """A chain goes on through any words that interrupt it."""
        for direction in (-1, 1):
            link, k = step.statement, self._positions[step] + direction
            while 0 <= k < len(self.steps) and (other := self.steps[k].statement).op in _TWO_SIDED:
                first, second = (other, link) if direction < 0 else (link, other)
                if link.op not in _TWO_SIDED or first.args[first.op != "dist"] is not second.args[0]:
                    break
                yield from other.args[:2]
                link, k = other, k + direction

    def gives_away(self, step: items.Step, *, first: bool) -> bool:
        """Whether the answer is printed anywhere else. Only the `first` step of a display is printed whole."""
        if isinstance(step, Applied):
            return True  # by the theorem, in other letters
        for answer in self.answers(step):
            shown = sum(answer.position_in(each) is not None for each in self._statements.get(answer.node, ()))
            if shown > first or answer.node in step.why or (answer.telling and self._times[answer.node] > 1):
                return True
        return False


def _in_order(parts: Sequence[items.Item]) -> Iterator[items.Item]:
    for item in parts:
        if isinstance(item, items.Theorem):
            yield items.Text(item.title)
            yield from _in_order([*item.opening, *item.proof, *map(items.Claim, item.conclusions)])
        else:
            yield item


def _claims(*statements: Statement) -> Iterator[Statement]:
    for each in statements:
        yield from _claims(*each.args[_WRAPPED[each.op]]) if each.op in _WRAPPED else [each]


def _stated(item: items.Item) -> Sequence[Node]:
    if isinstance(item, items.Assumption):
        return list(_claims(*item.statements))
    return [item.subject.body] if isinstance(item, items.Definition) else [step.statement for step in steps_of(item)]


def _printed(item: items.Item) -> Iterator[Node]:
    if isinstance(item, items.Chain | items.Argument):
        yield from (step.statement.args[1] if k else step.statement for k, step in enumerate(item.steps))
        yield from (piece for step in item.steps for piece in step.why if isinstance(piece, Node))
    elif isinstance(item, items.Definition):
        yield item.subject.body
    else:
        yield from (piece for piece in pieces(item) if isinstance(piece, Node))


class Withheld:
    """What a worksheet prints in those places. `earlier` is the same for the chapters before."""

    def __init__(self, survey: Survey, names: Mapping[items.Step, str], earlier: Sequence[Withheld]) -> None:
        """`names` has the words that stand for each answer."""
        self._assumed = survey.assumed
        self._answers: dict[Node, list[tuple[Answer, Box]]] = {}
        self._own: dict[items.Step, list[tuple[Answer, Box]]] = {}
        for step, name in names.items():
            self._own[step] = [(answer, words(f"[{name}]")) for answer in survey.answers(step)]
            for answer, box in self._own[step]:
                self._answers.setdefault(answer.node, []).append((answer, box))
        for step in survey.steps:
            if isinstance(step, Applied):
                self._withhold_instance(step, [self, *earlier])

    def _withhold_instance(self, step: Applied, chapters: Sequence[Withheld]) -> None:
        """An instance of a withheld answer is that answer in other letters."""
        originals, shown = list(_claims(*step.conclusions)), list(_claims(step.statement))
        boxes = [next(filter(None, (each._in_place_of(claim) for each in chapters)), None) for claim in originals]
        if len(boxes) != len(shown):
            boxes = [next(filter(None, boxes), None)] * len(shown)
        for claim, box in zip(shown, boxes, strict=True):
            if box and claim not in self._assumed:
                if claim.op in _TWO_SIDED:
                    answer = Answer(claim.args[1], frozenset(claim.args[:1]), telling=False)
                else:
                    answer = Answer(claim, frozenset(), telling=True)
                self._answers.setdefault(answer.node, []).append((answer, box))

    def _in_place_of(self, claim: Statement) -> Box | None:
        """What is printed for this statement, or for any part of it."""
        sides = (self.side(claim, position) for position in (0, 1) if claim.op in _TWO_SIDED)
        return next(filter(None, (*sides, *map(self.whole, walk(claim)))), None)

    def whole(self, node: Node) -> Box | None:
        return next((box for answer, box in self._answers.get(node, ()) if answer.telling), None)

    def side(self, statement: Node, position: int) -> Box | None:
        found = () if statement in self._assumed else self._answers.get(statement.args[position], ())
        return next((box for answer, box in found if answer.position_in(statement) == position), None)

    def reason(self, step: items.Step) -> items.Prose:
        """Its own reason does not name the answer either, as a term or inside an f-string."""
        why = step.why
        for answer, box in self._own.get(step, ()):
            text = str(answer.node) if answer.telling else "\0"
            why = tuple(
                box.text if p is answer.node else p.replace(text, box.text) if type(p) is str else p for p in why
            )
        return why
