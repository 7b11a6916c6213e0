"""Decompositions on an instance, and matrices that are built from their spectrum."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import repeat
from random import Random

from derive.refute.evaluate import CHOICES, Degree, Environment, OperatorValue
from derive.refute.forms import declared
from derive.refute.instances import reading
from derive.refute.instances.proposals import Proposer
from derive.refute.logic import Undefined, Unknown, require
from derive.refute.numbers import matrices, scalars
from derive.refute.numbers.ring import DUAL, SURD, Matrix, level
from derive.refute.numbers.signs import nonzero, zero
from derive.refute.risks import anywhere
from derive.subjects.spectra import numerics
from derive.subjects.spectra.syntax import decomposition, svd
from derive.terms.nodes import Symbol, Term, walk
from derive.terms.operators import I
from derive.terms.statements import Eq, Statement


def _plain(matrix: Matrix) -> Matrix:
    return [[scalars.primal(x) for x in row] for row in matrix]


def _symmetric(term: Term, env: Environment) -> Matrix:
    matrix = env.value(term.args[0])
    require(matrices.is_symmetric(_plain(matrix)), "{} is not symmetric")
    return matrix


def _tall(term: Term, env: Environment) -> Matrix:
    matrix = env.value(term.args[0])
    require(len(matrix) >= len(matrix[0]), "{} has more columns than rows")
    return matrix


def _at_rest(matrix: Matrix) -> Matrix:
    if any(level(x) >= DUAL and zero(scalars.primal(x.slope)) is False for x in matrices.entries(matrix)):
        raise Undefined("its vectors are a choice, which has no derivative as {} moves")
    return _plain(matrix)


def _starts(purpose: str, matrix: Matrix, size: int, env: Environment) -> Iterator[Matrix]:
    """The bases from which vectors are chosen. They depend only on the instance's choice and the matrix's value."""
    if env.choice % 4 in (0, 2):
        yield from repeat(matrices.scale(matrices.identity(size), -1 if env.choice % 4 else 1))
    if any(level(x) > SURD for x in matrices.entries(matrix)):
        raise Unknown  # such a number can be written in several ways
    spelling = [
        [sorted((r, str(c)) for r, c in x.parts.items()) if level(x) else str(x) for x in row] for row in matrix
    ]
    rng = Random(f"{purpose} {env.choice} {spelling}")
    while True:
        yield Proposer(rng, "corner").orthonormal(size, size)


def _eigenvalues(term: Term, env: Environment) -> Matrix:
    return [[x] for x in numerics.eigenvalues(_symmetric(term, env))]


def _eigenvectors(term: Term, env: Environment) -> Matrix:
    matrix = _at_rest(_symmetric(term, env))
    return matrices.transpose(numerics.eigenvectors(matrix, _starts("eigenvectors", matrix, len(matrix), env)))


def _singular_values(term: Term, env: Environment) -> Matrix:
    matrix = _tall(term, env)
    if len(matrix[0]) == 1:
        return [[scalars.length(matrices.entries(matrix))]]
    return [[scalars.root(x)] for x in numerics.eigenvalues(matrices.gram(matrix))]


def _right_vectors(term: Term, env: Environment) -> Matrix:
    matrix = _at_rest(_tall(term, env))
    starts = _starts("right vectors", matrix, len(matrix[0]), env)
    return matrices.transpose(numerics.eigenvectors(matrices.gram(matrix), starts))


def _left_vectors(term: Term, env: Environment) -> Matrix:
    matrix = _at_rest(_tall(term, env))
    lengths, right = (_plain(each) for each in env.all_values(svd(term.args[0])[1:]))
    if not all(zero(x) or nonzero(x) for (x,) in lengths):
        raise Unknown
    images = zip(matrices.transpose(matrices.product(matrix, right)), lengths, strict=True)
    found = [matrices.scale([image], scalars.reciprocal(x))[0] for image, (x,) in images if not zero(x)]
    if missing := len(lengths) - len(found):
        rest = matrices.off_span(matrices.identity(len(matrix)), matrix)
        found += numerics.orthonormal_basis(rest, missing, next(_starts("left vectors", matrix, len(matrix), env)))
    return matrices.transpose(found)


def _slopes(term: Term, env: Environment) -> Matrix:
    """It is left unknown where a value is tied or 0, or where the change is not symmetric."""
    spectrum, change, _ = term.args
    left, column, right, rate = env.all_values([*decomposition(spectrum), change])
    values = matrices.entries(column)
    smooth = matrices.is_symmetric(rate) if spectrum.op == "eigenvalues" else nonzero(values[-1])
    if not smooth or len(numerics.tied(values)) < len(values):
        raise Unknown
    rates = matrices.product(matrices.transpose(left), matrices.product(rate, right))
    return [[row[k]] for k, row in enumerate(rates)]


def _ties(matrix: Term) -> list[Statement]:
    """Equations that make all its values equal."""
    if matrix.indices:
        return []
    return [Eq(matrix, 0), Eq(matrix if matrix.shape[0] is matrix.shape[1] else matrix.T * matrix, I(matrix.shape[1]))]


def _built_from_spectrum(
    notes: reading.Reading, symbol: Symbol, symmetric: bool, env: Environment, draw: Proposer
) -> Iterator[tuple[Symbol, Matrix]]:
    """QΛQ' or UΛV', with values from a short list, so that they are often tied, or shared with another matrix."""
    rows, columns = env.shape(symbol)
    if not 1 <= columns <= rows or draw.chance(0.2):
        return
    about = (each.statement for each in notes.constraints if symbol in each.constants)
    stated = [part.data for statement in about for part in walk(statement) if part.op == "number"]
    usual = [1, 2, 4, *draw.landmarks, *([] if "definite" in notes.traits[symbol] else [0, 1, -1])]
    rng = Random(env.choice) if env.choice % 2 else draw.rng
    pool = stated if stated and draw.chance(0.5) else rng.sample(usual, rng.choice((1, 2, 2, 3, 3)))
    middle = matrices.diagonal(rng.choices(pool, k=columns))
    left = matrices.identity(rows) if symmetric and draw.chance(0.4) else draw.orthonormal(rows, columns)
    right = left if symmetric else draw.orthonormal(columns, columns)
    yield symbol, matrices.product(matrices.product(left, middle), matrices.transpose(right))


def _note_decomposition(notes: reading.Reading, term: Term) -> None:
    if symbol := declared(term.args[0]):
        notes.joint_proposals.append(partial(_built_from_spectrum, notes, symbol, term.op.startswith("eigen")))


def _declare(name: str, value: Callable[[Term, Environment], Matrix]) -> None:
    symmetric = name.startswith("eigen")
    OperatorValue(
        name=name,
        value=value,
        degree=Degree.OTHER,
        may_not_exist=anywhere,
        corners=_ties,
        needs="symmetric" if symmetric else None,
        slow_on_unknowns=True,
    )
    reading.MENTIONED[name] = _note_decomposition
    if name.endswith("vectors"):
        CHOICES.add(name)


_declare("eigenvalues", _eigenvalues)
_declare("eigenvectors", _eigenvectors)
_declare("left_vectors", _left_vectors)
_declare("singular_values", _singular_values)
_declare("right_vectors", _right_vectors)
OperatorValue(name="spectral_slopes", value=_slopes, degree=Degree.OTHER, may_not_exist=anywhere)
