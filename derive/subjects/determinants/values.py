"""The determinant and the adjugate, on an instance."""

from derive.refute import risks
from derive.refute.evaluate import polynomial
from derive.refute.numbers import matrices
from derive.subjects.determinants.syntax import det
from derive.terms.statements import Eq

polynomial(
    "det",
    lambda a: [[matrices.determinant(a)]],
    slow_on_unknowns=True,
    on_data=lambda term, env: [[env.low_rank(term.args[0]).determinant()]],
)
polynomial("adjugate", lambda a: matrices.characteristic(a)[-1][1], slow_on_unknowns=True)
risks.SINGULARITIES["determinants"] = lambda matrix: [Eq(det(matrix), 0)]
