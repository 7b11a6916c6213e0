"""Instances of lemmas that may bear on a stubborn goal, chosen by the letters in it."""

from __future__ import annotations

from collections.abc import Container, Iterator
from itertools import chain, combinations, permutations
from typing import TYPE_CHECKING

from derive.kernel.facts import Fact
from derive.kernel.lemmas import entries, order, scalars
from derive.kernel.letters import exponential, inverse, is_generic, logarithm, place
from derive.kernel.moments import mean
from derive.kernel.polynomials import Letter, Poly, constant, identity
from derive.search import determinants, ranks
from derive.search.gram import vanishes
from derive.search.learning import learn_blocks
from derive.search.partitions import partition
from derive.search.writing import values_of
from derive.search.zeros import is_unit
from derive.terms.registry import MOMENTS
from derive.terms.sizes import ONE, SCALAR

if TYPE_CHECKING:
    from derive.search.knowledge import Knowledge

MAX_PAIRED = 5
MAX_RECENT = 200
_TANGENTS = (("exp", exponential, scalars.tangent_to_exp, 0), ("log", logarithm, scalars.tangent_to_log, 1))


def add_for(s: Knowledge, poly: Poly, done: set[object]) -> None:
    letters = [letter for letter in sorted(poly.inside) if letter not in done]
    done.update(letters)
    by_kind = {kind: [x for x in letters if x.kind == kind] for kind in ("det", "rank", "log", "exp", "covariance")}
    found = chain(
        _monotone(s, by_kind),
        chain.from_iterable(determinants.hints(s, letter) for letter in by_kind["det"]),
        ranks.hints(s, by_kind["rank"], poly),
        _sums(s, poly, letters),
        _from_order(s, letters),
    )
    with s.at_effort(3), s.share(0.5):
        for fact in found:
            if fact is not None and fact.kind == "zero":
                s.add(fact)
            else:
                s.record(fact)
        for letter in letters:
            if letter.kind in ("symbol", "symmetric") and letter.poly in s.injectives and letter.poly.is_square:
                s.study(inverse(letter.poly))
        if "moments" not in done and any(letter.kind in ("mean", "covariance") for letter in letters):
            done.add("moments")
            joint_moments(s, _written_randoms(s))


def _monotone(s: Knowledge, by_kind: dict[str, list[Letter]]) -> Iterator[Fact | None]:
    for kind, function, lemma, anchor in _TANGENTS:
        written = _written(s, (kind,), frozenset(by_kind[kind])) if by_kind[kind] else []
        points = [*dict.fromkeys([*written, *(letter.args[0] for letter in by_kind[kind])])][: 2 * MAX_PAIRED]
        values = {a: s.reduced(function(a)) for a in [*points, constant(anchor)]} if points else {}
        for a, b in permutations(values, 2):
            # Each of a pair's letters must be the goal's, or cancel.
            own = {letter for letter in (values[a] - values[b]).letters if letter.kind == kind}
            if not own or not own.issubset(by_kind[kind]):
                continue
            with s.at_effort(0):
                fact = s.attempt(lemma, s.k, a, b)
                size = s.find(("definite", b)) if fact and kind == "log" else None
            yield order.times(order.sign_of_inverse(size), fact) if size and fact else fact
    matrices = [letter.args[0] for letter in by_kind["det"]]
    written = _written(s, ("det",), frozenset(by_kind["det"])) if matrices else []
    matrices = [*dict.fromkeys(written + matrices)][:MAX_PAIRED]
    for a, b in permutations([*matrices, *dict.fromkeys(identity(poly.shape[0]) for poly in matrices)], 2):
        lemmas = [order.monotone_determinant] + [scalars.tangent_to_log_det] * bool(by_kind["log"])
        with s.at_effort(2):
            facts = [s.attempt(lemma, s.k, a, b) for lemma in lemmas if a.shape == b.shape]
        yield from facts


