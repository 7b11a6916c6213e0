import derive
from derive.terms.nodes import size_term


def commutation(letter):
    return derive.commutation(*map(size_term, letter.data))
