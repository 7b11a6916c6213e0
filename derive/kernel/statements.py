"""Proving and assuming statements, by reducing them to claims about polynomials."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from derive.kernel.arithmetic import product
from derive.kernel.context import Context, Unproved, Values
from derive.kernel.differentials import rough_operands
from derive.kernel.facts import Claim, Fact, lemma, read
from derive.kernel.letters import declared, generic_point, is_generic, place, private_point, sized, trace, unit
from derive.kernel.lowering import _Lowering, points_of, size_of, value
from derive.kernel.polynomials import Poly, constant, identity, require
from derive.subjects.blocks.syntax import ones
from derive.subjects.kronecker.syntax import kron, vec
from derive.subjects.laws.syntax import ChiSquared, Dist, Normal
from derive.subjects.moments.syntax import Cov, E, Var
from derive.subjects.sums.syntax import Sum, diag, dots
from derive.terms.nodes import Symbol, Term, size_term, unwrapped, walk
from derive.terms.operators import I
from derive.terms.outcomes import is_closed
from derive.terms.sizes import ONE, Size
from derive.terms.statements import All, Eq, Law, Statement

COMPOUND = ("all", "implies", "iff", "every", "almost_surely", "outcomes")
_ORDER = {"ge": "semidefinite", "gt": "definite", "le": "semidefinite", "lt": "definite"}


class Assumed(NamedTuple):
    """The token of an assumption of the handout."""

    statement: Statement


def heavy_symbols(assumptions: Iterable[Statement]) -> frozenset[Symbol]:
    """The random symbols given a t or F law, and those that an assumption links with them."""
    heavy: set[Symbol] = set()
    linked = []
    for assumption in assumptions:
        nodes = [node for node in walk(assumption) if isinstance(node, Statement)]
        for node in nodes:
            random = {s for s in node.symbols if s.kind == "random"}
            if node.op in ("dist", "iid") and node.args[1].op in ("t", "f"):
                heavy |= random
            elif node.op not in ("all", "almost_surely", "independent"):
                linked.append(random)
    while more := {s for group in linked if group & heavy for s in group} - heavy:
        heavy |= more
    return frozenset(heavy)


def assume(k: Context, statement: Statement) -> None:
    assumed = [token.statement for token in k.hypotheses if isinstance(token, Assumed)] if k.heavy else []
    require(heavy_symbols([*assumed, statement]) <= k.heavy, "a context must know its heavy tails from the start")
    accept(k, k._supposed(("holds", statement, {}), Assumed(statement)))


def _cells(lowering: _Lowering, term: Term, values: Values) -> tuple[Poly, ...]:
    term = unwrapped(term)
    if term.op != "block":
        return (lowering.value(term, values),)
    return tuple(poly for cell in term.args for poly in _cells(lowering, cell, values))


def _claims(lowering: _Lowering, statement: Statement, values: Values) -> Iterator[Claim]:
    """What a statement with no unbound index says."""
    op, args = statement.op, statement.args
    if op == "independent":
        yield op, *(_cells(lowering, arg, values) for arg in args)
    elif op == "dist":
        yield from _law_claims(lowering, args[0], args[1].op, args[1].args, values)
    elif op == "in_span":
        yield "spanned", lowering.value(args[0], values), lowering.value(args[1], values)
    else:
        first, last = args[::-1] if op in ("le", "lt") else (args[0], args[-1])
        poly = lowering.value(first - last if len(args) == 2 else first, values)
        match op:
            case "eq":
                yield "zero", poly
            case "ne":
                yield "injective", poly if poly.shape[1] is ONE else trace(product(poly.T, poly))
            case "symmetric":
                yield "zero", poly.T - poly
            case "idempotent":
                yield "zero", product(poly, poly) - poly
            case "orthogonal":
                yield "zero", product(poly.T, poly) - identity(poly.shape[0])
                if lowering.grant:
                    yield "zero", product(poly, poly.T) - identity(poly.shape[0])
            case "invertible" | "column_rank":
                yield "injective", poly
            case "row_rank":
                yield "injective", poly.T
            case _:
                require(op in _ORDER or op in ("definite", "semidefinite"), "a statement must be one that has a rule")
                yield _ORDER.get(op, op), poly


def _law_claims(lowering: _Lowering, term: Term, law: str, args: tuple[Term, ...], values: Values) -> Iterator[Claim]:
    poly, parameters = lowering.value(term, values), [lowering.value(arg, values) for arg in args]
    if law == "normal":
        if lowering.grant:
            yield "semidefinite", parameters[1]
        yield "gaussian", *_cells(lowering, term, values)
        yield "zero", value(lowering.k, E(term) - args[0], values)
        yield "zero", value(lowering.k, Var(term) - args[1], values)
        return
    for degrees in parameters[: 2 if law == "f" else 1]:
        yield "definite", degrees
    if law == "chi2":
        parameters = [*parameters, constant(0)][:2]
        if lowering.grant:
            yield "semidefinite", parameters[1]
    yield law, poly, *parameters


def _from_iid(k: Context, statement: Statement, *, granted: bool) -> Statement:
    """What IID says of the whole column: all of it for a normal law, and otherwise some of what follows."""
    entry, law = statement.args
    if not (granted or law.op == "normal"):
        raise Unproved("this form of IID")
    for index in statement.indices:
        k.need_at_least(index.count, 1)
    if law.op == "normal":
        whole = _normal_sample(entry, law, statement.indices)
        return All(Dist(entry, law), whole) if granted and not entry.is_scalar else whole
    if len(statement.indices) > 1:
        return Dist(entry, law)
    (index,) = statement.indices
    column = dots(entry, index)
    if law.op != "chi2":
        return Dist(entry, law)
    summed = Dist(Sum(entry, index), ChiSquared(*(Sum(arg, index) for arg in law.args)))
    return All(Dist(entry, law), Eq(Var(column), diag(dots(Var(entry), index))), summed)


def _normal_sample(entry: Term, law: Law, indices: list[Symbol]) -> Statement:
    mean, variance = law.args
    for index in indices:
        count = size_term(index.count)
        if entry.is_scalar:
            entry, mean, variance = dots(entry, index), dots(mean, index), diag(dots(variance, index))
        else:
            entry, mean, variance = vec(dots(entry, columns=index)), kron(ones(count), mean), kron(I(count), variance)
    return Dist(entry, Normal(mean, variance))


def unbound(statement: Statement, values: Values) -> list[Symbol]:
    return [index for index in statement.indices if index not in values]


def _bound(k: Context, every: Statement, values: Values, poly: Poly) -> Values:
    """The values under which the body of an `every` is read, when its variable is this polynomial."""
    values = {**values, every.args[0]: poly}
    return {**values, **{symbol: value(k, term, values) for symbol, term in every.data}}


def _arbitrary(k: Context, every: Statement, values: Values) -> Poly:
    """An arbitrary value for the variable: the declared symbol if nothing ties it, so that earlier steps apply."""
    if every.args[0].random:
        return declared(every.args[0].twin(), tame=False)
    symbol = every.args[0].original
    free = all(isinstance(token, Assumed) and symbol not in token.statement.symbols for token in k.hypotheses)
    usable = free and not values and symbol not in every.symbols and not symbol.random
    return declared(symbol if usable else every.args[0].twin())


@lemma
def proof(k: Context, statement: Statement, values: Values) -> Claim:
    """A statement holds if its terms exist and its claims hold, at arbitrary values of its indices and variables."""
    require(statement.fault is None, "the shapes in a statement must fit")
    op, args = statement.op, statement.args
    if op in ("all", "almost_surely"):
        for part in args:
            read(proof(k, part, values), "holds")
    elif op == "outcomes":
        _prove_at_outcomes(k, statement, values)
    elif op == "iid":
        read(proof(k, _from_iid(k, statement, granted=False), values), "holds")
    elif op == "every":
        read(proof(k, args[1], _bound(k, statement, values, _arbitrary(k, statement, values))), "holds")
    elif op in ("implies", "iff"):
        for premise, conclusion in [args, args[::-1]][: 1 + (op == "iff")]:
            read(existence(k, premise, values), "value")
            _prove_supposing(k, premise, conclusion, values)
    elif indices := unbound(statement, values):
        _prove_for_indices(k, statement, indices, values)
    elif op == "where":
        require(args[0].op not in (*COMPOUND, "iid"), "where= applies to a plain statement")
        _prove_supposing(k, args[1], args[0], values)
    else:
        for claim in _claims(_Lowering(k, None), statement, values):
            k.need(*claim)
    return "holds", statement, values


@lemma
def existence(k: Context, statement: Statement, values: Values) -> Claim:
    """A statement's terms exist if they do at arbitrary values of its indices and variables."""
    op, args = statement.op, statement.args
    if op == "every":
        anywhere = declared(args[0].twin(), tame=False)
        read(existence(k, args[1], _bound(k, statement, values, anywhere)), "value")
    elif op in (*COMPOUND, "where"):
        for part in args[:1] if op == "outcomes" else args:
            read(existence(k, part, values), "value")
    else:
        terms = [term for arg in args for term in ([arg] if isinstance(arg, Term) else arg.args)]
        conditions = [Eq(term, term) for term in terms]
        if op in ("dist", "iid"):
            conditions += _law_conditions(args[1].op, args[1].args)
        read(proof(k, All(*conditions), values), "holds")
    return ("value",)


