"""Equations between two products of matrices. As strings they can be completed much further than polynomials can."""

from collections.abc import Callable, Iterable, Sequence

from derive.kernel.facts import Fact, Use, combination, transposed
from derive.kernel.polynomials import Key, Letter, Poly, Rational, Word, alphabet, constant, monomial, spelled
from derive.search.base import Search
from derive.search.groebner.knuth_bendix import ZERO, Completion, Gram, Law, Rewrite
from derive.search.rewrite_rules import quotient
from derive.search.zeros import multiple
from derive.terms.sizes import ONE, Shape, Size


def is_between_words(poly: Poly) -> bool:
    """Whether it is a multiple of a product of matrices, or of one less another, with no column in either."""
    if len(poly.terms) != 1 and (len(poly.terms) != 2 or sum(poly.terms.values()) != 0):
        return False
    return poly.number is None and not any(
        mono or any(ONE in letter.shape for letter in word) for mono, word in poly.terms
    )


def linked_equations(s: Search, polys: list[Poly]) -> list[Fact]:
    """The known equations between words that share a letter with the polynomials, or with one that does."""
    rules = [rule for rule in s.basis.rules if is_between_words(rule.fact.poly)]
    # What only defines a function of a product is costly, and of no use unless that letter is met elsewhere.
    idle = {rule.owner for rule in rules if rule.owner and not all(arg.letter for arg in rule.owner.args)}
    letters = frozenset[Letter]().union(*(poly.letters for poly in polys))
    idle -= letters.union(*(rule.fact.poly.letters - {rule.owner} for rule in rules))
    known = [rule.fact for rule in rules if rule.owner not in idle]
    for _ in range(2):
        letters = letters.union(*(fact.poly.letters for fact in known if not letters.isdisjoint(fact.poly.letters)))
    return [fact for fact in known if fact.poly.letters <= letters]


class Words:
    def __init__(self, equations: list[Fact], goals: Iterable[Poly], from_gram: Callable[[Poly, Fact], Fact]) -> None:
        """`from_gram` gives D = 0, from D and the fact that DD′ = 0."""
        self.from_gram = from_gram
        polys = [*goals, *(fact.poly for fact in equations)]
        letters = sorted({side for poly in polys for letter in poly.letters for side in (letter, letter.T)})
        self.code = {letter: chr(place + 1) for place, letter in enumerate(letters)}
        self.letter: dict[str, Letter] = {code: letter for letter, code in self.code.items()}
        mirror = {ord(code): self.code[letter.T] for letter, code in self.code.items()}
        self.completion = Completion(mirror, alphabet.get().spend)
        self.facts: dict[Law, Fact] = {}
        for fact in equations:
            left, right, *_ = *(self.string(word) for _, word in fact.poly.terms), ZERO
            law = Law(left, right, None)
            self.facts[law] = multiple(constant(quotient(1, next(iter(fact.poly.terms.values())))), fact)
            self.completion.give(law)

    def string(self, word: Word) -> str:
        return "".join([self.code[letter] for letter in word])

    def first_shown(self, options: Sequence[Sequence[Poly]]) -> tuple[int, list[Fact]] | None:
        """Complete until all the polynomials of one option are 0: its place, and those facts."""
        left = [[self._as_strings(poly) for poly in option] for option in options]
        for law in self.completion.new_rules():
            for place, option in enumerate(left):
                option[:] = filter(None, (self._rewritten(terms, law) for terms in option))
                if not option and all(facts := [self._zero(poly) for poly in options[place]]):
                    return place, list(filter(None, facts))
        return None

    def _as_strings(self, poly: Poly) -> dict[tuple[Word, str], Rational]:
        return {(mono, self.string(word)): c for (mono, word), c in poly.terms.items()}

    def _rewritten(self, terms: dict[tuple[Word, str], Rational], law: Law) -> dict[tuple[Word, str], Rational]:
        if not any(law.left in word for _, word in terms):
            return terms
        found: dict[tuple[Word, str], Rational] = {}
        for (mono, word), c in terms.items():
            key = mono, self.completion.normal(word)
            found[key] = found.get(key, 0) + c
        return {key: c for key, c in found.items() if c and key[1] != ZERO}

    def _zero(self, poly: Poly) -> Fact | None:
        uses = [use for key, c in poly.terms.items() for use in self._to_normal_form(key, c)]
        fact = combination(poly.shape, uses)
        return fact if fact.poly == poly else None

    def _to_normal_form(self, key: Key, c: Rational) -> list[Use]:
        steps: list[Rewrite] = []
        self.completion.normal(self.string(key[1]), steps)
        return [self._use(step, monomial(key[0], c)) for step in steps]

    def _use(self, step: Rewrite, scale: Poly) -> Use:
        return Use(scale * step.sign * self._poly(step.before), self._fact(step.law), self._poly(step.after))

    def _poly(self, string: str, size: Size = ONE) -> Poly:
        return spelled(tuple([self.letter[code] for code in string]), size)

    def _fact(self, law: Law) -> Fact:
        """The law's proof, handed to the kernel."""
        if law not in self.facts:
            if isinstance(law.reason, Law):
                self.facts[law] = transposed(self._fact(law.reason))
            elif isinstance(law.reason, Gram):
                gap = self._gap(law)
                self.facts[law] = self.from_gram(gap, self._sum((gap.shape[0], gap.shape[0]), law.reason.steps))
            else:
                assert isinstance(law.reason, list)
                self.facts[law] = self._sum(self._gap(law).shape, law.reason)
        return self.facts[law]

    def _gap(self, law: Law) -> Poly:
        rows = self.letter[(law.left or law.right)[0]].shape[0]
        left = self._poly(law.left, rows)
        return left if law.right == ZERO else left - self._poly(law.right, rows)

    def _sum(self, shape: Shape, steps: list[Rewrite]) -> Fact:
        return combination(shape, [self._use(step, constant(1)) for step in steps])
