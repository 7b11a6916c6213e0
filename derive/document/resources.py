"""The folders that ship with the package."""

from pathlib import Path


def shipped(folder: str) -> Path:
    """`templates` or `proofs`: inside the package once it is installed, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder
