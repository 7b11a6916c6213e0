"""Each operator's declaration against its value. The refuter's evaluation reads none of what is checked here."""

from contextlib import suppress
from dataclasses import fields
from fractions import Fraction
from functools import cache
from itertools import islice
from math import comb

import pytest

from derive import *
from derive.kernel.context import Unproved
from derive.kernel.letters import generic_point
from derive.kernel.lowering import points_of, value
from derive.kernel.statements import at_point
from derive.notes.inference.names import Names
from derive.notes.inference.readings import SideReader
from derive.notes.syntax.grammar import parse
from derive.notes.syntax.tokens import tokens
from derive.subjects.blocks import rules as blocks
from derive.subjects.calculus.differentials import Differential
from derive.terms.errors import UsageError
from derive.terms.families import Family, has_members
from derive.terms.functions import Unknown
from derive.terms.nodes import Term, as_term, growth, size_term
from derive.terms.registry import BY_RULE, JOINTLY, LAWS, OPERATORS, PREDICATES, Growth
from derive.terms.substitute import substitute
from tests.kernel.meanings import term_of, term_of_letter
from tests.kernel.samples import (
    NAMES,
    conditions,
    confirmations,
    direction,
    existence,
    instances,
    near,
    printed,
    prover_for,
    samples_of,
    shown,
    verdict,
)

TINY = Fraction(1, 10**15)
CLOSE = Fraction(1, 10**4)
MAX_DEGREE = 5  # of a sample, in its arguments


def each_operator(wanted=lambda operator: True):
    return pytest.mark.parametrize("op", [name for name, operator in OPERATORS.items() if wanted(operator)])


def varying(term):
    """The places of its arguments other than sizes, subscripts an unknown function and what it binds."""
    only_first = OPERATORS[term.op].binds in ("index", "variable") or term.op == "at_member"
    args = term.args[:1] if only_first else term.args
    return [place for place, arg in enumerate(args) if arg.size is None and not isinstance(arg, Unknown | Family)]


def existing_arguments(term):
    return [near(arg, arg) for arg in term.args if isinstance(arg, Term) and not isinstance(arg, Family)]


def changed(term, places, change):
    return term.with_args(tuple(change(arg) if place in places else arg for place, arg in enumerate(term.args)))


def shifted(term, distance):
    return changed(term, varying(term), lambda arg: arg + distance * direction(arg.shape))


@each_operator()
def test_shape(op):
    checked = 0
    for sample in (sample for sample in samples_of(op) if not sample.subject.indices):
        for env in islice((env for env in instances(sample.given) if existence(sample.subject, env)), 12):
            found = env.value(sample.subject)
            assert (len(found), len(found[0])) == tuple(size.at(env.whole) for size in sample.subject.shape)
            checked += 1
    assert checked


@each_operator(lambda operator: operator.exists is not BY_RULE)
def test_it_exists_just_when_it_says(op):
    seen = set()
    for term, stated in samples_of(op):
        for env in instances([*stated, *existing_arguments(term)]):
            said = [verdict(condition, env) for condition in conditions(term)]
            if None not in said and (found := existence(term, env)) is not None:
                assert found == all(each is True for each in said), shown(term, env)
                seen.add(found)
    has_conditions = any(conditions(term) for term, _ in samples_of(op))
    assert seen == {True, not has_conditions}, "each condition needs a sample that can break it"


@each_operator()
def test_the_kernel_shows_it_to_exist_where_it_does_and_nowhere_else(op):
    for sample in samples_of(op):
        term, given = sample.subject, sample.given
        assert prover_for(given).exists(term).proved, term
        for fewer in {given, (), *(given[:k] + given[k + 1 :] for k in range(len(given)))}:
            if prover_for(fewer).exists(term).proved:
                assert [shown(term, env) for env in instances(fewer) if existence(term, env) is False] == []


@each_operator(lambda operator: operator.linear)
def test_linearity(op):
    """It must hold at all values, so its existence cannot depend on such an argument."""

    def other(arg):
        return direction(arg.shape) + tr(arg.T * direction(arg.shape)) * arg

    linear, confirmed = OPERATORS[op].linear, 0
    for sample in samples_of(op):
        term = sample.subject
        for places in [range(len(term.args))] if linear is JOINTLY else [[place] for place in linear]:
            mixed = changed(term, places, lambda arg: -3 * arg + other(arg))
            confirmed += confirmations(near(mixed, -3 * term + changed(term, places, other)), instances(sample.given))
    assert confirmed


