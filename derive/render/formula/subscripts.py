"""Positions as subscripts, on names that may have subscripts of their own."""

import re
from collections.abc import Collection, Mapping

from derive.render.formula.boxes import NOTHING, Box, digits, fence, letter, listed, row, scripted, snippet
from derive.render.formula.names import Names
from derive.terms.looks import are_indices, look

_PIECE = re.compile(r"\\(?:mathrm|operatorname|text\w*)\{[^{}]*\}|\\[A-Za-z]+|[A-Za-z]+")


def lowered(names: Names, base: Box, places: list[Box], *, apart: bool = False) -> Box:
    """Brackets keep the entry 0 of β apart from a symbol that is called beta_0."""
    script = row(*places, kind="tight") if all(map(_is_one_sign, places)) else listed(places)
    box = scripted(base, script)
    signs = look(base.tex)
    if apart or (signs and signs[-1].below) or look(box.tex) in names.taken:
        return scripted(fence(base), script)
    return box


def _is_one_sign(place: Box) -> bool:
    return not place.parts and place.width < 1


def indexed(names: Names, name: Box, places: Mapping[str, Box]) -> Box:
    """A name with free indices, given by their LaTeX. Each place goes where the name spells its index, or below."""
    base, *scripts = name.parts if name.kind == "scripted" else (name, NOTHING, NOTHING)
    below, above = (_script_parts(script, places) for script in scripts)
    spelt = {part.tex for part in below + above}
    base, *below = (_filled_in(part, places, spelt) for part in (base, *below))
    above = [_filled_in(part, places, spelt) for part in above]
    missing = [place for index, place in places.items() if index not in spelt]
    if not below and len(missing) == len(places):
        return lowered(names, name, missing)
    if not below and not above:
        return lowered(names, base, missing) if missing else base
    return scripted(base, listed([*_with_places(below, places), *missing]), row(*_with_places(above, places)))


def _script_parts(script: Box, indices: Collection[str]) -> list[Box]:
    """The script sign by sign; the ii of h_ii is two indices."""
    if script.kind in ("row", "tight"):
        return [part for each in script.parts for part in _script_parts(each, indices)]
    signs = script.text.split()[-1] if script.kind == "word" else ""
    if signs and are_indices([each for each in signs if not each.isdigit()], indices):
        return [digits(each) if each.isdigit() else letter(each) for each in signs]
    return [script]


def _filled_in(part: Box, places: Mapping[str, Box], spelt: set[str]) -> Box:
    """LaTeX that stays one piece, such as se(b_j), with positions for its indices. Those found join `spelt`."""

    def put(found: re.Match[str]) -> str:
        signs = [found[0]] if found[0][0] == "\\" else list(found[0])
        if not any(sign in places for sign in signs) or (len(signs) > 2 and not are_indices(signs, places)):
            return found[0]
        spelt.update(signs)
        if all(places[sign].tex == sign for sign in signs if sign in places):
            return found[0]
        before, after = part.tex[: found.start()].rstrip()[-1:], part.tex[found.end() :].lstrip()[:1]
        alone = before in ("_", "^") or (before in "{([," and after in "})],")
        shown = [places.get(sign, snippet(sign)) for sign in signs]
        if not alone:
            shown = [
                box if box.kind == "letter" or not (box.parts or before.isalnum()) else fence(box) for box in shown
            ]
        return "{" + ",".join(box.tex for box in shown) + "}"

    return snippet(_PIECE.sub(put, part.tex)) if part.kind == "snippet" else part


def _with_places(parts: list[Box], places: Mapping[str, Box]) -> list[Box]:
    shown = [places.get(part.tex, part) for part in parts]
    side_by_side = all(part.kind in ("letter", "digits") for part in parts)
    if len(parts) > 1 and side_by_side and not all(map(_is_one_sign, shown)):
        return [listed(shown)]
    shown = [
        fence(new) if new is not old and new.parts and len(parts) > 1 else new
        for old, new in zip(parts, shown, strict=True)
    ]
    return [row(*shown, kind="tight")] if shown else []
