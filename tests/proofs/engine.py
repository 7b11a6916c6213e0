"""What `derive` says of mutants. Those of one statement share the checking of all that comes before it."""

import ast
import gc
import multiprocessing
import traceback
from collections import deque
from contextlib import nullcontext, suppress

from derive.check.service import Service
from derive.document.calls.theorems import _finish
from tests.proofs.haste import shorter_search

FORK = multiprocessing.get_context("fork")
SECONDS = 1800  # for the mutants of one statement; only a hang takes as long
WARM_UP = """
from derive import *
doc = Handout("A false step, so that no mutant has to import the refuter")
doc.claim(Eq(E(doc.random("u")), 1))
doc.check()
"""


def run(statement, file, namespace):
    exec(compile(ast.Module([statement], []), str(file), "exec"), namespace)


def pieces(statement):
    """A block as statements that enter it, make its body and leave it, so that a mutant can start inside."""
    if not isinstance(statement, ast.With):
        return [statement]
    (item,) = statement.items
    enter, leave = ast.parse("_ = (block_ := _).__enter__(); block_.__exit__(None, None, None)").body
    for node in (*ast.walk(enter), *ast.walk(leave)):
        ast.copy_location(node, item.context_expr)
    enter.targets, enter.value.func.value.value = [item.optional_vars or enter.targets[0]], item.context_expr
    return [enter, *statement.body, leave]


def in_a_fork(work):
    """What the work returns, with none of its effects; None if it dies or hangs."""
    receiver, sender = FORK.Pipe(duplex=False)
    gc.collect()
    gc.freeze()  # or the child's collector would copy every page
    child = FORK.Process(target=lambda: sender.send(work()))
    child.start()
    sender.close()
    try:
        return receiver.recv() if receiver.poll(SECONDS) else None
    except EOFError:
        return None
    finally:
        child.kill()
        child.join()


class Bookmark:
    """All that a handout has recorded, to go back to. Its checking service goes back by itself, as after an edit."""

    def __init__(self, doc):
        self.saved, waiting = {}, [doc]
        while waiting:
            held = waiting.pop()
            if type(held).__module__.startswith("derive.document") and hasattr(held, "__dict__"):
                held = vars(held)
            if isinstance(held, dict | list | set | deque) and id(held) not in self.saved:
                self.saved[id(held)] = held, held.copy()
                waiting += held.values() if isinstance(held, dict) else held

    def go_back(self):
        for container, content in self.saved.values():
            container.clear()
            (container.update if isinstance(container, dict | set) else container.extend)(content)


class Engine:
    def __init__(self, file, hasty):
        self.effort = shorter_search if hasty else nullcontext
        exec(WARM_UP, {"__name__": "warm_up"})
        self.file, self.namespace, self.doc = file, {"__name__": file.stem, "__file__": str(file)}, None

    def advance(self, piece):
        run(piece, self.file, self.namespace)
        if self.doc is None and "doc" in self.namespace:
            self.doc = self.namespace["doc"]
            self.doc.verdicts.service = Service(editable=True)

    def answers(self, trials, unchanged):
        """For each trial, what `ask` gives, or else why it gave nothing. The last answer is on the unchanged piece."""
        self.doc.check()
        return in_a_fork(lambda: list(self._each(trials, unchanged))) or ["it gave no answer"] * (len(trials) + 1)

    def _each(self, trials, unchanged):
        gc.set_threshold(200_000)
        self.doc.verdicts.service._take_snapshot()
        bookmark = Bookmark(self.doc)
        for statements, concludes in trials:
            try:
                with self.effort():
                    yield self.ask(statements, concludes)
            except Exception:
                yield traceback.format_exc(limit=-3)
            bookmark.go_back()
        yield self.ask([[unchanged]], False)

    def ask(self, statements, concludes):
        """How many of the statements run, each in its pieces, and the line, verdict and message of their findings.

        With `concludes`, what the open theorem states is checked too.
        """
        ran, namespace, record = 0, dict(self.namespace), self.doc.namespace
        with suppress(Exception):  # the user gets an error at that line, and no handout
            for statement in statements:
                for piece in statement:
                    run(piece, self.file, namespace)
                if concludes:
                    _finish(record.open[-1], record)
                record.end_chain()
                ran += 1
        lines = {n for each in statements[:ran] for piece in each for n in range(piece.lineno, piece.end_lineno + 1)}
        findings = [(each.place.line, each.verdict, each.message) for each in self.doc.check()] if ran else []
        # The file is cut short, so a reference to a later label is no fault.
        return ran, [each for each in findings if each[0] in lines and not (each[1] == "error" and "label" in each[2])]
