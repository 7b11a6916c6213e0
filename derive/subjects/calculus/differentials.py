"""The differential of a written term, as a term. Where that exists, the term is differentiable."""

from collections.abc import Iterator
from functools import reduce
from operator import add

from derive.kernel.context import Unproved
from derive.kernel.facts import cite, identity_rule
from derive.subjects.powers.syntax import without_norm
from derive.terms.nodes import Function, Node, Symbol, Term, fitted, number, rough_arguments, unwrapped, walk
from derive.terms.operators import at
from derive.terms.registry import BY_LINEARITY, DERIVATIVES, JOINTLY, MOMENTS, OPERATORS, on_parts
from derive.terms.variables import plain_derivative


def direction(variable: Symbol) -> Symbol:
    return Symbol("h", "constant", variable.shape)


def moments_in(term: Term) -> list[Node]:
    return [node for node in walk(term, unfold=True) if node.op in MOMENTS]


def rough_operands(term: Node) -> Iterator[tuple[str, Term]]:
    """What is divided by, or otherwise not taken as a polynomial, anywhere in the term; each with its operator."""
    seen, waiting = set(), [term]
    while waiting:
        if (node := waiting.pop()) in seen:
            continue
        seen.add(node)
        yield from ((node.op, arg) for arg in rough_arguments(node))
        if isinstance(node, Symbol):
            waiting += [node.body] if node.kind == "defined" else []
        elif node.op == "power" and node.args[1].size and (node.args[1].size.number or 0) > 0:
            waiting.append(without_norm(node.args[0], node.args[1].size.number)[0])
        else:
            waiting += [*node.args, *([node.data.body] if node.op == "apply" else [])]


@identity_rule
def derivative_under_mean(moment: Term, variable: Symbol) -> bool:
    """A derivative passes under a mean if its variable meets what is random only in sums, products and exponentials."""
    bound = {node.data.parameter for node in walk(moment, unfold=True) if node.op == "apply"}
    return not any(
        op != "exp" and (arg.symbols & bound or (arg.random and variable in arg.symbols))
        for op, arg in rough_operands(moment)
    )


@identity_rule
def product_rule(parts: list[Term]) -> Term:
    """d(AB) = (dA)B + A(dB), and the same for any operator that is linear in each argument."""
    return reduce(add, parts)


class Differential:
    """The rate of change of any term, as the variable moves along `step`."""

    def __init__(self, variable: Symbol, step: Term, *, through_moments: bool) -> None:
        self.variable, self.step, self.through_moments = variable, step, through_moments
        self._found: dict[Term, Term] = {}

    def varies(self, term: Term) -> bool:
        return self.variable in term.symbols

    def __call__(self, term: Term) -> Term:
        term = unwrapped(term)
        if not self.varies(term):
            return fitted(number(0), term.shape)
        if term is self.variable:
            return self.step
        if term not in self._found:
            passes = term.op not in MOMENTS or (self.through_moments and derivative_under_mean(term, self.variable))
            if not passes or (found := self._by_declaration(term)) is None:
                raise Unproved(f"the derivative of {term}")
            self._found[term] = found
        return self._found[term]

    def _by_declaration(self, term: Term) -> Term | None:
        if term.op in DERIVATIVES and (plain := plain_derivative(term)) is not term:
            return self(plain)
        operator, args = OPERATORS[term.op], term.args
        if operator.derivative is not BY_LINEARITY:
            cite(f"derivative_of_{term.op}")
            found: Term | None = operator.derivative and on_parts(operator.derivative, term, self)
            return found
        if operator.linear is JOINTLY:
            return term.with_args(tuple(map(self, args)))
        # What an operator binds is a name, and no argument.
        if not operator.binds and any(self.varies(arg) for k, arg in enumerate(args) if k not in operator.linear):
            return None
        parts = [term.with_args((*args[:k], self(args[k]), *args[k + 1 :])) for k in operator.linear]
        return product_rule(parts) if len(parts) > 1 else parts[0]

    @identity_rule
    def chain_rule(self, function: Function, argument: Term) -> Term:
        """The differential of f(g) is that of f, at g and along dg."""
        body, parameter = function.body, function.parameter
        if argument.random and moments_in(body):
            raise Unproved(f"the derivative of {function(argument)}")
        total = fitted(number(0), body.shape) if parameter is self.variable else at(self(body), parameter, argument)
        if not self.varies(argument):
            return total
        inner = direction(parameter)
        along = Differential(parameter, inner, through_moments=self.through_moments)(body)
        return total + at(at(along, parameter, argument), inner, self(argument))
