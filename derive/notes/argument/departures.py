"""Where the notes part from the model. What the model proves there is not what the page says, so it is not `proved`."""

from __future__ import annotations

from collections.abc import Container, Mapping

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
        symbols = frozenset(each for each in symbols if each.kind == "random")
        if not _has_assumed_moments(symbols, context):
            return frozenset()
        if _is_given_free_parameters(symbols, hypothesis, context):
            return symbols
    elif hypothesis.random:
        # An equation in the data is none about the model, unless it gives them another structure.
        restated = (each.args[0] for each in context.firm.assumptions if each.op == "eq" and each.random)
        return frozenset(each for each in symbols if each is hypothesis.args[0] and each in restated)
    return frozenset() if context.can_hold((hypothesis,)) else symbols or frozenset(hypothesis.symbols)


def _has_assumed_moments(symbols: frozenset[Symbol], context: Context) -> bool:
    """Whether the model says anything of the law of any of them."""
    return any(symbols & context.reach(each) for each in context.firm.assumptions if is_about_chance(each))


def _is_given_free_parameters(symbols: frozenset[Symbol], hypothesis: Statement, context: Context) -> bool:
    """As in Var(ε) = Ω, with a matrix of which the model says nothing."""
    direct = len(hypothesis.args) > 1 and set(mentioned(hypothesis.args[0])) == symbols
    return direct and any(context.is_free(each) and not each.is_scalar for each in mentioned(hypothesis.args[1]))


def objection(statement: Statement, context: Context, refuted: bool) -> str | None:
    """Why a proof from the model, or a counterexample, would be none of what the page says here."""
    chance = is_about_chance(statement)
    departed = context.superseded or (chance and (context.random or context.relaxed))
    lines = [line for line in context.hypotheses if line.displaces]
    if refuted and not chance:  # the counterexample meets the equations in the data, and laws do not bear on it
        lines = [line for line in lines if not (line.statement.random or is_about_chance(line.statement))]
    if not departed and not lines:
        return None
    written = [node for node in walk(statement, unfold=True) if isinstance(node, Symbol)]
    if cause := next(filter(None, map(context.superseded.get, written)), None):
        return cause
    reach = context.reach(statement)
    if chance and (causes := _causes(context.random, reach)):
        return causes[0]
    causes = _causes(context.relaxed, reach) if chance else []
    causes += [f"line {line.number} changes the model" for line in lines if line.displaces & reach]
    return causes[0] if causes and not context.follows_alone(_kept(lines, context), statement) else None


def _kept(lines: list[Line], context: Context) -> list[Statement]:
    """The model's assumptions that the notes have left standing."""
    displaced = {*context.relaxed, *(symbol for line in lines for symbol in line.displaces)}
    return [each for each in context.firm.assumptions if not _is_displaced(each, displaced, lines, context)]


def _causes(by_symbol: Mapping[Symbol, str], reach: Container[Symbol]) -> list[str]:
    return [cause for symbol, cause in by_symbol.items() if symbol in reach]


def _is_displaced(assumption: Statement, displaced: set[Symbol], lines: list[Line], context: Context) -> bool:
    if is_about_chance(assumption):
        return bool(displaced & context.reach(assumption))
    structural = (line.displaces for line in lines if not is_about_chance(line.statement))
    return any(symbols & assumption.symbols for symbols in structural)
