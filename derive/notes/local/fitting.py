"""What each letter of some statements is: the likeliest kinds under which their shapes fit."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count

from derive.notes.local.expressions import COUNTED, Expr
from derive.notes.local.kinds import ARRAY_SIGNS, FIRM, KINDS, MATRIX, SCALAR, Costs, Evidence, Position, among_arrays
from derive.notes.local.terms.axes import Misfit
from derive.notes.local.terms.building import Builder
from derive.notes.local.terms.symbols import Reading
from derive.notes.memory.questions import one_question

MAX_TRIES = 40
_KEPT = 4096
_LAYOUTS: dict[str, Costs] = {"block": (FIRM, 0.5, FIRM, 0), "derivative": (FIRM, 0, FIRM, 0.5)}
_PROGRESS = 0.2  # what a try gains for each part that fits before one does not
_OF_MATRICES = ("det", "tr", "rank", "exp")


def misfit(statements: Sequence[Expr], reading: Reading) -> tuple[Expr, int] | None:
    """The first part that does not fit, and how many were checked."""
    builder = Builder(reading, statements)
    try:
        for statement in statements:
            builder.statement(statement)
    except Misfit as problem:
        return problem.where or statements[0], builder.checked
    return None


def is_any_square(matrices: Sequence[Expr], statement: Expr, kinds: Mapping[str, int]) -> bool:
    """Whether the statement, which fits, does so only if one of these is."""
    builder = Builder(Reading(kinds), [statement])
    builder.statement(statement)
    return any(typed.rows.root is typed.columns.root for typed in map(builder.atom, matrices))


def _choices(expr: Expr) -> Iterator[Expr]:
    for part in expr.parts:
        if part.is_atom or part.op == "derivative" or part.text == "list":
            yield part
        elif part.op in COUNTED:
            yield from (atom for limit in part.args[2:] for atom in limit.atoms)


class _Statements:
    """One object for all that read alike, since the same ones are fitted again and again."""

    def __init__(self, statements: Sequence[Expr]) -> None:
        self.statements = tuple(statements)
        self.among_arrays = any(map(among_arrays, statements))
        self.choices = {part.key: part for each in statements for part in _choices(each)}

    @staticmethod
    def of(statements: Sequence[Expr]) -> _Statements:
        alike = _alike(tuple([each.form(placed=False) for each in statements]))
        if not alike:
            alike.append(_Statements(statements))
        return alike[0]


@lru_cache(maxsize=_KEPT)
def _alike(forms: Hashable) -> list[_Statements]:
    return []


@lru_cache(maxsize=2 * _KEPT)
def _at_fault(whole: _Statements, kinds: tuple[tuple[str, int], ...]) -> tuple[tuple[str, ...], int] | None:
    """The choices in the first part that does not fit, and how many parts were checked."""
    failure = misfit(whole.statements, Reading(dict(kinds)))
    return failure and (tuple(dict.fromkeys(part.key for part in _choices(failure[0]))), failure[1])


@one_question
def fitted_kinds(
    statements: Sequence[Expr], evidence: Evidence, at: Position, settled: Mapping[str, int], tries: int = MAX_TRIES
) -> dict[str, int] | None:
    """None if they fit only against the text. The kinds in `settled` are tried first."""
    whole = _Statements.of(statements)
    arrays, choices = whole.among_arrays, whole.choices

    def costs(key: str) -> Costs:
        return _LAYOUTS.get(choices[key].op) or evidence.costs(choices[key], arrays, at)

    likeliest = {key: settled[key] if key in settled else costs(key).index(0) for key in choices}
    numbers = dict.fromkeys(choices, SCALAR)
    plain = all(costs(key)[SCALAR] < FIRM and not settled.get(key) for key in choices)
    if plain and _reads_as_numbers(statements, likeliest) and not _at_fault(whole, tuple(numbers.items())):
        return numbers
    order = count()
    queue: list[tuple[float, int, float, frozenset[tuple[str, int]]]] = [(0, next(order), 0, frozenset())]
    queued = set()
    while queue and (tries := tries - 1) >= 0:
        *_, spent, changes = heappop(queue)
        kinds = likeliest | dict(changes)
        if not (failure := _at_fault(whole, tuple(kinds.items()))):
            return kinds
        for key in (key for key in failure[0] if key not in dict(changes)):
            for kind, cost in zip(KINDS, costs(key), strict=True):
                changed = changes | {(key, kind)}
                if kind != kinds[key] and cost < FIRM and changed not in queued:
                    queued.add(changed)
                    heappush(queue, (spent + cost - _PROGRESS * failure[1], next(order), spent + cost, changed))
    return None


def _reads_as_numbers(statements: Sequence[Expr], kinds: Mapping[str, int]) -> bool:
    """Whether nothing in them is written as only arrays are, and no two letters in a product may be arrays."""
    if any(each.ops & ARRAY_SIGNS for each in statements):
        return False
    measured = (part for each in statements for part in each.parts if part.op == "bars" or part.text in _OF_MATRICES)
    if any(kinds[key] == MATRIX for part in measured for key in part.keys):
        return False
    products = (part for each in statements for part in each.parts if part.op in ("mul", "dot"))
    return all(sum(any(kinds[key] for key in arg.keys) for arg in each.args) < 2 for each in products)


def stated_sizes(statements: Sequence[Expr], evidence: Evidence, at: Position) -> dict[str, tuple[Expr, ...]]:
    atoms = {atom.key: atom for each in statements for atom in each.atoms}
    return {key: sizes for key, atom in atoms.items() if (sizes := evidence.sizes(atom, at))}
