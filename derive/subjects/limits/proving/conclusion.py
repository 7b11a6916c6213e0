"""From a series to a limit."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import reduce
from operator import add

from derive.kernel.context import Unproved, provided
from derive.kernel.facts import cite
from derive.subjects.blocks.syntax import block
from derive.subjects.kronecker.syntax import vec
from derive.subjects.laws.syntax import Dist, Independent, Normal
from derive.subjects.limits.growth import size_of
from derive.subjects.limits.proving.averages import Fluctuation, Rows
from derive.subjects.limits.proving.series import CONSTANT, Series, times, zero
from derive.subjects.limits.proving.setting import Marginal, Setting, put
from derive.subjects.moments.syntax import Cov, Var
from derive.subjects.sums.syntax import Sum
from derive.terms.nodes import Node, Symbol, Term, size_term, unwrapped, walk
from derive.terms.registry import JOINTLY, MOMENTS, OPERATORS
from derive.terms.sizes import ONE
from derive.terms.statements import Eq, Law


class TooShort(Unproved):  # noqa: N818
    """A longer series might do."""


def need_bounded(x: Setting, series: Series) -> None:
    for order, c in series.parts:
        if order < CONSTANT:
            x.show(Eq(c, 0))
    if series.error is not None and series.error < CONSTANT:
        raise TooShort("a limit that needs so long an expansion")


def leading_part(x: Setting, series: Series) -> Term:
    """What is within oₚ(1) of the term, in the placeholders that matter and have no limit in probability."""
    need_bounded(x, series)
    if series.error == CONSTANT:
        raise TooShort("a limit that needs so long an expansion")
    cite("slutsky_lemma")
    lead = x.limit(series.at(CONSTANT))
    lead = _without_idle_moments(x, lead)
    present = {letter.data[0] for letter in x.value(lead).inside if letter.kind == "symbol"}
    return put(lead, {symbol: zero(symbol.shape) for symbol in x.tight if symbol not in present})


def _without_idle_moments(x: Setting, term: Term) -> Term:
    """A placeholder cannot be given a law under a mean, so such means are left out where that changes nothing."""

    def pruned(node: Term) -> Term:
        if x.is_settled(node) or not node.args or not all(isinstance(arg, Term) for arg in node.args):
            return node
        return zero(node.shape) if node.op in MOMENTS else node.with_args(tuple(map(pruned, node.args)))

    if not any(node.op in MOMENTS and not x.tight.keys().isdisjoint(node.symbols) for node in walk(term)):
        return term
    with suppress(Unproved):  # the shorter term may not exist
        return shorter if x.is_zero(term - (shorter := pruned(term))) else term
    return term


def need_vanishing(x: Setting, lead: Term) -> None:
    """A limit in law that is a constant is one in probability."""
    x.show(Eq(lead if x.is_settled(lead) or not _has_laws(x, lead) else in_the_limit(x, lead), 0))


def need_law(x: Setting, lead: Term, law: Law) -> None:
    x.show(Dist(lead if x.is_settled(lead) else in_the_limit(x, lead), law))


def _placeholders(x: Setting, term: Term) -> list[Symbol]:
    return [symbol for symbol in x.tight if symbol in term.symbols]


def _has_laws(x: Setting, lead: Term) -> bool:
    return not lead.random and all(x.tight[symbol] is not None for symbol in _placeholders(x, lead))


def in_the_limit(x: Setting, lead: Term) -> Term:
    """The term at new random symbols, whose joint law is supposed to be the limit of that of its placeholders."""
    provided(_has_laws(x, lead), "the limiting law of a term that is only known to be bounded")
    groups: dict[object, list[Symbol]] = {}
    for symbol in _placeholders(x, lead):
        law = x.tight[symbol]
        groups.setdefault(law.rows if isinstance(law, Fluctuation) else symbol, []).append(symbol)
    if len(groups) > 1:
        x.show(Independent(*(_carrier(x, group) for group in groups.values())))
    variables: dict[Symbol, Term] = {}
    columns = []
    for source, group in groups.items():
        if isinstance(source, Rows):
            lead, new = _normal_forms(x, lead, source, group, variables)
        else:
            new = {group[0]: _with_marginal(x, group[0], x.tight[group[0]])}
        variables |= new
        columns.append(_stacked(list(new.values())))
    if len(columns) > 1:
        x.suppose(Independent(*columns))
    return put(lead, variables)


def _stacked(terms: list[Term]) -> Term:
    columns = [term if term.shape[1] is ONE else vec(term) for term in terms]
    return columns[0] if len(columns) == 1 else block([[column] for column in columns])


def _carrier(x: Setting, group: list[Symbol]) -> Term:
    laws: list[Fluctuation | Marginal] = [x.tight[symbol] for symbol in group]
    each = ([Sum(law.summand, law.index)] if isinstance(law, Fluctuation) else law.carriers for law in laws)
    return _stacked([term for terms in each for term in terms])


def _with_marginal(x: Setting, symbol: Symbol, marginal: Marginal) -> Symbol:
    if marginal.confirm:
        marginal.confirm()
    variable = Symbol("Z", "random", symbol.shape, moments=marginal.law.op not in ("t", "f"))
    x.suppose(Dist(variable, marginal.law))
    return variable


def _normal_forms(
    x: Setting, lead: Term, rows: Rows, group: list[Symbol], named_before: Iterable[Symbol]
) -> tuple[Term, dict[Symbol, Term]]:
    """The central limit theorem, for the columns that are linear in these placeholders and that the term is made of."""
    names: dict[object, tuple[Symbol, Term]] = {}
    others = {*x.tight, *named_before}.difference(group)

    def named(node: Node) -> Node:
        if node.symbols.isdisjoint(group):
            return node
        assert isinstance(node, Term)
        node = unwrapped(node)
        is_form = (
            ONE in node.shape and not node.indices and others.isdisjoint(node.symbols) and _degree(node, group) == 1
        )
        if not is_form or _is_multiple(node, group):
            provided(node.op not in ("symbol", "apply") and not OPERATORS[node.op].binds, "such a limiting law")
            return node.with_args(tuple(map(named, node.args)))
        column = node if node.shape[1] is ONE else node.T
        name = names.setdefault(x.value(column), (Symbol("z", "constant", column.shape), column))[0]
        return name if column is node else name.T

    whole = named(lead)
    assert isinstance(whole, Term)
    forms = _stacked([column for _, column in names.values()])
    mean = put(forms, {symbol: zero(symbol.shape) for symbol in group})
    variance = times(size_term(rows.length[1]), _long_run_variance(x, forms, rows, group))
    variables: dict[Symbol, Term] = {name: Symbol("Z", "random", name.shape) for name, _ in names.values()}
    cite("central_limit_theorem")
    x.exists(variance)
    x.suppose(Dist(_stacked(list(variables.values())), Normal(mean, variance)))
    return whole, variables


def _long_run_variance(x: Setting, forms: Term, rows: Rows, group: list[Symbol]) -> Term:
    lags = frozenset().union(*(x.tight[symbol].lags for symbol in group))
    span, first = max(lags) - min(lags), size_of(rows.sample.index.low) - min(lags)
    x.suppose_large(size_of(rows.sample.index.high) - first - max(lags) - span + 1)
    own, *later = (put(forms, {z: x.tight[z].at(first + lag) for z in group}) for lag in range(span + 1))
    return reduce(add, (Cov(own, other) + Cov(other, own) for other in later), Var(own))


def _degree(node: Node, group: list[Symbol]) -> int:
    """0 or 1 if by its form it is constant or affine in these symbols; otherwise more."""
    if node.symbols.isdisjoint(group):
        return 0
    if isinstance(node, Symbol):
        return _degree(node.body, group) if node.kind == "defined" else 1
    if node.op == "apply":
        inner = _degree(node.args[0], group)
        return _degree(node.data.body, [*group, node.data.parameter] if inner else group) * max(inner, 1)
    degrees = [_degree(arg, group) for arg in node.args]
    linear = OPERATORS[node.op].linear if node.op in OPERATORS else ()
    if linear is JOINTLY:
        return max(degrees)
    return sum(degree if place in linear else 2 * degree for place, degree in enumerate(degrees))


def _is_multiple(term: Term, group: list[Symbol]) -> bool:
    """Whether it is a simpler column or row, times what is constant."""
    inner: Iterator[Term] = (arg for arg in term.args if not arg.symbols.isdisjoint(group))
    return term.op in ("mul", "div", "neg", "transpose") and ONE in next(inner).shape
