"""Identities of inverses, stated once for derive and for Singular. Each inverse in one is assumed to exist."""

import ast
from typing import NamedTuple

from benchmarks.inputs.cases import HEAD, Case


class Identity(NamedTuple):
    name: str
    left: str
    right: str

    @property
    def inverted(self) -> list[ast.expr]:
        """What it inverts, innermost first, each once."""
        calls = [node for node in ast.walk(self.difference) if isinstance(node, ast.Call)]
        distinct = {ast.unparse(call.args[0]): call.args[0] for call in calls}
        return [distinct[text] for text in sorted(distinct, key=lambda text: (len(text), text))]

    @property
    def difference(self) -> ast.expr:
        return ast.parse(f"{self.left} - ({self.right})", mode="eval").body

    @property
    def case(self) -> Case:
        assumed = ", ".join(f"Invertible({ast.unparse(term)})" for term in self.inverted)
        symbols = 'n = doc.dims("n")\nA, B, C, D = doc.matrix("A B C D", n, n)\none = I(n)\n'
        return Case(self.name, f"{HEAD}{symbols}doc.assume({assumed})\n", f"Eq({self.left}, {self.right})")

    def letterplace(self, degree: int, rounds: int) -> str:
        """A script that prints, for each round, the microseconds taken and then 1 if the identity was proved."""
        letters = {ast.unparse(term): f"v{number}" for number, term in enumerate(self.inverted)}
        relations = []
        for term in self.inverted:
            matrix, inverse = _polynomial(term, letters), letters[ast.unparse(term)]
            relations += [f"{matrix}*{inverse} - 1", f"{inverse}*{matrix} - 1"]
        used = [letter for letter in "ABCD" if letter in self.left + self.right]
        return f"""LIB "freegb.lib";
system("--ticks-per-sec", 1000000);
ring commutative = 0, ({", ".join([*reversed(letters.values()), *used])}), Dp;
def free = freeAlgebra(commutative, {degree});
setring free;
ideal hypotheses = {", ".join(relations)};
poly claim = {_polynomial(self.difference, letters)};
int round; int start; poly rest;
for (round = 0; round < {rounds}; round++) {{
  start = rtimer;
  rest = reduce(claim, twostd(hypotheses));
  print(string(rtimer - start) + " " + string(rest == 0));
}}
quit;
"""


def _polynomial(node: ast.expr, letters: dict[str, str]) -> str:
    if isinstance(node, ast.Call):
        return letters[ast.unparse(node.args[0])]
    if isinstance(node, ast.BinOp):
        sign = {"Add": "+", "Sub": "-", "MatMult": "*"}[type(node.op).__name__]
        return f"({_polynomial(node.left, letters)}{sign}{_polynomial(node.right, letters)})"
    return ast.unparse(node).replace("one", "1")


IDENTITIES = [
    Identity("a product", "inv(A @ B @ C)", "inv(C) @ inv(B) @ inv(A)"),
    Identity("the resolvent", "inv(A) - inv(B)", "inv(A) @ (B - A) @ inv(B)"),
    Identity("push-through", "inv(one + A @ B) @ A", "A @ inv(one + B @ A)"),
    Identity("Jacobson", "inv(one - A @ B)", "one + A @ inv(one - B @ A) @ B"),
    Identity("the parallel sum", "inv(inv(A) + inv(B))", "A @ inv(A + B) @ B"),
    Identity("Searle", "A - A @ inv(A + B) @ A", "B - B @ inv(A + B) @ B"),
    Identity("Hua", "inv(inv(A) + inv(inv(B) - A))", "A - A @ B @ A"),
    Identity("Woodbury", "inv(A + B @ C @ D)", "inv(A) - inv(A) @ B @ inv(inv(C) + D @ inv(A) @ B) @ D @ inv(A)"),
    Identity("the Kalman gain", "inv(inv(A) + B @ inv(C) @ D) @ B @ inv(C)", "A @ B @ inv(D @ A @ B + C)"),
    Identity("Schur complements", "inv(A - B @ inv(D) @ C) @ B @ inv(D)", "inv(A) @ B @ inv(D - C @ inv(A) @ B)"),
]
