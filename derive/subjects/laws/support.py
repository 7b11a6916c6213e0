"""What an assumed law asks of observed values."""

from derive.terms.registry import LAWS
from derive.terms.statements import Statement, where


def of_support(assumption: Statement) -> list[Statement]:
    """If it gives a term a law: that the parameters are in range, and the term has a value which that law can take."""
    if assumption.op == "where":
        return [where(each, assumption.args[1]) for each in of_support(assumption.args[0])]
    if assumption.op not in ("dist", "iid", "conditional"):
        return []
    term, law = assumption.args[:2]
    in_range = LAWS[law.op].exists(*law.args) if law.op != "normal" or term.is_scalar else ()
    return [*in_range, *LAWS[law.op].support(term, *law.args)]
