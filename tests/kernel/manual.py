"""Bring docs/theorems.md, and the table of sizes in docs/kernel.md, up to date: `python -m tests.kernel.manual`."""

import inspect
import re
from pathlib import Path

from derive import manifest
from derive.kernel.facts import RULES
from derive.terms.nodes import Term
from derive.terms.shapes import dimensions
from derive.terms.statements import Law
from tests.kernel import bench, trusted  # noqa: F401  (the bench loads every rule, the late ones too)
from tests.kernel.tables import homes, subject_of

LIST, KERNEL = (Path(__file__).parents[2] / "docs" / name for name in ("theorems.md", "kernel.md"))
# No count and no line number is in the list, so that changes to different subjects merge.
HEAD = """\
<!-- Written by `python -m tests.kernel.manual`. After a change or a merge, run that again. -->

# Theorems and rules

All the mathematics that the [kernel](kernel.md) uses, under the names that `derive check --explain` gives.

A theorem holds for all sizes. A variable with no shape beside it is a scalar, and † marks a theorem that is
[proved from others](kernel.md#theorems). A rule is a procedure; one whose name starts with `_` is called by the kernel
alone.
"""
SIZES = re.compile(r"(?<=\| part \| lines \| lines of code \|\n\|---\|--:\|--:\|\n)(\|.*\n)+")
DRIFT = 0.05  # a smaller change in size is not worth an edit to the page


def _cell(text):
    return re.sub(r"[|*_<]", r"\\\g<0>", " ".join(text.split()))


def _unbracketed(node):
    """A theorem's brackets only say where the kernel simplifies."""
    args = tuple(_unbracketed(arg) if isinstance(arg, Term | Law) else arg for arg in node.args)
    return args[0] if node.op == "bracket" else node.with_args(args)


def _variables(theorem):
    groups = {}
    for name, variable in sorted(theorem.variables.items()):
        words = {"random": "random", "defined": "whole", "size": "size"}.get(variable.kind, "")
        words = f"from 1 to {variable.high}" if variable.kind == "index" else words
        if described := f"{words} {'' if variable.is_scalar else dimensions(variable.shape)}".strip():
            groups.setdefault(described, []).append(name)
    return "; ".join(f"{', '.join(names)}: {described}" for described, names in groups.items())


def _statement(theorem):
    given, then = ", and ".join(str(_unbracketed(each)) for each in theorem.given), _unbracketed(theorem.then)
    return f"If {given}, then {then}." if given else f"{then}."


def _section(subject):
    theorems = [theorem for theorem, home in homes().items() if home == subject]
    rules = sorted((rule for rule in RULES if subject_of(rule.__module__) == subject), key=lambda rule: rule.__name__)
    yield f"## {subject.capitalize()}\n"
    if theorems:
        yield "| theorem | statement | variables |\n|---|---|---|"
        for theorem in theorems:
            yield f"| `{theorem.name}`{' †' * theorem.derived} | {_cell(_statement(theorem))} | {_variables(theorem)} |"
        yield ""
    if rules:
        yield "| rule | what it says |\n|---|---|"
        yield from (f"| `{rule.__name__}` | {_cell(inspect.getdoc(rule))} |" for rule in rules)
        yield ""


def the_list():
    return "\n".join([HEAD, *(line for subject in ("kernel", *manifest.SUBJECTS) for line in _section(subject))])


def the_kernel_page():
    page = KERNEL.read_text(encoding="utf-8")
    counts = {part: trusted.total(files) for part, files in trusted.rows().items()}
    table = "".join(f"| {part} | {lines:,} | {code:,} |\n" for part, (lines, code) in counts.items())
    old, new = ([int(x.replace(",", "")) for x in re.findall(r"\d[\d,]*", t)] for t in (SIZES.search(page)[0], table))
    is_close = len(old) == len(new) and all(abs(a - b) <= DRIFT * b for a, b in zip(old, new, strict=True))
    return page if is_close else SIZES.sub(table, page)


PAGES = {LIST: the_list, KERNEL: the_kernel_page}

if __name__ == "__main__":
    for path, written in PAGES.items():
        path.write_text(written(), encoding="utf-8")
