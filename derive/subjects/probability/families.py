"""A theorem that holds for each of several families of laws."""

from collections.abc import Callable, Sequence

from derive.subjects.densities.formulas import DISCRETE
from derive.terms.statements import Law, Statement
from derive.terms.theorems import THEOREMS, Theorem, fixed, sizes

a, b = fixed("a b")
m = sizes("m")
# Each law with its parameters as variables. The χ² law is here twice: central, and not.
GENERAL_LAWS = (
    *(Law(family, (a,)) for family in ("t", "chi2", "exponential", "poisson", "bernoulli")),
    *(Law(family, (a, b)) for family in ("normal", "chi2", "f", "gamma", "beta", "uniform")),
    Law("binomial", (m, b)),
)
CONTINUOUS_LAWS = tuple(law for law in GENERAL_LAWS if law.op not in DISCRETE)
DISCRETE_LAWS = tuple(law for law in GENERAL_LAWS if law.op in DISCRETE)
FOR_EACH_LAW: list["ForEachLaw"] = []


class ForEachLaw:
    """`THEOREMS` has it for the first of the laws. For any other it is written out when it is needed."""

    def __init__(
        self, name: str, laws: Sequence[Law], statement: Callable[[Law], tuple[Sequence[Statement], Statement]]
    ) -> None:
        self.name, self.statement = name, statement
        self.laws = {(law.op, len(law.args)): law for law in laws}
        self.listed = self._theorem(laws[0])
        self._written = {laws[0]: self.listed}
        FOR_EACH_LAW.append(self)

    def _theorem(self, law: Law) -> Theorem:
        given, then = self.statement(law)
        return Theorem(self.name, given=given, then=then)

    def of(self, law: Law) -> Theorem:
        if law not in self._written:
            self._written[law] = self._theorem(law)
            THEOREMS.remove(self._written[law])
        return self._written[law]
