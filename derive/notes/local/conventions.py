"""What notation means where the notes do not define it: x̄ is a mean, and p(x | y) is p(x, y)/p(y)."""

from __future__ import annotations

from derive.notes.local.expressions import Expr, name, number

_PROBABILITIES = ("p", "P", "Pr", "bb:P")


def usual_meaning(part: Expr, goal: Expr) -> Expr | None:
    return _average(part, goal) or _by_joint_densities(part, goal)


def _average(part: Expr, goal: Expr) -> Expr | None:
    """x̄ is the mean of the x_i that the step adds up."""
    if part.op != "name" or not part.text.startswith("bar:"):
        return None
    for total in (each for each in goal.parts if each.op == "sum" and not each.text):
        index, limits = total.args[1], total.args[2:] or (number(1), name("n"))
        wanted = sorted(each.key for each in (index, *part.args))
        members = (atom for atom in total.atoms if atom.text == part.text[4:])
        member = next((atom for atom in members if sorted(each.key for each in atom.args) == wanted), None)
        if member and limits[0].text == "1":
            return Expr("div", (Expr("sum", (member, index, *limits)), limits[1]))
    return None


def _by_joint_densities(part: Expr, goal: Expr) -> Expr | None:
    """Where a step has several, one of them conditional. Each joint density has its arguments in one order."""
    if part.op != "call" or part.args[0].key not in _PROBABILITIES:
        return None
    head, *arguments = part.args
    kin = {atom.key: atom for atom in goal.atoms if atom.op == "call" and atom.args[0].key == head.key}.values()
    plain = all(each.op == "name" or each.text.startswith("relation") for each in arguments)
    if not plain or len(kin) < 2 or not any(each.text.endswith("|") for each in kin):
        return None

    def joint(of: list[Expr]) -> Expr:
        return Expr("call", (head, *sorted(of, key=lambda each: each.key)))

    if part.text.endswith("|"):
        return Expr("div", (joint(arguments), joint(arguments[int(part.text[:-1]) :])))
    return None if joint(arguments).key == part.key else joint(arguments)
