import pytest

from derive import *
from derive.notes.inference.claims import claims
from derive.notes.inference.names import Names
from derive.notes.inference.readings import SideReader
from derive.notes.syntax.clauses import clauses
from derive.notes.syntax.grammar import parse
from derive.notes.syntax.tokens import tokens
from derive.render.latex import latex
from derive.render.notation import load_notation
from derive.terms.statements import Statement


class Bench:
    """Some symbols, and the ways from a line of Python to the page and back."""

    def __init__(self, plain):
        import derive

        self.plain, doc = plain, Handout("Trial")
        n, _ = doc.dims("n m")
        doc.index("i k", 1, n)
        doc.matrix("A B C", n, n)
        x, _ = doc.vector("x y", n)
        doc.scalar("z")
        a, _ = doc.scalar("a b", positive=True)
        doc.function("f", a, a**2)
        doc.function("L", x, x.T @ x)
        doc.random("u v w")
        self.doc, self.names = doc, Names(doc.namespace)
        self.names.declare(doc.declared)
        self.language = {name: getattr(derive, name) for name in derive.__all__}

    def __call__(self, source):
        return eval(source, self.language, dict(self.doc.namespace.names))

    def tex(self, source, notation=None):
        return latex(self(source), load_notation(notation) if notation else self.plain)

    def side(self, tex):
        return SideReader(self.names).side(parse(tokens(tex, self.names.words)))

    def claims(self, tex):
        return claims(self.names, clauses(tokens(tex, self.names.words)))

    def readings(self, tex, like):
        if isinstance(like, Statement):
            return [reading for claim in self.claims(tex) for reading in claim.readings]
        return self.side(tex).terms


@pytest.fixture
def bench(tmp_path):
    (tmp_path / "plain.toml").write_text("bold = false")
    return Bench(load_notation(tmp_path / "plain.toml"))
