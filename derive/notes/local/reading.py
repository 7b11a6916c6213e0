"""Syntax to expressions. What is not understood becomes an atom, so that the algebra around it can be checked."""

from __future__ import annotations

import re
from contextlib import suppress

from derive.notes.inference.laws import named_law
from derive.notes.inference.names import key_of
from derive.notes.local.expressions import INDICES, Expr, block, joined, moment, name, number
from derive.notes.local.usage import Usage, is_argument
from derive.notes.syntax.ellipses import collapsed, is_dots, places
from derive.notes.syntax.grammar import (
    BLANK,
    NOWHERE,
    Syntax,
    accented,
    across,
    flat,
    is_transpose,
    product,
    scripts_on,
    stem,
)
from derive.notes.syntax.operators import OPERATORS
from derive.notes.syntax.spellings import INFIXES
from derive.notes.syntax.tokens import Unread
from derive.terms.statements import RELATIONS

Factors = tuple[Syntax, ...]
Operand = tuple[Expr, int]  # and how many factors it takes up

MOMENTS = ("mean", "var", "cov")
_OPTIMA = frozenset(("arg", "argmin", "argmax", "min", "max", "sup", "inf", "lim", "plim", "limsup", "liminf"))
_FUNCTIONS = frozenset(("f", "g", "h", "P", "Pr", "bb:P", "Phi", "phi", "Gamma", "o_p", "O_p", "o_P", "O_P", "O", "o"))
_OFTEN_FUNCTIONS = ("F", "G", "J", "K", "L", "l", "Lambda", "psi", "sigma")
_CONSTANTS = {"I": "identity", "bb:I": "identity", "Id": "identity", "iota": "ones"}
_OPERATORS = OPERATORS | {"bb:C": "cov", "Co": "cov", "Va": "var"}
_ARGUMENTS = ("group", "matrix")


class Reader:
    """`otherwise` takes the second meaning of `a/b c` and `E(x - m)^2`.

    `apart` has the letters that come in two fonts, and those that a prime makes a second letter of.
    """

    def __init__(self, usage: Usage, apart: frozenset[str] = frozenset(), otherwise: bool = False) -> None:
        self.usage, self.apart, self.otherwise = usage, apart, otherwise
        self.ambiguous = False
        self.summed: set[str] = set()  # the indices of the sums around what is being read
        self.shapes: list[tuple[Expr, tuple[Expr, ...]]] = []  # written below a letter, as n × p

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

    def opaque(self, syntax: Syntax) -> Expr:
        parts = (part for part in syntax.walk() if part.kind == "name")
        names = [name(text) for text in dict.fromkeys(map(key_of, parts))]
        return Expr("opaque", names, f"{syntax.kind} {key_of(syntax)}", syntax.place)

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

    def group(self, syntax: Syntax) -> Expr:
        inner = syntax.args[0]
        if syntax.text == "⟨":
            return (
                Expr("dot", list(map(self.read, inner.args)), "inner") if len(inner.items) == 2 else self.opaque(syntax)
            )
        if inner.kind == "list" and syntax.text != "\\{":
            return self.matrix(syntax, [[cell] for cell in inner.args] if inner.text == ";" else [inner.args], "list")
        if inner.kind == "product" and inner.text == " " and all(stem(each).kind == "name" for each in inner.args):
            return self.matrix(syntax, [inner.args])
        if syntax.text == "[" and _are_parts_of_one(inner.factors):
            self.ambiguous = True
            if self.otherwise:
                return self.matrix(syntax, [inner.args])
        return self.opaque(syntax) if inner.kind in ("list", "given", "relation", "versus") else self.read(inner)

    def matrix(self, syntax: Syntax, rows: list[Factors] | list[list[Syntax]], text: str = "") -> Expr:
        cells = [cell for row in rows for cell in row]
        if any(all(map(is_dots, row)) for row in rows):
            return self.stacked([Syntax("row", tuple(row)) for row in rows]) or self.opaque(syntax)
        if len(rows) == 1 and any(map(is_dots, cells)):
            return self.abreast(cells, text) or self.opaque(syntax)
        if len({len(row) for row in rows}) > 1 or any(part.kind == "dots" for cell in cells for part in cell.walk()):
            return self.opaque(syntax)
        if len(cells) == 1:
            return self.read(cells[0])
        return Expr("block", block([list(map(self.read, row)) for row in rows]).args, text)

    def stacked(self, rows: list[Syntax]) -> Expr | None:
        """One general row, from the first to the nth, with any others above and below."""
        index = min(INDICES - {part.text for row in rows for part in row.walk()}, default="#")
        found: list[Expr] = []
        with suppress(Unread):
            parts, doubt = collapsed(rows, index)
            for part in parts:
                cells = part.args[0].args if part.kind == "run" else part.args
                if doubt or any(map(is_dots, cells)) or (part.kind == "run" and part.args[1].text not in ("0", "1")):
                    return None
                row = self.matrix(part, [cells])
                if part.kind == "run":
                    found += [row.substituted({index: number(0)})] * (part.args[1].text == "0")
                    row = Expr("stack", (row, name(index), number(1), self.read(part.args[2])))
                found.append(row)
            return block([[row] for row in found]) if found[1:] else found[0]
        return None

    def abreast(self, cells: list[Syntax], text: str) -> Expr | None:
        """Entries with dots between them. A list may be meant as a column."""
        found = self.stacked([Syntax("row", (cell,)) for cell in cells])
        if found is None:
            return None
        parts = [row.args[0] for row in found.args] if found.op == "block" else [found]
        return Expr(
            "block",
            block([[Expr("stack", each.args, "across") if each.op == "stack" else each for each in parts]]).args,
            text,
        )

    # Scripts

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

    # Products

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

    def optimum(self, word: str, sign: Syntax, body: Factors) -> Expr:
        """The head holds the variables, and is the same however `\\arg\\min` is typed."""
        below = scripts_on(sign).get("sub", BLANK)
        free = [each.args[0] if each.kind == "relation" and each.text == "in" else each for each in below.items]
        variables = [self.read(each) for each in free if stem(each).kind == "name"]
        plain = len(variables) == len(free)
        head = Expr("opaque", variables if plain else self.opaque(below).args, f"{word} {key_of(below)}")
        return Expr("call", (head, self.product(body)), "binds")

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
            return Expr("power", (plain[0], number(2))), 2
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
        found = Expr("add", (Expr("sum", (body, inner, *limits)), Expr("neg", [body.substituted({inner.key: outer})])))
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


def _is_d(factor: Syntax) -> bool:
    return stem(factor).text in ("partial", "d") and factor.kind != "sub"


def _has_as_term(inner: Syntax, key: str) -> bool:
    terms = (term.args[0] if term.kind == "minus" else term for term in inner.args)
    return inner.kind == "sum" and any(flat(term) == key for term in terms)


def _is_call_of_f(head: Syntax, group: Syntax) -> bool:
    return head.text in ("f", "g") and not head.bold and group.kind == "group" and is_argument(group)


def _are_parts_of_one(factors: Factors) -> bool:
    """[X_1 X_2] may be a partition."""
    letters = {stem(each).text for each in factors}
    return (
        len(factors) > 1
        and len(letters) == 1
        and min(letters)[:1].isupper()
        and all(each.kind == "sub" for each in factors)
    )


def _is_optimum(factor: Syntax) -> bool:
    return stem(factor).text.lower() in _OPTIMA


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


def _running(body: Expr) -> list[Expr]:
    """The index of a sum that does not name one."""
    return [name(letter) for letter in "itjk" if letter in body.letters][:1]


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
