"""What a reader rewrites without a word, so that the parts of a statement can be compared."""

from __future__ import annotations

from collections.abc import Sequence

from derive.notes.local.expressions import INDICES, SAMPLE_SIZES, Expr, joined, less, number
from derive.notes.local.families import have_a_letter

_DENSITIES = ("p", "q", "P", "pi")
_CHANGED = frozenset(("sum", "ones", "moment"))


def plainer(statement: Expr) -> Expr:
    if statement.ops.isdisjoint(_CHANGED):
        return statement
    totals = [part for part in statement.parts if part.op == "sum" and part.args[2:]]
    integrals = [part for part in statement.parts if part.op == "integral"]

    def change(part: Expr) -> Expr | None:
        if part.ops.isdisjoint(_CHANGED):
            return part
        if part.op == "mul":
            part = _with_counted_ones(part)
        part = part.with_args((*[arg.rewritten(change) for arg in part.operands], *part.args[len(part.operands) :]))
        if part.op == "sum" and part.args[2:]:
            ends = [
                each.args[2:] for each in totals if each.args[1].key == part.args[1].key or have_a_letter(each, part)
            ]
            return _geometric(part) or _counted_from_one(part, ends, statement) or _with_ends_apart(part, ends)
        return _as_integral(_in_the_event(part), integrals) if part.op == "moment" else part

    return statement.rewritten(change)


def _with_counted_ones(product: Expr) -> Expr:
    """In (1/n) 11′ there are n of them."""
    divisors = (each.args[-1] for each in product.args if each.op in ("div", "inv"))
    count = next((each for each in divisors if each.key in SAMPLE_SIZES), None)
    for at, factor in enumerate(product.args) if count else ():
        if factor.op == "ones" or (factor.op == "transpose" and factor.args[0].op == "ones"):
            return product.with_arg(
                at,
                factor.rewritten(
                    lambda part: part.with_args(part.args or [count]) if count and part.op == "ones" else None
                ),
            )
    return product


def _geometric(total: Expr) -> Expr | None:
    """An endless sum of c rʲ, which is taken to converge."""
    term, index, first, last = total.args
    if last.key != "infty" or first.op != "number":
        return None
    varying = [each for each in term.factors if index.key in each.letters]
    if len(varying) != 1 or varying[0].op != "power":
        return None
    base, exponent = varying[0].args
    *scales, counted = exponent.factors
    is_plain = counted.key == index.key and all(each.op == "number" for each in scales)
    if (
        not is_plain
        or index.key in base.letters
        or not (base.atoms and all(each.letter.islower() for each in base.atoms))
    ):
        return None
    ratio = Expr("power", (base, joined("mul", scales))) if scales else base
    start = [Expr("power", (ratio, first))] * (not first.is_zero)
    constant = joined("mul", [*(each for each in term.factors if each is not varying[0]), *start])
    return Expr("div", (constant, less(number(1), ratio)))


def _counted_from_one(total: Expr, ends: Sequence[tuple[Expr, ...]], statement: Expr) -> Expr | None:
    """If its index only tells members apart, and none is singled out, their numbers may as well start at 1."""
    term, index, _, last = total.args
    if any(not start.is_zero or end.key != last.key for start, end in ends) or "infty" in last.key:
        return None
    letters = {atom.text for atom in term.atoms if index.key in atom.letters}
    subscripts = (each for atom in statement.atoms if atom.text in letters for each in atom.args)
    if index.key in statement.keys or "" in letters or any(each.key not in INDICES for each in subscripts):
        return None
    counted = (
        last.args[0]
        if last.op == "add" and less(last.args[0], number(1)).key == last.key
        else Expr("add", (last, number(1)))
    )
    return total.with_args((term, index, number(1), counted))


def _with_ends_apart(total: Expr, ends: Sequence[tuple[Expr, ...]]) -> Expr:
    """A sum that has one term more than another, at either end, is the shorter sum and that term."""
    term, index, first, last = total.args
    terms = []
    if first.text.isdigit() and any(each.text == str(int(first.text) + 1) for each, _ in ends):
        terms.append(term.substituted({index.key: first}))
        first = number(int(first.text) + 1)
    shorter = (
        each
        for _, each in ends
        if each.key == less(last, number(1)).key or last.key == Expr("add", (each, number(1))).key
    )
    if before := next(shorter, None):
        terms.append(term.substituted({index.key: last}))
        last = before
    return joined("add", [total.with_args((term, index, first, last)), *terms])


def _in_the_event(moment: Expr) -> Expr:
    """Given D = 1, a D is 1; but E(D) and P(D = 1) are numbers that stay as they were."""
    *terms, given = moment.args
    values = {
        each.args[0].key: each.args[1]
        for each in given.args
        if each.text == "relation eq" and each.args[0].op == "name"
    }

    def put(part: Expr) -> Expr | None:
        if any(each.op == "moment" or each.text.startswith("relation") for each in part.walk()):
            return part if part.is_atom or part.op == "moment" else None
        return part.substituted(values)

    return moment.with_args((*[term.rewritten(put) for term in terms], given)) if values else moment


def _as_integral(moment: Expr, integrals: Sequence[Expr]) -> Expr:
    """E_q(h) is ∫ q h, beside another integral against q."""
    term, given = moment.args[0], moment.args[-1]
    for integral in integrals if moment.text == "mean" and given.text and not given.args else ():
        density = density_in(integral)
        if density and given.text.rpartition("sim")[2].partition("(")[0] == density.args[0].key != "p":
            return integral.with_arg(0, Expr("mul", (density, term)))
    return moment


def density_in(total: Expr) -> Expr | None:
    """A density of the variable that a sum or an integral runs over in full."""
    if len(total.args) != 2 or (total.op == "sum" and total.text) or not (total.op == "sum" or _is_endless(total.text)):
        return None
    for call in (atom for atom in total.args[0].atoms if atom.op == "call"):
        head, *arguments = call.args
        of = arguments[: int(call.text[:-1])] if call.text.endswith("|") else arguments
        named = head.text in _DENSITIES or (head.text == "f" and call.text.endswith("|"))
        if named and [each.key for each in of] == [total.args[1].key]:
            return call
    return None


def _is_endless(limits: str) -> bool:
    return limits.count("infty") == 2 or limits.endswith("(blank,blank)")