def _law_conditions(law: str, args: tuple[Term, ...]) -> list[Statement]:
    kinds = {"normal": ("", "semidefinite"), "chi2": ("definite", "semidefinite")}.get(law, ("definite", "definite"))
    return [Statement(kind, (arg,)) for kind, arg in zip(kinds, args, strict=False) if kind]


def _prove_for_indices(k: Context, statement: Statement, indices: list[Symbol], values: Values) -> None:
    index = indices[0]
    point = (
        private_point(index.count, index.name)
        if statement.op == "where"
        else generic_point(index.count, points_of(values))
    )
    values = {**values, index: place(point) + size_of(index.low, {}) - 1}
    if k.at_least(index.count, 1):
        read(proof(k, statement, values), "holds")
    else:
        k._supposing(("semidefinite", sized(index.count - 1)), lambda inner: proof(inner, statement, values))


def _prove_supposing(k: Context, premise: Statement, conclusion: Statement, values: Values) -> None:
    _under_premise(k, premise, values, lambda inner: proof(inner, conclusion, values))


def _under_premise(k: Context, premise: Statement, values: Values, work: Callable[[Context], Fact]) -> None:
    polys = [v for v in values.values() if isinstance(v, Poly)]
    fixes_probe = any(letter.kind == "probe" for poly in polys for letter in poly.inside)
    require(not fixes_probe and not any(map(is_generic, points_of(values))), "no premise may fix what is arbitrary")
    if heavy_symbols([premise]) - k.heavy:
        raise Unproved("a t or F law as a premise")
    k._supposing(("holds", premise, values), work, accept)


