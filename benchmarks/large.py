"""Large inputs: long handouts, long notes, a corpus of cases, and inputs past the limits."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median

from benchmarks.commands import LINEAR_MODEL
from benchmarks.inputs import handouts, pages
from benchmarks.inputs.cases import read_cases
from benchmarks.measure import IMPORT_SYMPY, Bench, Timing, Unmeasured, derive
from benchmarks.table import Row, at_most, memory, ratio, tally, verdicts

_NOTES = (".tex", ".md", ".qmd", ".rmd", ".rnw", ".ipynb")
_DISPLAY = re.compile(rb"\$\$[^$]+\$\$|\\\[|\\begin\{(?:equation|align|eqnarray)")
_FEWEST_DISPLAYS = 5


def steps(bench: Bench) -> Iterator[Row]:
    counts = (1, 50, 500) if bench.quick else (1, 100, 1000)
    builds = (derive(bench.write(f"steps_{count}.py", handouts.generated(count))) for count in counts)
    base, least, short, long = bench.side_by_side(IMPORT_SYMPY, *builds, allowance=15)
    yield ratio("a handout of one step, which is the start-up", least, base)
    yield ratio(f"{counts[1]} steps", short, base)
    net_short, net_long = (each._replace(seconds=each.seconds - least.seconds) for each in (short, long))
    if net_short.seconds <= 0:
        raise Unmeasured("the noise is larger than the time of the short handout")
    yield ratio(f"{counts[2]:,} steps, net of start-up", net_long, net_short, 12, f"{counts[1]} steps")
    yield memory(long)
    hard = derive("check", bench.write("hard.py", handouts.LONG_SEARCH))
    base, searched = bench.side_by_side(IMPORT_SYMPY, hard, allowance=5)
    yield ratio("one hard step, σ²‖Hx‖² ≤ σ²x′x with x = u + 37w", searched, base)


def failures(bench: Bench) -> Iterator[Row]:
    few, many = (10, 20) if bench.quick else (100, 500)
    least, short, long = (
        derive("check", "--json", bench.write(f"false_{count}.py", handouts.false_steps(count)))
        for count in (1, few, many)
    )
    base, start, run = replace(bench, cpu=True).side_by_side(IMPORT_SYMPY, least, short, statuses=(0, 1))
    repaired = sum("it is proved" in line or "left side equals" in line for line in run.output.splitlines())
    net = run._replace(seconds=run.seconds - start.seconds)
    yield ratio(
        f"{few} false steps, net of start-up, by CPU",
        net,
        base,
        5,
        note=f"{tally(run.output)}, {repaired} with a repair",
    )
    at_length = bench.run(long, statuses=(1,))
    yield at_most(f"{many} false steps, peak memory", at_length.megabytes, " MB", 150, tally(at_length.output))


def notes(bench: Bench) -> Iterator[Row]:
    few, many = (10, 100) if bench.quick else (100, 1000)
    model = bench.write("model.py", pages.MODEL)
    markdown, latex, long = (
        derive("check", "--json", "--given", model, bench.write(f"notes_{count}{ending}", pages.notes(count, ending)))
        for count, ending in ((few, ".md"), (few, ".tex"), (many, ".tex"))
    )
    base, in_markdown, in_latex = bench.side_by_side(IMPORT_SYMPY, markdown, latex, allowance=18)
    yield ratio(f"{few} pages of Markdown", in_markdown, base, 10, note=tally(in_markdown.output))
    yield ratio(f"{few} pages of LaTeX", in_latex, base, 10, note=tally(in_latex.output))
    unaided = derive("check", "--json", bench.write("unaided.tex", pages.notes(few // 10, ".tex")))
    base, alone = bench.side_by_side(IMPORT_SYMPY, unaided, allowance=6)
    yield ratio(f"{few // 10} pages of LaTeX, with no model", alone, base, 2, note=tally(alone.output))
    (at_length,) = bench.side_by_side(long)
    yield ratio(f"{many:,} pages of LaTeX", at_length, in_latex, 12, f"{few} pages", tally(at_length.output))
    yield memory(at_length)

    draft = bench.run(derive("init", latex[-1], "-o", "drafted.py"))
    yield ratio(f"`derive init` on the {few} pages", draft, base)
    bench.run(derive(LINEAR_MODEL, "-o", "printed.tex"))
    read_back = derive("check", "--json", "printed.tex", "--given", LINEAR_MODEL)
    base, printed = bench.side_by_side(IMPORT_SYMPY, read_back, allowance=5)
    yield ratio("`linear_model.py` printed, and read back as notes", printed, base, note=tally(printed.output))


def notes_in(folder: Path) -> list[Path]:
    """Those with some mathematics that is displayed: the rest hold macros, or are no chapter."""
    found = [file for file in sorted(folder.rglob("*")) if file.suffix.lower() in _NOTES]
    if chapters := [file for file in found if len(_DISPLAY.findall(file.read_bytes())) >= _FEWEST_DISPLAYS]:
        return chapters
    raise Unmeasured(f"{folder} has no chapter of notes")


def courses(bench: Bench) -> Iterator[Row]:
    if bench.chapters is None:
        yield Row("other people's chapters, with no model", measured="only with `--chapters DIR`")
        return
    files = notes_in(bench.chapters)[:: 8 if bench.quick else 1]
    (base,) = bench.side_by_side(IMPORT_SYMPY, allowance=3)
    runs = {file: bench.run(derive("check", "--json", file), statuses=(0, 1)) for file in files}
    middle = Timing(median(run.seconds for run in runs.values()), 0, "")
    yield ratio(f"the median of {len(files)} chapters, with no model", middle, base, 2)
    slowest = max(runs.values())
    yield ratio("the slowest", slowest, base, 10, note=tally(slowest.output))


def limits(bench: Bench) -> Iterator[Row]:
    for what, source in handouts.LIMITS.items():
        command = derive("check", "--json", bench.write("limit.py", source))
        (timing,) = bench.side_by_side(command, allowance=1, statuses=(0, 1))
        last = json.loads(timing.output.splitlines()[-1])
        if "derive itself failed" in last["message"]:
            raise Unmeasured(last["message"])
        answer = f"refused: {last['message']}" if last["verdict"] == "error" else last["verdict"]
        met = timing.seconds <= 5 and timing.megabytes <= 500
        yield Row(what, f"{timing.seconds:.2f} s, {timing.megabytes:.0f} MB", "≤ 5 s, 500 MB", met, answer)


def cases(bench: Bench) -> Iterator[Row]:
    chosen = read_cases(bench.cases)[:: 50 if bench.quick else 10]
    files = [bench.write(f"cases/case_{number}.py", case.source) for number, case in enumerate(chosen)]
    (base,) = bench.side_by_side(IMPORT_SYMPY)
    (run,) = bench.side_by_side(derive("check", "--json", *files), statuses=(0, 1))
    if verdicts(run.output).total() < len(files):
        raise Unmeasured("some cases got no verdict")
    yield ratio(f"{len(files)} cases in one `derive check`", run, base, note=tally(run.output))
    yield memory(run)
