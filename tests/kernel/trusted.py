"""Count the code that `proved` rests on: `python -m tests.kernel.trusted [--files]`."""

import ast
import io
import sys
import tokenize
from pathlib import Path

PACKAGE = Path(__file__).parents[2] / "derive"
# Each part, with its files as patterns under derive/. The theorems' statements are data, and are not among them.
PARTS = {
    "the kernel's engine": ["kernel/*.py"],
    "the subjects' rules": [
        "subjects/*/rules.py", "subjects/laws/claims.py", "subjects/sums/totals.py",
        "subjects/calculus/differentials.py", "subjects/moments/cores.py", "subjects/moments/integrability.py",
        "subjects/conditioning/fields.py", "subjects/conditioning/holding.py", "subjects/conditioning/samples.py",
        "subjects/limits/proving/*.py",
        "subjects/calculus/slopes.py", "subjects/convexity/forms.py", "subjects/families/members.py",
        "subjects/families/samples.py", "subjects/families/matching.py", "subjects/families/normal.py",
        "subjects/families/claims.py", "subjects/sums/entries.py", "subjects/sums/members.py",
        "subjects/sums/factoring.py", "subjects/sums/moving.py", "subjects/sums/indicators.py",
        "subjects/sums/restricted.py", "subjects/sums/ranges.py",
    ],
    "the declarations of operators, laws and statements": [
        "subjects/*/syntax.py", "terms/operators.py", "terms/statements.py", "terms/functions.py",
        "subjects/calculus/domains.py", "subjects/limits/growth.py", "subjects/limits/solving.py",
        "subjects/laws/samples.py", "subjects/densities/formulas.py",
    ],
    "terms, sizes and shapes": [
        "terms/nodes.py", "terms/sizes.py", "terms/shapes.py", "terms/registry.py", "terms/theorems.py",
        "terms/literals.py", "terms/namespace.py", "terms/families.py", "terms/reindexing.py", "terms/size_atoms.py",
        "terms/variables.py",
    ],
    "what `ForAll`, an implication and holding still mean": [
        "subjects/logic/meaning.py", "subjects/logic/ties.py", "subjects/logic/premises.py", "terms/outcomes.py",
        "terms/substitute.py", "check/following.py", "check/holding.py", "terms/implications.py",
        "subjects/logic/indices.py", "subjects/logic/guards.py",
    ],
    "passing on the assumptions, the step and the verdict": [
        "check/prover.py", "check/scope.py", "check/consistency.py",
    ],
}  # fmt: skip
ENGINE, RULES = list(PARTS)[:2]
STATEMENTS = ["kernel/theorems.py", "subjects/*/theorems.py", "subjects/probability/families.py"]


def matching(patterns):
    found = {pattern: sorted(PACKAGE.glob(pattern)) for pattern in patterns}
    assert all(found.values()), f"no file is {[pattern for pattern, files in found.items() if not files]}"
    return [file for files in found.values() for file in files]


def files_of(*parts):
    return [file for part in parts for file in matching(PARTS[part]) if file not in matching(STATEMENTS)]


def module_of(file):
    return ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")


def count(file):
    """Its physical lines, and those with something other than a comment, a docstring or an import."""
    text = file.read_text(encoding="utf-8")
    layout = (tokenize.COMMENT, tokenize.NL, tokenize.NEWLINE, tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER)
    tokens = [token for token in tokenize.generate_tokens(io.StringIO(text).readline) if token.type not in layout]
    code = {line for token in tokens for line in range(token.start[0], token.end[0] + 1)}
    for node in ast.walk(ast.parse(text)):
        is_docstring = isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)
        if is_docstring or isinstance(node, ast.Import | ast.ImportFrom):
            code -= set(range(node.lineno, node.end_lineno + 1))
    return len(text.splitlines()), len(code)


def total(files):
    return tuple(map(sum, zip(*map(count, files), strict=True)))


def rows():
    """The name of each part with its files, and then all of them."""
    return {**{part: files_of(part) for part in PARTS}, "all": files_of(*PARTS)}


if __name__ == "__main__":
    print(f"{'lines':>7}{'code':>7}")
    for part, files in rows().items():
        print("{:7,}{:7,}  {}".format(*total(files), part))
        for file in files if "--files" in sys.argv and part in PARTS else ():
            print("{:7,}{:7,}    {}".format(*count(file), file.relative_to(PACKAGE)))
    print("{:7,}{:7,}  {}".format(*total(matching(STATEMENTS)), "besides, the statements of the theorems"))
