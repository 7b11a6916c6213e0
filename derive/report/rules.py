"""All that a proof can rest on, under the names that `--explain` gives: what `derive rules` prints."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from importlib import import_module
from inspect import getdoc
from itertools import groupby
from typing import Any, NamedTuple

from derive import manifest
from derive.kernel.facts import RULES
from derive.subjects.probability.families import FOR_EACH_LAW
from derive.terms.errors import UsageError
from derive.terms.nodes import Term
from derive.terms.origins import place_of, subject_of
from derive.terms.registry import BY_LINEARITY, OPERATORS
from derive.terms.shapes import dimensions
from derive.terms.statements import Law
from derive.terms.theorems import THEOREMS, Theorem

LEGEND = """\
A theorem holds for all sizes, and a variable with no shape beside it is a scalar. A derived theorem is proved from
the others. A rule is a procedure of the kernel, and one whose name starts with _ is called by the kernel alone.
The names derivative_of_OP and OP_is_linear cite the declaration of the operator OP."""

# These are steps inside the rule `limit`, which names them with `cite`.
_STEPS_OF_A_LIMIT = {
    "law_of_large_numbers": "An average over an IID sample tends in probability to its mean, if it has one.",
    "central_limit_theorem": "Centred sums over an IID sample with a variance, over √n, are jointly normal in the "
    "limit. The summands may hold neighbouring rows or fixed weights. A t, χ², F, gamma, Poisson or binomial "
    "variable whose parameter grows has its usual approximation.",
    "slutsky_lemma": "A term that tends to 0 in probability can be added without changing a limit.",
    "continuous_mapping": "A continuous function keeps limits, and a differentiable one has its Taylor expansion.",
    "markov_inequality": "A term u is Oₚ of the kth root of E‖u‖ᵏ, and of any bound on ‖u‖.",
    "chebyshev_inequality": "A term differs from its mean by Oₚ of the root of its variance, plain or conditional.",
    "portmanteau_theorem": "The probability of a relation tends to that between the limits of its sides, if those "
    "are almost never equal.",
}


class Entry(NamedTuple):
    subject: str  # empty for the kernel's own
    name: str
    kind: str
    lines: Sequence[str]

    def __str__(self) -> str:
        return "\n  ".join([f"{self.name} ({self.kind})", *self.lines])


def _unbracketed(node: Any) -> Any:
    """A theorem's brackets only say where the kernel simplifies."""
    args = tuple(_unbracketed(arg) if isinstance(arg, Term | Law) else arg for arg in node.args)
    return args[0] if node.op == "bracket" else node.with_args(args)


def _variables(theorem: Theorem) -> str:
    groups: dict[str, list[str]] = {}
    for name, variable in sorted(theorem.variables.items()):
        words = {"random": "random", "defined": "whole", "size": "size"}.get(variable.kind, "")
        words = f"from 1 to {variable.high}" if variable.kind == "index" else words
        if described := f"{words} {'' if variable.is_scalar else dimensions(variable.shape)}".strip():
            groups.setdefault(described, []).append(name)
    return "; ".join(f"{', '.join(names)}: {described}" for described, names in groups.items())


def _of_theorem(theorem: Theorem) -> Entry:
    given, then = ", and ".join(str(_unbracketed(each)) for each in theorem.given), _unbracketed(theorem.then)
    lines = [f"If {given}, then {then}." if given else f"{then}.", _variables(theorem)]
    for family in FOR_EACH_LAW:
        if family.listed is theorem:
            lines.append(f"It holds for each of these laws: {', '.join(map(str, family.laws.values()))}.")
    kind = "derived theorem" if theorem.derived else "theorem"
    return Entry(theorem.subject, theorem.name, kind, [line for line in lines if line])


def entries() -> list[Entry]:
    """By subject, in the order of the manifest."""
    manifest.load("rules")
    manifest.load("theorems")
    manifest.load("tactics")  # some trusted files are imported only by these
    import_module("derive.subjects.limits.proving.argument")  # its rules otherwise wait for the first limit
    found = [_of_theorem(theorem) for theorem in THEOREMS]
    for rule in sorted(RULES, key=lambda rule: rule.__name__):
        found.append(Entry(subject_of(rule.__module__), rule.__name__, "rule", (getdoc(rule) or "").splitlines()))
    found += [Entry("limits", name, "rule", [says]) for name, says in _STEPS_OF_A_LIMIT.items()]
    return sorted(found, key=lambda entry: place_of(entry.subject))


def _declared() -> Iterator[Entry]:
    """What the kernel takes from the declaration of an operator."""
    for name, operator in sorted(OPERATORS.items()):
        if isinstance(operator.linear, tuple) and operator.linear:
            places = " and in ".join(f"argument {place + 1}" for place in operator.linear)
            yield Entry("", f"{name}_is_linear", "declaration", [f"The operator {name} is linear in {places}."])
        if operator.derivative not in (None, BY_LINEARITY):
            says = f"The operator {name} has the derivative that its declaration gives."
            yield Entry("", f"derivative_of_{name}", "declaration", [says])


def _matching(word: str, known: Sequence[Entry]) -> list[Entry]:
    exact = [entry for entry in (*known, *_declared()) if entry.name == word][:1]
    if found := exact or [entry for entry in known if word in entry.name or word == (entry.subject or "kernel")]:
        return found
    close = get_close_matches(word, [entry.name for entry in known], 1)
    raise UsageError(f"no theorem or rule has {word!r} in its name" + (f"; did you mean {close[0]}?" if close else ""))


def described(words: Sequence[str]) -> str:
    """Those with these names, parts of names or subjects; with no word, all. Commas may part them, as in a report."""
    known = entries()
    if words := " ".join(words).replace(",", " ").split():
        return "\n".join(dict.fromkeys(str(entry) for word in words for entry in _matching(word, known)))
    subjects = groupby(known, key=lambda entry: entry.subject or "kernel")
    return "\n\n".join([LEGEND, *("\n".join([f"# {subject}", *map(str, group)]) for subject, group in subjects)])
