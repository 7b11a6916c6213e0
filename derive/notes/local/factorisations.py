"""What the name of a factorisation says of its factors: in "the SVD X = UDV′", U′U = I, V′V = I and D is diagonal."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from derive.notes.local.expressions import Expr


class _Factorisation(NamedTuple):
    named: re.Pattern[str]
    form: str  # a letter for each factor, with its transpose
    usual: tuple[str, ...]  # the letters by which it is known again, once the notes have named it
    properties: tuple[str, ...]  # of the factors, in turn


_KNOWN = (
    _Factorisation(
        re.compile(r"\bSVD\b|[Ss]ingular.[Vv]alue"), "abc'", ("U", "V"), ("orthonormal", "symmetric", "orthonormal")
    ),
    _Factorisation(
        re.compile(r"(?:eigen\w*|spectral).?(?:decomp|theorem)|diagonali[sz]", re.I),
        "aba'",
        (),
        ("orthonormal", "symmetric"),
    ),
    _Factorisation(re.compile(r"\bQR\b"), "ab", ("Q", "R"), ("orthonormal",)),
)


@lru_cache(maxsize=4096)
def _named_in(words: str) -> list[_Factorisation]:
    return [each for each in _KNOWN if each.named.search(words)]


class Factorisations:
    def __init__(self) -> None:
        self._named: set[_Factorisation] = set()

    def hear(self, words: str) -> None:
        self._named.update(_named_in(words))

    def properties(self, product: Expr, sentence: str) -> list[tuple[Expr, str]]:
        """Of the factors of a product that a matrix is set equal to, in this sentence."""
        factors = [each.args[0] if each.op == "transpose" else each for each in product.factors]
        if len(factors) > 3 or not all(each.op == "name" and each.letter[:1].isupper() for each in factors):
            return []
        keys = [each.key for each in factors]
        form = "".join(
            "abc"[keys.index(key)] + "'" * (each.op == "transpose")
            for key, each in zip(keys, product.factors, strict=True)
        )
        for known in (each for each in _KNOWN if each.form == form):
            is_usual = known in self._named and known.usual == (factors[0].letter, factors[-1].letter)
            if is_usual or known.named.search(sentence):
                return list(zip(factors, known.properties, strict=False))
        return []
