"""Conditions that prose states with no formula, such as "the covariate is centred". They excuse, and never prove."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import combinations

from derive.subjects.blocks.syntax import ones
from derive.subjects.laws.syntax import Independent
from derive.subjects.moments.syntax import E
from derive.terms.nodes import Symbol, size_term
from derive.terms.operators import I
from derive.terms.sizes import ONE
from derive.terms.statements import Eq, InColumnSpace, Statement, Symmetric

Symbols = list[Symbol]
_ORDINARY = r"\b(?:OLS|ordinary least squares)\b"


def _arrays(symbols: Symbols) -> Symbols:
    return [each for each in symbols if each.kind == "constant" and each.shape[0] is not ONE]


def _constant_column(symbols: Symbols) -> Iterator[Statement]:
    yield from (InColumnSpace(ones(size_term(a.shape[0])), a) for a in _arrays(symbols) if ONE not in a.shape)


def _centred(symbols: Symbols) -> Iterator[Statement]:
    yield from (Eq(ones(size_term(a.shape[0])).T * a, 0) for a in _arrays(symbols))


def _orthonormal(symbols: Symbols) -> Iterator[Statement]:
    yield from (Eq(a.T * a, I(size_term(a.shape[1]))) for a in _arrays(symbols))


def _orthogonal(symbols: Symbols) -> Iterator[Statement]:
    yield from (Eq(a.T * b, 0) for a, b in combinations(_arrays(symbols), 2) if a.shape[0] is b.shape[0])


def _independent(symbols: Symbols) -> Iterator[Statement]:
    yield from (Independent(*pair) for pair in combinations([each for each in symbols if each.kind == "random"], 2))


def _zero_mean(symbols: Symbols) -> Iterator[Statement]:
    yield from (Eq(E(each), 0) for each in symbols if each.kind == "random")


def _symmetric(symbols: Symbols) -> Iterator[Statement]:
    yield from (Symmetric(a) for a in _arrays(symbols) if a.shape[0] is a.shape[1])


def _unweighted(symbols: Symbols) -> Iterator[Statement]:
    yield from (Eq(a, I(size_term(a.shape[0]))) for a in _arrays(symbols) if a.shape[0] is a.shape[1])


def _square(symbols: Symbols) -> Iterator[Statement]:
    yield from (Eq(*map(size_term, a.shape)) for a in _arrays(symbols) if ONE not in a.shape)


_HINTS: dict[str, Callable[[Symbols], Iterator[Statement]]] = {
    r"constant (?:regressor|column|term)|(?:column|vector) of ones": _constant_column,
    r"(?:include|contain|ha|with)s? an intercept": _constant_column,
    rf"\b(?:for|under|in|case of) (?:the )?\W?{_ORDINARY}|{_ORDINARY}\W*:": _unweighted,
    r"\bcent(?:e?re|er)(?:d|ed|ing)\b|\bdemean|standardi[sz]ed|\bsubtract\w* (?:the|its) mean": _centred,
    r"zero[- ](?:mean|expect)|(?:mean|expectation|expected value)\W+(?:of |is )?zero": _zero_mean,
    r"\bsymmetric": _symmetric,
    r"\bis square\b": _square,
    r"orthonormal": _orthonormal,
    r"(?:regressors|columns|predictors) are orthogonal|orthogonal (?:regressors|columns|design)": _orthogonal,
    r"(?:independent|uncorrelated)\W+(?:\S+\W+)?random|are (?:\w+ )?\W?(?:independent|uncorrelated)": _independent,
}


def hints_in(words: str) -> list[str]:
    return [pattern for pattern in _HINTS if re.search(pattern, words, re.I)]


def meanings(hint: str, symbols: Symbols) -> Iterator[Statement]:
    """Each thing that the hint could be saying of these symbols."""
    return _HINTS[hint](symbols)
