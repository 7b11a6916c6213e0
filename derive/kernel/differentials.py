"""The differential of a written term, as a term. Where that exists, the term is differentiable."""

from collections.abc import Iterator
from functools import cache

from derive.kernel.context import Unproved
from derive.subjects.moments.syntax import Cov
from derive.subjects.powers.syntax import log
from derive.subjects.sums.syntax import Sum
from derive.terms.nodes import Node, Symbol, Term, fitted, number, unwrapped, walk
from derive.terms.operators import at, inv, tr
from derive.terms.registry import MOMENTS

_LINEAR = frozenset({"neg", "transpose", "tr", "vec", "diag", "bracket", "entry", "delete", "sum", "stack", "mean"})
_ROUGH = frozenset({"div", "inv", "pinv", "rank", "log", "exp", "sqrt", "norm", "product", "power"})
DERIVATIVES = frozenset({"grad", "hessian", "jacobian"})
MAX_MATRIX_POWER = 30


def direction(variable: Symbol) -> Symbol:
    return Symbol("h", "constant", variable.shape)


def squared_norm(term: Term) -> Term:
    return tr(term.T * term)


def moments_in(term: Term) -> list[Node]:
    return [node for node in walk(term, unfold=True) if node.op in MOMENTS]


def rough_operands(term: Node) -> Iterator[tuple[str, Term]]:
    """What is divided by, or otherwise not taken as a polynomial, anywhere in the term; each with its operator."""
    seen, waiting = set(), [term]
    while waiting:
        if (node := waiting.pop()) in seen:
            continue
        seen.add(node)
        args = node.args
        if node.op == "power" and args[1].size is not None and args[1].size.at_least(0):
            base, times = unwrapped(args[0]), args[1].size.number
            args = base.args if base.op == "norm" and times and times % 2 == 0 else args
        elif node.op in _ROUGH:
            yield from ((node.op, arg) for arg in args[node.op == "div" :])
        elif isinstance(node, Symbol) and node.kind == "defined":
            args = (node.body,)
        waiting += [*args, *([node.data.body] if node.op == "apply" else [])]


def _is_smooth_beneath(moment: Term, variable: Symbol) -> bool:
    """Whether the variable meets what is random only in sums, products and exponentials."""
    bound = {node.data.parameter for node in walk(moment, unfold=True) if node.op == "apply"}
    return not any(
        op != "exp" and (arg.symbols & bound or (arg.random and variable in arg.symbols))
        for op, arg in rough_operands(moment)
    )


def differential(whole: Term, variable: Symbol, step: Term, *, through_moments: bool) -> Term:
    """The rate of change of the term, as the variable moves along `step`."""

    @cache
    def d(term: Term) -> Term:
        term = unwrapped(term)
        if variable not in term.symbols:
            return fitted(number(0), term.shape)
        if term is variable:
            return step
        op, first, last = term.op, term.args[0], term.args[-1]
        if op in MOMENTS and not (through_moments and _is_smooth_beneath(term, variable)):
            raise Unproved(f"the derivative of {term}")
        if op in _LINEAR or op in DERIVATIVES:
            return term.with_args((d(first), *term.args[1:]))
        match op:
            case "add" | "sub" | "block":
                return term.with_args(tuple(map(d, term.args)))
            case "mul" | "kron":
                return Term(op, (d(first), last)) + Term(op, (first, d(last)))
            case "var" | "cov":
                return Cov(d(first), last) + Cov(first, d(last))
            case "div":
                return (d(first) - term * d(last)) / last
            case "inv":
                return -(term * d(first) * term)
            case "det":
                return term * tr(inv(first) * d(first))
            case "log":
                return relative(first)
            case "exp":
                return term * d(first)
            case "sqrt" if term.is_scalar:
                return d(first) / (2 * term)
            case "norm":
                return tr(first.T * d(first)) / term
            case "product":
                return term * relative(term)
            case "power":
                return of_power(term, first, last)
            case "apply":
                return of_application(term, first)
        raise Unproved(f"the derivative of {term}")

    def relative(term: Term) -> Term:
        """The differential of a scalar over the scalar."""
        term = unwrapped(term)
        if variable in term.symbols and term.args and term.args[0].is_scalar:
            match term.op:
                case "mul" | "div":
                    return Term("add" if term.op == "mul" else "sub", tuple(map(relative, term.args)))
                case "exp":
                    return d(term.args[0])
                case "product":
                    return Sum(relative(term.args[0]), term.args[1])
        return d(term) / term if variable in term.symbols else number(0)

    def of_power(term: Term, base: Term, exponent: Term) -> Term:
        whole_number = None if exponent.size is None else exponent.size.number
        if whole_number == 0:
            return 0 * d(base)
        if whole_number and whole_number % 2 == 0 and unwrapped(base).op == "norm":
            return d(squared_norm(unwrapped(base).args[0]) ** (whole_number // 2))
        if base.is_scalar:
            # At 0 a power that is not whole has only one side.
            lower = term / base if exponent.size is None else base ** (exponent - 1)
            along_base = exponent * lower * d(base)
            return along_base + term * log(base) * d(exponent) if variable in exponent.symbols else along_base
        if whole_number is None or abs(whole_number) > MAX_MATRIX_POWER:
            raise Unproved(f"the derivative of {term}")
        return d(inv(base) ** -whole_number) if whole_number < 0 else d(base * base ** (whole_number - 1))

    def of_application(term: Term, argument: Term) -> Term:
        body, parameter = term.data.body, term.data.parameter
        if argument.random and moments_in(body):
            raise Unproved(f"the derivative of {term}")
        total = fitted(number(0), term.shape) if parameter is variable else at(d(body), parameter, argument)
        if variable not in argument.symbols:
            return total
        inner = direction(parameter)
        along = differential(body, parameter, inner, through_moments=through_moments)
        return total + at(at(along, parameter, argument), inner, d(argument))

    return d(whole)
