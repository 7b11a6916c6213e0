"""Linear arithmetic: a scalar as a nonnegative combination of known signs."""

from collections.abc import Hashable
from functools import reduce

from derive.kernel.facts import Fact
from derive.kernel.polynomials import Key, Poly, Rational, Word, alphabet, constant, monomial, without
from derive.kernel.rules import evident
from derive.search.arithmetic.simplex import nonnegative_combination
from derive.search.base import Search
from derive.search.inference import is_strict, plus, times
from derive.search.rewrite_rules import quotient

MAX_FACTS = 60
MAX_MULTIPLIED = 40


def linked(s: Search, poly: Poly) -> list[Fact]:
    """The known scalar signs that are linked with the goal by their letters."""
    scalars = [(entry[0], known.letters) for known, entry in s.known.signs.items() if known.is_scalar]
    letters, chosen = poly.letters, []
    for _ in range(3):
        near = [entry for entry in scalars if not letters.isdisjoint(entry[1])] if poly.letters else scalars
        chosen = near if len(near) <= MAX_FACTS else near[: MAX_FACTS // 3] + near[-2 * MAX_FACTS // 3 :]
        if letters == (letters := letters.union(*[own for _, own in chosen])):
            break
    return [fact for fact, _ in chosen]


def _monomial_sign(s: Search, mono: Word, kind: str) -> Fact | None:
    poly = monomial(mono)
    if any(atom.kind == "log" and mono.count(atom) % 2 for atom in mono):
        return None
    strict = s.find((kind, poly), 0) if kind == "definite" else s.goals.proved.get(("definite", poly))
    return strict or s.find(("semidefinite", poly), 1)


def by_linear_arithmetic(s: Search, poly: Poly, kind: str, extra: list[Fact] | None = None) -> Fact | None:
    """The goal as a nonnegative combination of known signs, their multiples, and signs of monomials."""
    if not s.effort and len(poly.terms) > 4 and any(letter.kind != "size" for letter in poly.letters):
        return None
    known = linked(s, poly) + [s.reduced_fact(fact) for fact in extra or ()]
    if extra == [] or (not known and len(poly.terms) == 1):
        return None
    facts = known + _multiples(s, poly, kind, known)
    below = {key for fact in facts for key, c in fact.poly.terms.items() if c < 0}
    if any(c < 0 and key not in below for key, c in poly.terms.items()):
        return None
    if len(poly.terms) > 1 or s.effort:
        facts += _monomial_signs(s, poly, kind, facts, below)
    return combination_of(poly, [evident(constant(1)), *facts], strict=kind == "definite")


def _multiples(s: Search, poly: Poly, kind: str, known: list[Fact]) -> list[Fact]:
    """Known signs times the monomials that take one of their terms to one of the goal's."""
    found: list[Fact] = []
    for fact in known if 1 < len(poly.terms) <= MAX_MULTIPLIED and s.effort else ():
        ratios = (without(goal, own) for goal, _ in poly.terms for own, _ in fact.poly.terms if own)
        for factor in dict.fromkeys(filter(None, ratios)) if len(fact.poly.terms) > 1 else ():
            if len(known) + len(found) < 2 * MAX_FACTS and (sign := _monomial_sign(s, factor, kind)):
                found.append(s.reduced_fact(times(sign, fact)))
    return found


def _monomial_signs(s: Search, poly: Poly, kind: str, facts: list[Fact], below: set[Key]) -> list[Fact]:
    covered = {key for fact in facts if len(fact.poly.terms) == 1 for key in fact.poly.terms}
    found = []
    for mono, word in dict.fromkeys([*(key for key, c in poly.terms.items() if c > 0), *sorted(below)]):
        plain = len(mono) == 1 and mono[0].kind in ("size", "symbol", "pi")
        is_new = mono and not plain and (mono, word) not in covered and poly.terms.keys() != {(mono, word)}
        if is_new and (sign := _monomial_sign(s, mono, kind)):
            found.append(sign)
    return found


def _signed_terms(poly: Poly) -> set[tuple[Key, bool]]:
    return {(key, c.numerator > 0) for key, c in poly.terms.items()}


def _usable(poly: Poly, facts: list[Fact]) -> list[Fact]:
    """Without the facts that have a term which neither the goal has nor another fact can cancel."""
    signed = {fact.poly: (fact, _signed_terms(fact.poly)) for fact in sorted(facts, key=is_strict)}
    alphabet.get().spend(sum(len(terms) for _, terms in signed.values()))
    entries, own = list(signed.values()), _signed_terms(poly)
    while True:
        allowed = own | {(key, not up) for _, terms in entries for key, up in terms}
        left = [entry for entry in entries if entry[1] <= allowed]
        if len(left) == len(entries):
            return [fact for fact, _ in left]
        entries = left


def combination_of(poly: Poly, facts: list[Fact], *, strict: bool) -> Fact | None:
    facts = _usable(poly, facts)
    if not _signed_terms(poly) <= {entry for fact in facts for entry in _signed_terms(fact.poly)}:
        return None
    vectors: list[dict[Hashable, Rational]] = [dict(fact.poly.terms.items()) for fact in facts]
    target: dict[Hashable, Rational] = dict(poly.terms.items())
    if strict:
        # The strict facts get multipliers that add up to 1, and the goal is scaled to match.
        for vector, fact in zip(vectors, facts, strict=True):
            vector.update({"strict": 1} if fact.kind == "definite" else {})
        vectors.append({key: -c for key, c in target.items()})
        target = {"strict": 1}
    found = nonnegative_combination(target, vectors, alphabet.get().spend)
    scale = found.pop(len(facts), 0) if found and strict else 1
    if not found or not scale:
        return None
    return reduce(plus, (times(evident(constant(quotient(c, scale))), facts[j]) for j, c in sorted(found.items())))
