from derive import Sum, diag, dots


def sum(letter, body):
    return Sum(body, letter.data)


def diagonal(letter, entry):
    return diag(dots(entry, letter.data))
