"""The letter `root`: the semidefinite root, or 0 if there is none."""

from derive.kernel.facts import Claim, identity_rule, rule
from derive.kernel.letters import KINDS, LetterKind, inverse, made, of_arguments
from derive.kernel.lowering import FUNCTIONS, VALUE_RULES
from derive.kernel.polynomials import Letter, Poly, require
from derive.subjects.roots.syntax import sqrt, squared_norm


def root(poly: Poly) -> Poly:
    require(poly.is_square, "a root needs a square matrix")
    return poly if poly.number in (0, 1) else made("root", poly.shape, poly, symmetric=True).poly


@identity_rule
def inverse_of_root(letter: Letter) -> Poly:
    """(√A)⁺ = √A A⁺."""
    return letter.poly * inverse(letter.args[0])


KINDS["root"] = LetterKind("function", True, of_arguments(root), inverse_of_root)
FUNCTIONS["sqrt"] = root
VALUE_RULES["norm"] = lambda lowering, term, values: lowering.value(sqrt(squared_norm(term.args[0])), values)


@rule
def root_is_semidefinite(letter: Letter) -> Claim:
    """√A ⪰ 0."""
    require(letter.kind == "root", "the letter must be a root")
    return "semidefinite", letter.poly
