"""The handout: it records each step with its line and what is in force there, and judges nothing."""

import sys
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from tests.reading import scope
from tests.reading.sizes import ONE, constant
from tests.reading.statements import All, AtEveryIndex, Statement, conjuncts
from tests.reading.subjects.laws import Dist
from tests.reading.subjects.logic import Iff, Implies
from tests.reading.subjects.relations import Eq, Ge, Gt, InColumnSpace, Le, Lt
from tests.reading.terms import Dimension, Index, Lambda, Symbol, as_term, size_of
from tests.reading.vocabulary import MEANINGS, lookup, public

PROOF_FILE = "__proof_file__"  # a global by which a proof file's frames are known
PRESENTATION = {"tex", "meaning", "label", "blank", "why", "source", "caption"}


@dataclass(frozen=True, eq=False)
class Step:
    line: int
    kind: str  # "step", or "definition" or "assumption", which must exist
    statement: Statement
    conditions: tuple
    assumptions: tuple
    symbols: tuple

    @property
    def key(self):
        """Equal for steps that say the same."""
        return tuple(each.key for each in (self.statement, *self.conditions, *self.assumptions))


@dataclass
class Theorem:
    conclusions: list = field(default_factory=list)  # pairs of a statement and its conditions
    stated: bool = False


def line():
    frame = sys._getframe()
    while PROOF_FILE not in frame.f_globals:
        frame = frame.f_back
    return frame.f_lineno


def listed(where):
    return () if where is None else tuple(where) if isinstance(where, list | tuple) else (where,)


@public()
class Handout:
    def __init__(self, title, first_section=1, *, course=None, author=None, date=None, bibliography=None):
        self.steps, self.scope, self.theorem_open = [], scope.Scope(), None
        self.declared = {}
        scope.handout.set(self)

    def __getattr__(self, name):
        if f"doc.{name}" not in MEANINGS:
            raise AttributeError(f"doc.{name} is not read")
        return partial(lookup(f"doc.{name}"), self)

    @contextmanager
    def tentatively(self):
        """Whatever is recorded within this is undone at its end."""
        before, count = self.scope, len(self.steps)
        self.scope = before.nested()
        try:
            yield
        finally:
            self.scope, self.theorem_open = before, None
            del self.steps[count:]

    def record(self, statement, where=None, kind="step"):
        self.steps.append(Step(line(), kind, statement, listed(where), self.scope.assumptions, self.scope.symbols))

    def display(self, statement, where=None):
        """Without `state`, a theorem concludes what its last display shows."""
        if self.theorem_open and not self.theorem_open.stated:
            self.theorem_open.conclusions = [(statement, listed(where))]

    def prose(self, *pieces):
        for piece in pieces:
            if isinstance(piece, tuple | list):
                self.prose(*piece)
            elif isinstance(piece, Statement):
                self.record(piece)

    def options(self, options):
        """An option that might bear on the meaning is never ignored."""
        if unknown := set(options) - PRESENTATION:
            raise TypeError(f"the option {min(unknown)}= is not read")
        self.prose(*options.values())

    def declare(self, names, make, options):
        self.options(options)
        # A symbol that is declared again, alike, is the same one, so that its instances are not sought twice.
        symbols = tuple(self.declared.setdefault(symbol.key, symbol) for symbol in map(make, names.split()))
        self.scope.names |= {symbol.name: symbol for symbol in symbols}
        self.scope.symbols += symbols
        return symbols if len(symbols) > 1 else symbols[0]


def method(function):
    return public(f"doc.{function.__name__}")(function)


# Names


@method
def dims(doc, names, **options):
    return doc.declare(names, Dimension, options)


@method
def scalar(doc, names, positive=False, **options):
    return doc.declare(names, partial(Symbol, positive=positive), options)


@method
def matrix(doc, names, rows, columns, **options):
    return doc.declare(names, partial(Symbol, shape=(size_of(rows), size_of(columns))), options)


@method
def vector(doc, names, length, **options):
    return matrix(doc, names, length, 1, **options)


@method
def random(doc, names, length=1, columns=1, *, moments=True, **options):
    """Every law that is tried has all its moments, so it makes no difference whether they are declared."""
    shape = (size_of(length), size_of(columns))
    return doc.declare(names, partial(Symbol, shape=shape, random=True), options)


