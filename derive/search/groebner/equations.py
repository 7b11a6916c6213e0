"""Turning known zeros into rules, and keeping what is known in step with them."""

from operator import itemgetter

from derive.kernel.facts import Fact, transposed
from derive.kernel.letters import KINDS, inverse
from derive.kernel.polynomials import (
    Exhausted,
    Key,
    Letter,
    Poly,
    alphabet,
    constant,
    factored,
    flipped,
    monomial,
    term_order,
)
from derive.kernel.rules import symmetric_part
from derive.search.base import Search
from derive.search.groebner.rewriting import step_on
from derive.search.hooks import OPAQUE, RESTATE, SOLVABLE
from derive.search.ordering import HEAVY
from derive.search.quotients import without_denominators
from derive.search.rewrite_rules import AS_IT_IS, Equation, Index, Rule, quotient, uses_on
from derive.search.zeros import cancelled, difference, multiple

_monomial, _word = itemgetter(0), itemgetter(1)


def settle(s: Search) -> None:
    while s.basis.queue:
        item = s.basis.queue.popleft()
        try:
            if isinstance(item, Equation):
                _take(s, item)
            else:
                s.record(item)
        except Exhausted:
            s.basis.queue.appendleft(item)  # it may be an assumption, which the next step will need
            raise


def take_again(s: Search, rules: list[Rule]) -> None:
    """Turn these rules back into equations, and orient them afresh."""
    for rule in rules:
        s.basis.rules.remove(rule)
        s.basis.queue.append(Equation(rule.fact))
    s.basis.rules.changed()
    settle(s)


def _take(s: Search, equation: Equation) -> None:
    zero, lead = equation[:2]
    shape = zero.poly.shape
    if lead is not None and lead != AS_IT_IS and lead in zero.poly.terms:
        own = Poly(shape, {lead: zero.poly.terms[lead]})
        rest = s.reduction(zero.poly - own)
        defined = difference(zero, rest) if rest else zero
        alone = Poly(shape, {lead: 1}).letter
        circular = alone and alone.base in exposed(defined.poly - own)
        if lead in defined.poly.terms and not circular and step_on(s, lead, shape) is None:
            _insert(s, Rule(defined, lead, forced=True), equation)
            return
    zero = s.reduced_fact(zero)
    if not zero.poly:
        return
    if zero.poly.number is not None:
        s.known.clash = s.known.clash or zero
    elif better := _restated(s, zero, plain=lead == AS_IT_IS or (lead is not None and zero.poly.is_scalar)):
        s.basis.queue.extendleft(each._replace(owner=equation.owner) for each in reversed(better))
    else:
        solved = _solved_for(s, zero.poly)
        if lead := solved or _lead(zero):
            _insert(s, _monic(s, zero, lead, solved=solved is not None), equation)


def _restated(s: Search, zero: Fact, *, plain: bool) -> list[Equation]:
    """Equations that say the same and make better rules."""
    poly = zero.poly
    if not poly.is_scalar and not any(map(_word, poly.terms)):
        return [Equation(multiple(None, zero, traced=True))]
    (mono, word), c = next(iter(poly.terms.items()))
    if len(word) == 1 and not mono and poly.terms == {((), word): c, ((), flipped(word)): -c}:
        letter = word[0].base
        half = multiple(constant(quotient(-1, 2 * poly.terms[(), (letter,)])), zero)
        return [Equation(difference(symmetric_part(letter.poly), half), ((), (letter,)))]
    if plain:
        return []
    scale, core = factored(poly) if all(map(_monomial, poly.terms)) else (constant(1), poly)
    common = next(iter(scale.terms))[0]
    for atom in common:
        if (len(common) > 1 or core.number is None) and (nonzero := s.find(("injective", atom.poly), 1)):
            rest = list(common)
            rest.remove(atom)
            quotient_poly = monomial(tuple(rest), *scale.terms.values()) * core
            return [Equation(cancelled(zero, nonzero, quotient_poly))]
    solved = _solved_for(s, poly)
    if better := RESTATE.first(s, zero, solved):
        return list(map(Equation, better))
    if solved is None and s.basis.units and any(atom in s.basis.units for atom in max(poly.terms, key=term_order)[0]):
        return [Equation(without_denominators(s, zero), AS_IT_IS)]
    return []


def is_moment(letter: Letter) -> bool:
    return bool(letter.args) and KINDS[letter.kind].role == "moment"


def exposed(poly: Poly) -> set[Letter]:
    """The letters that a rule could come to rewrite, at any depth."""
    found = set(poly.letters)
    for letter in poly.letters:
        if letter.kind not in OPAQUE:
            found = found.union(*map(exposed, letter.args))
    return found


def _solved_for(s: Search, poly: Poly) -> Key | None:
    """The term to eliminate: a letter that stands alone and occurs nowhere else."""
    options = []
    for key in poly.terms:
        mono, word = key
        for letter in word if len(word) == 1 else mono if poly.is_scalar else ():
            base, factor = letter.base, [atom for atom in mono if atom is not letter]
            if len(factor) + 1 < len(mono) or any(base in atom.inside for atom in factor):
                continue
            if any(atom.weight >= HEAVY and not atom.kind == base.kind == "det" for atom in factor):
                continue
            rest = Poly(poly.shape, {other: c for other, c in poly.terms.items() if other != key})
            if (urge := _urge_to_eliminate(s, base, rest)) and all(s.find(("injective", a.poly), 0) for a in factor):
                options.append((urge, not factor, base, key))
    return max(options)[-1] if options else None