@each_operator(lambda operator: operator.growth is not Growth.UNBOUNDED)
def test_growth(op):
    confirmed = 0
    for sample in (sample for sample in samples_of(op) if growth(sample.subject) is not Growth.UNBOUNDED):
        term, steps = sample.subject, range(MAX_DEGREE + 2)
        if growth(term) is Growth.POLYNOMIAL:
            parts = [(-1) ** k * comb(steps[-1], k) * shifted(term, k) for k in steps]
            confirmed += confirmations(near(sum(parts[1:], parts[0]), 0 * term), instances(sample.given))
            continue
        # Near every point, the singular ones too, and far away. A large matrix is near 0 once it is scaled down.
        for scale, distance in [(1, TINY), (TINY, TINY), (1, 1000)]:
            moved = changed(shifted(term, distance), varying(term), lambda arg, scale=scale: scale * arg)
            length = sum(norm(moved.args[place]) ** 2 for place in varying(term))
            bounded = Le(norm(moved) ** 2, 100 * (1 + length) ** MAX_DEGREE)
            confirmed += confirmations(bounded, instances(sample.stated), where_defined=True)
    assert confirmed


@each_operator(lambda operator: operator.continuous)
def test_continuity(op):
    """At all values, so it must exist at all."""
    confirmed = 0
    for sample in samples_of(op):
        term = sample.subject
        for moved in (term, changed(term, varying(term), lambda arg: 0 * arg)):
            of_sizes = [each for each in sample.given if all(s.size is not None for s in each.symbols)]
            envs = instances([*of_sizes, *existing_arguments(term)])
            confirmed += confirmations(near(shifted(moved, -TINY), moved, CLOSE), envs)
    assert confirmed


@each_operator(lambda operator: operator.derivative is not None)
def test_derivative_against_differences(op):
    """Wherever the declared differential exists, the term must be differentiable."""
    confirmed = 0
    for sample in samples_of(op):
        term = sample.subject
        for variable in sorted(
            (s for s in term.symbols if s.kind == "constant" and not isinstance(s, Unknown | Family)), key=str
        ):
            step = direction(variable.shape)
            with suppress(Unproved):
                slope = Differential(variable, step, through_moments=True)(term)
                for distance in (TINY, -TINY):
                    quotient = (at(term, variable, variable + distance * step) - term) / distance
                    envs = (env for env in instances(sample.given) if existence(slope, env))
                    confirmed += confirmations(near(quotient, slope, CLOSE), envs)
    assert confirmed


@cache
def lowered(sample):
    """The term at the kernel's points, the fact of its value, and every letter that was made on the way."""
    prover, term, values = prover_for(sample.given), sample.subject, {}

    def work():
        for index in term.indices:
            values.update(at_point(index, generic_point(index.count, points_of(values)), values))
        return value(prover.k, term, values)

    poly = prover._run(work)
    at_points = substitute(term, {index: size_term(position) for index, position in values.items()})
    return at_points, poly, sorted(set(prover.alphabet.letters.values()))


@each_operator()
def test_the_kernel_gives_it_the_refuters_value(op):
    for sample in samples_of(op):
        term, poly, _ = lowered(sample)
        # A letter has a value even where its term does not exist.
        assert confirmations(near(term, term_of(poly)), instances(sample.given), where_defined=True), term


@each_operator()
def test_each_of_its_letters_knows_what_it_depends_on(op):
    for sample in samples_of(op):
        for letter in lowered(sample)[2]:
            term = term_of_letter(letter)
            assert letter.shape == term.shape, term
            assert letter.points == set(term.indices), term
            assert bool(letter.random) == term.random, term
            if letter.T is letter and not term.is_scalar and not any(x.kind == "probe" for x in letter.inside):
                confirmations(near(term, term.T), instances(sample.given), where_defined=True)


