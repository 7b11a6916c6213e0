"""Make slips in proof files, and require that whatever `derive` still proves is true under the tests' own reading.

Of `derive` this uses the documented language, and the line and verdict of each finding of `doc.check()`.
docs/testing.md gives the method.
"""

import argparse
import ast
import gc
import json
import multiprocessing
import random
import re
import sys
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import zip_longest
from math import inf
from pathlib import Path

from tests.proofs.slips import slips
from tests.reading import files
from tests.reading.errors import Beyond, Misfit
from tests.reading.judge import TRUE, judge
from tests.reading.terms import Dimension, Index, Symbol, Term

CHAPTERS = sorted((Path(__file__).parents[2] / "proofs").glob("*.py"))
FORK = multiprocessing.get_context("fork")
SECONDS = 900  # for one mutant; only a hang takes as long
LOGIC = {"given", "implies", "iff", "a named statement"}
WARM_UP = """
from derive import *
doc = Handout("A false step, so that no mutant has to import the refuter")
doc.claim(Eq(E(doc.random("u")), 1))
doc.check()
"""

CAUGHT, SURVIVED = "caught", "true, and proved"
FALSE_PROOF, UNEXPLAINED, FALSE_ALARM, CRASH = "FALSE PROOF", "UNEXPLAINED", "FALSE ALARM", "CRASH"
FAULTS = (FALSE_PROOF, CRASH, FALSE_ALARM, UNEXPLAINED)


@dataclass
class Result:
    file: str
    line: int
    kind: str
    site: str
    slip: str
    outcome: str = SURVIVED
    details: list = field(default_factory=list)

    def __str__(self):
        return "\n    ".join([f"{self.file}:{self.line}: {self.outcome}: {self.slip}", *self.details])

    def fault(self, outcome, detail):
        self.outcome = min(outcome, self.outcome, key=(*FAULTS, CAUGHT, SURVIVED).index)
        self.details.append(detail)


@dataclass
class Line:
    """A line may hold several steps. No more of its changed ones may be untrue than `derive` blames."""

    verdicts: list = field(default_factory=list)  # of `derive`
    steps: list = field(default_factory=list)  # of the reading
    changed: list = field(default_factory=list)

    @property
    def blamed(self):
        return sum(verdict != "proved" for verdict in self.verdicts)

    @property
    def survives(self):
        # `fill` and `apply` have more findings than steps, and then any one that fails is the step's.
        whole = self.blamed and len(self.verdicts) > len(self.steps)
        return "proved" in self.verdicts and len(self.changed) > self.blamed and not whole


class Names:
    """What the names of a file stand for once a statement has run, to find those that an author could confuse."""

    def __init__(self, namespace, statement):
        self.terms = {name: value for name, value in namespace.items() if isinstance(value, Term) and name != "pi"}
        self.used = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
        self.in_scope = {id(each) for each in namespace["doc"].scope.names.values()} if "doc" in namespace else set()

    def available(self):
        return {name: term for name, term in self.terms.items() if name in self.used or id(term) in self.in_scope}

    def mistaken_for(self, name):
        if (term := self.terms.get(name)) is None:
            return
        if isinstance(term, Dimension):
            yield "change a size", f"{name} + 1"

        def sort(term):
            return term.shape, isinstance(term, Dimension), isinstance(term, Index)

        alike = sorted(other for other, each in self.available().items() if sort(each) == sort(term) and other != name)
        if alike:
            kind = "change a size" if isinstance(term, Dimension) else "a wrong symbol"
            yield kind, max(alike, key=lambda other: (other[0] == name[0], other in self.used, other > name))

    def variables(self, forall):
        symbols = (name for name, term in self.available().items() if type(term) is Symbol and not term.random)
        return sorted(set(symbols) - {ast.unparse(forall.args[0])})


def run(statement, file, namespace):
    exec(compile(ast.Module([statement], []), str(file), "exec"), namespace)


def in_a_fork(work):
    """What the work returns, with none of its effects; None if it dies or hangs."""
    receiver, sender = FORK.Pipe(duplex=False)
    gc.freeze()  # or the child's collector would copy every page
    child = FORK.Process(target=lambda: sender.send(work()))
    child.start()
    gc.unfreeze()
    sender.close()
    try:
        return receiver.recv() if receiver.poll(SECONDS) else None
    except EOFError:
        return None
    finally:
        child.kill()
        child.join()


def reaches_on(statement, slip):
    """Whether the slip can change the statements after this one."""
    return not isinstance(statement, ast.With) and slip.site in ("assume", "a declaration", "a named statement")


