"""A notation: the presets, and the TOML files that extend them."""

from __future__ import annotations

import re
import tomllib
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from os import PathLike
from pathlib import Path
from typing import Any

from derive.terms.errors import UsageError
from derive.terms.looks import latex_fault, look, outline

PRESETS = Path(__file__).with_name("presets")
MAX_BYTES = 100_000
_TABLES = ("symbols", "letters")
_OPERATORS = ("expectation", "variance", "covariance", "trace", "determinant", "rank", "log", "column_space")
_CHOICES = {
    "bold_style": ("italic", "upright"),
    "moment_brackets": ("()", "[]", "{}"),
    "matrix_brackets": ("[]", "()"),
    "degrees": ("brackets", "subscript"),
    "derivatives": ("fraction", "nabla"),
}


@dataclass(frozen=True, eq=False)
class Notation:
    """The keys of `presets/default.toml`, which says what each means."""

    transpose: str
    pseudoinverse: str
    bold: bool
    bold_style: str
    identity: str
    identity_size: bool
    ones: str
    expectation: str
    variance: str
    covariance: str
    moment_brackets: str
    trace: str
    determinant: str
    rank: str
    log: str
    column_space: str
    matrix_brackets: str
    normal: str
    degrees: str
    derivatives: str
    symbols: dict[str, str]
    letters: dict[str, str]
    files: tuple[Path, ...]  # what it was read from

    @cached_property
    def operators(self) -> frozenset[str]:
        """The outlines of the names that are followed by an argument in brackets."""
        return frozenset(outline(look(getattr(self, key))) for key in _OPERATORS)


def presets() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.toml"))


def load_notation(source: str | PathLike[str] | None = None) -> Notation:
    """A preset by name, or a TOML file; the default without either."""
    keys, files = _read(_locate(str(source or "default"), Path()), ())
    return Notation(**keys, files=files)


def _locate(source: str, folder: Path, place: str = "") -> Path:
    if source in presets():
        return PRESETS / f"{source}.toml"
    if not source.lower().endswith(".toml") and not (folder / source).is_file():
        raise UsageError(f"{place}there is no notation {source!r}: give a .toml file or one of {', '.join(presets())}")
    return folder / source


def _read(path: Path, extending: tuple[Path, ...]) -> tuple[dict[str, Any], tuple[Path, ...]]:
    if path.resolve() in extending:
        raise UsageError(f"{path}: this notation extends itself")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{path}: a notation file is at most {MAX_BYTES:,} bytes")
        text = path.read_text(encoding="utf-8-sig")
        own = tomllib.loads(text)
    except OSError as problem:
        raise UsageError(f"{path}: cannot read this notation: {problem.strerror}") from None
    except UnicodeDecodeError:
        raise UsageError(f"{path}: this is not UTF-8 text; save it as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as problem:
        raise UsageError(f"{path}: {problem}. Write each value in straight single quotes, as in '\\top'") from None
    if path == PRESETS / "default.toml":
        return own, (path,)
    parent = own.pop("extends", "default")
    if not isinstance(parent, str):
        raise UsageError(f"{_place(path, text, 'extends')}: extends takes the name of a preset or of a file")
    place = _place(path, text, "extends") + ": "
    keys, files = _read(_locate(parent, path.parent, place), (*extending, path.resolve()))
    for key, value in own.items():
        if fault := _fault(key, value, keys):
            raise UsageError(f"{_place(path, text, fault[0])}: {fault[1]}")
        keys[key] = keys[key] | value if key in _TABLES else value
    if not extending:
        _need_signs_distinct(keys, path, text)
    return keys, (*files, path)


def _need_signs_distinct(keys: dict[str, Any], path: Path, text: str) -> None:
    """A variance is a covariance, so those two may share a name."""
    signs = {key: outline(look(keys[key])) for key in (*_OPERATORS, "transpose", "pseudoinverse", "identity", "ones")}
    signs |= {"an inverse": "-1", "a square": "2", "a zero matrix": "0", "an exponential": "exp"}
    kinds = (
        (*_OPERATORS, "an exponential"),
        ("transpose", "pseudoinverse", "an inverse", "a square"),
        ("identity", "ones", "a zero matrix"),
    )
    for first, second in (pair for kind in kinds for pair in combinations(kind, 2)):
        if signs[first] == signs[second] and (first, second) != ("variance", "covariance"):
            raise UsageError(f"{_place(path, text, first)}: {first} and {second} would both print as {keys[first]}")


def _place(path: Path, text: str, key: str) -> str:
    line = re.search(rf"^[ \t\[\"']*{re.escape(key)}\b", text, re.MULTILINE)
    return f"{path}:{text.count(chr(10), 0, line.start()) + 1}" if line else str(path)


def _fault(key: str, value: Any, known: dict[str, Any]) -> tuple[str, str] | None:
    """The key at fault, and what is wrong with it."""
    if key not in known:
        from difflib import get_close_matches

        near = get_close_matches(key, [*known, "extends"], 1)
        return key, f"unknown key {key!r}; " + (f"did you mean {near[0]!r}?" if near else f"use {', '.join(known)}")
    if key in _TABLES:
        if not isinstance(value, dict):
            return key, f"{key} is a table: write [{key}], and below it lines such as H = 'P'"
        for name, tex in value.items():
            if name in known or name == "extends":
                return name, f"{name} is read as a symbol here: move it above [{key}]"
            if fault := latex_fault(tex):
                return name, f"{name} {fault}"
        return None
    if isinstance(known[key], bool):
        return None if isinstance(value, bool) else (key, f"{key} is true or false")
    if key in _CHOICES:
        return None if value in _CHOICES[key] else (key, f"{key} is {' or '.join(map(repr, _CHOICES[key]))}")
    return (key, f"{key} {fault}") if (fault := latex_fault(value)) else None
