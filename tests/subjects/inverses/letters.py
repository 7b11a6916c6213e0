from derive import I, pinv


def null(letter, A):
    return I(A.shape[1]) - pinv(A) * A


def solution(letter, A, V):
    return pinv(A) * V
