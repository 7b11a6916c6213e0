"""Printing a random term and reading it gives that term."""

import random

import pytest

from derive import *
from derive.notes.inference.names import Names
from derive.notes.inference.readings import SideReader
from derive.notes.syntax.grammar import parse
from derive.notes.syntax.tokens import tokens
from derive.render.formula.names import Names as PrintedNames
from derive.render.latex import latex
from derive.render.notation import load_notation
from derive.terms.nodes import Symbol, as_term, walk

PRESETS = ["default", "lecture", "statproofbook", "econometrics", "machine-learning"]


class Terms:
    def __init__(self, seed):
        self.random = random.Random(seed)
        doc = self.doc = Handout("Terms")
        n, p = self.n, self.p = doc.dims("n p")
        self.i = doc.index("i", 1, n)
        self.beta = doc.vector("beta", p)
        self.Y = doc.random("Y", n)
        self.leaves = {
            (1, 1): [doc.scalar("a"), doc.scalar("sigma", positive=True), doc.scalar("RSS_0"), n, as_term(3), pi],
            (n, 1): [self.Y, doc.random("epsilon", n), doc.vector("c_bar", n), ones(n)],
            (p, 1): [self.beta, doc.vector("b_hat_1", p)],
            (n, p): [doc.matrix("X", n, p)],
            (n, n): [doc.matrix("H", n, n), doc.matrix("Sigma", n, n), I(n)],
            (p, p): [doc.matrix("V", p, p), I(p)],
        }
        self.loss = doc.function("L", self.beta, self.beta.T @ self.beta)

    def of(self, rows, columns, depth):
        pick, n, p = self.random.choice, self.n, self.p
        if not depth:
            return pick(self.leaves[rows, columns]) if (rows, columns) in self.leaves else self.of(columns, rows, 0).T

        def sub(r=rows, c=columns):
            return self.of(r, c, self.random.randrange(depth))

        inner = pick([n, p, 1])
        options = [
            lambda: sub() + sub(), lambda: sub() - sub(), lambda: -sub(), lambda: sub(1, 1) * sub(),
            lambda: sub() / sub(1, 1),
            lambda: sub(rows, inner) @ sub(inner, columns), lambda: sub(columns, rows).T, lambda: E(sub()),
            lambda: bracket(sub(), "[]"), lambda: pinv(sub(columns, rows)),
        ]  # fmt: skip
        if rows is columns:
            options += [lambda: inv(sub()), lambda: sub() ** 2, lambda: sqrt(sub()), lambda: Var(sub(rows, 1))]
            options += [lambda: Cov(sub(rows, 1), sub(rows, 1))]
        if (rows, columns) == (1, 1):
            options += [
                lambda: tr(sub(n, n)), lambda: det(sub(p, p)), lambda: rank(sub(n, p)), lambda: norm(sub(n, 1)),
                lambda: log(sub()), lambda: exp(sub()), lambda: Sum(sub(n, 1)[self.i] * sub(), self.i),
                lambda: self.loss(sub(p, 1)), lambda: sub(n, n)[1, n], lambda: tr(kron(sub(n, n), sub(p, p))),
                lambda: norm(vec(sub(n, p))), lambda: norm(block([[sub(n, 1)], [sub(p, 1)]])), lambda: abs(sub()),
                lambda: Sum(self.Y[self.i] ** 2, self.i, dots=True), lambda: norm(without_row(sub(n, p), n)),
            ]  # fmt: skip
        special = {
            (p, 1): [lambda: grad(sub(1, 1) + 1, self.beta), lambda: sub(n, p)[1, :].T],
            (p, p): [lambda: hessian(sub(1, 1) + 1, self.beta), lambda: diag(sub(p, 1))],
            (n, 1): [lambda: dots(self.Y[self.i], self.i), lambda: sub(n, p)[:, p]],
            (n, p): [lambda: jacobian(sub(n, 1), self.beta)],
        }
        return pick(options + 2 * special.get((rows, columns), []))()


def form(term):
    """The tree, without what a page cannot show: brackets, the letter behind dots, and how factors are grouped."""
    if isinstance(term, Symbol):
        return "index" if term.kind == "index" else term
    if term.op == "bracket":
        return form(term.args[0])
    parts = [form(arg) for arg in term.args]
    if term.op == "neg":
        return product(["-", *parts])
    if term.op == "div":
        return product([parts[0], ("over", parts[1])])
    if term.op == "mul":
        return product(parts)
    return term.op, None if term.op in ("sum", "product") else term.data, *parts


def product(parts):
    factors = [f for part in parts for f in (part[1:] if isinstance(part, tuple) and part[0] == "mul" else [part])]
    return "mul", *sorted(factors, key=lambda factor: factor != "-")


@pytest.mark.parametrize("preset", PRESETS)
def test_a_printed_term_is_read_back(preset):
    notation, terms = load_notation(preset), Terms(PRESETS.index(preset))
    lost = []
    for _ in range(400):
        sizes = [terms.n, terms.p, 1, 1]
        term = terms.of(terms.random.choice(sizes), terms.random.choice(sizes), 4)
        names = Names(terms.doc.namespace)
        used = [part for part in walk(term) if isinstance(part, Symbol)]
        names.respelt = {name: box.tex for name, box in PrintedNames(notation, used).respelt().items()}
        names.declare(terms.doc.declared)
        tex = latex(term, notation)
        try:
            readings = SideReader(names).side(parse(tokens(tex, names.words))).terms
        except Exception as problem:
            lost.append(f"{tex}  {problem!r}")
            continue
        if form(term) not in map(form, readings):
            lost.append(f"{tex}  was read as {readings}")
    assert not lost, "\n".join([str(len(lost)), *sorted(lost, key=len)[:14]])
