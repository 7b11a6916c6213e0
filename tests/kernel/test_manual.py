import pytest

from tests.kernel.manual import PAGES
from tests.kernel.trusted import ENGINE, count, files_of, total


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_the_page_is_that_of_this_kernel(path):
    is_current = path.read_text(encoding="utf-8") == PAGES[path]()
    assert is_current, f"docs/{path.name} is stale: run python -m tests.kernel.manual"


def test_the_engine_stays_small():
    assert total(files_of(ENGINE))[1] <= 1200


def test_what_counts_as_a_line_of_code(tmp_path):
    file = tmp_path / "some.py"
    file.write_text('"""Two\nlines."""\n\nfrom a import (\n b,\n)\n# why\nx = [  # so\n 1,\n]\ny = """\n"""\n')
    assert count(file) == (12, 5)
