"""The calls that introduce names."""

from __future__ import annotations

from typing import Any, TypeVar

from derive.check.commands import Define
from derive.document.items import Definition
from derive.document.proofreading.escapes import need_backslashes
from derive.document.proofreading.reader import proofread, vet_name
from derive.document.recording.frames import here
from derive.document.recording.record import Named, Record
from derive.terms.errors import UsageError
from derive.terms.families import Family, may_be_out_of_range
from derive.terms.functions import Multivariate, Smooth
from derive.terms.looks import latex_fault
from derive.terms.nodes import Function, Kind, Symbol, Term, is_from_sympy
from derive.terms.operators import as_variable
from derive.terms.reindexing import IndexedName
from derive.terms.sizes import ONE, SCALAR, Shape, Size

_Named = TypeVar("_Named", bound=Named)


class Declarations:
    """Each call takes one name and returns a symbol, or several separated by spaces and returns a tuple.

    With `over`, an index, a size or a tuple of them, it declares a family: one symbol for each value of those.
    """

    namespace: Record

    def dims(self, names: str, *, over: Any = None, tex: str | None = None, meaning: str | None = None) -> Any:
        """Sizes: whole numbers, at least 1."""
        return self._symbols(names, "size", SCALAR, tex, meaning, over)

    def scalar(
        self,
        names: str,
        *,
        positive: bool = False,
        over: Any = None,
        tex: str | None = None,
        meaning: str | None = None,
    ) -> Any:
        """Real numbers."""
        return self._symbols(names, "constant", SCALAR, tex, meaning, over, positive=bool(positive))

    def vector(
        self, names: str, length: Any, *, over: Any = None, tex: str | None = None, meaning: str | None = None
    ) -> Any:
        """Real columns that are not random."""
        return self._symbols(names, "constant", (self.size(length), ONE), tex, meaning, over)

    def matrix(
        self,
        names: str,
        rows: Any,
        columns: Any,
        *,
        over: Any = None,
        tex: str | None = None,
        meaning: str | None = None,
    ) -> Any:
        """Real matrices that are not random."""
        return self._symbols(names, "constant", (self.size(rows), self.size(columns)), tex, meaning, over)

    def random(
        self,
        names: str,
        length: Any = 1,
        columns: Any = 1,
        *,
        moments: bool = True,
        over: Any = None,
        tex: str | None = None,
        meaning: str | None = None,
    ) -> Any:
        """Random numbers, columns or matrices. All their moments are finite, unless `moments` is false."""
        if not isinstance(moments, bool):
            raise UsageError("moments= is True or False; for those up to an order, assume HasMoments(term, order)")
        shape = self.size(length), self.size(columns)
        return self._symbols(names, "random", shape, tex, meaning, over, moments=moments)

    def index(self, names: str, first: Any, last: Any, *, tex: str | None = None, meaning: str | None = None) -> Any:
        """Indices that run from `first` to `last`. One from 0 numbers every axis of its length from 0."""
        low, high = self._whole(first), self._whole(last)
        assert high.size is not None
        assert low.size is not None
        gap = low.size - high.size
        if gap.at_least(0 if gap.number is None else 2):
            raise UsageError(
                f"an index runs upwards, so from {low} to {high} its range is empty: put the smaller first"
            )
        if low.size is Size.of(0):
            self.namespace.number_from_zero(high.size + 1)
        return self._symbols(names, "index", SCALAR, tex, meaning, None, bounds=(low, high))

    def define(
        self, name: str, term: Any, *, tex: str | None = None, meaning: str | None = None, label: str | None = None
    ) -> Any:
        """A name for a term, which must exist under the assumptions so far."""
        body = self.term(term)
        named = IndexedName if body.indices else Symbol
        symbol = named(_one_name(name), "defined", body=body, tex=tex, meaning=meaning, home=self.namespace)
        return self._define(symbol, label)

    def function(
        self,
        name: str,
        variable: Any,
        term: Any,
        *,
        tex: str | None = None,
        meaning: str | None = None,
        label: str | None = None,
    ) -> Function:
        """The term as a function of a declared symbol, or of each in a list of them."""
        several = variable if isinstance(variable, list | tuple) else [variable]
        parameters = [as_variable(self.term(each)) for each in several]
        if not parameters or len(set(parameters)) < len(parameters):
            raise UsageError("a function takes one variable, or a list of different ones, as in [x, z]")
        if len(parameters) > 1:
            return self._define(Multivariate(_one_name(name), parameters, self.term(term), tex, meaning), label)
        return self._define(Function(_one_name(name), parameters[0], self.term(term), tex, meaning), label)

    def smooth(
        self, names: str, inputs: Any = 1, outputs: Any = 1, *, tex: str | None = None, meaning: str | None = None
    ) -> Any:
        """Unknown functions from columns of one length to another, with every derivative everywhere."""
        split, lengths = _names(names), (self.size(inputs), self.size(outputs))
        if tex is not None and len(split) > 1:
            raise UsageError("tex= spells one function: declare each in a call of its own")
        declared = tuple(self._declare(Smooth(name, *lengths, tex, meaning, self.namespace)) for name in split)
        return declared if len(declared) > 1 else declared[0]

    def term(self, value: Any) -> Term:
        """The value as a term of this handout, all of whose names are in scope."""
        return self.namespace.term(value)

    def _whole(self, value: Any) -> Term:
        if is_from_sympy(value):
            from derive.sympy_border.inward import size_from_sympy

            self.namespace.resume()
            value = size_from_sympy(value)
        term = self.term(value)
        if isinstance(term, Family):
            raise UsageError(term.fault)
        if term.size is None or not term.size.is_length:
            advice = "; for a range that ends at an index, write where=Le(k, i)" * bool(term.size)
            raise UsageError(
                f"{term} is not a size: use whole numbers and sizes from doc.dims, as in p + 1 or n * m{advice}"
            )
        if may_be_out_of_range(term):
            raise UsageError(f"{term} cannot be a size here, since it may lie outside the range of its family")
        return term

    def size(self, value: Any) -> Size:
        size = self._whole(value).size
        assert size is not None
        if size.number is not None and size.number < 1:
            raise UsageError(f"a size is at least 1, and this one is {size.number}")
        return size

    def _symbols(
        self, names: str, kind: Kind, shape: Shape, tex: str | None, meaning: str | None, over: Any, **more: Any
    ) -> Symbol | tuple[Symbol, ...]:
        split = _names(names)
        if tex is not None and len(split) > 1:
            raise UsageError("tex= spells one symbol: declare each in a call of its own")
        more |= {"tex": tex, "meaning": meaning, "home": self.namespace}
        indices = self._running(over, shape)
        symbols = [
            Family(name, kind, shape, indices, **more) if indices else Symbol(name, kind, shape, **more)
            for name in split
        ]
        declared = tuple(map(self._declare, symbols))
        return declared if len(declared) > 1 else declared[0]

    def _running(self, over: Any, shape: Shape) -> tuple[Symbol, ...]:
        """What `over=` holds. It must bind every index that the shape, or the range of a later one, depends on."""
        found: list[Symbol] = []
        for each in map(self.term, over if isinstance(over, list | tuple) else [] if over is None else [over]):
            if not isinstance(each, Symbol) or each.kind not in ("index", "size") or each.over or each in found:
                raise UsageError(f"over= takes indices from doc.index, or a size, each once: {each} cannot stand there")
            if outer := [index.name for index in each.indices if index is not each and index not in found]:
                raise UsageError(f"the range of {each} depends on {outer[0]}: write over=({outer[0]}, {each.name})")
            found.append(each)
        if free := sorted(index.name for length in shape for index in length.indices if index not in found):
            raise UsageError(f"this shape differs with {free[0]}, so it is that of a family: add over={free[0]}")
        return tuple(found)

    def _declare(self, subject: _Named) -> _Named:
        for option in ("tex", "meaning"):
            if not isinstance(getattr(subject, option), str | None):
                raise UsageError(f"{option}= takes a string")
        place = here()
        need_backslashes(subject.meaning or "", place)
        if subject.tex is not None and (fault := latex_fault(subject.tex)):
            raise UsageError(f"the tex= of {subject.name} {fault}")
        self.namespace.resume()
        proofread(self.namespace, place)
        subject = self.namespace.kept(subject)
        vet_name(subject, self.namespace, place)
        self.namespace.declare(subject)
        return subject

    def _define(self, subject: _Named, label: str | None) -> _Named:
        place, declared = here(), self._declare(subject)
        proofread(self.namespace, place, [declared.body])
        self.namespace.add(Definition(declared, place, self.namespace.label(label, place)))
        self.namespace.later(Define(place, declared))
        return declared


def _names(names: str) -> list[str]:
    if not isinstance(names, str) or not (split := names.replace(",", " ").split()):
        raise UsageError(f"a declaration starts with its name in quotes, as in doc.matrix('X', n, p), not {names!r}")
    need_backslashes(names, here(), is_name=True)
    for name in split:
        if not (name[0].isalpha() and name.isidentifier()):
            raise UsageError(f"{name!r} cannot be a name: use letters, digits and _, and give any LaTeX as tex=")
    return split


def _one_name(name: str) -> str:
    first, *more = _names(name)
    if more:
        raise UsageError(f"a definition takes one name, and {name!r} is several")
    return first
