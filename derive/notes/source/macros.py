"""What a command can mean, and how a macro takes its arguments."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from derive.notes.source.stream import TOKEN, Malformed, Stream
from derive.notes.source.text import Text, joined

NO_VALUE, TRUE, FALSE = "-NoValue-", r"\BooleanTrue", r"\BooleanFalse"
_PLACES = re.compile(r"\\.|#([#1-9])", re.S)


class Parameter(NamedTuple):
    kind: Literal["plain", "delimited", "optional", "nesting", "braced", "flag", "script"]
    opener: str = ""
    closer: str = ""
    default: str = NO_VALUE


PLAIN, STAR = Parameter("plain"), Parameter("flag", "*")


class Macro(NamedTuple):
    body: str
    parameters: tuple[Parameter, ...] = ()
    prefix: str = ""  # what must follow the name, as the "(" of `\def\f(#1)`


class Primitive(NamedTuple):
    """A command that the notes did not define, under whatever name `\\let` gave it."""

    name: str


class Unknown(NamedTuple):
    """A command whose definition could not be followed."""

    why: str


Meaning = Macro | Primitive | Unknown


def command_named(name: str) -> str:
    """A name from `\\csname` or `\\begin` may have any characters. They are spelt in letters, to keep it one token."""
    letters = str.maketrans("0123456789", "ghijklmnop")
    return "\\" + re.sub("[^a-zA-Z@]", lambda sign: f"@{ord(sign[0]):x}@".translate(letters), "".join(name.split()))


def arguments(macro: Macro, stream: Stream, name: str, origin: int) -> list[Text | str]:
    if macro.parameters and macro.parameters[0].kind == "delimited":
        stream.skip_spaces()  # they only end its name
    if not all(stream.accept(token) for token in TOKEN.findall(macro.prefix)):
        raise Malformed(f"{name} is not followed by {macro.prefix}, as its definition requires", origin)
    found: list[Text | str] = []
    for at, parameter in enumerate(macro.parameters):
        if parameter.kind != "script":
            found.append(_argument(parameter, stream, origin))
        elif len(found) == at:
            found += _scripts([each for each in macro.parameters[at:] if each.kind == "script"], stream)
    return found


def _argument(parameter: Parameter, stream: Stream, origin: int) -> Text | str:
    match parameter.kind:
        case "plain":
            return stream.argument()
        case "delimited":
            return stream.until(parameter.closer, origin, parameter.opener)
        case "flag":
            return TRUE if stream.accept(parameter.opener) else FALSE
        case "braced":
            return stream.argument() if stream.peek() == "{" else parameter.default
    given = stream.optional(parameter.opener, parameter.closer, nests=parameter.kind == "nesting")
    return parameter.default if given is None else given


def _scripts(parameters: list[Parameter], stream: Stream) -> list[Text | str]:
    """They may come in any order."""
    given: dict[str, Text] = {}
    while (sign := stream.peek()) not in given and any(sign == each.opener for each in parameters):
        stream.token()
        given[sign] = stream.argument()
    return [given.get(each.opener, each.default) for each in parameters]


def filled(body: str, given: list[Text | str], origin: int) -> Text:
    parts: list[Text | str] = []
    copied = 0
    for match in _PLACES.finditer(body) if "#" in body else ():
        if match[1] == "#" or (match[1] and int(match[1]) <= len(given)):
            parts += [body[copied : match.start()], "#" if match[1] == "#" else given[int(match[1]) - 1]]
            copied = match.end()
    return joined([*parts, body[copied:]], origin)
