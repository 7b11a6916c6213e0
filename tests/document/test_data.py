import re
from fractions import Fraction

import numpy as np
import pytest

from derive import *
from derive.terms.errors import UsageError

LINE = [[Fraction(-1, 2)], [Fraction(3, 2)]]  # through (1, 1), (2, 2.5) and (−1, −2)


def estimate(*file, **data):
    doc = Handout("Numbers")
    model = LinearModel(doc, intercept=True)
    doc.data(*file, **data)
    doc.values(model.beta_hat)
    problems = [finding.message for finding in doc.check()]
    return problems or doc.items[-1].values[0][1]


@pytest.mark.parametrize("kind", [list, np.array])
def test_values_are_exact(kind):
    assert estimate(X=kind([[1, 1], [1, 2], [1, -1]]), Y=kind([1, 2.5, -2])) == LINE


@pytest.fixture
def read(tmp_path):
    """The rows of X and Y side by side, and what the page says of them."""

    def read(text, columns=("x",), encoding="utf-8", **options):
        (tmp_path / "d.csv").write_bytes(text.encode(encoding))
        doc = Handout("Numbers")
        LinearModel(doc, assume=False)
        doc.data(tmp_path / "d.csv", X=list(columns), Y="y", **options)
        rows = [x + y for x, y in zip(*doc.namespace.data.values(), strict=True)]
        return rows, " ".join(piece for item in doc.items for piece in item.prose)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,1\n2,2.5\n-1,-2\n",
        "\ufeffx,y\r\n1,1\r\n2,2.5\r\n-1,-2",
        "x,y\r1,1\r2,2.5\r-1,-2\r",
        'A title\n\nname, y, x\n"a, b", 1, 1\n,,\nc, 2.5, 2\nd, −2, −1\n',
        "x, y\n\nx,y\n1,1\n2,2.5\n-1,-2\n",
        "X,Y\n1,1\n2,2.5\n-1,-2\n",
        "X,x,y\n9,1,1\n8,2,2.5\n7,-1,-2\n",
        "sep=;\nx;y\n1;1\n2;2,5\n-1;-2\n",
        'x,y\n1,1\n2,"2,5"\n-1,-2\n',
        "x;y\n1,0;1\n2;2,500\n-1;-2\n",
        "x\ty\n1\t1\n2\t25e-1\n-1\t-2\n",
        "x|y\n1|1\n2|2.5\n-1|-2\n",
        "  x    y\n  1    1\n  2  2.5 \n -1   -2\n",
        "x,y\n1,1,\n2,2.5,\n-1,-2,\n",
        '"x" "y"\n"1" 1 1\n"2" 2 2.5\n"3" -1 -2\n',
        "x\ty\tz\na\t1\t1\t\nb\t2\t2.5\t7\nc\t-1\t-2\t\n",
        'x,y,note\n1,1,"two\nlines, or, three"\n2,2.5,6" tall\n-1,-2,\n',
        "x,y\n1,1\n2,2.5\n-1,-2\n\nMeasured by the class\nin the spring\n",
        "x,y\n1,1\n2,2.5\n-1,-2\nSource: Galton, 1886\n",
        "name,x,y\nMax,1,1\nMin,2,2.5\nSD,-1,-2\n,,\nAll in metres,,\n",
        "mark,x,y\naverage,1,1\ngood,2,2.5\naverage,-1,-2\n",
    ],
)
def test_a_csv_file_as_people_save_it(read, text):
    assert read(text) == ([[1, 1], [2, 2.5], [-1, -2]], "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "cp1252", "utf-16"])
def test_encodings(read, encoding):
    rows, words = read("Größe;y\nklein;1\ngroß;2\n", ["größe"], encoding)
    assert rows == [[1, 1], [0, 2]]
    assert "“groß”" in words


@pytest.mark.parametrize(
    ("text", "options", "y"),
    [
        ("x;y\n0,5;3.750\n", {}, 3750),
        ("x;y\n0.5;3.750\n", {}, 3.75),
        ("x;y\n0,5;3,750\n", {}, 3.75),
        ("x\ty\n0.5\t3,750\n", {}, 3750),
        ("x;y;z\n1;3.750;0,5\n", {}, 3750),
        ("x;y;day\n0,5;3.750;1.2.2020\n", {}, 3750),
        ("x,y\n1,3.750\n", {}, 3.75),
        ('x,y,pages\n1,3.750,"1,2"\n', {}, 3.75),
        ('x,y\n"0,5",3.750\n', {}, 3750),
        ('x,y\n1,"3,750.5"\n', {}, 3750.5),
        ("x;y\n1;1.003.750\n", {}, 1003750),
        ("x;y\n1;3\u00a0750,5\n", {}, 3750.5),
        ("x;y\n1;3'750.5\n", {}, 3750.5),
        ("x;y\n1;3.750\n", {"decimal": ","}, 3750),
        ("x;y\n1;3.750\n", {"decimal": "."}, 3.75),
        ("x,y\n1,True\n", {}, 1),
    ],
)
def test_a_number_is_read_by_the_files_decimal_mark(read, text, options, y):
    assert read(text, **options)[0][0][1] == y


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("x,y\n1,NA\n", r"d.csv:2, column y: the value is missing \(NA\).*missing='drop'"),
        ("x,y\na,1\nb,2\na\n", r"d.csv:4, column y: the value is missing"),
        ("x;y\n1;1,234\n", r"d.csv:2, column y: '1,234' depends on the decimal mark"),
        ("x\ty\n1\t900\n2\t1.234\n", r"d.csv:3, column y: '1.234' depends on the decimal mark"),
        ('x,y\n1,"1,234"\n', "depends on the decimal mark"),
        ("x;y\n1;2,5\n2;2.5\n3;1.234\n", r"d.csv:4, column y: '1.234' depends"),
        ("x,y\n1,2\nl0,3\n", r"d.csv:3, column x: 'l0' is not a number"),
        ("x,y\n1 kg,2\n2 kg,3\n", "'1 kg' is not a number.*base_levels"),
        ("x,y\nkg,m\n1,2\n", "d.csv:2, column x: 'kg' is not a number"),
        ("x,y\nlow,1\nhigh,2\nLow,3\nlow,4\n", "d.csv:4, column x: 'Low' and 'low' look like one level"),
        ("x,y\nlow,1\nhigh,2\nlow.,3\n", "look like one level"),
        ("x,y\ne\u0301,1\n\u00e9,2\n", "every row has 'é'"),
        ("x,y\nlow,1\nlow,2\n", "two levels or more"),
        ("x,y\n1,2,5\n", "d.csv:2: this row has more cells than there are headings"),
        ("x,y,note\n1,900,\n2,1,250,\n", "d.csv:3: this row has more cells"),
        ("z x y\n1 2 3\n4 5\n", "d.csv:3: this row has too few cells"),
        ('"x"\t"y"\t"z"\n"a"\t1\t2\t\n"b"\t3\t4\t\n', "give that column a heading"),
        ('x,y,z\n1,2,a\n3,4,"b\n5,6,c\n', "d.csv:3: a quote"),
        ('x,y,z\n1,2,"a\n3,4,b"\n5,6,c\n', "d.csv:2: a quote"),
        ('x,y,z\n1,2,"a\n3,4\n', "d.csv:2: a quote"),
        ('z,x,y\n"a,1,2\nb",3,4\n', "d.csv:2: a quote"),
        pytest.param('x,y,z\n1,2,"a\n' + "3,4,b\n" * 30_000, "d.csv:2: a quote", id="a long open quote"),
        ("x,y\n1,2\nx,y\n3,4\n", "d.csv:3: the headings come again"),
        ("z,x,y\na,1,2\nNote: odd,3,4\n", "d.csv:3: if this row is a note"),
        ("x,z\n1,2\n", "no row with the headings 'x', 'y'"),
        ("x,y\n", "no rows below its headings"),
        ("x,y,y\n1,2,3\n", "more than one column called 'y'"),
        pytest.param("x,y\n" + "1,2\n" * 100_001, "more than 100,000 rows", id="too many rows"),
        pytest.param("x,y\n" + "".join(f"id{k},2\n" for k in range(51)), "at most 50", id="too many levels"),
    ],
)
def test_a_bad_csv_file_is_refused(read, text, advice):
    with pytest.raises(UsageError, match=advice):
        read(text)


