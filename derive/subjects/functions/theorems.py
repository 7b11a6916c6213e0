"""The logistic function and tanh."""

from derive.subjects.functions.syntax import sigmoid, tanh
from derive.subjects.powers.syntax import exp, log
from derive.terms.statements import Eq, Ge, Gt, Le, Lt
from derive.terms.theorems import Theorem, fixed

a, b = fixed("a b")

sigmoid_by_exp = Theorem("sigmoid_by_exp", then=Eq(sigmoid(a), 1 / (1 + exp(-a))))
tanh_by_exp = Theorem("tanh_by_exp", then=Eq(tanh(a), 2 / (1 + exp(-2 * a)) - 1))

above_an_exponential = Theorem("above_an_exponential", given=[Ge(a, exp(b))], then=Ge(log(a), b))
strictly_above_an_exponential = Theorem("strictly_above_an_exponential", given=[Gt(a, exp(b))], then=Gt(log(a), b))

sigmoid_reflects = Theorem("sigmoid_reflects", then=Eq(sigmoid(a), 1 - sigmoid(-a)))
tanh_is_odd = Theorem("tanh_is_odd", then=Eq(tanh(a), -tanh(-a)))

sigmoid_is_positive = Theorem("sigmoid_is_positive", then=Gt(sigmoid(a), 0))
sigmoid_is_below_one = Theorem("sigmoid_is_below_one", then=Lt(sigmoid(a), 1))
tanh_is_above_minus_one = Theorem("tanh_is_above_minus_one", then=Gt(tanh(a), -1))
tanh_is_below_one = Theorem("tanh_is_below_one", then=Lt(tanh(a), 1))

sigmoid_increases = Theorem("sigmoid_increases", given=[Ge(a, b)], then=Ge(sigmoid(a), sigmoid(b)))
sigmoid_strictly_increases = Theorem("sigmoid_strictly_increases", given=[Gt(a, b)], then=Gt(sigmoid(a), sigmoid(b)))
sigmoid_slope = Theorem("sigmoid_slope", given=[Ge(a, b)], then=Le(4 * (sigmoid(a) - sigmoid(b)), a - b))
tanh_increases = Theorem("tanh_increases", given=[Ge(a, b)], then=Ge(tanh(a), tanh(b)))
tanh_strictly_increases = Theorem("tanh_strictly_increases", given=[Gt(a, b)], then=Gt(tanh(a), tanh(b)))
tanh_slope = Theorem("tanh_slope", given=[Ge(a, b)], then=Le(tanh(a) - tanh(b), a - b))

sigmoid_keeps_order = Theorem("sigmoid_keeps_order", given=[Ge(sigmoid(a), sigmoid(b))], then=Ge(a, b))
sigmoid_keeps_strict_order = Theorem("sigmoid_keeps_strict_order", given=[Gt(sigmoid(a), sigmoid(b))], then=Gt(a, b))
tanh_keeps_order = Theorem("tanh_keeps_order", given=[Ge(tanh(a), tanh(b))], then=Ge(a, b))
tanh_keeps_strict_order = Theorem("tanh_keeps_strict_order", given=[Gt(tanh(a), tanh(b))], then=Gt(a, b))

sigmoid_chord = Theorem(
    "sigmoid_chord", then=Le(4 * (sigmoid(a) - sigmoid(b)) ** 2, (sigmoid(a) - sigmoid(b)) * (a - b))
)
tanh_chord = Theorem("tanh_chord", then=Le((tanh(a) - tanh(b)) ** 2, (tanh(a) - tanh(b)) * (a - b)))
sigmoid_contracts = Theorem("sigmoid_contracts", then=Le(16 * (sigmoid(a) - sigmoid(b)) ** 2, (a - b) ** 2))
tanh_contracts = Theorem("tanh_contracts", then=Le((tanh(a) - tanh(b)) ** 2, (a - b) ** 2))
