"""Taking the members of a family as the rows of one matrix, to which all that is known of matrices then applies."""

from collections.abc import Iterator
from itertools import product

from derive.kernel.facts import Fact
from derive.kernel.polynomials import Letter, Poly, identity, monomial
from derive.kernel.rules import SIGNS
from derive.search.base import Search
from derive.search.escalation import Goal, try_again, with_completion, with_hints
from derive.search.groebner.equations import is_moment
from derive.search.hooks import LAST_RESORT, NEW_LETTER, STATEMENT
from derive.search.inference import by
from derive.search.state import Part
from derive.subjects.blocks.rules import unit_at
from derive.subjects.families.claims import stacked_family
from derive.subjects.families.members import is_member
from derive.subjects.families.rules import member_of_column
from derive.subjects.families.sampling import known_samples
from derive.subjects.order.theorems import cauchy_schwarz
from derive.subjects.sums.totals import total
from derive.terms.nodes import Symbol, unwrapped
from derive.terms.registry import MOMENTS
from derive.terms.sizes import ONE


class Columns(Part):
    def __init__(self) -> None:
        self.families: set[Symbol] = set()


@NEW_LETTER("symbol", turn=60)
def _as_row(s: Search, letter: Letter) -> None:
    if is_member(letter) and letter.data[0] in s.own(Columns).families:
        s.define(letter, s.attempt(member_of_column, s.k, letter))


def _take_as_rows(s: Search, families: set[Symbol]) -> None:
    s.own(Columns).families |= families
    for rule in [rule for rule in s.basis.rules if rule.head.kind == "name"]:
        if any(is_member(letter) and letter.data[0] in families for letter in rule.head.inside):
            s.basis.rules.remove(rule)  # it would turn the matrix back into its rows
            s.basis.rules.changed()
    for letter in [x for x in s.basis.introduced if is_member(x) and x.data[0] in families]:
        _as_row(s, letter)


@STATEMENT("dist", "eq")
def _law_of_stack(s: Search, known: Fact) -> None:
    """What is assumed of the law of a whole column is best used through that column."""
    statement = known.args[0]
    if s.known.keeping or not any(symbol.over and symbol.random for symbol in statement.symbols):
        return
    moments = [side for side in map(unwrapped, statement.args) if side.op in MOMENTS]
    terms = statement.args[:1] if statement.op == "dist" else [side.args[0] for side in moments]
    families = {family for term in terms if (family := stacked_family(term)) and family.shape == (ONE, ONE)}
    _take_as_rows(s, families.difference(*(sample.args[0].symbols for sample in known_samples(s))))


@LAST_RESORT(turn=5)
def _as_matrices(s: Search, goal: Goal) -> Fact | None:
    families = {letter.data[0] for letter in goal.about if is_member(letter)}
    if goal.claim[0] not in ("zero", "injective", *SIGNS) or not families or any(map(is_moment, goal.about)):
        return None
    known = [fact for fact, _ in s.known.signs.values()] + [rule.fact for rule in s.basis.rules if rule.owner is None]
    sums = {
        x
        for x in s.basis.introduced
        if x.kind == "sum" and any(is_member(y) and y.data[0] in families for y in x.inside)
    }
    known = [fact for fact in known if not sums.isdisjoint(fact.poly.letters)]
    if not known and (goal.claim[0] == "zero" or sums.isdisjoint(goal.about)):
        return None
    work = s.scratch()
    # An equation is a rule, which would reduce its own new form to nothing.
    for rule in [rule for rule in work.basis.rules if rule.fact in known]:
        work.basis.rules.remove(rule)
    work.basis.rules.changed()
    _take_as_rows(work, families)
    for fact in known:
        work.learn(work.reduced_fact(fact))
    return try_again(work, goal.claim) or with_hints(work, goal) or with_completion(work, goal)


_MOST_FACTORS = 4


def _columns_behind(s: Search, letter: Letter) -> Iterator[tuple[Poly, Poly]]:
    """The ways to write a sum of scalars as the inner product of two columns."""
    point, (((mono, word), _), *_) = letter.data, letter.args[0].terms.items()
    if word or len(mono) > _MOST_FACTORS:
        return
    for chosen in product((True, False), repeat=len(mono) - 1):
        sides = (tuple(x for x, at in zip(mono, (True, *chosen), strict=True) if at is side) for side in (True, False))
        left, right = (total(s.k, point, unit_at(point) * monomial(side)) for side in sides)
        yield left, right


@LAST_RESORT(turn=4)
def _squared_sums(s: Search, goal: Goal) -> Fact | None:
    """Cauchy–Schwarz, for a sum that the goal squares."""
    if goal.claim[0] not in SIGNS or not goal.claim[1].is_scalar or not any(map(is_member, goal.about)):
        return None
    squared = {x for mono, _ in goal.polys[0].terms for x in mono if x.kind == "sum" and mono.count(x) > 1}
    if not squared:
        return None
    work = s.scratch()
    for letter in sorted(squared)[:2]:
        for left, right in dict.fromkeys(_columns_behind(work, letter)):
            if sign := work.find(("semidefinite", identity(left.shape[0])), 0):
                work.learn(work.reduced_fact(by(cauchy_schwarz, sign, U=left, V=right)))
    return try_again(work, goal.claim)
