"""Facts with random terms, of fitting shapes, in place of their letters."""

from functools import cache
from pathlib import Path

import derive
from derive import *
from derive.terms.families import Family
from derive.terms.functions import Multivariate, Smooth
from derive.terms.namespace import Namespace, active
from derive.terms.nodes import Function, Symbol, as_term
from derive.terms.reindexing import IndexedName
from derive.terms.statements import where
from tests.soundness.vocabulary import keeps_moments, total_functions

# Letters that stand for any term of this shape that always exists.
CONSTANT = {"A": "nn", "B": "nn", "C": "nn", "X": "np", "Z": "nq", "G": "pn", "D": "pp"}
CONSTANT |= {"y": "n1", "w": "n1", "l": "p1", "c": "11", "d": "11"}
RANDOM = {"e": "n1", "f": "n1", "u": "11", "v": "11", "t": "11"}
# Letters that stay symbols, and occur in no other letter's term: variables, and what may have heavy tails.
VARIABLES = {"x": "n1", "b": "p1", "S": "nn", "r": "11", "z": "n1", "g": "11"}
SMOOTH = {"phi": "pn", "psi": "n1", "rho": "11"}  # unknown functions, from one length to another
# Families over i, by kind and length. `within` runs to ms(i).
FAMILIES = {"xs": ("constant", "p"), "ys": ("constant", "1"), "zs": ("constant", "1"), "ms": ("size", "1")}
FAMILIES |= {"us": ("random", "1"), "vs": ("random", "1")}

WORDS = {name: getattr(derive, name) for name in derive.__all__} | {
    "Sym": Symmetric,
    "PD": PositiveDefinite,
    "PSD": PositiveSemidefinite,
    "Rank": FullColumnRank,
    "N": Normal,
    "Chi": ChiSquared,
    "where": where,
    "named": lambda term: IndexedName("h", "defined", body=term),
    "Function": Function,
    "Multivariate": lambda variables, term: Multivariate("K", variables, term, None, None),
    "hat": lambda X: X @ inv(X.T @ X) @ X.T,
}


