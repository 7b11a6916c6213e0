"""The two rules that show a limit."""

from derive.kernel.context import Context, Supposed, Values, provided
from derive.kernel.facts import Claim, read, rule
from derive.kernel.letters import declared, is_generic, private_point
from derive.kernel.lowering import points_of
from derive.kernel.polynomials import Poly, require
from derive.kernel.statements import at_point, unbound
from derive.subjects.limits.growth import size_of, varies_with
from derive.subjects.limits.proving.conclusion import leading_part, need_bounded, need_law, need_vanishing
from derive.subjects.limits.proving.expansion import Expansion
from derive.subjects.limits.proving.known import suppose_unique
from derive.subjects.limits.proving.lasting import need_clash
from derive.subjects.limits.proving.setting import Guide
from derive.subjects.limits.syntax import LIMITS
from derive.terms.families import family_of, positions_of
from derive.terms.nodes import Node, Symbol, Term, unwrapped, walk
from derive.terms.registry import BINDERS
from derive.terms.statements import Law, Statement


@rule
def limit(k: Context, statement: Statement, values: Values, guide: Guide) -> Claim:
    """A term has the limit that its expansion in powers of n shows."""
    require(statement.op in LIMITS and statement.fault is None, "the statement must be a limit")
    n = statement.args[1]
    x = Expansion(k, n, _steady_values(k, statement, values), guide)
    fact = _expanded(x, statement)
    read(fact, "value", _without=frozenset(x.supposed.values()))
    return "holds", statement, values


@rule
def _expanded(x: Expansion, statement: Statement) -> Claim:
    """What is supposed on the way is true of large n, and is then discharged."""
    term, target = statement.args[0], statement.args[-1]
    suppose_large(x, statement)
    suppose_unique(x)
    x.whole = unwrapped(term)
    if statement.op == "bounded":
        need_bounded(x, x.expand(term))
    elif isinstance(target, Law):
        need_law(x, leading_part(x, x.expand(term)), target)
    else:
        need_vanishing(x, leading_part(x, x.expand(term - target)))
    return ("value",)


@rule
def no_large_size(k: Context, statement: Statement, guide: Guide) -> Claim:
    """Any limit follows from assumptions that cannot hold at every large n."""
    require(statement.op in LIMITS, "the statement must be a limit")
    x = Expansion(k, statement.args[1], _steady_values(k, statement, {}), guide)
    fact = _clashing(x)
    read(fact, "value", _without=frozenset(x.supposed.values()))
    return "holds", statement, {}


@rule
def _clashing(x: Expansion) -> Claim:
    """What is supposed on the way is true of large n, and is then discharged."""
    for fact in x.hypotheses:
        suppose_large(x, fact.args[0])
    need_clash(x)
    return ("value",)


def _steady_values(k: Context, statement: Statement, values: Values) -> Values:
    """The values, with a point for each free index. Neither they nor a hypothesis may be about one n alone."""
    n = statement.args[1]
    cases = (token.claim for token in k.hypotheses if isinstance(token, Supposed) and token.claim[0] != "holds")
    provided(all(_is_steady(poly, n) for claim in cases for poly in claim[1:]), "a limit in a case about one size")
    provided(not any(map(is_generic, points_of(values))), "a limit at an arbitrary index")
    kept: Values = {}
    for symbol, value in values.items():
        if symbol.kind == "index":
            provided(not varies_with(symbol, n) and n not in value.symbols, "a limit at an index that changes")
        elif not varies_with(symbol, n):
            provided(_is_steady(value, n), "a limit at a value that changes")
        if symbol.kind == "index" or symbol.over or value != declared(symbol):
            kept[symbol] = value
    for index in unbound(statement, kept):
        k.need_at_least(index.count, 1)
        kept = at_point(index, private_point(index.count, index.name), kept)
    bound = (node.args[1] for node in walk(statement, unfold=True) if node.op in BINDERS)
    provided(kept.keys().isdisjoint(bound), "a limit with an index that is both free and bound")
    return kept


def _is_steady(poly: object, n: Symbol) -> bool:
    if not isinstance(poly, Poly):
        return False
    plain = (x for x in poly.inside if x.kind in ("symbol", "size") and not x.random)
    named = [x.data[0] if x.kind == "symbol" else x.data for x in plain]
    return len(named) == len(poly.inside) and not any(n in each.symbols for each in named)


def suppose_large(x: Expansion, node: Node) -> None:
    """Of the sizes that something in it needs to be positive, those that grow."""
    for part in walk(node, unfold=True):
        if isinstance(part, Symbol) and part.kind == "index":
            x.suppose_large(part.count)
        elif family := family_of(part):
            assert isinstance(part, Term)
            for margin in family.margins(positions_of(part)):
                x.suppose_large(margin + 1)
        elif part.op == "entry":
            for (axis, origin), position in zip(part.data, part.args[1:], strict=True):
                x.suppose_large(part.args[0].shape[axis] + origin - size_of(position))
        elif part.op in ("div", "inv", "sqrt", "log", "power"):
            for factor in walk(part.args[part.op == "div"], unfold=True):
                if isinstance(factor, Term) and factor.size is not None:
                    x.suppose_large(factor.size)
