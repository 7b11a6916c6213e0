"""LaTeX that the author types as a whole formula. It must stay a formula, and leave the rest of the page alone."""

import re

MAX_LENGTH = 10_000
_TOKEN = re.compile(r"\\(?:begin|end)\s*\{[^{}]*\}|\\[A-Za-z]+|\\.|\^\^|[{}$%#&]", re.DOTALL)
ENVIRONMENTS = (
    "aligned", "gathered", "cases", "array", "matrix", "pmatrix", "bmatrix", "Bmatrix", "vmatrix", "Vmatrix",
    "smallmatrix",
)  # fmt: skip
_NOT_MATHEMATICS = re.compile(
    r"\\(input|include\w*|\w*[iI]fFileExists|open(in|out)|read(line)?|write|immediate|special|pdf\w+|\w*lua\w*|catcode"
    r"|csname|scantokens|[egx]?def|(future)?let|global|(re)?new\w*(command|environment)|providecommand|usepackage"
    r"|makeatletter|ExplSyntaxOn|UseName|ExpandArgs|par|label|tag|href|url|begin|end|[][()])"
)


def formula_fault(source: str) -> str | None:
    if not source.strip():
        return "is empty"
    if len(source) > MAX_LENGTH:
        return f"is over {MAX_LENGTH:,} characters long"
    if source.rstrip().endswith("\\") and not source.rstrip().endswith("\\\\"):
        return "ends in a lone backslash"
    inside: list[str] = []
    for token in _TOKEN.findall(source):
        if fault := _token_fault(token, inside):
            return fault
    return f"does not close its {inside[-1]}" if inside else None


def _token_fault(token: str, inside: list[str]) -> str | None:
    """`inside` is what has been opened and not closed."""
    side, _, name = "".join(token.split()).removesuffix("}").partition("{")
    if name and name not in ENVIRONMENTS:
        return f"has the environment {name}; inside a formula there are {', '.join(ENVIRONMENTS)}"
    if token == "{" or (name and side == r"\begin"):
        inside.append(name or "brace")
    elif token == "}" or name:
        if inside[-1:] != [name or "brace"]:
            return f"has a {token} that closes nothing"
        inside.pop()
    elif token in ("&", "\\\\") and not inside:
        return rf"has a bare {token}: put its lines in \begin{{aligned}} … \end{{aligned}}"
    elif token in ("$", "%", "#", "^^"):
        return f"has a bare {token}" + ": leave out the dollar signs" * (token == "$")
    elif _NOT_MATHEMATICS.fullmatch(token):
        return f"has {token}, which is not mathematics" + ": give doc.display a label=" * (
            token in (r"\label", r"\tag")
        )
    return None
