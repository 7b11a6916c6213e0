"""Each law that completion finds is the sum that it says it is, and completion finds what it should."""

from collections import Counter
from itertools import islice

from derive.search.groebner.knuth_bendix import ZERO, Completion, Gram, Law

MIRROR = str.maketrans("abgABG", "ABGabg")


def flipped(word):
    return word[::-1].translate(MIRROR)


def completed(*equations, limit=200):
    completion = Completion(MIRROR, lambda work: None)
    for equation in equations:
        completion.give(Law(*equation.replace("0", ZERO).split(" = "), None))
    return completion, list(islice(completion.new_rules(), limit))


def total(terms):
    found = Counter()
    for sign, word in terms:
        found[word] += sign
    return {word: count for word, count in found.items() if count and ZERO not in word}


def sides(law):
    return [(1, law.left), (-1, law.right)]


def of_steps(steps):
    return total(
        (step.sign * sign, step.before + word + step.after) for step in steps for sign, word in sides(step.law)
    )


def check(law, seen):
    if law in seen or law.reason is None:
        return
    seen.add(law)
    if isinstance(law.reason, Law):
        assert (law.left, law.right) == (flipped(law.reason.left), flipped(law.reason.right))
        check(law.reason, seen)
        return
    if isinstance(law.reason, Gram):
        steps = law.reason.steps
        assert of_steps(steps) == total((s * t, u + flipped(v)) for s, u in sides(law) for t, v in sides(law))
    else:
        steps = law.reason
        assert of_steps(steps) == total(sides(law))
    for step in steps:
        check(step.law, seen)


def test_every_reason_adds_up():
    _, laws = completed("aga = a", "gag = g", "GA = ag", "AG = ga", "baA = aA", "bbg = 0")
    seen = set()
    for law in laws:
        check(law, seen)
    assert len(laws) > 10
    assert any(isinstance(law.reason, Gram) for law in seen)


def test_the_penrose_equations_give_their_usual_consequences():
    completion, _ = completed("aga = a", "gag = g", "GA = ag", "AG = ga")
    assert completion.normal("Aag") == "A"
    assert completion.normal("gGA") == "g"
    assert completion.normal("ag") != completion.normal("ga")


def test_a_gram_matrix_cancels_and_a_square_does_not():
    assert completed("baA = aA")[0].normal("ba") == "a"
    assert completed("aA = 0")[0].normal("a") == ZERO
    assert completed("baa = aa")[0].normal("ba") == "ba"
    assert completed("aa = 0")[0].normal("a") == "a"
