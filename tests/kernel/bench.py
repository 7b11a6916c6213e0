"""A bench on which to call one rule of the kernel, with a search that knows a given list of claims and no more."""

from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import NamedTuple
from unittest.mock import patch

from derive import manifest  # noqa: F401  (it declares the laws)
from derive.kernel.context import Context, Unproved, provided
from derive.kernel.facts import combination
from derive.kernel.instances import instance
from derive.kernel.letters import KINDS as LETTER_KINDS
from derive.kernel.letters import declared, generic_point, private_point, probe
from derive.kernel.lowering import value
from derive.kernel.polynomials import Alphabet, alphabet, constant, identity, sized
from derive.kernel.statements import claims_of, conjunct, proof, unbound
from derive.subjects.blocks.rules import unit
from derive.subjects.conditioning.rules import GIVEN, NAMED_LAWS, PLAIN
from derive.subjects.families.matching import Draw
from derive.subjects.families.members import member
from derive.subjects.logic.meaning import meaning
from derive.subjects.moments.integrability import mean_exists
from derive.subjects.moments.rules import mean
from derive.terms.nodes import Symbol, Term
from derive.terms.origins import subject_of
from derive.terms.registry import BY_RULE, LAWS, OPERATORS
from derive.terms.sizes import ONE, SCALAR, Size, place
from derive.terms.statements import Statement
from derive.terms.theorems import THEOREMS
from tests.kernel.tables import language
from tests.kernel.trusted import ENGINE, RULES, files_of, module_of

MODULES = {file: import_module(module_of(file)) for file in files_of(ENGINE, RULES)}
KINDS = (
    "zero", "injective", "semidefinite", "definite", "spanned", "gaussian", "independent", "mean", "value", "holds",
    "absurd", "moments", "whole", "alike", "across", *PLAIN, *(law for law in LAWS if law != "normal"),
)  # fmt: skip


class Bookish:
    """It finds 0 = 0 and what it was told."""

    def __init__(self, k, facts):
        self.k, self.facts = k, facts

    def find(self, claim):
        if claim[0] == "zero" and not claim[1]:
            return combination(claim[1].shape, [])
        return next((fact for fact in self.facts if (fact.kind, *fact.args) == claim), None)

    def mean_of(self, core):
        return next((fact for fact in self.facts if fact.kind == "mean" and fact.poly == core), None) or (
            self.find(("moments", core, constant(1))) and mean_exists(self.k, core)
        )

    def learn(self, fact):
        self.facts.append(fact)
        if fact.kind != "holds":
            return
        statement, values = fact.args
        if statement.op == "all":
            for number in range(len(statement.args)):
                self.learn(conjunct(fact, number))
        elif statement.op == "eq" and not unbound(statement, values):
            self.facts += claims_of(self.k, fact)

    def copy_for(self, context):
        return Bookish(context, self.facts.copy())

    def reduction(self, poly):
        return None

    def notice_term(self, term, values, poly):
        pass

    def notice_subscript(self, position):
        pass


class Call(NamedTuple):
    result: object
    premises: list[list[str]]  # the kinds that each may have
    known: list[tuple]  # the claims that it was given, as premises or through the search
    hypotheses: frozenset[object]


