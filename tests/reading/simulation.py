"""A term at a huge n, by seeded simulation.

An instance at n = 1 is one row. Its noise has few outcomes, so a sample of any size is the number of rows with each
outcome, which is one multinomial draw. Values have an axis in front for the repetitions.
"""

import numpy as np

from tests.reading.errors import Beyond
from tests.reading.noise import full_grid
from tests.reading.sizes import ONE
from tests.reading.terms import Application, Index, Lambda, Symbol, linear, multilinear

REPETITIONS = 2000
MOST_OUTCOMES = 260
NORMAL_NODES = 5  # exact below degree 10


def name(node):
    return getattr(getattr(node, "operator", None), "__name__", None)


def sequence_of(node, n):
    """The store of the sequence whose member this is."""
    return node.parts[0] if name(node) == "member" and n in node.parts[0].family.over else None


def is_long(node, n):
    return any(n in size.symbols for size in getattr(node, "shape", ()))


def runs(node, n):
    """Whether it is different in each row."""
    return is_long(node, n) or any(n in index.symbols for index in node.indices)


def moves(node, n):
    if name(node) == "member":
        return sequence_of(node, n) is not None or runs(node, n) or n in node.parts[-2].symbols
    return n in node.symbols if isinstance(node, Symbol) else any(moves(part, n) for part in node.parts)


def counts_rows(node, n):
    """Whether n, or the number of a row, stands in it as a number; or it adds over the rows."""
    if name(node) in ("member", "I", "ones", "zeros"):
        return False
    if isinstance(node, Symbol):
        return node is n or (isinstance(node, Index) and n in node.symbols)
    parts = node.parts[:1] if name(node) in ("row", "entry", "col", "column") else node.parts
    parts = [node.body] if isinstance(node, Lambda) else parts
    return adds_rows(node, n) or any(counts_rows(part, n) for part in parts)


def adds_rows(node, n):
    if name(node) == "total":
        return n in node.parts[0].variable.symbols
    return (
        isinstance(node, Application)
        and not runs(node, n)
        and any(is_long(part, n) for part in node.parts[:2])
        and (name(node) not in ("member", "row", "entry", "col", "column"))
    )


class Simulation:
    def __init__(self, world, n, size, seed, *, shared):
        """With `shared`, all the rows are the same draw."""
        self.world, self.n, self.size, self.shared = world, n, size, shared
        self.rng, self.sequences, self.known = np.random.default_rng(seed), {}, {}
        self.noise = world.noise(*world.plan.ties)
        draws = [law.draw(self.rng, REPETITIONS) for law in world.laws(self.noise)]
        self.base = world.at_outcomes(self.noise, np.array(draws).reshape(-1, REPETITIONS).T, strict=False)
        self.counts, self.growth = None, size ** (seed % 3 == 2)  # of a sequence that is not solved for

    def __call__(self, term):
        if term not in self.known:
            self.known[term] = self._value(term)
        return self.known[term]

    def at(self, term, values, *, strict=False):
        """A term that does not change with n, at these values of some of its symbols."""
        return self.base.child(values, strict=strict)(term)

    def drawn(self, law):
        if law.width is None:
            raise Beyond("a law that is not built from normal variables")
        z = Symbol("z", (law.width, law.shape[1]))
        return self.at(law.build(z), {z: self.rng.standard_normal((REPETITIONS, *self.world.shape(z)))})

    def _value(self, term):
        n = self.n
        if not moves(term, n):
            return self.base(term)
        if term is n:
            return np.full((1, 1), float(self.size))
        if (store := sequence_of(term, n)) is not None:
            return self.sequences[store] if store in self.sequences else self.base(term) * self.growth
        if adds_rows(term, n):
            return self._over_rows(term)
        inner = [part for part in term.parts if moves(part, n)]
        if not isinstance(term, Application) or term.operator.averages or name(term) == "member":
            raise Beyond("a mean or a member that changes with n")
        if any(isinstance(part, Lambda) or runs(part, n) for part in inner):
            raise Beyond("a function that changes with n")
        names = {part: Symbol(f"part {k}", part.shape) for k, part in enumerate(inner)}
        whole = term.rebuilt(*(names.get(part, part) for part in term.parts))
        if name(term) == "inv":  # its test for singularity is meant for entries near 1
            scale = np.abs(self(inner[0])).max() or 1
            return self.at(whole, {names[inner[0]]: self(inner[0]) / scale}, strict=True) / scale
        is_polynomial = term.operator.degree in (linear, multilinear)
        return self.at(whole, {names[part]: self(part) for part in inner}, strict=not is_polynomial)

    def _over_rows(self, term):
        n, is_sum = self.n, name(term) == "total"
        index, body = (term.parts[0].variable, term.parts[0].body) if is_sum else (None, term)
        is_whole = (index.first.size, index.last.size) == (ONE, n.size) if is_sum else name(term) == "multiply"
        if not is_whole:
            raise Beyond("a sum over other rows than all")
        outer = list(dict.fromkeys(self._outer(body, is_top=not is_sum)))
        names = {part: Symbol(f"outer {k}", part.shape) for k, part in enumerate(outer)}
        parts = [part.substitute(dict(names)) for part in (body.parts if not is_sum else [body])]
        if any(counts_rows(part, n) or any(_is_square(each, n) for each in part.walk()) for part in parts):
            raise Beyond("a summand that looks at other rows")
        if any(name(node) == "member" and _is_other_row(node, n) for part in parts for node in part.walk()):
            raise Beyond("a summand that looks at its neighbours")
        rows = self._rows(body)
        values = {names[part]: self(part) for part in outer} | ({index: np.ones((1, 1))} if is_sum else {})
        value = rows.child(values)(parts[0] if is_sum else body.rebuilt(*parts))
        value = value.reshape((1,) * (4 - value.ndim) + value.shape[-4:])
        return (self.counts[..., None, None] * value).sum(axis=0)

    def _outer(self, node, *, is_top=False):
        """The largest parts that are the same in every row, and are random or change with n."""
        if not is_top and not runs(node, self.n) and not isinstance(node, Lambda):
            yield from [node] if (node.random or moves(node, self.n)) and not node.indices else []
        elif name(node) not in ("member", "I", "ones", "zeros"):
            for part in [node.body] if isinstance(node, Lambda) else node.parts:
                yield from self._outer(part)

    def _rows(self, body):
        laws = self.world.laws(self.noise)
        nodes, weights = full_grid(laws, NORMAL_NODES)
        is_exact = all(law.atoms for law in laws) or all(
            self.world.degree(symbol) < 3 for symbol in body.symbols if symbol.random
        )
        if len(weights) > MOST_OUTCOMES or not is_exact:
            raise Beyond("a row has too many outcomes")
        if self.counts is None:
            counts = self.rng.multinomial(1 if self.shared else self.size, weights / weights.sum(), REPETITIONS)
            self.counts = counts.T * float(self.size if self.shared else 1)
        return self.base.at_outcomes(self.noise, nodes, strict=False)


def _is_other_row(member, n):
    ends = zip(*(member.parts[4 + len(member.parts[4:]) // 4 + k :: 3] for k in range(3)), strict=True)
    return any(n in last.symbols and (first.size != ONE or not isinstance(at, Index)) for first, at, last in ends)


def _is_square(node, n):
    return (
        name(node) == "multiply"
        and all(n in size.symbols for size in node.shape)
        and node.parts[0].shape[1] != node.shape[1]
    )
