"""The text of `doc.markdown` as items. HTML in it is text, and so is everything in a piece."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from inspect import cleandoc
from typing import Any, cast
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from derive.check.places import Place
from derive.document import items
from derive.document.calls.prose import tex
from derive.document.items import Citation, Item, Markup, Piece, Prose, Ref
from derive.document.recording.frames import beside_source
from derive.document.recording.record import Record
from derive.terms.errors import UsageError

MAX_NESTING = 3  # of Beamer's lists
_JOIN = Markup("join")
_STYLES = {"em": "emphasis", "strong": "strong", "link": "link"}
_SPECIAL = re.compile(r"\{(?P<slot>\d+)\}|\[@(?P<key>[^\s,;\]]+)(?:,\s*(?P<where>[^\]@]*))?\]")


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").use(footnote_plugin, inline=False)
    # As in Pandoc, "$5 or $6" is money.
    return parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)


def read(text: str, pieces: Sequence[Prose], record: Record, place: Place) -> list[Item]:
    source, notes = cleandoc(text), dict[str, Any]()
    tree = SyntaxTreeNode(_parser().parse(source, notes))
    _need_nothing_lost(tree, source.split("\n"), notes.get("footnotes", {}).get("refs", {}))
    reader = _Reader(tree, pieces, record, place)
    found = list(reader.blocks(tree, 0))
    if unused := sorted(set(range(len(pieces))) - reader.used):
        raise UsageError(f"the text has no {{{unused[0]}}} for its piece; inside $…$ or `…`, braces are left alone")
    return found


def _need_nothing_lost(tree: SyntaxTreeNode, lines: list[str], notes: dict[str, int]) -> None:
    """Markdown drops a footnote that nothing refers to, and the cells of a row that is longer than its header."""
    if unused := [label for label, number in notes.items() if number < 0]:
        raise UsageError(f"nothing refers to the footnote [^{unused[0][1:]}]")
    for row in (node for node in tree.walk() if node.type == "tr" and node.map):
        line = lines[row.map[0]].strip("> ") if row.map else ""
        if len(re.split(r"(?<!\\)\|", line.removeprefix("|").removesuffix("|"))) > len(row.children):
            raise UsageError(rf"the row {line} has more cells than its header; in a cell, write \vert or \| for a bar")


class _Reader:
    def __init__(self, tree: SyntaxTreeNode, pieces: Sequence[Prose], record: Record, place: Place) -> None:
        self.pieces, self.record, self.place = pieces, record, place
        self.used: set[int] = set()
        self._notes = {node.meta["id"]: node for node in tree.walk() if node.type == "footnote"}
        self._in_note = False

    def blocks(self, parent: SyntaxTreeNode, depth: int) -> Iterator[Item]:
        if depth > MAX_NESTING:
            raise UsageError(f"lists and quotations nest at most {MAX_NESTING} deep")
        for node in parent.children:
            match node.type:
                case "paragraph":
                    yield from self._paragraph(node.children[0], depth)
                case "heading":
                    yield self._heading(node, depth)
                case "math_block":
                    yield items.Shown((tex(node.content),))
                case "fence" | "code_block":
                    yield items.Code(node.content.rstrip("\n").expandtabs(4))
                case "blockquote":
                    yield items.Listing([list(self.blocks(node, depth + 1))], quoted=True)
                case "bullet_list" | "ordered_list":
                    first = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
                    yield items.Listing([list(self.blocks(entry, depth + 1)) for entry in node.children], first)
                case "table":
                    yield self._grid(node)
                case "hr":
                    yield items.Text(("* * *",))

    def _heading(self, node: SyntaxTreeNode, depth: int) -> Item:
        title = self._prose(node.children[0].children)
        if depth or node.tag not in ("h1", "h2"):
            return items.Text((Markup("strong"), *title, Markup("strong", opens=False)))
        return items.Section(title, 0, is_subsection=node.tag == "h2")

    def _paragraph(self, inline: SyntaxTreeNode, depth: int) -> Iterator[Item]:
        """A display or a picture interrupts it."""
        run: list[SyntaxTreeNode] = []
        for node in (*inline.children, None):
            if node is not None and node.type not in ("math_inline_double", "image"):
                run.append(node)
                continue
            prose = self._prose(run)
            if any(not isinstance(piece, str) or piece.strip() for piece in prose):
                yield items.Text(prose)
            run = []
            if node is not None:
                yield self._picture(node, depth) if node.type == "image" else items.Shown((tex(node.content),))

    def _picture(self, node: SyntaxTreeNode, depth: int) -> Item:
        if depth:
            raise UsageError("a picture cannot stand in a list or a quotation")
        return items.Picture(beside_source(unquote(str(node.attrs["src"]))), self.place, self._prose(node.children))

    def _grid(self, table: SyntaxTreeNode) -> Item:
        rows = [row.children for part in table.children for row in part.children]
        alignments = [str(cell.attrs.get("style", "left")).rpartition(":")[2] for cell in rows[0]]
        return items.Grid([[self._prose(cell.children[0].children) for cell in row] for row in rows], alignments)

    def _prose(self, nodes: Sequence[SyntaxTreeNode]) -> Prose:
        """Spaces stay as they were typed, so neighbours with none between them are joined."""
        prose: list[Piece] = []
        for piece in (piece for node in nodes for piece in self._inline(node)):
            spaced = isinstance(piece, str) and piece[:1].isspace()
            if prose and not spaced and not (isinstance(prose[-1], str) and prose[-1][-1:].isspace()):
                prose.append(_JOIN)
            if isinstance(piece, Ref) or not isinstance(piece, tuple):
                prose.append(piece)
            else:
                prose.extend(cast(Prose, piece))
        return tuple(prose)

    def _inline(self, node: SyntaxTreeNode) -> Iterator[Piece | Prose]:
        match node.type:
            case "text":
                yield from self._words(node.content)
            case "softbreak":
                yield " "
            case "hardbreak":
                yield Markup("break")
            case "code_inline":
                yield Markup("code", text=node.content)
            case "math_inline" | "math_inline_double":
                yield tex(node.content)
            case "footnote_ref":
                yield self._footnote(self._notes[node.meta["id"]])
            case "em" | "strong" | "link":
                kind, address = _STYLES[node.type], str(node.attrs.get("href", ""))
                yield Markup(kind, True, address), *self._prose(node.children), Markup(kind, False, address)
            case "image":
                raise UsageError("a picture stands in a paragraph, and not in a link, a heading, a table or a note")

    def _footnote(self, note: SyntaxTreeNode) -> Prose:
        if self._in_note or any(part.type != "paragraph" for part in note.children):
            raise UsageError("a footnote holds only paragraphs, with no footnote of their own")
        self._in_note = True
        words = [piece for part in note.children for piece in (*self._prose(part.children[0].children), " ")]
        self._in_note = False
        return Markup("footnote"), *words[:-1], Markup("footnote", opens=False)

    def _words(self, text: str) -> Iterator[Piece | Prose]:
        if undefined := re.search(r"\[\^[^\s\]]+\]", text):
            raise UsageError(
                f"the footnote {undefined[0]} has no text: add a line `{undefined[0]}: …` in the same call"
            )
        start = 0
        for found in _SPECIAL.finditer(text):
            yield from filter(None, [text[start : found.start()]])
            start = found.end()
            if found["key"]:
                self.record.bibliography.need(found["key"])
                yield Citation(found["key"], found["where"] or "", in_brackets=True)
            elif (number := int(found["slot"])) < len(self.pieces):
                self.used.add(number)
                yield self.pieces[number]
            else:
                raise UsageError(f"the text has {found[0]}, and no piece for it: they are counted from 0")
        yield from filter(None, [text[start:]])
