"""From a written term to a polynomial, innermost first, showing on the way that each part exists."""

from __future__ import annotations

from typing import Any

from derive.kernel import arithmetic, letters
from derive.kernel.context import Context, Unproved, Values
from derive.kernel.differentials import differential, direction, moments_in, rough_operands, squared_norm
from derive.kernel.facts import Claim, Fact, aside, lemma, read, subject
from derive.kernel.letters import generic_point, inverse, made, place, probe, selector, size_at, sized, unit
from derive.kernel.moments import covariance, mean
from derive.kernel.polynomials import Letter, Poly, added, constant, identity, require
from derive.kernel.slopes import closed, gradient, is_polynomial_in, opened, replaced
from derive.kernel.sums import BINDING, moved, rebuilt, reopened, total
from derive.subjects.roots.syntax import sqrt
from derive.terms.nodes import Node, Symbol, Term, unwrapped, walk
from derive.terms.registry import MOMENTS
from derive.terms.shapes import block_rows
from derive.terms.sizes import ONE, SCALAR, Size

_TOTAL_FUNCTIONS = {
    "pinv": inverse, "tr": letters.trace, "det": letters.determinant, "rank": letters.rank,
    "exp": letters.exponential, "kron": letters.kron, "vec": letters.vec,
}  # fmt: skip


def size_of(term: Term, values: Values) -> Size:
    assert term.size is not None
    indices = term.indices
    require(all(index in values for index in indices), "each free index must have a value")
    return size_at(term.size, {index: values[index] for index in indices}) if indices else term.size


def points_of(values: Values) -> set[Symbol]:
    return {s for v in values.values() for s in (v.symbols if isinstance(v, Size) else v.points) if s.kind == "index"}


def _relevant(term: Term, values: Values) -> Values:
    return {symbol: value for symbol, value in values.items() if symbol in term.symbols}


def _is_held(symbol: Symbol, bound: Poly | Size) -> bool:
    return not symbol.random and isinstance(bound, Poly) and bool(bound.random)


def value(k: Context, term: Term, values: Values) -> Poly:
    """The term's value, once it is shown to exist."""
    return _Lowering(k, None).value(term, values)


@lemma
def definition(lowering: _Lowering, term: Term, values: Values) -> Claim:
    """A term whose parts exist, and meet its operator's conditions, has the value that the language gives it."""
    require(term.fault is None, "the shapes in a term must fit")
    return "value", lowering.k.tidy(lowering.computed(term, values))


@lemma
def _exists_as_assumed(grant: Fact, claim: Claim) -> Claim:
    """The terms of a true statement exist."""
    read(grant, "holds")
    return claim


