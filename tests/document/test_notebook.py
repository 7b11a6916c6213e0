"""A real kernel, with the requests that JupyterLab sends."""

import time

import pytest
from jupyter_client.manager import start_new_kernel

NAMES = 'n = doc.dims("n"); A, B = doc.matrix("A B", n, n); v = doc.vector("v", n)'
ASSUME, CLAIM = "doc.assume(Symmetric(A))", "doc.claim(Eq(A.T, A))"
FALSE, TRUE = "doc.claim(Eq(A @ B, B @ A))", "doc.claim(Eq(A + B, B + A))"


class Notebook:
    def __init__(self, manager, client, folder):
        self.manager, self.client, self.folder = manager, client, folder

    def send(self, cell, code, deleted=()):
        request = self.client.session.msg("execute_request", {"code": code, "silent": False, "stop_on_error": False})
        request["metadata"] = {"cellId": cell, "deletedCells": list(deleted)} if cell else {}
        self.client.shell_channel.send(request)
        return request["header"]["msg_id"]

    def output(self, request):
        shown = []
        while True:
            message = self.client.get_iopub_msg(timeout=60)
            content = message["content"]
            if message["parent_header"].get("msg_id") != request:
                continue
            if content.get("execution_state") == "idle":
                assert "Error in callback" not in "".join(shown)
                return "\n".join(shown).strip()
            if data := content.get("data"):
                shown.append(data.get("text/markdown") or data.get("text/latex") or data["text/plain"])
            elif "ename" in content or "text" in content:
                shown.append(content.get("text") or f"{content['ename']}: {content['evalue']}")

    def __call__(self, cell, code, deleted=()):
        """Run the cell, and give all that it shows."""
        return self.output(self.send(cell, code, deleted))

    def tally(self, deleted=()):
        return self("tally", "print(doc.check())", deleted)

    def order(self):
        return self("order", "print(' '.join(type(item).__name__ for item in doc.items), end='')")


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebook")
    manager, client = start_new_kernel(cwd=str(folder))
    yield Notebook(manager, client, folder)
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def run(kernel):
    kernel(None, "%reset -f")
    assert kernel("start", 'from derive import *\ndoc = Handout("Notebook")') == ""
    assert kernel("names", NAMES) == ""
    return kernel


@pytest.fixture
def assumed(run):
    run("assume", ASSUME)
    assert run("claim", CLAIM).startswith("- **proved** $")
    return run


def test_a_cell_that_runs_again_replaces_what_it_added_in_the_same_position(run):
    define = 'S = doc.define("S", A + A.T, label="s"); S'
    assert run("define", define).startswith("$")
    slip = run("slip", "doc.chain(S.T).eq(A.T + A).eq(2 * A)")
    assert (slip.count("- **proved** $"), slip.count("- **refuted** $")) == (1, 1)
    run("later", "doc.claim(Symmetric(S))")
    run("names", NAMES)
    assert "**" not in run("define", define)
    assert "refuted" not in run("slip", "doc.chain(S.T).eq(A.T + A).eq(S)")
    assert (run.order(), run("end", "doc.check()")) == ("Definition Chain Claim", "3 proved.")


@pytest.mark.parametrize("code", [f"# {ASSUME}", "", "x = 1", "%pwd", "doc.assume(Symmetric(B))"])
def test_an_assumption_ends_when_its_cell_no_longer_makes_it(assumed, code):
    assert "In other cells" in (shown := assumed("assume", code))
    assert "**refuted**" in shown
    assert assumed.tally() == "0 proved, 1 refuted"
    assert assumed("claim", CLAIM).startswith("- **refuted**")
    assert assumed("assume", ASSUME) == ""
    assert assumed.tally() == "1 proved"


@pytest.mark.parametrize("code", ["doc.assume(Symmetric(Z))", f"{ASSUME[:-1]}", f"1 / 0\n{ASSUME}", f"{ASSUME}\n1 / 0"])
def test_nothing_in_a_cell_that_fails_counts(assumed, code):
    assumed("assume", code)
    assert assumed.tally() == "0 proved, 1 refuted, 1 error"
    assert "stopped with an error" in assumed("end", "doc")
    assumed("assume", ASSUME)
    assert assumed.tally() == "1 proved"


def test_a_deleted_cell_takes_back_its_assumptions_steps_and_names(assumed):
    assumed("false", FALSE)
    assert assumed.tally(deleted=["false", "never-run"]) == "1 proved"
    assert assumed("claim", CLAIM, deleted=["assume"]).startswith("- **refuted**")
    assert "A has lost its declaration" in assumed("new", TRUE, deleted=["names"])


def test_a_cell_that_is_cut_and_pasted_keeps_its_symbols(assumed):
    assumed("pasted", NAMES, deleted=["names"])
    assumed("assume", ASSUME)
    assumed("claim", CLAIM)
    assert assumed.tally() == "1 proved"


def test_an_assumption_made_under_a_magic_belongs_to_the_cell(run):
    for magic in ("%%capture", "%%time"):
        run("assume", f"{magic}\n{ASSUME}")
        assert run("claim", CLAIM).startswith("- **proved**")
        run("assume", f"{magic}\npass")
        assert run.tally() == "0 proved, 1 refuted"


