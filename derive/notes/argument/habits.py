"""The habits of correct notes that make a statement fail as it stands. Each gives the statement another role."""

from __future__ import annotations

from derive.check.scope import Scope
from derive.notes.argument.context import SIDE_BUDGET, Context, Slip, is_about_chance, mentioned
from derive.notes.argument.cues import Stance
from derive.notes.argument.rows import Row, Setting
from derive.notes.inference.calls import DENSITIES
from derive.notes.inference.claims import EQUALITIES, Claim
from derive.notes.inference.definitions import is_call, is_name
from derive.notes.inference.names import Names
from derive.notes.syntax.grammar import flat, is_transpose, stem
from derive.notes.syntax.operators import OPERATORS
from derive.notes.syntax.spellings import COMMAND_WORDS
from derive.terms.nodes import Symbol, Term, fitted, number, walk
from derive.terms.registry import MOMENTS
from derive.terms.statements import Eq, Statement
from derive.terms.substitute import substitute


def subject(claim: Claim) -> Symbol | None:
    """The symbol that stands alone on the left, or whose square or general entry does."""
    reading = claim.sides[0]
    if not reading or not is_name(claim.left):
        return None
    term = reading.terms[0]
    term = term.args[0] if term.op in ("power", "entry") else term
    return term if isinstance(term, Symbol) else None


def written(term: Term) -> set[Symbol]:
    return {node for node in walk(term) if isinstance(node, Symbol) and node.size is None}


def is_constant(term: Term) -> bool:
    return not mentioned(term)


def has_new_letter(claim: Claim) -> bool:
    unknown = claim.trouble.unknown if claim.trouble else None
    return unknown is not None and COMMAND_WORDS.isdisjoint((unknown, unknown.lower()))


def has_derivative(claim: Claim) -> bool:
    signs = (token for side in claim.clause.sides for token in side.tokens)
    return any(token.text in ("partial", "nabla") or (token.text == "d" and token.kind == "name") for token in signs)


def names_something_new(claim: Claim, names: Names) -> bool:
    """Whether one equation only gives a value to an unknown name, and so says nothing of the symbols in that value."""
    left = claim.left
    head = left.factors[0] if is_call(left) else left
    if claim.sign not in EQUALITIES or len(claim.clause.relations) > 1 or not is_name(head):
        return False
    letter = stem(head)
    if is_call(left):
        density = letter.text in DENSITIES and not (letter.upright and letter.text.islower())
        return not density and letter.text not in OPERATORS and not names.find(letter.text)
    known = any(names.find(key) for key in (flat(left), letter.text, letter.text.upper(), letter.text.capitalize()))
    return claim.sides[0] is None and not known and any(part.kind == "name" for part in claim.right.walk())


def adds_noise(claim: Claim, symbol: Symbol, names: Names) -> bool:
    """Whether a random symbol is said to be something plus an undeclared error, which any value of it is."""
    last = claim.right.args[-1] if claim.right.kind == "sum" else claim.right
    noise = stem(last).text in ("epsilon", "varepsilon") and not names.find(stem(last).text)
    return claim.sign in EQUALITIES and symbol.random and noise and last is not claim.right


def described(claim: Claim, names: Names) -> list[Symbol]:
    """The random symbol whose structure, law or moment it states."""
    left = claim.sides[0].terms[0] if claim.sides[0] else None
    found = [left.args[0] if left.op in MOMENTS else left] if left is not None else []
    named = names.find(stem(claim.left).text) if claim.sign in ("sim", "iid") else found
    return [
        each
        for each in named
        if isinstance(each, Symbol) and each.kind == "random" and not adds_noise(claim, each, names)
    ]


def constrains(claim: Claim, statement: Statement, context: Context) -> bool:
    """Whether it looks like a condition on something that the model leaves open, rather than an identity."""
    while statement.op in ("where", "forall"):
        statement = statement.args[statement.op == "forall"]
    if statement.op in ("dist", "iid", "conditional"):
        symbol = statement.args[0].args[0] if statement.args[0].op == "entry" else statement.args[0]
        return claim.head and getattr(symbol, "kind", "") == "random" and not context.has_law(statement)
    if len(statement.args) != 2 or not all(isinstance(side, Term) for side in statement.args):
        return all(symbol.kind != "defined" for symbol in walk(statement) if isinstance(symbol, Symbol))
    return _constrains_by_its_sides(claim, statement, context)


