"""A formula that the author typed in LaTeX, with the places where a line may break and a guess at its extent."""

import re
from itertools import pairwise

from derive.render.formula.boxes import Box, row
from derive.render.formula.metrics import LINE, snippet_width
from derive.render.formula.tex_text import math_characters

_RELATION = re.compile(
    r"[=<>≤≥≠≈∼∈∝→⇒⇔]|\\(?:[lg]eq?|neq?|approx|sim|simeq|equiv|propto|in|to|succeq|succ|preceq|prec|subseteq|subset"
    r"|iff|implies|x?rightarrow|(?:Long|long)?(?:[lL]eft)?[rR]ightarrow)(?![A-Za-z])"
)
_NESTING = re.compile(
    rf"(\\(?:left|begin)(?![A-Za-z])|\{{)|(\\(?:right|end)(?![A-Za-z])|\}})|({_RELATION.pattern})|\\.|([-+])"
)
_TALL = re.compile(r"\\(d?frac|binom|sum|prod|i+nt|underbrace|overbrace|lim|max|min)(?![A-Za-z])")
_SPACE_AROUND = 0.55  # a relation or a sign


def typed(source: str, *, inline: bool, breaks_at_signs: bool = False) -> Box:
    starts, depth = [0], 0
    for found in _NESTING.finditer(source):
        depth += bool(found[1]) - bool(found[2])
        may_break = found[3] or (found[4] and breaks_at_signs and not _is_in_brackets(source[: found.start()]))
        # After a command or a script sign, a relation may be its argument, as in \not= or \overset{d}\to.
        if may_break and not depth and re.search(r"[\w)\]}|']\s+$", source[: found.start()]):
            starts.append(found.start())
    parts = [_part(source[start:end], inline, first=not start) for start, end in pairwise([*starts, len(source)])]
    return row(*parts)


def has_relation(source: str) -> bool:
    return _RELATION.search(source) is not None


def _is_in_brackets(before: str) -> bool:
    return sum(map(before.count, "([")) > sum(map(before.count, ")]"))


def _part(source: str, inline: bool, *, first: bool) -> Box:
    if not first and source.startswith(("+", "-")):
        source = "{}" + source  # so that it is spaced as between two terms
    lines = re.sub(r"\\(begin|end)\{\w+\}|\\(left|right|[,;!])", "", source).split("\\\\")
    width = max(0.72 * snippet_width(line) + _SPACE_AROUND * len(re.findall("[-+=<>&]", line)) for line in lines)
    half = len(lines) * (2.6 if _TALL.search(source) and not inline else LINE) / 2
    return Box("snippet" if first else "clause", math_characters(source.strip()), width, up=half + 0.2, down=half - 0.3)
