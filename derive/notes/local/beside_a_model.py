"""With a model, the steps that it refutes or leaves unread are tried on their own, in the declared shapes."""

from __future__ import annotations

from collections.abc import Iterator

from derive.notes.argument.passages import Part, Passage
from derive.notes.argument.reporting import Reporter
from derive.notes.inference.names import Names
from derive.notes.local.descriptions import Description
from derive.notes.local.expressions import Expr, joined, name, number
from derive.notes.local.following import Follower
from derive.notes.syntax.grammar import Syntax, flat
from derive.terms.nodes import Symbol
from derive.terms.sizes import ONE, Size


def second_look(reporter: Reporter, parts: list[Part], names: Names, unread: set[int]) -> None:
    """A step that is proved so, from no line that the model refutes, or that is doubtful, takes that verdict.

    A step that the model refutes keeps its verdict, and takes the repair: only here is that an edit of the text.
    """
    faulty = reporter.faulty
    if not (wanted := unread | faulty.keys()):
        return
    own = Reporter(reporter.notes)
    follower = Follower(own, parts, wanted)
    survey = follower.survey
    for passage in (each for each in survey.passages if not any(clause.arrow for clause in each.clauses)):
        atoms = {
            atom.key: atom
            for link in survey.links[passage]
            if link.sign.at in wanted and link.statement
            for atom in link.statement.atoms
        }
        # Where the model has refuted a step, no matrix in it may be taken as symmetric for want of a transpose.
        uses = ["transposed"] * any(link.sign.at in faulty for link in survey.links[passage])
        survey.take_note(_declared(atoms, names, uses), survey.positions[passage])
    follower.run()
    faulty_lines = {step.line for step in faulty.values()}
    sound = {at: step for at, step in own.steps if faulty_lines.isdisjoint(step.rests_on)}
    for at in faulty.keys() & sound.keys():
        faulty[at].repair = sound[at].repair
    found = {at: step for at, step in sound.items() if at in unread}
    better = {at: step for at, step in found.items() if step.verdict in ("proved", "doubtful")}
    for passage in survey.passages:
        signs = [link.sign.at for link in survey.links[passage]]
        if not better.keys().isdisjoint(signs):
            better |= {at: found[at] for at in signs if at in found and found[at].verdict == "assumed"}
    reporter.steps = [(at, better.get(at, step)) for at, step in reporter.steps]


def excuse_rules(reporter: Reporter, parts: list[Part]) -> None:
    """A rule about any letters, such as tr(AB) = tr(BA), may be in letters that happen to be declared."""
    faulty = reporter.faulty
    for passage in (part for part in parts if isinstance(part, Passage) and part.clauses):
        beside = [passage.clauses[0], *(each for each in passage.clauses if not each.starts_row)]
        for at in faulty.keys() & {sign.at for each in beside if not each.resumed for sign in each.relations[:1]}:
            alone = Reporter(reporter.notes)
            Follower(alone, [passage], {at}).run()
            if any(place == at and step.verdict == "proved" and not step.rests_on for place, step in alone.steps):
                faulty[at].verdict, faulty[at].cause = "unread", "a rule in letters of its own"
                faulty[at].message = "It fails as it was read, but it is a true rule if its letters are its own."


def _declared(atoms: dict[str, Expr], names: Names, uses: list[str]) -> Iterator[Description]:
    for atom in (each for each in atoms.values() if each.op == "name"):
        script = Syntax("name", text="".join(arg.text for arg in atom.args))
        key = flat(Syntax("sub", (Syntax("name", text=atom.text), script))) if atom.args else atom.text
        for symbol in (each for each in names.find(key, atom.bold)[:1] if isinstance(each, Symbol)):
            if any(size.atoms != size.symbols for size in symbol.shape):
                continue  # a size that differs by group, or a sum of such, has no name here
            sizes = tuple(_written(size) for size in symbol.shape if size is not ONE)
            kind = "row" if symbol.shape[0] is ONE and sizes else ("scalar", "vector", "matrix")[len(sizes)]
            yield Description(atom, [f"said {kind}", "random" if symbol.random else "fixed", *uses], sizes, [])


def _written(size: Size) -> Expr:
    terms = []
    for powers, coefficient in size.parts:
        term = joined(
            "mul", [*[number(abs(coefficient))] * (abs(coefficient) != 1), *(name(each.name) for each in powers)]
        )
        terms.append(term if coefficient > 0 else Expr("neg", [term]))
    return joined("add", terms)