def _prove_at_outcomes(k: Context, statement: Statement, values: Values) -> None:
    almost_sure, fixed, *relations = statement.args
    for side in range(1 + (fixed.op == "iff")):
        read(existence(k, almost_sure.args[side], values), "value")
        shown = partial(_at_outcome, whole=almost_sure.args[1 - side], fixed=fixed.args[1 - side], values=values)
        _under_premise(k, All(*relations, fixed.args[side]), values, shown)


@lemma
def _at_outcome(k: Context, whole: Statement, fixed: Statement, values: Values) -> Claim:
    """Terms that exist almost surely are taken to exist at the outcome in hand."""
    pairs = list(zip(_parts(whole), _parts(fixed), strict=True))
    present = []
    for part, there in pairs:
        if part is not there and part.op not in (*COMPOUND, "where") and any(t.random for _, t in rough_operands(part)):
            with suppress(Unproved):
                read(existence(k, part, values), "value")
                present += [Eq(term, term) for term in there.args]
    if present:
        _under_premise(k, All(*present), values, lambda inner: _each_at_outcome(inner, pairs, values))
    else:
        read(_each_at_outcome(k, pairs, values), "holds")
    return "holds", fixed, values


@lemma
def _each_at_outcome(k: Context, pairs: list[tuple[Statement, Statement]], values: Values) -> Claim:
    """A closed condition that holds almost surely holds at every value that the random symbols can take."""
    for part, there in pairs:
        try:
            read(proof(k, there, values), "holds")
        except Unproved as missing:
            if part is there or not is_closed(part) or any(isinstance(v, Poly) for v in values.values()):
                raise
            try:
                read(proof(k, part, values), "holds")
            except Unproved:
                raise missing from None
    return "holds", All(*(there for _, there in pairs)), values


def _parts(statement: Statement) -> list[Statement]:
    return [part for each in statement.args for part in _parts(each)] if statement.op == "all" else [statement]


@lemma
def by_cases(k: Context, size: Size, most: int, claim: Claim) -> Claim:
    """What holds at each value that a bounded size can take holds."""
    require(not any(symbol.kind == "index" for symbol in size.symbols), "the size must not depend on a point")
    k.need_at_least(size, 1)
    k.need_at_least(-size + most)
    for case in range(1, most + 1):
        k._supposing(("zero", sized(size - case)), lambda inner: _found(inner, claim))
    return claim


@lemma
def _found(k: Context, claim: Claim) -> Claim:
    """A claim holds if the search shows it."""
    k.need(*claim)
    return claim


@lemma
def _consequence(known: Fact, shown: Fact | None, claim: Claim) -> Claim:
    """A true statement gives its parts, its instances and its claims, and with its premise, its conclusion."""
    read(known, "holds")
    if shown is not None:
        read(shown, "holds", "value")
    return claim


@lemma
def _next_claim(claims: Iterator[Claim]) -> Claim:
    """A statement's claims are about the values of its terms."""
    return "value", next(claims, None)


