"""What Chromium draws, on a screen and on paper."""

import struct
import subprocess
import zlib
from collections import Counter
from fractions import Fraction
from itertools import groupby

import pytest

from derive import *


def ink(png):
    """Which pixels of Chromium's picture are dark, row by row."""
    data, packed, at = png.read_bytes(), b"", 8
    width, height, depth, colour = struct.unpack(">IIBB", data[16:26])
    assert depth == 8
    while at < len(data):
        (length,) = struct.unpack(">I", data[at : at + 4])
        packed += data[at + 8 : at + 8 + length] * (data[at + 4 : at + 8] == b"IDAT")
        at += length + 12
    step, raw = {2: 3, 6: 4}[colour], zlib.decompress(packed)
    above, rows = [0] * width, []
    for start in range(0, len(raw), width * step + 1):
        green = []
        for x, value in enumerate(raw[start + 2 : start + 1 + width * step : step]):
            left, up, corner = green[-1] if x else 0, above[x], above[x - 1] if x else 0
            nearest = min((left, up, corner), key=lambda each: abs(left + up - corner - each))
            green.append((value + (0, left, up, (left + up) // 2, nearest)[raw[start]]) % 256)
        rows.append([value < 190 for value in green])
        above = green
    assert len(rows) == height
    return rows


def test_an_accent_stands_clear_of_its_letter(printed, chromium, tmp_path):
    doc = Handout("Accents")
    names = [*doc.scalar("x_bar Y_bar b_bar beta_bar x_tilde Y_tilde x_hat"), doc.vector("v_bar", 2)]
    names.append(doc.scalar("z", tex=r"\bar{\mathfrak{a}}"))
    doc.text(*names, ".")
    for name in names:
        doc.text(name)
    picture = tmp_path / "page.png"
    options = ["--force-device-scale-factor=1", "--window-size=500,600", f"--screenshot={picture}"]
    page = printed(doc, "out.html", "fragment")
    page.write_text(page.read_text().replace("<p>", "<p hidden>", 1))  # it introduces them
    chromium(page, *options)
    bands = [len(list(rows)) for dark, rows in groupby(map(any, ink(picture))) if dark]
    assert len(bands) == 2 * len(names)
    assert all(accent < letter for accent, letter in zip(bands[::2], bands[1::2], strict=True))


def with_numbers(columns):
    doc = Handout("Numbers")
    rows = [[Fraction(-1001 - 37 * r - 2 * c, 10000) for c in range(columns)] for r in range(3)]
    M = doc.matrix("M", 3, columns)
    doc.data(M=rows)
    doc.values(M)
    return doc, [f"{float(-number):.4f}".rstrip("0") for row in rows for number in row]


@pytest.mark.parametrize(("columns", "scrolled"), [(5, 0), (12, 1)])
def test_a_phone_has_every_digit_of_a_wide_matrix(printed, browse, columns, scrolled):
    seen = browse(printed(with_numbers(columns)[0], "out.html"))
    assert (seen["cut"], seen["scrolled"]) == ([], scrolled)


@pytest.mark.parametrize("columns", [12, 24])
def test_paper_has_every_digit_of_a_wide_matrix(printed, chromium, tmp_path, columns):
    doc, numbers = with_numbers(columns)
    chromium(printed(doc, "out.html"), f"--print-to-pdf={tmp_path / 'out.pdf'}")
    text = subprocess.run(["pdftotext", "-raw", tmp_path / "out.pdf", "-"], capture_output=True, text=True).stdout
    assert Counter(numbers) <= Counter(text.replace("−", " ").split())


def test_html_leaves_out_the_middle_of_a_large_data_set(printed):
    doc = Handout("Many")
    x = doc.vector("x", 20_000)
    doc.data(x=list(range(20_000)))
    doc.values(x)
    page = printed(doc, "out.html").read_text()
    assert "⋮</mo></mtd></mtr><mtr><mtd><mn>19999<" in page
