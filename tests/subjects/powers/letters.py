def power(letter, base):
    return base**letter.data
