"""Files as people save them."""

import subprocess
import sys

import pytest

from derive.document.system.text_files import read_text
from derive.terms.errors import UsageError

UNICODE = ["utf-8", "utf-8-sig", "utf-16"]
LATIN = ["", "x,y\n1,2\n", "é", "$a × b$", "a ± b\n", "Größe;µ;°C\n1;2;3\n", "año,país\n", "x² + y²", "a\xa0b"]
CASES = [
    *((text, encoding) for text in LATIN for encoding in (*UNICODE, "latin-1")),
    *(("“5 €” – don’t", encoding) for encoding in (*UNICODE, "cp1252")),
    *((text, encoding) for text in ("x\n−1\n", "β̂ = (X′X)⁻¹X′y", "𝔼 속도 速度") for encoding in UNICODE),
    ("$a$\n" * 100_000 + "é", "latin-1"),
]


@pytest.mark.parametrize(("text", "encoding"), CASES, ids=lambda value: value[:12])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_each_encoding_gives_the_same_text(tmp_path, text, encoding, ending):
    (tmp_path / "file").write_bytes(text.replace("\n", ending).encode(encoding))
    assert read_text(tmp_path / "file") == text


def test_big_endian_and_old_mac_files(tmp_path):
    for data in ("\ufeffGröße\n1\n".encode("utf-16-be"), "Größe\r1\r".encode("mac-roman"), "Größe\r1\r".encode()):
        (tmp_path / "file").write_bytes(data)
        assert read_text(tmp_path / "file") == "Größe\n1\n"


@pytest.mark.parametrize(
    ("data", "message"), [(b"a\nb\0", "file:2: .* NUL"), ("ab".encode("utf-16")[:-1], "cut short")]
)
def test_what_is_not_text_gets_a_message(tmp_path, data, message):
    (tmp_path / "file").write_bytes(data)
    with pytest.raises(UsageError, match=message):
        read_text(tmp_path / "file")


def test_the_decoder_is_imported_only_to_read_a_file():
    code = "import sys, derive.document.system.text_files; from derive import *; print('ftfy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"
