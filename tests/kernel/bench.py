"""A bench on which to call one rule of the kernel, with a search that knows a given list of claims and no more."""

from importlib import import_module
from pathlib import Path

from derive.kernel.moments import mean

import derive
from derive import kernel
from derive.kernel.context import Context
from derive.kernel.facts import combination
from derive.kernel.letters import declared, generic_point, place, private_point, probe, sized, unit
from derive.kernel.polynomials import Alphabet, alphabet, constant, identity
from derive.subjects.logic.meaning import meaning
from derive.terms.sizes import ONE, Size
from derive.terms.statements import where

KERNEL = Path(kernel.__file__).parent
MODULES = {
    path: import_module(".".join(("derive.kernel", *path.relative_to(KERNEL).with_suffix("").parts)))
    for path in sorted(KERNEL.rglob("*.py"))
    if path.stem != "__init__"
}
KINDS = (
    "zero", "injective", "semidefinite", "definite", "spanned", "gaussian", "independent", "chi2", "t", "f", "mean",
    "value", "holds", "absurd",
)  # fmt: skip

DECLARATIONS = """
doc = Handout("Bench")
n, m = doc.dims("n m")
a, b, c = doc.scalar("a b c")
s = doc.scalar("s", positive=True)
x, y = doc.vector("x y", n)
g, l = doc.vector("g l", m)
A, B = doc.matrix("A B", n, n)
X = doc.matrix("X", n, m)
Z = doc.matrix("Z", n, n - 1)
u, v, w, T = doc.random("u v w T")
e, Y = doc.random("e Y", n)
i, j = doc.index("i j", 1, n)
k = doc.index("k", 2, n)
r = doc.index("r", 3, n)
once = doc.index("once", 1, 1)
z = doc.index("z", 1, 0)
N = Normal(0, 1)
"""


def language():
    """The public names, and the symbols above."""
    names = {name: getattr(derive, name) for name in derive.__all__} | {"where": where}
    exec(DECLARATIONS, names)
    return names


class Bookish:
    """It finds 0 = 0 and what it was told."""

    def __init__(self, facts):
        self.facts = facts

    def find(self, claim):
        if claim[0] == "zero" and not claim[1]:
            return combination(claim[1].shape, [])
        return next((fact for fact in self.facts if (fact.kind, *fact.args) == claim), None)

    def mean_of(self, core):
        return next((fact for fact in self.facts if fact.kind == "mean" and fact.poly == core), None)

    def learn(self, fact):
        self.facts.append(fact)

    def copy_for(self, context):
        return Bookish(self.facts.copy())

    def excess(self, poly):
        return None

    def notice_term(self, term, values, poly):
        pass

    def notice_subscript(self, position):
        pass


class Bench:
    """Evaluates Python in which the kernel's names are in scope, and the declared symbols are polynomials.

    `n` and `m` are sizes, `i` and `j` generic points, `fixed` a private one, and `h` and `h2` probes. T is heavy.
    """

    def __init__(self):
        self.alphabet, self.written = Alphabet(), language()
        self.names = {name: each for module in MODULES.values() for name, each in vars(module).items()}
        self.names |= self._within(self._symbols)

    def _within(self, work, *args):
        token, self.alphabet.budget = alphabet.set(self.alphabet), 10**6
        try:
            return work(*args)
        finally:
            alphabet.reset(token)

    def _symbols(self):
        written = self.written
        polys = {name: declared(written[name], tame=name != "T") for name in "abcsxyglABXuvwTeY"}
        n, m = written["n"].size, written["m"].size
        i, h = generic_point(n), probe((n, ONE), []).poly
        return polys | {
            "n": n, "m": m, "size": Size.of, "i": i, "j": generic_point(n, [i]), "fixed": private_point(n, "i"),
            "h": h, "h2": probe((n, ONE), [h]).poly, "ei": unit(n, place(i)), "I": identity(n), "one": constant(1),
            "nil": constant(0), "at_least": lambda size, bound: ("semidefinite", sized(size - bound)),
            "E": lambda poly: mean(Context(), poly), "term": lambda text: eval(text, written),
            "statement": lambda text: meaning(eval(text, written), ()),
        }  # fmt: skip

    def evaluate(self, source, **more):
        return self._within(eval, source, self.names | more)

    def claims(self, source):
        return self.evaluate(f"[{source}]", **{kind: _claim(kind) for kind in KINDS})

    def call(self, source, claims, wrong=None):
        """The result, and the kinds that each premise may have. `wrong` is a premise's number and a kind for it."""
        k, premises = Context(frozenset({self.written["T"]})), []
        k.search = Bookish([k._supposed(claim, object()) for claim in claims])

        def premise(kinds, *args):
            premises.append(kinds.split())
            kind = wrong[1] if wrong and wrong[0] == len(premises) - 1 else premises[-1][0]
            return k._supposed((kind, *args), object())

        def answering(method, answer):
            setattr(k.search, method, answer if callable(answer) else lambda _: answer)
            return k

        result = self.evaluate(
            source,
            k=k,
            of=premise,
            answering=answering,
            ZERO=lambda poly: premise("zero", poly),
            SIGN=lambda poly: premise("semidefinite definite", poly),
            FULL=lambda poly: premise("injective", poly),
            HOLDS=lambda text: premise("holds", self.names["statement"](text), {}),
            prove=lambda text: self.names["proof"](k, self.names["statement"](text), {}),
            elsewhere=lambda *claim: Context()._supposed(claim, object()),
        )
        return result, premises, k.hypotheses


def _claim(kind):
    return lambda *args: (kind, *args)
