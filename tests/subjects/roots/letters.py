from derive import sqrt


def root(letter, A):
    return sqrt(A)
