"""`derive rules` states all that a proof can rest on."""

import re

from derive.kernel.facts import RULES
from derive.terms.theorems import THEOREMS
from tests.kernel import bench  # noqa: F401  (it imports every trusted file)


def names_in(listing):
    return re.findall(r"^(\w+) \([a-z ]+\)\n  \S", listing, re.M)


def test_a_new_process_lists_every_theorem_and_rule_with_what_it_says(workspace, repository):
    listed = names_in(workspace.spawn("rules").stdout)
    sources = [file.read_text(encoding="utf-8") for file in (repository / "derive").rglob("*.py")]
    cited = {name for source in sources for name in re.findall(r'\bcite\("(\w+)"\)', source)}
    assert "central_limit_theorem" in cited
    assert {theorem.name for theorem in THEOREMS} | {rule.__name__ for rule in RULES} | cited <= set(listed)
    assert len(listed) == len(set(listed))


def test_the_rules_of_a_report_can_be_pasted(workspace):
    symbols = 'n = doc.dims("n")\nA, B = doc.matrix("A B", n, n)\ns = doc.scalar("s", positive=True)\n'
    steps = "doc.claim(Eq(grad(log(s) * s, s), log(s) + 1))\ndoc.claim(Eq(hadamard(2 * A, B), 2 * hadamard(A, B)))"
    names = [name for row in workspace.check(symbols + steps, "--explain") for name in row["rules"]]
    assert {"derivative_of_log", "product_rule", "hadamard_is_linear"} <= set(names)
    assert set(names_in(workspace.run("rules", *", ".join(names).split()).stdout)) == set(names)


def test_a_theorem_is_stated_with_its_shapes(workspace):
    assert workspace.run("rules", "definite_sandwich").stdout.splitlines() == [
        "definite_sandwich (derived theorem)",
        "  If A is positive definite, and Z has full column rank, then Z′AZ is positive definite.",
        "  A: n×n; Z: n×p",
    ]
    assert "Poisson(a)" in workspace.run("rules", "upper_tail").stdout


def test_part_of_a_name_or_a_subject_finds_several(workspace):
    assert names_in(workspace.run("rules", "ky_fan").stdout) == ["ky_fan_maximum", "ky_fan_minimum"]
    assert {"ky_fan_maximum", "weyl_inequality"} < set(names_in(workspace.run("rules", "spectra").stdout))


def test_a_misspelt_name_is_a_wrong_call(workspace):
    done = workspace.run("rules", "wely_inequality")
    assert done.returncode == 2
    assert "did you mean weyl_inequality?" in done.stderr
