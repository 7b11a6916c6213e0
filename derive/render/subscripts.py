"""Positions as subscripts, on names that may have subscripts of their own."""

from collections.abc import Collection, Mapping

from derive.render.boxes import NOTHING, Box, fence, letter, listed, row, scripted
from derive.render.names import Names, look


def lowered(names: Names, base: Box, places: list[Box]) -> Box:
    script = row(*places, kind="tight") if all(not p.parts and p.width < 1 for p in places) else listed(places)
    box = scripted(base, script)
    # Brackets keep the entry 0 of β apart from a symbol that is called beta_0.
    if (base.kind == "scripted" and base.parts[1].tex) or look(box) in names.taken:
        return scripted(fence(base), script)
    return box


def indexed(names: Names, name: Box, places: Mapping[str, Box]) -> Box:
    """A name with free indices, given by their LaTeX. Each place goes where the name spells its index, or below."""
    base, *scripts = name.parts if name.kind == "scripted" else (name, NOTHING, NOTHING)
    below, above = (_script_parts(script, places) for script in scripts)
    spelt = {part.tex for part in below + above}
    missing = [place for index, place in places.items() if index not in spelt]
    if not below and len(missing) == len(places):
        return lowered(names, name, missing)
    return scripted(base, listed([*_with_places(below, places), *missing]), row(*_with_places(above, places)))


def _script_parts(script: Box, indices: Collection[str]) -> list[Box]:
    """The script sign by sign; the ii of h_ii is two indices."""
    if script.kind in ("row", "tight"):
        return [part for each in script.parts for part in _script_parts(each, indices)]
    letters = script.text.split()[-1] if script.kind == "word" else ""
    return [letter(each) for each in letters] if letters and all(each in indices for each in letters) else [script]


def _with_places(parts: list[Box], places: Mapping[str, Box]) -> list[Box]:
    shown = [places.get(part.tex, part) for part in parts]
    if len(parts) > 1 and all(part.tex in places for part in parts) and any(box.parts for box in shown):
        return [listed(shown)]
    shown = [
        fence(new) if new is not old and new.parts and len(parts) > 1 else new
        for old, new in zip(parts, shown, strict=True)
    ]
    return [row(*shown, kind="tight")] if shown else []
