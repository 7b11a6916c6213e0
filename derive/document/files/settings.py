"""A course's defaults: the table [tool.derive] of the nearest pyproject.toml."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from derive.terms.errors import UsageError

_TYPES: dict[str, type[Any]] = {
    "notation": str,
    "template": str,
    "format": str,
    "build": str,
    "seed": int,
    "mistakes": int,
    "given": str,
    "title": str,
    "chapters": list,
}
_PATH_ENDINGS = {"notation": ".toml", "template": ".j2", "build": "", "given": ""}


@dataclass
class Settings:
    """Paths are already resolved against the folder of `file`."""

    file: Path | None = None
    notation: str | None = None
    template: str | None = None
    format: str = "tex"
    build: str = "build"
    seed: int = 0
    mistakes: int = 0
    given: str | None = None
    title: str | None = None
    chapters: list[Path] = field(default_factory=list)


def settings_files(path: Path) -> list[Path]:
    """Where its settings may be, nearest first."""
    start = path.resolve()
    return [folder / "pyproject.toml" for folder in (start, *start.parents)]


def settings_for(path: Path) -> Settings:
    file = next(filter(Path.is_file, settings_files(path)), None)
    try:
        content = file.read_bytes() if file else b""
    except OSError as problem:
        raise UsageError(f"{file}: cannot read these settings: {problem.strerror}") from problem
    if file is None or b"tool.derive" not in content:
        return Settings(file)
    import tomllib

    try:
        table = tomllib.loads(content.decode("utf-8-sig")).get("tool", {}).get("derive", {})
    except ValueError as problem:
        raise UsageError(f"{file}: {problem}") from problem
    for key, value in table.items():
        if key not in _TYPES:
            raise UsageError(f"{file}: [tool.derive] has no key {key!r}; its keys are {', '.join(_TYPES)}")
        if isinstance(value, bool) or not isinstance(value, _TYPES[key]):
            expected = {str: "a string", int: "a whole number", list: "a list of files"}[_TYPES[key]]
            raise UsageError(f"{file}: {key} in [tool.derive] is {expected}, not {value!r}")
        if key == "chapters":
            table[key] = [file.parent / str(chapter) for chapter in value]
        elif key in _PATH_ENDINGS and value.endswith(_PATH_ENDINGS[key]):
            table[key] = str(file.parent / value)
    return Settings(file, **table)
