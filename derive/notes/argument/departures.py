"""Where the notes part from the model. What the model proves there is not what the page says, so it is not `proved`."""

from __future__ import annotations

from derive.notes.argument import cues
from derive.notes.argument.context import Context, Line, is_about_chance, mentioned
from derive.notes.inference.names import Names
from derive.subjects.moments.syntax import Var
from derive.terms.nodes import Symbol, size_term, walk
from derive.terms.operators import I, tr
from derive.terms.sizes import ONE
from derive.terms.statements import Eq, Statement


def hear(sentence: str, line: int, names: Names, context: Context) -> None:
    """Take note of a sentence that names no symbol."""
    symbols = [each for each in names.declared if isinstance(each, Symbol)]
    if cues.has_random_design(sentence):
        fixed = [each for each in symbols if each.kind == "constant"]
        designs = [each for each in fixed if ONE not in each.shape and each.shape[0] is not each.shape[1]]
        for symbol in designs + [each for each in fixed if each.name[0] in "xX"]:
            made_random(symbol, line, context)
    elif cues.has_fixed_design(sentence):
        context.random.clear()
    if cues.relaxes_the_errors(sentence):
        for symbol in (each for each in symbols if each.kind == "random" and _is_spherical(each, context)):
            context.relaxed.setdefault(
                symbol, f"the words before line {line} drop what the model assumes of the errors"
            )


def made_random(symbol: Symbol, line: int, context: Context) -> None:
    if symbol.kind == "constant":
        context.random.setdefault(symbol, f"line {line} makes {symbol} random, and in the model it is fixed")


def _is_spherical(symbol: Symbol, context: Context) -> bool:
    length = size_term(symbol.shape[0])
    return not symbol.is_scalar and context.is_evident(Eq(length * Var(symbol), tr(Var(symbol)) * I(length)))


def displaced_by(hypothesis: Statement, context: Context) -> frozenset[Symbol]:
    """The symbols of which it replaces what the model assumes, and does not just add to that."""
    symbols = frozenset(mentioned(hypothesis))
    if is_about_chance(hypothesis):
        described = {s for each in context.firm.assumptions if is_about_chance(each) for s in context.reach(each)}
        if not any(each.kind == "random" and each in described for each in symbols):
            return frozenset()
        symbols = frozenset(each for each in symbols if each.kind == "random")
        direct = len(hypothesis.args) > 1 and set(mentioned(hypothesis.args[0])) == symbols
        if direct and any(context.is_free(each) and not each.is_scalar for each in mentioned(hypothesis.args[1])):
            return symbols
    elif hypothesis.random:
        # An equation in the data is none about the model, unless it gives them another structure.
        restated = (each.args[0] for each in context.firm.assumptions if each.op == "eq" and each.random)
        return frozenset(each for each in symbols if each is hypothesis.args[0] and each in restated)
    return frozenset() if context.can_hold((hypothesis,)) else symbols or frozenset(hypothesis.symbols)


def objection(statement: Statement, context: Context) -> str | None:
    """Why a proof from the model would be none of what the page says here."""
    chance = is_about_chance(statement)
    departed = context.superseded or (chance and (context.random or context.relaxed))
    lines = [line for line in context.hypotheses if line.displaces]
    if not departed and not lines:
        return None
    written = [node for node in walk(statement, unfold=True) if isinstance(node, Symbol)]
    if cause := next(filter(None, map(context.superseded.get, written)), None):
        return cause
    reach = context.reach(statement)
    if chance and (cause := next((why for symbol, why in context.random.items() if symbol in reach), None)):
        return cause
    causes = [why for symbol, why in context.relaxed.items() if chance and symbol in reach]
    causes += [f"line {line.number} changes the model" for line in lines if line.displaces & reach]
    displaced = {*context.relaxed, *(symbol for line in lines for symbol in line.displaces)}
    kept = [each for each in context.firm.assumptions if not _is_displaced(each, displaced, lines, context)]
    return causes[0] if causes and not context.follows_alone(kept, statement) else None


def _is_displaced(assumption: Statement, displaced: set[Symbol], lines: list[Line], context: Context) -> bool:
    if is_about_chance(assumption):
        return bool(displaced & context.reach(assumption))
    structural = (line.displaces for line in lines if not is_about_chance(line.statement))
    return any(symbols & assumption.symbols for symbols in structural)
