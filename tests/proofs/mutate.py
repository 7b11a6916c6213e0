"""Check every mutant of a proof file, and print one JSON line for each:  python mutate.py FILE

The file runs once. Where a mutant would first differ, the process forks, so no earlier step is checked again.
Whether a mutant is false is asked of the refuter alone.
"""

import ast
import copy
import gc
import importlib
import json
import os
import pkgutil
import sys
import traceback

import derive.refute
from derive.document import diagnosis
from derive.document.handout import Handout
from derive.document.loading import load
from derive.refute.attack import BUDGET, attack
from derive.subjects.logic.meaning import meaning

STARTS = ("chain", "given")
LINKS = ("eq", "ge", "gt", "le", "lt", "dist", "implies", "iff")
STEPS = (*STARTS, *LINKS, "claim", "state", "text")


def slips(node):
    match node:
        case ast.Attribute(value, "T"):
            yield "drop a transpose", value
        case ast.UnaryOp(ast.USub(), value):
            yield "flip a sign", value
        case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
            yield "flip a sign", ast.BinOp(left, ast.Add() if isinstance(sign, ast.Sub) else ast.Sub(), right)
            if ast.unparse(node) == "n - p - 1":
                yield "n − p for n − p − 1", left
        case ast.BinOp(ast.Name("sigma" | "sigma_hat") as base, ast.Pow(), _):
            yield "σ for σ²", base
        case ast.BinOp(ast.BinOp(first, ast.MatMult(), left), ast.MatMult() as times, right):
            yield "swap factors", ast.BinOp(ast.BinOp(first, times, right), times, left)
        case ast.BinOp(left, ast.MatMult() as times, right):
            yield "swap factors", ast.BinOp(right, times, left)


class Replace(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = ast.dump(old, include_attributes=True), ast.copy_location(copy.deepcopy(new), old)

    def visit(self, node):
        return self.new if ast.dump(node, include_attributes=True) == self.old else self.generic_visit(node)


def mutants(statement):
    """Each slip in a step, with the lines that may be blamed: a term in a chain belongs to the links on both sides."""
    calls = [node for node in ast.walk(statement) if getattr(getattr(node, "func", None), "attr", None) in STEPS]
    for call in calls:
        lines = [call.func.end_lineno] * (call.func.attr not in STARTS)
        lines += [after.func.end_lineno for after in calls if after.func.value is call]
        for argument in (*call.args, *call.keywords):
            for node in ast.walk(argument):
                for kind, new in slips(node):
                    yield kind, lines, Replace(node, new).visit(copy.deepcopy(statement))


class Run:
    def __init__(self, file):
        self.file, self.names, self.mutant, self.steps = file, {}, None, []
        self.lasting = False  # whether the mutant reaches past the statement or theorem that it is in
        self.unchanged = {str(step.statement) for step in load(file).steps}

    def forked(self, **mutant):
        """True in the child, which carries the mutant."""
        if self.mutant:
            return False
        self.checked = len(self.names["doc"].check())
        if child := os.fork():
            assert os.waitpid(child, 0)[1] == 0
            return False
        self.mutant, self.lasting = mutant, self.lasting and not mutant["lines"]
        return True

    def execute(self, statement):
        if isinstance(statement, ast.With):
            (item,) = statement.items
            with eval(compile(ast.Expression(item.context_expr), self.file, "eval"), self.names) as theorem:
                for inner in statement.body:
                    self.execute(inner)
            if item.optional_vars:
                self.names[item.optional_vars.id] = theorem
            return
        for kind, lines, changed in mutants(statement):
            if self.forked(kind=kind, lines=lines, source=ast.unparse(changed)):
                statement = changed
                break
        exec(compile(ast.fix_missing_locations(ast.Module([statement], [])), self.file, "exec"), self.names)
        # One misfit is much like another, so only well-shaped slips go on to the end of their theorem.
        if self.mutant and not all(step["shaped"] for step in self.judged()):
            self.report()

    def leave_out_hypotheses(self):
        assume = Handout.assume

        def all_but_one(doc, *statements, **options):
            for gone in statements:
                self.lasting = self.lasting if self.mutant else not doc.namespace.open
                if self.forked(kind="remove a hypothesis", lines=None, source=str(gone)):
                    statements = [each for each in statements if each is not gone] or [self.names["Eq"](0, 0)]
                    break
            assume(doc, *statements, **options)

        Handout.assume = all_but_one

    def judged(self):
        """The findings since the fork."""
        doc, whole = self.names["doc"], self.mutant["lines"] is None
        findings = doc.check()[self.checked + len(self.steps) :]
        stages = {id(step.outcome): stage for step, stage in doc.checked().stages.items()}
        for finding in findings:
            claim = finding.subject
            shaped = not getattr(claim, "fault", None)
            false = not shaped
            if shaped and finding.kind == "step" and (whole or str(claim) not in self.unchanged):
                given = stages[id(finding.outcome)].assumptions
                # Without one of the model's hypotheses every later step is in question, so each gets a shorter search.
                false = bool(attack(given, meaning(claim, given), BUDGET // 10 if self.lasting else BUDGET))
            self.steps.append(
                {"line": finding.place.line, "verdict": finding.verdict, "false": false, "shaped": shaped}
            )
        return self.steps

    def report(self):
        print(json.dumps(self.mutant | {"steps": self.judged()}), flush=True)
        os._exit(0)

    def main(self):
        for module in pkgutil.walk_packages(derive.refute.__path__, "derive.refute."):
            importlib.import_module(module.name)  # or every child would
        gc.disable()
        diagnosis.advice = lambda *_: []  # it takes most of the time, and changes no verdict
        self.leave_out_hypotheses()
        with open(self.file, encoding="utf-8") as source:
            statements = ast.parse(source.read()).body
        try:
            for statement in statements:
                self.execute(statement)
                if self.mutant and (not self.lasting or any(step["false"] for step in self.judged())):
                    break
            if self.mutant:
                self.report()
        except Exception:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)


if __name__ == "__main__":
    Run(sys.argv[1]).main()
