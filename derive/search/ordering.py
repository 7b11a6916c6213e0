"""The weights of letters, which give the order of terms: heavy terms are rewritten in lighter ones."""

from derive.kernel.polynomials import Letter, alphabet, term_order
from derive.terms.sizes import SCALAR

HEAVY = 1 << 60  # a matrix letter outweighs any product of plain numbers


def weight(letter: Letter) -> int:
    age = len(alphabet.get().letters)
    light = (1 << 16) + age
    if letter.kind == "trace":
        return sum(part.weight for part in letter.data)
    if letter.kind == "root":
        return max(term_order(key)[0] for key in letter.args[0].terms) // 2 + light
    if letter.shape == SCALAR and (
        letter.kind == "inverse" or not (letter.args or letter.random or letter.kind == "probe")
    ):
        return light
    return HEAVY + (age << 30) + (HEAVY >> 4 if letter.kind == "symbol" and letter.random else 0)