@pytest.mark.parametrize(
    ("rest", "lines"),
    [
        ("TOTAL,9,30\n", [5]),
        ("Average of all,3,10\nSD,2,1\nMax,5,11\n", [5, 6, 7]),
        ("\nMax,5,11\n", [6]),
        ("Yhteensä,9,30\n", [5]),
        (",3,10\n", [5]),
        ("\nKeskiarvo,3.0,10.0\n", [6]),
    ],
)
def test_a_summary_row_is_not_an_observation(read, rest, lines):
    text = "name,x,y\na,1,9\nb,3,10\nc,5,11\n" + rest
    with pytest.raises(UsageError, match=re.escape(f"d.csv:{lines[0]}: the row") + ".*" + re.escape(f"={lines}")):
        read(text)
    assert read(text, summary_rows=lines)[0] == [[1, 9], [3, 10], [5, 11]]
    assert len(read(text, summary_rows=[])[0]) == 3 + len(lines)


def test_subtotals_are_found_by_their_sums(read):
    with pytest.raises(UsageError, match=re.escape("summary_rows=[4, 7]")):
        read("name,x,y\na,1,2\nb,3,5\nTotal,4,7\nc,1,1\nd,2,2\nTotal,3,3\n")


def test_a_centre_point_is_an_observation(read):
    assert len(read("x,y\n-1,1\n1,3\n-1,1\n1,3\n0,2\n")[0]) == 5