def _constrains_by_its_sides(claim: Claim, statement: Statement, context: Context) -> bool:
    left, right = statement.args
    undefined = any(symbol.kind != "defined" for symbol in written(left) | written(right))
    if not claim.head:
        return right.op in ("number", "zeros") and (has_derivative(claim) or undefined)
    symbol, lone = subject(claim), (written(left) - right.symbols) | (written(right) - left.symbols)
    if written(left) & written(right) and _has_one_stray_letter(statement, lone):
        return False
    if statement.op == "ne" or (symbol is not None and symbol.kind != "defined"):
        return True
    if not mentioned(statement):
        return context.can_hold((statement,))
    if is_constant(left) or is_constant(right):
        return undefined or symbol is not None or has_derivative(claim)
    return any(map(context.is_free, lone))


def _has_one_stray_letter(statement: Statement, lone: set[Symbol]) -> bool:
    """Whether it only says that a letter is 1, or 0, or the letter beside it, as `AB = BB` does. That is a slip."""
    left, right = statement.args
    if statement.op != "eq" or len(lone) != 1:
        return False
    (letter,) = lone
    values: list[Term] = [each for each in written(left) & written(right) if each.shape == letter.shape]
    values += [fitted(number(0), letter.shape), *[number(1)] * letter.is_scalar]
    mended = (substitute(statement, {letter: value}) for value in values)
    return any(not each.fault and Scope().proves(each, budget=SIDE_BUDGET) for each in mended)


def _symbols(statement: Statement) -> set[Symbol]:
    return {symbol for symbol in statement.symbols if symbol.size is None}


def is_drawn(claim: Claim, statement: Statement, setting: Setting, context: Context) -> bool:
    """Whether the words draw it from the equation to solve before it."""
    previous = setting.previous
    before = previous.claim.statement if previous and previous.solved and setting.stance.drawn else None
    same = before is not None and before.op == statement.op == "eq" and _symbols(before) == _symbols(statement)
    return same and claim.head and not is_another_equation(claim, statement, setting, context)


def rearranges(claim: Claim, statement: Statement, setting: Setting, context: Context) -> bool:
    """Whether it is the equation before it in another form, and so imposes nothing of its own."""
    if is_drawn(claim, statement, setting, context):
        return True
    above, stance, previous = setting.above, setting.stance, setting.previous
    apart = stance.imposed or stance.solving or setting.inline or getattr(subject(claim), "kind", "") == "random"
    if not above and previous and previous.solved and not apart:
        above = previous
    if not (claim.head and above) or (before := above.claim.statement) is None:
        return False
    if (stance.several and above.solved) or is_another_equation(claim, statement, setting, context):
        return False
    return before.op == statement.op == "eq" and (_symbols(before) == _symbols(statement) or bool(claim.clause.arrow))


def is_another_equation(claim: Claim, statement: Statement, setting: Setting, context: Context) -> bool:
    """Whether the equations to solve are still fewer than their unknowns."""
    previous = setting.previous
    if not (claim.head and previous and previous.solved and statement.op == "eq") or claim.clause.arrow:
        return False
    shape = statement.args[0].shape
    unknowns = [
        s for s in written(statement.args[0]) | written(statement.args[1]) if s.kind == "constant" and s.shape == shape
    ]
    return len(unknowns) > len(context.bearing(context.hypotheses, statement))


def follows_a_derivative(claim: Claim, statement: Statement, previous: Row | None) -> bool:
    """Whether it sets the derivative just found to zero, without saying so."""
    before = previous.claim.statement if previous and not previous.solved else None
    if before is None or not claim.head or statement.op != "eq" or before.op != "eq" or is_constant(before.args[1]):
        return False
    varied = {node.args[1] for node in walk(before, unfold=True) if node.op in ("grad", "jacobian")}
    zero = any(map(is_constant, statement.args))
    return bool(varied & statement.symbols) and (zero or not (has_derivative(claim) or is_call(claim.left)))


def repeats(claim: Claim, statement: Statement, slip: Slip) -> bool:
    """Whether it could come from the slip: it has one of the wrong terms, or is an equation in the same symbols."""
    alike = claim.head and statement.op == slip.statement.op and _symbols(statement) == _symbols(slip.statement)
    return alike or any(node in slip.forms for node in walk(statement) if node.args)


def tests_an_estimate(claim: Claim, statement: Statement, names: Names, context: Context) -> bool:
    """Whether an equation to solve has no unknown left, and so says that the estimates in it solve it."""
    if statement.op != "eq" or claim.doubt:
        return False
    keys = {flat(part) for side in (claim.left, claim.right) for part in side.walk() if is_name(part)}
    symbols = [(key, each) for key in sorted(keys) for each in names.find(key) if isinstance(each, Symbol)]
    solvable = [each for _, each in symbols if context.is_free(each) and each.shape == statement.args[0].shape]
    unknown = (
        each in statement.symbols and (names.find(f"hat:{key}") or names.find(f"hat:{key}^2") or each in solvable)
        for key, each in symbols
        if each.kind == "constant"
    )
    estimated = any(key.startswith("hat:") and each.kind == "defined" for key, each in symbols)
    return estimated and not any(unknown)


def said_in_words(claim: Claim, statement: Statement, stance: Stance, context: Context) -> str | None:
    """How the words may tell the reader something that the formula and the model do not."""
    if stance.reasoned and any(map(context.is_free, statement.symbols)):
        return "the words appeal to a property that the model does not state"
    if (
        stance.estimated
        and claim.head
        and statement.op == "eq"
        and statement.args[0].op in MOMENTS
        and statement.random
    ):
        return "it may be about an estimate of its left side"
    return None


def means_residuals(claim: Claim, statement: Statement, names: Names, context: Context) -> bool:
    """Whether it holds once the errors that it shows are taken for the residuals: at the estimates."""
    letters = {part.text for side in (claim.left, claim.right) for part in side.walk() if part.kind == "name"}
    if is_about_chance(statement) or not letters & {"epsilon", "varepsilon"}:
        return False
    errors = [each for each in names.find("epsilon") if isinstance(each, Symbol) and each.kind == "random"]
    at_estimates = _at_estimates(names)
    models = [each for each in context.firm.assumptions if each.op == "eq" and set(errors) & each.symbols]
    return bool(at_estimates and models) and context.follows([*models, *at_estimates], statement)


def _at_estimates(names: Names) -> list[Statement]:
    """β = β̂, for each parameter that has an estimate."""
    return [
        Eq(symbol, estimate)
        for symbol in names.declared
        if isinstance(symbol, Symbol) and symbol.kind == "constant"
        for estimate in names.find(f"hat:{symbol.name}")
        if isinstance(estimate, Symbol) and estimate.shape == symbol.shape
    ]


def is_reused(claim: Claim, statement: Statement, context: Context) -> bool:
    """Whether a name is set equal to something made of other symbols than its definition is."""
    if not claim.head or claim.sign not in EQUALITIES or not (subject(claim) or is_call(claim.left)):
        return False
    if (symbol := subject(claim)) is not None and symbol.kind != "defined":
        return False
    if statement.op != "eq":
        return symbol is not None
    first, second = (
        {s for s in context.reach(Eq(side, side), laws=False) if s.kind in ("constant", "random")}
        for side in statement.args
    )
    return first != second


def restates_a_law(statement: Statement, context: Context) -> bool:
    """Whether it gives a second law to a symbol that the model gives one directly."""
    if statement.op not in ("dist", "iid"):
        return False
    subjects = [each.args[0] for each in (statement, *context.firm.assumptions) if each.op in ("dist", "iid")]
    first, *others = (term.args[0] if term.op == "entry" else term for term in subjects)
    return first in others


def is_about_numbers(claim: Claim) -> bool:
    """Whether it has moments and no transpose, as E(XY) = E(X)E(Y) has."""
    parts = [*claim.left.walk(), *claim.right.walk()]
    transposed = any(part.kind == "sup" and is_transpose(part.args[1]) for part in parts)
    return not transposed and any(OPERATORS.get(part.text) in MOMENTS for part in parts)


def compares_values(statement: Statement) -> bool:
    """As n = 50 or r < p does, where the notes have only set those letters equal to numbers."""
    letters = [part for part in walk(statement, unfold=True) if isinstance(part, Symbol)]
    lone = all(side.op == "number" or isinstance(side, Symbol) for side in statement.args)
    return lone and bool(letters) and all(each.kind == "defined" for each in letters)


def is_special_value(statement: Statement) -> bool:
    """As β = 0 is."""
    return statement.op == "eq" and isinstance(statement.args[0], Symbol) and is_constant(statement.args[1])
