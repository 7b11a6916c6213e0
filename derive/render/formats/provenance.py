"""The comment by which we know an output as ours: a digest of where its source is, and a digest of its content.

It is inside the file, and the source's place is relative to the file, so it holds in a clone or a moved folder.
"""

from __future__ import annotations

import os
import re
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

_WORDS = b"Written by derive, which will not replace it once it is edited."
_MARK = re.compile(rb"^(?:%|<!--) " + re.escape(_WORDS) + rb" Source (\w+), content (\w+)\.(?: -->)?$\n?", re.MULTILINE)


class Mark(NamedTuple):
    source: bytes
    intact: bool  # whether the rest of the file is as it was written


def source_digest(source: Path | None, output: Path) -> bytes:
    """Only a digest, since the way from an output to its source can name the folders of a machine."""
    if source is None:
        return _digest(b"")
    # A link to a proof file takes its imports and data from its own folder, so it is a source of its own.
    real = source.resolve() if source.is_dir() else source.parent.resolve() / source.name
    way = Path(os.path.relpath(real, output.parent)) if real.drive == output.drive else real
    return _digest(os.fsencode(way.as_posix()))


def marked(content: bytes, extension: str, source: bytes) -> bytes:
    """The mark goes last, since front matter and TeX's magic comments must come first."""
    if extension == ".pdf":
        # Readers look for these last lines from the end, and no offset in the file points past them.
        head, keyword, offset = content.rpartition(b"startxref")
        tail = keyword + offset
    else:
        gap = b"\n" if extension in (".md", ".qmd") else b""
        head, tail = content.removesuffix(b"\n") + b"\n" + gap, b""
    words = b"%s Source %s, content %s." % (_WORDS, source, _digest(plain_line_ends(head + tail)))
    return head + (b"%% %s\n" if extension in (".tex", ".pdf") else b"<!-- %s -->\n") % words + tail


def mark_of(content: bytes) -> Mark | None:
    content = plain_line_ends(content)
    if not (found := list(_MARK.finditer(content))):
        return None
    last = found[-1]
    return Mark(last[1], last[2] == _digest(content[: last.start()] + content[last.end() :]))


def plain_line_ends(content: bytes) -> bytes:
    """Git may change them in a checkout, and that is no edit."""
    return content.replace(b"\r\n", b"\n")


def _digest(content: bytes) -> bytes:
    return blake2b(content, digest_size=8).hexdigest().encode()
