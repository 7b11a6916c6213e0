"""Python cannot hide what makes a fact, so these tests do: only the trusted files may touch it."""

import ast

import pytest

from tests.kernel.trusted import ENGINE, PACKAGE, PARTS, RULES, STATEMENTS, files_of, matching, module_of

TREES = {file: ast.parse(file.read_text(encoding="utf-8")) for file in sorted(PACKAGE.rglob("*.py"))}
RULE_FILES, TRUSTED = set(files_of(ENGINE, RULES)), {*files_of(*PARTS), *matching(STATEMENTS)}
GUARDED = set(map(module_of, RULE_FILES))
# With any of these, a false fact can be made.
POWERS = {
    "rule", "identity_rule", "cite", "Lowering", "made", "new_letter", "LetterKind", "FUNCTIONS", "VALUE_RULES",
    "SHORTCUTS", "CLAIM_RULES", "EXISTENCE_RULES", "MEAN_RULES",
}  # fmt: skip
READ_ONLY = {"KINDS", "WHOLE_KINDS", "PROOF_RULES", "OPERATORS", "LAWS", "PREDICATES", "THEOREMS"}
WRITING = {"update", "add", "append", "extend", "setdefault", "pop", "remove", "discard", "clear"}
# Who alone may call these.
CALLERS = {
    "Theorem": matching(STATEMENTS),
    "Fact": RULE_FILES,
    **dict.fromkeys(
        ("Operator", "LawFamily", "Predicate", "polynomial", "of_values"),
        matching(["subjects/*/syntax.py", "terms/operators.py", "terms/statements.py"])
        + matching(["subjects/laws/samples.py", "terms/families.py", "terms/reindexing.py"]),
    ),
}
PRIVATE = {
    node.name
    for file in files_of(ENGINE)
    for node in ast.walk(TREES[file])
    if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name[0] == "_" and not node.name.endswith("__")
}


def _name(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


def _reaches_in(node, file):
    """What the node touches that only a rule may."""
    match node:
        case ast.ImportFrom(module=module, names=names) if module in GUARDED - {"derive.kernel"}:
            barred = POWERS | ({"assume"} if file != PACKAGE / "check/prover.py" else set())
            return [each.name for each in names if each.name[0] in "_*" or each.name in barred]
        case ast.ImportFrom(module=module, names=names):
            return [each.name for each in names if f"{module}.{each.name}" in GUARDED]
        case ast.Import(names=names):
            return [each.name for each in names if each.name in GUARDED]
        case ast.Attribute(attr=name, value=owner) if name in PRIVATE and _name(owner) != "self":
            return [name]
    return []


def _writes_table(node, tables):
    match node:
        case ast.Subscript(value=table, ctx=ast.Store() | ast.Del()) | ast.AugAssign(target=table):
            return _name(table) in tables
        case ast.Call(func=ast.Attribute(value=table, attr=method)):
            return _name(table) in tables and method in WRITING
    return False


def trespasses(file, tree):
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom))
    ours = (node for node in imports if (node.module or "").startswith(("derive.terms", "derive.kernel")))
    imported = {each.name for node in ours for each in node.names}
    for node in ast.walk(tree):
        if file not in RULE_FILES:
            yield from _reaches_in(node, file)
            if _writes_table(node, READ_ONLY & imported) and file not in TRUSTED:
                yield ast.unparse(node)
        if isinstance(node, ast.Call) and (name := _name(node.func)) in CALLERS and file not in CALLERS[name]:
            yield from [name] * (name in imported)


def test_no_untrusted_file_can_make_a_fact():
    assert [(module_of(file), each) for file, tree in TREES.items() for each in trespasses(file, tree)] == []


@pytest.mark.parametrize(
    "source",
    [
        "from derive.kernel.facts import rule",
        "from derive.kernel.facts import identity_rule",
        "from derive.kernel.facts import _hypothesis",
        "from derive.kernel import facts",
        "import derive.kernel.facts",
        "from derive.kernel.gate import assume",
        "from derive.kernel.lowering import Lowering",
        "from derive.subjects.logic.rules import _at_outcome",
        "s.k._supposed(claim, token)",
        "from derive.kernel.letters import KINDS; KINDS['root'] = other",
        "from derive.kernel.rules import WHOLE_KINDS; WHOLE_KINDS.add('det')",
        "from derive.terms.theorems import Theorem; Theorem('mine', then=wish)",
    ],
)
def test_a_tactic_that_tries_is_caught(source):
    assert list(trespasses(PACKAGE / "subjects/rank/tactics.py", ast.parse(source)))


def test_the_count_has_every_file_that_the_rules_import():
    """Those that only word a message, or say how an operator or a name is printed, bear on no verdict."""
    passing_on = {file for file in TRUSTED if file.parent.name == "check"}  # these call the search and the refuter
    modules, imported = set(map(module_of, TREES)), set()
    for node in (node for file in TRUSTED - passing_on for node in ast.walk(TREES[file])):
        if isinstance(node, ast.ImportFrom) and [each.name for each in node.names] != ["latex_of_name"]:
            imported |= {f"{node.module}.{each.name}" for each in node.names} & modules or {node.module} & modules
    assert imported - set(map(module_of, TRUSTED)) == {
        "derive.terms.errors",
        "derive.terms.notation",
        "derive.terms.origins",
    }
