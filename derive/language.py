"""The names that `from derive import *` gives. docs/language.md describes each."""

from pathlib import Path

from derive import manifest
from derive.document.handout import Handout
from derive.document.calls.prose import citation, mention, ref, tex
from derive.manifest import *
from derive.models.linear_model import LinearModel
from derive.terms.nodes import Node

__all__ = ["Handout", "LinearModel", "citation", "mention", "ref", "tex"]
__all__ += manifest.NAMES


def _typeset(node: Node) -> str:
    """How a notebook shows mathematics: in the notation of the course that it sits in."""
    from derive.document.files.settings import settings_for
    from derive.render.latex import latex
    from derive.render.notation import load_notation

    return f"$\\displaystyle {latex(node, load_notation(settings_for(Path()).notation))}$"


Node.typeset = _typeset