def _urge_to_eliminate(s: Search, letter: Letter, rest: Poly) -> int:
    if letter.kind not in ("symbol", "symmetric") and letter.kind not in SOLVABLE and not is_moment(letter):
        return 0
    others = exposed(rest)
    if letter in others or (rest.random and not letter.random) or rest.points - letter.points:
        return 0
    if any(other.kind in ("probe", "null") for other in others):
        return 0
    if is_moment(letter):
        return 5
    if any(map(is_moment, others)):
        return 0
    if letter.kind in SOLVABLE and {x.kind for _, word in rest.terms for x in word} == {"diagonal"}:
        return 4
    if letter.kind in SOLVABLE:
        return 4 * all(other < letter for other in others if other.kind != "trace") * (letter not in s.basis.units)
    return 3 if letter.kind == "symbol" and letter.data[0] in s.basis.preferred else 1 + bool(letter.random)


def _lead(zero: Fact) -> Key | None:
    """The heaviest term; but the longest word, if no other term has it inside a scalar."""
    poly = zero.poly
    ordered = sorted(poly.terms, key=term_order, reverse=True)
    heaviest = ordered[0]
    if not heaviest[0] and len(heaviest[1]) == max(map(len, map(_word, ordered))) > 0:
        return heaviest
    longest = max(ordered, key=lambda key: (len(key[1]), not key[0]))
    fits = poly.is_scalar or bool(heaviest[1])
    if longest != heaviest and longest[1] and not (longest[0] and fits):
        index = {longest[1][0]: (Rule(zero, longest, forced=True),)}
        if not any(next(uses_on(key, poly.shape, index), None) for key in poly.terms if key != longest):
            return longest
    return heaviest if fits else None


def _monic(s: Search, zero: Fact, lead: Key, *, solved: bool) -> Rule:
    """The rule, with what can be divided out of its lead's coefficient divided out."""
    poly, (mono, word) = zero.poly, lead
    if word and not any(map(_monomial, poly.terms)):
        return Rule(zero, lead, forced=solved)
    kept: tuple[Letter, ...]
    if solved and not word:
        kept = (max(mono, key=lambda atom: (_urge_to_eliminate(s, atom, constant(0)), atom)),)
    else:
        kept = tuple(atom for atom in mono if atom.weight >= HEAVY and not word)
    if not kept and not word:
        return Rule(zero, lead, forced=False)
    # The coefficient of the lead: all that multiplies the same word, or the same heavy atoms.
    parts = {
        (tuple(a for a in other if a not in kept), ()): c
        for (other, w), c in poly.terms.items()
        if w == word and tuple(a for a in other if a in kept) == kept
    }
    coefficient = Poly(constant(0).shape, dict(parts))  # type: ignore[arg-type]
    if coefficient.number is None and s.find(("injective", coefficient), 1):
        divided = s.reduced_fact(multiple(s.reduced(inverse(coefficient)), zero))
        rest = [key for key in divided.poly.terms if key[1] == word and set(kept) <= set(key[0])]
        if rest == [(kept, word)] and (solved or max(divided.poly.terms, key=term_order) == rest[0]):
            return Rule(divided, rest[0], forced=solved)
    return Rule(zero, lead, forced=solved and coefficient.number is not None)


def _reaches(index: Index, letter: Letter) -> bool:
    """Whether one of these rules applies to an argument of the letter, at any depth."""
    return any(
        any(next(uses_on(key, arg.shape, index), None) for key in arg.terms)
        or any(inner.args and inner.kind not in OPAQUE and _reaches(index, inner) for inner in arg.letters)
        for arg in letter.args
    )


def _insert(s: Search, rule: Rule, origin: Equation) -> None:
    rule.owner = origin.owner if origin.owner in rule.letters else None
    index, rules = {rule.head: (rule,)}, list(s.basis.rules)
    alphabet.get().spend((len(rules) + len(s.basis.introduced) + len(s.known.signs)) // 8 + len(rule.fact.poly.terms))
    # A letter whose arguments the rule may change is introduced again when it is next met, and its own rules go.
    letters = rule.letters
    around = [x for x in s.basis.introduced if letters <= x.inside and x not in letters]
    stale = {x for x in around if x.args and x.kind not in OPAQUE and _reaches(index, x)}
    for old in rules if stale else [old for old in rules if letters <= old.letters]:
        overlaps = letters <= old.letters and next(uses_on(old.lead, old.fact.poly.shape, index), None)
        if old.owner in stale and len(old.lead[0] + old.lead[1]) + len(old.letters) > 2:
            s.basis.rules.remove(old)
        elif overlaps or (old.owner is None and not stale.isdisjoint(old.letters)):
            s.basis.rules.remove(old)
            s.basis.queue.append(Equation(old.fact, old.lead if old.forced else None, mirrored=True, owner=old.owner))
    removed = sum(map(len, s.basis.rules.index.values())) < len(rules)
    for letter in stale:
        del s.basis.introduced[letter]
    s.basis.rules.add(rule)
    s.basis.rules.changed(rule, removed)
    if not origin.mirrored and not rule.fact.poly.is_scalar:
        lead = (rule.lead[0], flipped(rule.lead[1])) if rule.forced else None
        s.basis.queue.appendleft(Equation(transposed(rule.fact), lead, mirrored=True, owner=rule.owner))
    for known in (s.known.signs, s.known.injectives):
        for poly in [poly for poly, (_, inside) in known.items() if letters <= inside] if known else ():
            if poly not in s.known.incidental or all(not letter.args for letter in poly.letters):
                s.basis.queue.append(known[poly][0])
