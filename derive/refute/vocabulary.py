"""That the refuter knows the whole language. Importing this enters the part of it that belongs to no subject."""

from derive.refute import operators, statements  # noqa: F401
from derive.refute.chance.laws import LAW_VALUES
from derive.refute.evaluate import OPERATOR_VALUES
from derive.refute.judge import PREDICATE_VALUES
from derive.terms.registry import LAWS, OPERATORS, PREDICATES


def require_every_value() -> None:
    # An abbreviation is written out before the refuter sees it.
    judged = {name for name, predicate in PREDICATES.items() if predicate.meaning is None}
    missing = (OPERATORS.keys() - OPERATOR_VALUES) | (LAWS.keys() - LAW_VALUES) | (judged - PREDICATE_VALUES.keys())
    if missing:
        raise TypeError(f"no value on an instance is given for {', '.join(sorted(missing))}: add it to a values.py")
