from derive.terms.nodes import Term


def entropy(letter, *parameters):
    return Term("entropy", parameters, letter.data)
