"""Set the kernel against the refuter on generated statements. docs/testing.md gives the method.

A family is one fact with its mutants, and depends only on its number and on the facts and functions that there are, so
`1 --first 4711` repeats one. The second reading tries two instances, and clashes are sought in one family of four.

The run fails if a proved statement is refuted, invalid, or false under the second reading; if an unchanged fact is
refuted or invalid; if assumptions that are called contradictory have a witness; or if anything crashes.
"""

import argparse
import gc
import os
import sys
import time
import traceback
from functools import partial
from itertools import count
from multiprocessing import Pool

from tests.soundness.contest import PROOF_BUDGET, Tally, contest

BATCH = 200  # families


def to_the_end(seed, **options):
    """A family that cannot even be made or printed is a fault, and does not stop the run."""
    try:
        return contest(seed, **options)
    except Exception:
        return Tally(faults=[f"family {seed}: a crash: {traceback.format_exc(limit=-3)}"])


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.soundness", description=__doc__)
    parser.add_argument("statements", type=int, help="how many to try, at least")
    parser.add_argument("--first", type=int, default=0, help="the number, and seed, of the first family")
    parser.add_argument("--jobs", type=int, default=1, help="processes; the result does not depend on it")
    parser.add_argument("--budget", type=int, default=PROOF_BUDGET, help="for the search for each proof")
    parser.add_argument("--read", type=int, default=1, help="a second reading for one family in so many")
    options = parser.parse_args()
    os.environ["DERIVE_TRACEBACK"] = "1"  # so that a tactic which misuses the kernel is a fault
    gc.set_threshold(200_000)
    total, start = Tally(), time.perf_counter()
    work = partial(to_the_end, proof_budget=options.budget, read=options.read)
    with Pool(options.jobs, maxtasksperchild=250) as pool:
        batches = (pool.imap(work, range(first, first + BATCH), 4) for first in count(options.first, BATCH))
        for tally in (tally for batch in batches for tally in batch):
            total.add(tally)
            for fault in tally.faults:
                print(fault, flush=True)
            if total.counts["true"] + total.counts["mutant"] >= options.statements:
                break
    n = total.counts
    print(f"{n['true'] + n['mutant']} statements in {time.perf_counter() - start:.0f} s, {len(total.faults)} faults")
    print(f"proved and attacked: {n['true proved']} of {n['true']} true, {n['mutant proved']} of {n['mutant']} mutants")
    print(f"of those, read a second time: {n['read']}, and found to hold: {n['read, and true']}; unread: {n['unread']}")
    print(f"sets of assumptions called contradictory, and searched for a witness: {n['contradictory']}")
    print(f"in a sample of the mutants that were not proved, refuted: {n['audited refuted']} of {n['audited']}")
    return bool(total.faults)


if __name__ == "__main__":
    sys.exit(main())
