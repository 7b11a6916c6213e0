from tests.kernel.manual import PAGE, page


def test_the_page_lists_the_rules_and_size_of_this_kernel():
    is_current = PAGE.read_text(encoding="utf-8") == page()
    assert is_current, "docs/kernel.md is stale: run python -m tests.kernel.manual"
