"""The sample terms and laws of samples.txt, and a seeded pool of small exact instances on which to judge them."""

from fractions import Fraction
from functools import cache
from itertools import islice, product
from random import Random
from typing import NamedTuple
from xml.etree import ElementTree

from derive import *
from derive.check.prover import Prover
from derive.refute.attack import witness
from derive.refute.evaluate import Environment
from derive.refute.judge import judge
from derive.refute.logic import Undefined
from derive.render.formats.mathml import mathml
from derive.render.formula.names import Names
from derive.render.formula.printer import Printer
from derive.render.formula.statements import formula
from derive.render.latex import latex
from derive.render.notation import load_notation
from derive.terms.functions import Smooth
from derive.terms.nodes import Node, Symbol, Term, as_term, number, size_term, walk
from derive.terms.registry import BY_RULE, OPERATORS, on_parts
from derive.terms.statements import Statement
from tests.kernel.tables import language, lines

NAMES = language() | {"as_term": as_term, "at_member": lambda *args: Term("at_member", args)}
ENOUGH = 8  # instances for one statement
_ENTRIES = {"any": (-2, -1, 1, 2, 3), "sparse": (0, 0, 1, -1), "diagonal": (1, 4, Fraction(1, 4)), "zero": (0,)}


class Sample(NamedTuple):
    subject: Node  # a term, or a statement that a term has a law
    stated: tuple[Statement, ...]  # what its line says after `if`

    @property
    def op(self):
        return self.subject.op if isinstance(self.subject, Term) else self.subject.args[1].op

    @property
    def given(self):
        """All that it needs to exist."""
        parts = (part for part in walk(self.subject) if part.op in OPERATORS)
        return tuple(dict.fromkeys((*self.stated, *(each for part in parts for each in conditions(part)))))


def conditions(term):
    exists = OPERATORS[term.op].exists
    return [] if exists is BY_RULE else list(on_parts(exists, term))


def _read(line):
    subject, _, stated = line.text.partition(" if ")
    return Sample(eval(subject, NAMES), tuple(eval(f"[{stated}]", NAMES)))


SAMPLES = [_read(line) for line in lines("samples.txt")]


def samples_of(op):
    found = [sample for sample in SAMPLES if sample.op == op]
    assert found, f"add a sample of {op} to tests/subjects/NAME/samples.txt"
    return found


def _fixed(rng, style, rows, columns):
    def entry(r, c):
        return 0 if style == "diagonal" and rows == columns and r != c else rng.choice(_ENTRIES[style])

    return [[entry(r, c) for c in range(columns)] for r in range(rows)]


def _random_entries(rng, *, normal, independent):
    """Exact random numbers, one after another: each is a polynomial in a standard normal vector."""
    noise = Symbol("z", "random", (number(10).size, number(1).size))
    env = witness([Dist(noise, Normal(0, I(10)))]).environment()
    for place in range(1, 11):
        own = noise[place] if independent else noise[place] + rng.choice((1, -2)) * noise[1]
        yield env.value(rng.choice((1, 2)) * (own if normal else own * noise[place]) + rng.choice((0, 1, -1)))[0]


@cache
def pool():
    """Every kind of entries at each pair of sizes. Small and singular ones are where declarations go wrong."""
    rng, found = Random(0), []
    symbols = [each for each in NAMES.values() if isinstance(each, Symbol) and each.kind in ("constant", "random")]
    lengths = [(2, 3), (1, 1), (3, 2), (2, 2), (1, 2), (2, 1)]
    for turn, (_, (n, m), style) in enumerate(product(range(2), lengths, _ENTRIES)):
        sizes, values = {NAMES["n"]: n, NAMES["m"]: m}, {}
        entries = _random_entries(rng, normal=turn % 3 != 1, independent=turn % 5 < 2)
        sizes |= {member: 1 + (turn + sum(member.positions)) % 2 for member in NAMES["rows"].elements(sizes)}
        for symbol in symbols:
            rows, columns = Environment(sizes, {}).shape(symbol)
            if symbol.over:
                own = Random(turn + symbol.serial - NAMES["n"].serial)
                values[symbol] = (
                    list(islice(_random_entries(own, normal=True, independent=True), rows))
                    if symbol.random
                    else _fixed(own, style, rows, 1)
                )
                continue
            kind = "diagonal" if symbol.positive else style
            values[symbol] = list(islice(entries, rows)) if symbol.random else _fixed(rng, kind, rows, columns)
        for unknown in (each.unknown for each in NAMES.values() if isinstance(each, Smooth)):
            values[unknown] = _fixed(Random(turn), "any", *(size.at(sizes) for size in unknown.shape))
        found.append(Environment(sizes, values))
    return found


def verdict(statement, env):
    """True, False, "undefined", or None if the refuter cannot tell."""
    try:
        found = judge(statement, env)
    except Undefined:
        return "undefined"
    return found if found is True or found is None else False


def existence(term, env):
    return {True: True, "undefined": False}.get(verdict(near(term, term), env))


def instances(given):
    return (env for env in pool() if all(verdict(each, env) is True for each in given))


def shown(statement, env):
    values = {s: env.values[s] for s in sorted(statement.symbols, key=str) if s in env.values}
    return f"{statement}, at {env.whole} and {values}"


def confirmations(statement, envs, *, where_defined=False):
    """On how many of the first few instances it is certainly true. It must be false on none."""
    count = 0
    for env in islice(envs, ENOUGH):
        found = verdict(statement, env)
        assert found is not False and (where_defined or found != "undefined"), f"{found}: {shown(statement, env)}"
        count += found is True
    return count


def near(left, right, tolerance=Fraction(1, 10**12)):
    """Equality, in a form that intervals can confirm."""
    return Le(norm(left - right) ** 2, tolerance**2)


def direction(shape):
    """A matrix of this shape with no pattern to speak of."""
    row, column = (Symbol("d", "index", bounds=(number(1), size_term(size))) for size in shape)
    return dots((3 * row * row - 2 * column * row + column * column * column) / 3, row, column)


def prover_for(given):
    prover = Prover()
    for each in given:
        prover.assume(each)
    return prover


def printed(node):
    """The LaTeX, once the other two forms are seen to print."""
    notation = load_notation("default")
    symbols = [part for part in walk(node) if isinstance(part, Symbol)]
    assert ElementTree.fromstring(mathml(formula(Printer(Names(notation, symbols)), node))) is not None
    assert all(str(symbol) in str(node) for symbol in symbols if symbol.kind in ("constant", "random"))
    return latex(node, notation)
