"""The Kronecker product and vec, on an instance."""

from derive.refute.evaluate import linear, polynomial
from derive.refute.instances import reading
from derive.refute.numbers import matrices

polynomial("kron", matrices.kron)
linear("vec", lambda a: [[x] for x in matrices.entries(matrices.transpose(a))])
reading.WITH_TRAIT["kron"] = reading.Reading.give_to_factors
