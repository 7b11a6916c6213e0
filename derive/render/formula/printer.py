"""Terms, laws and statements as boxes. Every formula of every format comes from here."""

from __future__ import annotations

from typing import Any

from derive.render.formula import arithmetic, arrays, calls, patterns, statements
from derive.render.formula.boxes import Box, row, sign
from derive.render.formula.typesetter import Typesetter
from derive.terms.lexicon import layout_of
from derive.terms.nodes import Symbol
from derive.terms.notation import Infix, Named, Pattern
from derive.terms.reindexing import Placed, subscripts_of
from derive.terms.statements import Statement

LAYOUTS = arithmetic.LAYOUTS | arrays.LAYOUTS | calls.LAYOUTS


class Printer(Typesetter):
    """Hands each node to the layout that its declaration asks for."""

    def layout(self, node: Any) -> Box:
        if isinstance(node, Symbol):
            return self.name(node.original if isinstance(node, Placed) else node, subscripts_of(node))
        if isinstance(node, Statement):
            return row(*statements.sides(self, node))
        match layout_of(node):
            case Named():
                return calls.named(self, node)
            case Infix(character, tex):
                left, right = (self.alone(node.args[k]).operand(node, k) for k in (0, 1))
                return row(left, sign("operation", tex, character), right)
            case Pattern() as pattern:
                return patterns.filled(self, pattern, node)
        return LAYOUTS[node.op](self, node)
