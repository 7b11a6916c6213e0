"""The slips that a tired author makes, as changes to the syntax tree of a proof file."""

import ast
import copy
from dataclasses import dataclass

STEPS = {"chain", "eq", "ge", "gt", "le", "lt", "dist", "given", "implies", "iff", "claim", "state", "text", "apply"}
STEPS |= {"fill", "projection"}
PRESENTATION = {"label", "tex", "meaning", "caption", "source", "blank", "dots", "part"}

STRONGER = {
    "Ge": ["Gt", "Eq"], "Le": ["Lt", "Eq"], "ge": ["gt", "eq"], "le": ["lt", "eq"], "Ne": ["Gt"],
    "PositiveSemidefinite": ["PositiveDefinite"], "Symmetric": ["PositiveSemidefinite"],
    "Invertible": ["PositiveDefinite"], "FullColumnRank": ["Invertible"], "FullRowRank": ["Invertible"],
}  # fmt: skip
WEAKER = {
    "Eq": ["Ge"], "Gt": ["Ge", "Ne"], "Lt": ["Le"], "eq": ["ge"], "gt": ["ge"], "lt": ["le"],
    "PositiveDefinite": ["PositiveSemidefinite", "Invertible"], "PositiveSemidefinite": ["Symmetric"],
}  # fmt: skip
OPPOSITE = {
    "Ge": ["Le"], "Le": ["Ge"], "Gt": ["Lt"], "Lt": ["Gt"], "ge": ["le"], "le": ["ge"], "gt": ["lt"], "lt": ["gt"],
    "Eq": ["Ne"], "Ne": ["Eq"], "Minimises": ["Maximises"], "Maximises": ["Minimises"],
    "FullColumnRank": ["FullRowRank"], "FullRowRank": ["FullColumnRank"],
}  # fmt: skip
CONFUSED = {
    "Symmetric": ["Idempotent"], "Idempotent": ["Orthogonal"], "tr": ["det", "rank"], "rank": ["tr"], "E": ["Var"],
    "Var": ["E"], "Sum": ["Product"], "Product": ["Sum"], "grad": ["hessian"], "hessian": ["grad"], "log": ["exp"],
    "ChiSquared": ["StudentT"], "StudentT": ["ChiSquared"], "IID": ["Dist"],
}  # fmt: skip
RENAMED = {
    "strengthen a relation": STRONGER,
    "weaken a relation": WEAKER,
    "reverse a relation": OPPOSITE,
    "confuse two operators": CONFUSED,
    "⇒ made ⇔": {"Implies": ["Iff"], "implies": ["iff"]},
    "⇔ made ⇒": {"Iff": ["Implies"], "iff": ["implies"]},
}
DROPPED = {"inv": "drop an inverse", "sqrt": "drop a root", "E": "drop a mean", "log": "drop a logarithm"}
WEAKER_MODELS = {"full_rank": [False], "intercept": [False], "errors": [None, "moments"]}


@dataclass(frozen=True)
class Slip:
    kind: str
    site: str  # the call that it is in: "iff", "assume", …
    old: ast.AST
    new: ast.AST

    def __str__(self):
        return f"{self.kind} in {self.site}: {brief(self.old)} → {brief(self.new)}"

    @property
    def line(self):
        return self.old.func.end_lineno if isinstance(self.old, ast.Call) else self.old.lineno

    def made_in(self, statement):
        """A copy of the statement, with the slip, and with every call still on its line."""
        new = ast.copy_location(copy.copy(self.new), self.old)
        return ast.fix_missing_locations(copy.deepcopy(statement, {id(self.old): new}))


def brief(node):
    """A link of a chain, without the links before it."""
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        return f".{node.func.attr}({', '.join(map(ast.unparse, node.args))})"
    return ast.unparse(node)


def called(node):
    return (getattr(node.func, "id", None) or getattr(node.func, "attr", None)) if isinstance(node, ast.Call) else None


def changed(node, **fields):
    node = copy.copy(node)
    vars(node).update(fields)
    return node


