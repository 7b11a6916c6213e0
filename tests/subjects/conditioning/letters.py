from derive.terms.nodes import Term


def mean_given(letter, *terms):
    return Term("mean_given", terms, 1)


def covariance_given(letter, *terms):
    return Term("cov_given", terms, 2)
