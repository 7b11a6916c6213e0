"""Applying a theorem: its conclusions, with other terms for its symbols, are steps here."""

from tests.reading.handout import method
from tests.reading.sizes import Size
from tests.reading.statements import All
from tests.reading.subjects.matrices import fitted
from tests.reading.terms import Dimension, Index, Symbol, as_term, size_of


@method
def apply(doc, theorem, part=None, shows=None, why=None, label=None, **terms):
    doc.prose(why)
    if shows is not None:
        return doc.claim(shows)
    terms = {name.removesuffix("_"): term for name, term in terms.items()}
    for statement, conditions in theorem.conclusions if part is None else [theorem.conclusions[part - 1]]:
        mapping = substitution(All(statement, *conditions).symbols, doc.scope.names | terms)
        instance = statement.substitute(mapping)
        instance.fault = instance.fault or misfit(mapping)
        doc.claim(instance, where=[condition.substitute(mapping) for condition in conditions])
    return None


def substitution(symbols, named):
    """A symbol stands for the term of its name, and sizes follow from the shapes."""
    reals = [symbol for symbol in sorted(symbols) if type(symbol) is Symbol]
    mapping = {symbol: fitted(named[symbol.name], symbol.shape) for symbol in reals}
    shapes = [pair for symbol in reals for pair in zip(symbol.shape, mapping[symbol].shape, strict=True)]
    for _ in symbols:
        for there, here in shapes:
            unknown = there.symbols - set(mapping)
            if len(unknown) == 1 and not (rest := there - Size({tuple(unknown): 1})).symbols & unknown:
                mapping[min(unknown)] = as_term(here - size_of(as_term(rest).substitute(dict(mapping))))
    for symbol in sorted(symbols - set(mapping)):
        if isinstance(symbol, Dimension):
            mapping[symbol] = as_term(named[symbol.name])
        elif isinstance(symbol, Index):
            mapping[symbol] = as_term(named[symbol.name]) if symbol.name in named else symbol.copy(mapping)
    return mapping


def misfit(mapping):
    for symbol, term in list(mapping.items()):
        if type(symbol) is Symbol and symbol.copy(mapping).shape != term.shape:
            return f"the term for {symbol.name} has the wrong shape"
    return None
