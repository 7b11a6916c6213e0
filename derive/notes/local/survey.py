"""The first pass over notes: every formula is read, and what it and its words say of each letter is noted."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from derive.notes.argument.passages import Part, Passage, Remark
from derive.notes.argument.reporting import Reporter
from derive.notes.inference.definitions import is_name
from derive.notes.local.descriptions import Description, Descriptions, written_shape
from derive.notes.local.expressions import Expr
from derive.notes.local.factorisations import Factorisations
from derive.notes.local.families import uncorrelated_sample
from derive.notes.local.fitting import outside_moments
from derive.notes.local.kinds import Evidence, Position
from derive.notes.local.links import Link, Links
from derive.notes.local.reading import Reader
from derive.notes.local.usage import Usage
from derive.notes.source.structure import Heading


class Survey:
    def __init__(self, reporter: Reporter, parts: list[Part]) -> None:
        self.passages = [part for part in parts if isinstance(part, Passage)]
        self.usage = Usage(side.syntax for each in self.passages for clause in each.clauses for side in clause.sides)
        self.evidence = Evidence()
        self.positions: dict[Passage, Position] = {}
        self.links: dict[Passage, list[Link]] = {}
        self.properties: dict[Passage, list[Expr]] = {}  # that are stated in words, or that a variance has
        self.terms: dict[Passage, list[Expr]] = {}  # every side that was read
        self.introduced: dict[str, Position] = {}
        self.factors: dict[Passage, list[tuple[Expr, str]]] = {}  # of a factorisation, each with its property
        self._factorisations = Factorisations()
        self._descriptions, section = Descriptions(self.passages, Reader(self.usage)), 0
        for part in parts:
            section += isinstance(part, Heading)
            self._factorisations.hear(_words_of(part))
            if isinstance(part, Passage):
                self.positions[part] = Position(len(self.positions), section)
                self.links[part], self.properties[part], self.factors[part] = [], [], []
                with reporter.guarding(part.formula.start):
                    self._read(part, self.positions[part])

    def _read(self, passage: Passage, at: Position) -> None:
        links = Links(self.usage, passage.clauses)
        statements = [each for link in links.found if (each := link.statement or link.left)]
        self.terms[passage] = list(links.terms(passage.clauses))
        for expr in (*statements, *links.terms([each for each in passage.clauses if not each.relations])):
            self.evidence.note_uses(expr, at)
        for statement in statements:
            for key in statement.keys:
                self.introduced.setdefault(key, at)
            for atom in _parameters(statement):
                self.evidence.note(atom, "fixed", at)
        described = [*self._descriptions.of(at.formula), *(written_shape(*each) for each in links.reader.shapes)]
        self.take_note(described, at)
        self.links[passage] = links.found
        sentence = f"{passage.sentence} {passage.formula.after[:80]}"
        self.factors[passage] = [
            each
            for link in links.found
            if link.right and link.sign.text in ("eq", "define") and is_name(link.clause.sides[0].syntax)
            for each in self._factorisations.properties(link.right, sentence)
        ]
        self.properties[passage] = [
            *(_having(*each) for each in self.factors[passage]),
            *filter(None, map(uncorrelated_sample, (link.statement for link in links.found if link.statement))),
            *(
                _having(each.subject, word, self.evidence.sizes(each.subject, at))
                for each in described
                for word in each.properties
            ),
            *(_having(variance, "symmetric") for each in statements for variance in _variances(each)),
            *self._descriptions.independence(at.formula),
            *self._descriptions.moments(at.formula),
        ]

    def take_note(self, described: Iterable[Description], at: Position) -> None:
        for subject, uses, sizes, _ in (each for each in described if each.subject.is_atom):
            for use in uses:
                self.evidence.note(subject, use, at)
            if sizes:
                self.evidence.note_sizes(subject, sizes, at)


def _words_of(part: Part) -> str:
    if isinstance(part, Passage):
        return part.formula.before
    return part.title if isinstance(part, Heading) else part.prose.words if isinstance(part, Remark) else ""


def _parameters(statement: Expr) -> Iterator[Expr]:
    """What a law or a moment is given in terms of, unless it is a conditional one."""
    lawful = statement.op == "dist" or any(arg.op == "moment" for arg in statement.args[:1])
    if lawful and not any(part.op == "given" and part.args for part in statement.parts):
        yield from outside_moments(statement)


def _variances(statement: Expr) -> list[Expr]:
    """The letters that are a variance: alone, as in σ²Ω, or on the diagonal of one."""
    if statement.op == "dist" and statement.args[1].text == "normal":
        *scales, last = statement.args[1].args[1].factors
    elif statement.text == "eq" and statement.args[0].text == "var":
        *scales, last = statement.args[1].factors
    else:
        return []
    if last.op == "block":
        diagonal = (row.args[at] for at, row in enumerate(last.args) if at < len(row.args))
        return [each for each in diagonal if each.op == "name" and each.letter[:1].isupper()]
    return (
        [last]
        if last.op == "name" and all(each.op == "power" and each.args[0].letter.islower() for each in scales)
        else []
    )


def _having(subject: Expr, word: str, sizes: tuple[Expr, ...] = ()) -> Expr:
    """A matrix that is not square is called orthogonal for its columns."""
    tall = word == "orthogonal" and len({size.key for size in sizes}) > 1
    return Expr("property", [subject], "orthonormal" if tall else word)
