"""The functions of the proof language, and what each accepts, found by calling them. A new one needs no entry here."""

from collections import defaultdict
from functools import cache
from inspect import signature
from itertools import product

from derive import manifest
from derive.terms.errors import UsageError
from derive.terms.namespace import Namespace
from derive.terms.nodes import Symbol, Term, growth, walk
from derive.terms.registry import OPERATORS, Growth, always
from derive.terms.sizes import ONE


def _takes(function, count):
    try:
        signature(function).bind(*[None] * count)
    except TypeError:
        return False
    return True


@cache
def functions_of(count):
    """Those that take this many arguments."""
    named = (getattr(manifest, name) for name in manifest.NAMES)
    return [each for each in named if not isinstance(each, Term) and _takes(each, count)]


def built(function, args):
    """What it makes of these, if an author could write that and the shapes fit."""
    try:
        node = function(*args)
    except UsageError:
        return None
    node = node[0] if isinstance(node, tuple) else node  # a decomposition
    return None if node.fault else node


@cache
def total_functions():
    """By shape, such as "np": the functions that always exist, each with the shapes of arguments that give it."""
    home = Namespace()
    lengths = {name: Symbol(name, "size", home=home).size for name in "np"} | {"1": ONE}
    shapes = {rows + columns: (lengths[rows], lengths[columns]) for rows in lengths for columns in lengths}
    names = {shape: name for name, shape in shapes.items()}
    symbols = {name: Symbol("K", "constant", shape, home=home) for name, shape in shapes.items()}
    found = defaultdict(lambda: defaultdict(list))
    for count in (1, 2):
        for function, arguments in product(functions_of(count), list(product(shapes, repeat=count))):
            term = built(function, [symbols[name] for name in arguments])
            if isinstance(term, Term) and term.shape in names and all(map(_always_exists, walk(term))):
                found[names[term.shape]][function].append(arguments)
    return found


def _always_exists(part):
    return isinstance(part, Symbol) or OPERATORS[part.op].exists is always


def keeps_moments(term):
    """Whether it has every moment if its symbols do."""
    parts = (part for part in walk(term) if part.random and not isinstance(part, Symbol))
    return all(growth(part) is not Growth.UNBOUNDED for part in parts)
