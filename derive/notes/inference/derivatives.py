"""Derivatives as they are written: as a fraction or with ∇, at a point, in a square, and in either layout."""

from __future__ import annotations

from collections.abc import Iterator

from derive import manifest as op
from derive.notes.inference import calls
from derive.notes.inference.names import Mapping
from derive.notes.inference.reader import Reader
from derive.notes.syntax.grammar import Syntax, flat, is_transpose, product, scripts_on, stem
from derive.notes.syntax.tokens import Unread
from derive.terms.nodes import Symbol, Term, walk
from derive.terms.sizes import ONE
from derive.terms.variables import is_declared, is_part

Factors = tuple[Syntax, ...]


def read(reader: Reader, factors: Factors) -> tuple[list[Term], int] | None:
    """The derivative that starts here, and how many factors it takes up; None if there is none."""
    first = factors[0]
    if first.kind == "frac":
        above, below = first.args[0].factors, first.args[1].factors
        if not (_is_d(reader, above[0]) and _is_d(reader, below[0]) and len(below) > 1):
            return None
        variables = _variables(reader, below, _order(above[0]))
        if len(above) > 1:
            return _derivative(reader, above[1:], variables), 1
        return _derivative(reader, factors[1:], variables), len(factors)
    name = stem(first)
    if name.text == "nabla" and name.kind == "name":
        scripts = scripts_on(first)
        variable = scripts.get("sub") or _parameter(reader, factors[1:])
        return _derivative(reader, factors[1:], [variable] * (1 + (flat(scripts.get("sup", name)) == "2"))), len(
            factors
        )
    if name.text in ("partial", "d") and _is_d(reader, first):
        cut = next((at for at, factor in enumerate(factors) if factor.text == "/"), 0)
        if cut and len(factors) > cut + 2 and _is_d(reader, factors[cut + 1]):
            fraction = Syntax("frac", (product(factors[:cut]), product(factors[cut + 1 :])))
            return reader.read(fraction), len(factors)
        raise Unread("a differential on its own is not something that derive reads")
    return None


def _is_d(reader: Reader, factor: Syntax) -> bool:
    name = stem(factor)
    if name.kind != "name" or factor.kind == "sub":
        return False
    return name.text == "partial" or (name.text == "d" and (name.upright or not reader.names.find_ahead("d")))


def _order(d: Syntax) -> int:
    if d.kind == "sup" and flat(d.args[1]) != "2":
        raise Unread("only first and second derivatives are read")
    return 2 if d.kind == "sup" else 1


def _variables(reader: Reader, below: Factors, order: int) -> list[Syntax]:
    written = [factor for factor in below if not _is_d(reader, factor)]
    if order == 2 and len(written) == 1:
        square = written[0]
        written = [square.args[0] if square.kind == "sup" and flat(square.args[1]) == "2" else square] * 2
    if len(written) != order:
        raise Unread("it is not clear what the derivative is taken in")
    bare = (part.args[0] if part.kind == "sup" and is_transpose(part.args[1]) else part for part in written)
    return [part.args[0] if part.kind == "group" else part for part in bare]


def _parameter(reader: Reader, factors: Factors) -> Syntax:
    """What a ∇ with no subscript differentiates in: the parameter of the function after it."""
    function = calls.function_named(reader, factors[0], 1) if factors else None
    parameter = function.parameters[0] if isinstance(function, Mapping) else function and function.parameter
    if not isinstance(parameter, Symbol):
        raise Unread("∇ does not say what it differentiates in")
    reader.bound["#variable"] = parameter
    return Syntax("name", text="#variable")


def _derivative(reader: Reader, factors: Factors, written: list[Syntax]) -> list[Term]:
    if not factors or factors[0].kind == "sign":
        raise Unread("a derivative lacks its function")
    variables = [reader.read(variable)[0] for variable in written]
    found = _in_parts(reader, factors, variables)
    try:
        return reader.best([*found, *_as_functions(reader, factors, written, variables)])
    except Unread:
        if not found:
            raise
        return found


def _in_parts(reader: Reader, factors: Factors, variables: list[Term]) -> list[Term]:
    """In an entry, a member or a defined name, as the language has it."""
    if len(variables) > 1 or is_declared(part := variables[0]) or not is_part(part):
        return []
    columns = (term if term.shape[1] is ONE else term.T for term in reader.read(product(factors)))
    found = [op.grad(term, part) if term.is_scalar else op.jacobian(term, part) for term in columns]
    return [term for each in found if not each.fault for term in (each, each.T)[: 2 - each.is_scalar]]


