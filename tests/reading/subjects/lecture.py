"""The blocks of a lecture that are not theorems."""

from contextlib import contextmanager

from tests.reading.handout import no_step, text, theorem
from tests.reading.vocabulary import public


@public("doc.exercise")
@public("doc.remark")
@public("doc.example")
@public("doc.proposition")
def block(doc, title="", *, label=None, marks=None):
    return theorem(doc, title)


@public("doc.definition")
@contextmanager
def definition(doc, title="", *, label=None):
    """What it defines lasts. So would an assumption, and no chapter has one there."""
    before = doc.scope.assumptions
    yield
    assert doc.scope.assumptions == before, "an assumption in a definition is not read"


@public("doc.figure")
def figure(doc, file, *, width=None, **options):
    doc.options(options)


for name in ("doc.subsection", "doc.markdown"):
    public(name)(text)
for name in ("doc.answer", "citation", "mention"):
    public(name)(no_step)
