"""The letters `kron` and `vec`."""

from derive.kernel.context import Context
from derive.kernel.facts import Claim, identity_rule, rule
from derive.kernel.letters import KINDS, LetterKind, made, of_arguments
from derive.kernel.lowering import FUNCTIONS
from derive.kernel.polynomials import Letter, Poly, added, identity, monomial, spelled
from derive.subjects.blocks.rules import ones, selector, stretch
from derive.subjects.moments.rules import MEAN_RULES, mean
from derive.terms.sizes import ONE, Shape, Size


def kron(left: Poly, right: Poly) -> Poly:
    shape = (left.shape[0] * right.shape[0], left.shape[1] * right.shape[1])
    return added(
        shape,
        (a * b * kronecker_identities(u, v, shape) for a, u in left.scaled_words() for b, v in right.scaled_words()),
    )


def kron_sides(letter: Letter) -> tuple[Poly, Poly]:
    left, right = letter.args
    return (left, right) if letter is letter.base else (left.T, right.T)


@identity_rule
def kronecker_identities(left: Poly, right: Poly, shape: Shape) -> Poly:
    """⊗ is bilinear and associative; (A ⊗ B)' = A' ⊗ B', u ⊗ v' = uv', I ⊗ I = I and 1 ⊗ 1 = 1."""
    if left.is_scalar or right.is_scalar or left.shape[1] is right.shape[0] is ONE:
        return left * right
    if left.shape[0] is right.shape[1] is ONE:
        return right * left
    if left.number == right.number == 1:
        return identity(shape[0])
    if left == ones(left.shape[0]) and right == ones(right.shape[0]):
        return ones(shape[0])
    if ones(left.shape[1]) == left.T and ones(right.shape[1]) == right.T:
        return ones(shape[1]).T
    if left.letter and left.letter.kind == "kron":
        first, second = kron_sides(left.letter)
        return kron(first, kron(second, right))
    if (left.T.sort_key, right.T.sort_key) < (left.sort_key, right.sort_key):
        return made("kron", shape[::-1], left.T, right.T).T.poly
    return made("kron", shape, left, right, symmetric=(left, right) == (left.T, right.T)).poly


@identity_rule
def vec(poly: Poly) -> Poly:
    """vec is linear, leaves a column as it is, and takes uv' to v ⊗ u."""
    rows, columns = poly.shape
    if ONE in poly.shape:
        return poly if columns is ONE else poly.T

    def stacked(word: tuple[Letter, ...]) -> Poly:
        cut = next((k for k, letter in enumerate(word) if letter.shape[0] is ONE), None)
        if cut is not None:
            return kron(spelled(word[cut:], ONE).T, spelled(word[:cut], ONE))
        return made("vec", (rows * columns, ONE), spelled(word, rows)).poly

    return added((rows * columns, ONE), (monomial(mono, c) * stacked(word) for (mono, word), c in poly.terms.items()))


@identity_rule
def mean_of_kron(k: Context, letter: Letter) -> Poly | None:
    """E(u ⊗ v) = vec E(vu'), and E(U ⊗ V) = E(U) ⊗ E(V) if either is constant or the two are independent."""
    first, second = kron_sides(letter)
    sources = [tuple(source.poly for source in sorted(side.random)) for side in (first, second)]
    if not all(sources) or (first.random.isdisjoint(second.random) and k.ask("independent", *sources)):
        return kron(mean(k, first), mean(k, second))
    return vec(mean(k, second * first.T)) if letter.shape[1] is ONE else None


KINDS["kron"] = LetterKind("function", True, of_arguments(kron))
KINDS["vec"] = LetterKind("function", True, of_arguments(vec))
FUNCTIONS.update(kron=kron, vec=vec)
MEAN_RULES["kron"] = mean_of_kron


@rule
def widened_selector(k: Context, letter: Letter, times: Size) -> Claim:
    """J ⊗ I is the selector J with each of its places widened."""
    size, offset, width = stretch(k, letter)
    k.need_at_least(times, 1)
    return "zero", kron(letter.poly, identity(times)) - selector(size * times, offset * times, width * times)
