"""The kinds of block that a supposition ends with, and the environments that hold mathematics."""

from __future__ import annotations

import re

# A formula in a result is announced before its proof, and a proof takes over what its result supposes.
# What an assumption supposes outlives it. An aside is any other box: a slide, a quotation, a callout.
_KINDS = {
    "result": "theorem thm theo lemma lem proposition prop prp claim fact conjecture cnj result property",
    "corollary": "corollary cor coro",
    "example": "example examples exampleblock exm exmp ex eg counterexample exercise exr exer problem question",
    "proof": "proof pf solution sol soln answer",
    "remark": "remark rem rmk definition def defn dfn observation",
    "caption": "caption figcaption figure fig table tbl subfigure wrapfigure marginfigure footnote",
    "assumption": "assumption assumptions asm assum hypothesis hyp condition axiom convention notation",
}
_KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words.split()}
ASIDE = "aside"

DISPLAYS = frozenset(
    [
        "equation",
        "align",
        "alignat",
        "xalignat",
        "xxalignat",
        "flalign",
        "gather",
        "multline",
        "eqnarray",
        "displaymath",
        "dmath",
        "IEEEeqnarray",
        "empheq",
    ]
)
# These belong inside a formula. MathJax sets them as displays when they stand alone.
INNER = frozenset(
    [
        "aligned",
        "alignedat",
        "split",
        "gathered",
        "multlined",
        "cases",
        "dcases",
        "array",
        "matrix",
        "pmatrix",
        "bmatrix",
        "Bmatrix",
        "vmatrix",
        "Vmatrix",
        "smallmatrix",
        "numcases",
        "subnumcases",
    ]
)
# These lay text out, and end nothing.
LAYOUT = frozenset(
    [
        "document",
        "itemize",
        "enumerate",
        "description",
        "list",
        "compactitem",
        "compactenum",
        "center",
        "flushleft",
        "flushright",
        "minipage",
        "columns",
        "column",
        "multicols",
        "tabular",
        "tabularx",
        "longtable",
        "subequations",
        "small",
        "footnotesize",
        "spacing",
    ]
)
# An item of a list that starts so is a case, and ends with what it supposes. Other items may be lists of assumptions.
OPENS_A_CASE = re.compile(r"\s*\[?(?:[*_{]|\\text[a-z]{2}|\\emph)*(?:Suppose|Case)\b")


def kind_of(label: str) -> str | None:
    """Of the block with this name, class or title: `thm`, `prf:lemma`, `{#exm-ridge}`, "Example 2"."""
    words = (re.sub("^my", "", word) for word in re.findall("[a-z]+", label.lower()))
    return next((_KIND_OF[word] for word in words if word in _KIND_OF), None)