def _as_functions(reader: Reader, factors: Factors, written: list[Syntax], variables: list[Term]) -> list[Term]:
    points: dict[Term, Term] = {}
    outer, reader.bound = reader.bound, dict(reader.bound)
    try:
        for at, variable in enumerate(variables):
            if isinstance(variable, Symbol) and variable.kind == "defined":
                # In a name such as β̂: vary it freely, then give it its value.
                free = next((new for new, old in points.items() if old is variable), None)
                variables[at] = free or Symbol(variable.name, "constant", variable.shape, home=variable.home)
                reader.bound[flat(written[at])] = variables[at]
                points[variables[at]] = variable
                reader.suspect(f"{variable} is a definition, and is differentiated in")
        functions = _functions(reader, factors, variables, points)
    finally:
        reader.bound = outer
    functions = _in_each(reader, functions, variables)
    for variable, value in points.items():
        functions = [calls.put(term, variable, value) for term in functions]
    return functions


def _in_each(reader: Reader, functions: list[Term], variables: list[Term]) -> list[Term]:
    """Twice in one column is the Hessian."""
    for variable in variables:
        functions = reader.best(term for function in functions for term in _once(reader, function, variable))
    if len(variables) == 2 and variables[0] is variables[1] and isinstance(variables[0], Symbol):
        hessians = (op.hessian(node.args[0].args[0], variables[0]) for node in functions if node.op == "jacobian")
        return reader.best(hessians) or functions
    return functions


def _functions(reader: Reader, factors: Factors, variables: list[Term], points: dict[Term, Term]) -> list[Term]:
    """What is differentiated. In `d f(b)/dβ`, that is `f(β)`, and `points` learns that β is then to be b."""
    written = calls.arguments(factors[1]) if len(factors) == 2 and factors[1].kind == "group" else ()
    function = calls.function_named(reader, factors[0], len(written) or 1) if len(factors) <= 2 else None
    if function is None and len(factors) == 1:
        function = calls.function_named(reader, factors[0], 2)
    if function is None or (len(factors) == 2 and not written):
        return reader.read(product(factors))
    parameters = calls.parameters_of(function)
    places = list(written) or [Syntax("blank")] * len(parameters)
    for at, parameter in enumerate(parameters):
        value = reader.read(places[at])[0] if written else parameter
        if not written or (parameter in variables and not any(v.symbols <= value.symbols for v in variables)):
            places[at] = Syntax("name", text=f"#place{at}")
            reader.bound[places[at].text], points[parameter] = parameter, value
    return calls.apply(reader, function, tuple(places))


def _once(reader: Reader, function: Term, variable: Term) -> Iterator[Term]:
    if function.fault:
        yield function
        return
    root = calls.positive_root(variable)
    whole = variable.args[0] if variable.op == "entry" and function.is_scalar else root or variable
    if not isinstance(whole, Symbol) or whole.kind not in ("constant", "random"):
        raise Unread(f"a derivative in {variable} is not something that derive reads")
    _check_dependence(reader, function, whole)
    if function.shape[1] is not ONE and function.shape[0] is ONE:
        function = function.T
    if function.shape[1] is not ONE or (not function.is_scalar and whole.shape[1] is not ONE):
        raise Unread("the derivative of a matrix is not something that derive reads")
    derivative = op.grad(function, whole) if function.is_scalar else op.jacobian(function, whole)
    if root:
        derivative = derivative / (2 * root)
    elif whole is not variable:
        derivative = variable.with_args((derivative, *variable.args[1:]))
    yield derivative
    if not derivative.is_scalar:
        yield derivative.T


def _check_dependence(reader: Reader, function: Term, variable: Symbol) -> None:
    """The writer may have had other things in mind to hold fixed, or to vary, than the model has."""
    inside = [node for node in walk(function, unfold=True) if isinstance(node, Symbol)]
    if variable not in function.symbols:
        reader.suspect(f"{function} does not depend on {variable} in the model")
    elif any(node.kind == "defined" and variable in node.symbols for node in inside):
        reader.suspect(f"a definition depends on {variable}, and may have been held fixed")
    elif sum(node.kind == "random" for node in inside) > 1:
        reader.suspect(f"several random symbols are held fixed, and one may depend on {variable}")
    elif variable.shape[1] is not ONE:
        reader.suspect(f"the entries of {variable} may not be meant to vary freely")
