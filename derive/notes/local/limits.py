"""The limit of a continuous function of terms whose limits the notes have stated: Slutsky's theorem."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence

from derive.notes.local.expressions import SAMPLE_SIZES, Expr, joined, name, number
from derive.notes.local.facts import Fact
from derive.notes.syntax.spellings import GREEK

_CONTINUOUS = ("add", "neg", "mul", "dot", "div", "inv", "transpose", "sqrt", "power", "apply", "norm", "bars")
_CONSTANT = ("number", "identity")
_NOISE = ("epsilon", "eta", "nu", "xi")
Known = tuple[Fact, Expr]  # a statement whose left side is a limit


class Limits:
    def __init__(self, goal: Expr, stated: Sequence[Known]) -> None:
        """`stated` has the latest first."""
        self._stated = {_form(each.args[0].args[0].factors): (fact, each) for fact, each in reversed(stated)}
        self._in_goal = {_form(part.args[0].factors): part for part in goal.parts if part.op == "limit"}
        self._fixed = frozenset[str]().union(*(side.keys for side in goal.args if "limit" not in side.ops))
        self.used: list[Fact] = []
        self.laws: list[tuple[Fact, Expr]] = []  # of the letters that stand for limits in distribution

    def worked_out(self, limit: Expr) -> Expr | None:
        self._in_goal.pop(own := _form(limit.args[0].factors))
        found = self._of(limit.args[0])
        self._in_goal[own] = limit
        return found

    def _of(self, term: Expr) -> Expr | None:
        if found := self._known(term.factors):
            return found
        if term.op in _CONSTANT or (term.op == "name" and self._is_fixed(term)):
            return term
        if term.op == "call" and term.args[0].key in ("o_{p}", "o_{P}") and term.args[-1].text == "1":
            return number(0)
        if term.op == "mul":
            return next((joined("mul", each) for each in self._of_factors(term.args)), None)
        if term.op not in _CONTINUOUS or term.text == "rank":
            return None
        limits = list(map(self._of, term.args))
        return None if None in limits else term.with_args(list(filter(None, limits)))

    def _of_factors(self, factors: tuple[Expr, ...]) -> Iterator[list[Expr]]:
        """Several of them in a row may be one term, as in (1/n) X′X."""
        if not factors:
            yield []
        for cut in range(len(factors), 0, -1):
            if first := self._known(factors[:cut]) if cut > 1 else self._of(factors[0]):
                yield from ([first, *rest] for rest in self._of_factors(factors[cut:]))
                return

    def _known(self, factors: Sequence[Expr]) -> Expr | None:
        form = _form(factors)
        if form not in self._stated:
            return self._in_goal.get(form)
        fact, statement = self._stated[form]
        if statement.op != "dist":
            self.used.append(fact)
            return statement.args[1]
        letter = name(f"limit of line {fact.line}, {list(self._stated).index(form)}")
        self.laws.append((fact, statement.with_arg(0, letter)))
        return letter

    def _is_fixed(self, letter: Expr) -> bool:
        """A parameter, or a letter that the limit is given in terms of."""
        parameter = letter.text in GREEK and letter.text not in _NOISE
        return (
            (parameter or letter.key in self._fixed)
            and SAMPLE_SIZES.isdisjoint(letter.letters)
            and ":" not in letter.text
        )


def _form(factors: Sequence[Expr]) -> Hashable:
    """The same for (1/n) X′X, X′X/n and n⁻¹ X′X."""
    kept: list[str] = []
    divisors: list[str] = []
    for factor in factors:
        is_scaled = factor.op in ("div", "inv") and bool(factor.args[-1].keys) and factor.args[-1].keys <= SAMPLE_SIZES
        above = [each for arg in factor.args[:-1] for each in arg.factors] if is_scaled else [factor]
        kept += [each.key for each in above if each.text != "1"]
        divisors += [factor.args[-1].key] if is_scaled else []
    return tuple(kept), tuple(divisors)
