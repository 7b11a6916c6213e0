"""Compiled templates are kept where only their user can change them, and printing does not depend on that."""

import os

import pytest


@pytest.fixture
def build(workspace):
    """Print a handout with these folders, and give the files that the run left in the cache."""
    (workspace.path / "tmp").mkdir()
    proof = workspace.proof("a = doc.scalar('a')\ndoc.claim(Eq(a + a, 2 * a))")

    def run(**folders):
        own = {"HOME": "home", "TMPDIR": "tmp"} | folders
        environment = {name: value for name, value in os.environ.items() if name != "XDG_CACHE_HOME"}
        done = workspace.spawn(proof, env=environment | {name: str(workspace.path / own[name]) for name in own})
        assert (done.returncode, done.stderr, list(workspace.path.glob("tmp/*"))) == (0, "", [])
        return {file: file.stat().st_ino for file in workspace.path.glob("**/derive/template-*")}

    return run


@pytest.mark.parametrize(("folders", "place"), [({}, "home/.cache"), ({"XDG_CACHE_HOME": "elsewhere"}, "elsewhere")])
def test_a_second_run_uses_what_the_first_compiled(workspace, build, folders, place):
    first = build(**folders)
    assert {file.parent for file in first} == {workspace.path / place / "derive"}
    assert build(**folders) == first


def test_a_folder_that_others_can_write_to_is_not_used(workspace, build):
    folder = workspace.path / "home/.cache/derive"
    folder.mkdir(parents=True)
    folder.chmod(0o777)
    assert build() == {}


def test_a_home_that_cannot_hold_a_folder_does_no_harm(workspace, build):
    workspace.write("home", "a file")
    assert build() == {}