@cache
def facts():
    here = Path(__file__).parent
    files = [here / "facts.txt", *sorted(here.parent.glob("subjects/*/facts.txt"))]
    lines = [line for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    parts = (line.rpartition("=>") for line in lines if line and not line.startswith("#"))
    return [compile(f"[{given.replace(';', ',')}], {claim}", "facts.txt", "eval") for given, _, claim in parts]


class Letters(dict):
    """Gives each letter its term when a fact first asks for it."""

    def __init__(self, rng, grows=False):
        """If n `grows`, it stays a symbol."""
        self.rng, self.symbols = rng, []
        active.set(Namespace())
        n, p, q = (Symbol(name, "size") for name in "npq")
        one, two = as_term(1), as_term(2)
        self.sizes = {"n": n if grows else rng.choice([n] * 12 + [n + 1, two, one, n + q]), "1": one}
        self.sizes["p"] = rng.choice([p] * 8 + [p + 1, self.sizes["n"], one, two])
        self.sizes["q"] = rng.choice([q] * 4 + [one, self.sizes["p"]])
        self.richness = rng.choice((0, 0.15, 0.3, 0.6))
        self.positive = Symbol("s", "constant", positive=True)
        ranges = {"i": (one, "n"), "j": (one, "n"), "late": (two, "n"), "k": (one, "p")}
        indices = {name: Symbol(name, "index", bounds=(low, self.sizes[top])) for name, (low, top) in ranges.items()}
        super().__init__(indices | {name: self.sizes[name] for name in "npq"})

    def __missing__(self, letter):
        depth = self.rng.choice((1, 1, 2)) if self.rng.random() < self.richness else 0
        if letter in VARIABLES:
            kind = "random" if letter in "zg" else "constant"
            term = Symbol(letter, kind, self.shape(*VARIABLES[letter]), positive=letter == "r")
        elif letter in SMOOTH:
            self[letter] = Smooth(letter, *self.shape(*SMOOTH[letter]), None, None, active.get())
            return self[letter]
        elif letter in FAMILIES:
            kind, length = FAMILIES[letter]
            return self.setdefault(letter, Family(letter, kind, self.shape(length, "1"), (self["i"],)))
        elif letter == "within":
            term = Symbol(letter, "index", bounds=(as_term(1), self["ms"](self["i"])))
        elif letter == "s":
            term = self.rng.choice([self.positive**2, 1 + self.constant("1", "1", 0) ** 2]) if depth else self.positive
        elif letter in CONSTANT:
            term = self.constant(*CONSTANT[letter], depth, letter)
        else:
            term = self.random(RANDOM[letter][0], depth, letter)
        if term.op != "symbol" and self.rng.random() < 0.2:
            term = Symbol(f"{letter}_def", "defined", body=term)
        self[letter] = term
        return term

    def shape(self, rows, columns):
        return self.sizes[rows].size, self.sizes[columns].size

    def symbol(self, kind, rows, columns, name=None):
        shape = self.shape(rows, columns)
        known = [s for s in self.symbols if s.kind == kind and s.shape == shape]
        if known and self.rng.random() < (0.04 if name else 0.6):
            return self.rng.choice(known)
        self.symbols.append(Symbol(name or f"{'K' if kind == 'constant' else 'U'}_{len(self.symbols)}", kind, shape))
        return self.symbols[-1]

    def constant(self, rows, columns, depth, name=None):
        if depth == 0:
            return self.symbol("constant", rows, columns, name)
        inner = self.rng.choice("np1")

        def part(rows, columns):
            return self.constant(rows, columns, self.rng.randrange(depth))

        forms = [
            lambda: part(rows, columns) + part(rows, columns),
            lambda: part(rows, columns) - part(rows, columns),
            lambda: part(rows, inner) @ part(inner, columns),
            lambda: part(rows, inner) @ part(inner, columns),
            lambda: part(columns, rows).T,
            lambda: part("1", "1") * part(rows, columns),
            lambda: self.rng.choice((2, -1, 0.5)) * part(rows, columns),
            lambda: part(rows, columns) / self.positive,
            lambda: ones(self.sizes[rows]) @ part("1", columns),
        ]
        if rows == columns:
            unit = I(self.sizes[rows])
            forms += [
                lambda: (factor := part(inner, rows)).T @ factor,
                lambda: inv(unit + (factor := part(inner, rows)).T @ factor),
                lambda: unit - part(rows, rows),
                lambda: part(rows, rows) ** 2,
            ]
        if rows == columns == "1":
            forms += [
                lambda: part("n", "1")[1],
                lambda: Sum(part("n", "1")[self["i"]], self["i"]),
                lambda: self.sizes[inner] - 1,
            ]
        if self.rng.random() < 0.3:
            return self.applied(rows, columns, part)
        return self.rng.choice(forms)()

    def applied(self, rows, columns, part):
        """Any function of the language that always exists and gives this shape, of parts that fit it."""
        # The table has no q, so a letter that is not in use stands for it.
        spare = next((length for length in "np" if length not in (rows, columns)), "q")
        own = {spare: "q"} if "q" in (rows, columns) else {}
        function, shapes = self.rng.choice(list(total_functions()[(rows + columns).replace("q", spare)].items()))
        return function(*(part(*(own.get(length, length) for length in shape)) for shape in self.rng.choice(shapes)))

    def leaf(self, rows, columns):
        return self.symbol("random" if columns == "1" else "constant", rows, columns)

    def random(self, rows, depth, name=None):
        if depth == 0:
            return self.symbol("random", rows, "1", name)
        forms = [
            lambda: self.random(rows, 0) + self.constant(rows, "1", depth - 1),
            lambda: self.random(rows, depth - 1) - self.random(rows, 0),
            lambda: self.constant(rows, "n", 0) @ self.random("n", depth - 1),
            lambda: self.random(rows, 0) / self.positive,
            lambda: self.random("1", 0) * self.random(rows, 0),
        ]
        if self.rng.random() < 0.2:
            term = self.applied(rows, "1", self.leaf)
            if term.random and keeps_moments(term):
                return term
        return self.rng.choice(forms)()


def instance_of(fact, rng):
    """Hypotheses, and a statement that follows from them."""
    return eval(fact, WORDS, Letters(rng, grows=not {"Converges", "BoundedInProbability"}.isdisjoint(fact.co_names)))
