"""What is installed, and so not the author's to edit: Python, packages, and the folders that ship with ours."""

import os
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[2]
_LIBRARIES = Path(os.__file__).parent, _PACKAGE


def shipped(folder: str) -> Path:
    """`templates` or `proofs`: inside the package once it is installed, beside it in a checkout."""
    return _PACKAGE / folder if (_PACKAGE / folder).is_dir() else _PACKAGE.parent / folder


def is_installed(file: str) -> bool:
    """Whether the file is part of Python or of an installed package, and so is not one that the author edits."""
    return _is_library(os.path.dirname(os.path.abspath(file)))


@cache
def _is_library(name: str) -> bool:
    folder = Path(name)
    if folder in _LIBRARIES or folder.name in ("site-packages", "dist-packages"):
        return True
    # With pip's --target, packages are installed in a folder of any name.
    if folder.name.isidentifier() and any(folder.parent.glob(f"{folder.name}-*.dist-info")):
        return True
    return folder != folder.parent and _is_library(str(folder.parent))
