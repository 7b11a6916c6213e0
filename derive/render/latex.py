"""One term, law or statement as LaTeX."""

from derive.render.formula.names import Names
from derive.render.formula.printer import Printer
from derive.render.formula.statements import formula
from derive.render.notation import Notation
from derive.terms.nodes import Function, Node, Symbol, walk


def latex(node: Node | Function, notation: Notation) -> str:
    """The formula, without dollar signs, spelt as in a handout that has only its symbols."""
    parts = [] if isinstance(node, Function) else list(walk(node))
    named = [p if isinstance(p, Symbol) else p.data for p in parts if isinstance(p, Symbol) or p.op == "apply"]
    return formula(Printer(Names(notation, [each for each in named if each.name])), node).tex
