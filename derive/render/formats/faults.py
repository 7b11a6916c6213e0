"""Faults in the author's own LaTeX or words, which show only as the page is made."""

from collections.abc import Iterable
from pathlib import Path

from derive.terms.errors import UsageError


class Misspelt(UsageError):
    """`typed` is the text at fault, by which its file and line can be found."""

    def __init__(self, typed: str, message: str) -> None:
        super().__init__(message)
        self.typed = typed

    def placed(self, files: Iterable[Path]) -> UsageError:
        for file in filter(Path.is_file, files):
            before, found, _ = file.read_bytes().partition(self.typed.encode())
            if found:
                return UsageError(f"{file}:{len((before + found).splitlines())}: {self}")
        return UsageError(str(self))
