"""What a handout has recorded so far: its items, its names, and the commands that check them."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar, cast

from derive import manifest  # noqa: F401  (it declares the operators)
from derive.check.commands import Assume, Command, Require
from derive.check.places import Place
from derive.document.bibliography import Bibliography
from derive.document.items import Assumption, Item, Section, Step, Theorem, Values
from derive.document.recording.cells import Cell, running_cell
from derive.document.recording.frames import here
from derive.document.recording.parts import Named, Part, Task, out_of_date
from derive.terms.errors import UsageError
from derive.terms.families import Variant
from derive.terms.functions import Smooth, Unknown
from derive.terms.namespace import Namespace, active
from derive.terms.nodes import Function, Node, Symbol, Term, as_term, size_term, walk
from derive.terms.reindexing import Placed
from derive.terms.sizes import Size
from derive.terms.statements import Ge, Statement

__all__ = ["Named", "OpenTheorem", "Record", "in_order_taken", "size_conditions"]

_DECLARATION = (
    "name", "kind", "shape", "positive", "moments", "over", "tex", "meaning", "body", "low", "high", "parameter",
)  # fmt: skip
_Named = TypeVar("_Named", bound=Named)


def size_conditions(declared: Iterable[Named]) -> list[Statement]:
    """What declaring these names assumes of their sizes."""
    symbols = (each for each in declared if isinstance(each, Symbol) and each.kind != "defined")
    lengths = (
        size for each in symbols for size in (each.function.lengths if isinstance(each, Unknown) else each.shape)
    )
    sizes = dict.fromkeys(size for size in lengths if not size.at_least(1))
    return [Ge(size_term(size), 1) for size in sizes]


def in_order_taken(hypotheses: Iterable[Statement]) -> list[Statement]:
    """A ForAll unfolds the other assumptions, so it is taken after them."""
    return sorted(hypotheses, key=lambda each: any(node.op == "forall" for node in walk(each)))


@dataclass
class OpenTheorem:
    theorem: Theorem
    items: list[Item] = field(default_factory=list)
    stated: bool = False


@dataclass
class Proofread:
    """What the proofreader has been over, and the names that it watches for."""

    read: set[Named | Step] = field(default_factory=set)
    like_constants: set[Named] = field(default_factory=set)
    seeming_to_vary: set[Named] = field(default_factory=set)


class Record(Namespace):
    def __init__(self, first_section: int) -> None:
        super().__init__()
        self.first_section = first_section
        self.parts: dict[Hashable, Part] = {}
        self.open: list[OpenTheorem] = []
        self.places: dict[Named, Place] = {}
        self.sized_after: dict[Symbol, Item | None] = {}  # the item before each declaration that assumes a size
        self.theorems_begun = 0
        self.proofread = Proofread()
        self.bibliography = Bibliography()
        self.files: list[Path] = []  # the data files that it has read
        self.on_next_entry: Callable[[], None] | None = None  # lets a chain learn that it has ended
        self.steps: list[Step] = []
        self.assumptions: list[Statement] = []  # with citations, and what declarations assume of sizes
        self.needs_checker = False  # whether more comes of checking it than verdicts, such as values
        self._in_sympy: dict[Named, Hashable] = {}  # what each symbol that was not declared came in as
        self._replaced: dict[str, Named] = {}  # what cells declared before they ran again or were deleted
        self._last_run: deque[tuple[Named, Hashable]] = deque()  # what the file went on to declare from here
        self._in_scope: set[Node] = set()  # for the part being written
        self._cell = Cell()
        active.set(self)

    # The parts

    @property
    def standing(self) -> list[Part]:
        """The parts that count, in order."""
        stale = out_of_date(self.parts.values(), self.origins)
        return [part for part in self.parts.values() if part not in stale]

    @property
    def running(self) -> Part | None:
        """The part of the running cell, if it has one."""
        return self.parts.get(self.follow_notebook().id)

    def resume(self) -> Part:
        """Make this the handout that SymPy symbols belong to, and give the part being written."""
        active.set(self)
        return self._part()

    def _part(self) -> Part:
        cell = self.follow_notebook()
        return self.parts.get(cell.id) or self.parts.setdefault(cell.id, Part(cell))

    def follow_notebook(self) -> Cell:
        """A cell that runs again starts its part afresh, in the same position, and a deleted one loses it."""
        cell = running_cell()
        if cell.id is not None and cell.run != self._cell.run:
            self._cell, self.on_next_entry = cell, None
            for deleted in self.parts.keys() & cell.deleted:
                self._withdraw(self.parts.pop(deleted))
            if cell.id in self.parts:
                self._empty(cell)
            self.refresh_names()
        return cell

    def fail_cell(self) -> None:
        """The running cell raised an error, so none of it counts."""
        if self.running:
            part = self._empty(self._cell)
            # A cell with no id is another cell once it is corrected, so nothing could clear this error.
            if part.follows_content and part.cell.id != part.cell.text:
                self.add_errors([(Place("", 0), f"{part.cell} stopped with an error, so nothing in it counts")])

    def _empty(self, cell: Cell) -> Part:
        old = self.parts[cell.id]
        self._withdraw(old)
        self.parts[cell.id] = Part(cell, follows_content=old.follows_content or old.has_content)
        return self.parts[cell.id]

    def _withdraw(self, part: Part) -> None:
        self.on_next_entry = None
        self._replaced |= {str(old.name): old for old in part.declared} | part.names
        for theorem in part.theorems:
            theorem.withdrawn = True
        for length in part.axes:
            del self.origins[length]

    def reorder(self, parts: list[Part]) -> None:
        self.parts = {part.cell.id: part for part in parts}

    def refresh_names(self) -> None:
        """Between cells, leave in scope only what the parts that count have declared."""
        if self.open:
            return
        standing = self.standing
        self.names = {name: subject for part in standing for name, subject in part.names.items()}
        self._in_scope.clear()
        for part in self.parts.values():
            for theorem in part.theorems:
                theorem.withdrawn = part not in standing

    # What they hold

    @property
    def tasks(self) -> list[Task]:
        return [task for part in self.standing for task in part.tasks]

    @property
    def data(self) -> dict[Symbol, list[list[Fraction]]]:
        """The latest, at the part being written."""
        parts, own = self.standing, self._part()
        latest_first = [own, *reversed(parts[: parts.index(own)] if own in parts else []), *reversed(parts)]
        return next((part.data for part in latest_first if part.data is not None), {})

    @data.setter
    def data(self, values: dict[Symbol, list[list[Fraction]]]) -> None:
        self._part().data = values

    def origin(self, length: Size) -> int:
        self._note_axis(length)
        return super().origin(length)

    def number_from_zero(self, length: Size) -> None:
        self._note_axis(length)
        super().number_from_zero(length)

    def _note_axis(self, length: Size) -> None:
        if length not in self.origins:
            self._part().axes.append(length)

    def add_errors(self, errors: Iterable[tuple[Place, str]]) -> None:
        self._part().errors.update((each, each) for each in errors)

    @property
    def items(self) -> list[Item]:
        items = [item for part in self.standing for item in part.items]
        number = self.first_section - 1
        for section in (item for item in items if isinstance(item, Section)):
            number += not section.is_subsection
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

    def later(self, command: Command, steps: Sequence[Step] = (), item: Theorem | Values | None = None) -> None:
        self.resume().tasks.append(Task(command, steps, item))

    def term(self, value: Any) -> Term:
        self.resume()
        term = as_term(value)
        self.need_in_scope(term)
        return term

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
        places = [part.labels[label] for part in self.parts.values() if label in part.labels]
        places += [theorem.place for part in self.parts.values() for theorem in part.theorems if theorem.label == label]
        return next(iter(places), None)

    def follow_run(self, last: Record) -> None:
        """Keep the symbols of the last run of this file, for as long as the two declare the same in the same order."""
        if not self.places:
            self._last_run = deque((subject, last._in_sympy.get(subject)) for subject in last.places)

    def kept(self, subject: _Named, in_sympy: Hashable = None) -> _Named:
        """The symbol that this declaration made when it last ran, if any, so that terms and commands stay the same."""
        if not self._last_run:
            earlier = self._replaced.pop(str(subject.name), None) if in_sympy is None else None
            return cast(_Named, earlier) if _declared_alike(earlier, subject) else subject
        earlier, earlier_in_sympy = self._last_run.popleft()
        if not _declared_alike(earlier, subject) or earlier_in_sympy != in_sympy:
            self._last_run.clear()
            return subject
        if isinstance(earlier, Symbol):
            earlier.home = self
        return cast(_Named, earlier)

    def declare(self, subject: Named) -> None:
        part, name, place = self.resume(), str(subject.name), here()
        if name in self.names:
            raise UsageError(f"{name} is already declared, on line {self.places[self.names[name]].line}")
        self.names[name], self.places[subject] = subject, place
        part.declared.append(subject)
        if self.open:
            self.open[-1].theorem.declared.append(subject)
        if isinstance(symbol := subject.unknown if isinstance(subject, Smooth) else subject, Symbol):
            for condition in size_conditions([symbol]):
                self._assume_size(symbol, condition, place)

    def hypotheses(self) -> list[Node]:
        items = [*self.items, *(item for block in self.open for item in (*block.theorem.opening, *block.items))]
        return [statement for item in items if isinstance(item, Assumption) for statement in item.statements]

    def adopt(self, symbol: Symbol, in_sympy: Hashable) -> Symbol:
        symbol = self.kept(symbol, in_sympy)
        self.declare(symbol)
        self._in_sympy[symbol] = in_sympy
        return symbol

    def _assume_size(self, symbol: Symbol, condition: Statement, place: Place) -> None:
        self.end_chain()
        self.sized_after[symbol] = next(reversed(self.resume().items), None)
        if any(block.stated for block in self.open):
            reason = f"{symbol} needs {condition}, and a proof cannot add to its theorem's hypotheses."
            self.later(Require(place, condition, reason))
        else:
            self.assumptions.append(condition)
            self.later(Assume(place, condition))

    def keep_after_block(self, subjects: list[Named]) -> None:
        for subject in subjects:
            self.open[-1].theorem.declared.remove(subject)
            for outer in self.open[-2:-1]:
                outer.theorem.declared.append(subject)

    def close_theorem(self) -> None:
        theorem = self.open.pop().theorem
        theorem.names = dict(self.names)
        self._part().theorems.append(theorem)
        self._forget(theorem.declared)

    def _forget(self, subjects: list[Named]) -> None:
        for subject in subjects:
            if self.names.get(str(subject.name)) is subject:
                del self.names[str(subject.name)]
                self._in_scope.clear()

    def need_in_scope(self, node: Node | Function) -> None:
        """Refuse a name that the reader of this page would not have been given."""
        if isinstance(node, Placed | Variant):
            for part in (node.original, *(node.positions if isinstance(node, Placed) else (node.low, node.high))):
                self.need_in_scope(part)
        elif isinstance(node, Symbol) or (isinstance(node, Function) and node.name):
            if self.names.get(str(node.name)) is not node:
                raise UsageError(self._why_not_in_scope(node))
            self._part().uses[node] = None
        elif isinstance(node, Function):
            self.need_in_scope(node.body)
        elif node not in self._in_scope:
            for part in (*node.args, *([node.data] if node.op == "apply" else [])):
                self.need_in_scope(part)
            if node.op in ("entry", "slice"):
                self._part().numberings.update((node.args[0].shape[axis], origin) for axis, origin in node.data)
            self._in_scope.add(node)

    def need_standing(self, theorem: Theorem) -> None:
        part = self.resume()
        if theorem.withdrawn:
            raise UsageError(f"the cell of this {theorem.kind} has changed since it was made: run that cell again")
        if theorem.handout.namespace is self:
            part.uses[theorem] = None
        else:
            part.borrows.append(theorem)

    def _why_not_in_scope(self, subject: Named) -> str:
        if subject not in self.places:
            return (
                f"{subject.name} belongs to another handout: declare it here, and use that one's results with doc.apply"
            )
        if not any(subject in part.declared for part in self.standing):
            what = (
                "been declared anew since this term was made" if subject.name in self.names else "lost its declaration"
            )
            return f"{subject.name} has {what}: run the cells that declare and use it again"
        blocks = (each for part in self.standing for each in part.theorems if subject in each.declared)
        kind = next((each.kind for each in blocks), "theorem")
        block = f"{'an' if kind[0] == 'e' else 'a'} {kind}"
        return f"{subject.name} was declared inside {block}, on line {self.places[subject].line}, and ended with it"


def _declared_alike(first: Named | None, second: Named) -> bool:
    made = ("name", "lengths", "tex", "meaning") if isinstance(second, Smooth) else (*_DECLARATION, "parameters")
    same = (getattr(first, attribute, None) == getattr(second, attribute, None) for attribute in made)
    return type(first) is type(second) and all(same)
