"""What a newcomer types first, and the reports that the README and the tutorial quote."""

import re

import pytest


def test_no_argument_lists_the_commands(workspace):
    done = workspace.run()
    assert done.returncode == 2
    assert "derive check FILE" in done.stderr


def test_a_misspelt_command_is_named(workspace):
    done = workspace.run("chek", "notes.tex")
    assert done.returncode == 2
    assert "chek is not a command" in done.stderr


@pytest.fixture
def blocks(repository):
    def of(page, language):
        fenced = re.findall(r"^```(\w*).*?\n(.*?)^```$", (repository / page).read_text(encoding="utf-8"), re.M | re.S)
        return [text for kind, text in fenced if kind == language]

    return of


def test_the_readme_quotes_real_reports(workspace, blocks):
    workspace.write("notes.tex", blocks("README.md", "latex")[0])
    workspace.write("variance.py", blocks("README.md", "python")[0].replace("sigma**2 * G, why", "sigma * G, why"))
    reports = [workspace.run("check", file).stdout for file in ("notes.tex", "variance.py")]
    assert reports == blocks("README.md", "text")


def test_the_tutorial_quotes_a_real_report(workspace, blocks):
    workspace.write("week_1.py", "\n".join(blocks("docs/tutorial.md", "python")[:2]))
    assert workspace.run("check", "week_1.py").stdout.startswith(blocks("docs/tutorial.md", "text")[0])


def test_the_kernel_page_quotes_a_real_theorem(workspace, blocks):
    call, _, answer = blocks("docs/kernel.md", "text")[0].partition("\n")
    assert workspace.run(*call.split()[2:]).stdout == answer
