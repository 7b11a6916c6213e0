"""Multiplying stacks block by block."""

from derive.kernel.facts import Fact
from derive.kernel.polynomials import Letter
from derive.search.base import Search
from derive.search.hooks import PAIR
from derive.subjects.families.rules import ones_in_slot, slots_meet


@PAIR("slot")
def _beside_slot(s: Search, a: Letter, b: Letter) -> Fact | None:
    if a.kind != "slot" or a is a.base or b is not b.base:
        return None
    if b.kind == "slot" and a.data[0] is b.data[0]:
        return s.attempt(slots_meet, s.k, a.base, b)
    return s.attempt(ones_in_slot, s.k, a.base) if b.kind == "ones" else None
