"""Make slips in proof files, and require that whatever `derive` still proves is true under the tests' own reading.

docs/testing.md gives the method.
"""

import argparse
import ast
import json
import random
import re
import sys
import tomllib
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass, field, replace
from functools import cache, partial
from itertools import zip_longest
from math import inf
from pathlib import Path

from tests.proofs.engine import FORK, Engine, pieces, run
from tests.proofs.haste import leave_out_messages
from tests.proofs.slips import called, slips
from tests.reading import files
from tests.reading.errors import Beyond, Misfit
from tests.reading.judge import ENOUGH, IF_MOMENTS, TRUE, Verdict, judge
from tests.reading.subjects.conditioning import HasMoments
from tests.reading.terms import Application, Dimension, Index, Symbol, Term, Whole

CHAPTERS = sorted((Path(__file__).parents[2] / "proofs").glob("*.py"))
LOGIC = {"given", "implies", "iff", "a named statement"}
LASTING = ("assume", "a declaration", "a named statement")  # a slip there changes later steps

CAUGHT, SURVIVED, ARGUED = "caught", "true, and proved", "true by argument"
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
    number: int = 0  # among the mutants of its file
    details: list = field(default_factory=list)

    def __str__(self):
        return "\n    ".join([f"{self.file}:{self.line}: {self.outcome}: #{self.number}, {self.slip}", *self.details])

    def fault(self, outcome, detail):
        self.outcome = min(outcome, self.outcome, key=(*FAULTS, ARGUED, CAUGHT, SURVIVED).index)
        self.details.append(detail)


@dataclass
class Line:
    """A line may hold several steps. If their verdicts cannot be told apart, as many may be untrue as are blamed."""

    verdicts: list = field(default_factory=list)  # of `derive`
    steps: list = field(default_factory=list)  # of the reading
    changed: list = field(default_factory=list)

    @property
    def blamed(self):
        return sum(verdict != "proved" for verdict in self.verdicts)

    def without_the_blamed(self):
        if len(self.verdicts) != len(self.steps):
            return self
        proved = [step for step, verdict in zip(self.steps, self.verdicts, strict=True) if verdict == "proved"]
        return Line(["proved"] * len(proved), proved, [step for step in self.changed if step in proved])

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


@cache
def argued():
    """By chapter, the slips that the reading cannot judge, and that survivors.toml shows to be harmless."""
    slips = defaultdict(set)
    for each in tomllib.loads(Path(__file__).with_name("survivors.toml").read_text(encoding="utf-8"))["survivor"]:
        slips[each["chapter"]].update(each["slips"])
    return slips


def is_clean(answer, statements=1):
    """Whether they all ran, and all is proved."""
    return answer[0] == statements and all(verdict == "proved" for _, verdict, _ in answer[1])


def with_conclusions_last(statement):
    """What a theorem states is checked after its proof. So written there, its mutants share the checking of that."""
    if isinstance(statement, ast.With):
        statement.body.sort(key=lambda each: called(getattr(each, "value", None)) == "state")
    return statement


def narrowed(step):
    """With only the assumptions that are on sizes alone, or that a chain of shared symbols joins to the statement."""

    def own(node):
        return {symbol for symbol in node.symbols if not isinstance(symbol, Whole)}

    reached = own(step.statement)
    while more := {symbol for each in step.assumptions if own(each) & reached for symbol in own(each)} - reached:
        reached |= more
    assumptions = tuple(each for each in step.assumptions if own(each) <= reached)
    return replace(step, assumptions=assumptions, symbols=tuple(each for each in step.symbols if own(each) <= reached))


def assumed_in(step):
    return tuple(each.key for each in step.assumptions)


def moments_in(step):
    for node in step.statement.walk():
        if isinstance(node, HasMoments) or (isinstance(node, Application) and node.operator.averages):
            yield assumed_in(step), tuple(part.key for part in node.parts)


