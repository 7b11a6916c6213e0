"""What a counterexample to a limit says."""

from collections.abc import Iterator, Set

from derive.refute.describe import atom_names, show_instance
from derive.refute.forms import in_order
from derive.refute.judge import Failure
from derive.refute.logic import Undefined
from derive.refute.messages import reason
from derive.refute.numbers.ring import Matrix
from derive.subjects.limits.growth import is_long
from derive.subjects.limits.refuting.population import Population, has_rows
from derive.terms.families import Family
from derive.terms.nodes import Node, Symbol, number
from derive.terms.statements import Statement

_DRAWN = {
    "none": "drawn again for each row",
    "all": "drawn once for all rows",
    "half": "drawn for each row, with weight 4/5 about the mean, and once for all rows, with weight 3/5",
}


def broken(claim: Statement, failure: Failure, population: Population) -> str:
    return f"It is not true that {claim}{_setting(claim, population)}: {reason(failure)}."


def missing(fault: Undefined, population: Population) -> str:
    node = fault.node
    assert node is not None
    why = fault.reason.format(node.args[node.op == "div"]) if "{}" in fault.reason else fault.reason
    return f"{node} does not exist{_setting(node, population)}: {why}."


def _members(symbol: Symbol, population: Population) -> Iterator[tuple[Symbol, Matrix]]:
    """Its first rows, or all its members."""
    env = population.env
    if not isinstance(symbol, Family):
        yield symbol, env.value(symbol)
        return
    layout = env.layout(symbol)
    yield from ((element, layout.member(env.value(symbol), element)) for element in layout.places)


def _setting(node: Node, population: Population) -> str:
    n = population.n
    formulas = {term: formula for term, formula in population.formulas.items() if term.args[0] in node.symbols}
    symbols: Set[Symbol] = node.symbols.union(*(formula.symbols for formula in formulas.values()))
    valued = [s for s in in_order(symbols, "constant", "random") if all(s is not term.args[0] for term in formulas)]
    values = dict(
        pair
        for symbol in valued
        for pair in _members(symbol, population)
        if symbol.random or symbol not in population.profiles
    )
    sizes = {size: population.base.sizes[size] for size in in_order(symbols, "size") if size is not n and not size.over}
    parts = [f"{term} = {formula}" for term, formula in formulas.items()]
    parts += [_profile(symbol, population) for symbol in valued if symbol in population.profiles]
    parts += filter(None, [show_instance(sizes, values, atom_names(values.values(), symbols))])
    text = ", ".join(parts) + _further_rows([symbol for symbol in valued if has_rows(symbol, n)], population)
    return f" at {text}" if text else ""


def _profile(symbol: Symbol, population: Population) -> str:
    position, mean, variance = population.profiles[symbol]
    words = zip(("mean" if symbol.random else "value", "variance"), (mean, variance), strict=True)
    moved = " and ".join(f"{word} {term}" for word, term in words if term is not None)
    return f"member {position} of {symbol.name} moved to {moved}"


def _further_rows(symbols: list[Symbol], population: Population) -> str:
    if not symbols:
        return ""
    n = population.n
    what = "rows" if any(is_long(symbol, n) for symbol in symbols) else "members"
    text = f", with later {what} that repeat {'these in turn' if population.period > 1 else 'the first'}"
    if any(symbol.random for symbol in symbols):
        text += f" and chance {_DRAWN[population.sharing].replace('row', what[:-1])}"
    for symbol, (mean, noise) in population.scales.items():
        scaled = f"{symbol.name}" if mean == noise else f"{symbol.name}, about its mean,"
        text += f", and {scaled} multiplied by {n ** number(noise)}" if symbol in symbols else ""
    return text
