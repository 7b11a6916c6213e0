"""What each spelling stands for: the model's symbols, and the names that the notes define as they go."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from derive.notes.syntax import spellings as table
from derive.notes.syntax.grammar import Syntax, flat, parse
from derive.notes.syntax.operators import OPERATOR_WORDS
from derive.notes.syntax.tokens import Unread, tokens
from derive.terms.namespace import Namespace
from derive.terms.nodes import Function, Symbol, Term, size_term
from derive.terms.sizes import ONE, Size
from derive.terms.spelling import ACCENTS, GREEK, spelling

INDEX_LETTERS = frozenset("ijklmrst")
_VARIANT = re.compile("|".join(table.VARIANTS) + r"|\beps(?![a-z])")


class GeneralEntry(NamedTuple):
    """A general entry that the notes define, such as `e_i = y_i - a`."""

    indices: tuple[str, ...]
    body: Syntax


class Mapping(NamedTuple):
    """A function that the notes define, such as `L(beta, sigma^2) = ...`."""

    parameters: tuple[Term, ...]
    body: Term
    doubt: str | None


Meaning = Symbol | Function | GeneralEntry | Mapping


@dataclass
class Names:
    home: Namespace
    upcoming: Callable[[str], None] = lambda key: None  # defines the name, if the notes are about to
    declared: list[Symbol | Function] = field(default_factory=list)
    respelt: dict[str, str] = field(default_factory=dict)
    own: dict[str, Meaning | None] = field(default_factory=dict)  # None hides a name whose new meaning went unread
    doubts: dict[Symbol, str] = field(default_factory=dict)
    words: set[str] = field(default_factory=lambda: set(OPERATOR_WORDS))
    sizes: list[Size] = field(default_factory=list)
    unfolding: set[str] = field(default_factory=set)  # the general entries whose definitions are being read
    _spelt: dict[str, list[Symbol | Function]] = field(default_factory=dict)
    _bold: dict[Symbol | Function, bool] = field(default_factory=dict)
    _indices: dict[tuple[str, Size | None, Size | None], Symbol] = field(default_factory=dict)

    def declare(self, declared: Iterable[Symbol | Function]) -> None:
        """Replace the model's symbols."""
        self.declared, self._spelt = list(declared), {}
        aliases: dict[str, list[Symbol | Function]] = {}
        for subject in self.declared:
            self.learn_words(subject)
            key = plain = _key_of_name(str(subject.name))
            written = self._written(subject)
            if written:
                key = flat(written)
                self._bold[subject] = any(part.bold for part in written.walk())
            self._spelt.setdefault(key, []).append(subject)
            for alias in {_one_variant(key), *([_one_variant(plain)] if len(plain) > 1 else [])}:
                aliases.setdefault(alias, []).append(subject)
        self._spelt = aliases | self._spelt
        lengths = (size for each in self.declared if isinstance(each, Symbol) for size in each.shape)
        self.sizes = [size for size in dict.fromkeys(lengths) if size is not ONE]

    def learn_words(self, subject: Symbol | Function) -> None:
        """Note the runs of letters in its spelling, which are one name even where they are typed in italics."""
        tex = self.respelt.get(str(subject.name)) or subject.tex
        base = spelling(str(subject.name)).base
        self.words.update(re.findall(r"(?<![\\a-zA-Z])[a-zA-Z]{2,}", tex.split("_")[0]) if tex else [])
        if len(base) > 1 and base not in GREEK:
            self.words.add(base)

    def _written(self, subject: Symbol | Function) -> Syntax | None:
        tex = self.respelt.get(str(subject.name)) or subject.tex
        try:
            return parse(tokens(tex, self.words)) if tex else None
        except Unread:
            return None

    def find(self, key: str, bold: bool = False) -> list[Meaning]:
        """What the spelling already stands for. Bold type matters only where it alone tells two symbols apart."""
        plain = _one_variant(key)
        if plain in self.own:
            return [meaning] if (meaning := self.own[plain]) else []
        found = self._spelt.get(key) or self._spelt.get(plain) or []
        if len(found) > 1:
            found = [each for each in found if self._bold.get(each, _is_array(each)) == bold] or found
        return list(found)

    def find_ahead(self, key: str) -> list[Meaning]:
        if not self.find(key):
            self.upcoming(_one_variant(key))
        return self.find(key)

    def bind(self, key: str, meaning: Meaning | None) -> None:
        self.own[_one_variant(key)] = meaning
        if isinstance(meaning, Symbol):
            self.sizes += [size for size in dict.fromkeys(meaning.shape) if size is not ONE and size not in self.sizes]

    def unbind(self, key: str) -> None:
        self.own.pop(_one_variant(key), None)

    def define(self, key: str, body: Term, doubt: str | None) -> Symbol:
        symbol = Symbol(shown(key), "defined", body=body, home=self.home)
        if doubt:
            self.doubts[symbol] = doubt
        self.bind(key, symbol)
        return symbol

    def declared_index(self, key: str) -> Symbol | None:
        return next((each for each in self.find(key) if isinstance(each, Symbol) and each.kind == "index"), None)

    def is_index_letter(self, key: str) -> bool:
        return bool(self.declared_index(key)) or (key in INDEX_LETTERS and not self.find(key))

    def index(self, name: str, low: Term, high: Term) -> Symbol:
        """The index of this name and range: the declared one if that fits, and the same one each time."""
        declared = self.declared_index(name)
        if declared and (declared.low.size, declared.high.size) == (low.size, high.size):
            return declared
        key = (name, low.size, high.size)
        if key not in self._indices:
            self._indices[key] = Symbol(name, "index", bounds=(low, high), home=self.home)
        return self._indices[key]

    def index_over(self, name: str, length: Size) -> Symbol:
        origin = self.home.origin(length)
        return self.index(name, size_term(Size.of(origin)), size_term(length + (origin - 1)))


def _is_array(subject: Symbol | Function) -> bool:
    return isinstance(subject, Symbol) and not subject.is_scalar


def _one_variant(key: str) -> str:
    return key if len(key) < 3 else _VARIANT.sub(lambda match: table.VARIANTS.get(match[0], "epsilon"), key)


def key_of(syntax: Syntax) -> str:
    return _one_variant(flat(syntax))


def _key_of_name(name: str) -> str:
    base, accents, subscripts = spelling(name)
    return "".join(f"{accent}:" for accent in reversed(accents)) + base + ("_" + "".join(subscripts)) * bool(subscripts)


def shown(key: str) -> str:
    """The spelling as a reader would see it."""
    key = re.sub(r"[A-Za-z]+", lambda word: GREEK.get(word[0], word[0]), re.sub("cal:|bb:", "", key))
    return re.sub(r"(hat|bar|tilde):(.)", lambda match: match[2] + ACCENTS[match[1]], key)