class _Lowering:
    def __init__(self, k: Context, grant: Fact | None) -> None:
        self.k, self.grant = k, grant  # `grant` is the true statement, if any, that these terms are part of

    def condition(self, *claim: Any) -> None:
        """Something without which the term in hand would not exist."""
        if self.grant is None:
            self.k.need(*claim)
        else:
            fact = _exists_as_assumed(self.grant, claim)
            read(fact, claim[0])
            aside(self.k.search.learn, fact)

    def size_condition(self, size: Size, bound: int) -> None:
        if not self.k.at_least(size, bound):
            self.condition("semidefinite", sized(size - bound))

    def value(self, term: Term, values: Values) -> Poly:
        values = values and _relevant(term, values)
        key = (term, *values.items()) if values else term
        if (fact := self.k.values.get(key)) is None:
            fact = self.k.values[key] = definition(self, term, values)
            aside(self.k.search.notice_term, term, values, fact.poly)
            return subject(fact, "value")
        if (poly := self.k.tidy(subject(fact, "value"))) is not fact.poly:
            aside(self.k.search.notice_term, term, values, poly)
        return poly

    def computed(self, term: Term, values: Values) -> Poly:
        if isinstance(term, Symbol):
            return self.of_symbol(term, values)
        if special := getattr(self, f"of_{term.op}", None):
            result: Poly = special(term, values)
            return result
        if term.op in MOMENTS and (held := [s for s, v in values.items() if _is_held(s, v)]):
            return self.at_each_outcome(term, held, values)
        args = [self.value(arg, values) for arg in term.args]
        first, last = args[0], args[-1]
        match term.op:
            case "mul":
                return arithmetic.product(first, last)
            case "pinv" | "rank" | "det" if (known := arithmetic.worked_out(term.op, first)) is not None:
                return known
            case "add":
                return first + last
            case "sub":
                return first - last
            case "neg":
                return -first
            case "transpose":
                return first.T
            case "bracket":
                return first
            case "div":
                return first * self.reciprocal(term.args[1], values)
            case "inv":
                return self.reciprocal(term.args[0], values)
            case "sqrt":
                self.condition("semidefinite", first)
                return letters.root(first)
            case "norm":
                return self.value(sqrt(squared_norm(term.args[0])), values)
            case "log":
                self.condition("definite", first)
                return letters.logarithm(first)
            case "mean":
                return self.expectation(first)
            case "var" | "cov":
                return covariance(self.k, first, last)
            case "apply":
                return self.value(term.data.body, {**values, term.data.parameter: first})
            case "diag":
                point = generic_point(first.shape[0], first.points)
                column = unit(first.shape[0], place(point))
                aside(self.k.search.notice_subscript, place(point))
                return total(self.k, point, self.k.tidy(column.T * first) * column * column.T)
        return _TOTAL_FUNCTIONS[term.op](*args)  # type: ignore[operator, no-any-return]

    def at_each_outcome(self, moment: Term, held: list[Symbol], values: Values) -> Poly:
        """The moment at any fixed values of these symbols, and only then at their random ones."""
        spare: dict[Letter, Poly] = {}
        for symbol in held:
            letter = probe(symbol.shape, [*spare.values(), *(v for v in values.values() if isinstance(v, Poly))])
            spare[letter], values = values[symbol], {**values, symbol: letter.poly}

        def put(letter: Letter) -> Poly | None:
            if letter in spare or letter.inside.isdisjoint(spare):
                return spare.get(letter)
            if letter.kind in ("mean", "covariance", *BINDING):
                raise Unproved(f"{moment} at a random point")
            return rebuilt(self.k, letter, [replaced(arg, put) for arg in letter.args], letter.data)

        return replaced(value(self.k, moment, values), put)

    def of_symbol(self, symbol: Symbol, values: Values) -> Poly:
        if symbol.kind == "defined":
            return self.value(symbol.body, values)
        if symbol.size is not None:
            return sized(size_of(symbol, values))
        if symbol in values:
            bound: Poly = values[symbol]
            return bound
        for size in symbol.shape:
            self.k.need_at_least(size, 1)
        return letters.declared(symbol, tame=symbol not in self.k.heavy)

    def of_number(self, term: Term, values: Values) -> Poly:
        return constant(term.data)

    def of_pi(self, term: Term, values: Values) -> Poly:
        return made("pi", SCALAR).poly

    def of_zeros(self, term: Term, values: Values) -> Poly:
        for size in term.shape:
            self.size_condition(size, 1)
        return Poly(term.shape, {})

    def of_identity(self, term: Term, values: Values) -> Poly:
        self.size_condition(term.shape[0], 1)
        return identity(term.shape[0])

    def of_ones(self, term: Term, values: Values) -> Poly:
        self.size_condition(term.shape[0], 1)
        return letters.ones(term.shape[0])

    def reciprocal(self, term: Term, values: Values) -> Poly:
        """The inverse of a square term. A product of scalars is inverted factor by factor, to keep it factored."""
        poly, term = self.value(term, values), unwrapped(term)
        if term.op in ("mul", "div") and term.args[0].is_scalar and term.args[1].shape == term.shape:
            first, last = term.args
            other = self.reciprocal(last, values) if term.op == "mul" else self.value(last, values)
            return self.reciprocal(first, values) * other
        if term.op == "power" and term.is_scalar and (size := term.args[1].size) and (size.number or 0) > 0:
            return letters.power(self.reciprocal(term.args[0], values), size)
        self.condition("injective", poly)
        poly = self.k.tidy(poly)
        return arithmetic.worked_out("pinv", poly) or inverse(poly)

    def of_power(self, term: Term, values: Values) -> Poly:
        k, (base, exponent) = self.k, term.args
        raised = self.value(exponent, values)
        if raised.number is not None and raised.number.denominator == 1:
            times = int(raised.number)
            if times % 2 == 0 and unwrapped(base).op == "norm":
                base, times = squared_norm(unwrapped(base).args[0]), times // 2
            factor = self.value(base, values) if times >= 0 else self.reciprocal(base, values)
            if len(factor.terms) == 1 and not any(word for _, word in factor.terms):
                return factor ** abs(times)
            result = identity(factor.shape[0])
            for _ in range(abs(times)):
                result = k.tidy(arithmetic.product(result, factor))
            return result
        poly = self.value(base, values)
        if not poly.is_scalar:
            raise Unproved("a matrix to a power that is not a number")
        if exponent.size is not None:
            if not k.at_least(size_of(exponent, values)):
                k.need("injective", poly)
            return letters.power(poly, size_of(exponent, values))
        return self.real_power(poly, raised)

    def real_power(self, base: Poly, exponent: Poly) -> Poly:
        k, number = self.k, exponent.number
        # An exponent that may be whole lets the power exist at other bases too, so nothing is granted.
        condition = k.need if number is None else self.condition
        if k.ask("definite", base) or not k.ask("definite", exponent):
            condition("definite", base)
            return letters.exponential(k.tidy(exponent * k.tidy(letters.logarithm(base))))
        condition("semidefinite", base)
        if number is not None and number.denominator == 2:
            return letters.root(base) ** number.numerator
        return base * inverse(base) * letters.exponential(k.tidy(exponent * k.tidy(letters.logarithm(base))))

    def expectation(self, poly: Poly) -> Poly:
        if self.grant is not None and len(poly.terms) == 1 and not all(x.tame for x in poly.letters):
            core = Poly(poly.shape, dict.fromkeys(poly.terms, 1))
            if self.k.search.mean_of(core) is None:
                self.condition("mean", core, made("mean", core.shape, core).poly)
        return mean(self.k, poly)

    def position(self, subscript: Term, origin: int, length: Size, values: Values) -> Size:
        written = size_of(subscript, values)
        self.size_condition(written, origin)
        self.size_condition(length - written + origin, 1)
        aside(self.k.search.notice_subscript, written)
        return written - origin + 1

    def of_entry(self, term: Term, values: Values) -> Poly:
        poly = self.value(term.args[0], values)
        for (axis, origin), subscript in zip(term.data, term.args[1:], strict=True):
            length = poly.shape[axis]
            column = unit(length, self.position(subscript, origin, length, values))
            poly = poly * column if axis else column.T * poly
        return poly

    def of_delete(self, term: Term, values: Values) -> Poly:
        poly = self.value(term.args[0], values)
        length = poly.shape[0]
        self.size_condition(length, 2)
        return letters.others(length, self.position(term.args[1], term.data, length, values)).T * poly

    def of_block(self, term: Term, values: Values) -> Poly:
        height, width = term.shape
        parts, top = [], Size.of(0)
        for row in block_rows(term):
            left = Size.of(0)
            for cell in row:
                rows, columns = cell.shape
                poly = self.value(cell, values)
                parts.append(selector(height, top, rows) * poly * selector(width, left, columns).T)
                left += columns
            top += row[0].shape[0]
        return added(term.shape, parts)

    def general_term(self, term: Term, values: Values) -> tuple[Symbol, Poly]:
        body, index = term.args
        assert isinstance(index, Symbol)
        point = generic_point(index.count, points_of(values))
        return point, self.value(body, {**values, index: place(point) + size_of(index.low, {}) - 1})

    def of_stack(self, term: Term, values: Values) -> Poly:
        self.size_condition(term.shape[term.data], 1)
        point, poly = self.general_term(term, values)
        column = unit(point.count, place(point))
        return total(self.k, point, poly * column.T if term.data else column * poly)

    def of_product(self, term: Term, values: Values) -> Poly:
        self.k.need_at_least(term.args[1].count, 1)
        point, poly = self.general_term(term, values)
        if point not in poly.points:
            return letters.power(poly, point.count)
        self.k.need("definite", poly)
        return letters.exponential(self.k.tidy(total(self.k, point, self.k.tidy(letters.logarithm(poly)))))

    def of_sum(self, term: Term, values: Values) -> Poly:
        k, index = self.k, term.args[1]
        for size in term.shape:
            k.need_at_least(size, 1)
        if k.at_least(index.count, 1):
            return total(k, *self.general_term(term, values))
        if k.at_least(-index.count):
            return Poly(term.shape, {})
        # The range may be empty: add one value to it, and take that term away again.
        found = k._supposing(
            ("semidefinite", sized(index.count - 1)),
            lambda inner: _general_term(_Lowering(inner, self.grant), term, values),
        )
        poly, point = found.args
        for letter in sorted(poly.inside):
            k.need_at_least(letter.shape[0], 1)
            k.need_at_least(letter.shape[1], 1)
        longer = generic_point(index.count + 1, poly.points)
        shift, extra = (1, Size.of(0)) if size_of(index.low, {}) is not ONE else (0, longer.count)
        return total(k, longer, moved(k, poly, point, place(longer) - shift)) - moved(k, poly, point, extra)

    def slope(self, term: Term, variable: Symbol, values: Values) -> tuple[Term, Symbol, Values]:
        """The differential, its direction, and values that make that direction a new probe."""
        step = direction(variable)
        fixed = not (variable.random or any(isinstance(v, Poly) and v.random for v in values.values()))
        taken = [v for v in values.values() if isinstance(v, Poly)]
        values = {**values, step: probe(variable.shape, taken).poly}
        return differential(term, variable, step, through_moments=fixed), step, values

    def may_diverge(self, moment: Node) -> bool:
        has_function = any(node.op == "apply" and node.random for node in walk(moment, unfold=True))
        rough = any(arg.random or has_function for _, arg in rough_operands(moment))
        return rough or not moment.symbols.isdisjoint(self.k.heavy)

    def of_derivative(self, term: Term, values: Values) -> Poly:
        function, variable = term.args
        assert isinstance(variable, Symbol)
        self.value(function, values)
        self.value(variable, values)
        if any(map(self.may_diverge, moments_in(function))):
            # A moment that exists here must exist nearby too.
            anywhere = probe(variable.shape, [v for v in values.values() if isinstance(v, Poly)])
            value(self.k, function, {**values, variable: anywhere.poly})
        steps = []
        for _ in range(1 + (term.op == "hessian")):
            function, step, values = self.slope(function, variable, values)
            steps.append(values[step])
        # Nothing is granted here: a derivative may exist where our formula for it does not.
        poly = value(self.k, function, values)
        if term.op == "jacobian":
            poly, left, _ = closed(poly, steps)
            steps.insert(0, left)
        poly = self.in_the_open(poly, [step.letter for step in steps if step.letter])
        if term.op != "grad":
            return opened(poly, *steps)
        result = gradient(poly, steps[0].letter)
        require(steps[0].letter not in result.inside, "a differential must be linear")
        return result

    of_grad = of_hessian = of_jacobian = of_derivative

    def in_the_open(self, poly: Poly, probes: list[Letter]) -> Poly:
        def freed(term: Poly) -> Poly:
            hiding = sorted(x for x in term.letters if x.kind in BINDING and not x.inside.isdisjoint(probes))
            return reopened(self.k, term, hiding[0], self.k.tidy) if hiding else term

        for _ in range(4):
            if all(is_polynomial_in(poly, letter) for letter in probes):
                return poly
            poly = added(SCALAR, map(freed, poly.summands()))
        raise Unproved("a derivative that has no closed form")


@lemma
def _general_term(lowering: _Lowering, term: Term, values: Values) -> Claim:
    """The terms of a sum need to exist only if there are any."""
    point, poly = lowering.general_term(term, values)
    return "value", poly, point
