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


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,1\n2,2.5\n-1,-2\n",
        "\ufeffx,y\r\n1,1\r\n2,2.5\r\n-1,-2",
        'A title\n\nname, y, x\n"a, b", 1, 1\n,,\nc, 2.5, 2\nd, −2, −1\n',
        "X,Y\n1,1\n2,2.5\n-1,-2\n",
        "X,x,y\n9,1,1\n8,2,2.5\n7,-1,-2\n",
        "x;y\n1;1\n2;2,5\n-1;-2\n",
        "x\ty\n1\t1\n2\t25e-1\n-1\t-2\n",
    ],
)
def test_a_csv_file_as_people_save_it(tmp_path, text):
    (tmp_path / "d.csv").write_bytes(text.encode())
    assert estimate(tmp_path / "d.csv", X=[1, "x"], Y="y") == LINE


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("x,y\n1,NA\n", r"d.csv:2, column y: 'NA' is not a number"),
        ("x;y\n1;1,234\n", r"'1,234' is not a number"),
        ("x,y\n1,2,5\n", "more cells than there are headings"),
        ("x,z\n1,2\n", "no row with the headings 'x', 'y'"),
        ("x,y,y\n1,2,3\n", "more than one column called 'y'"),
        ("x,y\n" + "1,2\n" * 201, "more than 200 rows"),
    ],
)
def test_a_bad_csv_file_is_refused(tmp_path, text, advice):
    (tmp_path / "d.csv").write_text(text)
    with pytest.raises(UsageError, match=advice):
        estimate(tmp_path / "d.csv", X=[1, "x"], Y="y")


def test_data_must_meet_the_assumptions():
    (problem,) = estimate(X=[[1, 2], [1, 2], [1, 2]], Y=[1, 2, 3])
    assert "full column rank" in problem


def test_a_picture_of_a_projection_is_checked():
    doc = Handout("Pictures")
    model = LinearModel(doc)
    doc.projection(model.Y, model.Y_hat, model.X)
    doc.projection(model.Y, model.X @ model.beta, model.X)
    assert [finding.verdict for finding in doc.check()] == ["proved", "proved", "proved", "refuted"]