def accept(k: Context, known: Fact) -> None:
    """Hand the search what a true statement says. What has no rule is passed over."""
    statement, values = k.admitted(known, "holds")
    try:
        if statement.op in ("all", "almost_surely", "outcomes"):
            for part in statement.args[:1] if statement.op == "outcomes" else statement.args:
                accept(k, _consequence(known, None, ("holds", part, values)))
        elif statement.op == "iid":
            accept(k, _whole_column(k, known))
        elif statement.op in (*COMPOUND, "where") or unbound(statement, values):
            k.search.learn(known)
            if (statement.args[0] if statement.op == "where" else statement).op == "independent":
                accept(k, _uncorrelated(k, known))
        else:
            claims, sofar = _claims(_Lowering(k, known), statement, values), known
            while (step := _next_claim(claims)).args[0] is not None:
                sofar = _consequence(sofar, step, ("holds", statement, values))
                k.search.learn(_consequence(sofar, None, step.args[0]))
            if statement.op == "independent" and statement.args[0] is statement.args[1]:
                accept(k, _uncorrelated(k, known))
    except Unproved:
        pass


@lemma
def _whole_column(k: Context, known: Fact) -> Claim:
    """Independent normal entries make a normal column; independent χ² entries are uncorrelated, and add up to a χ²."""
    statement, values = read(known, "holds")
    return "holds", _from_iid(k, statement, granted=True), values


@lemma
def _uncorrelated(k: Context, known: Fact) -> Claim:
    """Independent columns that have variances are uncorrelated, at the same values of their indices."""
    statement, values = read(known, "holds")
    plain = statement.args[0] if statement.op == "where" else statement
    pair = Eq(Cov(*plain.args), 0) if len(plain.args) == 2 else plain
    if pair is plain or pair.fault:
        raise Unproved("the covariance of these terms")
    read(existence(k, pair, values), "value")
    return "holds", pair if plain is statement else statement.with_args((pair, statement.args[1])), values


@lemma
def at_indices(k: Context, known: Fact, positions: dict[Symbol, Size]) -> Claim:
    """A statement holds at any values of its free indices that are in range and meet its `where`."""
    statement, values = read(known, "holds")
    plain = statement.args[0] if statement.op == "where" else statement
    require(plain.op not in (*COMPOUND, "iid", "where"), "only a plain statement has instances")
    require(set(positions) == set(unbound(statement, values)), "each free index takes one value")
    for index, position in positions.items():
        k.need_at_least(position - size_of(index.low, {}))
        k.need_at_least(size_of(index.high, {}) - position)
    values = {**values, **positions}
    if statement.op == "where":
        for claim in _claims(_Lowering(k, None), statement.args[1], values):
            k.need(*claim)
    return "holds", plain, values


@lemma
def off_diagonal(k: Context, known: Fact) -> Claim:
    """If P(i, j) = 0 whenever i ≠ j, then (1 − δᵢⱼ) P(i, j) = 0."""
    statement, values = read(known, "holds")
    plain, test = statement.args if statement.op == "where" else (statement, statement)
    indices = unbound(statement, values)
    fits = plain.op == "eq" and test.op == "ne" and len(indices) == 2 and set(test.args) == set(indices)
    require(fits and (indices[0].low.size, indices[0].count) == (indices[1].low.size, indices[1].count), "i ≠ j")
    k.need_at_least(indices[0].count, 1)
    values, columns = dict(values), []
    for index in indices:
        point = generic_point(index.count, points_of(values))
        values[index] = place(point) + size_of(index.low, {}) - 1
        columns.append(unit(index.count, place(point)))
    return "zero", (constant(1) - columns[0].T * columns[1]) * value(k, plain.args[0] - plain.args[1], values)


@lemma
def at_value(k: Context, known: Fact, poly: Poly) -> Claim:
    """What holds for every value of a symbol holds at any constant of its shape, a positive one if it is positive."""
    statement, values = read(known, "holds")
    require(statement.op == "every", "only a statement about every value has such instances")
    variable = statement.args[0]
    require(poly.shape == variable.shape and not poly.random, "the value must be a constant of the right shape")
    if variable.positive:
        k.need("definite", poly)
    return "holds", statement.args[1], _bound(k, statement, values, poly)


@lemma
def detached(k: Context, known: Fact, *, backwards: bool = False) -> Claim:
    """If A implies B, and A holds, then B holds."""
    statement, values = read(known, "holds")
    require(statement.op == "iff" or (statement.op == "implies" and not backwards), "an implication runs one way")
    premise, conclusion = statement.args[::-1] if backwards else statement.args
    read(proof(k, premise, values), "holds")
    return "holds", conclusion, values
