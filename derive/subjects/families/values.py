"""Members, stacks and samples, on an instance."""

from collections.abc import Iterator, Sequence
from functools import partial

from derive.refute.chance.copies import same_law
from derive.refute.chance.independence import independent
from derive.refute.evaluate import Degree, Environment, OperatorValue
from derive.refute.instances.members import SPREADS, Spreading
from derive.refute.judge import Conditions, Failure, PredicateValue, Verdict, cases, together
from derive.refute.logic import Undefined, each
from derive.refute.numbers import matrices
from derive.refute.numbers.ring import Matrix, Scalar
from derive.refute.risks import anywhere, if_it_may_be_empty, never
from derive.subjects.blocks.syntax import block
from derive.subjects.kronecker.syntax import vec
from derive.subjects.laws.samples import Group, groups_of, indices_of, running_indices
from derive.subjects.laws.syntax import Independent
from derive.subjects.moments.syntax import E, Var
from derive.subjects.sums.values import over_index
from derive.terms.families import Element, Family, family_of, may_be_out_of_range
from derive.terms.nodes import Node, Symbol, Term, walk
from derive.terms.statements import Eq, Statement


def _member(term: Term, env: Environment) -> Matrix:
    family = term.args[0]
    assert isinstance(family, Family)
    layout, element = env.layout(family), family.element(tuple(map(env.number, term.args[1:])))
    if element not in layout.places:
        raise Undefined(f"there is no {element}")
    return layout.member(env.value(family), element)


def _defined_at(term: Term, env: Environment) -> Matrix:
    position, low, high = map(env.number, term.args[1:])
    if not low <= position <= high:
        raise Undefined(f"{position} is outside the range {low} to {high}")
    return env.value(term.args[0])


def _at_member(term: Term, env: Environment) -> Matrix:
    step, first, second = term.args
    env.value(first)
    env.value(second)
    is_same = list(map(env.number, first.args[1:])) == list(map(env.number, second.args[1:]))
    return env.value(step) if is_same else matrices.filled(*env.shape(term))


def value_for(symbol: Symbol, term: Term, env: Environment) -> Matrix:
    """What the symbol is to stand for. For a family, the term is its general member."""
    if not isinstance(symbol, Family):
        return env.value(term)
    return [[x] for place in _places(symbol.running, env) for x in matrices.entries(place.value(term))] or [[1]]


def _blocks(term: Term, env: Environment) -> list[Matrix]:
    if parts := over_index(term, env):
        return parts
    raise Undefined("its index has no values")


def _stacked(term: Term, env: Environment) -> Matrix:
    return [row for part in _blocks(term, env) for row in part]


def _block_diagonal(term: Term, env: Environment) -> Matrix:
    parts = _blocks(term, env)
    width, before, rows = sum(len(part[0]) for part in parts), 0, []
    for part in parts:
        rows += [[0] * before + row + [0] * (width - before - len(row)) for row in part]
        before += len(part[0])
    return rows


OperatorValue(name="member", value=_member, degree=Degree.LINEAR, may_not_exist=lambda x, _: may_be_out_of_range(x))
OperatorValue(name="at_member", value=_at_member, degree=Degree.LINEAR, may_not_exist=never)
OperatorValue(name="defined_at", value=_defined_at, degree=Degree.LINEAR, may_not_exist=anywhere)
OperatorValue(name="stacked", value=_stacked, degree=Degree.LINEAR, may_not_exist=if_it_may_be_empty)
OperatorValue(name="block_diagonal", value=_block_diagonal, degree=Degree.LINEAR, may_not_exist=if_it_may_be_empty)


# Samples


def _places(indices: Sequence[Symbol], env: Environment) -> Iterator[Environment]:
    if not indices:
        yield env
    for position in env.range(indices[0]) if indices else ():
        yield from _places(indices[1:], env.at(indices[0], position))


