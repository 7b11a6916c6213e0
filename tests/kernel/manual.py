"""Rewrite the generated end of docs/kernel.md from the source: `python -m tests.kernel.manual`."""

import inspect
from pathlib import Path

from derive.kernel.facts import LEMMAS
from tests.kernel.bench import KERNEL, MODULES

PAGE = Path(__file__).parents[2] / "docs/kernel.md"
MARK = "<!-- Everything below is written by `python -m tests.kernel.manual`. -->"
TRUSTED_TERMS = ("meaning", "nodes", "operators", "outcomes", "premises", "shapes", "sizes", "statements", "ties")


def _cell(text):
    return " ".join(text.split()).replace("|", r"\|").replace("*", r"\*")


def _lines(path):
    return len(path.read_text(encoding="utf-8").splitlines())


def _size(rules):
    terms = sum(_lines(KERNEL.parent / f"terms/{name}.py") for name in TRUSTED_TERMS)
    yield "## Size\n"
    yield (
        f"The kernel is {sum(map(_lines, MODULES)):,} lines, comments and blank lines included, and has {len(LEMMAS)} "
        f"rules.\nThe trusted files of `derive/terms` add {terms:,} lines.\n"
    )
    yield "| file | lines | rules | subject |\n|---|--:|--:|---|"
    for path, module in MODULES.items():
        subject = _cell(module.__doc__.partition("\n")[0])
        yield f"| `{path.relative_to(KERNEL).as_posix()}` | {_lines(path)} | {len(rules[path])} | {subject} |"


def _rules(rules):
    yield "\n## Rules\n"
    yield "A rule whose name starts with `_` is called by the kernel alone."
    for path, own in rules.items():
        if own:
            yield f"\n### `{path.relative_to(KERNEL).as_posix()}`\n\n| rule | lemma |\n|---|---|"
            yield from (f"| `{rule.__name__}` | {_cell(inspect.getdoc(rule))} |" for rule in own)


def page():
    rules = {path: [rule for rule in LEMMAS if rule.__module__ == module.__name__] for path, module in MODULES.items()}
    written = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    return "\n".join([written + MARK, "", *_size(rules), *_rules(rules), ""])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
