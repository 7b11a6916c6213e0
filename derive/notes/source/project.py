"""Where a file of notes gets its macros from without saying so: its root file, its front matter, its project."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from derive.document.system.text_files import read_text
from derive.notes.source.files import File, Files
from derive.notes.source.text import Text, placed
from derive.terms.errors import UsageError

MAX_NEIGHBOURS = 200  # files of one folder that are looked at for a root
MAX_ROOT_BYTES = 1_000_000

FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?!\s*\n)(.*?\n)??(?:---|\.\.\.)[ \t]*$", re.S | re.M)
_ROOT = re.compile(
    r"^[ \t]*%+\s*!\s*TEX\s+root\s*=\s*(\S.*?)\s*$|^[ \t]*%+\s*TeX-master:\s*\"(.+)\""
    r"|^[ \t]*\\documentclass\s*\[(.+?)\]\s*\{subfiles\}",
    re.M | re.I,
)
_CLASS = re.compile(r"^[^%\n]*\\documentclass", re.M)
_PROJECTS = ("_quarto.yml", "_quarto.yaml", "myst.yml", "_bookdown.yml", "_toc.yml", "_site.yml", "conf.py")
_SETTINGS = ("_quarto.yml", "_quarto.yaml", "_metadata.yml", "_output.yml", "_site.yml", "myst.yml", "_config.yml")
_HEADERS = re.compile(r"header-includes|include-(?:in-header|before(?:-body)?)|in_header|before_body|preamble")
_WANTED = re.compile(rf"{_HEADERS.pattern}|metadata-files?|[mM]acros|\bmath\s*:")
_STRING = r"""r?"(?:[^"\\\n]|\\.)*"|r?'(?:[^'\\\n]|\\.)*'"""
_MACROS = re.compile(r"""\b[mM]acros["']?\s*[:=]\s*\{""")
_ENTRY = re.compile(
    rf"(?:[\s,]|//.*|#.*|/\*[\s\S]*?\*/)*(\w+|{_STRING})\s*:\s*"
    rf"(?:({_STRING})|\[\s*({_STRING})\s*(?:,\s*(\d)\s*(?:,\s*({_STRING})\s*)?)?,?\s*\])"
)


class Source(NamedTuple):
    """Something to read for its definitions alone."""

    file: File
    text: Text | None = None  # TeX that stands for a part of the file; None for the whole file
    trouble: str | None = None


def root_of(file: File) -> str | None:
    """The document that this file is a part of: the one that it names, or the only one nearby that includes it."""
    if named := _ROOT.search(file.text.chars):
        path = os.path.normpath(os.path.join(file.folder, next(filter(None, named.groups()))))
        path = path if os.path.splitext(path)[1] else f"{path}.tex"
        return None if os.path.realpath(path) == os.path.realpath(file.name) else path
    if _CLASS.search(file.text.chars):
        return None
    for folder in (file.folder, os.path.join(file.folder, "..")):
        stem = os.path.splitext(os.path.relpath(file.name, folder or "."))[0]
        call = re.compile(rf"^[^%\n]*\\(?:input|include|subfile)\s*\{{(?:\./)?{re.escape(stem)}(?:\.tex)?\}}", re.M)
        roots = [path for path, text in _neighbours(folder) if _CLASS.search(text) and call.search(text)]
        if roots:
            return os.path.normpath(roots[0]) if len(roots) == 1 else None
    return None


def _neighbours(folder: str) -> Iterator[tuple[str, str]]:
    try:
        names = sorted(name for name in os.listdir(folder or ".") if name.endswith(".tex"))
    except OSError:
        return
    for path in (os.path.join(folder, name) for name in names[:MAX_NEIGHBOURS]):
        try:
            if os.path.isfile(path) and os.path.getsize(path) <= MAX_ROOT_BYTES:
                yield path, read_text(path)
        except (OSError, UsageError):
            continue


def _folders_up(folder: str) -> list[str]:
    """From the folder of the project down to this one; only this one if it is in no project."""
    chain = [folder]
    while not any(os.path.isfile(os.path.join(chain[0], name)) for name in _PROJECTS):
        parent = os.path.normpath(os.path.join(chain[0], ".."))
        if os.path.abspath(parent) == os.path.abspath(chain[0]):
            return [folder]
        chain.insert(0, parent)
    return chain


def project_folder(folder: str) -> str:
    return _folders_up(folder)[0]


def is_myst(file: File) -> bool:
    """There, and only there, a line that starts with % is a comment."""
    top = project_folder(file.folder)
    marked = re.search(r"^(?:```+|:::+)\{(?!r\b|python)[a-z][a-z:-]*\}|format_name: myst", file.text.chars, re.M)
    return bool(marked) or any(os.path.isfile(os.path.join(top, name)) for name in ("myst.yml", "_toc.yml", "conf.py"))


