"""Small changes of the kind that people make by mistake."""

from derive import *
from derive.terms.nodes import Symbol, Term, number, walk
from derive.terms.statements import Statement

OTHER_OPERATORS = {
    "add": ["sub"], "sub": ["add"], "mul": ["kron", "div"], "div": ["mul"], "inv": ["pinv", "transpose"],
    "pinv": ["inv", "transpose"], "tr": ["det", "rank"], "det": ["tr"], "rank": ["tr"], "log": ["exp", "sqrt"],
    "exp": ["log"], "sqrt": ["norm"], "sum": ["product"], "product": ["sum"], "mean": ["var"], "var": ["mean"],
    "grad": ["jacobian", "hessian"], "eq": ["ge", "le", "ne"], "ne": ["gt", "eq"], "ge": ["gt", "eq", "le"],
    "gt": ["ge", "ne", "lt"], "le": ["lt", "eq", "ge"], "lt": ["le", "ne"], "definite": ["semidefinite", "invertible"],
    "semidefinite": ["definite", "symmetric"], "symmetric": ["semidefinite", "idempotent"], "iid": ["dist"],
    "idempotent": ["symmetric", "orthogonal"], "orthogonal": ["invertible", "symmetric"], "implies": ["iff"],
    "invertible": ["definite", "symmetric"], "column_rank": ["row_rank"], "row_rank": ["column_rank"],
    "minimises": ["maximises"], "maximises": ["minimises"], "t": ["chi2"],
}  # fmt: skip
UNSWAPPABLE = ("entry", "delete", "dist", "iid")
LAST_IS_A_VARIABLE = ("sum", "product", "stack", "grad", "hessian", "jacobian")


def term_changes(term, symbols):
    if term.op == "number":
        return [number(term.data + 1), number(term.data - 1)]
    others = [s for s in symbols if s.shape == term.shape and s is not term]
    if term.size is not None:
        return [term + 1, term - 1, *(s for s in others if s.size is not None)]
    changes = [term.T, -term, 2 * term, *others[:2]]
    if term.shape[0] is term.shape[1]:
        changes += [inv(term), term**2, term @ inv(term) @ term, sqrt(term @ term)]
    return changes + [arg for arg in term.args * 2 if arg.shape == term.shape]


def statement_changes(statement):
    op, args = statement.op, statement.args
    if op == "independent":
        pairs = [(args[k - 1], args[k]) for k in range(len(args))]
        return [All(*(Independent(*pair) for pair in pairs)), All(*(Eq(Cov(*pair), 0) for pair in pairs))] * 2
    if op in ("dist", "iid") and args[1].op == "normal":
        return [All(Eq(E(args[0]), args[1].args[0]), Eq(Var(args[0]), args[1].args[1]))] * 2
    if op in ("forall", "implies", "where", "all"):
        return [args[op in ("forall", "implies")]]
    return []


def changes_of(node, symbols):
    found = [type(node)(op, node.args, node.data) for op in OTHER_OPERATORS.get(node.op, ())]
    if len(node.args) == 2 and is_free(node, 0) and is_free(node, 1) and node.op not in UNSWAPPABLE:
        found += [node.with_args(node.args[::-1])] * 2
    if isinstance(node, Term):
        return found + term_changes(node, symbols)
    return found + (statement_changes(node) if isinstance(node, Statement) else [])


def is_free(node, place):
    """Whether any term may stand there: a bound variable, or the test of `where`, may not."""
    if node.op in ("minimises", "maximises"):
        return False
    return (node.op, place) not in [("forall", 0), ("where", 1), *((op, 1) for op in LAST_IS_A_VARIABLE)]


def changed(node, symbols, rng):
    places = [k for k in range(len(node.args)) if is_free(node, k)]
    if places and rng.random() < (0.75 if isinstance(node, Term) else 0.65):
        k = rng.choice(places)
        return node.with_args((*node.args[:k], changed(node.args[k], symbols, rng), *node.args[k + 1 :]))
    return rng.choice([change for change in changes_of(node, symbols) if not change.fault] or [node])


def mutant(hypotheses, statement, rng):
    """The same with one change, to the statement or to the hypotheses."""
    nodes = [node for part in (*hypotheses, statement) for node in walk(part)]
    symbols = list(dict.fromkeys(node for node in nodes if isinstance(node, Symbol)))
    rng.shuffle(symbols)
    if not hypotheses or rng.random() < 0.5:
        return hypotheses, changed(statement, symbols, rng)
    k, kind = rng.randrange(len(hypotheses)), rng.random()
    if kind < 0.1:
        return [*hypotheses[:k], statement, *hypotheses[k + 1 :]], hypotheses[k]
    return [
        *hypotheses[:k],
        *([changed(hypotheses[k], symbols, rng)] if kind > 0.4 else []),
        *hypotheses[k + 1 :],
    ], statement