@pytest.mark.parametrize(
    ("before", "after", "claim"),
    [
        ('S = doc.define("S", A + A.T)', 'S = doc.define("S", A)', "Symmetric(S)"),
        ('s = doc.scalar("s", positive=True)', 's = doc.scalar("s")', "Gt(s, 0)"),
        ('u = doc.vector("u", n)', 'u = doc.random("u", n)', "Eq(E(u), u)"),
        ('f = doc.function("f", v, v.T @ v)', 'f = doc.function("f", v, -v.T @ v)', "Ge(f(v), 0)"),
        ('i = doc.index("i", 1, n)', 'i = doc.index("i", 2, n)', "Eq(Sum(v[i]**2, i), v.T @ v)"),
    ],
)
def test_a_claim_about_a_symbol_that_has_changed_does_not_count(run, before, after, claim):
    run("symbol", before)
    assert run("claim", f"doc.claim({claim})").startswith("- **proved**")
    assert "has since been changed" in run("symbol", after)
    assert run.tally() == "0 proved, 1 error"
    assert run("claim", f"doc.claim({claim})").startswith("- **refuted**")


def test_a_change_reaches_through_definitions_and_assumptions(run):
    run("S", 'S = doc.define("S", A + A.T)')
    run("T", 'T = doc.define("T", 2 * S)')
    run("assume", "doc.assume(Eq(B, T))")
    run("claim", "doc.claim(Symmetric(B))")
    assert run.tally() == "1 proved"
    run("S", 'S = doc.define("S", A)')
    assert run.tally() == "0 proved, 1 refuted, 2 errors"
    assert "run the cells" in run("new", "doc.claim(Symmetric(T))")


def test_a_slip_in_the_declarations_costs_nothing_once_it_is_put_right(assumed):
    assumed("names", NAMES + "\nnonsense")
    assert assumed.tally() == "0 proved, 3 errors"
    assumed("names", NAMES)
    assert assumed.tally() == "1 proved"


def test_the_numbering_of_an_axis_goes_with_the_cell_that_set_it(run):
    run("index", 'j = doc.index("j", 0, n - 1)')
    assert run("claim", "doc.claim(Eq(v[0], v[0]))").startswith("- **proved**")
    assert "numbered anew" in run("index", 'j = doc.index("j", 1, n)')
    assert run("claim", "doc.claim(Eq(v[0], v[0]))").startswith("- **invalid**")
    assert "Error" not in run("index", 'j = doc.index("j", 0, n - 1)', deleted=["claim"])


def test_data_go_with_their_cell(run):
    run("data", "doc.data(v=[1, 2])")
    assert run("values", "doc.values(v)") == ""
    assert "after doc.data" in run("values", "doc.values(v)", deleted=["data"])


def test_a_theorem_that_has_changed_must_be_applied_again(run):
    lemma = 'with doc.lemma() as lemma:\n    M = doc.matrix("M", n, n)\n    doc.state(Symmetric({}))'
    run("lemma", lemma.format("M + M.T"))
    assert run("apply", "doc.apply(lemma, M=A)").startswith("- **proved**")
    assert "uses a lemma" in run("lemma", lemma.format("M @ M.T"))
    run("apply", "doc.apply(lemma, M=A)")
    assert run.tally() == "2 proved"
    assert "run that cell again" in run("apply", "doc.apply(lemma, M=A)", deleted=["lemma"])


def test_so_must_a_theorem_of_another_handout(run):
    run("other", 'other = Handout("Lemmas")')
    run("lemma", 'with other.lemma() as lemma:\n    other.state(Ge(other.scalar("a")**2, 0))')
    assert run("apply", "doc.apply(lemma, a=2)").startswith("- **proved**")
    assert run.tally(deleted=["lemma"]) == "0 proved, 1 error"


def test_a_name_that_was_taken_while_its_cell_did_not_count_is_not_declared_twice(run):
    run("size", 'm = doc.dims("m")')
    run("old", 'w = doc.vector("w", m)')
    run("size", "pass")
    run("new", 'w = doc.scalar("w"); doc.claim(Ge(w**2, 0))')
    assert "declares w" in run("size", 'm = doc.dims("m")')


def test_the_model_follows_its_cell(run):
    run("start", 'doc = Handout("Model")')
    run("model", "model = LinearModel(doc)")
    claim = "doc.claim(Eq(E(model.beta_hat), model.beta))"
    assert [run("claim", claim)[:12] for _ in range(2)] == ["- **proved**"] * 2
    run("model", "model = LinearModel(doc, errors=None)")
    assert run.tally() == "0 proved, 1 refuted"


@pytest.mark.parametrize(
    "cell",
    [CLAIM, f"with doc.theorem():\n    {CLAIM}", "doc.fill(A.T @ B, A @ B)", f"doc.assume(Symmetric(B))\n{CLAIM}"],
)
def test_a_new_assumption_reaches_a_cell_that_runs_again(run, cell):
    assert "**refuted**" in run("claim", cell)
    run("other", "doc.claim(Eq(A.T @ A, A @ A))")
    run("assume", ASSUME)
    assert run.tally() == "0 proved, 2 refuted"
    assert "refuted" not in run("claim", cell)
    assert run.order().startswith(("Claim Assumption", "Assumption"))


