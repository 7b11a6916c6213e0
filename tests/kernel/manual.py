"""Bring the table of sizes in docs/kernel.md up to date: `python -m tests.kernel.manual`."""

import re
from pathlib import Path

from tests.kernel import trusted

KERNEL = Path(__file__).parents[2] / "docs/kernel.md"
SIZES = re.compile(r"(?<=\| part \| lines \| lines of code \|\n\|---\|--:\|--:\|\n)(\|.*\n)+")
DRIFT = 0.05  # a smaller change in size is not worth an edit to the page


def the_kernel_page():
    page = KERNEL.read_text(encoding="utf-8")
    counts = {part: trusted.total(files) for part, files in trusted.rows().items()}
    table = "".join(f"| {part} | {lines:,} | {code:,} |\n" for part, (lines, code) in counts.items())
    old, new = ([int(x.replace(",", "")) for x in re.findall(r"\d[\d,]*", t)] for t in (SIZES.search(page)[0], table))
    is_close = len(old) == len(new) and all(abs(a - b) <= DRIFT * b for a, b in zip(old, new, strict=True))
    return page if is_close else SIZES.sub(table, page)


if __name__ == "__main__":
    KERNEL.write_text(the_kernel_page(), encoding="utf-8")