def in_arithmetic(node):
    match node:
        case ast.Attribute(value, "T"):
            yield "drop a transpose", value
        case ast.UnaryOp(ast.USub(), value):
            yield "flip a sign", value
        case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
            yield "flip a sign", changed(node, op=ast.Add() if isinstance(sign, ast.Sub) else ast.Sub())
            yield "drop a term", left
        case ast.BinOp(base, ast.Pow(), _):
            yield "drop a power", base
        case ast.BinOp(left, ast.Div(), _):
            yield "drop a factor", left
            yield "multiply for divide", changed(node, op=ast.Mult())
        case ast.BinOp(left, ast.MatMult() | ast.Mult() as times, right):
            yield "drop a factor", left
            if not isinstance(getattr(left, "op", None), ast.MatMult):
                yield "drop a factor", right
            if isinstance(times, ast.MatMult):
                yield "swap factors", swapped(node)
        case ast.Constant(int(number)) if not isinstance(number, bool):
            yield "change a coefficient", ast.Constant(number + 1)


def swapped(product):
    """The last two factors, exchanged."""
    match product.left:
        case ast.BinOp(_, ast.MatMult(), middle):
            return changed(product, left=changed(product.left, right=product.right), right=middle)
    return changed(product, left=product.right, right=product.left)


def in_call(node):
    name = called(node)
    for kind, table in RENAMED.items():
        for other in table.get(name, ()):
            field = "id" if isinstance(node.func, ast.Name) else "attr"
            yield kind, changed(node, func=changed(node.func, **{field: other}))
    if name in DROPPED:
        yield DROPPED[name], node.args[0]
    if name in ("Cov", "FDist", "InColumnSpace", "Implies") and len(node.args) == 2:
        yield "swap arguments", changed(node, args=node.args[::-1])
    if name == "ForAll":
        yield "drop ForAll", node.args[1]
    for keyword in node.keywords if name else ():
        if keyword.arg in ("given", "where"):
            yield "drop a condition", changed(node, keywords=[each for each in node.keywords if each is not keyword])


def in_hypotheses(node):
    name = called(node)
    if name == "assume":
        for gone in node.args:
            # What is left out still runs, since it may be the first use of a name.
            rest = [each for each in node.args if each is not gone]
            left_out = ast.Tuple([gone, changed(node, args=rest)] if rest else [gone], ast.Load())
            yield "leave out a hypothesis", left_out
    if name == "Independent" and len(node.args) > 2:
        yield "leave out a hypothesis", changed(node, args=node.args[1:])
    if name == "scalar" and any(keyword.arg == "positive" for keyword in node.keywords):
        yield "leave out a hypothesis", changed(node, keywords=[k for k in node.keywords if k.arg != "positive"])
    for option, values in WEAKER_MODELS.items() if name == "LinearModel" else ():
        others = [keyword for keyword in node.keywords if keyword.arg != option]
        for value in values:
            yield "leave out a hypothesis", changed(node, keywords=[*others, ast.keyword(option, ast.Constant(value))])


def in_names(node, names):
    """`names` says what each name of the file could be taken for."""
    if isinstance(node, ast.Name):
        for kind, other in names.mistaken_for(node.id):
            yield kind, ast.parse(other, mode="eval").body
    if called(node) == "ForAll":
        for other in names.variables(node):
            yield "a wrong variable in ForAll", changed(node, args=[ast.Name(other, ast.Load()), *node.args[1:]])


def within(node):
    """The nodes of an argument, apart from those that only say how it prints."""
    if called(node) != "ref" and not (isinstance(node, ast.keyword) and node.arg in PRESENTATION):
        yield node
        for child in ast.iter_child_nodes(node):
            if not (isinstance(node, ast.Call) and child is node.func):
                yield from within(child)


def sites(statement):
    """Each call that takes a step or makes a hypothesis, and each statement that is kept in a name."""
    for node in ast.walk(statement):
        if called(node) in (*STEPS, "assume") and isinstance(node.func, ast.Attribute):
            yield called(node), node, [*node.args, *node.keywords]
        elif called(node) in ("LinearModel", "scalar"):
            yield "a declaration", node, []
        elif isinstance(node, ast.Assign) and called(node.value) in ("ForAll", "Implies", "Iff", "All", "Eq"):
            yield "a named statement", node, [node.value]


def slips(statement, names):
    found = []
    for site, call, arguments in sites(statement):
        found += [Slip(kind, site, call, new) for kind, new in (*in_call(call), *in_hypotheses(call))]
        for node in (node for argument in arguments for node in within(argument)):
            changes = [*in_arithmetic(node), *in_call(node), *in_names(node, names)]
            changes += in_hypotheses(node) if site == "assume" else ()
            found += [Slip(kind, site, node, new) for kind, new in changes]
    return found
