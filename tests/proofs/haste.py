"""Most of the time that a wrong step takes goes on its message, which the mutation test does not read."""

from derive import manifest
from derive.check.diagnosis import repairs
from derive.refute.attack import Counterexample, _Attack
from derive.refute.logic import Undefined


def leave_out_messages():
    """The first counterexample will do, as it comes, and no repair is sought. The search and the kernel are as ever."""
    repairs.diagnosis = lambda *_: []
    _Attack.settled = property(lambda attack: attack.found is not None)
    _Attack.shrink = lambda *_: None
    _Attack.report = _unworded
    for part in ("theorems", "tactics", "values"):
        manifest.load(part)


def _unworded(attack):
    if found := attack.found:
        return Counterexample("invalid" if isinstance(found.fault, Undefined) else "refuted", "", found.instance)
    return None
