"""Each rule refuses a call that breaks just one of its conditions, and no condition can go without a test failing."""

from contextlib import suppress

import pytest

from derive.kernel.context import Unproved
from derive.kernel.facts import Fact
from derive.kernel.polynomials import Rejected
from tests.kernel.bench import KINDS, Bench
from tests.kernel.sites import all_sites, switchboard
from tests.kernel.tables import lines

LINES = lines("conditions.txt")


@pytest.fixture(scope="module")
def bench():
    return Bench()


def refuses(bench, *call):
    with suppress(Rejected, Unproved):
        bench.call(*call)
        return False
    return True


def check(bench, line):
    source, _, known = line.text.removeprefix("not ").partition(" if ")
    claims = bench.claims(known)
    if line.text.startswith("not "):
        assert refuses(bench, source, claims)
        return
    call = bench.call(source, claims)
    assert not isinstance(call.result, Fact) or call.result.uses == call.hypotheses, "it must rest on all that it needs"
    for left_out, claim in enumerate(claims):
        assert refuses(bench, source, claims[:left_out] + claims[left_out + 1 :]), f"without {claim[0]}, {left_out}"
    for number, allowed in enumerate(call.premises):
        for kind in KINDS:
            assert kind in allowed or refuses(bench, source, claims, (number, kind)), f"premise {number} as {kind}"


@pytest.mark.parametrize("line", LINES, ids=str)
def test_rule(bench, line):
    check(bench, line)


def test_switching_off_any_one_condition_fails_a_test(bench):
    def fails(line):
        try:
            check(bench, line)
        except Exception:  # a refusal that turns into a crash fails its test too
            return True
        return False

    sites, untested = all_sites(), []
    assert len(sites) > 150
    with switchboard() as board:
        reached = {}
        for line in LINES:
            board.reached = set()
            if not fails(line):
                reached[line] = board.reached
        board.reached = set()
        for board.off in sites:
            if not any(fails(line) for line, keys in reached.items() if board.off.key in keys):
                untested.append(board.off.title)
    assert not untested, "add a line to a conditions.txt for each, or delete it as redundant:\n" + "\n".join(untested)
