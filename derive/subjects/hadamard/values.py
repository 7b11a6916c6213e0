"""The entrywise product, on an instance."""

from math import prod

from derive.refute.evaluate import polynomial
from derive.refute.numbers import matrices

polynomial("hadamard", lambda a, b: matrices.entrywise(prod, [a, b]))