def _from_order(s: Knowledge, letters: list[Letter]) -> Iterator[Fact | None]:
    """What a known order of two squares says of their roots, and of two projections, that the larger absorbs."""
    projections = [
        x.poly for x in letters if x.T is x and x.shape != SCALAR and not s.reduced(x.poly * x.poly - x.poly)
    ]
    for known in [
        poly for poly in s.signs if len(poly.terms) == 2 and not poly.is_scalar and poly.letters <= set(letters)
    ]:
        top, bottom = sorted(known.summands(), key=lambda term: min(term.terms.values()) < 0)
        if all(len(word) == 2 and word[0] is word[1] for _, word in known.terms):
            yield s.attempt(order.monotone_root, s.k, top, -bottom)
    for larger, smaller in permutations(projections[:MAX_PAIRED], 2):
        if larger.shape == smaller.shape and larger - smaller in s.signs:
            yield s.find(("zero", larger * smaller - smaller))


def _symbols(poly: Poly) -> set[Letter]:
    return {letter for letter in poly.inside if letter.kind == "symbol"}


def _sums(s: Knowledge, poly: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    """Each sum in the one form that taking it outside gives, and each term beside a δ at its diagonal."""
    for sign in [fact for fact, _ in s.signs.values() if fact.poly.points and _symbols(fact.poly) <= poly.inside]:
        for point in (
            sorted(filter(is_generic, sign.poly.points), key=lambda point: point.serial) if _symbols(sign.poly) else ()
        ):
            yield s.attempt(entries.term_below_sum, s.k, sign, point)
    for atom in (letter for letter in letters if letter.kind == "trace"):
        for inner in (x for x in atom.data if x.kind in ("diagonal", "sum")):
            yield s.attempt(entries.sum_outside, s.k, atom.poly, inner.base)
    for term in poly.summands():
        ((mono, word),) = term.terms
        for inner in (x for x in word if x.kind in ("diagonal", "sum")):
            yield s.attempt(entries.sum_outside, s.k, Poly(poly.shape, {((), word): 1}), inner.base)
        for j, atom in enumerate(mono):
            if atom.kind == "trace" and len(atom.data) == 2 and all(map(is_unit, atom.data)):
                first, last = sorted(atom.data, key=lambda x: max((p.serial for p in x.points), default=-1))
                for point in (p for p in last.points if last.data + 1 is place(p)):
                    rest = Poly(poly.shape, {(mono[:j] + mono[j + 1 :], word): 1})
                    yield s.attempt(entries.kronecker_delta, s.k, rest, point, first.data + 1)


def _written(s: Knowledge, ops: Container[str], about: frozenset[Letter] | None = None) -> list[Poly]:
    """The arguments that these operators were lately written with, latest first."""
    found: list[Poly] = []
    for poly, origins in list(s.origins.items())[:-MAX_RECENT:-1]:
        for term, values in origins if about is None or not about.isdisjoint(poly.inside) else ():
            found += (values_of(s, list(term.args), values) or []) if term.op in ops else []
    return found


def _written_randoms(s: Knowledge) -> list[Poly]:
    sources = [letter.poly for letter in s.studied if letter in letter.random]
    return [poly for poly in dict.fromkeys(_written(s, MOMENTS) + sources) if poly.random]


def joint_moments(s: Knowledge, randoms: list[Poly]) -> None:
    """The joint variance of two random columns is semidefinite, and so are its Schur complements."""
    one = order.evident(constant(1))
    means = {poly: centre for poly in randoms[:MAX_PAIRED] if (centre := s.attempt(mean, s.k, poly)) is not None}

    def second_moment(column: Poly) -> Fact | None:
        return s.attempt(order.monotone_mean, s.k, order.sandwich(one, s.reduced(column).T))

    columns = [poly for poly in means if poly.shape[1] is ONE]
    for poly in columns:
        s.record(second_moment(poly - means[poly]))
    for left, right in combinations(columns, 2):
        if (stack := partition(s, [left.shape[0], right.shape[0]])) is None:
            continue
        first, second = stack.pieces
        for centred in (1, 0)[: 1 + (left.is_scalar and right.is_scalar)]:
            joint = second_moment(first * (left - means[left] * centred) + second * (right - means[right] * centred))
            if joint is None:
                continue
            learn_blocks(s, joint)
            for piece in (piece for piece in stack.pieces if not s.reduced(piece.T * joint.poly * piece)):
                s.add(vanishes(s, joint, piece))
            if first.shape == second.shape:
                s.record(order.cauchy_schwarz(joint, first, second))
                s.record(order.sandwich(joint, first + second))
                s.record(order.sandwich(joint, first - second))
