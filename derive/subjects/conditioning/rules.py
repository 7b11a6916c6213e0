"""Conditional moments."""

from collections.abc import Iterator

from derive.kernel.context import Unproved, Values, provided
from derive.kernel.facts import Claim
from derive.kernel.letters import KINDS, LetterKind, made
from derive.kernel.lowering import CLAIM_RULES, VALUE_RULES, Lowering, shape_of
from derive.kernel.polynomials import Poly
from derive.terms.nodes import Term
from derive.terms.statements import Statement

_MOMENTS = ("mean_given", "var_given", "cov_given")


def _as_letter(lowering: Lowering, term: Term, values: Values) -> Poly:
    provided(not values, "a conditional moment at other values")
    args = [lowering.value(arg, values) for arg in term.args]
    provided(all(x.has_moments for arg in args[: term.data] for x in arg.letters), f"the existence of {term}")
    return made(term.op, shape_of(term, values), *args, data=term.data).poly


def _no_rule(lowering: Lowering, statement: Statement, values: Values) -> Iterator[Claim]:
    raise Unproved(str(statement))


KINDS.update(dict.fromkeys(_MOMENTS, LetterKind("function", bounded=False, rebuild=None)))
VALUE_RULES.update(dict.fromkeys(_MOMENTS, _as_letter))
CLAIM_RULES.update(dict.fromkeys(("conditional", "independent_given", "has_moments"), _no_rule))