@pytest.mark.parametrize(
    ("levels", "options", "indicators", "words"),
    [
        ("red Blue green", {}, [[0, 1], [0, 0], [1, 0]], "“green” and “red”, in this order; the base level is “Blue”"),
        ("red Blue green", {"x": "red"}, [[0, 0], [1, 0], [0, 1]], "the base level is “red”"),
        ("10 4 6", {"x": 4}, [[0, 1], [0, 0], [1, 0]], "“6” and “10”, in this order; the base level is “4”"),
        ("b a b", {"x": None}, [[0, 1], [1, 0], [0, 1]], "there is no base level"),
    ],
)
def test_categories_become_indicators(read, levels, options, indicators, words):
    rows, page = read("x,y\n" + "".join(f"{level},7\n" for level in levels.split()), [1, "x"], base_levels=options)
    assert rows == [[1, *row, 7] for row in indicators]
    assert words in page


def test_rows_with_a_missing_value_can_be_dropped(read):
    rows, page = read("x,y,z\na,1,NA\nb,,0\nNA,3,0\nc,4,\nd,#N/A,0\n", missing="drop")
    assert rows == [[0, 1], [1, 4]]
    assert page.startswith("Of the 5 rows of data, 3 have missing values and are left out, which leaves 2.")


def test_rows_are_dropped_from_every_array_that_has_them():
    doc = Handout("Numbers")
    n = doc.dims("n")
    x, y, V, b = doc.vector("x", n), doc.vector("y", n), doc.matrix("V", n, n), doc.vector("b", 3)
    arrays = {"x": np.array([1, np.nan, 3]), "y": [4, 5, 6], "V": np.diag([7, 8, 9]), "b": [1, 2, 3]}
    with pytest.raises(UsageError, match=r"x lack a value in row 2.*missing='drop'"):
        doc.data(**arrays)
    with pytest.raises(UsageError, match="only the rows of observations"):
        doc.data(**arrays | {"b": [1, None, 3]}, missing="drop")
    doc.data(**arrays, missing="drop")
    assert doc.namespace.data == {x: [[1], [3]], y: [[4], [6]], V: [[7, 0], [0, 9]], b: [[1], [2], [3]]}
    assert "1 has a missing value" in doc.items[-1].prose[0]


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"missing": "keep"}, "write missing='drop'"),
        ({"decimal": ";"}, "write decimal="),
        ({"base_levels": "a"}, "gives a level for a heading"),
        ({"base_levels": {"z": "a"}}, "not among the columns"),
        ({"base_levels": {"x": "c"}}, "the levels are 'a' and 'b'"),
        ({"summary_rows": 3}, "lists lines"),
        ({"summary_rows": [9]}, "names line 9"),
    ],
)
def test_a_bad_option_is_refused(read, options, advice):
    with pytest.raises(UsageError, match=advice):
        read("x,y\na,1\nb,2\n", **options)


def test_the_page_says_how_the_data_were_prepared(workspace):
    workspace.write("plots.csv", "soil,crop\nsand,2\nclay,4\nsand,NA\nsand,3\n")
    proof = workspace.proof("""
        model = LinearModel(doc, intercept=True)
        doc.claim(model.normal_equations)
        doc.data("plots.csv", X=[1, "soil"], Y="crop", missing="drop")
        doc.values(model.beta_hat)
    """)
    assert workspace.run(proof, "-o", "page.md").returncode == 0
    page = " ".join((workspace.path / "page.md").read_text(encoding="utf-8").split())
    assert "1 has a missing value and is left out, which leaves 3" in page
    assert "the base level is “clay”" in page
    assert "1.5" in page


def test_a_regression_on_ten_thousand_rows(tmp_path):
    chance = np.random.default_rng(0)
    x, group = chance.normal(size=10_000).round(3), chance.choice(["a", "b"], 10_000)
    y = (x + (group == "b") + chance.normal(size=10_000)).round(3)
    (tmp_path / "d.csv").write_text("x,g,y\n" + "".join(map("{},{},{}\n".format, x, group, y)))
    doc = Handout("Numbers")
    model = LinearModel(doc, intercept=True)
    doc.data(tmp_path / "d.csv", X=[1, "x", "g"], Y="y")
    doc.values(model.beta_hat, model.Y.T @ (I(model.n) - model.H) @ model.Y, tr(model.H))
    assert not list(doc.check())
    (_, estimates), (_, [[squares]]), (_, [[trace]]) = doc.items[-1].values
    expected, [residual], *_ = np.linalg.lstsq(np.column_stack([np.ones(10_000), x, group == "b"]), y)
    assert [*(float(b) for [b] in estimates), float(squares), trace] == pytest.approx([*expected, residual, 3])


def test_data_must_meet_the_assumptions():
    (problem,) = estimate(X=[[1, 2], [1, 2], [1, 2]], Y=[1, 2, 3])
    assert "full column rank" in problem


def test_a_picture_of_a_projection_is_checked():
    doc = Handout("Pictures")
    model = LinearModel(doc)
    doc.projection(model.Y, model.Y_hat, model.X)
    doc.projection(model.Y, model.X @ model.beta, model.X)
    assert [finding.verdict for finding in doc.check()] == ["proved", "proved", "proved", "refuted"]
