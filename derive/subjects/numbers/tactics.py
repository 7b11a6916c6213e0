"""A claim about matrices of numbers is settled before anything else is tried."""

from derive.kernel.facts import Claim, Fact
from derive.search.base import Search
from derive.search.hooks import EVIDENT
from derive.subjects.numbers.rules import by_arithmetic, is_true


@EVIDENT()
def _worked_out(s: Search, claim: Claim) -> Fact | bool | None:
    true = is_true(claim)
    return by_arithmetic(claim) if true else true
