"""SymPy tells a number from a 1×1 matrix, and we do not."""

from typing import Any

import sympy


def as_number(value: Any) -> Any:
    if not (value.is_Matrix and value.shape == (1, 1)):
        return value
    return value[0, 0] if isinstance(value, sympy.MatrixBase) else sympy.Trace(value)


def as_matrix(value: Any) -> Any:
    return value if value.is_Matrix else sympy.ImmutableMatrix([[value]])
