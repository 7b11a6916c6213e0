"""Times derive beside its baselines, and prints each figure beside its goal."""

import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import commands, comparisons, editor, large, table, watching
from benchmarks.measure import ROOT, Bench, Unmeasured
from benchmarks.table import Row

SECTIONS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "start": commands.start,
    "handout": commands.handout,
    "course": commands.course,
    "chapters": commands.chapters,
    "sixteen": commands.sixteen,
    "formats": commands.formats,
    "reports": commands.reports,
    "python": commands.python,
    "watch": watching.watch,
    "edits": watching.edits,
    "editor": editor.editor,
    "failures": large.failures,
    "steps": large.steps,
    "notes": large.notes,
    "courses": large.courses,
    "limits": large.limits,
    "cases": large.cases,
    "sympy": comparisons.sympy,
    "singular": comparisons.singular,
}


def _rows(name: str, bench: Bench) -> Iterator[Row]:
    yield Row(f"**{name}**")
    try:
        yield from SECTIONS[name](bench)
    except (Unmeasured, OSError) as problem:
        yield Row("the rest of this section", "not measured", measured=str(problem))


def main() -> int:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"of {', '.join(SECTIONS)} (all)")
    parser.add_argument("--quick", action="store_true", help="one run each and smaller inputs, to see that it works")
    parser.add_argument("--cpu", action="store_true", help="time commands by CPU, for a busy machine")
    parser.add_argument("--cases", type=Path, default=Bench.cases, metavar="DIR", help="of case files (tests/cases)")
    parser.add_argument("--chapters", type=Path, metavar="DIR", help="of notes, for `courses` and `editor`")
    parser.add_argument("--write", action="store_true", help="rewrite the table in docs/benchmarks.md")
    options = parser.parse_args()
    if unknown := [name for name in options.sections if name not in SECTIONS]:
        parser.error(f"there is no section {unknown[0]}: they are {', '.join(SECTIONS)}")
    if not any(options.cases.glob("*.toml")):
        parser.error(f"{options.cases} has no .toml files")
    if options.write and (options.sections or options.quick or options.cpu or options.cases != Bench.cases):
        parser.error("--write records the whole standard run, so it takes no section, and no option but --chapters")

    chapters = options.chapters and options.chapters.resolve()
    start, rows = time.perf_counter(), []
    caption = f"Measured on {table.hardware()}.{' Commands are timed by CPU.' * options.cpu}\n"
    print(caption, table.HEAD, sep="\n")
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.cases.resolve(), options.quick, options.cpu, chapters)
        bench.compile()
        for name in options.sections or SECTIONS:
            for row in _rows(name, bench):
                print(row, flush=True)
                rows.append(row)
    goals = [row.met for row in rows if row.met is not None]
    summary = f"\n{sum(goals)} of {len(goals)} goals are met. The run took {time.perf_counter() - start:.0f} s."
    print(summary)
    if options.write:
        table.rewrite(ROOT / "docs/benchmarks.md", [caption, table.HEAD, *map(str, rows), summary])
    return int(any(row.figure == "not measured" for row in rows))


if __name__ == "__main__":
    sys.exit(main())
