"""The imports of a proof file: found as under `python FILE`, and the author's own run afresh each time."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType

from derive.document.system.installed import is_installed

Runner = Callable[[str, ModuleType], None]  # runs the file at this absolute path in this module


def is_reserved(name: str) -> bool:
    """A chapter called random.py or derive.py must not take the place of a module that we need."""
    return name in sys.stdlib_module_names or name in ("derive", "sympy", "mpmath")


class Importer:
    def __init__(self, folder: Path, run: Runner) -> None:
        self.folder, self._run = folder.absolute(), run
        self.missing: list[Path] = []  # where a module that was not found could appear
        self._own: set[str] = set()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Afterwards the author's modules are forgotten, and so is whatever they did to the search path."""
        search_path = sys.path.copy()
        sys.path.insert(0, str(self.folder))
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            sys.path[:] = search_path
            for name in self._own:
                sys.modules.pop(name, None)

    def register(self, name: str, module: ModuleType) -> None:
        self._own.add(name)
        sys.modules[name] = module

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if is_reserved(name.partition(".")[0]):
            return None if path else PathFinder.find_spec(name, [each for each in sys.path if each != str(self.folder)])
        folders = [each for each in path or sys.path if self._is_own(f"{each}/any")]
        for folder in folders:
            sys.path_importer_cache.pop(folder, None)  # it remembers which files there were
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in later)), None)
        if spec is None:
            stem = name.rpartition(".")[2]
            self.missing += [Path(folder, each) for folder in folders for each in (stem, f"{stem}.py")]
        elif spec.origin is None:  # a folder with no __init__.py
            if all(map(self._is_own, spec.submodule_search_locations or ())):
                self._own.add(name)
        elif isinstance(spec.loader, SourceFileLoader) and self._is_own(spec.origin):
            self._own.add(name)
            spec.loader = _Loader(name, spec.origin, self._run)
        return spec

    def _is_own(self, file: str) -> bool:
        """A course can itself be installed, as ours is."""
        installed_course = is_installed(f"{self.folder}/any") and Path(file).is_relative_to(self.folder)
        return installed_course or not is_installed(file)


class _Loader(SourceFileLoader):
    def __init__(self, name: str, file: str, run: Runner) -> None:
        super().__init__(name, file)
        self._run = run

    def exec_module(self, module: ModuleType) -> None:
        self._run(str(Path(self.path).absolute()), module)