class Bench:
    """Evaluates Python in which the trusted files' names are in scope, and the declared symbols are polynomials.

    `n` and `m` are sizes, `i` and `j` generic points, `fixed` a private one, and `h` and `h2` probes. T is heavy.
    `at("xi", i)` is a member, `draw(i)` a draw of a sample, and `P("...")` the value of a term that evidently exists.
    Where two subjects have one name, put the subject before it: `sums_step`.
    """

    def __init__(self):
        self.alphabet, self.written = Alphabet(), language()
        self.names = {
            known_as: each
            for module in MODULES.values()
            for name, each in vars(module).items()
            if getattr(each, "__module__", None) == module.__name__
            for known_as in (name, f"{subject_of(module.__name__) or 'kernel'}_{name}")
        }
        self.names |= self.within(self._symbols)

    def within(self, work, *args):
        token, self.alphabet.budget = alphabet.set(self.alphabet), 10**6
        try:
            return work(*args)
        finally:
            alphabet.reset(token)

    def _symbols(self):
        written = self.written
        polys = {name: declared(written[name], has_moments=name != "T") for name in "abcsxyglABXWuvwTeY"}
        n, m = written["n"].size, written["m"].size
        i, h = generic_point(n), probe((n, ONE), []).poly
        return polys | {
            "n": n, "m": m, "size": Size.of, "i": i, "j": generic_point(n, [i]), "fixed": private_point(n, "i"),
            "h": h, "h2": probe((n, ONE), [h]).poly, "ei": unit(n, place(i)), "I": identity(n), "one": constant(1),
            "nil": constant(0), "at_least": lambda size, bound: ("semidefinite", sized(size - bound)),
            "E": lambda poly: mean(Context(), poly), "term": lambda text: eval(text, written),
            "statement": lambda text: meaning(eval(text, written), ()),
            "P": lambda text: _evident_value(eval(text, written)),
            "at": lambda name, *positions: member(Context(), written[name], _sizes(positions)),
            "draw": lambda *positions, group=0: Draw(group, _sizes(positions)),
            "ONE": ONE, "SCALAR": SCALAR, "place": place, "Statement": Statement, "BY_RULE": BY_RULE,
            "ANY_LAW": " ".join(NAMED_LAWS), "ANY_LAW_GIVEN": " ".join(GIVEN[kind] for kind in NAMED_LAWS),
            "ANY_GIVEN": " ".join(PLAIN),
            "ABOUT_POLYNOMIALS": " ".join(kind for kind in KINDS if kind not in ("value", "holds")),
        }  # fmt: skip

    def evaluate(self, source, **more):
        return self.within(eval, source, self.names | more)

    def claims(self, source):
        return self.evaluate(f"[{source}]", **{kind: _claim(kind) for kind in KINDS})

    def call(self, source, claims, wrong=None):
        """`wrong` is a premise's number and a kind for it."""
        k, premises, known = _knowing(claims, frozenset({self.written["T"]})), [], list(claims)

        def premise(kinds, *args):
            premises.append(kinds.split())
            known.append((wrong[1] if wrong and wrong[0] == len(premises) - 1 else premises[-1][0], *args))
            return k._supposed(known[-1], object())

        def answering(method, answer):
            setattr(k.search, method, answer if callable(answer) else lambda _: answer)
            return k

        def granting(*kinds):
            """For a refusal: the search finds any claim of these kinds."""
            find = k.search.find
            return answering("find", lambda claim: k._supposed(claim, object()) if claim[0] in kinds else find(claim))

        def by(name, *facts, **values):
            theorem = next(theorem for theorem in THEOREMS if theorem.name == name)
            return instance(k, theorem, {theorem.variables[name]: each for name, each in values.items()}, facts)

        def taken_in(known):
            """The last thing that the search is told while it takes in a statement, other than what that says."""
            told = len(k.search.facts)
            list(claims_of(k, known))
            provided(k.search.facts[told:], "a statement that grants nothing")
            return k.search.facts[-1]

        result = self.evaluate(
            source,
            k=k,
            of=premise,
            answering=answering,
            granting=granting,
            by=by,
            newly_declared=partial(_newly_declared, k, self.written["A"]),
            taken_in=taken_in,
            inner=Context(),
            sandwiched=lambda sign: (
                lambda inner, x: by("definite_sandwich", sign, inner.search.facts[-1], A=sign.poly, Z=x)
            ),
            admitted=lambda fact: self.names["_found"](answering("find", _also(k.search.find, fact)), _said(fact)),
            ZERO=lambda poly: premise("zero", poly),
            SIGN=lambda poly: premise("semidefinite definite", poly),
            FULL=lambda poly: premise("injective", poly),
            HOLDS=lambda text: premise("holds", self.names["statement"](text), {}),
            prove=lambda text: proof(k, self.names["statement"](text), {}),
            elsewhere=lambda *claim: Context()._supposed(claim, object()),
        )
        return Call(result, premises, known, k.hypotheses)


def _knowing(claims, heavy=frozenset()):
    k = Context(heavy)
    k.search = Bookish(k, [k._supposed(claim, object()) for claim in claims])
    return k


def _evident_value(term):
    try:
        return value(_knowing([]), term, {})
    except Unproved as lack:  # it must not pass for the rule's refusal
        raise AssertionError(f"{term} does not evidently exist") from lack


def _sizes(positions):
    return tuple(place(each) if isinstance(each, Symbol) else Size.of(0) + each for each in positions)


def _newly_declared(k, matrix, name, data=None, **fields):
    """The value of an operator that has no rule, and is declared like the rank but for these fields."""
    with patch.dict(OPERATORS), patch.dict(LETTER_KINDS):
        replace(OPERATORS["rank"], name=name, **fields)
        return value(k, Term(name, (matrix,), data), {})


def _claim(kind):
    return lambda *args: (kind, *args)


def _said(fact):
    return fact.kind, *fact.args


def _also(find, fact):
    return lambda claim: fact if claim == _said(fact) else find(claim)
