"""The signs that a `Pattern` can hold: the LaTeX of each, its character, and how it is spaced."""


def _table(kind: str, pairs: str) -> dict[str, tuple[str, str]]:
    return {pair[1:] or pair: (kind, pair[0]) for pair in pairs.split()}


SIGNS = (
    _table(
        "relation",
        r"""= < > ≠\ne ≤\le ≥\ge ≺\prec ≻\succ ⪯\preceq ⪰\succeq ∼\sim ≈\approx ≃\simeq ≡\equiv ∝\propto ≍\asymp
        ≪\ll ≫\gg ∈\in ∉\notin ⊂\subset ⊆\subseteq →\to ↦\mapsto ⇝\rightsquigarrow ⊥\perp ∣\mid ∥\parallel""",
    )
    | _table("operation", r"+ −- ×\times ⋅\cdot ∘\circ ⊕\oplus ∧\wedge ∨\vee ∩\cap ∪\cup ∖\setminus")
    | _table("mark", r", ; : / ! ∗* ′' ⊤\top †\dagger ⋆\star ∞\infty ∂\partial ∇\nabla …\dots")
    | dict.fromkeys((r"\,", r"\;", r"\quad"), ("space", " "))
)
