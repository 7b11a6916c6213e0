"""Where a random variable lies."""

from typing import NamedTuple

from derive.refute.numbers import reals
from derive.refute.numbers.ring import Scalar, ratio


class Support(NamedTuple):
    """An open interval, on all of which the density is positive; or the whole numbers from `low` to `high`."""

    low: Scalar | None  # None stands for no end
    high: Scalar | None
    continuous: bool

    @property
    def is_positive(self) -> bool:
        return self.low is not None and reals.sign(self.low) in ((0, 1) if self.continuous else (1,))

    def contains(self, x: Scalar) -> bool:
        """Whether it certainly does."""
        if not (self.continuous or reals.is_whole(x)):
            return False
        inside = (1,) if self.continuous else (0, 1)
        above = self.low is None or reals.sign(x - self.low) in inside
        return above and (self.high is None or reals.sign(self.high - x) in inside)

    def point(self, sample: Scalar) -> Scalar:
        """The point that stands for a rational, which for an interval is not 0. Far ones go towards the ends."""
        low, high = self.low, self.high
        if low is not None and high is not None:
            share = (1 + sample * reals.reciprocal(1 + abs(sample))) * ratio(1, 2)
            return low + (high - low) * share
        if low is not None:
            return low + (abs(sample) if self.continuous else int(abs(sample)))
        return sample if high is None else high - abs(sample)


THE_LINE = Support(None, None, continuous=True)
