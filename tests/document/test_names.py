import pytest

from derive import *
from derive.terms.errors import UsageError

SQUARE = 'n = doc.dims("n"); A, B = doc.matrix("A B", n, n)\n'


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ('doc.scalar("A")', "A is already declared, on line 3"),
        ("doc.scalar(A)", "name in quotes"),
        (r'doc.scalar("\\beta")', "tex="),
        ('doc.vector("v", 0)', "at least 1"),
        ('doc.vector("v", n / 2)', "is not a size"),
        ('doc.scalar("a b", tex="c")', "one symbol"),
        ('doc.define("C D", A)', "one name"),
        ("doc.claim(A == B)", "Eq(a, b)"),
        ("doc.claim(A)", "a statement is needed"),
        ("doc.claim(Eq(A, A), Eq(B, B))", "All("),
        ("doc.chain(Eq(A, B))", "doc.given"),
        ("doc.chain(A).equals(A)", ".eq"),
        ("doc.assume()", "one or more"),
        ("doc.state(Eq(A, A))", "inside `with doc.theorem"),
        ("doc.cite(Eq(A, A), source='')", "cannot be empty"),
        ("import math; math.sqrt(n)", "derive's own sqrt"),
        ('A[1, 1]; doc.index("j", 0, n - 1)', "must come before any entry"),
        ("doc.claim(Eq(A, A), label='a'); doc.section('S', label='a')", "'a' is already used, on line 4"),
        ("doc.text('See', ref('nowhere'))", "nothing has the label 'nowhere'"),
        ("doc.claim(Eq(Handout('Other').scalar('a'), 1))", "another handout"),
    ],
)
def test_a_wrong_call_is_an_error_on_its_line(workspace, line, advice):
    last = workspace.check(SQUARE + line)[-1]
    assert (last["verdict"], last["line"]) == ("error", 4)
    assert advice in last["message"]


def test_names_end_with_their_theorem():
    doc = Handout("T")
    with doc.theorem("First"):
        first = doc.scalar("a")
    with doc.theorem("Second"):
        second = doc.scalar("a")
        with pytest.raises(UsageError, match=r"a was declared inside a theorem.*ended with it"):
            doc.claim(Eq(at(first * second, second, 1), 0))
    assert doc.declared == [first, second]
    assert doc.namespace.names == {}


def test_a_declared_size_is_assumed_to_be_at_least_one():
    doc = Handout("T")
    n, p = doc.dims("n p")
    doc.claim(Gt(n, p))
    doc.vector("z", n - p)
    doc.claim(Gt(n, p))
    assert [finding.verdict for finding in doc.check()] == ["refuted", "proved"]


def test_a_definition_must_exist_where_it_is_made(workspace):
    rows = workspace.check(
        SQUARE + 'C = doc.define("C", inv(A))\ndoc.assume(Invertible(A))\ndoc.claim(Eq(C @ A, I(n)))'
    )
    assert [(row["line"], row["verdict"]) for row in rows] == [(4, "invalid"), (6, "proved")]


def test_sections_count_from_the_first():
    doc = Handout("T", first_section=7)
    doc.section("One")
    doc.section("Two")
    assert [section.number for section in doc.items] == [7, 8]
