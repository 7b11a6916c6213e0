"""What a declared name says about how it prints."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

_SMALL = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma sigma tau"
_NAMES = [*_SMALL.split(), "upsilon", "phi", "chi", "psi", "omega"]
_VARIANTS = {"varepsilon": "ε", "varphi": "φ", "vartheta": "ϑ", "varrho": "ϱ", "ell": "ℓ", "lamda": "λ"}
_LETTERS = {name: chr(ord("α") + number) for number, name in enumerate(_NAMES)}
_LETTERS |= {name.capitalize(): letter.upper() for name, letter in _LETTERS.items() if name != "varsigma"}
_NAME_OF = {letter: name for name, letter in (_VARIANTS | _LETTERS).items()}
_SMALL_LETTERS = re.compile("[ᵢ-ᵪₐ-ₜⱼ]+")  # xᵢ is x_i, and not xi

GREEK = _LETTERS | _VARIANTS
LATIN_TWINS = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}


class Spelling(NamedTuple):
    base: str
    accents: tuple[str, ...]
    subscripts: tuple[str, ...]


@lru_cache(maxsize=1024)
def spelling(name: str) -> Spelling:
    """`beta_hat_1` is the base `beta` with one accent and one subscript. `β` is spelt `beta`."""
    typed = unicodedata.normalize("NFKC", _SMALL_LETTERS.sub(r"_\g<0>", name))
    base, *rest = (_NAME_OF.get(part, part) for part in typed.split("_") if part)
    return Spelling(base, tuple(p for p in rest if p in ACCENTS), tuple(p for p in rest if p not in ACCENTS))
