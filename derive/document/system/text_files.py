"""The text of a file that a user saved: notes, or data."""

from __future__ import annotations

from contextlib import suppress
from os import PathLike
from pathlib import Path

from derive.terms.errors import UsageError


def read_text(path: str | PathLike[str]) -> str:
    """UTF-8, UTF-16 with its byte order mark, or Windows-1252, which covers Latin-1. Every line ends in "\\n".

    Raises `OSError` if the file cannot be read, and `UsageError`, with the file's name, if it is not text.
    """
    try:
        text = _decoded(Path(path).read_bytes())
    except UnicodeDecodeError:
        raise UsageError(f"{path}: this UTF-16 text is damaged or cut short; save it again") from None
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise UsageError(f"{path}:{line}: this line has a NUL character; remove it, or save the file as UTF-8")
    return text


def _decoded(content: bytes) -> str:
    with suppress(UnicodeDecodeError):
        return content.decode("utf-8")
    # Its rules are fixed. Libraries that guess from statistics take a short `a × b` for Chinese. It is slow to import.
    from ftfy import guess_bytes

    return guess_bytes(content)[0]
