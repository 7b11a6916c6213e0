"""What notation means where the notes do not define it: x̄ is a mean, and p(x | y) is p(x, y)/p(y)."""

from __future__ import annotations

from collections.abc import Mapping

from derive.notes.local.expressions import (
    PROBABILITIES,
    SAMPLE_SIZES,
    Expr,
    joined,
    less,
    moment,
    name,
    number,
    shift_of,
    squared,
)

BY_RATE_OR_SCALE = ("gamma", "exponential")
_COMPLEMENTS = {"relation gt": "relation le", "relation ge": "relation lt", "relation ne": "relation eq"}
_MOMENTS = {("mu", "name", 1): "mean", ("sigma", "power", 1): "var", ("sigma", "name", 2): "cov"}


def has_two_readings(statement: Expr) -> bool:
    """Of a law whose parameter is a rate to some and a scale to others, or as in N(μ, σ) may be no variance."""
    if statement.op != "dist":
        return False
    law = statement.args[1]
    if law.text != "normal":
        return law.text in BY_RATE_OR_SCALE
    spread = law.args[1].args[0] if law.args[1].op == "div" else law.args[1]
    return law.args[1].op == "sqrt" or (spread.op == "name" and spread.text in ("sigma", "tau"))


def usual_meaning(part: Expr, goal: Expr, sample_sizes: Mapping[str, Expr]) -> Expr | None:
    if part.op == "call" and part.args[0].key == "bar:":
        return _sample_mean(part.args[1], sample_sizes)
    if part.op == "call":
        return (
            _by_its_complement(part, goal)
            or _by_joint_densities(part, goal)
            or _known_function(part)
            or _one_less(part, goal)
        )
    if part.op == "name" and part.text.startswith("bar:"):
        return _mean_of_summed(part, goal) or _mean_of_letter(part, goal, sample_sizes)
    return _moment(part, goal) or _difference(part)


def _difference(part: Expr) -> Expr | None:
    if part.op != "name" or not part.text.startswith("Delta:") or not part.args or "t" not in part.args[-1].letters:
        return None
    if not (time := shift_of(part.args[-1])):
        return None
    now = name(part.text.removeprefix("Delta:"), *part.args)
    return less(now, now.substituted({time[0].key: less(time[0], number(1))}))


def _known_function(call: Expr) -> Expr | None:
    word, arguments = call.args[0].key.lower(), call.args[1:]
    if word in ("n", "cal:n") and len(arguments) == 3:
        return _normal_density(*arguments)
    if len(arguments) != 1:
        return None
    (term,) = arguments
    if word in ("bias", "mse") and term.op == "name" and term.text.startswith(("hat:", "tilde:")):
        error = less(term, name(term.letter, *(each for each in term.args if each.key != "n")))
        return moment("mean", error if word == "bias" else squared(error))
    if call.args[0].key == "Phi" and term.op == "neg":
        return less(number(1), call.with_arg(1, term.args[0]))
    if word == "logit":
        return Expr("apply", [Expr("div", (term, less(number(1), term)))], "log")
    return Expr("sqrt", [moment("var", term)]) if word == "sd" else None


def _one_less(call: Expr, goal: Expr) -> Expr | None:
    """Γ(a + 1) is a Γ(a), where the step has that too."""
    term = call.args[-1]
    if call.args[0].key != "Gamma" or len(call.args) != 2 or term.op != "add":
        return None
    lower = joined("add", [each for each in term.args if each.key != number(1).key])
    other = call.with_arg(1, lower)
    return Expr("mul", (lower, other)) if len(lower.terms) == len(term.args) - 1 and other.key in goal.keys else None


def _normal_density(point: Expr, mean: Expr, variance: Expr) -> Expr | None:
    """None for N(x; μ, σ), whose last parameter may be a standard deviation."""
    apart, spread = less(point, mean), Expr("mul", (number(2), name("pi"), variance))
    if "identity" in variance.ops or any(atom.letter[:1].isupper() for atom in variance.atoms):
        distance = Expr("mul", (Expr("transpose", [apart]), Expr("inv", [variance]), apart))
        spread = Expr("apply", [spread], "det")
    elif variance.ops & {"power", "inv"} or variance.text == "1":
        distance = Expr("div", (squared(apart), variance))
    else:
        return None
    exponent = Expr("neg", [Expr("div", (distance, number(2)))])
    return Expr("div", (Expr("apply", [exponent], "exp"), Expr("sqrt", [spread])))


