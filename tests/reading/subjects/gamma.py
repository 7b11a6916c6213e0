"""The gamma law."""

from tests.reading.subjects.laws import Law, squares
from tests.reading.vocabulary import public


@public()
class GammaDist(Law):
    def __init__(self, shape, rate):
        super().__init__(shape, rate)
        self.width = (2 * self.parts[0]).size

    def moments(self):
        shape, rate = self.parts
        return shape / rate, shape / rate**2

    def build(self, z):
        shape, rate = self.parts
        return squares(z, 0, 2 * shape) / (2 * rate)

    def draw(self, rng, count, shape, rate):
        return rng.gamma(shape, 1 / rate, count)
