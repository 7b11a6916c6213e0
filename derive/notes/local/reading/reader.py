"""Letters, sums, products and laws, from which all else is reached."""

from __future__ import annotations

import re
from contextlib import suppress

from derive.notes.inference.laws import named_law
from derive.notes.inference.names import key_of
from derive.notes.local.expressions import INDICES, Expr, joined, name, number
from derive.notes.local.reading.base import Factors, Operand
from derive.notes.local.reading.binders import Binders
from derive.notes.local.reading.calls import Calls
from derive.notes.syntax.ellipses import collapsed, is_dots
from derive.notes.syntax.grammar import (
    BLANK,
    NOWHERE,
    Syntax,
    accented,
    across,
    flat,
    product,
    scripts_on,
    stem,
)
from derive.notes.syntax.spellings import INFIXES
from derive.notes.syntax.tokens import Unread
from derive.terms.statements import RELATIONS

_OPTIMA = frozenset(("arg", "argmin", "argmax", "min", "max", "sup", "inf", "lim", "plim", "limsup", "liminf"))
_CONSTANTS = {"I": "identity", "bb:I": "identity", "Id": "identity", "iota": "ones"}


class Reader(Calls, Binders):
    def read(self, syntax: Syntax) -> Expr:
        found = self._read(syntax)
        found.place = found.place if syntax.place == NOWHERE else syntax.place
        return found

    def _read(self, syntax: Syntax) -> Expr:
        kind, args = syntax.kind, syntax.args
        if kind in ("name", "number"):
            return self.letter(syntax)
        if kind in ("sum", "minus"):
            return self.sum(args) if kind == "sum" else Expr("neg", [self.read(args[0])])
        if kind in ("product", "frac", "big"):
            return self.product(syntax.factors)
        if kind in ("sub", "sup"):
            return self.with_scripts(self.read(args[0]), kind, args[1])
        if kind in ("group", "matrix"):
            return self.group(syntax) if kind == "group" else self.matrix(syntax, [row.args for row in args])
        if kind in ("sqrt", "norm", "abs") and args[0].kind not in ("list", "given"):
            return Expr("bars" if kind == "abs" else kind, [self.read(args[0])])
        if kind == "at" and args[1].kind == "relation" and args[1].text == "eq":
            return Expr("at", list(map(self.read, (args[0], *args[1].args))))
        if kind == "accented" and syntax.text == "bar":
            return Expr("call", (name("bar:"), self.read(args[0])))
        if kind == "relation":
            return self.event(syntax)
        if kind == "unreadable":
            raise Unread(syntax.text)
        return self.opaque(syntax)

    def event(self, syntax: Syntax) -> Expr:
        first, last = syntax.args
        if syntax.text not in RELATIONS:
            return self.opaque(syntax)
        with suppress(Unread):
            before = self.read(first)
            if first.kind != "relation":
                return Expr("opaque", (before, self.read(last)), f"relation {syntax.text}")
            if first.text in RELATIONS and before.text.split()[-1] == first.text:
                return Expr("opaque", (*before.args, self.read(last)), f"{before.text} {syntax.text}")
        return self.opaque(syntax)

    def letter(self, syntax: Syntax) -> Expr:
        text = re.sub("bb:(?=[^EPRVI])", "", key_of(syntax))
        if syntax.kind == "number":
            return Expr("ones") if syntax.bold and text == "1" else number(text)
        if text in _CONSTANTS:
            return Expr(_CONSTANTS[text])
        found = name(
            f"plain:{text}"
            if text in self.apart and not syntax.bold
            else text.lower()
            if text[3:] and syntax.upright and not text.isupper() and ":" not in text
            else text
        )
        found.bold = syntax.bold or "bb:" in syntax.text
        return found

    def sum(self, written: Factors) -> Expr:
        if any(map(is_dots, written)):
            return self.dotted(written)
        terms: list[Expr] = []
        for at, term in enumerate(written):
            inner = term.args[0] if term.kind == "minus" else term
            opens = inner.factors[-1].kind == "big" or (
                _is_optimum(inner.factors[-1]) and inner.factors[-1].kind == "sub"
            )
            if written[at + 1 :] and opens and written[at + 1].kind == "minus":
                negated = Syntax("group", (Syntax("sum", written[at + 1 : at + 2]),), "(")
                total = product((*inner.factors, negated))
                later = (term.changed(args=(total,)) if term.kind == "minus" else total, *written[at + 2 :])
                return joined("add", [*terms, *self.sum(later).terms])
            if written[at + 1 :] and (cut := _reaching(inner.factors, written[at + 1 :])):
                rest = Syntax("sum", (product(inner.factors[cut:]), *written[at + 1 :]))
                whole = self.product((*inner.factors[:cut], Syntax("group", (rest,), "(")))
                return joined("add", [*terms, Expr("neg", [whole]) if term.kind == "minus" else whole])
            terms.append(self.read(term))
        return joined("add", terms)

    def dotted(self, written: Factors) -> Expr:
        whole = Syntax("sum", written)
        index = min(INDICES - {part.text for part in whole.walk()}, default="#")
        with suppress(Unread):
            parts, doubt = collapsed(written, index)
            if not doubt:
                return joined("add", [self.run(part) if part.kind == "run" else self.read(part) for part in parts])
        return self.opaque(whole)

    def run(self, run: Syntax) -> Expr:
        general, first, last = map(self.read, run.args)
        return Expr("sum", (general, name(run.text), first, last))

    def product(self, factors: Factors) -> Expr:
        if not factors or "sign" in (factors[0].kind, factors[-1].kind):
            raise Unread("a sign lacks its term")
        if any(factor.kind == "dots" for factor in factors):
            return self.opaque(product(factors))
        cuts = [at for at, factor in enumerate(factors) if factor.kind == "sign" and factor.text in INFIXES]
        if cuts and not any(factor.kind == "big" for factor in factors[: cuts[-1]]):
            sides = self.product(factors[: cuts[-1]]), self.product(factors[cuts[-1] + 1 :])
            self.ambiguous |= any(side.op == "mul" for side in sides)
            return Expr("apply", sides, INFIXES[factors[cuts[-1]].text], across(factors))
        read: list[Expr] = []
        at = 0
        while at < len(factors):
            sign = factors[at].text if factors[at].kind == "sign" else ""
            at += bool(sign)
            operand, taken = self.denominator(factors[at:]) if sign == "/" else self.operand(factors[at:])
            operand.place = across(factors[at : at + taken]) if operand.place == NOWHERE else operand.place
            at += taken
            if sign in ("/", "·"):
                read = [
                    Expr("div" if sign == "/" else "dot", (joined("mul", read), operand), place=across(factors[:at]))
                ]
            else:
                read.append(operand)
        return joined("mul", read)

    def denominator(self, factors: Factors) -> Operand:
        """`1/2n` is 1/(2n), and `1/n X'X` is (1/n) X'X."""
        first, taken = self.operand(factors)
        reach = next((at for at, factor in enumerate(factors) if factor.kind in ("sign", "big")), len(factors))
        if taken >= reach:
            return first, taken
        self.ambiguous = True
        usual = first.op == "number" and reach == 2 and stem(factors[1]).kind in ("name", "sqrt")
        return (self.product(factors[:reach]), reach) if usual != self.otherwise else (first, taken)

    def operand(self, factors: Factors) -> Operand:
        first, rest = factors[0], factors[1:]
        if first.kind == "big":
            return self.big(first, rest)
        if found := self.derivative(first, rest):
            return found
        if first.kind == "frac":
            return Expr("div", list(map(self.read, first.args)), place=first.place), 1
        head = stem(first)
        if not rest or rest[0].kind == "sign" or head.kind not in ("name", "number"):
            return self.read(first), 1
        if head.text == "arg" and rest[1:] and stem(rest[0]).text in ("min", "max"):
            return self.optimum(f"arg{stem(rest[0]).text}", rest[0], rest[1:]), len(factors)
        if head.text == "plim":
            reach = next((at for at, each in enumerate(rest) if stem(each).text == "plim"), len(rest))
            reach -= rest[reach - 1].kind == "sign"
            return Expr("limit", [self.product(rest[:reach])]), reach + 1
        if _is_optimum(first) and (first.kind == "sub" or stem(rest[0]).kind != "group"):
            return self.optimum(head.text.lower(), first, rest), len(factors)
        if first.text == "Delta" and not first.bold and _is_changing(rest[0]):
            changed, taken = self.operand((accented("Delta", rest[0]), *rest[1:]))
            changed.place = across(factors[: taken + 1])
            return changed, taken + 1
        return self.operator(first, rest) or self.call(first, rest) or (self.read(first), 1)

    def law(self, syntax: Syntax) -> Expr | None:
        """b + A N(μ, V) is the normal law that it comes to."""
        *shifts, last = syntax.args if syntax.kind == "sum" else (syntax,)
        if not (named := named_law(last)):
            return None
        which, written, before = named
        parameters = [self.read(each.args[1] if each.kind == "relation" else each) for each in written]
        if not (before or shifts):
            return Expr("law", parameters, which)
        if which != "normal" or any(map(named_law, shifts)) or (before and before[-1].text == "log"):
            return None
        mean, variance = parameters
        if before:
            scale = self.product(before[: -1 if before[-1].text in ("·", "×") else None])
            is_array = "transpose" in scale.ops or any(atom.bold or atom.letter[:1].isupper() for atom in scale.atoms)
            if shifts and not (is_array or all(atom.letter == "sigma" for atom in scale.atoms)):
                return None  # it may be a mixture
            mean = mean if mean.is_zero else Expr("mul", (scale, mean))
            variance = Expr("mul", (scale, variance, Expr("transpose", [scale]) if is_array else scale))
        return Expr("law", (joined("add", [*map(self.read, shifts), *[mean] * (not mean.is_zero)]), variance), which)


def _is_changing(factor: Syntax) -> bool:
    """Whether a Δ before it is a difference, and no matrix."""
    letter, below = stem(factor), scripts_on(factor).get("sub", BLANK)
    return letter.kind == "name" and (letter.text.rpartition(":")[2].islower() or "t" in flat(below))


def _is_optimum(factor: Syntax) -> bool:
    return stem(factor).text.lower() in _OPTIMA


def _reaching(factors: Factors, later: Factors) -> int:
    """Where the argument starts of a sum or a maximum that takes in the later terms too; 0 if there is none."""
    for at, factor in enumerate(factors[:-1]):
        if _is_optimum(factor) and factor.kind == "sub":
            return at + 1
        lower = factor.args[0] if factor.kind == "big" and factor.text == "sum" else BLANK
        index = (lower.args[0] if lower.kind == "relation" else lower).text
        last = list(later[-1].walk())
        if index and any(part.text == index for part in last) and not any(part.kind == "big" for part in last):
            return at + 1
    return 0
