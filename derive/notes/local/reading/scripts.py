"""Subscripts and superscripts: entries, shapes, labels, transposes and powers."""

from __future__ import annotations

from derive.notes.inference.names import key_of
from derive.notes.local.expressions import INDICES, Expr, name
from derive.notes.local.reading.base import BaseReader
from derive.notes.syntax.ellipses import places
from derive.notes.syntax.grammar import (
    NOWHERE,
    Syntax,
    flat,
    is_transpose,
    product,
)


class Scripts(BaseReader):
    def with_scripts(self, base: Expr, kind: str, script: Syntax) -> Expr:
        return self.below(base, script) if kind == "sub" else self.above(base, script)

    def scripted(self, base: Expr, following: Syntax) -> Expr:
        """With the scripts that are written after a closing bracket."""
        if following.kind not in ("sub", "sup"):
            return base
        found = self.with_scripts(self.scripted(base, following.args[0]), following.kind, following.args[1])
        found.place = (base.place[0], following.place[1]) if NOWHERE not in (base.place, following.place) else NOWHERE
        return found

    def subscripts(self, script: Syntax) -> list[Expr]:
        parts = places(script)
        spelt = script.kind == "product" and len(parts) > 2 and not INDICES.issuperset(part.text for part in parts)
        if spelt or script.upright:
            return [name(key_of(script).lower())]
        return [
            self.opaque(part) if part.kind == "sign" else name(part.text) if part.text == "I" else self.read(part)
            for part in parts
        ]

    def below(self, base: Expr, script: Syntax) -> Expr:
        inner = script.args[0] if script.kind == "group" else script
        if (shape := self.shape(inner)) and base.op not in ("identity", "ones", "number"):
            self.shapes.append((base.args[0], shape[::-1]) if base.op == "transpose" else (base, shape))
            return base
        if base.op in ("identity", "ones") or base.is_zero or base.key == "number:1()":
            if shape or inner.kind in ("name", "number", "sum") or (inner.kind == "product" and base.op == "identity"):
                return Expr(
                    "ones" if base.text == "1" else base.op, shape or [self.read(inner)], base.text * base.is_zero
                )
        elif base.op == "name" and script.kind == "group" and script.text == "(":
            found = Expr("name", (*base.args, *self.subscripts(inner)), f"{base.text}^_()")  # X_{(1)} is not X_1
            found.bold = base.bold
            return found
        elif base.op == "name":
            return base.with_args((*base.args, *self.subscripts(script)))
        elif base.op == "norm" and flat(script).lower() in ("2", "f", "fr", "fro"):
            return Expr("norm", base.args, "2" * (script.text == "2"), base.place)
        elif base.op != "norm" and all(part.kind in ("name", "number") for part in places(script)):
            return Expr("entry", (base, *self.subscripts(script)))
        return Expr("call", (name("_"), base, self.opaque(script)))

    def shape(self, script: Syntax) -> tuple[Expr, ...]:
        """The two sizes in n × p."""
        terms = script.args if script.kind == "sum" else (script,)
        for at, term in enumerate(terms):
            factors = (term.args[0] if term.kind == "minus" else term).factors
            for cut in (k for k, factor in enumerate(factors[:-1]) if k and factor.text == "×"):
                last = product(factors[:cut])
                rows = (*terms[:at], Syntax("minus", (last,)) if term.kind == "minus" else last)
                return self.sum(rows), self.sum((product(factors[cut + 1 :]), *terms[at + 1 :]))
        return ()

    def above(self, base: Expr, script: Syntax) -> Expr:
        negative = script.kind == "sum" and len(script.args) == 1 and script.args[0].kind == "minus"
        magnitude = script.args[0].args[0] if negative else script
        if is_transpose(magnitude) and self.transposes(base, magnitude.text):
            base = Expr("ones", place=base.place) if base.key == "number:1()" else base
            return Expr("transpose", [Expr("inv", [base]) if negative else base])
        if base.key == "e" and not base.bold and script.kind != "sign" and flat(script) != "2":
            return Expr("apply", [self.read(script)], "exp")
        if _is_label(script) or _is_capital_label(base, script):
            inner = script.args[0] if script.kind == "group" else script
            if base.op != "name":
                return Expr("call", (name("^"), base, self.opaque(script)))
            indexed = script.kind == "group" and inner.kind != "list"
            found = Expr(
                "name",
                (*base.args, *[self.read(inner)] * indexed),
                f"{base.text}^{'()' if indexed else key_of(script)}",
            )
            found.bold = base.bold
            return found
        return Expr("inv", [base]) if negative and magnitude.text == "1" else Expr("power", (base, self.read(script)))

    def transposes(self, base: Expr, mark: str) -> bool:
        """In k(x, x′), x′ is a second point."""
        if base.op != "name":
            return True
        usual = self.usage.transposes(mark)
        second = mark == "'" and (f"{base.text}'" in self.apart or (base.text in self.usage.primed and not usual))
        return not second and (base.bold or usual)


def _is_label(script: Syntax) -> bool:
    if script.kind == "group":
        return script.args[0].kind not in ("frac", "product", "minus")
    letters = script.kind == "product" and all(each.kind == "name" for each in script.args)
    spelt = letters and (len(script.args) > 2 or flat(script).isupper())
    word = script.kind == "name" and (script.upright or (len(script.text) > 2 and script.text.isupper()))
    return spelt or word or script.kind in ("sign", "opaque", "range", "given", "list")


def _is_capital_label(base: Expr, script: Syntax) -> bool:
    """As in v_j^B and β̂^R. A count or an observation may well be an exponent."""
    marked = base.op == "name" and (base.args or base.bold or ":" in base.text)
    return bool(marked) and script.kind == "name" and script.text.isupper() and script.text not in "KNXY"