class Chapter:
    """The file runs once, in `derive` and in the reading. Each mutant starts just before its piece."""

    def __init__(self, file, most_lines=None, instances=ENOUGH):
        self.file, self.most_lines, self.instances = file, most_lines, instances
        self.statements = list(map(with_conclusions_last, ast.parse(file.read_text(encoding="utf-8")).body))
        self.mutants, namespace = [], files.namespace(file.parent)
        for place, statement in enumerate(self.statements):
            run(statement, file, namespace)
            self.mutants += [(place, slip) for slip in slips(statement, Names(namespace, statement))]
        self.unchanged = {step.key for step in namespace["doc"].steps}
        self.numbers = {slip: number for number, (_, slip) in enumerate(self.mutants)}
        self.moments = {moment for step in namespace["doc"].steps for moment in moments_in(step)}
        self.judged = {}

    def sample(self, count, seed):
        """Some from each kind of slip in turn. A third are in logic, if it has as many, where readings differ most."""
        rng = random.Random(f"{seed} {self.file.name}")
        groups = {True: defaultdict(list), False: defaultdict(list)}
        for mutant in rng.sample(self.mutants, len(self.mutants)):
            groups[mutant[1].site in LOGIC or "ForAll" in mutant[1].kind][mutant[1].kind].append(mutant)

        def in_turn(kinds):
            return [each for row in zip_longest(*rng.sample(list(kinds.values()), len(kinds))) for each in row if each]

        return (in_turn(groups[True])[: count // 3] + in_turn(groups[False]))[:count]

    def results(self, mutants, hasty=False):
        sys.path.insert(0, str(self.file.parent))
        engine, self.reading = Engine(self.file, hasty), files.namespace(self.file.parent)
        for place, statement in enumerate(self.statements[: max((place for place, _ in mutants), default=-1) + 1]):
            for start, piece in enumerate(pieces(statement)):
                inside = set(ast.walk(piece))
                if own := [slip for where, slip in mutants if where == place and slip.old in inside]:
                    written, trials = zip(*(self.trial(place, start, slip) for slip in own), strict=True)
                    *answers, control = engine.answers(trials, piece)
                    assert is_clean(control), f"{self.file.name}:{piece.lineno} fails after its mutants: {control}"
                    yield from map(self.examine, own, written, answers)
                engine.advance(piece)
            run(statement, self.file, self.reading)

    def trial(self, place, start, slip):
        """The statements that the slip can change: whole, and as the engine runs them from this piece on."""
        first = slip.made_in(self.statements[place])
        if not isinstance(first, ast.With):
            statements = [first, *(self.statements[place + 1 :] if slip.site in LASTING else ())]
            return statements, ([[each] for each in statements], False)
        if slip.site not in LASTING:
            del first.body[start:]
        return [first], ([pieces(first)[start:-1]], slip.site in (*LASTING, "state"))

    def examine(self, slip, statements, answer):
        result = Result(self.file.name, slip.line, slip.kind, slip.site, str(slip), number=self.numbers[slip])
        if isinstance(answer, str):
            result.fault(CRASH, answer)
            return result
        ran, findings = answer
        if not is_clean(answer, len(statements)):
            result.outcome = CAUGHT
        try:
            self.compare(findings, self.ask_reading(statements[:ran]), result)
        except (Beyond, Misfit, TypeError, KeyError) as refusal:
            result.fault(UNEXPLAINED, f"it is not read: {refusal!r}")
        if result.outcome == UNEXPLAINED and result.slip in argued().get(result.file, ()):
            result.outcome = ARGUED
        return result

    def ask_reading(self, statements):
        namespace, doc = dict(self.reading), self.reading["doc"]
        with doc.tentatively():
            for statement in statements:
                run(statement, self.file, namespace)
            return list(doc.steps)

    def judge(self, step):
        """What holds without the assumptions on other symbols holds with them, and is quicker to try."""
        verdict = self.judge_as_it_is(narrowed(step), step)
        return verdict if verdict.truth == TRUE else self.judge_as_it_is(step, step)

    def judge_as_it_is(self, step, whole):
        if step.key not in self.judged:
            self.judged[step.key] = judge(step, self.instances)
        verdict = self.judged[step.key]
        # Whether a moment exists is no question about the slip, if the chapter takes it under the same assumptions.
        is_old = {(assumed_in(whole), moment) for moment in verdict.moments} <= self.moments
        return Verdict(TRUE) if verdict.truth == IF_MOMENTS and is_old else verdict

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
        lines = {number: line.without_the_blamed() for number, line in lines.items()}
        surviving = [number for number, line in lines.items() if line.survives]
        for number in random.Random(result.slip).sample(surviving, min(len(surviving), self.most_lines or inf)):
            line = lines[number]
            doubted = [verdict for verdict in map(self.judge, line.changed) if verdict.truth != TRUE]
            if len(doubted) > line.blamed:
                outcome = FALSE_PROOF if sum(verdict.fails for verdict in doubted) > line.blamed else UNEXPLAINED
                result.fault(outcome, f"line {number} is proved; the reading: {'; '.join(map(str, doubted))}")


def mutate(options, file):
    chapter, tally = Chapter(file, options.lines, options.instances), Counter()
    chapter.mutants = [(place, slip) for place, slip in chapter.mutants if re.search(options.only, str(slip))]
    if options.numbers:
        chapter.mutants = [each for each in chapter.mutants if chapter.numbers[each[1]] in options.numbers]
    mutants = chapter.sample(options.sample, options.seed) if options.sample else chapter.mutants
    for result in chapter.results(mutants, options.hasty):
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
    parser.add_argument("--instances", type=int, default=ENOUGH, help="in which a surviving step must hold")
    parser.add_argument("--only", default="", help="only the mutants whose description matches this pattern")
    parser.add_argument("--numbers", type=int, nargs="+", help="only the mutants of these numbers")
    parser.add_argument("--json", action="store_true", help="a line for every mutant")
    parser.add_argument("--jobs", type=int, default=1, help="chapters at a time")
    parser.add_argument("--hasty", action="store_true", help="no messages or repairs, and a shorter search")
    options = parser.parse_args()
    if options.hasty:
        leave_out_messages()
    # In a worker even for one job: a script that makes a handout gets a report on it when it ends.
    with ProcessPoolExecutor(options.jobs, FORK) as pool:
        tally = sum(pool.map(partial(mutate, options), options.files), Counter())
    print(f"{tally.total()} mutants: {dict(tally)}", file=sys.stderr)
    return int(any(tally[fault] for fault in FAULTS))


if __name__ == "__main__":
    sys.exit(main())
