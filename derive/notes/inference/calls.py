"""Operators and functions with their arguments: `E[...]`, `tr A`, `RSS(b)`, a normal density."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from itertools import product as combinations

from derive import manifest as op
from derive.notes.inference import matrices
from derive.notes.inference.arities import takes
from derive.notes.inference.names import Mapping, shown
from derive.notes.inference.reader import Reader
from derive.notes.inference.scripts import scripted
from derive.notes.syntax.grammar import Syntax, flat, product, stem
from derive.notes.syntax.operators import LAWS, OPERATORS
from derive.notes.syntax.tokens import Unread
from derive.subjects.functions.syntax import OF_SCALARS
from derive.terms.functions import Multivariate
from derive.terms.lexicon import doubt_of
from derive.terms.nodes import Function, Symbol, Term, fitted, size_term
from derive.terms.operators import applied
from derive.terms.sizes import ONE

Options = list[tuple[list[Term], int]]  # readings, and how many factors they take up

_MOMENTS = ("mean", "var", "cov", "corr")
_ARGUMENTS = ("group", "matrix")
HAS_DENSITY = "it has a density"
DENSITIES = ("p", "f", "q", "P", "Pr", "bb:P", "pi", "g", "h", "F", "L", "cal:L")


def put(term: Term, variable: Term, value: Term) -> Term:
    """The term at a value of a declared symbol, or of the square of a positive one."""
    if value is variable:
        return term
    if root := positive_root(variable):
        return op.at(term, root, op.sqrt(value))
    return op.at(term, variable, value)


def positive_root(term: Term) -> Symbol | None:
    root = term.args[0] if term.op == "power" and term.args[1].data == 2 else None
    return root if isinstance(root, Symbol) and root.positive else None


def parameters_of(function: Function | Mapping) -> tuple[Term, ...]:
    return function.parameters if isinstance(function, Multivariate | Mapping) else (function.parameter,)


def function_named(reader: Reader, head: Syntax, count: int) -> Function | Mapping | None:
    if stem(head).kind != "name":
        return None
    key = flat(head)
    declared = next((each for each in reader.names.find(key) if isinstance(each, Function)), None)
    if declared and count == len(parameters_of(declared)):
        return declared
    return next((each for each in reader.names.find_ahead(f"{key}({count})") if isinstance(each, Mapping)), None)


def arguments(group: Syntax) -> tuple[Syntax, ...]:
    inner = group.args[0]
    return tuple(item for part in (inner.args if inner.kind == "given" else (inner,)) for item in part.items)


def read(reader: Reader, factors: tuple[Syntax, ...]) -> Options:
    """The readings of a name with what follows it; none if it is only a factor."""
    head, following = factors[:2]
    name, core = stem(head), stem(following)
    if name.kind != "name":
        return []
    labelled = core.kind == "group" and all(stem(each).kind == "name" for each in arguments(core))
    if labelled and (whole := reader.known(flat(head) + flat(core), ahead=True)):
        return [(scripted(reader, whole, following), 2)]
    if options := _entrywise(reader, head, following):
        return options
    if operator := _surely_operator(reader, head):
        return _operator(reader, operator, head, factors[1:])
    if core.kind != "group":
        return []
    written = arguments(core)
    if LAWS.get(name.text) == "normal" and len(written) == 3:
        return [(scripted(reader, _density(reader, written), following), 2)]
    listed = len(written) > 1 and not any(part.kind == "dots" for part in written)
    return _moment_or_factor(reader, factors, listed) or _function_or_factor(reader, head, following, listed)


def _surely_operator(reader: Reader, head: Syntax) -> str | None:
    """The operator of this name, unless the model has it as a symbol, or it is a letter that may be one."""
    name = stem(head)
    operator = OPERATORS.get(name.text)
    if operator and (name.upright or len(name.text) > 1) and not _symbols(reader, flat(head)):
        return operator
    is_mean = operator == "mean" and not _symbols(reader, name.text, ahead=True) and not _symbols(reader, flat(head))
    return operator if is_mean else None


def _moment_or_factor(reader: Reader, factors: tuple[Syntax, ...], listed: bool) -> Options:
    head = factors[0]
    operator, key = OPERATORS.get(stem(head).text), flat(head)
    if key != "Sigma" and not (operator and head.kind == "name" and not head.bold):
        return []
    if not (moments := _moment_too(reader, operator or "cov", head, factors[1:])):
        return []
    symbols = _symbols(reader, key, ahead=True)
    # Upright is the operator and italic the symbol, but few writers keep to that.
    if listed or not symbols or (head.upright and operator is not None):
        return moments
    factor = [(reader.read(head), 1)]
    return factor if key == "V" else moments + factor


def _function_or_factor(reader: Reader, head: Syntax, following: Syntax, listed: bool) -> Options:
    key, core = flat(head), stem(following)
    symbols, written, may_be_density = _symbols(reader, key), arguments(core), stem(head).text in DENSITIES
    if (not symbols or listed or may_be_density) and (function := function_named(reader, head, len(written))):
        return [(scripted(reader, apply(reader, function, written), following), 2)]
    density = may_be_density and (not symbols or symbols[0].kind == "size")
    lone = core is following and core.text == "(" and stem(written[0]).kind == "name" and written[0].kind != "sup"
    if listed or core.args[0].kind == "given" or (density and lone):
        raise Unread(f"{shown(key)} is not a function that derive knows")
    if lone:
        reader.suspect(f"{shown(key)} may be a function here, rather than a factor")
    return []


def _symbols(reader: Reader, key: str, ahead: bool = False) -> list[Symbol]:
    found = reader.names.find_ahead(key) if ahead else reader.names.find(key)
    return [each for each in (reader.bound.get(key), *found) if isinstance(each, Symbol)]


def _moment_too(reader: Reader, operator: str, head: Syntax, rest: tuple[Syntax, ...]) -> Options:
    """`Σ(X)` and `E(X)` are moments where X is random, even if the letter is declared too."""
    doubt = reader.doubt
    try:
        options = _operator(reader, operator, head, rest)
    except Unread:
        options = []
    if options and any(term.random for item in arguments(stem(rest[0])) for term in reader.read(item)):
        return options
    reader.doubt = doubt
    return []


def apply(reader: Reader, function: Function | Mapping, written: tuple[Syntax, ...]) -> list[Term]:
    if isinstance(function, Multivariate):
        return reader.best(function(*values) for values in combinations(*map(reader.read, written)))
    if isinstance(function, Function):
        of_numbers = function.parameter.is_scalar and function.body.is_scalar
        return reader.each(
            written[0],
            lambda term: op.entrywise(function, term) if of_numbers and not term.is_scalar else function(term),
        )
    reader.suspect(function.doubt)
    terms = []
    for values in combinations(*map(reader.read, written)):
        term = function.body
        changed = [(old, new) for old, new in zip(function.parameters, values, strict=True) if old is not new]
        varying = {symbol for old, _ in changed for symbol in old.symbols if symbol.kind != "size"}
        for old, new in changed:
            if (varying - old.symbols) & new.symbols:
                raise Unread("the arguments of this function are exchanged or mixed")
            term = put(term, old, new)
        terms.append(term)
    return reader.best(terms)


def _operator(reader: Reader, operator: str, head: Syntax, rest: tuple[Syntax, ...]) -> Options:
    if head.kind != "name":
        script = head.args[1]
        if head.kind == "sup" and head.args[0].kind == "name":
            inner = _operator(reader, operator, head.args[0], rest)
            return [(scripted(reader, terms, head), taken) for terms, taken in inner]
        if not (operator == "log" and flat(script) == "e"):
            raise Unread(f"{stem(head).text} with a subscript is not something that derive reads")
    kind = stem(rest[0]).kind
    if kind == "sign":
        raise Unread(f"{stem(head).text} lacks its argument")
    return (_with_brackets if kind in _ARGUMENTS else _without_brackets)(reader, operator, rest)


def _without_brackets(reader: Reader, operator: str, rest: tuple[Syntax, ...]) -> Options:
    """It may take the next factor, or all up to the next sign or operator."""
    stops = (at for at, factor in enumerate(rest) if at and (factor.kind == "sign" or stem(factor).text in OPERATORS))
    reach = next(stops, len(rest))
    reaches = dict.fromkeys((reach, reach if rest[0].kind == "big" else 1))
    return [(_applied(reader, operator, product(rest[:taken])), taken + 1) for taken in reaches]


def _with_brackets(reader: Reader, operator: str, rest: tuple[Syntax, ...]) -> Options:
    first, core = rest[0], stem(rest[0])
    terms = []
    if core is not first and (core.kind == "matrix" or len(arguments(core)) == 1):
        # E(X - m)^2 is the mean of the square to some writers; E[X]^2 and tr(A)' are not.
        with suppress(Unread):
            terms = _applied(reader, operator, first) if stem(core.args[0]).kind != "name" or operator == "log" else []
    terms = reader.best([*scripted(reader, _applied(reader, operator, core), first), *terms])
    options = [(terms, 2)]
    # In E(X - m)(X - m)' the first brackets are not those of the operator.
    loose = terms[0].fault or (operator == "mean" and core.args[0].kind == "sum" and core.text == "(")
    if loose and len(rest) > 1 and stem(rest[1]).kind == "group":
        with suppress(Unread):
            options.append((_applied(reader, operator, product(rest[:2])), 3))
    return options


def _applied(reader: Reader, operator: str, argument: Syntax) -> list[Term]:
    inner = argument.args[0] if argument.kind == "group" else argument
    given: list[Term] = []
    if inner.kind == "given":
        inner, given = inner.args[0], _random_conditions(reader, operator, inner.args[1])
    if operator == "diag" and inner.kind == "list":
        return _diagonal_of_list(reader, inner)
    options = list(map(reader.read, inner.items))
    if not (len(options) == 2 if operator == "corr" else takes(operator, len(options))):
        raise Unread("an operator has the wrong number of arguments")
    if terms := [term for option in options for term in option if not term.fault]:
        _note_doubts(reader, operator, options, terms)
        if operator == "diag":
            options = _as_columns(terms) or options
    reader.suspect(doubt_of(operator))
    build = _correlation if operator == "corr" else partial(_at_each_entry, operator)
    if given:
        build = partial({"mean": op.E, "var": op.Var, "cov": op.Cov}[operator], given=given)
    return reader.best(build(*values) for values in combinations(*options))


def _random_conditions(reader: Reader, operator: str, condition: Syntax) -> list[Term]:
    """To be given what is fixed is to be given nothing."""
    terms = [reader.read(item)[0] for item in condition.items]
    if operator not in ("mean", "var", "cov"):
        raise Unread("only a mean, a variance or a covariance is read with a condition")
    if any(ONE in term.shape and not term.random for term in terms):
        reader.suspect("a conditional moment may be about one observation")
    return terms if any(term.random for term in terms) else []


def _at_each_entry(operator: str, *terms: Term) -> Term:
    """Of a square matrix, a function may be meant as a whole."""
    rows, columns = terms[0].shape
    return (
        op.entrywise(OF_SCALARS[operator], *terms)
        if operator in OF_SCALARS and rows is not columns
        else applied(operator, *terms)
    )


def _entrywise(reader: Reader, head: Syntax, following: Syntax) -> Options:
    """σ(s), where σ is no symbol; tanh of a column; and any function at each entry, marked with a small circle."""
    marked = head.kind == "sup" and head.args[1].text == r"\circ"
    key, group = flat(head.args[0] if marked else head), stem(following)
    logistic = key == "sigmoid" or (
        key == "sigma" and not reader.names.find_ahead(key) and not reader.names.find_ahead("sigma(1)")
    )
    if group.kind != "group" or not (marked or logistic or (key == "tanh" and _is_oblong(reader.read(group)[0]))):
        return []
    named = op.tanh if key == "tanh" else OF_SCALARS.get(OPERATORS.get(key, ""))
    function = op.sigmoid if logistic else named or function_named(reader, head.args[0], 1)
    if function is None or isinstance(function, Mapping):
        return []
    terms = reader.each(group, lambda term: function(term) if term.is_scalar else op.entrywise(function, term))
    return [(scripted(reader, terms, following), 2)]


def _is_oblong(term: Term) -> bool:
    return term.shape[0] is not term.shape[1]


def _diagonal_of_list(reader: Reader, entries: Syntax) -> list[Term]:
    columns = reader.read(matrices.column_of(entries.args))
    if columns[0].fault or any(not cell.is_scalar for cell in columns[0].args if cell.op == "symbol"):
        raise Unread("diag of blocks is not something that derive reads")
    return reader.best(map(op.diag, columns))


def _as_columns(terms: list[Term]) -> list[list[Term]]:
    """The argument of diag, if it was written as a row."""
    if any(term.shape[1] is ONE for term in terms):
        return []
    if all(ONE not in term.shape for term in terms):
        raise Unread("diag of a matrix is not something that derive reads")
    return [[term.T for term in terms]]


def _note_doubts(reader: Reader, operator: str, options: list[list[Term]], fitting: list[Term]) -> None:
    if operator in _MOMENTS:
        if fixed := [term for term in fitting if not term.random]:
            reader.suspect(f"{fixed[0]} is not random in the model, so this may be a sample moment")
        if operator != "mean" and any(option[0].shape[1] is not ONE for option in options):
            reader.suspect("the variance of a row or a matrix has no one meaning")
    if operator in ("log", "exp") and not any(term.is_scalar for term in fitting):
        reader.suspect(f"{operator} of a vector or matrix has no one meaning")


def _correlation(*pair: Term) -> Term:
    if not all(term.is_scalar for term in pair):
        raise Unread("only the correlation of two numbers is read")
    return op.Cov(*pair) / (op.sqrt(op.Var(pair[0])) * op.sqrt(op.Var(pair[1])))


def _density(reader: Reader, written: tuple[Syntax, ...]) -> list[Term]:
    reader.suspect(HAS_DENSITY)
    terms = []
    for point, mean, variance in combinations(*map(reader.read, written)):
        gap = point - fitted(mean, point.shape)
        scale = op.sqrt((2 * op.pi) ** size_term(point.shape[0]) * op.det(variance))
        terms.append(1 / scale * op.exp(-(gap.T * op.inv(variance) * gap) / 2))
    return reader.best(terms)
