"""A generated statement, as it is written, made again by the calls of the manual in the tests' own reading."""

import operator
from itertools import islice

from derive.terms.functions import Multivariate, Smooth
from derive.terms.nodes import Symbol, size_term
from tests.reading import files
from tests.reading.errors import Beyond
from tests.reading.handout import PROOF_FILE
from tests.reading.sizes import ONE
from tests.reading.terms import as_term
from tests.reading.vocabulary import lookup

globals()[PROOF_FILE] = files  # so that a step finds its line

PYTHON = {name: getattr(operator, name) for name in ("add", "sub", "neg", "mul")}
PYTHON |= {"div": operator.truediv, "power": operator.pow, "transpose": operator.attrgetter("T")}
CALLS = {
    "identity": "I", "delete": "without_row", "main_diagonal": "diagonal", "mean": "E", "var": "Var", "cov": "Cov",
    "stacked": "stack", "sum": "Sum", "product": "Product",
    "eq": "Eq", "ne": "Ne", "ge": "Ge", "gt": "Gt", "le": "Le", "lt": "Lt", "symmetric": "Symmetric",
    "idempotent": "Idempotent", "orthogonal": "Orthogonal", "invertible": "Invertible", "definite": "PositiveDefinite",
    "semidefinite": "PositiveSemidefinite", "column_rank": "FullColumnRank", "row_rank": "FullRowRank",
    "in_span": "InColumnSpace", "all": "All", "implies": "Implies", "iff": "Iff", "has_moments": "HasMoments",
    "dist": "Dist", "iid": "IID", "independent": "Independent", "whole": "Whole", "bounded": "BoundedInProbability",
    "forall": "ForAll", "almost_surely": "AlmostSurely", "convex": "Convex", "concave": "Concave",
    "minimises": "Minimises", "maximises": "Maximises",
    "normal": "Normal", "chi2": "ChiSquared", "t": "StudentT", "f": "FDist", "gamma": "GammaDist", "beta": "BetaDist",
    "bernoulli": "Bernoulli", "binomial": "Binomial", "poisson": "Poisson", "exponential": "Exponential",
    "uniform": "Uniform",
}  # fmt: skip
FACTORS = ("left_vectors", "singular_values", "right_vectors")


def call(name, *arguments, **options):
    try:
        meaning = lookup(CALLS.get(name, name))
    except KeyError:
        raise Beyond(f"the manual has no call for {name}") from None
    return meaning(*arguments, **options)


def step_of(hypotheses, statement):
    """The reading's step for this claim, under these assumptions."""
    transcript = Transcript()
    for hypothesis in hypotheses:
        transcript.write(transcript.doc.assume, hypothesis)
    transcript.write(transcript.doc.claim, statement)
    return transcript.doc.steps[-1]


