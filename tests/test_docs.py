"""Every Python example in the README and the docs is run as a proof file."""

import re
from pathlib import Path
from textwrap import dedent

import pytest

import derive
from derive.cli.main import _NAMES, _parser

ROOT = Path(__file__).parents[1]
FENCE = re.compile(r"^( *)```python\b(.*?)\n(.*?)^\1```$", re.M | re.S)


def examples():
    """A block with those that continue it, and whether it is meant to fail."""
    for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/**/*.md"))]:
        text, runs = page.read_text(encoding="utf-8"), []
        for block in FENCE.finditer(text):
            words, source = block[2].split(), dedent(block[3])
            name = f"{page.name}:{text.count(chr(10), 0, block.start()) + 1}"
            if "continued" in words:
                earlier = next(run for run in reversed(runs) if not run[2])
                source = earlier[1] + source
                if "fails" not in words:
                    runs.remove(earlier)
            runs.append((name, source, "fails" in words))
        yield from (pytest.param(source, fails, id=name) for name, source, fails in runs)


@pytest.mark.parametrize(("source", "fails"), list(examples()))
def test_example(workspace, source, fails):
    file = workspace.write("example.py", source)
    rows = workspace.rows(file)
    if fails:
        assert {row["verdict"] for row in rows} & {"refuted", "invalid", "undecided"}
    elif re.search(r"doc\.(claim|chain|given|state|apply|fill|projection)\(", source):
        assert [row for row in rows if row["verdict"] != "proved"] == []
        assert workspace.run(file).returncode == 0
    else:  # a model for notes
        assert [row["message"].partition(":")[0] for row in rows] == ["this file has no steps"]


def test_every_public_name_is_documented():
    pages = [ROOT / "docs/language.md", *ROOT.glob("docs/language/*.md")]
    page = "".join(each.read_text(encoding="utf-8") for each in pages)
    names = {}
    exec("from derive import *", names)
    assert set(names) - {"__builtins__"} == set(derive.__all__)
    assert [name for name in derive.__all__ if not re.search(rf"`{name}[`(]", page)] == []


def test_every_call_of_a_handout_and_every_option_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/**/*.md"))
    calls = [name for name in dir(derive.Handout) if name[0] != "_" and callable(getattr(derive.Handout, name))]
    for_the_other_packages = {"checked", "size", "term"}
    assert {name for name in calls if not re.search(rf"doc\.{name}\b", manual)} == for_the_other_packages
    page = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
    helps = "".join(_parser(command).format_usage() for command in ("build", *_NAMES))
    expected = {*re.findall(r"--\w+", helps), *(f"derive {command}" for command in _NAMES)}
    assert {each for each in expected if each not in page} <= {"--stdio", "--version"}


def anchors(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"^#+ (.*)", prose, re.M)}


def test_every_link_leads_somewhere():
    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]:
        prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)
        for file, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", prose):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []
