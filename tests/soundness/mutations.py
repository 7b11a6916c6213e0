"""Small changes of the kind that people make by mistake."""

from itertools import islice
from operator import add, mul, sub, truediv

from derive import *
from derive.terms.nodes import Symbol, Term, number, walk
from derive.terms.registry import BINDERS, DERIVATIVES, PREDICATES
from derive.terms.statements import RELATIONS, Statement, is_comparison, relation
from tests.soundness.vocabulary import built, functions_of

ARITHMETIC = [add, sub, mul, truediv]
CURVED = ("convex", "concave", "proportional")  # as in an optimum, their arguments carry functions
# Operators, and places in them.
FIXED = [("forall", 0), ("where", 1), ("converges", 1), ("bounded", 1), ("mapped", 1), ("call", 0)]
MAX_OTHERS = 2  # functions tried in place of one, or around it


def some_of(functions, args, like, rng):
    """What a few of the functions make of the arguments that could stand in the place of this node."""
    made = (built(function, args) for function in rng.sample(functions, len(functions)))
    fitting = (node for node in made if isinstance(node, kind_of(like)) and node is not like)
    return list(
        islice((node for node in fitting if not isinstance(like, Term) or node.shape == like.shape), MAX_OTHERS)
    )


def kind_of(node):
    return Term if isinstance(node, Term) else type(node)


def other_operators(node, rng):
    if is_abbreviation(node):
        alike = [
            op
            for op, other in PREDICATES.items()
            if (other.meaning or op in CURVED) and other.fits is PREDICATES[node.op].fits
        ]
        return [Statement(op, node.args) for op in alike if op != node.op]
    if not node.args or node.op in ("where", "member"):
        return []
    is_operation = len(node.args) == 2 and all(isinstance(part, Term) for part in (node, *node.args))
    found = some_of(functions_of(len(node.args)) + ARITHMETIC * is_operation, node.args, node, rng)
    return [*found, relation(rng.choice(RELATIONS), *node.args)] if node.op in RELATIONS else found


def is_abbreviation(node):
    return isinstance(node, Statement) and (PREDICATES[node.op].meaning is not None or node.op in CURVED)


def term_changes(term, symbols, rng):
    if term.op == "number":
        return [number(term.data + 1), number(term.data - 1)]
    others = [s for s in symbols if s.shape == term.shape and s is not term]
    if term.size is not None:
        return [term + 1, term - 1, *(s for s in others if s.size is not None)]
    changes = [term.T, -term, 2 * term, *others[:2], *some_of(functions_of(1), [term], term, rng)]
    if term.shape[0] is term.shape[1]:
        changes += [term**2, term @ inv(term) @ term, sqrt(term @ term)]
    return changes + [arg for arg in term.args * 2 if isinstance(arg, Term) and arg.shape == term.shape]


def statement_changes(statement, symbols):
    op, args = statement.op, statement.args
    changes = [AlmostSurely(statement)] if statement.random else []
    changes += [ForAll(s, statement) for s in symbols if s.kind == "constant" and s in statement.symbols][:1]
    if op == "independent":
        pairs = [(args[k - 1], args[k]) for k in range(len(args))]
        changes += [All(*(Independent(*pair) for pair in pairs)), All(*(Eq(Cov(*pair), 0) for pair in pairs))] * 2
    elif op in ("dist", "iid") and args[1].op == "normal":
        changes += [All(Eq(E(args[0]), args[1].args[0]), Eq(Var(args[0]), args[1].args[1]))] * 2
    return changes + [
        part for place, part in enumerate(args) if isinstance(part, Statement) and is_free(statement, place)
    ]


def changes_of(node, symbols, rng):
    found = other_operators(node, rng)
    if can_be_swapped(node):
        found += [node.with_args(node.args[::-1])] * 2
    if isinstance(node, Term):
        return found + term_changes(node, symbols, rng)
    return found + (statement_changes(node, symbols) if isinstance(node, Statement) else [])


def can_be_swapped(node):
    if len(node.args) != 2 or node.data is not None:
        return False
    return kind_of(node.args[0]) is kind_of(node.args[1]) and is_free(node, 0) and is_free(node, 1)


def is_free(node, place):
    """Whether anything of its kind may stand there: a bound variable, or the test of `where`, may not."""
    if is_abbreviation(node) and node.args[place].op == "apply":
        return False
    if node.op == "member":
        return place > 0
    binds = place == 1 and (node.op in BINDERS or node.op in DERIVATIVES)
    return not binds and (node.op, place) not in FIXED


def changed(node, symbols, rng):
    places = [k for k in range(len(node.args)) if is_free(node, k)]
    if places and rng.random() < (0.75 if isinstance(node, Term) else 0.65):
        k = rng.choice(places)
        part = changed(node.args[k], symbols, rng)
        lost_index = node.op in ("iid", "identical") and node.args[k].indices and not part.indices
        lost_event = node.op in ("chance", "chance_given") and k == 0 and part.op != "indicator"
        lost_test = node.op.endswith("_where") and k > 1 and not is_comparison(part)
        is_refused = lost_index or lost_event or lost_test  # by IID, Prob or Sum itself, which is not called here
        return node if is_refused else node.with_args((*node.args[:k], part, *node.args[k + 1 :]))
    return rng.choice([change for change in changes_of(node, symbols, rng) if not change.fault] or [node])


def mutant(hypotheses, statement, rng):
    """The same with one change, to the statement or to the hypotheses."""
    nodes = [node for part in (*hypotheses, statement) for node in walk(part)]
    symbols = list(dict.fromkeys(node for node in nodes if isinstance(node, Symbol) and not node.over))
    rng.shuffle(symbols)
    if not hypotheses or rng.random() < 0.5:
        return hypotheses, changed(statement, symbols, rng)
    k, kind = rng.randrange(len(hypotheses)), rng.random()
    before, chosen, after = hypotheses[:k], hypotheses[k], hypotheses[k + 1 :]
    if kind < 0.1:
        return [*before, statement, *after], chosen
    if kind < 0.25:  # a premise need hold only at one outcome
        return [*before, *after], rng.choice((Implies, Implies, Iff))(chosen, statement)
    if kind < 0.5:
        return [*before, *after], statement
    return [*before, changed(chosen, symbols, rng), *after], statement
