"""Running a proof file with this reading in the place of `derive`."""

import builtins
import pkgutil
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

from tests.reading import scope, subjects
from tests.reading.errors import Beyond
from tests.reading.handout import PROOF_FILE
from tests.reading.vocabulary import star_import

for module in pkgutil.iter_modules(subjects.__path__, f"{subjects.__name__}."):
    import_module(module.name)


def namespace(folder=None):
    """Globals for a proof file, in which `derive` is this reading, and the files of the folder can be imported."""
    names = star_import()
    modules = {"derive": SimpleNamespace(**names, __all__=list(names))}

    def fresh():
        return {"__builtins__": vars(builtins) | {"__import__": load}, "__name__": "__main__", PROOF_FILE: True}

    def load(name, *arguments):
        if name.partition(".")[0] == "sympy":
            raise Beyond("SymPy is not read")
        if name not in modules and folder and (file := Path(folder, f"{name}.py")).exists():
            exec(compile(file.read_bytes(), str(file), "exec"), sibling := fresh())
            modules[name] = SimpleNamespace(**sibling)
        return modules.get(name) or builtins.__import__(name, *arguments)

    return fresh()


def steps_so_far():
    return scope.handout.get().steps


def read(source, folder=None):
    """The steps of a proof file."""
    exec(compile(source, "<proof>", "exec"), namespace(folder))
    return steps_so_far()
