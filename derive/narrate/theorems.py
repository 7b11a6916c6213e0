"""The subjects' theorems that a student knows by name, as moves."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from derive.narrate.equations import Equation
from derive.narrate.forms import Word, part_of, tidy, times
from derive.narrate.moves import Move, Setting, factors_in, moved, rewritten, scanning
from derive.subjects.functions.syntax import entrywise, sum_of_entries
from derive.subjects.powers.syntax import exp
from derive.terms.errors import UsageError
from derive.terms.nodes import Symbol, Term, size_term, walk
from derive.terms.statements import Eq
from derive.terms.substitute import substitute
from derive.terms.theorems import THEOREMS, Theorem

# Worth citing when a proof rests on them.
LANDMARKS = {
    "sylvester_determinant": "Sylvester's determinant identity",
    "det_of_rank_one_update": "the matrix determinant lemma",
    "spectral_theorem": "the spectral theorem",
    "singular_value_decomposition": "the singular value decomposition",
}
_ORTHONORMAL = (
    "eigenvectors_are_orthonormal",
    "eigenvectors_are_complete",
    "left_vectors_are_orthonormal",
    "right_vectors_are_orthonormal",
    "right_vectors_are_complete",
)
NAMED = {
    **LANDMARKS,
    **dict.fromkeys(_ORTHONORMAL, "the columns are orthonormal"),
    "sigmoid_by_exp": "definition of the logistic function",
    "tanh_by_exp": "definition of the hyperbolic tangent",
    "log_of_exp": "the logarithm undoes the exponential",
    "adjugate_of_invertible": "the adjugate of an invertible matrix",
    "vec_of_product": "vec of a product",
    "vec_inner_product": "an inner product",
    "trace_of_kron": "trace of a Kronecker product",
    "det_of_kron": "determinant of a Kronecker product",
    "gamma_function_recurrence": "the recurrence of the gamma function",
}


def _equations() -> list[tuple[Theorem, Word]]:
    """Those whose left side is more than a letter, with its factors."""
    named = [each for each in THEOREMS if each.name in NAMED and each.then.args[0].args]
    return [(each, part_of(each.then.args[0]).factors) for each in named]


def _matches(pattern: Term, term: Term, values: dict[Symbol, Term]) -> bool:
    if isinstance(pattern, Symbol):
        for wanted, size in zip(pattern.shape, term.shape, strict=True):
            if wanted.symbols and not _matches(size_term(wanted), size_term(size), values):
                return False
        return values.setdefault(pattern, term) is term
    if (pattern.op, pattern.data, len(pattern.args)) != (term.op, term.data, len(term.args)):
        return False
    return all(_matches(mine, theirs, values) for mine, theirs in zip(pattern.args, term.args, strict=True))


def _instance(setting: Setting, theorem: Theorem, patterns: Word, run: Word) -> Term | None:
    values: dict[Symbol, Term] = {}
    if len(run) != len(patterns) or not all(_matches(*pair, values) for pair in zip(patterns, run, strict=True)):
        return None
    with suppress(UsageError):
        right = substitute(theorem.then.args[1], values)
        if not right.fault and setting.is_printable(right) and setting.proves(Eq(times(*run), right)):
            return tidy(right)
    return None


def use_theorems(setting: Setting, term: Term) -> Iterator[Move]:
    present = {factor.op for factor in factors_in(term)}
    for theorem, patterns in _equations():
        if patterns[0].op not in present:
            continue

        def in_word(
            word: Word, k: int, theorem: Theorem = theorem, patterns: Word = patterns
        ) -> tuple[int, Term] | None:
            value = _instance(setting, theorem, patterns, word[k : k + len(patterns)])
            return None if value is None else (k + len(patterns), value)

        if len(patterns) == 1:
            after = rewritten(term, factors=lambda factor: (found := in_word((factor,), 0)) and found[1])
        else:
            after = rewritten(term, parts=scanning(in_word))
        yield from moved(term, after, NAMED[theorem.name])


def write_out_softmax(term: Term) -> Iterator[Move]:
    def shares(factor: Term) -> Term | None:
        if factor.op != "softmax":
            return None
        weights = entrywise(exp, factor.args[0])
        return weights / sum_of_entries(weights)

    return moved(term, rewritten(term, factors=shares), "definition of the softmax")


def decompositions(setting: Setting, ends: Word) -> list[Equation]:
    """A matrix as the product of its factors, in the author's names, if an end speaks of one of them."""
    nodes = [node for end in ends for node in walk(end, unfold=True) if isinstance(node, Term)]
    names = [name for name in setting.names if name.kind == "defined"]
    found = []
    for theorem in (each for each in THEOREMS if each.name in LANDMARKS and not each.then.args[0].args):
        letter, product = theorem.then.args
        ops = {factor.op for factor in factors_in(product) if factor.args == (letter,)}
        for matrix in dict.fromkeys(node.args[0] for node in nodes if node.op in ops):
            value = tidy(substitute(product, {letter: matrix}))
            for name in names:
                value = rewritten(value, factors={name.body: name}.get) if name.body.op in ops else value
            found += [Equation(tidy(matrix), value, (LANDMARKS[theorem.name],))] * ops.isdisjoint(
                factor.op for factor in factors_in(value)
            )
    return found