def _settings(sample: Statement, env: Environment) -> Iterator[Environment]:
    """One for each value of the indices that it does not run over."""
    return _places([index for index in sample.indices if index not in running_indices(sample)], env)


def _draws(sample: Statement, env: Environment) -> list[tuple[Group, Environment]]:
    """The lists that it says are independent."""
    return [(group, place) for group in groups_of(sample) for place in _places(indices_of(sample, group), env)]


def _entries(group: Group, place: Environment) -> list[Scalar]:
    return [x for value in place.all_values(group) for x in matrices.entries(value)]


def _are_independent(sample: Statement, env: Environment, rows: list[list[Scalar]]) -> Verdict:
    answer = independent(rows)
    return Failure(sample, env, lambda: "they are not independent") if answer is False else answer


def _mutual(sample: Statement, env: Environment, conditions: Conditions) -> Verdict:
    def at(there: Environment) -> Verdict:
        return _are_independent(sample, there, [_entries(*draw) for draw in _draws(sample, there)])

    return None if conditions else together(partial(at, there) for there in _settings(sample, env))


def _identical(sample: Statement, env: Environment, conditions: Conditions) -> Verdict:
    places = {tuple(place.whole[i] for i in sample.indices): place for place in cases(sample, env, conditions)}
    rows = [_entries(sample.args, place) for place in places.values()]
    alike = each(same_law(rows[0], row) for row in rows[1:])
    if alike is False:
        return Failure(sample, env, lambda: "their laws differ")
    found = _are_independent(sample, env, rows)
    return found if isinstance(found, Failure) else alike and found


PredicateValue(name="mutual", judge=_mutual)
PredicateValue(name="identical", judge=lambda *args: together([partial(_identical, *args)]))


# Finding instances


def _columns(sample: Statement, spreading: Spreading, env: Environment) -> list[Term]:
    rows = ([spreading.at(cell, place) for cell in group] for group, place in _draws(sample, env))
    return [block([[vec(cell)] for cell in row]) if row[1:] or row[0].shape[1].number != 1 else row[0] for row in rows]


def _spread_independence(sample: Statement, spreading: Spreading) -> Iterator[Statement]:
    for there in _settings(sample, spreading.env):
        if len(columns := _columns(sample, spreading, there)) > 1:
            yield Independent(*columns)


def _spread_with_law(sample: Statement, spreading: Spreading) -> Iterator[Statement]:
    yield from spreading.spread(Statement("dist", sample.args))
    yield from _spread_independence(sample, spreading)


def _spread_identical(sample: Statement, spreading: Spreading) -> Iterator[Statement]:
    """Copies of one list, if only random members vary in it. Otherwise their first two moments are made to agree."""
    members = list(dict.fromkeys(node for node in walk(sample, unfold=True) if family_of(node) and node.random))
    if _varies_only_in(sample, members):
        rows = [tuple(spreading.at(member, place) for member in members) for place in cases(sample, spreading.env)]
        elements = [element for row in rows for element in row]
        if rows and all(isinstance(each, Element) for each in elements) and len({*elements}) == len(elements):
            spreading.samples.append(rows)  # type: ignore[arg-type]
            return
    yield from _spread_independence(sample, spreading)
    columns = _columns(sample, spreading, spreading.env)
    yield from (Eq(moment(other), moment(columns[0])) for other in columns[1:] for moment in (E, Var))


def _varies_only_in(sample: Statement, members: list[Node]) -> bool:
    def is_plain(node: Node) -> bool:
        if node in members:
            return set(node.indices) <= set(sample.indices)
        if isinstance(node, Symbol):
            return is_plain(node.body) if node.kind == "defined" else not node.random and node not in sample.indices
        return all(map(is_plain, node.args)) and (node.op != "apply" or is_plain(node.data.body))

    return bool(members) and is_plain(sample)


SPREADS.update(iid=_spread_with_law, mutual=_spread_independence, identical=_spread_identical)
