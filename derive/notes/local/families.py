"""What is said of every x_i holds of x_1, of x_j, and of the column x that they make up."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derive.notes.local.expressions import INDICES, Expr, joined, moment, name, number, relation, shift_of

_PARAMETERS = ("mu", "sigma", "theta")


def members_of(term: Expr, index: str) -> set[str]:
    """The letters that have this index, and no other."""
    return {atom.text for atom in term.atoms if atom.op == "name" and [each.key for each in atom.args] == [index]}


def any_member(first: Expr) -> Expr:
    """The x_i that x_1 stands for in a list."""
    return first.with_arg(0, name("i")) if len(first.args) == 1 else first


def general_member(statement: Expr) -> Expr | None:
    """The x_i whose mean, variance, law or independence it states."""
    if statement.op in ("dist", "independent"):
        subject = statement.args[0] if statement.op == "dist" or len(statement.args) == 1 else None
    else:
        left = statement.args[0]
        stated = statement.text == "eq" and left.op == "moment" and left.text != "cov"
        subject = left.args[0] if stated else None
    indices = [each.key for each in subject.args] if subject and subject.op == "name" else []
    return subject if indices in (["i"], ["j"], ["t"], ["i", "t"], ["i", "j"]) else None


def consequences(statement: Expr, goal: Expr, samples: Sequence[Expr]) -> Iterator[Expr]:
    """Of a statement about x_i, for the other forms of x in the goal. `samples` are those said to be independent."""
    if not (member := general_member(statement)):
        return
    kin = {atom.key: atom for atom in goal.atoms if atom.op == "name" and atom.text == member.text}
    others = [each for each in kin.values() if len(each.args) == len(member.args) and _is_position(each.args[-1])]
    others = [each for each in others if repr(each.args[:-1]) == repr(member.args[:-1])]
    if statement.op == "independent":
        numbered = [each for each in others if each.args[-1].op == "number"]
        shifted = [each for each in others if each.args[-1].keys and each.args[-1].keys == others[0].args[-1].keys]
        yield from (Expr("independent", apart, statement.text) for apart in (numbered, shifted) if len(apart) > 1)
        yield from _shared_moments(member, goal) if statement.text == "iid" else ()
        return
    index = member.args[-1].key
    yield from (statement.substituted({index: each.args[-1]}) for each in others if each.key != member.key)
    if not member.args[1:] and (whole := kin.get(member.text)):
        sample = next((each for each in samples if each.args[0].text == member.text and general_member(each)), None)
        found = _of_the_whole(statement, whole, sample)
        yield from [found] if found and index not in found.letters else ()


def _shared_moments(member: Expr, goal: Expr) -> Iterator[Expr]:
    """Where a step puts a moment of x_i, x_1 or x for that of each member."""
    index = member.args[-1]
    for alone in (part for part in _outside_sums(goal) if part.op == "moment" and "sum" not in part.ops):
        varying = {atom.key: atom for atom in alone.atoms if atom.text not in _PARAMETERS}
        ones = [each for each in varying.values() if each.text == member.text and all(map(_is_position, each.args))]
        if len(ones) == len(varying) == 1 and "sum" in goal.ops:
            general = alone.substituted({ones[0].key: name(member.text, index)})
            shared = Expr("opaque", (), f"each {general.key}")
            yield from (relation("eq", each, shared) for each in (general, alone))


def _outside_sums(expr: Expr) -> Iterator[Expr]:
    yield expr
    for operand in expr.operands if expr.op != "sum" else ():
        yield from _outside_sums(operand)


def _is_position(subscript: Expr) -> bool:
    return bool(shift_of(subscript)) or (subscript.op == "number" and not subscript.is_zero)


def _of_the_whole(statement: Expr, whole: Expr, sample: Expr | None) -> Expr | None:
    if statement.op == "dist":
        _, law, given = statement.args
        if law.text != "normal" or not sample or sample.text == "uncorrelated":
            return None
        return Expr("dist", (whole, law.with_args((_column(law.args[0]), _diagonal(law.args[1]))), given))
    left, value = statement.args
    if left.text == "var" and not sample:
        return None
    value = _column(value) if left.text == "mean" else _diagonal(value)
    return relation("eq", moment(left.text, whole, given=left.args[-1]), value)


def _column(entry: Expr) -> Expr:
    return number(0) if entry.is_zero else joined("mul", (entry, Expr("ones")))


def _diagonal(entry: Expr) -> Expr:
    return joined("mul", (entry, Expr("identity")))


def uncorrelated_sample(statement: Expr) -> Expr | None:
    """Cov(x_i, x_j) = 0 can only be meant for i ≠ j. E(u_i u_j) = 0 is said of errors, whose mean is 0."""
    left = statement.args[0]
    if statement.text != "eq" or left.op != "moment" or not statement.args[1].is_zero or left.args[-1].args:
        return None
    pair = left.args[0].factors if left.text == "mean" else left.args[:-1]
    if len(pair) != 2:
        return None
    first, second = pair
    sample = Expr("independent", [first], "uncorrelated")
    alike = first.text == second.text and first.key != second.key and len(second.args) == 1
    return sample if alike and general_member(sample) and second.args[0].key in INDICES else None


def have_a_letter(one: Expr, other: Expr) -> bool:
    """Whether both sums run over the members of one letter."""
    return not members_of(one, one.args[1].key).isdisjoint(members_of(other, other.args[1].key))
