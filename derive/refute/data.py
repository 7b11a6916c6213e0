"""The values of terms on a data set, after checking that the data meet the assumptions."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from derive.refute import messages
from derive.refute.data_environment import DataEnvironment, refuse_too_many_cases
from derive.refute.evaluate import Environment, Unbound
from derive.refute.forms import in_order, is_compound
from derive.refute.judge import Failure, Verdict, judge
from derive.refute.logic import USUAL_DIGITS, NoShortcut, Undefined, Unknown, allowance
from derive.refute.numbers.intervals import enclose
from derive.refute.numbers.ring import Element, Matrix, Scalar
from derive.terms.errors import LimitError, UsageError
from derive.terms.families import Table
from derive.terms.nodes import Node, Symbol, Term, walk
from derive.terms.registry import MOMENTS, PREDICATES
from derive.terms.shapes import dimensions
from derive.terms.sizes import Size
from derive.terms.statements import Statement, conjuncts

Rows = Sequence[Sequence[Fraction | int]]
Support = Callable[[Statement], list[Statement]]  # what a law asks of a single value
Value = list[list[Fraction | float]]
_BUDGET, _BUDGET_PER_NUMBER = 20_000_000, 1000
_MAX_FLOAT_EXPONENT, _MAX_EXPONENT = 300, 100_000


def values_on(
    data: Mapping[Symbol, Rows],
    assumptions: Sequence[Statement],
    terms: Sequence[Term],
    support: Support = lambda _: [],
) -> list[Value]:
    """Random symbols are bound to observed values, so of a law only the support is checked, and no moment is found."""
    values = {s: [[x.numerator if x.denominator == 1 else x for x in row] for row in rows] for s, rows in data.items()}
    sizes = _sizes(values)
    values = {symbol: value for symbol, value in values.items() if symbol.kind != "size"}
    for table in [symbol for symbol in values if isinstance(symbol, Table)]:
        values[table.family] = [[x] for row in values.pop(table) for x in row]
    for symbol, value in values.items():
        if symbol.positive and (least := min(row[0] for row in value)) <= 0:
            raise UsageError(f"{symbol} is declared positive, and the data give it the value {least}")
    try:
        return _checked_values(DataEnvironment(sizes, values), assumptions, terms, support, USUAL_DIGITS)
    except _UnreliableError:
        return _checked_values(DataEnvironment(sizes, values), assumptions, terms, support, 5 * USUAL_DIGITS)


class _UnreliableError(UsageError):
    """Rounding has left too few digits."""


def _checked_values(
    env: DataEnvironment, assumptions: Sequence[Statement], terms: Sequence[Term], support: Support, digits: int
) -> list[Value]:
    numbers = sum(len(value) * len(value[0]) for value in env.values.values())
    with allowance(_BUDGET + _BUDGET_PER_NUMBER * numbers, digits):
        for assumption in conjuncts(assumptions, almost_sure=True):
            if not _lacking(assumption, env) and not _is_about_laws(assumption):
                _check(assumption, env)
            for condition in support(assumption):
                if not _lacking(condition, env) and not _is_about_laws(condition):
                    _check(condition, env, assumption)
        return [_value(term, env) for term in terms]
    raise LimitError("these terms take too much arithmetic on these data: bind fewer rows, or round them")


def _sizes(values: Mapping[Symbol, Matrix]) -> dict[Symbol, int]:
    lengths: list[tuple[Size, int, Symbol]] = []
    for symbol, rows in values.items():
        if not rows or not rows[0] or any(len(row) != len(rows[0]) for row in rows):
            raise UsageError(f"the data for {symbol} need one or more rows, all of one length")
        lengths += [(symbol.shape[0], len(rows), symbol), (symbol.shape[1], len(rows[0]), symbol)]
        if symbol.kind == "size" and symbol.size is not None:
            lengths.append((symbol.size, rows[0][0], symbol))
    sizes = _solved([(size, length) for size, length, _ in lengths])
    for size, length, symbol in lengths:
        if size.symbols <= sizes.keys() and size.at(sizes) != length:
            found = f"{len(values[symbol])}×{len(values[symbol][0])}"
            known = ", ".join(f"{s} = {sizes[s]}" for s in in_order(size.symbols, "size"))
            raise UsageError(
                f"the data for {symbol} do not fit: they are {found}, and it is {dimensions(symbol.shape)}"
                + (f" with {known}" if known else "")
            )
    return sizes


def _solved(lengths: list[tuple[Size, int]]) -> dict[Symbol, int]:
    """Values of the declared sizes, each from a length in which it is the only one left."""
    sizes: dict[Symbol, int] = {}
    for _ in lengths:
        for size, length in lengths:
            if len(unknown := size.symbols - sizes.keys()) == 1:
                (new,) = unknown
                fitting = (k for k in _guesses(size, length, new, sizes) if size.at({**sizes, new: k}) == length)
                sizes[new] = next(fitting, 1)
    return sizes


def _guesses(size: Size, length: int, new: Symbol, sizes: Mapping[Symbol, int]) -> list[int]:
    start, following = size.at({**sizes, new: 0}), size.at({**sizes, new: 1})
    linear = (length - start) // (following - start) if following != start else 1
    return [k for k in (linear, *range(1, 100)) if k >= 1]


def _is_about_laws(node: Node) -> bool:
    for part in walk(node, unfold=True):
        if part.op in MOMENTS or (
            isinstance(part, Statement) and PREDICATES[part.op].of_laws and not is_compound(part)
        ):
            return True
    return False


def _lacking(node: Node, env: Environment) -> list[Symbol]:
    """The symbols that it needs and the data do not give. Data for a defined symbol stand in for its definition."""
    needed: set[Symbol] = set()
    seen, stack = set(), [node]
    while stack:
        top = stack.pop()
        if top in seen or top in env.values:
            continue
        seen.add(top)
        stack += top.args
        if top.op == "apply":
            stack.append(top.data.body)
        elif isinstance(top, Symbol) and top.kind == "defined":
            stack.append(top.body)
        elif isinstance(top, Symbol):
            needed |= top.symbols
    lacking = {s for s in needed & node.symbols if s not in env.values and s not in env.whole}
    return in_order(lacking, "size", "constant", "random")


def _check(condition: Statement, env: DataEnvironment, source: Statement | None = None) -> None:
    assumption = condition if source is None else source
    refuse_too_many_cases(walk(condition, unfold=True), env)
    try:
        verdict = _verdict(condition, env)
    except Undefined as fault:
        raise UsageError(f"the data break the assumption {assumption}: {messages.missing(fault)}") from None
    if isinstance(verdict, Failure):
        raise UsageError(f"the data break the assumption {assumption}: {messages.reason(verdict)}")


def _verdict(assumption: Statement, env: DataEnvironment) -> Verdict:
    try:
        answer = env.test(assumption)
    except (NoShortcut, Unknown):
        return judge(assumption, env)
    if answer is False:
        raise UsageError(f"the data break the assumption {assumption}")
    return answer


def _value(term: Term, env: Environment) -> Value:
    if term.fault:
        raise UsageError(term.fault)
    if _is_about_laws(term):
        raise UsageError(f"data do not give the moments in {term}: write it in terms of the data and the parameters")
    if unbound := _lacking(term, env):
        raise UsageError(f"{term} needs data for {', '.join(map(str, unbound))}")
    if term.indices:
        raise UsageError(f"{term} has the free index {term.indices[0]}: write a number in its place")
    refuse_too_many_cases(walk(term, unfold=True), env)
    try:
        return [[_number(x) for x in row] for row in env.value(term)]
    except Undefined as fault:
        raise UsageError(messages.missing(fault)) from None
    except Unbound as fault:
        raise UsageError(f"{term} needs data for {fault.symbol}") from None
    except Unknown:
        raise _UnreliableError(f"{term} cannot be computed reliably from these data") from None


def _number(x: Scalar) -> Fraction | float:
    if not isinstance(x, Element):
        return Fraction(x)
    near = enclose(x)
    width, middle = near.high - near.low, (near.low + near.high) / 2
    if near.low <= 0 <= near.high and width < 1e-25:
        return 0.0
    if width.scaleb(17) > abs(middle) or abs(middle.adjusted()) > _MAX_EXPONENT:
        raise Unknown
    return float(middle) if abs(middle.adjusted()) < _MAX_FLOAT_EXPONENT else Fraction(middle)
