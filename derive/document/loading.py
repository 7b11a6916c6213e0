"""Running proof files, and the siblings that they import."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from os import PathLike, fspath
from pathlib import Path
from traceback import walk_tb
from types import CodeType, ModuleType
from typing import Any

from derive.document import handout as handouts
from derive.document.handout import Handout
from derive.document.items import Place
from derive.document.near_misses import explained, sympy_hint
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


class Folder:
    """The files of one folder, each of which runs once however many others import it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.files: list[str] = []  # those that have been read, for whoever watches them
        self.finished: list[Handout] = []  # in the order in which their files ended
        self._modules: dict[str, ModuleType] = {}
        self._made: dict[str, list[Handout]] = {}
        self._finder = FileFinder(str(path), (lambda name, file: _Loader(name, file, self), [".py"]))  # type: ignore[arg-type]

    @contextmanager
    def imports(self) -> Iterator[Folder]:
        """Within this, proof files can import their siblings."""
        sys.meta_path.insert(0, self)
        before = set(sys.modules)
        try:
            yield self
        finally:
            sys.meta_path.remove(self)
            for name in set(sys.modules) - before:
                if name.partition(".")[0] in self._modules:
                    del sys.modules[name]

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        # A chapter called random.py or derive.py must not take the place of a module that we need.
        if path is not None or name in sys.stdlib_module_names or name in ("derive", "sympy"):
            return None
        spec = self._finder.find_spec(name)
        return spec if spec and spec.loader else None

    def load(self, file: str) -> Handout:
        name = Path(file).stem
        module = self._modules.get(name)
        try:
            if module is None:
                module = ModuleType("__main__")
                module.__file__ = file
                if name not in sys.modules and self.find_spec(name, None):
                    sys.modules[name] = module
                self.run(name, file, module)
        except (Exception, SystemExit) as problem:
            if sys.modules.get(name) is module:
                del sys.modules[name]
            made = self._made.get(name)
            raise LoadError(*self._explain(problem, file), made[-1] if made else None) from problem
        # A file may also go on with a handout that it imports.
        found = self._made[name] or list({id(v): v for v in vars(module).values() if isinstance(v, Handout)}.values())
        if not found:
            raise LoadError(Place(file, 0), "this file makes no handout: start with doc = Handout('Title')")
        if len(found) > 1:
            raise LoadError(found[1].place, "a proof file makes one handout: move this one to a file of its own")
        return found[0]

    def run(self, name: str, file: str, module: ModuleType) -> None:
        self.files.append(file)
        self._modules[name] = module
        made = self._made[name] = []
        handouts.listeners.append(made.append)
        outer = active.set(Namespace())
        try:
            exec(_compiled(file), vars(module))
        except BaseException:
            del self._modules[name]
            raise
        finally:
            active.reset(outer)
            handouts.listeners.pop()
        self.finished += made

    def _explain(self, problem: BaseException, file: str) -> tuple[Place, str]:
        frames = list(walk_tb(problem.__traceback__))
        own = [(frame, line) for frame, line in frames if frame.f_code.co_filename in self.files]
        if isinstance(problem, SyntaxError) and problem.filename in self.files:
            return Place(problem.filename, problem.lineno or 0), explained(problem)
        if not own and isinstance(problem, OSError):
            return Place(file, 0), f"cannot read this file: {problem.strerror}"
        if not own:
            return Place(file, 0), explained(problem)
        frame, line = own[-1]
        return Place(frame.f_code.co_filename, line), explained(problem) + sympy_hint(frame, frames[-1][0])


class _Loader(SourceFileLoader):
    """Compiles afresh: a cached copy can be stale when a file is saved twice in a second."""

    def __init__(self, name: str, file: str, folder: Folder) -> None:
        super().__init__(name, file)
        self._folder = folder

    def exec_module(self, module: Any) -> None:
        relative = self._folder.path / Path(self.path).relative_to(self._folder.path.absolute())
        self._folder.run(self.name, str(relative), module)


def _compiled(file: str) -> CodeType:
    return compile(Path(file).read_bytes(), file, "exec", dont_inherit=True)
