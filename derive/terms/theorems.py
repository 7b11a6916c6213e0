"""A textbook lemma as data: a statement of the proof language, with its hypotheses.

It says that for all sizes and values at which the hypotheses hold, the terms of the conclusion exist and it is true.
The terms of each hypothesis exist wherever those before it hold. Its random variables may be any random terms: that
their moments exist is shown at each use, unless `shows_mean` says that the mean on the left is part of the claim.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal

from derive.terms.namespace import Namespace
from derive.terms.nodes import Kind, Node, Symbol, Term, as_term, number, walk
from derive.terms.origins import subject_being_imported
from derive.terms.registry import BINDERS, DERIVATIVES, MOMENTS, PREDICATES
from derive.terms.sizes import SCALAR, Shape, Size, place
from derive.terms.statements import Statement

# When the search fires it by matching. A tactic may also call any theorem by name.
#   backward   its conclusion matches a goal
#   rewrite    its left side matches a new letter or a product, which from then on is replaced by the right side
#   equation   the same, but the order of terms decides which side is replaced
#   forward    its first hypothesis matches a law that has become known
#   hint       its functions match those of a goal that has not yielded
Use = Literal["by name", "backward", "rewrite", "equation", "forward", "hint"]

THEOREMS: list["Theorem"] = []
_HOME = Namespace()


class Theorem:
    def __init__(
        self,
        name: str,
        *,
        given: Sequence[Statement] = (),
        then: Statement,
        use: Use = "by name",
        shows_mean: bool = False,
        derived: bool = False,
    ) -> None:
        """One that is `derived` is not trusted: the tests have the kernel prove it from those that are."""
        self.name, self.given, self.then = name, tuple(given), then
        self.use, self.shows_mean, self.derived = use, shows_mean, derived
        if fault := next((each.fault for each in (*given, then) if each.fault), None):
            raise TypeError(f"{name}: {fault}")
        if shows_mean and (then.op, then.args[0].op) != ("eq", "mean"):
            raise TypeError(f"{name} shows a mean, so it must conclude Eq(E(...), ...)")
        self.subject = subject_being_imported()
        THEOREMS.append(self)

    @cached_property
    def _nodes(self) -> list[Node]:
        return [node for statement in (*self.given, self.then) for node in walk(statement)]

    @cached_property
    def variables(self) -> dict[str, Symbol]:
        """All but bound indices, and the sizes that are only in shapes."""
        bound = {node.args[1] for node in self._nodes if node.op in BINDERS} - self.then.symbols
        symbols = {node: None for node in self._nodes if isinstance(node, Symbol) and node not in bound}
        found = {symbol.name: symbol for symbol in symbols}
        varies = any(node.op in DERIVATIVES or node.op == "apply" for node in self._nodes)
        if varies or len(found) < len(symbols) or any(each.indices for each in self.given):
            raise TypeError(f"{self.name} has a derivative, a name used twice, or a free index in a hypothesis")
        if any(symbol.home is not _HOME for symbol in symbols):
            raise TypeError(f"{self.name} has a variable that is not from sizes, fixed, random, indices or whole")
        return found

    @cached_property
    def axes(self) -> set[Size]:
        """The lengths of its variables' axes, and the sizes in those. It takes each to be at least 1."""
        lengths = {length for variable in self.variables.values() for length in variable.shape if length.symbols}
        return lengths | {place(symbol) for length in lengths for symbol in length.symbols}

    @cached_property
    def is_about_laws(self) -> bool:
        """If not, it holds outcome by outcome, and its fixed variables may be random terms too."""
        return any(
            node.op in MOMENTS or (node.op in PREDICATES and PREDICATES[node.op].of_laws) for node in self._nodes
        )

    def __repr__(self) -> str:
        return f"If {' and '.join(map(str, self.given))}, then {self.then}." if self.given else f"{self.then}."


def _symbols(names: str, kind: Kind, shape: Shape, **more: Any) -> Any:
    symbols = [Symbol(name, kind, shape, home=_HOME, **more) for name in names.split()]
    return symbols if len(symbols) > 1 else symbols[0]


def _shape(rows: Term | int, columns: Term | int) -> Shape:
    height, width = as_term(rows).size, as_term(columns).size
    assert height is not None and width is not None
    return height, width


def sizes(names: str) -> Any:
    return _symbols(names, "size", SCALAR)


def fixed(names: str, rows: Term | int = 1, columns: Term | int = 1) -> Any:
    return _symbols(names, "constant", _shape(rows, columns))


def random(names: str, rows: Term | int = 1, columns: Term | int = 1) -> Any:
    return _symbols(names, "random", _shape(rows, columns))


def indices(names: str, last: Term) -> Any:
    return _symbols(names, "index", SCALAR, bounds=(number(1), last))


def whole(name: str) -> Any:
    """A whole number of any sign, as the difference of two sizes."""
    return Symbol(name, "defined", body=sizes(f"{name}_1") - sizes(f"{name}_2"), home=_HOME)
