"""Functions and operators, and how far their arguments reach."""

from __future__ import annotations

from derive.notes.inference.names import key_of
from derive.notes.local.expressions import Expr, joined, moment, name, squared
from derive.notes.local.reading.base import Factors, Operand
from derive.notes.local.reading.matrices import Matrices
from derive.notes.local.reading.scripts import Scripts
from derive.notes.local.usage import is_argument
from derive.notes.syntax.grammar import (
    BLANK,
    Syntax,
    across,
    flat,
    is_transpose,
    product,
    scripts_on,
    stem,
)
from derive.notes.syntax.operators import OPERATORS

MOMENTS = ("mean", "var", "cov")
_FUNCTIONS = frozenset(("f", "g", "h", "P", "Pr", "bb:P", "Phi", "phi", "Gamma", "o_p", "O_p", "o_P", "O_P", "O", "o"))
_OFTEN_FUNCTIONS = ("F", "G", "J", "K", "L", "l", "Lambda", "psi", "sigma")
_OPERATORS = OPERATORS | {"bb:C": "cov", "Co": "cov", "Va": "var"}
_ARGUMENTS = ("group", "matrix")


class Calls(Scripts, Matrices):
    def call(self, head: Syntax, rest: Factors) -> Operand | None:
        group, key, letter = stem(rest[0]), flat(head), stem(head)
        word = letter.upright and len(letter.text) > 1 and letter.text.islower() and len(letter.text) < 7
        if group.kind != "group":
            return (Expr("call", (self.read(head), self.read(rest[0]))), 2) if word else None
        if letter.kind == "number" or letter.text == "I":
            is_call = (
                group.args[0].kind not in ("sum", "product", "number", "frac", "matrix", "list") and letter.text in "1I"
            )
        elif _has_as_term(group.args[0], key):
            is_call = False  # p(1 - p)
        elif is_argument(group):
            is_call = not (letter.bold and group.args[0].kind == "list" and group is not rest[0])
        else:
            is_call = word or (
                (key in self.usage.called or key in _FUNCTIONS or (key in _OFTEN_FUNCTIONS and not letter.bold))
                and key not in self.usage.multiplied
            )
        if not is_call or (head.kind == "sup" and is_transpose(head.args[1]) and not is_argument(group)):
            return None
        inner = group.args[0]
        primes = flat(head.args[1]) if head.kind == "sup" else ""
        if set(primes) == {"'"} and inner.kind == "name" and flat(head.args[0]) in self.usage.called:
            if not (lower := self.call(head.args[0], (group,))):
                return None
            found = lower[0]
            for _ in primes:
                found = Expr("derivative", (found, self.read(inner)))
            return self.scripted(found, rest[0]), 2
        if head.kind == "sup" and primes == "2" and (plain := self.call(head.args[0], (group,))):
            return squared(plain[0]), 2
        parts = inner.args if inner.kind in ("given", "versus") else (inner,)
        function = name("I") if key == "I" else self.read(head)
        function = function if function.op == "name" else self.opaque(head)
        arguments = [self.read(item) for part in parts for item in part.items]
        found = Expr(
            "call", (function, *arguments), f"{len(parts[0].items)}|" * (len(parts) > 1), across((head, group))
        )
        return self.scripted(found, rest[0]), 2

    def operator(self, head: Syntax, rest: Factors) -> Operand | None:
        letter, group, scripts = stem(head), stem(rest[0]), scripts_on(head)
        op = _OPERATORS.get(letter.text) or (OPERATORS.get(letter.text.lower()) if letter.text[2:] else None)
        doubtful = len(letter.text) == 1 and not letter.upright
        if doubtful and letter.text == "V" and ("V" in self.usage.multiplied or "V" not in self.usage.called):
            return None
        if doubtful and group.text == "(" and is_argument(group) and f"E of {flat(group.args[0])}" in self.usage.called:
            return None
        if not op or (doubtful and letter.bold and group.kind != "group") or is_transpose(scripts.get("sup", BLANK)):
            return None
        if "sub" in scripts and op not in MOMENTS and flat(scripts["sub"]) != "e":
            return None
        written, taken, outside = self.argument(op, rest)
        found = self.applied(op, written, scripts.get("sub"))
        found.place = across((head, *rest[: taken - 1], group if outside else rest[taken - 1]))
        found = self.scripted(found, rest[0]) if outside else found
        return self.above(found, scripts["sup"]) if "sup" in scripts else found, taken + 1

    def argument(self, op: str, rest: Factors) -> tuple[Syntax, int, bool]:
        """What an operator is of, how many factors that is, and whether scripts after it are on the whole."""
        group = stem(rest[0])
        ends = (at for at, each in enumerate(rest) if at and (each.kind == "sign" or stem(each).text in OPERATORS))
        if op == "log":  # an exponential after a factor is more of the same density
            ends = (at for at in ends if stem(rest[at]).text != "exp")
        reach = len(rest) if group.kind == "big" else next(ends, len(rest))
        if op == "log" and group.kind != "big":
            reach = next((at for at in range(1, reach) if rest[at].kind == "big"), reach)
        if op == "tr" and group.kind == "group" and group.text == "(" and reach > 1:
            self.ambiguous = True
            if (group is not rest[0]) != self.otherwise:
                return product(rest[:reach]), reach, False
        if group.kind not in _ARGUMENTS:
            self.ambiguous |= reach > 1 and group.kind != "big"
            reach = 1 if self.otherwise and group.kind != "big" else reach
            return product(rest[:reach]), reach, False
        inner = group.args[0] if group.kind == "group" else group
        loose = op in ("mean", "log", "tr") and inner.kind in ("sum", "product", "frac")
        twice = op == "mean" and inner.kind == "sum" and len(rest) > 1 and stem(rest[1]).kind == "group"
        if loose and (group is not rest[0] or twice):
            self.ambiguous = True
            if (
                group.text == "(" and (inner.kind == "sum" or inner.factors[0].kind == "big" or op != "mean")
            ) != self.otherwise:
                return product(rest[: 1 + twice]), 1 + twice, False
        return inner, 1, True

    def applied(self, op: str, written: Syntax, below: Syntax | None) -> Expr:
        written, given = written.args if written.kind == "given" else (written, None)
        if below is not None and below.kind == "given":
            given, below = given or below.args[1], None
        if any(part.kind == "dots" for part in written.items):
            if op == "diag" and (column := self.stacked([Syntax("row", (each,)) for each in written.items])):
                return Expr("apply", [column], op)
            return Expr("call", (name(op), self.opaque(written)))
        terms = list(map(self.read, written.items))
        conditions = list(map(self.read, given.items)) if given else []
        if op == "corr" and len(terms) == 2 and not given:
            return Expr(
                "div", (moment("cov", *terms), joined("mul", [Expr("sqrt", [moment("var", each)]) for each in terms]))
            )
        if op in MOMENTS and len(terms) <= 1 + (op == "cov"):
            law = Expr("given", conditions, key_of(below) if below else "")
            return Expr("moment", (*terms, law), "var" if op == "cov" and len(terms) == 1 else op)
        return (
            Expr("apply", terms, op) if len(terms) == 1 and not given else Expr("call", (name(op), *terms, *conditions))
        )


def _has_as_term(inner: Syntax, key: str) -> bool:
    terms = (term.args[0] if term.kind == "minus" else term for term in inner.args)
    return inner.kind == "sum" and any(flat(term) == key for term in terms)
