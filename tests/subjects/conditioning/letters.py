from derive.terms.nodes import Term


def mean_given(letter, *terms):
    return Term(letter.kind, terms, letter.data)


var_given = cov_given = mean_given
