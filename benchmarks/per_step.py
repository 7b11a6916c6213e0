"""Times single steps in derive and in SymPy, inside one process: `python -m benchmarks.per_step JOB.json`."""

import gc
import json
import signal
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from statistics import median
from time import thread_time
from typing import Any, NamedTuple, NoReturn

import sympy
from sympy.core.cache import clear_cache

from benchmarks.inputs.cases import Case
from derive.check.scope import Scope
from derive.terms.errors import UsageError
from derive.terms.nodes import Symbol, Term
from derive.terms.statements import Statement
from derive.terms.substitute import substitute

SECONDS_A_METHOD = 0.1
_METHODS: dict[str, Callable[[Any, Any, Any], Any]] = {
    "doit": lambda left, right, _: _vanishes((left - right).doit()),
    "expand": lambda left, right, _: _vanishes(sympy.expand(left - right)),
    "simplify": lambda left, right, _: _vanishes(sympy.simplify(left - right)),
    "equals": lambda left, right, _: left.equals(right) is True,
    "refine": lambda left, right, known: _vanishes(sympy.refine(left - right, known)),
}
_PREDICATES = {
    "symmetric": ("symmetric",),
    "orthogonal": ("orthogonal",),
    "invertible": ("invertible",),
    "definite": ("positive_definite", "symmetric"),
    "semidefinite": ("symmetric",),
    "column_rank": ("fullrank",),
    "row_rank": ("fullrank",),
}


class _TooSlow(BaseException):
    """Not an `Exception`, which SymPy would catch in places."""


class _Stated(NamedTuple):
    claim: Statement
    assumptions: tuple[Statement, ...]
    seconds: float  # that it took to declare the symbols and build the terms


def _stated(case: Case) -> _Stated:
    """With new symbols each time, so that nothing remembered of earlier terms can apply."""
    code, names = compile(f"{case.setup}_claim = {case.claim}", case.name, "exec"), dict[str, Any]()
    start = thread_time()
    exec(code, names)
    seconds = thread_time() - start
    return _Stated(names["_claim"], tuple(names["doc"].namespace.assumptions), seconds)


def _in_derive(case: Case) -> tuple[float, ...] | None:
    """The seconds to build the step, to prove it from its hypotheses, and to prove it once they are all taken in."""
    stated = _stated(case)
    start = thread_time()
    if not _assuming(stated).proves(stated.claim):
        return None
    whole = thread_time() - start
    again = _stated(case)
    scope = _assuming(again).fork()  # which takes in every hypothesis
    start = thread_time()
    proved = scope.proves(again.claim)
    return (stated.seconds, whole, thread_time() - start) if proved else None


def _assuming(stated: _Stated) -> Scope:
    scope = Scope()
    for assumption in stated.assumptions:
        scope.assume(assumption)
    return scope


def _unfolded(term: Term) -> Term:
    if isinstance(term, Symbol):
        return _unfolded(term.body) if term.kind == "defined" else term
    if term.op == "apply":
        return _unfolded(substitute(term.data.body, {term.data.parameter: term.args[0]}))
    return term.with_args(tuple(map(_unfolded, term.args)))


def _sides(terms: list[Term]) -> list[Any]:
    """SymPy cannot subtract a number from a 1×1 matrix."""
    sides = [term.sympy for term in terms]
    if sides[0].is_Matrix == sides[1].is_Matrix:
        return sides
    return [sympy.Trace(side) if side.is_Matrix else side for side in sides]


def _known(assumptions: tuple[Statement, ...]) -> Any:
    facts = []
    for assumption in assumptions:
        for name in _PREDICATES.get(assumption.op, ()):
            with suppress(UsageError):
                facts.append(getattr(sympy.Q, name)(_unfolded(assumption.args[0]).sympy))
    return sympy.And(*facts)


def _vanishes(difference: Any) -> bool:
    """SymPy's methods can leave like terms uncollected, so a last `doit` is allowed."""

    def is_zero(value: Any) -> bool:
        explicit = isinstance(value, sympy.MatrixBase) and value.is_zero_matrix
        return bool(value == 0 or explicit or isinstance(value, sympy.ZeroMatrix))

    return is_zero(difference) or is_zero(difference.doit())


@contextmanager
def _capped() -> Iterator[None]:
    """Whatever SymPy raises, or does not finish, is a step that it has not proved."""

    def stop(*_: object) -> NoReturn:
        raise _TooSlow

    signal.signal(signal.SIGVTALRM, stop)
    with suppress(Exception, _TooSlow):
        signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_A_METHOD)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _in_sympy(method: str, terms: list[Term], known: Any) -> tuple[float, ...] | None:
    clear_cache()
    with _capped():
        start = thread_time()
        left, right = _sides(terms)
        built = thread_time()
        if _METHODS[method](left, right, known):
            return built - start, thread_time() - built
    return None


def _compare(case: Case, rounds: int, with_sympy: bool) -> dict[str, list[float]] | None:
    """The median times of derive and of each method, if it proves the case. None if SymPy cannot state it."""
    entrants: dict[str, Callable[[], tuple[float, ...] | None]] = {"derive": lambda: _in_derive(case)}
    if with_sympy:
        stated, known = _stated(case), None
        if stated.claim.op != "eq" or stated.claim.fault:
            return None
        with _capped():
            terms = [_unfolded(side) for side in stated.claim.args]
            _sides(terms)
            known = _known(stated.assumptions)
        if known is None:
            return None
        entrants |= {method: partial(_in_sympy, method, terms, known) for method in _METHODS}
    # The first round finds who succeeds, and pays for imports.
    first = {name: times for name, entrant in entrants.items() if (times := entrant())}
    runs: dict[str, list[tuple[float, ...]]] = {name: [] for name in first}
    # A case that only one side proves is counted, and its time is not used.
    for _ in range(rounds if len(runs) > 1 or not with_sympy else 0):
        for name, own in runs.items():
            own += filter(None, [entrants[name]()])
    return {name: [median(part) for part in zip(*own or [first[name]], strict=True)] for name, own in runs.items()}


def main() -> None:
    job = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    warnings.simplefilter("ignore")
    gc.disable()  # a collection would be charged to whichever side happened to be running
    results = {}
    for case in map(Case._make, job["cases"]):
        if (times := _compare(case, job["rounds"], job["with_sympy"])) is not None:
            results[case.name] = times
        gc.collect(0)
    print(json.dumps(results))


if __name__ == "__main__":
    main()
