"""The many ways of typing each sign, as tables."""

import unicodedata
from collections.abc import Iterable, Mapping

from derive import manifest  # noqa: F401  it fills the registry
from derive.notes.source.standard import TEXT_BOXES
from derive.terms import signs
from derive.terms.lexicon import declared
from derive.terms.notation import Infix


def each_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


def by_spelling(table: Mapping[str, Iterable[str]]) -> dict[str, str]:
    """What each spelling means. A subject's notation may not take one that has a meaning already."""
    meanings: dict[str, str] = {}
    for meant, spellings in table.items():
        for spelling in spellings:
            if meanings.setdefault(spelling, meant) != meant:
                raise TypeError(f"notes could not tell whether {spelling} is {meanings[spelling]} or {meant}")
    return meanings


def _each(table: dict[str, str]) -> dict[str, str]:
    return by_spelling({meant: spellings.split() for meant, spellings in table.items()})


GREEK = each_of(
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi "
    "psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
# Two shapes of one letter. The one that is declared wins; otherwise they are the same name.
VARIANTS = {f"var{name}": name for name in ("epsilon", "theta", "phi", "rho", "sigma", "pi")} | {"ell": "l"}


def _character(name: str) -> str:
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")


LETTERS = (
    {f"\\{name}": name for name in (*GREEK, *VARIANTS)}
    | {f"\\var{name}": name for name in GREEK if name[0].isupper()}
    | {_character(name): name for name in GREEK}
    | _each({"epsilon": "ϵ", "varepsilon": "ε", "mu": "µ", "phi": "ϕ", "ell": "ℓ", "i": r"\imath", "j": r"\jmath"})
    | _each({"partial": r"\partial ∂", "nabla": r"\nabla ∇", "bb:E": "𝔼", "bb:R": "ℝ", "cal:N": "𝒩"})
    | _each({"infty": r"\infty ∞"})
)

RELATIONS = _each({
    "eq": "=", "define": r"\coloneqq \coloneq \Coloneqq \triangleq \equiv \eqqcolon ≔ ≡ := =:",
    "ne": r"\ne \neq ≠ \not=",
    "ge": r"\ge \geq \geqq \geqslant \succeq \succcurlyeq ≥ ⩾ ⪰ ≽ >=", "gt": r"> \gt \succ ≻",
    "le": r"\le \leq \leqq \leqslant \preceq \preccurlyeq ≤ ⩽ ⪯ ≼ <=", "lt": r"< \lt \prec ≺",
    "sim": r"\sim \thicksim ∼ ~~", "in": r"\in ∈", "within": r"\subseteq ⊆", "perp": r"\perp \indep \Perp ⊥ ⫫",
    "other": r"\approx \propto \to \rightarrow \longrightarrow \mapsto \simeq \cong \ll \gg \subset \notin "
             r"\leftarrow \gets \nsim \doteq ≈ ∝ → "
             r"\nleq \ngeq \nless \ngtr \lesssim \gtrsim \supset \supseteq \subsetneq "
             r"\asymp \approxeq \nprec \nsucc \leadsto \rightsquigarrow \leftrightarrow \ni "
             r"\parallel ≲ ≳ ≰ ≱ ≃ ≅ ≪ ≫ ⊂ ⊃ ⊇ ∉",
})  # fmt: skip
# Which of the "other" relations it is, where there are several ways to type one.
OTHER_SIGNS = {tex: sign for tex, (_, sign) in signs.SIGNS.items()} | _each({"→": r"\rightarrow \longrightarrow"})
ARROWS = _each({
    "implies": r"\Rightarrow \implies \Longrightarrow \therefore ⇒ ⟹",
    "iff": r"\Leftrightarrow \iff \Longleftrightarrow ⇔ ⟺", "because": r"\Leftarrow \impliedby \Longleftarrow ⇐",
})  # fmt: skip
INFIXES = {each.sign: op for op, each in declared(Infix).items()}
BETWEEN_FACTORS = frozenset(("·", "×", "*", "/", *INFIXES))
SIGNS = _each({
    "+": "+", "-": "- − – ‐", "·": r"\cdot \cdotp · ⋅ ∙", "×": r"\times ×", "*": r"* \ast ∗ \* \star", "/": r"/ \div ÷",
    ",": ",", ";": ";", ".": ".", ":": r": \colon", "&": "&", "(": r"( \lparen", ")": r") \rparen",
    "[": r"[ \lbrack", "]": r"] \rbrack", "\\{": r"\{ \lbrace", "\\}": r"\} \rbrace", "⟨": r"\langle ⟨",
    "⟩": r"\rangle ⟩", "|": r"| \vert", "‖": r"\| \Vert ‖ ∥", "mid": r"\mid ∣", "(|": r"\lvert", "|)": r"\rvert",
    "(‖": r"\lVert", "‖)": r"\rVert", "'": r"' \prime ′ ’", "⊤": r"\top \intercal ⊤", "†": r"\dagger \dag †",
    "…": r"\dots \ldots \cdots \dotsb \dotsc \dotsm \vdots \ddots \hdots … ⋯ ⋮ ⋱ ...", "sum": r"\sum ∑",
    "product": r"\prod ∏", "integral": r"\int \iint \iiint ∫", "!": "!",
    "space": r"\; ~ \enspace", "gap": r"\quad \qquad \hfill",
    "row": r"\\ \cr \newline", "•": r"\bullet",
} | {each.sign: " ".join((each.sign, each.tex, *each.also)) for each in declared(Infix).values()})  # fmt: skip
FONTS = _each({
    "bold": r"\mathbf \boldsymbol \bm \pmb \bold \mathbfit \symbf \symbfit \vec \underline \mathbbm \mathds",
    "upright": r"\mathrm \mathsf \mathtt \operatorname \operatorname* \symup", "italic": r"\mathit",
    "cal": r"\mathcal \mathscr \mathfrak", "bb": r"\mathbb \Bbb",
})  # fmt: skip
SWITCHES = _each({"bold": r"\bf \boldmath", "upright": r"\rm \sf", "cal": r"\cal"})
ACCENTS = _each({
    "hat": "\\hat \\widehat \u0302", "bar": "\\bar \\overline \u0304 \u0305", "tilde": "\\tilde \\widetilde \u0303",
    "check": r"\check", "dot": r"\dot", "ddot": r"\ddot", "breve": r"\breve",
})  # fmt: skip
TEXTS = TEXT_BOXES - {"\\tag"}
FRACTIONS = each_of(r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac")
BINOMIALS = each_of(r"\binom \dbinom \tbinom")
SIZERS = frozenset(f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")) | {
    "\\left", "\\right", "\\middle", "\\mleft", "\\mright"
}  # fmt: skip
SILENT = each_of(
    r"\, \: \! \> \/ \displaystyle \textstyle \scriptstyle \limits \nolimits \nonumber \notag \hline \qedhere "
    r"\qed \mathop \mathrel \mathbin \mathord \mathopen \mathclose \boxed \smash \ensuremath \cancel \bcancel "
    r"\thinspace \allowbreak \displaybreak \strut \mathstrut \mathclap \lefteqn \small "
    r"\hdashline \footnotesize \scriptsize \tiny \normalsize \large \Large "
    r"\scriptscriptstyle \normalfont \unboldmath"
)
WITH_OPTION = each_of(r"\smash \displaybreak \color \textcolor")
END_OF_PROOF = each_of(r"\square \blacksquare \Box")
SILENT_WITH_ARGUMENT = each_of(
    r"\label \tag \tag* \phantom \hphantom \vphantom \hspace \hspace* \vspace \color \textcolor \eqref \ref "
    r"\cancelto"
)
# Words that join or set off the parts of a formula. Any other word that touches a term is a name.
CONNECTIVES = each_of(
    "and or for if iff all as by is are be so of in on at to let set but ind iid where with when whenever while then "
    "thus hence therefore since because given such that subject otherwise else implies gives yields from using "
    "under provided assuming unless also now here which we the an has have independent minimises maximises "
    "minimizes maximizes"
)
COMMAND_WORDS = each_of(
    "log ln exp det tr Tr trace rank diag Var Cov E Pr arg argmin argmax min max sup inf lim plim limsup liminf "
    "sin cos tan tanh sinh cosh arctan arcsin arccos dim ker"
)

MATRICES = {
    "matrix": "", "array": "", "smallmatrix": "", "bmatrix": "", "pmatrix": "", "Bmatrix": "", "bsmallmatrix": "",
    "psmallmatrix": "", "vmatrix": "abs", "Vmatrix": "norm",
}  # fmt: skip
ALIGNMENTS = each_of("split aligned align alignat alignedat gathered gather multline multlined eqnarray equation")
