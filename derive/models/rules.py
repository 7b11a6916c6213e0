"""A rule that is written in SymPy, said of a handout's own terms."""

from typing import Any

from derive.check.instances import Instance
from derive.document.recording.record import Record
from derive.terms.errors import UsageError
from derive.terms.namespace import active, home_of
from derive.terms.nodes import as_term, is_from_sympy
from derive.terms.statements import Statement


def instance(rule: Any, /, **values: Any) -> Statement:
    """The rule with these terms for its symbols, to be claimed like any statement.

    A symbol that is left out stands for the handout's symbol of that name. Sizes follow from the shapes.
    """
    if not is_from_sympy(rule):
        raise UsageError(f"instance takes a SymPy equation, such as moments.mean_of_sum, and {rule!r} is not one")
    from derive.sympy_border.inward import statement_from_sympy
    from derive.sympy_border.symbols import Placeholders

    terms = {name: as_term(value) for name, value in values.items()}
    homes = [home_of(term) for term in terms.values() if term.symbols]
    home = homes[0] if homes else active.get()
    if not isinstance(home, Record):
        raise UsageError("a rule is used in a handout: start with doc = Handout('Title')")
    with Placeholders().in_use() as symbols:
        general = statement_from_sympy(rule)
    if unknown := [name for name in terms if name not in symbols]:
        raise UsageError(f"the rule has no symbol {unknown[0]}: it has {', '.join(symbols)}")
    return Instance({symbols[name]: term for name, term in terms.items()}, [general], home)(general)
