"""Boxes as MathML Core, which browsers show without scripts or fonts from the network."""

import re
import unicodedata
from functools import cache
from html import escape, unescape

from derive.render.formats.faults import Misspelt
from derive.render.formula.boxes import Box

_ACCENTS = {"hat": "^", "tilde": "~"}
_ACCENT_NAMES = {"^": "hat", "~": "tilde", "¯": "bar", "―": "bar"}  # as latex2mathml writes them
_PRIMES = ("′", "″", "‴")
_GAP = "max(1.5px,.09em)"
_BAR = "border-top:max(1px,.045em) solid;padding-top:max(2px,.12em);margin:0 .08em"
_KEPT = ("accent", "stretchy", "width", "columnalign", "linethickness", "minsize", "maxsize", "displaystyle")
_STYLES = {
    "mathbf": "BOLD", "boldsymbol": "BOLD ITALIC", "mathcal": "SCRIPT", "mathbb": "DOUBLE-STRUCK",
    "mathsf": "SANS-SERIF",
}  # fmt: skip


def mathml(box: Box) -> str:
    """One element."""
    if box.mathml is None:
        box.mathml = _leaf(box) if not box.parts else _branch(box)
    return box.mathml


def _leaf(box: Box) -> str:
    text = escape(box.text)
    match box.kind:
        case "letter" | "word":
            font, name = box.text.split(" ")
            if font in _STYLES:
                return f"<mi>{_styled(name, _STYLES[font])}</mi>"
            upright = font or unicodedata.name(name[0]).startswith("GREEK CAPITAL")
            return f'<mi mathvariant="normal">{name}</mi>' if upright else f"<mi>{name}</mi>"
        case "digits":
            return f"<mn>{text}</mn>"
        case "relation" if "iid" in box.tex:
            return f'<mover><mo form="infix">{text}</mo><mtext>iid</mtext></mover>'
        case "relation" | "operation":
            return f'<mo form="infix">{text}</mo>'
        case "mark" if text == "′":
            return _prime(text)
        case "mark" if text in (",", ";"):
            return f"<mo>{text}</mo>"
        case "mark":
            return f'<mo lspace="0" rspace="0" stretchy="false">{text}</mo>'
        case "delimiter":
            size = f'minsize="{box.height}em" maxsize="{box.height}em"' if box.is_tall else 'stretchy="false"'
            return f'<mo lspace="0" rspace="0" {size}>{text}</mo>'
        case "words" if text.startswith("["):
            return f"<mi>{text.replace(' ', '&#160;')}</mi>"  # it stands for a term, and is spaced like one
        case "words":
            return f"<mtext>{text.replace(' ', '&#160;')}</mtext>"
        case "space":
            return f'<mspace width="{box.width}em"></mspace>'
        case "blank":
            return f'<mtext class="blank" aria-label="blank">{"_" * int(box.width * 1.5)}</mtext>'
        case "snippet" | "clause":
            return _converted(box.tex)
    return "<mrow></mrow>"


def _branch(box: Box) -> str:
    parts = [mathml(part) for part in box.parts]
    inner = "".join(parts)
    match box.kind:
        case "fence":
            stretchy = "" if box.parts[0].is_tall else ' stretchy="false"'
            opening, closing = (f'<mo lspace="0" rspace="0"{stretchy}>{sign}</mo>' * (sign != ".") for sign in box.text)
            return f"<mrow>{opening}{inner}{closing}</mrow>"
        case "scripted":
            return _scripted(*box.parts)
        case "relation":
            return f'<mover><mo form="infix">{escape(box.text)}</mo>{inner}</mover>'
        case "accented":
            return _accented(inner, box.text)
        case "fraction":
            return f"<mfrac>{inner}</mfrac>"
        case "root":
            return f"<msqrt>{inner}</msqrt>"
        case "large":
            return f"<munderover><mo>{'∑' if box.text == 'sum' else '∏'}</mo>{inner}</munderover>"
        case "cells":
            return "<mtr>" + "".join(f"<mtd>{part}</mtd>" for part in parts) + "</mtr>"
        case "grid":
            opening, closing = (f"<mo>{sign}</mo>" for sign in box.text) if box.text else ("", "")
            # A table that is short of room would otherwise narrow its columns, and cut their entries.
            return f'<mrow>{opening}<mtable style="width:max-content">{inner}</mtable>{closing}</mrow>'
        case "factors" if box.parts[-1].tex.startswith((r"\operatorname", r"\det", r"\log", r"\ln", r"\exp", r"\sum")):
            return "<mrow>" + '<mspace width="0.17em"></mspace>'.join(parts) + "</mrow>"
    return f"<mrow>{inner}</mrow>"


