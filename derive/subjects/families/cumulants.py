"""Third and fourth moments of a column of independent numbers with one law, as in the variance of a quadratic form."""

from collections.abc import Iterator
from itertools import combinations_with_replacement

from derive.kernel.facts import Fact
from derive.kernel.polynomials import Letter, Poly, flipped, spelled
from derive.search.base import Search
from derive.search.escalation import Goal, try_again, with_hints
from derive.search.hooks import LAST_RESORT
from derive.subjects.families.claims import forms_of_column
from derive.subjects.families.sampling import known_samples
from derive.subjects.moments.rules import is_source
from derive.terms.families import has_members
from derive.terms.sizes import ONE

MAX_FORMS = 3


def _weights(means: list[Letter], column: Letter) -> Iterator[Poly]:
    """The A of each u′Au, and the a of each a′u, under these means."""
    atoms = (atom for mean in means for atom in sorted(mean.args[0].letters) if atom.kind == "trace")
    for atom in atoms:
        for word in (word for word in (atom.data, flipped(atom.data)) if word[-1] is column):
            is_quadratic = word[0] is column.T
            weight = spelled(word[is_quadratic:-1], column.shape[0])
            if not weight.random and not weight.points:
                yield weight if is_quadratic else weight.T
            break


@LAST_RESORT(turn=3)
def _by_cumulants(s: Search, goal: Goal) -> Fact | None:
    means = [x for x in sorted(goal.about) if x.kind == "mean" and not x.args[0].letter and not x.points]
    sources = {source for mean in means for source in mean.args[0].random}
    samples = [known for known in known_samples(s) if not has_members(known.args[0])]
    if len(sources) != 1 or not samples or not is_source(column := sources.pop()) or column.shape[1] is not ONE:
        return None
    work, weights = s.scratch(), list(dict.fromkeys(_weights(means, column)))
    matrices = [weight for weight in weights if weight.shape[1] is not ONE][:MAX_FORMS]
    choices = [*((weight,) for weight in weights[: 2 * MAX_FORMS]), *combinations_with_replacement(matrices, 2)]
    for known in (known for known in samples if column.data[0] in known.args[0].symbols):
        for chosen in choices:
            zero = work.attempt(forms_of_column, work.k, known, *chosen)
            own = [key for key in work.reduced(zero.poly).terms if _is_whole_mean(key[0] + key[1])] if zero else []
            work.add(zero and work.reduced_fact(zero), own[0] if len(own) == 1 else None)
    return try_again(work, goal.claim) or with_hints(work, goal)


def _is_whole_mean(letters: tuple[Letter, ...]) -> bool:
    """Whether it is one higher moment of the whole column, and not of an entry."""
    is_mean = len(letters) == 1 and letters[0].kind == "mean" and not letters[0].args[0].letter
    return is_mean and all(letter.kind != "selector" for letter in letters[0].inside)