class Chapter:
    """The file runs once, in `derive` and in the reading. Each mutant is a fork from just before its statement."""

    def __init__(self, file, most_lines=None):
        self.file, self.most_lines = file, most_lines
        self.statements = ast.parse(file.read_text(encoding="utf-8")).body
        self.mutants, namespace = [], files.namespace(file.parent)
        for place, statement in enumerate(self.statements):
            run(statement, file, namespace)
            self.mutants += [(place, slip) for slip in slips(statement, Names(namespace, statement))]
        self.unchanged = {step.key for step in namespace["doc"].steps}

    def sample(self, count, seed):
        """Some from each kind of slip in turn. A third are in logic, if it has as many, where readings differ most."""
        rng = random.Random(f"{seed} {self.file.name}")
        groups = {True: defaultdict(list), False: defaultdict(list)}
        for mutant in rng.sample(self.mutants, len(self.mutants)):
            groups[mutant[1].site in LOGIC or "ForAll" in mutant[1].kind][mutant[1].kind].append(mutant)

        def in_turn(kinds):
            return [each for row in zip_longest(*rng.sample(list(kinds.values()), len(kinds))) for each in row if each]

        return (in_turn(groups[True])[: count // 3] + in_turn(groups[False]))[:count]

    def results(self, mutants):
        sys.path.insert(0, str(self.file.parent))
        exec(WARM_UP, {"__name__": "warm_up"})
        self.engine = {"__name__": self.file.stem, "__file__": str(self.file)}
        self.reading = files.namespace(self.file.parent)
        for place, statement in enumerate(self.statements[: max((place for place, _ in mutants), default=-1) + 1]):
            if "doc" in self.engine:
                self.engine["doc"].check()
            yield from (self.examine(place, slip) for where, slip in mutants if where == place)
            run(statement, self.file, self.engine)
            run(statement, self.file, self.reading)

    def examine(self, place, slip):
        result = Result(self.file.name, slip.line, slip.kind, slip.site, str(slip))
        first = self.statements[place]
        statements = [slip.made_in(first), *(self.statements[place + 1 :] if reaches_on(first, slip) else ())]
        answer = in_a_fork(lambda: self.ask_engine(statements))
        if answer is None:
            result.fault(CRASH, "it gave no answer")
            return result
        ran, findings = answer
        if ran < len(statements) or any(verdict != "proved" for _, verdict, _ in findings):
            result.outcome = CAUGHT
        try:
            self.compare(findings, self.ask_reading(statements[:ran]), result)
        except (Beyond, Misfit, TypeError, KeyError) as refusal:
            result.fault(UNEXPLAINED, f"it is not read: {refusal!r}")
        return result

    def ask_engine(self, statements):
        """How many of the statements run, and the line, verdict and message of each finding in them."""
        ran = 0
        with suppress(Exception):  # the user gets an error at that line, and no handout
            for statement in statements:
                run(statement, self.file, self.engine)
                ran += 1
        lines = range(statements[0].lineno, statements[ran - 1].end_lineno + 1) if ran else ()
        findings = [(each.place.line, each.verdict, each.message) for each in self.engine["doc"].check()] if ran else []
        # The file is cut short, so a reference to a later label is no fault.
        return ran, [each for each in findings if each[0] in lines and not (each[1] == "error" and "label" in each[2])]

    def ask_reading(self, statements):
        namespace, doc = dict(self.reading), self.reading["doc"]
        with doc.tentatively():
            for statement in statements:
                run(statement, self.file, namespace)
            return list(doc.steps)

    def compare(self, findings, steps, result):
        lines = defaultdict(Line)
        for step in steps:
            lines[step.line].steps.append(step)
            lines[step.line].changed += [step] * (step.key not in self.unchanged)
        for number, verdict, message in findings:
            line = lines[number]
            line.verdicts.append(verdict)
            if verdict == "refuted" and line.steps and not line.changed and result.site != "apply":
                result.fault(FALSE_ALARM, f"line {number} says what it did before, but: {message}")
        surviving = [number for number, line in lines.items() if line.survives]
        for number in random.Random(result.slip).sample(surviving, min(len(surviving), self.most_lines or inf)):
            line = lines[number]
            doubted = [verdict for verdict in map(judge, line.changed) if verdict.truth != TRUE]
            if len(doubted) > line.blamed:
                outcome = FALSE_PROOF if sum(verdict.fails for verdict in doubted) > line.blamed else UNEXPLAINED
                result.fault(outcome, f"line {number} is proved; the reading: {'; '.join(map(str, doubted))}")


def mutate(options, file):
    chapter, tally = Chapter(file, options.lines), Counter()
    chapter.mutants = [(place, slip) for place, slip in chapter.mutants if re.search(options.only, str(slip))]
    for result in chapter.results(chapter.sample(options.sample, options.seed) if options.sample else chapter.mutants):
        tally[result.outcome] += 1
        if options.json or result.outcome in FAULTS:
            print(json.dumps(asdict(result)) if options.json else result, flush=True)
    print(f"{file.name}: {dict(tally)}", file=sys.stderr, flush=True)
    return tally


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.proofs.mutate", description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=CHAPTERS, help="by default, every chapter")
    parser.add_argument("--sample", type=int, help="how many mutants of each file; by default, all")
    parser.add_argument("--seed", type=int, default=0, help="of the sample")
    parser.add_argument("--lines", type=int, help="judge at most so many of the lines that one mutant changes")
    parser.add_argument("--only", default="", help="only the mutants whose description matches this pattern")
    parser.add_argument("--json", action="store_true", help="a line for every mutant")
    parser.add_argument("--jobs", type=int, default=1, help="chapters at a time")
    options = parser.parse_args()
    # In a worker even for one job: a script that makes a handout gets a report on it when it ends.
    with ProcessPoolExecutor(options.jobs, FORK) as pool:
        tally = sum(pool.map(partial(mutate, options), options.files), Counter())
    print(f"{tally.total()} mutants: {dict(tally)}", file=sys.stderr)
    return int(any(tally[fault] for fault in FAULTS))


if __name__ == "__main__":
    sys.exit(main())
