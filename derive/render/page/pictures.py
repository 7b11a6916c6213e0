"""How an output refers to the author's pictures."""

from __future__ import annotations

import re
from base64 import b64encode
from os.path import relpath
from pathlib import Path
from urllib.parse import quote

from derive.document.items import Picture
from derive.terms.errors import UsageError

_MEDIA = {".svg": "image/svg+xml", ".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg"}
_FOR_LATEX = (".pdf", ".png", ".jpg", ".jpeg")
MAX_BYTES = 50_000_000


class Pictures:
    """`folder` is that of the output. A PDF has none: its pictures are copied to where it is compiled."""

    def __init__(self, extension: str, folder: Path | None) -> None:
        self._extension, self._folder = extension, folder
        self.copies: dict[str, Path] = {}

    def source(self, picture: Picture) -> str:
        file = self._usable(picture)
        if self._extension == ".html":
            return f"data:{_MEDIA[file.suffix.lower()]};base64,{b64encode(file.read_bytes()).decode()}"
        if self._folder is None:
            name = f"picture-{len(self.copies) + 1}{file.suffix.lower()}"
            self.copies[name] = file
            return name
        path = Path(relpath(file.resolve(), self._folder.resolve())).as_posix()
        if self._extension != ".tex":
            return quote(path)
        if special := re.search(r"[\\{}%#$^~&\"|`\x00-\x1f]|  ", path):
            raise _fault(picture, f"LaTeX cannot take the path {path}, which has {special[0]!r}: rename it")
        return path

    def _usable(self, picture: Picture) -> Path:
        """The picture, or a namesake in a format that this output can show."""
        endings = _FOR_LATEX if self._extension == ".tex" else tuple(_MEDIA)
        own = [picture.file] if picture.file.suffix.lower() in endings else []
        file = next(filter(Path.is_file, [*own, *map(picture.file.with_suffix, endings)]), None)
        if file is None:
            raise _fault(
                picture, f"this format cannot show {picture.file}: save it beside that as {', '.join(endings)}"
            )
        if file.stat().st_size > MAX_BYTES:
            raise _fault(picture, f"{file} is over {MAX_BYTES // 10**6} MB")
        return file


def _fault(picture: Picture, message: str) -> UsageError:
    return UsageError(f"{picture.place.file}:{picture.place.line}: {message}")
