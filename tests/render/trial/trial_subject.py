"""A subject that the printers and the reader have never heard of: declarations, and nothing else."""

from derive import manifest
from derive.subjects.laws.syntax import all_positive, all_scalars, not_negative
from derive.terms.nodes import as_term
from derive.terms.notation import Infix, Named, Property
from derive.terms.operators import applied, polynomial
from derive.terms.registry import LawFamily, always, unchecked
from derive.terms.shapes import need_alike, scalar
from derive.terms.statements import Law, about, of_values


def operator(name, shape, notation):
    polynomial(name, shape=shape, exists=always, linear=(), derivative=None, notation=notation, sympy=None)


def public(function):
    """What a line of the manifest does."""
    setattr(manifest, function.__name__, function)
    manifest.NAMES.append(function.__name__)
    return function


def alike(left, right):
    return need_alike(left, right, "this product")


operator("star", alike, Infix("⊛", r"\circledast", also=(r"\divideontimes", "⋇")))
operator("boxed", alike, Infix("⊞", r"\boxplus"))
operator("permanent", scalar, Named("perm", also=("per", r"\mathcal{P}")))
operator("distance", scalar, Named("dist", doubt="there are many distances"))
LawFamily(
    name="lomax",
    fits=all_scalars,
    exists=all_positive,
    support=not_negative,
    has_all_moments=False,
    notation=Named("Lomax", also=("Lx",)),
)
of_values("stochastic", unchecked, Property("is doubly stochastic", also=("is bistochastic",)), closed=True)
of_values("simplex", unchecked, Property("lies in the simplex"), closed=True)


@public
def star(left, right):
    return applied("star", left, right)


@public
def boxed(left, right):
    return applied("boxed", left, right)


@public
def permanent(matrix):
    return applied("permanent", matrix)


@public
def distance(left, right):
    return applied("distance", left, right)


@public
def Lomax(shape, scale):
    return Law("lomax", (as_term(shape), as_term(scale)))


@public
def Stochastic(matrix):
    return about("stochastic", matrix)


@public
def InSimplex(column):
    return about("simplex", column)