def test_it_does_not_reach_the_cells_that_have_not_run_again(run):
    for cell in ("first", "second"):
        run(cell, CLAIM)
    run("assume", ASSUME)
    assert "Rests on: $" in run("first", CLAIM)
    assert run.tally() == "1 proved, 1 refuted"


def test_a_counterexample_meets_the_new_assumption(run):
    run("claim", "doc.claim(Eq(n, 7))")
    run("assume", "doc.assume(Gt(n, 2))")
    assert "n \\= 3" in run("claim", "doc.claim(Eq(n, 7))")


def test_it_reaches_a_definition_that_other_cells_use(run):
    assert "**invalid**" in run("define", 'G = doc.define("G", inv(A))')
    run("claim", "doc.claim(Eq(G @ A, I(n)))")
    run("assume", "doc.assume(Invertible(A))")
    assert run("define", 'G = doc.define("G", inv(A))') == ""
    assert (run.tally(), run.order()) == ("1 proved", "Assumption Definition Claim")


def test_a_cell_that_moves_keeps_its_own_assumptions_before_the_steps_after_it(run):
    cell = f"doc.assume(Symmetric(B))\n{CLAIM}"
    run("both", cell)
    run("later", "doc.claim(Eq(B.T, B))")
    run("assume", ASSUME)
    run("both", cell)
    assert run.tally() == "2 proved"


def test_a_cell_that_runs_again_can_use_a_new_name(run):
    run("claim", TRUE)
    run("define", 'S = doc.define("S", A + A.T)')
    assert run("claim", "doc.claim(Symmetric(S))").startswith("- **proved**")
    assert run.order() == "Definition Claim"


def test_an_assumption_cannot_come_before_the_cell_that_declares_its_symbol(run):
    cell = 'C = doc.matrix("C", n, n)\ndoc.claim(Symmetric(C))'
    run("claim", cell)
    run("assume", "doc.assume(Symmetric(C))")
    assert run("claim", cell).startswith("- **refuted**")


@pytest.mark.parametrize(
    "cell",
    [
        f"{FALSE}\n{TRUE}",
        f"{FALSE};",
        f"step = {FALSE}",
        f"{FALSE}\nA",
        f"for _ in [1]:\n    {FALSE}\n{TRUE}",
        f"with doc.theorem():\n    {FALSE}",
        "doc.text('Since', Eq(A @ B, B @ A))",
        f"doc.cite(Eq(A, B), source='a book')\n{TRUE}",
        f"import asyncio\nawait asyncio.sleep(0)\n{FALSE}\npass",
    ],
)
def test_a_false_step_is_shown_once_wherever_it_is_in_its_cell(run, cell):
    assert [run("cell", cell).count("**refuted**") for _ in range(2)] == [1, 1]
    assert run("next", "pass") == ""


@pytest.mark.parametrize("cell", [f"Eq(A, B)\n{TRUE}", f"with doc.theorem():\n    {TRUE}\n    A == B"])
def test_a_bare_statement_is_an_error_unless_the_cell_displays_it(run, cell):
    assert "neither checked nor printed" in run("cell", cell)
    assert run.tally() == "1 proved, 1 error"
    assert run("cell", "x = 1\nx == 2\nEq(A, B)").startswith("$")
    assert run.tally() == "no steps"


def test_an_interrupt_loses_no_step(run):
    slow = """
import os, time
from derive.check.scope import Scope
def examine(*arguments, usual=Scope.examine, **options):
    Scope.examine = usual
    os.mkdir("go")
    time.sleep(60)
Scope.examine = examine
"""
    request = run.send("slow", f"{slow}{FALSE}\ntry: doc.check()\nexcept KeyboardInterrupt: pass")
    while not (run.folder / "go").exists():
        time.sleep(0.02)
    run.manager.interrupt_kernel()
    run.output(request)
    assert run.tally() == "0 proved, 1 refuted"


def test_a_handout_from_a_module_survives_the_import_running_again(run):
    (run.folder / "chapter.py").write_text(f'from derive import *\ndoc = Handout("Chapter")\n{NAMES}\n{ASSUME}')
    for _ in range(2):
        run("start", "from chapter import *")
    assert run("claim", CLAIM).startswith("- **proved**")


def test_running_everything_again_says_nothing_of_the_old_handout(assumed):
    assumed("keep", "old = [doc]")
    cells = {"start": 'doc = Handout("Again")', "names": NAMES, "assume": ASSUME}
    assert [assumed(*cell) for cell in cells.items()] == ["", "", ""]
    assert assumed.tally() == "no steps"


def test_without_ids_a_cell_is_known_by_its_text(run):
    for code in (CLAIM, f"{ASSUME}\n1 / 0", CLAIM):
        run(None, code)
    assert run.tally() == "0 proved, 1 refuted"
    run(None, ASSUME)
    assert run(None, CLAIM).startswith("- **proved**")
    assert run.tally() == "1 proved"