def _mean_of_summed(mean: Expr, goal: Expr) -> Expr | None:
    """x̄ is the mean of the x_i that the step adds up."""
    kept = [each for each in mean.args if each.op != "opaque"]  # without the dot of x̄_{i·}
    found: dict[str, Expr] = {}  # by the number of members
    for total in (each for each in goal.parts if each.op == "sum" and not each.text):
        index, limits = total.args[1], total.args[2:] or (number(1), name("n"))
        wanted = sorted(each.key for each in (index, *kept) if each.key != limits[1].key)
        members = (atom for atom in total.atoms if atom.text == mean.text.removeprefix("bar:"))
        member = next((atom for atom in members if sorted(each.key for each in atom.args) == wanted), None)
        if member and limits[0].text == "1":
            count = limits[1].key if total.args[2:] else ""
            found.setdefault(count, _average(member, index, limits[1]))
    return next(iter(found.values()), None) if len(found.keys() - {""}) < 2 else None


def _mean_of_letter(mean: Expr, goal: Expr, sample_sizes: Mapping[str, Expr]) -> Expr | None:
    letter = name(mean.text.removeprefix("bar:"))
    letter.bold = mean.bold
    below = [each.key for each in mean.args]
    if below in ([each] for each in SAMPLE_SIZES):
        return _sample_mean(letter, {letter.text: mean.args[0]})
    if below == ["i"] and any([each.key for each in atom.args] == ["i", "t"] for atom in goal.atoms):
        member = letter.with_args((name("i"), name("t")))
        return _average(member, name("t"), name("T"))
    # An equation between the means of several letters does not depend on how many members they have.
    means = [atom.letter for atom in goal.atoms if atom.text.startswith("bar:")]
    shared = next((sample_sizes[each] for each in means if each in sample_sizes), name("n"))
    usual = {letter.text: shared} if len(means) > 1 and goal.ops.isdisjoint(("moment", "dist")) else {}
    return None if below else _sample_mean(letter, {**usual, **sample_sizes})


def _sample_mean(term: Expr, sample_sizes: Mapping[str, Expr]) -> Expr | None:
    """Of a term whose letters are all samples of one size."""
    sizes = [sample_sizes.get(atom.key) for atom in term.atoms]
    if not sizes or not (size := sizes[0]) or len(set(map(repr, sizes))) > 1:
        return None
    member = term.substituted({atom.key: atom.with_args([name("i")]) for atom in term.atoms})
    return _average(member, name("i"), size)


def _average(member: Expr, index: Expr, count: Expr) -> Expr:
    return Expr("div", (Expr("sum", (member, index, number(1), count)), count))


def _moment(part: Expr, goal: Expr) -> Expr | None:
    """μ_X, σ_X² and σ_XY, where the step has moments of those letters."""
    letter = part.args[0] if part.op == "power" else part
    if letter.op != "name" or letter.text not in ("mu", "sigma"):
        return None
    under = [atom for each in goal.parts if each.op == "moment" for atom in each.atoms if atom.op == "name"]
    found = [{atom.key: atom for atom in under if atom.text == each.key} for each in letter.args]
    which = _MOMENTS.get((letter.text, part.op, len(found)))
    alone = all(len(each) == 1 for each in found)
    return moment(which, *(atom for each in found for atom in each.values())) if which and alone else None


def _by_its_complement(call: Expr, goal: Expr) -> Expr | None:
    """P(a > b) is 1 − P(a ≤ b), where the step has that too."""
    if call.args[0].text not in PROBABILITIES or len(call.args) < 2 or call.text not in ("", "1|"):
        return None
    event = call.args[1]
    sign = _COMPLEMENTS.get(event.text) if call.text or len(call.args) == 2 else None
    other = call.with_arg(1, Expr("opaque", event.args, sign)) if sign else None
    return less(number(1), other) if other and other.key in goal.keys else None


def _by_joint_densities(part: Expr, goal: Expr) -> Expr | None:
    """Where a step has several, one of them conditional. Each joint density has its arguments in one order."""
    if part.op != "call" or part.args[0].key not in PROBABILITIES:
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
