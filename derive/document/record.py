"""What a handout has recorded so far: its items, its names, and the checks still to make."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from derive.document.items import Item, Place, Section, Step, Theorem
from derive.document.notebook import running_cell
from derive.document.places import here
from derive.terms.errors import UsageError
from derive.terms.namespace import Namespace, active
from derive.terms.nodes import Function, Node, Symbol, size_term, walk
from derive.terms.statements import Ge, Statement

if TYPE_CHECKING:
    from derive.document.checker import Checker

Named = Symbol | Function


def size_conditions(declared: Iterable[Named]) -> list[Statement]:
    """What declaring these names assumes of their sizes."""
    symbols = (each for each in declared if isinstance(each, Symbol) and each.kind != "defined")
    sizes = dict.fromkeys(size for symbol in symbols for size in symbol.shape if not size.at_least(1))
    return [Ge(size_term(size), 1) for size in sizes]


def in_order_taken(hypotheses: Iterable[Statement]) -> list[Statement]:
    """A ForAll unfolds the other assumptions, so it is taken after them."""
    return sorted(hypotheses, key=lambda each: any(node.op == "forall" for node in walk(each)))


@dataclass
class Task:
    place: Place
    run: Callable[[Checker], object]


@dataclass
class Part:
    """What one notebook cell added. A proof file is a single part."""

    run: int = 0
    items: list[Item] = field(default_factory=list)
    tasks: list[Task] = field(default_factory=list)
    declared: list[Named] = field(default_factory=list)
    labels: dict[str, Place] = field(default_factory=dict)
    references: list[tuple[str, Place]] = field(default_factory=list)
    unfinished: dict[object, tuple[Place, str]] = field(default_factory=dict)  # calls that still lack their other half


@dataclass
class OpenTheorem:
    theorem: Theorem
    items: list[Item] = field(default_factory=list)
    stated: bool = False


class Record(Namespace):
    def __init__(self, first_section: int) -> None:
        super().__init__()
        self.first_section = first_section
        self.parts: dict[Hashable, Part] = {}
        self.open: list[OpenTheorem] = []
        self.places: dict[Named, Place] = {}
        self.sized_after: dict[Symbol, Item | None] = {}  # the item before each declaration that assumes a size
        self.replaced: dict[str, Named] = {}  # what the running cell declared when it last ran
        self.data: dict[Symbol, list[list[Fraction]]] = {}
        self.files: list[Path] = []  # the data files that it has read
        self.stale = False  # tasks that may have been done have since been replaced
        self.on_next_entry: Callable[[], None] | None = None  # lets a chain learn that it has ended
        self.steps: list[Step] = []
        self.assumptions: list[Statement] = []  # with citations, and what declarations assume of sizes
        self.needs_checker = False  # whether more comes of checking it than verdicts, such as values
        self._in_scope: set[Node] = set()
        active.set(self)

    @property
    def tasks(self) -> list[Task]:
        return [task for part in self.parts.values() for task in part.tasks]

    def resume(self) -> Part:
        """Make this the handout that SymPy symbols belong to, and give the part being written.

        A cell that runs again starts its part afresh, in the same position.
        """
        active.set(self)
        cell, run = running_cell()
        part = self.parts.get(cell)
        if part is None or part.run != run:
            self.on_next_entry = None
            self._forget(part.declared if part else [])
            self.replaced = {str(old.name): old for old in part.declared} if part else {}
            self.stale |= part is not None
            part = self.parts[cell] = Part(run)
        return part

    @property
    def items(self) -> list[Item]:
        items = [item for part in self.parts.values() for item in part.items]
        for number, section in enumerate((i for i in items if isinstance(i, Section)), self.first_section):
            section.number = number
        return items

    @property
    def current_items(self) -> list[Item]:
        return self.open[-1].items if self.open else self.resume().items

    def end_chain(self) -> None:
        ending, self.on_next_entry = self.on_next_entry, None
        if ending:
            ending()

    def add(self, item: Item) -> None:
        items = self.current_items
        self.end_chain()
        items.append(item)

    def later(self, place: Place, run: Callable[[Checker], object]) -> None:
        part = self.resume()
        self.stale |= part is not next(reversed(self.parts.values()))
        part.tasks.append(Task(place, run))

    def label(self, label: str | None, place: Place) -> str | None:
        if label is None:
            return None
        if not isinstance(label, str) or not label.strip():
            raise UsageError(f"a label is a short string such as 'normal-equations', not {label!r}")
        own = self.resume().labels
        if earlier := self.labelled(label):
            raise UsageError(f"the label {label!r} is already used, on line {earlier.line}")
        own[label] = place
        return label

    def labelled(self, label: str) -> Place | None:
        return next((part.labels[label] for part in self.parts.values() if label in part.labels), None)

    def declare(self, subject: Named) -> None:
        part, name, place = self.resume(), str(subject.name), here()
        if name in self.names:
            raise UsageError(f"{name} is already declared, on line {self.places[self.names[name]].line}")
        self.names[name], self.places[subject] = subject, place
        part.declared.append(subject)
        if self.open:
            self.open[-1].theorem.declared.append(subject)
        if isinstance(subject, Symbol):
            for condition in size_conditions([subject]):
                self._assume_size(subject, condition, place)

    def adopt(self, symbol: Symbol) -> None:
        self.declare(symbol)

    def _assume_size(self, symbol: Symbol, condition: Statement, place: Place) -> None:
        self.end_chain()
        self.sized_after[symbol] = next(reversed(self.resume().items), None)
        if any(block.stated for block in self.open):
            reason = f"{symbol} needs {condition}, and a proof cannot add to its theorem's hypotheses."
            self.later(place, lambda checker: checker.require(condition, place, reason))
        else:
            self.assumptions.append(condition)
            self.later(place, lambda checker: checker.assume(condition, place))

    def close_theorem(self) -> None:
        theorem = self.open.pop().theorem
        theorem.names = dict(self.names)
        self._forget(theorem.declared)

    def _forget(self, subjects: list[Named]) -> None:
        for subject in subjects:
            if self.names.get(str(subject.name)) is subject:
                del self.names[str(subject.name)]
                self._in_scope.clear()

    def need_in_scope(self, node: Node | Function) -> None:
        """Refuse a name that the reader of this page would not have been given."""
        if isinstance(node, Symbol) or (isinstance(node, Function) and node.name):
            if self.names.get(str(node.name)) is not node:
                raise UsageError(self._why_not_in_scope(node))
        elif isinstance(node, Function):
            self.need_in_scope(node.body)
        elif node not in self._in_scope:
            for part in (*node.args, *([node.data] if node.op == "apply" else [])):
                self.need_in_scope(part)
            self._in_scope.add(node)

    def _why_not_in_scope(self, subject: Named) -> str:
        if subject not in self.places:
            return (
                f"{subject.name} belongs to another handout: declare it here, and use that one's results with doc.apply"
            )
        if not any(subject in part.declared for part in self.parts.values()):
            return f"{subject.name} has been declared anew since this term was made: run the cells that use it again"
        return f"{subject.name} was declared inside a theorem, on line {self.places[subject].line}, and ended with it"
