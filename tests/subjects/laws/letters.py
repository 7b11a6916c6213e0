def name(letter, term):
    return term