class Transcript:
    def __init__(self):
        self.doc, self.made = call("Handout", "A generated statement"), {}

    def write(self, method, statement):
        conditions = []
        while statement.op == "where":
            statement, condition = statement.args
            conditions.append(self(condition))
        method(self(statement), where=conditions)

    def __call__(self, node):
        if node not in self.made:
            self.made[node] = self.declared(node) if isinstance(node, Symbol) else self.applied(node)
        return self.made[node]

    def name(self, subject):
        """Generated names may repeat."""
        self.made[subject] = None
        return f"{subject.name}_{len(self.made)}"

    def lengths(self, sizes):
        return [self(size_term(size)) for size in sizes]

    def declared(self, symbol):
        doc, name = self.doc, self.name(symbol)
        options = {"over": list(map(self, symbol.over))} if symbol.over else {}
        if symbol.kind == "defined":
            return doc.define(name, self(symbol.body))
        if symbol.kind == "index":
            return doc.index(name, self(symbol.low), self(symbol.high))
        if symbol.kind == "size":
            return doc.dims(name, **options)
        if symbol.positive:
            return doc.scalar(name, positive=True, **options)
        return (doc.random if symbol.kind == "random" else doc.matrix)(name, *self.lengths(symbol.shape), **options)

    def function(self, function):
        if function not in self.made:
            name = self.name(function)
            if isinstance(function, Smooth):
                made = self.doc.smooth(name, *self.lengths(function.lengths))
            elif isinstance(function, Multivariate):
                made = self.doc.function(name, list(map(self, function.parameters)), self(function.formula))
            else:
                made = self.doc.function(name, self(function.parameter), self(function.body))
            self.made[function] = made
        return self.made[function]

    def applied(self, node):
        op, args, data = node.op, node.args, node.data
        match op:
            case "apply":
                return self.function(data)(self(args[0]))
            case "call":
                return self.function(args[0].data)(*map(self, args[1:]))
            case "mapped":
                return call("entrywise", self.function(args[1].data), self(args[0]))
            case "convex" | "concave" | "minimises" | "maximises":
                point = [self(args[0].args[0])] if op in ("minimises", "maximises") else []
                options = {"subject_to": call("all", *map(self, args[1:]))} if args[1:] else {}
                return call(op, *point, self.function(args[0].data), **options)
            case "proportional":
                return call("Proportional", *(self(side.data.body) for side in args), self(args[0].data.parameter))
            case "in_support":
                *parameters, point = map(self, args[0].args)
                return call("InSupport", point, call(args[0].data, *parameters))
            case "chance":
                return call("Prob", event(list(map(self, args[0].args)), args[0].data))
            case "chance_given":
                return call("Prob", event(list(map(self, args[0].args)), args[0].data), given=list(map(self, args[1:])))
        parts = list(map(self, args))
        for maker in (of_matrices, over_indices, of_chance):
            if (made := maker(op, parts, data)) is not None:
                return made
        return PYTHON[op](*parts) if op in PYTHON else call(op, *parts)


def event(sides, data):
    relations = [call(op, *sides[2 * k : 2 * k + 2]) for k, op in enumerate(data.relations)]
    return call("all", *relations) if relations[1:] else relations[0]


def in_rows(cells, lengths):
    cells = iter(cells)
    return [list(islice(cells, length)) for length in lengths]


def of_matrices(op, parts, data):
    match op:
        case "number":
            return as_term(data)
        case "pi":
            return lookup("pi")
        case "block":
            return call("block", in_rows(parts, data))
        case "entrywise":
            return call("entrywise", lookup(data), *parts)
        case "entry" | "slice":
            axes = [axis for axis, _ in data]
            places = parts[1:] if op == "entry" else map(slice, parts[1::2], parts[2::2])
            picks = dict(zip(dict.fromkeys(axes), places, strict=True))
            if parts[0].shape[1] == ONE and 1 not in picks:
                return parts[0][picks[0]]
            return parts[0][picks.get(0, slice(None)), picks.get(1, slice(None))]
    return call("svd", *parts)[FACTORS.index(op)] if op in FACTORS else None


def over_indices(op, parts, data):
    match op:
        case "member":
            return parts[0](*parts[1:])
        case "stack":
            return call("dots", parts[0], *[None] * data, parts[1])
        case "sum_where" | "product_where":
            return call(op.removesuffix("_where"), *parts[:2], where=parts[2:])
        case "mutual":
            return call("independent", *in_rows(parts, data), over=parts[sum(data) :])
        case "identical":
            return call("iid", [part for part in parts if not hasattr(part, "first")])
        case "converges":
            return call("Converges", parts[0], parts[2], parts[1])
    return None


def of_chance(op, parts, data):
    match op:
        case "mean_given" | "var_given" | "cov_given" | "independent_given":
            return call(op.removesuffix("_given"), *parts[:data], given=parts[data:])
        case "conditional":
            return call("dist", *parts[:2], given=parts[2:])
        case "density" | "cdf" | "quantile":
            return call(op, call(data, *parts[:-1]), parts[-1])
        case "entropy":
            return call(op, call(data, *parts))
        case "divergence":
            first, count, second = data
            return call("KL", call(first, *parts[:count]), call(second, *parts[count:]))
        case "indicator":
            return call(op, event(parts, data))
    return None
