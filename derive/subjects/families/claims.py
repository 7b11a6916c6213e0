"""Showing that terms are a sample, and what a statement about members says in other statements."""

from contextlib import suppress

from derive.kernel.context import Context, Unproved, Values, provided
from derive.kernel.facts import Claim, Fact, read, rule
from derive.kernel.letters import declared_family, generic_point, made
from derive.kernel.lowering import Lowering, points_of, size_of, value
from derive.kernel.polynomials import Poly, identity, require, sized
from derive.kernel.statements import PROOF_RULES, at_point, existence, show, unbound
from derive.subjects.blocks.rules import ones
from derive.subjects.families.samples import statement_of, where_equal
from derive.subjects.laws.claims import cells, normal_sample
from derive.subjects.laws.samples import SAMPLES, groups_of, running_indices
from derive.subjects.laws.syntax import Normal
from derive.subjects.moments.syntax import Cov, E, Var
from derive.subjects.sums.indicators import delta
from derive.subjects.sums.syntax import diag, dots
from derive.terms.families import family_of, has_members, variant
from derive.terms.nodes import Node, Symbol, Term, number, size_term, unwrapped, walk
from derive.terms.operators import tr
from derive.terms.registry import BINDERS
from derive.terms.reindexing import Reindexing, covers_family
from derive.terms.sizes import ONE, SCALAR, Size, place
from derive.terms.statements import All, Eq, Ne, Statement, where
from derive.terms.substitute import Substitution


def _show_sample(k: Context, sample: Statement, values: Values) -> None:
    groups = groups_of(sample)
    provided(len(groups) == 1 and values.keys().isdisjoint(sample.indices), "this form of independence")
    is_column = len(groups[0]) == 1 and groups[0][0].shape[1] is ONE and running_indices(sample) == sample.indices
    if is_column and not has_members(sample):
        with suppress(Unproved):
            return _show_normal(k, sample, values)
    lowering, there, first, points = Lowering(k, None), values, dict(values), []
    for index in sample.indices:
        k.need_at_least(count := index.count.replaced(there), 1)
        point = generic_point(count, points_of(there))
        there, first[index] = at_point(index, point, there), size_of(index.low, first)
        points += [sized(place(point))] * (index in running_indices(sample))
    general = tuple(poly for term in groups[0] for poly in cells(lowering, term, there))
    if any(poly.random for poly in general):
        k.need("across", tuple(points), general)
    if sample.op == "iid":
        show(k, Statement("dist", sample.args), values)
    elif sample.op == "identical":
        start = tuple(poly for term in groups[0] for poly in cells(lowering, term, first))
        if start != general:
            k.need("alike", general, start)
    return None


def _show_normal(k: Context, sample: Statement, values: Values) -> None:
    """As the law of one long column."""
    entry = sample.args[0]
    provided((entry.is_scalar and len(sample.indices) == 1) or sample.op != "mutual", "this form of independence")
    model = entry if sample.op == "mutual" else _first(sample)(entry)
    law = sample.args[1] if sample.op == "iid" else Normal(E(model), Var(model))
    provided(law.op == "normal", "this form of IID")
    show(k, normal_sample(k, Statement("dist", (entry, law))), values)


def _first(sample: Statement) -> Reindexing:
    first: dict[Symbol, Term] = {}
    for index in sample.indices:
        first[index] = Reindexing(first)(index.low)
    return Reindexing(first)


PROOF_RULES.update(dict.fromkeys(SAMPLES, _show_sample))


@rule
def moments_of_draws(k: Context, known: Fact) -> Claim:
    """Independent columns are uncorrelated, and those with one law have one mean and one variance."""
    sample, values = statement_of(known), known.args[1]
    (group, *more), (index, *others) = groups_of(sample), running_indices(sample)
    provided(not more and not others and all(cell.shape[1] is ONE for cell in group), "columns, over one index")
    provided(not index.count.indices, "a range that differs by group")
    k.need_at_least(index.count, 1)
    other = variant(index, index.low, index.high, primes=1)
    provided(other not in sample.symbols, "such an index")
    pairs = [(u, v) for u in group for v in group]
    parts = [where(Eq(Cov(u, Reindexing({index: other})(v)), 0), Ne(index, other)) for u, v in pairs]
    if not has_members(sample) and len(group) == 1 and group[0].is_scalar:
        parts = [Eq(Var(dots(group[0], index)), diag(dots(Var(group[0]), index)))]
    if sample.op == "identical":
        moments = [*map(E, group), *(Cov(u, v) for u, v in pairs)]
        parts = [*(Eq(moment, _first(sample)(moment)) for moment in moments), *parts]
    read(existence(k, All(*(Eq(Var(cell), Var(cell)) for cell in group)), values), "value")
    return "holds", All(*parts), values


@rule
def normal_entries(k: Context, sample: Fact, known: Fact) -> Claim:
    """Independent numbers, each with a normal law of its own, make a normal column."""
    mutual, (statement, values) = statement_of(sample), read(known, "holds")
    provided(statement.op == "dist" and not values and not sample.args[1], "a law of every entry")
    (entry, law), indices = statement.args, statement.indices
    provided(mutual.op == "mutual" and mutual.args == (entry, *indices) and len(indices) == 1, "the same entries")
    provided(entry.is_scalar and law.op == "normal" and mutual.data == (1,), "normal numbers")
    return "holds", normal_sample(k, statement), values


def _column(known: Fact) -> tuple[Term, Symbol, Term]:
    """The general entry of a sample of numbers with one law, its index, and the first entry."""
    sample = statement_of(known)
    (entry, *more), (index, *others) = sample.args[: 1 if sample.op == "iid" else None], sample.indices
    provided(
        sample.op in ("identical", "iid") and entry.is_scalar and not more and not others, "numbers, over one index"
    )
    return entry, index, _first(sample)(entry)


