"""What binds a variable: sums, products, integrals, optima and derivatives."""

from __future__ import annotations

import re

from derive.notes.inference.names import key_of
from derive.notes.local.expressions import INDICES, Expr, less, name, number
from derive.notes.local.reading.base import BaseReader, Factors, Operand
from derive.notes.local.usage import is_argument
from derive.notes.syntax.ellipses import places
from derive.notes.syntax.grammar import (
    BLANK,
    Syntax,
    flat,
    product,
    scripts_on,
    stem,
)


class Binders(BaseReader):
    def optimum(self, word: str, sign: Syntax, body: Factors) -> Expr:
        """The head holds the variables, and is the same however `\\arg\\min` is typed."""
        below = scripts_on(sign).get("sub", BLANK)
        free = [each.args[0] if each.kind == "relation" and each.text == "in" else each for each in below.items]
        variables = [self.read(each) for each in free if stem(each).kind == "name"]
        plain = len(variables) == len(free)
        head = Expr("opaque", variables if plain else self.opaque(below).args, f"{word} {key_of(below)}")
        return Expr("call", (head, self.product(body)), "binds")

    def big(self, sign: Syntax, rest: Factors) -> Operand:
        if sign.text == "integral":
            return self.integral(sign, rest)
        lower, upper = sign.args
        letters, start = lower.args if lower.kind == "relation" else (lower, BLANK)
        if lower.kind == "opaque" and re.match(r"[a-z](?::|\||mid)", lower.text):  # i : y_i = 1
            letters = lower.args[0]
        elif lower.kind == "list" and lower.args[0].kind == "relation":
            letters, start = lower.args[0].args[0], BLANK
        elif lower.kind == "list" and lower.args[-1].text == "eq":  # i, j = 1
            *others, last = lower.args
            letters, start = lower.changed(args=(*others, last.args[0])), last.args[1]
        elif lower.kind == "number":  # the index is left out
            letters, start, lower = BLANK, lower, BLANK
        again = (at for at, each in enumerate(rest) if at and each.kind == "big" and each.args[:1] == (lower,))
        reach = next(again, len(rest))
        reach -= 0 < reach < len(rest) and rest[reach - 1].kind == "sign"
        outer, self.summed = self.summed, {*self.summed, *(part.text for part in places(letters))}
        body, self.summed = self.product(rest[:reach]), outer
        if sign.text == "sum" and lower.text == "ne" and all(each.text in INDICES for each in lower.args):
            return self.off_the_diagonal(body, self.read(lower.args[0]), self.read(lower.args[1]), upper), reach + 1
        indices = [self.read(each) for each in places(letters)] if lower != BLANK else _running(body)
        if not indices or any(index.op != "name" for index in indices):
            return Expr("call", (self.opaque(sign), body), "binds"), reach + 1
        ranged = (lower == BLANK or lower.items[-1].text == "eq") and BLANK not in (start, upper)
        limits = [self.read(start), self.read(upper)] if ranged else []
        plain = ranged or (lower.kind in ("name", "blank", "list", "product") and (upper == BLANK or len(indices) == 1))
        limits = limits or ([number(1), self.read(upper)] if plain and upper != BLANK else [])
        for index in reversed(indices):
            own = limits or (self.usual_limits(index) if plain else [])
            body = Expr(sign.text, (body, index, *own), "" if plain else self.opaque(sign).text)
        return body, reach + 1

    def usual_limits(self, index: Expr) -> list[Expr]:
        return [number(1), self.read(usual)] if (usual := self.usage.limit(index.key)) else []

    def off_the_diagonal(self, body: Expr, one: Expr, other: Expr, upper: Syntax) -> Expr:
        """A sum over j ≠ i is all of it, less one term. One over i ≠ j runs over both, unless another sum has one."""
        both = one.key < other.key and {one.key, other.key} <= body.letters - self.summed
        inner, outer = (other, one) if both or one.key in self.summed else (one, other)
        limits = self.usual_limits(outer) if upper == BLANK else [number(1), self.read(upper)]
        found = less(Expr("sum", (body, inner, *limits)), body.substituted({inner.key: outer}))
        return Expr("sum", (found, outer, *limits)) if both else found

    def integral(self, sign: Syntax, rest: Factors) -> Operand:
        marks = [at for at, each in enumerate(rest[:-1]) if each.kind == "name" and each.text == "d"]
        depth = 0
        for at, each in enumerate(rest):
            depth += (each.text == "integral") - (at in marks)
            if depth < 0 and at:
                variable = self.operand(rest[at + 1 :])
                return Expr("integral", (self.product(rest[:at]), variable[0]), flat(sign)), at + variable[1] + 2
        return Expr("integral", [self.product(rest)], flat(sign)), len(rest) + 1

    def derivative(self, first: Syntax, rest: Factors) -> Operand | None:
        letter, scripts = stem(first), scripts_on(first)
        if first.kind == "frac" and _is_d(first.args[0].factors[0]) and _is_d(first.args[1].factors[0]):
            above, below = first.args[0].factors, first.args[1].factors
            if len(below) == 1:
                return None
            variables = [each for each in below if not _is_d(each)]
            if above[0].kind == "sup" and len(variables) == 1 and variables[0].kind == "sup":
                variables = [variables[0].args[0]] * 2
            if len(variables) != 1 + (above[0].kind == "sup") or not (above[1:] or rest):
                return self.opaque(first), 1
            point = len(above) == 2 and bool(rest) and rest[0].kind == "group" and is_argument(rest[0])
            body = (*above[1:], *rest[:point]) if above[1:] else rest
            return self.differentiated(body, variables), 1 + point if above[1:] else len(rest) + 1
        if letter.text == "nabla" and rest and rest[0].kind != "sign":
            order = 1 + (flat(scripts.get("sup", BLANK)) == "2")
            return self.differentiated(rest, [scripts.get("sub", Syntax("name", text="nabla"))] * order), len(rest) + 1
        if first.kind == "name" and first.text == "H" and first.bold and len(rest) == 2 and _is_call_of_f(*rest):
            return self.differentiated(rest, [Syntax("name", text="nabla")] * 2), 3
        if letter.text == "partial" and rest:
            return self.slashed(first, rest)
        return None

    def slashed(self, first: Syntax, rest: Factors) -> Operand:
        """`∂f/∂x`, and `∂_x f`."""
        cut = next((at for at, each in enumerate(rest[:-1]) if each.text == "/" and _is_d(rest[at + 1])), 0)
        if cut:
            return self.operand((Syntax("frac", (product((first, *rest[:cut])), product(rest[cut + 1 :]))),))[0], len(
                rest
            ) + 1
        if first.kind == "sub":
            return self.differentiated(rest, [first.args[1]]), len(rest) + 1
        return self.opaque(product((first, *rest))), len(rest) + 1

    def differentiated(self, body: Factors, variables: list[Syntax]) -> Expr:
        found = self.product(body)
        for variable in variables:
            found = Expr("derivative", (found, self.read(variable)))
        return found


def _is_d(factor: Syntax) -> bool:
    return stem(factor).text in ("partial", "d") and factor.kind != "sub"


def _is_call_of_f(head: Syntax, group: Syntax) -> bool:
    return head.text in ("f", "g") and not head.bold and group.kind == "group" and is_argument(group)


def _running(body: Expr) -> list[Expr]:
    """The index of a sum that does not name one."""
    return [name(letter) for letter in "itjk" if letter in body.letters][:1]
