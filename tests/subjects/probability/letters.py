from derive import Gt, indicator
from derive.terms.nodes import Term


def event(letter, gap):
    return indicator(Gt(gap, 0))


def cdf(letter, *args):
    return Term("cdf", args, letter.data)


def quantile(letter, *args):
    return Term("quantile", args, letter.data)
