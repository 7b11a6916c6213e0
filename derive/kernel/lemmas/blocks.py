"""Selectors, which place blocks and pick entries, and Kronecker products."""

from derive.kernel.context import Context, Unproved
from derive.kernel.facts import Claim, lemma
from derive.kernel.letters import kron, ones, others, selector, sized, trace, unit, vec
from derive.kernel.polynomials import Letter, Poly, added, identity, require
from derive.terms.sizes import ONE, Size


def stretch(k: Context, letter: Letter) -> tuple[Size, Size, Size]:
    """The axis, offset and width of a selector that lies within its axis."""
    require(letter.kind == "selector" and letter is letter.base, "the letter must be a selector")
    if not k.fits(letter.shape[0], letter.data, letter.shape[1]):
        raise Unproved("a subscript that may be out of range")
    return letter.shape[0], letter.data, letter.shape[1]


@lemma
def selectors_meet(k: Context, left: Letter, right: Letter) -> Claim:
    """J'K = 0 if the selectors are disjoint, and is a selector if K lies within J."""
    (_, start, width), (_, offset, part) = stretch(k, left), stretch(k, right)
    product = left.T.poly * right.poly
    if k.fits(width, offset - start, part):
        return "zero", product - selector(width, offset - start, part)
    if not (k.at_least(offset - start - width) or k.at_least(start - offset - part)):
        if width is not ONE or part is not ONE:
            raise Unproved("selectors that may overlap")
        k.need("injective", sized(start - offset))
    return "zero", product


@lemma
def selectors_compose(k: Context, outer: Letter, inner: Letter) -> Claim:
    """A selector of a selector is a selector."""
    (size, start, _), (_, offset, part) = stretch(k, outer), stretch(k, inner)
    return "zero", outer.poly * inner.poly - selector(size, start + offset, part)


@lemma
def selected_ones(k: Context, letter: Letter) -> Claim:
    """Part of a column of ones is a column of ones."""
    size, _, width = stretch(k, letter)
    return "zero", letter.T.poly * ones(size) - ones(width)


@lemma
def count_of_ones(k: Context, size: Size) -> Claim:
    """1'1 = n."""
    k.need_at_least(size, 1)
    return "zero", ones(size).T * ones(size) - sized(size)


@lemma
def partition(k: Context, size: Size, widths: list[Size]) -> Claim:
    """Σ JJ' = I over the selectors of a partition."""
    k.need_equal(sized(size), sized(sum(widths, Size.of(0))))
    offset, parts = Size.of(0), []
    for width in widths:
        k.need_at_least(width, 1)
        part = selector(size, offset, width)
        parts.append(part * part.T)
        offset += width
    return "zero", added((size, size), parts) - identity(size)


@lemma
def deleted_row(k: Context, size: Size, position: Size, which: int) -> Claim:
    """If D is the identity without column i, then DD' = I − eᵢeᵢ', D'D = I, D'eᵢ = 0 and D'1 = 1."""
    k.need_at_least(size, 2)
    k.need_at_least(position, 1)
    k.need_at_least(size - position)
    rest, column = others(size, position), unit(size, position)
    return "zero", [
        rest * rest.T + column * column.T - identity(size),
        rest.T * rest - identity(size - 1),
        rest.T * column,
        rest.T * ones(size) - ones(size - 1),
    ][which]


@lemma
def mixed_product(a: Poly, b: Poly, c: Poly, d: Poly) -> Claim:
    """(A ⊗ B)(C ⊗ D) = AC ⊗ BD."""
    require(a.shape[1] is c.shape[0] and b.shape[1] is d.shape[0], "both products must exist")
    return "zero", kron(a, b) * kron(c, d) - kron(a * c, b * d)


@lemma
def kron_of_selector(k: Context, letter: Letter, left: Poly, right: Poly) -> Claim:
    """JA ⊗ B = K(A ⊗ B), where the selector K is J with each place widened to the rows of B."""
    size, offset, width = stretch(k, letter)
    require(width is left.shape[0], "the product JA must exist")
    rows = right.shape[0]
    return "zero", kron(letter.poly * left, right) - selector(size * rows, offset * rows, width * rows) * kron(
        left, right
    )


@lemma
def vec_of_product(a: Poly, b: Poly, x: Poly) -> Claim:
    """(A ⊗ B) vec X = vec BXA'."""
    require(x.shape == (b.shape[1], a.shape[1]), "the product BXA' must exist")
    return "zero", kron(a, b) * vec(x) - vec(b * x * a.T)


@lemma
def vec_inner_product(left: Poly, right: Poly) -> Claim:
    """(vec A)' vec B = tr A'B."""
    return "zero", vec(left).T * vec(right) - trace(left.T * right)
