"""Running proof files, and the author's own modules that they import."""

from __future__ import annotations

import ast
import os
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from functools import lru_cache, partial
from os import PathLike, fspath
from pathlib import Path
from traceback import walk_tb
from types import CodeType, ModuleType

from derive.check.places import Place, Source
from derive.document import handout as handouts
from derive.document.files.importing import Importer, is_reserved
from derive.document.files.python_errors import explained, sympy_hint
from derive.document.files.session import Session
from derive.document.handout import Handout
from derive.document.proofreading.ignored_lines import IgnoredLines
from derive.document.recording.frames import sources
from derive.terms.errors import UsageError
from derive.terms.namespace import Namespace, active


class LoadError(UsageError):
    """A proof file did not run to its end. `handout` holds what it had recorded by then."""

    def __init__(self, place: Place, message: str, handout: Handout | None = None) -> None:
        super().__init__(f"{place.file}:{place.line}: {message}" if place.line else f"{place.file}: {message}")
        self.place, self.message, self.handout = place, message, handout


def load(path: str | PathLike[str]) -> Handout:
    """Run a proof file, sharing nothing with any other."""
    with Folder(Path(path).parent).imports() as folder:
        return folder.load(fspath(path))


def _compiled(text: bytes, file: str) -> tuple[ast.Module, CodeType, Source]:
    tree = ast.parse(text, file)
    return tree, compile(tree, file, "exec", dont_inherit=True), Source(text)


# Known by its text. Python's own cache goes by the time, and is stale when a file is saved twice in a second.
_compiled_once = lru_cache(maxsize=64)(_compiled)


class Folder:
    """The files of one folder, each of which runs once however many others import it."""

    def __init__(self, path: Path, session: Session | None = None) -> None:
        self.path, self._session = path, session
        self.finished: list[Handout] = []  # in the order in which their files ended
        self.importer = Importer(path, self._run_import)
        self._files: list[str] = []  # as reports name them
        self._modules: dict[str, ModuleType] = {}  # by absolute path, as is `_made`
        self._made: dict[str, list[Handout]] = {}
        self._ignored = IgnoredLines()
        self._errors: list[tuple[Place, str]] = []  # not yet given to a handout

    @contextmanager
    def imports(self) -> Iterator[Folder]:
        """Within this, proof files import as they would under `python FILE`."""
        try:
            with self.importer.in_use():
                yield self
        finally:
            for file in self._files:
                sources.pop(file, None)

    def load(self, file: str) -> Handout:
        name, path = Path(file).stem, str(Path(file).absolute())
        module = self._modules.get(path)
        try:
            if module is None:
                module = ModuleType("__main__")
                module.__file__ = file
                if name not in sys.modules and not is_reserved(name):
                    self.importer.register(name, module)
                with chdir(os.curdir):  # a file that changes the working folder does so for itself alone
                    self._run(path, file, module)
        except (Exception, SystemExit) as problem:
            if sys.modules.get(name) is module:
                del sys.modules[name]
            made = self._made.get(path)
            raise LoadError(*self._explain(problem, file), made[-1] if made else None) from problem
        # A file may also go on with a handout that it imports.
        found = self._made[path] or list({id(v): v for v in vars(module).values() if isinstance(v, Handout)}.values())
        if not found:
            raise LoadError(Place(file, 0), "this file makes no handout: start with doc = Handout('Title')")
        if len(found) > 1:
            raise LoadError(found[1].place, "a proof file makes one handout: move this one to a file of its own")
        found[0].namespace.add_errors(self._errors)
        self._errors = []
        return found[0]

    def names(self, file: str) -> dict[str, object]:
        return vars(self._modules[str(Path(file).absolute())])

    def _run_import(self, path: str, module: ModuleType) -> None:
        inside = Path(path).is_relative_to(self.importer.folder)
        self._run(path, str(self.path / Path(path).relative_to(self.importer.folder)) if inside else path, module)

    def _run(self, path: str, file: str, module: ModuleType) -> None:
        self._files.append(file)
        self._modules[path] = module
        made = self._made[path] = []
        handouts.listeners.append(partial(self._note_handout, path))
        outer = active.set(Namespace())
        try:
            text = Path(path).read_bytes()
            tree, code, sources[file] = (_compiled_once if self._session else _compiled)(text, file)
            if self._session:
                self._session.texts[path] = file, text
            exec(code, vars(module))
        except BaseException:
            del self._modules[path]
            raise
        finally:
            active.reset(outer)
            handouts.listeners.pop()
        self._errors += self._ignored.find(tree.body, file, vars(module))
        self.finished += made

    def _note_handout(self, path: str, handout: Handout) -> None:
        if self._session:
            self._session.resume(handout, path, len(self._made[path]))
        self._made[path].append(handout)

    def _explain(self, problem: BaseException, file: str) -> tuple[Place, str]:
        frames = list(walk_tb(problem.__traceback__))
        own = [(frame, line) for frame, line in frames if frame.f_code.co_filename in self._files]
        if isinstance(problem, SyntaxError) and problem.filename in self._files:
            return Place(problem.filename, problem.lineno or 0), explained(problem)
        if not own and isinstance(problem, OSError):
            return Place(file, 0), f"cannot read this file: {problem.strerror}"
        if not own:
            return Place(file, 0), explained(problem)
        frame, line = own[-1]
        return Place(frame.f_code.co_filename, line), explained(problem) + sympy_hint(frame, frames[-1][0])
