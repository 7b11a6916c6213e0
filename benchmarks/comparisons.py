"""Single steps, beside SymPy and beside Singular."""

import json
import re
import sys
from collections.abc import Iterator, Sequence
from statistics import median

from benchmarks.inputs import handouts
from benchmarks.inputs.cases import Case, read_cases
from benchmarks.inputs.identities import IDENTITIES, Identity
from benchmarks.measure import Bench, Unmeasured
from benchmarks.table import Row, at_most

_HIGHEST_DEGREE = 12
# For each side that proved a case: the seconds to build the step, and to prove it. For derive, also to
# prove it once all the hypotheses are taken in.
Times = dict[str, list[float]]


def _per_step(bench: Bench, cases: Sequence[Case], rounds: int, with_sympy: bool) -> dict[str, Times]:
    job = bench.write("job.json", json.dumps({"cases": cases, "rounds": rounds, "with_sympy": with_sympy}))
    results: dict[str, Times] = json.loads(bench.run((sys.executable, "-m", "benchmarks.per_step", job)).output)
    return results


def _speed_up(what: str, pairs: Sequence[tuple[float, float]], goal: float | None = None) -> Row:
    if not pairs:
        raise Unmeasured("there is no step that both prove")
    factor = median(theirs / ours for ours, theirs in pairs)
    own, other = (1000 * median(side) for side in zip(*pairs, strict=True))
    measured = f"a median of {len(pairs)} ratios; the median times are {own:.2f} ms and {other:.2f} ms"
    return Row(what, f"{factor:.2f}× as fast", f"≥ {goal}×" if goal else "", factor >= goal if goal else None, measured)


def sympy(bench: Bench) -> Iterator[Row]:
    equalities = [case for case in read_cases(bench.cases) if case.truth == "true" and case.claim.startswith("Eq(")]
    true = [*equalities, *handouts.links(100)][:: 12 if bench.quick else 1]
    stated = list(_per_step(bench, true, min(bench.rounds, 3), with_sympy=True).values())
    ours = [times.pop("derive", None) for times in stated]
    counts = f"derive {sum(map(bool, ours))}, SymPy {sum(map(bool, stated))}"
    yield Row("true equalities proved", counts, measured=f"SymPy can state {len(stated)} of {len(true)}")
    both = [(own, methods) for own, methods in zip(ours, stated, strict=True) if own and methods]
    fastest = [(own[1], min(proving for _, proving in methods.values())) for own, methods in both]
    yield _speed_up("a step that both prove, against SymPy's fastest method for it", fastest, 2)
    alone = [(own[2], theirs) for (own, _), (_, theirs) in zip(both, fastest, strict=True)]
    yield _speed_up("… with the hypotheses already taken in, as within a handout", alone)
    whole = [(sum(own[:2]), min(map(sum, methods.values()))) for own, methods in both]
    yield _speed_up("… counting the time to build the terms", whole)
    simplified = [(own[1], methods["simplify"][1]) for own, methods in both if "simplify" in methods]
    if simplified:
        yield _speed_up("… against `simplify`", simplified)


def _in_singular(bench: Bench, identity: Identity, rounds: int) -> tuple[float, int]:
    """The seconds to the answer at the least degree bound that gives it, and that bound."""
    for degree in range(2, _HIGHEST_DEGREE + 1):
        script = bench.write("identity.sing", identity.letterplace(degree, rounds + 1))
        output = bench.run(("Singular", "--quiet", "--no-rc", script)).output
        # Singular goes on after an error, such as a word longer than the bound, with 0 in place of the claim.
        if "?" not in output and (times := re.findall(r"^(\d+) 1$", output, re.M)):
            return median(map(int, times[1:])) / 1e6, degree
    raise Unmeasured(f"Singular does not prove {identity.name} within degree {_HIGHEST_DEGREE}")


def singular(bench: Bench) -> Iterator[Row]:
    rounds = 3 * bench.rounds
    ours = _per_step(bench, [identity.case for identity in IDENTITIES], rounds, with_sympy=False)
    ratios = []
    for identity in IDENTITIES:
        theirs, degree = _in_singular(bench, identity, rounds)
        if not ours[identity.name]:
            raise Unmeasured(f"derive does not prove {identity.name}")
        own = ours[identity.name]["derive"][1]
        ratios.append(own / theirs)
        measured = f"{1000 * own:.2f} ms and {1000 * theirs:.2f} ms, at degree {degree}"
        yield at_most(identity.name, ratios[-1], "× Singular", None, measured)
    first = f"a median of {len(ratios)} ratios; derive answers first on {sum(each < 1 for each in ratios)}"
    yield at_most("the median identity", median(ratios), "× Singular", 10, first)
