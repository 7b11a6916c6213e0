"""Python's errors in a proof file, with the right spelling where the mistake is a usual one."""

import re
import sys
from types import FrameType

from derive.check.limits import TOO_LARGE, refusal
from derive.terms.errors import UsageError

_OTHER_NAMES = {
    "trace": "tr", "Tr": "tr", "inverse": "inv", "transpose": "A.T", "eye": "I", "Identity": "I", "ln": "log",
    "N": "Normal", "Chi2": "ChiSquared", "chi2": "ChiSquared", "mean": "E", "gradient": "grad", "diff": "grad",
    "And": "All", "Leq": "Le", "Geq": "Ge", "PSD": "PositiveSemidefinite", "Minimizes": "Minimises",
    "ginv": "pinv", "solve": "inv(A) @ b", "crossprod": "A.T @ B", "determinant": "det", "logistic": "sigmoid",
}  # fmt: skip
# What Python says, and what to write instead.
_ADVICE = {
    r"real number, not '?(Term|Symbol)": "a term has no numerical value: use derive's own sqrt, log and exp",
    r"'(Term|Symbol)' object cannot be interpreted as an integer": (
        "a size has no value: declare i = doc.index('i', 1, n), and write Sum(term, i)"
    ),
    r"'(Term|Symbol)' has no len": "write A.shape[0] for the number of rows",
    r"'function' object is not subscriptable": "write E(u) with round brackets; the notation chooses those on the page",
    r"for &: 'Statement'": "write All(s, t) to join statements",
    r"operand type.*'tuple'|'tuple' object has no attribute 'T'": (
        "declaring several names gives a tuple: write A, B = doc.matrix('A B', n, n)"
    ),
    r"(scalar|vector|matrix|random)\(\) got an unexpected keyword": "state a property with doc.assume(...)",
    r"(Sum|Product)\(\) takes": "an index has its range: declare i = doc.index('i', 1, n), and write Sum(term, i)",
    r"null bytes|'utf-8' codec can't decode": "save the file as UTF-8",
    r"^No module named": (
        "imports are found beside the proof file, as by `python FILE`: add any other folder to PYTHONPATH or sys.path"
    ),
    r"invalid decimal literal": "write 2 * a for a product",
    r"invalid character '[−–]'": "write - for a minus",
    r"invalid character '[′’ᵀ]'": "write A.T for a transpose",
}


def explained(problem: BaseException) -> str:
    if isinstance(problem, TOO_LARGE):
        return refusal(problem)
    if isinstance(problem, UsageError):
        return str(problem)
    if isinstance(problem, SystemExit):
        return "the file called exit() before its end"
    said = problem.msg if isinstance(problem, SyntaxError) else str(problem)
    said = re.sub(r"^(Handout|Declarations|Illustrations)\.(?=[a-z])", "doc.", said)
    said = re.sub(r"^'(?:Term|Symbol)' object has no attribute '(\w+)'", r"a term has no .\1", said)
    advice = next((advice for pattern, advice in _ADVICE.items() if re.search(pattern, said)), None)
    advice = advice or _spelling(problem)
    return f"{type(problem).__name__}: {said}" + (f"\n{advice[0].upper()}{advice[1:]}." if advice else "")


def _is_typo(typed: str, name: str) -> bool:
    """A name with more before or after it is another thing, as `logdet` is, and so is a short one that differs."""
    typed = typed.lower()
    if typed == name or sorted(typed) == sorted(name):
        return len(typed) > 1
    is_compound = name in typed and (len(typed) > len(name) + 1 or not typed.startswith(name))
    return len(name) > 4 and not is_compound


def _spelling(problem: BaseException) -> str | None:
    from difflib import get_close_matches

    if isinstance(problem, SyntaxError):
        is_prime = "string literal" in problem.msg and re.search(r"[\w)]'", (problem.text or "").split('"')[0])
        return "write A.T for a transpose" if is_prime else None
    if isinstance(problem, NameError) and problem.name:
        ours = {name.lower(): name for name in sys.modules["derive"].__all__}
        if problem.name in ours.values():
            return "start the file with `from derive import *`"
        near = [name for name in get_close_matches(problem.name.lower(), ours, 3, 0.75) if _is_typo(problem.name, name)]
        right = _OTHER_NAMES.get(problem.name) or (ours[near[0]] if near else None)
        return f"write {right}" if right else None
    if isinstance(problem, AttributeError) and type(problem.obj).__name__ == "Handout":
        calls = [name for name in dir(type(problem.obj)) if callable(getattr(type(problem.obj), name))]
        near = get_close_matches(problem.name or "", [name for name in calls if name[0] != "_"], 1)
        return f"write doc.{near[0]}" if near else "steps are doc.claim and doc.chain, after any doc.state"
    return None


def sympy_hint(author: FrameType, raiser: FrameType) -> str:
    """Both libraries have an Eq, an I, an E and a sqrt, and the later import wins."""
    if "sympy" not in sys.modules:
        return ""
    sympy, ours = sys.modules["sympy"], getattr(sys.modules["derive"], "__all__", ())
    used = [name for name in author.f_code.co_names if name in ours and name in author.f_globals]
    if taken := [name for name in used if author.f_globals[name] is getattr(sympy, name, None)]:
        return f"\nHere {', '.join(taken)} came from SymPy: put `from derive import *` after the import from sympy."
    if str(raiser.f_globals.get("__name__")).startswith("sympy."):
        return "\nSymPy raised this. Its functions do not take derive's terms: use derive's own, or pass term.sympy."
    return ""
