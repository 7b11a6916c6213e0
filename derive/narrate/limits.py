"""The textbook's argument for a limit: the averages, the central limit theorem, and the first order of the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from derive.subjects.limits.growth import is_long, varies_with
from derive.subjects.limits.outline import Outline
from derive.subjects.limits.splitting import Splitter, TooLong
from derive.subjects.limits.syntax import Converges
from derive.subjects.roots.syntax import sqrt
from derive.terms.nodes import Symbol, Term, is_zero, unwrapped, walk
from derive.terms.registry import MOMENTS
from derive.terms.statements import Law, Statement
from derive.terms.substitute import substitute

Line = tuple[Statement, tuple[Any, ...]]
LARGE_NUMBERS, CENTRAL_LIMIT = ("law of large numbers",), ("central limit theorem",)
CHEBYSHEV, MAPPING = ("Chebyshev's inequality",), ("continuous mapping",)
SLUTSKY, FIRST_ORDER = ("Slutsky's lemma",), ("expand to first order",)
WITH_ESTIMATE = ("multiply out, and take the limit of each average",)


@dataclass
class Narrator:
    n: Symbol
    outline: Callable[[Term, bool], Outline | None]  # with whether to multiply sums out
    polished: Callable[[Term], Term]

    def lines(self, limit: Statement) -> list[Line]:
        """Each is a suggestion, to be checked. The last is the limit itself."""
        term, target = limit.args[0], limit.args[-1]
        whole = self.outline(term, True) or self.outline(term, False)
        lines = list(self._parts(term))
        is_law = isinstance(target, Law) or limit.op == "bounded"
        if whole is not None and whole.sums and is_law:
            lines += self._first_order(term, whole)
        own = next((why for line, why in lines if unwrapped(line.args[0]) is unwrapped(term)), None)
        lines = [line for line in lines if unwrapped(line[0].args[0]) is not unwrapped(term)]
        known = [piece for each in (whole.known if whole else ()) for piece in (",", each)]
        return [*dict(lines).items(), (limit, own or (*(SLUTSKY if is_law else MAPPING), *known))]

    def target(self, found: Term | Law) -> Term | Law:
        return (
            found.with_args(tuple(map(self.polished, found.args))) if isinstance(found, Law) else self.polished(found)
        )

    def _limit(self, term: Term, why: Callable[[Outline], tuple[Any, ...]]) -> Iterator[Line]:
        if (found := self.outline(term, False)) and found.targets and why(found):
            yield Converges(term, self.target(found.targets[0]), self.n), why(found)

    def _parts(self, term: Term) -> Iterator[Line]:
        """The limit of each average in it, innermost first."""
        inner, n = unwrapped(term), self.n
        if not varies_with(inner, n) or inner.op in MOMENTS:
            return
        if inner.op != "sum" and not any(is_long(arg, n) for arg in inner.args):
            yield from (line for arg in inner.args if isinstance(arg, Term) for line in self._parts(arg))
        elif estimates := list(dict.fromkeys(self._estimates(inner))):
            for estimate in estimates:
                yield from self._parts(estimate)
                yield from self._limit(estimate, lambda _: MAPPING)
            yield from self._limit(inner / n, lambda _: WITH_ESTIMATE) if inner.op == "sum" else self._split(inner)
        else:
            yield from self._split(inner)

    def _estimates(self, term: Term) -> Iterator[Term]:
        """The random terms in a sum that are the same in every summand, and change with n."""
        for arg in unwrapped(term).args:
            if isinstance(arg, Term) and arg.random and varies_with(arg, self.n):
                yield from self._estimates(arg) if arg.indices or is_long(arg, self.n) else [arg]

    def _split(self, atom: Term) -> Iterator[Line]:
        split = atom
        with suppress(TooLong):
            split = Splitter(self.n).split(atom)
        for part in walk(split):
            is_product = part.op == "mul" and not is_long(part, self.n) and is_long(part.args[0], self.n)
            if (part.op == "sum" or is_product) and part.random and not part.indices:
                assert isinstance(part, Term)
                yield from self._limit(part / self.n, lambda found: () if found.known else self._law_of(part))  # noqa: B023

    def _law_of(self, atom: Term) -> tuple[Any, ...]:
        found = self.outline(atom / self.n, False)
        return LARGE_NUMBERS if found and found.is_sampled else CHEBYSHEV

    def _first_order(self, term: Term, whole: Outline) -> Iterator[Line]:
        scaled = {z: self._scaled(total) for z, total in whole.sums.items() if z in whole.lead.symbols}
        for each in scaled.values():
            yield from self._limit(each, lambda _: CENTRAL_LIMIT)
        linear = substitute(self.polished(whole.lead), scaled)
        if linear not in scaled.values():
            yield Converges(term - linear, 0, self.n), FIRST_ORDER
            if len(scaled) > 1 and whole.targets:
                yield Converges(linear, self.target(whole.targets[0]), self.n), CENTRAL_LIMIT

    def _scaled(self, total: Term) -> Term:
        found = self.outline(total / self.n, False)
        mean = self.polished(found.lead) if found else None
        return total / sqrt(self.n) if mean is None or is_zero(mean) else sqrt(self.n) * (total / self.n - mean)
