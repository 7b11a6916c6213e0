"""A theorem's instances where a matrix is a column, a row or a scalar, and the kernel's products change their form."""

from itertools import combinations

import pytest

from derive.kernel.context import Context
from derive.kernel.instances import instance
from derive.kernel.letters import declared, generic_point
from derive.kernel.polynomials import Alphabet, alphabet
from derive.refute.attack import attack
from derive.terms.nodes import Symbol
from derive.terms.sizes import ONE, place
from derive.terms.theorems import THEOREMS
from tests.kernel.bench import Bookish
from tests.kernel.meanings import statement_of

BUDGET = 4000


class Credulous(Bookish):
    """It supposes whatever it is asked."""

    def find(self, claim):
        self.facts.append(self.k._supposed(claim, object()))
        return self.facts[-1]


@pytest.fixture(autouse=True)
def new_letters():
    token = alphabet.set(Alphabet())
    yield
    alphabet.reset(token)


def _value(variable, sizes):
    if variable.kind == "index":
        return place(generic_point(variable.count.replaced(sizes)))
    if variable.size is not None:
        return variable.size.replaced(sizes)
    return declared(Symbol(variable.name, variable.kind, tuple(size.replaced(sizes) for size in variable.shape)))


@pytest.mark.parametrize("theorem", [each for each in THEOREMS if each.axes], ids=lambda theorem: theorem.name)
def test_with_sizes_of_one(theorem):
    symbols = sorted((axis.symbol for axis in theorem.axes if axis.symbol), key=str)
    for ones in (subset for count in range(len(symbols)) for subset in combinations(symbols, count + 1)):
        k = Context()
        k.search = Credulous(k, [])
        sizes = dict.fromkeys(ones, ONE)
        fact = instance(k, theorem, {each: _value(each, sizes) for each in theorem.variables.values()}, ())
        given, then = ([statement_of((each.kind, *each.args)) for each in facts] for facts in (k.search.facts, [fact]))
        found = attack(given, *then, BUDGET)
        assert not found, found.message
