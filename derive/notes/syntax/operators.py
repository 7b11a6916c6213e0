"""The names of operators and laws, as they stand in a syntax tree: "tr", "bb:E", "chi^2"."""

from collections.abc import Container

from derive.notes.syntax.grammar import flat, parse
from derive.notes.syntax.spellings import by_spelling, each_of
from derive.notes.syntax.tokens import tokens
from derive.terms import registry
from derive.terms.lexicon import declared
from derive.terms.notation import Named


def _key(spelling: str) -> str:
    bare = spelling.removeprefix("\\")
    return bare if bare.isascii() and bare.isalpha() else flat(parse(tokens(spelling, ())))


def _names(among: Container[str]) -> dict[str, list[str]]:
    named = {op: each for op, each in declared(Named).items() if op in among}
    return {op: list(map(_key, (each.word, each.tex or each.word, *each.also))) for op, each in named.items()}


# A correlation is no operator of the language, and is read as its formula.
OPERATORS = by_spelling(_names(registry.OPERATORS) | {"corr": ["Corr", "corr", "Cor"]})
LAWS = by_spelling(_names(registry.LAWS))
# These are one name even in italics. Other pairs of letters are more often a product.
OPERATOR_WORDS = frozenset(word for word in OPERATORS if word.isalpha() and len(word) > 2) | each_of("tr Tr ln")
