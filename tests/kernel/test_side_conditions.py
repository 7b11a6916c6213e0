"""Each rule refuses a call that breaks just one of its conditions, and no condition can go without a test failing."""

from contextlib import suppress
from pathlib import Path

import pytest

from derive.kernel.context import Unproved
from derive.kernel.facts import LEMMAS, Fact
from derive.kernel.polynomials import Rejected
from tests.kernel.bench import KINDS, Bench
from tests.kernel.sites import all_sites, switchboard

TABLE = Path(__file__).with_name("conditions.txt").read_text(encoding="utf-8")
LINES = [line for line in TABLE.splitlines() if line and not line.startswith("#")]


@pytest.fixture(scope="module")
def bench():
    return Bench()


def refuses(bench, *call):
    with suppress(Rejected, Unproved):
        bench.call(*call)
        return False
    return True


def check(bench, line):
    source, _, known = line.removeprefix("not ").partition(" if ")
    claims = bench.claims(known)
    if line.startswith("not "):
        assert refuses(bench, source, claims)
        return
    result, premises, hypotheses = bench.call(source, claims)
    assert not isinstance(result, Fact) or result.uses == hypotheses, "it must rest on all that it needs"
    for left_out, claim in enumerate(claims):
        assert refuses(bench, source, claims[:left_out] + claims[left_out + 1 :]), f"without {claim[0]}, {left_out}"
    for number, allowed in enumerate(premises):
        for kind in KINDS:
            assert kind in allowed or refuses(bench, source, claims, (number, kind)), f"premise {number} as {kind}"


@pytest.mark.parametrize("line", LINES)
def test_rule(bench, line):
    check(bench, line)


def test_every_public_lemma_is_on_the_bench(bench):
    used = 0
    for line in LINES:
        if not line.startswith("not "):
            source, _, known = line.partition(" if ")
            used |= getattr(bench.call(source, bench.claims(known))[0], "lemmas", 0)
    assert [rule.__name__ for bit, rule in enumerate(LEMMAS) if not used >> bit & 1 and rule.__name__[0] != "_"] == []


def test_switching_off_any_one_condition_fails_a_test(bench):
    def fails(line):
        try:
            check(bench, line)
        except Exception:  # a refusal that turns into a crash fails its test too
            return True
        return False

    sites, untested = all_sites(), []
    assert len(sites) > 200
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
    assert not untested, "add a line to conditions.txt for each, or delete it as redundant:\n" + "\n".join(untested)