def definitions_for(file: File, files: Files) -> Iterator[Source]:
    """For a Markdown file, in the order in which they take effect."""
    folders = _folders_up(file.folder)
    for path in (os.path.join(folder, name) for folder in folders for name in (*_SETTINGS, "conf.py")):
        if os.path.isfile(path):
            settings = files.open(path)
            yield from _scripts(settings) if path.endswith(".py") else _settings(settings, settings.text.chars, files)
    index = os.path.join(folders[0], "index.Rmd")
    if file.name.lower().endswith(".rmd") and os.path.isfile(index) and not os.path.samefile(index, file.name):
        first = files.open(index)
        if "bookdown" in first.text.chars or os.path.isfile(os.path.join(folders[0], "_bookdown.yml")):
            yield from _front_matter(first, files)
            yield Source(first)  # bookdown joins its chapters into one document
    yield from _front_matter(file, files)


def _front_matter(file: File, files: Files) -> Iterator[Source]:
    if front := FRONT_MATTER.match(file.text.chars):
        yield from _settings(file, front[1] or "", files)
    for script in re.finditer(r"^<script\b.*?</script>", file.text.chars, re.S | re.M):
        yield from _scripts(file, script[0])


def _settings(file: File, written: str, files: Files, follow: bool = True) -> Iterator[Source]:
    if not _WANTED.search(written):
        return
    import yaml

    try:
        # This loader makes only strings, lists and mappings, whatever tags the file has.
        tree = yaml.load(written, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        yield Source(file, trouble="its settings are not valid YAML, so any macros in them are missing")
        return
    for key, value in _pairs(tree, set()):
        if _HEADERS.fullmatch(key):
            yield from (source for each in _strings(value) for source in _header(file, key, each, files))
        elif key in ("macros", "Macros", "math") and isinstance(value, dict):
            tex = (_definition(name, *_strings(body)) for name, body in value.items() if _strings(body))
            yield Source(file, placed("".join(tex), file.start))
        elif key.startswith("metadata-file") and follow:
            paths = (os.path.join(file.folder, name) for name in _strings(value))
            for other in map(files.open, filter(os.path.isfile, paths)):
                yield from _settings(other, other.text.chars, files, follow=False)


def _pairs(tree: object, seen: set[int]) -> Iterator[tuple[str, object]]:
    if isinstance(tree, dict | list) and id(tree) not in seen:
        seen.add(id(tree))
        for key, value in tree.items() if isinstance(tree, dict) else (("", each) for each in tree):
            yield str(key), value
            yield from _pairs(value, seen)


def _strings(value: object) -> list[str]:
    leaves = (each for key, each in _pairs([value], set()) if key in ("", "file", "text", "macro"))
    return [each for each in leaves if isinstance(each, str)]


def _header(file: File, key: str, entry: str, files: Files) -> Iterator[Source]:
    """An entry is the text itself, or the name of a file."""
    if "\\" in entry or "<" in entry or "\n" in entry.strip() or key in ("header-includes", "preamble"):
        yield from _scripts(file, entry)
        yield Source(file, placed(re.sub(r"<script\b.*?</script>", "", entry, flags=re.S), file.start))
    elif os.path.isfile(path := os.path.join(file.folder, entry)):
        other = files.open(path)
        yield from _header(other, "header-includes", other.text.chars, files) if ".htm" in entry else [Source(other)]
    elif entry.endswith((".tex", ".sty", ".md", ".qmd")):
        yield Source(file, trouble=f"there is no file {path}")


def _scripts(file: File, script: str | None = None) -> Iterator[Source]:
    """The macros in a configuration of MathJax or KaTeX, in JavaScript or Python."""
    script, tex = file.text.chars if script is None else script, []
    for table in _MACROS.finditer(script):
        at = table.end()
        while entry := _ENTRY.match(script, at):
            name, *rest = (_unquoted(each) for each in entry.groups() if each)
            tex.append(_definition(name, *rest))
            at = entry.end()
    if tex:
        yield Source(file, placed("".join(tex), file.start))


def _unquoted(written: str) -> str:
    if written[-1] not in "\"'":
        return written
    return written[2:-1] if written[0] == "r" else re.sub(r"\\([\\\"'])", r"\1", written[1:-1])


def _definition(name: str, body: str, count: str = "", *default: str) -> str:
    count = count or max(re.findall(r"#([1-9])", body), default="0")
    name = name.lstrip("\\")
    return f"\\renewcommand{{\\{name}}}[{count}]{''.join(f'[{each}]' for each in default[:1])}{{{body}}}\n"
