"""What `Dist`, `IID` and `Independent` say of polynomials."""

from collections.abc import Iterator

from derive.kernel.context import Context, Values, provided
from derive.kernel.facts import Claim, Fact, read, rule
from derive.kernel.lowering import CLAIM_RULES, Lowering
from derive.kernel.polynomials import Poly, constant, require
from derive.kernel.statements import existence
from derive.subjects.blocks.syntax import ones
from derive.subjects.kronecker.syntax import kron, vec
from derive.subjects.laws.syntax import ChiSquared, Dist, Normal
from derive.subjects.moments.syntax import Cov, E, Var
from derive.subjects.sums.syntax import Sum, diag, dots
from derive.terms.families import has_members
from derive.terms.nodes import Term, size_term, unwrapped
from derive.terms.operators import I
from derive.terms.registry import LAWS
from derive.terms.statements import All, Eq, Law, Statement


def cells(lowering: Lowering, term: Term, values: Values) -> tuple[Poly, ...]:
    term = unwrapped(term)
    if term.op not in ("block", "vec"):
        return (lowering.value(term, values),)
    return tuple(poly for cell in term.args for poly in cells(lowering, cell, values))


def _independent(lowering: Lowering, statement: Statement, values: Values) -> Iterator[Claim]:
    yield "independent", *(cells(lowering, arg, values) for arg in statement.args)


def _dist(lowering: Lowering, statement: Statement, values: Values) -> Iterator[Claim]:
    return law_claims(lowering, statement.args[0], statement.args[1], values)


def law_claims(
    lowering: Lowering, term: Term, law: Law, values: Values, given: list[Term] | None = None
) -> Iterator[Claim]:
    """With `given`, the moments are conditional, and the caller must read the claim about the law so too."""
    poly, *parameters = (lowering.value(arg, values) for arg in (term, *law.args))
    conditions = LAWS[law.op].exists(*law.args)
    # A variance and a noncentrality are in range by their nature, so only what is granted says more.
    shown = {"normal": 0, "chi2": 1}.get(law.op) if lowering.grant is None else None
    for condition in conditions[:shown]:
        yield from lowering.claims(condition, values)
    if law.op == "normal":
        yield "gaussian", *cells(lowering, term, values)
        yield "zero", lowering.ungranted().value(E(term, given=given) - law.args[0], values)
        yield "zero", lowering.ungranted().value(Var(term, given=given) - law.args[1], values)
    else:
        yield law.op, poly, *parameters, *[constant(0)] * (law.op == "chi2" and len(parameters) == 1)


def normal_sample(k: Context, statement: Statement) -> Statement:
    """The same as a law of one long column."""
    entry, (mean, variance) = statement.args[0], statement.args[1].args
    for index in statement.indices:
        k.need_at_least(index.count, 1)
        count = size_term(index.count)
        if entry.is_scalar:
            entry, mean, variance = dots(entry, index), dots(mean, index), diag(dots(variance, index))
        else:
            entry, mean, variance = vec(dots(entry, columns=index)), kron(ones(count), mean), kron(I(count), variance)
    return Dist(entry, Normal(mean, variance))


CLAIM_RULES.update(dist=_dist, independent=_independent)


@rule
def sample(k: Context, known: Fact) -> Claim:
    """Independent normal terms make a normal column. Other scalars with variances are uncorrelated, and χ²s add up."""
    statement, values = read(known, "holds")
    require(statement.op == "iid", "the statement must be about a sample")
    (entry, law), (index, *more) = statement.args, statement.indices
    parts = [Dist(entry, law)]
    is_column = not has_members(statement)  # the rules for families take their members one at a time
    if law.op == "normal" and is_column:
        return "holds", All(*parts * (not entry.is_scalar), normal_sample(k, statement)), values
    if (
        is_column
        and not more
        and k.at_least(index.count, 1)
        and LAWS[law.op].has_all_moments
        and not k.may_lack_moments(entry)
    ):
        parts.append(Eq(Var(dots(entry, index)), diag(dots(Var(entry), index))))
    if not more and law.op == "chi2" and k.at_least(index.count, 1):
        parts.append(Dist(Sum(entry, index), ChiSquared(*(Sum(arg, index) for arg in law.args))))
    return "holds", All(*parts), values


@rule
def uncorrelated(k: Context, known: Fact) -> Claim:
    """Independent columns that have variances are uncorrelated, at the same values of their indices."""
    statement, values = read(known, "holds")
    plain = statement.args[0] if statement.op == "where" else statement
    provided(plain.op == "independent" and len(plain.args) == 2 and not Cov(*plain.args).fault, "two columns")
    pair = Eq(Cov(*plain.args), 0)
    read(existence(k, pair, values), "value")
    return "holds", pair if plain is statement else statement.with_args((pair, statement.args[1])), values
