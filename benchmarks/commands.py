"""The shipped proof files, through the command line and through Python."""

import json
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median

from benchmarks.inputs import handouts
from benchmarks.measure import IMPORT_SYMPY, ROOT, Bench, Command, derive
from benchmarks.table import Row, at_most, memory, ratio, tally

PROOFS = ROOT / "proofs"
GAUSS_MARKOV, LINEAR_MODEL = PROOFS / "gauss_markov.py", PROOFS / "linear_model.py"
_FIRST_COURSE = (
    "simple_regression", "linear_model", "gauss_markov", "ols_distributions", "restricted_least_squares",
    "hypothesis_tests", "sums_of_squares", "frisch_waugh_lovell", "prediction", "leverage", "maximum_likelihood",
    "generalised_least_squares", "sandwich_variance", "instrumental_variables", "ridge_regression",
    "bayesian_regression",
)  # fmt: skip
_PRINTINGS = {
    "`.md`": ("-o", "page.md"),
    "`.qmd`": ("-o", "page.qmd"),
    "`.html`": ("-o", "page.html"),
    **{f"`--template {name}`": ("--template", name) for name in ("slides", "fragment", "worksheet", "solutions")},
    "`--template FILE.j2`": ("--template", "own.tex.j2"),
    "`--notation FILE.toml`": ("--notation", "own.toml"),
}
_SPY = """
import atexit, runpy, sys
atexit.register(lambda: print("sympy" in sys.modules))
runpy.run_module("derive", run_name="__main__")
"""
_FROM_PYTHON = "import runpy, sys; doc = runpy.run_path(sys.argv[1])['doc']; assert doc.check().proved"


def _against_import(bench: Bench, commands: dict[str, Command]) -> Iterator[Row]:
    base, *timings = bench.side_by_side(IMPORT_SYMPY, *commands.values())
    for what, timing in zip(commands, timings, strict=True):
        yield ratio(what, timing, base)


def start(bench: Bench) -> Iterator[Row]:
    options = ("--help", "--version")
    yield from _against_import(bench, {f"`derive {option}`": derive(option) for option in options})
    imported = any(bench.run((sys.executable, "-c", _SPY, option)).output.endswith("True\n") for option in options)
    yield Row("… either imports SymPy", "yes" if imported else "no", "no", not imported)


def handout(bench: Bench) -> Iterator[Row]:
    in_sympy = bench.write("in_sympy.py", handouts.with_sympy_symbols(GAUSS_MARKOV.read_text(encoding="utf-8")))
    base, plain, mixed, longer = bench.side_by_side(
        IMPORT_SYMPY, derive(GAUSS_MARKOV, "-o", "main.tex"), derive(in_sympy), derive(LINEAR_MODEL, "-o", "long.tex")
    )
    yield ratio("`derive proofs/gauss_markov.py`", plain, base, 1.5)
    yield memory(plain, 120, f"`import sympy`: {base.megabytes:.0f} MB")
    yield ratio("the same steps in SymPy's symbols", mixed, base)
    yield memory(mixed)
    yield ratio("`derive proofs/linear_model.py`", longer, base)


def course(bench: Bench) -> Iterator[Row]:
    base, book = bench.side_by_side(IMPORT_SYMPY, derive(PROOFS, "-o", "course.tex"))
    yield ratio("`derive proofs/ -o course.tex`", book, base, note=_steps(book.output))
    yield memory(book, 200)
    if not bench.quick:
        html, pdf = bench.side_by_side(*(derive(PROOFS, "-o", f"course.{ending}") for ending in ("html", "pdf")))
        yield ratio("the course as `.html`", html, book, 1.3, "`.tex`")
        yield ratio("the course as `.pdf`", pdf, book, of="`.tex`")