@method
def index(doc, names, first, last, **options):
    if size_of(first) == constant(0):
        doc.scope.from_zero |= {size_of(last) + ONE}
    return doc.declare(names, partial(Index, first=first, last=last), options)


@method
def define(doc, name, term, **options):
    doc.options(options)
    doc.scope.names[name] = term = as_term(term)
    term.is_named = True
    doc.record(lookup("term.is_defined")(term), kind="definition")
    return term


@method
def function(doc, name, variable, term, **options):
    doc.options(options)
    if not isinstance(variable, list | tuple):
        return Lambda(variable, term)

    def at_points(*points):
        renamed, value = [Symbol(each.name + "°", each.shape, random=each.random) for each in variable], term
        for old, new in zip([*variable, *renamed], [*renamed, *points], strict=True):
            value = Lambda(old, value)(new)
        return value

    return at_points


# Steps


@method
def assume(doc, *statements, where=None, **options):
    doc.options(options)
    for statement in conjuncts(All(*statements)):
        if statement.fault:
            doc.record(statement, kind="assumption")  # it says nothing, so nothing may rest on it
        else:
            doc.scope.assumptions += (AtEveryIndex(statement, *listed(where)),)


public("doc.cite")(assume)


@method
def claim(doc, statement, where=None, **options):
    doc.record(statement, where)
    doc.display(statement, where)
    doc.options(options)


@method
class chain:
    def __init__(self, doc, term):
        self.doc, self.first, self.last, self.relations = doc, term, term, set()

    def link(self, relation, term, **options):
        self.doc.record(relation(self.last, term))
        self.doc.options(options)
        self.last = term
        self.relations.add(relation)
        self.doc.display(next(r for r in (Gt, Lt, Ge, Le, Eq) if r in self.relations)(self.first, term))
        return self

    def __getattr__(self, name):
        if relation := {"eq": Eq, "fill": Eq, "ge": Ge, "gt": Gt, "le": Le, "lt": Lt}.get(name):
            return partial(self.link, relation)
        if f"chain.{name}" not in MEANINGS:
            raise AttributeError(f".{name} is not read")
        return partial(lookup(f"chain.{name}"), self)


@public("chain.dist")
def dist(chain, law, **options):
    claim(chain.doc, Dist(chain.last, law), **options)
    chain.doc.display(Dist(chain.first, law))
    return chain


@method
class given:
    def __init__(self, doc, statement):
        self.doc, self.first, self.last, self.overall = doc, statement, statement, Iff

    def implies(self, statement, **options):
        self.overall = Implies
        return self.link(Implies, statement, options)

    def iff(self, statement, **options):
        return self.link(Iff, statement, options)

    def link(self, connective, statement, options):
        claim(self.doc, connective(self.last, statement), **options)
        self.doc.display(self.overall(self.first, statement))
        self.last = statement
        return self


@method
def fill(doc, left, right=None, **options):
    return claim(doc, left, **options) if right is None else chain(doc, left).fill(right, **options)


@method
def simplest(doc, term):
    return term


@method
def projection(doc, response, fitted, design, **options):
    doc.record(All(InColumnSpace(fitted, design), Eq(design.T @ (response - fitted), 0)))
    doc.options(options)


# Theorems and prose


@method
@contextmanager
def theorem(doc, title, label=None):
    outside = doc.scope
    doc.scope, doc.theorem_open = outside.nested(), Theorem()
    doc.prose(title)
    yield doc.theorem_open
    doc.scope, doc.theorem_open = outside, None


public("doc.lemma")(theorem)
public("doc.corollary")(theorem)


@method
def state(doc, *statements, where=None, **options):
    doc.options(options)
    if not doc.theorem_open.stated:
        doc.theorem_open.conclusions, doc.theorem_open.stated = [], True
    for statement in statements:
        doc.record(statement, where)
        doc.theorem_open.conclusions.append((statement, listed(where)))


@method
def text(doc, *pieces, **options):
    doc.prose(*pieces)
    doc.options(options)


def no_step(*arguments, **options):
    return ""


public("doc.section")(text)
for name in ("ref", "doc.consistent", "doc.data", "doc.values", "doc.symbols"):
    public(name)(no_step)