def _scripted(base: Box, below: Box, above: Box) -> str:
    lowered = f"<msub>{mathml(base)}{mathml(below)}</msub>" if below.tex else mathml(base)
    if above.tex == "'":
        return f"<mrow>{lowered}{mathml(above)}</mrow>"
    if not below.tex:
        return f"<msup>{mathml(base)}{mathml(above)}</msup>"
    return f"<msubsup>{mathml(base)}{mathml(below)}{mathml(above)}</msubsup>" if above.tex else lowered


def _prime(sign: str) -> str:
    """The character is raised already, so it is no superscript."""
    return f'<mo lspace="0.03em" rspace="0">{sign}</mo>'


def _accented(base: str, accent: str) -> str:
    """A font's own gap can be under a pixel, and its own bar thinner than one, so neither is left to it."""
    if accent == "bar":
        # The sign stays, unseen, for those who copy the formula or have it read out.
        sign = '<mpadded height="0" depth="0" width="0" style="opacity:0"><mo>¯</mo></mpadded>'
        return f'<mover accent="true"><mrow style="{_BAR}">{base}</mrow>{sign}</mover>'
    sign = f'<mo stretchy="false">{_ACCENTS[accent]}</mo>'
    return f'<mover accent="true"><mrow style="padding-top:{_GAP}">{base}</mrow>{sign}</mover>'


@cache
def _styled(text: str, style: str) -> str:
    """MathML Core has no bold or script: those letters are characters of their own."""
    letters = []
    for character in text:
        name = re.sub(r"^(LATIN|GREEK) | ?LETTER|LUNATE ", "", unicodedata.name(character, ""))
        for candidate in (f"MATHEMATICAL {style} {name}", f"{style} {name}", f"MATHEMATICAL {style.split()[0]} {name}"):
            try:
                character = unicodedata.lookup(candidate)
                break
            except KeyError:
                continue
        letters.append(character)
    return "".join(letters)


@cache
def _converted(tex: str) -> str:
    """LaTeX that the author wrote. The elements are written out anew, so that none of its text can become markup."""
    from xml.etree.ElementTree import Element

    from latex2mathml.converter import convert_to_element

    def written(element: Element) -> str:
        if element.tag == "mover" and (accent := _ACCENT_NAMES.get(unescape(element[-1].text or ""))):
            return _accented(written(element[0]), accent)
        if element.tag in ("msup", "msubsup") and (primes := unescape(element[-1].text or "")) in _PRIMES:
            base = "".join(map(written, element[:-1]))
            lowered = base if element.tag == "msup" else f"<msub>{base}</msub>"
            return f"<mrow>{lowered}{_prime(primes)}</mrow>"
        text, variant = unescape(element.text or ""), element.get("mathvariant", "normal")
        if unknown := re.fullmatch(r"\\[A-Za-z]+", text):
            raise Misspelt(unknown[0], f"{unknown[0]} is not a LaTeX command that a web page can show")
        if variant != "normal":
            text = _styled(text, variant.upper().replace("BOLD-", "BOLD "))
        kept = ("mathvariant",) * (variant == "normal") + _KEPT
        attributes = "".join(f' {key}="{escape(value)}"' for key, value in element.items() if key in kept)
        if element.tag == "mo" and text.isalpha():
            attributes += ' lspace="0.1em" rspace="0.1em"'  # a browser would space a name as it does a relation
        tag = "mrow" if element.tag == "math" else element.tag
        return f"<{tag}{attributes}>{escape(text)}{''.join(map(written, element))}</{tag}>"

    try:
        whole = convert_to_element(_in_known_environments(tex), display="block")
    except Exception:
        raise Misspelt(tex, f"the LaTeX {tex} cannot be turned into MathML: spell it more simply") from None
    return written(whole)


def _in_known_environments(tex: str) -> str:
    tex = tex.replace(r"\begin{aligned}", r"\begin{array}{rlrlrl}").replace(r"\begin{gathered}", r"\begin{array}{c}")
    return re.sub(r"\\end\{(aligned|gathered)\}", r"\\end{array}", tex)