@rule
def moment_of_column(k: Context, known: Fact, order: int) -> Claim:
    """A column of independent numbers with one law has the mean μ1 and the variance σ²I."""
    entry, index, one = _column(known)
    values = known.args[1]
    moment, pattern = (E, ones(index.count)) if order == 1 else (Var, identity(index.count))
    whole, first = (value(k, moment(term), values) for term in (dots(entry, index), one))
    # The name keeps the moment of the first entry from being rewritten by the very equation that it is in.
    return "zero", whole - made("name", SCALAR, first).poly * pattern


@rule
def forms_of_column(k: Context, known: Fact, first: Poly, second: Poly | None = None) -> Claim:
    """For such a column less its mean, E(u′Au u) and E(a′u uu′) have μ₃ alone, and E(u′Au u′Bu) has μ₄ and σ⁴."""
    entry, index, one = _column(known)
    second, is_quartic = (first, False) if second is None else (second, True)
    shape = (index.count, index.count if is_quartic or first.shape[1] is not ONE else ONE)
    provided(first.shape == second.shape == shape and not known.args[1], "weights of another shape")
    left, right = Symbol("A", "constant", shape), Symbol("B", "constant", shape)
    u = dots(entry, index) - E(dots(entry, index))
    second_moment, third, fourth = (E((one - E(one)) ** order) for order in (2, 3, 4))
    if is_quartic:
        normal = second_moment**2 * (tr(left) * tr(right) + tr(left * right) + tr(left * right.T))
        excess = (fourth - 3 * second_moment**2) * (_diagonal(left).T * _diagonal(right))
        gap = E((u.T * left * u) * (u.T * right * u)) - normal - excess
    elif shape[1] is ONE:
        gap = E((left.T * u) * (u * u.T)) - third * diag(left)
    else:
        gap = E((u.T * left * u) * u) - third * _diagonal(left)
    # Random weights are refused here: a mean has no value at a random point.
    return "zero", value(k, gap, {left: first, right: second})


def _diagonal(matrix: Term) -> Term:
    index = Symbol("d", "index", bounds=(number(1), size_term(matrix.shape[0])))
    return dots(Term("entry", (matrix, index, index), ((0, 1), (1, 1))), index)


@rule
def unless_equal(k: Context, known: Fact, positions: dict[Symbol, Size]) -> Claim:
    """If P = 0 wherever a ≠ b, then P = δ(a − b) P, in which a can be put for b."""
    statement, values = read(known, "holds")
    require(statement.op == "where" and set(positions) == set(unbound(statement, values)), "a value for each index")
    plain, test = statement.args
    provided(plain.op == "eq" and test.op == "ne", "such a condition")
    values = {**values, **positions}
    for index, position in positions.items():
        k.need_at_least(position - size_of(index.low, values))
        k.need_at_least(size_of(index.high, values) - position)
    gap = size_of(test.args[0], values) - size_of(test.args[1], values)
    provided(gap.number is None, "indices that may differ")
    poly = value(k, plain.args[0] - plain.args[1], values)
    return "zero", poly - delta(k, gap) * where_equal(k, poly, [gap])


def stacked_family(term: Term) -> Symbol | None:
    """The family of which the term holds every member, and nothing else."""
    indices: list[Term] = []
    while (term := unwrapped(term)).op in ("stack", "stacked", "block_diagonal", "transpose", "vec"):
        indices += term.args[1:]
        term = term.args[0]
    return (
        family_of(term)
        if covers_family(term) and {*indices} == {*term.indices} and len({*indices}) == len(indices)
        else None
    )


@rule
def whole_families(k: Context, known: Fact) -> Claim:
    """What is independent of a stack of all the members of a family is independent of that family."""
    statement, values = read(known, "holds")
    require(statement.op == "independent", "the statement must be one of independence")
    provided(not statement.indices, "a statement with no free index")

    def listed(term: Term) -> tuple[Poly, ...]:
        if unwrapped(term).op == "block":
            return tuple(poly for cell in unwrapped(term).args for poly in listed(cell))
        family = stacked_family(term)
        if family is None or family in values or not family.random:
            return cells(Lowering(k, known), term, values)
        return (declared_family(family, has_moments=not k.may_lack_moments(family)).poly,)

    return "independent", *map(listed, statement.args)


class _ToGeneral(Substitution):
    """Puts members for others, and refuses any other random symbol."""

    def __init__(self, members: dict[Term, Term]) -> None:
        super().__init__({})
        self.members = members

    def other(self, symbol: Symbol) -> Term:
        provided(symbol.kind != "random", "a statement about other random symbols")
        return super().other(symbol)

    def _above(self, node: Node) -> Node:
        return self.members[node] if node in self.members else super()._above(node)


@rule
def at_every_draw(k: Context, sample: Fact, known: Fact) -> Claim:
    """What is true of the first draw of a sample with one law is true of each."""
    listed, (statement, values) = statement_of(sample), read(known, "holds")
    group = groups_of(listed)[0]
    provided(listed.op != "mutual" and not values and not sample.args[1], "draws with one law")
    provided(not statement.indices and statement.op not in PROOF_RULES, "a plain statement")
    provided(all(index.count.at_least(1) for index in listed.indices), "a range that is not empty")
    members = {_first(listed)(cell): cell for cell in map(unwrapped, group) if family_of(cell)}
    binders = {node.args[1] for node in walk(statement, unfold=True) if node.op in BINDERS}
    provided(binders.isdisjoint(listed.indices), "a statement that binds the sample's index")
    return "holds", _ToGeneral(members)(statement), values
