"""Conditioning first, and averaging the condition out again."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from derive.narrate.definitions import names_in
from derive.narrate.forms import Word
from derive.narrate.moments import MEANS, changed_moments, covariance, given_in, mean_of, varies
from derive.narrate.moves import Move
from derive.subjects.moments.syntax import E
from derive.terms.nodes import Node, Term, walk
from derive.terms.registry import CONDITIONAL


def iterate_means(term: Term) -> Iterator[Move]:
    def outer(mean: Term) -> Term | None:
        inner = mean.args[0]
        is_nested = inner.op == "mean_given" and set(given_in(mean)) <= set(given_in(inner))
        return mean_of(inner.args[0], given_in(mean)) if is_nested else None

    return changed_moments(term, MEANS, outer, "iterated means")


def _by_parts(given: Word, plain: bool, moment: Term) -> Term | None:
    moving = [varies(arg, given) for arg in moment.args]
    if not any(moving) or plain == any(name.random for name in names_in(moment)):
        return None
    means = [mean_of(arg, given) if moves else arg for arg, moves in zip(moment.args, moving, strict=True)]
    if moment.op == "mean":
        return E(means[0])
    between = covariance(means[0], means[-1])
    return E(covariance(moment.args[0], moment.args[-1], given)) + between if all(moving) else between


def fields(statements: Iterable[Node]) -> list[Word]:
    """Whatever they condition on."""
    moments = (node for each in statements for node in walk(each, unfold=True) if node.op in CONDITIONAL)
    return list(dict.fromkeys(map(given_in, moments)))  # type: ignore[arg-type]


def condition_first(known: Sequence[Word], term: Term, *, plain: bool) -> Iterator[Move]:
    """Moments that are `plain` have no random name to write out first."""
    for given in known:
        yield from changed_moments(term, ("mean",), partial(_by_parts, given, plain), "iterated means")
        yield from changed_moments(term, ("var", "cov"), partial(_by_parts, given, plain), "the law of total variance")
