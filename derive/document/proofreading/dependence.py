"""Names that only seem to vary with something, as yi and g(u) do. They mislead in a formula where that thing varies."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import groupby, pairwise

from derive.document.proofreading.lookalikes import own_latex
from derive.document.proofreading.spelt_terms import Named
from derive.terms.errors import UsageError
from derive.terms.looks import Look, every_sign, look, outline
from derive.terms.nodes import Node, Symbol, walk
from derive.terms.registry import DERIVATIVES, MOMENTS

_INCREMENTS = ("d", "Δ", "δ")  # Δt is one step of t, the same at every t
# As in yi, yim1, w_iminus1 and w_noti.
_SHIFT = r"(?:(?:minus|plus|[mp](?=\d))\d*|prev|next|\d+)?"
_IN_NAME = re.compile(rf"[A-Za-z]([a-z]){_SHIFT}")
_IN_SCRIPT = re.compile(rf"(?:minus|not|prev|next)?([a-z]){_SHIFT}")


def seems_to_vary(subject: Named) -> bool:
    return isinstance(subject, Symbol) and any(_suggested(own_latex(subject)))


def need_no_false_dependence(formula: Node, names: Collection[Named]) -> None:
    """`names` are those that seem to vary."""
    nodes = list(walk(formula, unfold=True))
    indices = [node for node in nodes if isinstance(node, Symbol) and node.kind == "index"]
    for name in (node for node in nodes if isinstance(node, Symbol) and node in names):
        positions, arguments = _suggested(own_latex(name))
        seeming = [index for index in indices if _outline(index) in positions]
        if arguments and name.kind != "defined":
            seeming += [each for node in nodes for each in _varied(node, name) if _outline(each) in arguments]
        for variable in seeming:
            if variable not in name.symbols:
                raise UsageError(
                    f"{name.name} would print as {own_latex(name)}, which reads as varying with {variable}, and it "
                    f"does not: spell it another way, or define it in terms of {variable}"
                )


def _varied(node: Node, name: Symbol) -> Iterator[Symbol]:
    """The symbols that this operation lets vary while it holds the name fixed."""
    if node.op == "apply" and name in node.data.body.symbols:
        yield node.data.parameter
    elif name not in node.symbols:
        return
    elif node.op in DERIVATIVES:
        yield node.args[1]
    elif node.op == "forall":
        yield node.args[0]
    elif node.op in MOMENTS and not name.random:
        yield from (symbol for symbol in node.symbols if symbol.kind == "random")


def _outline(symbol: Symbol) -> str:
    return outline(look(own_latex(symbol)))


@lru_cache(maxsize=4096)
def _suggested(tex: str) -> tuple[frozenset[str], frozenset[str]]:
    """The outlines that could be read as its indices, and as its arguments."""
    signs = look(tex)
    calls = (sign for _, sign in pairwise(signs) if sign.core in ("()", "[]"))
    arguments = {outline((sign._replace(above=()),)) for call in calls for sign in every_sign(call.inside)}
    return frozenset(_positions(signs)), frozenset(arguments)


def _positions(signs: Look) -> Iterator[str]:
    if signs[0].core[:1] not in _INCREMENTS:
        if len(signs) > 1:
            yield from (outline((sign._replace(above=()),)) for sign in signs if not sign.font)
        yield from (found[1] for sign in signs if (found := _IN_NAME.fullmatch(sign.core)))
    for sign in signs:
        for is_word, run in groupby(sign.below, lambda each: each.core.isalnum()):
            if (
                is_word
                and len(word := "".join(each.core for each in run)) > 2
                and (found := _IN_SCRIPT.fullmatch(word))
            ):
                yield found[1]
