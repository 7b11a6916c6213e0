from derive import Cov


def covariance(letter, left, right):
    return Cov(left, right)
