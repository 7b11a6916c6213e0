"""The first pass over notes: every formula is read, and what it and its words say of each letter is noted."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from derive.notes.argument.passages import Part, Passage, Remark
from derive.notes.argument.reporting import Reporter
from derive.notes.inference.definitions import is_name
from derive.notes.local.descriptions import AFTER, BEFORE, Description, Descriptions, Neighbour, written_shape
from derive.notes.local.expressions import Expr
from derive.notes.local.factorisations import Factorisations
from derive.notes.local.families import uncorrelated_sample
from derive.notes.local.indices import broken_pattern, idle_index
from derive.notes.local.kinds import Evidence, Position, uses_in
from derive.notes.local.links import Link, Links
from derive.notes.local.randomness import outside_moments
from derive.notes.local.reading.reader import Reader
from derive.notes.local.sample_sizes import Counts, SampleSizes, counts_in
from derive.notes.local.slips import Slip
from derive.notes.local.usage import Usage
from derive.notes.source.structure import Heading
from derive.notes.syntax.clauses import Clause


class Survey:
    def __init__(self, reporter: Reporter, parts: list[Part]) -> None:
        self.passages = [part for part in parts if isinstance(part, Passage)]
        self._memory, self.usage = reporter.notes.memory, Usage(())
        for passage in self.passages:
            self.usage.take_in(self._memory.recall(_usage_in, *passage.clauses))
        self.evidence = Evidence()
        self.positions: dict[Passage, Position] = {}
        self.links: dict[Passage, list[Link]] = {}
        self.properties: dict[Passage, list[Expr]] = {}  # that are stated in words, or that a variance has
        self.misnumbered: dict[Passage, list[Slip]] = {}
        self.introduced: dict[str, Position] = {}
        self.factors: dict[Passage, list[tuple[Expr, str]]] = {}  # of a factorisation, each with its property
        self.subjects: dict[Passage, Expr | None] = {}
        self.samples = SampleSizes()
        self._factorisations = Factorisations()
        self._neighbours = [
            Neighbour(each.formula.before, tuple(each.clauses), each.formula.after, each.states)
            for each in self.passages
        ]
        section = 0
        for part in parts:
            section += isinstance(part, Heading)
            self._factorisations.hear(_words_of(part))
            if isinstance(part, Passage):
                self.positions[part] = Position(len(self.positions), section)
                self.links[part], self.properties[part], self.factors[part] = [], [], []
                with reporter.guarding(part.formula.start):
                    self._read(part, self.positions[part])

    def _read(self, passage: Passage, at: Position) -> None:
        read = self._memory.recall(_read, passage.clauses, self.usage)
        for atom, use in read.uses:
            self.evidence.note(atom, use, at)
        for key in read.keys:
            self.introduced.setdefault(key, at)
        self.samples.note(read.counts)
        self.subjects[passage] = read.subject
        first = max(at.formula - BEFORE, 0)
        around = self._neighbours[first : at.formula + 1 + AFTER]
        in_words, stated = self._memory.recall(_said, around, at.formula - first, self.usage)
        described = [*in_words, *read.shapes]
        self.take_note(described, at)
        self.links[passage], self.misnumbered[passage] = read.links, read.misnumbered
        sentence = f"{passage.sentence} {passage.formula.after[:80]}"
        self.factors[passage] = [
            each
            for link in read.links
            if link.right and link.sign.text in ("eq", "define") and is_name(link.clause.sides[0].syntax)
            for each in self._factorisations.properties(link.right, sentence)
        ]
        self.properties[passage] = [
            *(_having(*each) for each in self.factors[passage]),
            *read.samples,
            *(
                _having(each.subject, word, self.evidence.sizes(each.subject, at))
                for each in described
                for word in each.properties
            ),
            *read.symmetric,
            *stated,
        ]

    def take_note(self, described: Iterable[Description], at: Position) -> None:
        for subject, uses, sizes, _ in (each for each in described if each.subject.is_atom):
            for use in uses:
                self.evidence.note(subject, use, at)
            if sizes:
                self.evidence.note_sizes(subject, sizes, at)


class _Read(NamedTuple):
    """What a formula says without the words around it."""

    links: list[Link]
    keys: set[str]  # of the atoms in its statements
    uses: list[tuple[Expr, str]]
    shapes: list[Description]
    samples: list[Expr]
    symmetric: list[Expr]
    misnumbered: list[Slip]
    counts: Counts
    subject: Expr | None  # the letter that it starts with


def _usage_in(*clauses: Clause) -> Usage:
    return Usage(side.syntax for clause in clauses for side in clause.sides)


def _read(clauses: list[Clause], usage: Usage) -> _Read:
    links = Links(usage, clauses)
    statements = [each for link in links.found if (each := link.statement or link.left)]
    terms, alone = list(links.terms(clauses)), links.terms([each for each in clauses if not each.relations])
    uses = [use for expr in (*statements, *alone) for use in uses_in(expr)]
    uses += [(atom, "fixed") for statement in statements for atom in _parameters(statement)]
    sides = [side.syntax for clause in clauses for side in clause.sides[clause.resumed :]]
    return _Read(
        links.found,
        {key for statement in statements for key in statement.keys},
        list({(atom.key, atom.bold, use): (atom, use) for atom, use in uses}.values()),
        [written_shape(*each) for each in links.reader.shapes],
        [sample for link in links.found if link.statement and (sample := uncorrelated_sample(link.statement))],
        [_having(variance, "symmetric") for each in statements for variance in (*_variances(each), *_sigmas(each))],
        [slip for slip in (*map(broken_pattern, sides), *(idle_index(each, terms) for each in terms)) if slip],
        counts_in(clauses, terms, links.reader),
        next((each for each in terms[:1] if each.op == "name"), None),
    )


def _said(around: list[Neighbour], number: int, usage: Usage) -> tuple[list[Description], list[Expr]]:
    descriptions = Descriptions(around, Reader(usage))
    return list(descriptions.of(number)), [*descriptions.independence(number), *descriptions.moments(number)]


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


def _sigmas(statement: Expr) -> Iterable[Expr]:
    """A Σ that is inverted is a variance, unless it is a block such as Σ₁₂."""
    inverted = (part.args[0] for part in statement.parts if part.op == "inv" and part.args[0].op == "name")
    whole = (each for each in inverted if all(len(arg.text) == 1 for arg in each.args) and not each.args[1:])
    return {each.key: each for each in whole if each.letter == "Sigma"}.values()


def _having(subject: Expr, word: str, sizes: tuple[Expr, ...] = ()) -> Expr:
    """A matrix that is not square is called orthogonal for its columns."""
    tall = word == "orthogonal" and len({size.key for size in sizes}) > 1
    return Expr("property", [subject], "orthonormal" if tall else word)