def chapters(bench: Bench) -> Iterator[Row]:
    files = sorted(PROOFS.glob("[!_]*.py"))[: 2 if bench.quick else None]
    run = bench.run((sys.executable, "-m", "benchmarks.per_chapter", *files))
    times: dict[str, list[float]] = json.loads(run.output)
    medians = {name: 1000 * median(own) for name, own in times.items() if own}
    every = [seconds for own in times.values() for seconds in own]
    yield at_most("the median step of the course", 1000 * median(every), " ms", 5, f"{len(every):,} steps")
    over = ", ".join(f"{name} ({value:.1f})" for name, value in medians.items() if value > 5)
    yield at_most("… of the slowest chapter", max(medians.values()), " ms", 5, over)
    yield at_most("the slowest step", max(every), " s", 1, max(medians, key=lambda name: max(times[name])))


def sixteen(bench: Bench) -> Iterator[Row]:
    for name in _FIRST_COURSE[: 2 if bench.quick else None]:
        chapter = bench.write(f"sixteen/{name}.py", (PROOFS / f"{name}.py").read_text(encoding="utf-8"))
    checks = derive("check", bench.write("least.py", handouts.generated(1))), derive("check", chapter.parent)
    base, start, run = replace(bench, cpu=True).side_by_side(IMPORT_SYMPY, *checks, allowance=15)
    net = run._replace(seconds=run.seconds - start.seconds)
    yield ratio("checking 16 chapters, net of start-up, by CPU", net, base, 3.5, note=_steps(run.output))


def _steps(report: str) -> str:
    steps = sum(map(int, re.findall(r"(\d+) proved", report)))
    return f"{steps:,} steps"


def formats(bench: Bench) -> Iterator[Row]:
    bench.write("own.tex.j2", (ROOT / "templates/handout.tex.j2").read_text(encoding="utf-8"))
    bench.write("own.toml", "transpose = '\\top'\nbold = false\n[symbols]\nH = 'P'\n")
    # The settings of the checkout must not decide where the output goes.
    source = bench.write(GAUSS_MARKOV.name, GAUSS_MARKOV.read_text(encoding="utf-8"))
    printings = (derive(source, *options) for options in _PRINTINGS.values())
    tex, *timings = bench.side_by_side(derive(source), *printings, allowance=18)
    for what, timing in zip(_PRINTINGS, timings, strict=True):
        yield ratio(f"Gauss–Markov, {what}", timing, tex, 1.3, "`.tex`")
    tex, pdf = bench.side_by_side(derive(source), derive(source, "-o", "page.pdf"), allowance=4)
    yield ratio("Gauss–Markov, `.pdf`", pdf, tex, of="`.tex`")


def reports(bench: Bench) -> Iterator[Row]:
    checks = {
        "`derive check`, Gauss–Markov": derive("check", GAUSS_MARKOV),
        "… with `--explain`": derive("check", "--explain", GAUSS_MARKOV),
    }
    yield from _against_import(bench, checks)
    slips = derive("check", "--json", bench.write("slips.py", handouts.SLIPS))
    base, failing = bench.side_by_side(IMPORT_SYMPY, slips, allowance=4, statuses=(0, 1))
    yield ratio("five slips, with examples and repairs", failing, base, note=tally(failing.output))


def python(bench: Bench) -> Iterator[Row]:
    def script(file: Path, more: str = "") -> Command:
        return (sys.executable, "-c", _FROM_PYTHON + more, file)

    displayed = "; [step.statement._repr_latex_() for step in doc.steps]; doc._repr_markdown_()"
    scripts = {
        "`from derive import *`": (sys.executable, "-c", "from derive import *"),
        "`doc.check()`, Gauss–Markov": script(GAUSS_MARKOV),
        "… and each step displayed as in a notebook": script(GAUSS_MARKOV, displayed),
        **{
            what: script(bench.write(f"feature_{number}.py", source))
            for number, (what, source) in enumerate(handouts.FEATURES.items())
        },
    }
    yield from _against_import(bench, scripts)
