import pytest

from tests.narration.course import leap, shown
from tests.narration.textbook import EQUALITIES, chain
from tests.render.test_languages import PHRASES


@pytest.mark.parametrize("case", EQUALITIES, ids=[ends for *_, ends in EQUALITIES])
def test_it_is_shown_in_a_few_lines_that_each_give_their_reason(case):
    left, lines = chain(*case)
    assert len(lines) <= 9, shown(left, lines)
    assert leap(lines) in ("", "CHECKED"), shown(left, lines)
    assert {piece for _, why in lines for piece in why if isinstance(piece, str)} <= {",", *PHRASES}