@each_operator()
def test_sympy_there_and_back(op):
    """SymPy has no form for some terms, and they are refused."""
    crossed = 0
    for sample in samples_of(op):
        with suppress(UsageError):
            there = sample.subject.sympy
            NAMES["doc"].claim(Eq(0, 0))  # SymPy's symbols belong to the handout that was used last
            crossed += confirmations(near(as_term(there), sample.subject), instances(sample.given))
    assert bool(crossed) == (OPERATORS[op].sympy is not None)


@each_operator(lambda operator: getattr(getattr(operator.notation, "otherwise", operator.notation), "read", True))
def test_print_then_read(op):
    names = Names(NAMES["doc"].namespace)
    names.declare(NAMES["doc"].declared)
    for sample in samples_of(op):
        term = sample.subject
        if has_members(term) or op in ("stacked", "block_diagonal"):  # notes have no families
            continue
        if term.args and not varying(term):  # the size of an identity is read from what stands beside it
            symbols = (each for each in NAMES["doc"].declared if hasattr(each, "shape"))  # a function has none
            term = next((each + term for each in symbols if each.shape == term.shape), NAMES["a"])
        tex = printed(term)
        readings = SideReader(names).side(parse(tokens(tex, names.words))).terms
        envs = list(islice((env for env in instances(sample.given) if existence(term, env)), 3))
        alike = (each for each in readings if each.shape == term.shape)
        assert any(all(verdict(near(each, term), env) is True for env in envs) for each in alike), tex


@pytest.mark.parametrize("table", [OPERATORS, LAWS, PREDICATES], ids=["operator", "law", "statement"])
def test_a_declaration_without_any_one_field_fails(table):
    declaration = next(iter(table.values()))
    whole = {field.name: getattr(declaration, field.name) for field in fields(declaration)} | {"name": "trial"}
    for missing in whole:
        with pytest.raises(TypeError, match=f"missing.*'{missing}'"):
            type(declaration)(**{name: each for name, each in whole.items() if name != missing})
    with pytest.raises(TypeError, match="declared twice"):
        type(declaration)(**whole | {"name": declaration.name})


FALSE_DECLARATIONS = [
    ("sqrt", "exists", lambda A: [PositiveDefinite(A)], test_it_exists_just_when_it_says),
    ("log", "exists", lambda s: [Ge(s, 0)], test_it_exists_just_when_it_says),
    ("det", "linear", (0,), test_linearity),
    ("div", "linear", (0, 1), test_linearity),
    ("var", "linear", (0,), test_linearity),
    ("kron", "linear", JOINTLY, test_linearity),
    ("norm", "growth", Growth.POLYNOMIAL, test_growth),
    ("pinv", "growth", Growth.BOUNDED_BY_POLYNOMIAL, test_growth),
    ("log", "growth", Growth.BOUNDED_BY_POLYNOMIAL, test_growth),
    ("exp", "growth", Growth.BOUNDED_BY_POLYNOMIAL, test_growth),
    ("rank", "continuous", True, test_continuity),
    ("sqrt", "continuous", True, test_continuity),
    ("det", "derivative", lambda d, A: det(A) * tr(inv(A).T * d(A)), test_derivative_against_differences),
    ("norm", "derivative", lambda d, A: tr(A.T * d(A)) * pinv(norm(A)), test_derivative_against_differences),
    ("rank", "derivative", lambda d, A: 0 * tr(A.T * d(A)), test_derivative_against_differences),
]


@pytest.mark.parametrize(
    ("op", "field", "false", "test"), FALSE_DECLARATIONS, ids=lambda x: x if type(x) is str else ""
)
def test_a_false_declaration_is_caught(monkeypatch, op, field, false, test):
    monkeypatch.setitem(vars(OPERATORS[op]), field, false)
    with pytest.raises(AssertionError, match=", at "):
        test(op)


def test_a_letter_that_does_not_carry_its_index_is_caught(monkeypatch):
    honest = blocks.others

    def others(size, position):
        letter = honest(size, position).letter
        letter.points = letter.T.points = frozenset()
        return letter.poly

    monkeypatch.setattr(blocks, "others", others)
    monkeypatch.setitem(globals(), "lowered", lowered.__wrapped__)
    with pytest.raises(AssertionError, match="₍₋ᵢ₎"):
        test_the_kernel_gives_it_the_refuters_value("sum")
    with pytest.raises(AssertionError, match="₍₋ᵢ₎"):
        test_each_of_its_letters_knows_what_it_depends_on("delete")
