from tests.kernel.manual import KERNEL, the_kernel_page
from tests.kernel.trusted import ENGINE, count, files_of, total


def test_the_page_is_that_of_this_kernel():
    is_current = KERNEL.read_text(encoding="utf-8") == the_kernel_page()
    assert is_current, "docs/kernel.md is stale: run python -m tests.kernel.manual"


def test_the_engine_stays_small():
    assert total(files_of(ENGINE))[1] <= 1200


def test_what_counts_as_a_line_of_code(tmp_path):
    file = tmp_path / "some.py"
    file.write_text('"""Two\nlines."""\n\nfrom a import (\n b,\n)\n# why\nx = [  # so\n 1,\n]\ny = """\n"""\n')
    assert count(file) == (12, 5)
