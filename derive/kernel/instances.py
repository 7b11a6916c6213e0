"""The one rule that uses a theorem."""

from collections.abc import Sequence
from typing import Any, cast

from derive.kernel.context import Context, Values, provided
from derive.kernel.facts import Claim, Fact, _take_as_positive, cite, read, rule
from derive.kernel.lowering import FUNCTIONS, Lowering
from derive.kernel.polynomials import Poly, require
from derive.terms.nodes import Symbol, Term
from derive.terms.sizes import Size
from derive.terms.statements import Statement
from derive.terms.theorems import Theorem


class _Stated(Lowering):
    """The terms of a theorem, which it says exist. They are simplified only where it brackets them."""

    def value(self, term: Term, values: Values) -> Poly:
        if type(bound := values.get(term)) is Poly:  # type: ignore[call-overload]
            return bound
        if term.op == "bracket":
            return self.k.tidy(self.value(term.args[0], values))
        if function := FUNCTIONS.get(term.op):
            return function(*[self.value(arg, values) for arg in term.args])
        return self.computed(term, values)

    def meet(self, condition: Statement, values: Values) -> None:
        pass

    def need(self, *claim: Any) -> None:
        pass


def with_sizes(values: Values) -> Values | None:
    """The values, with the sizes that their shapes give; None if the shapes do not fit the variables."""
    found, compound = dict(values), []
    for variable, value in values.items():
        if variable.kind == "defined":
            above, below = cast(tuple[Symbol, Symbol], variable.body.args)
            found[above], found[below] = value, Size.of(0)
        for axis in (0, 1) if type(value) is Poly else ():
            declared, size = variable.shape[axis], value.shape[axis]
            if declared.symbol is None:
                compound.append((declared, size))
            elif found.setdefault(declared.symbol, size) is not size:
                return None
    for declared, size in compound:
        if declared is not size and declared.replaced(found) is not size:
            return None
    return found


@rule
def instance(k: Context, theorem: Theorem, chosen: Values, premises: Sequence[Fact]) -> Claim:
    """A theorem holds at any values of its variables that meet its hypotheses."""
    values = with_sizes(chosen)
    require(values is not None, "the values must have the shapes of the variables")
    assert values is not None
    for variable in theorem.variables.values():
        _need_in_range(k, theorem, variable, values, chosen)
    for axis in theorem.axes:
        # Asking here would start a search inside each step of another, so it waits until the fact is used.
        if (size := axis.replaced(values)).symbol is None and not size.at_least(1):
            _take_as_positive(size)
    stated = _Stated(k, None)
    for hypothesis in theorem.given:
        for claim in stated.claims(hypothesis, values):
            _need(k, claim, premises)
    cite(theorem.name)
    if theorem.shows_mean:
        mean, value = theorem.then.args
        return "mean", stated.value(mean.args[0], values), stated.value(value, values)
    *_, conclusion = stated.claims(theorem.then, values)
    return conclusion


def _need_in_range(k: Context, theorem: Theorem, variable: Any, values: Values, chosen: Values) -> None:
    value = values.get(variable)
    require(type(value) is (Poly if variable.size is None else Size), "each variable must have a value of its kind")
    assert value is not None
    if variable.kind == "constant" and theorem.is_about_laws:
        provided(not value.random, "a random term where a fixed one is needed")
    if variable.kind == "index" or (variable.kind == "size" and variable in chosen):
        k.need_at_least(value, 1)
    if variable.kind == "index":
        k.need_at_least(variable.count.replaced(values) - value)


def _need(k: Context, claim: Claim, premises: Sequence[Fact]) -> None:
    kind, args = claim[0], claim[1:]
    kinds = (kind, "definite") if kind == "semidefinite" else (kind,)
    for premise in premises:
        if premise.kind in kinds and premise.args == args:
            read(premise, *kinds)
            return
    if kind != "zero" or args[0]:
        k.need(*claim)
