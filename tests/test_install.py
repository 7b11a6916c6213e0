"""The package as users get it: installed into a new environment, and run outside the checkout."""

import os
import shutil
import subprocess
import sys

import pytest


def run(*command, cwd):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def wheel(source):
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", cwd=source)
    return next(source.glob("dist/*.whl"))


def git_url(source):
    run("git", "init", cwd=source)
    run("git", "add", ".", cwd=source)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "Copy", cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_the_installed_package_runs_the_main_job(package, repository, tmp_path):
    source, scripts = tmp_path / "source", tmp_path / "venv/bin"
    shutil.copytree(repository, source, ignore=shutil.ignore_patterns(".*", "build", "dist", "__pycache__"))
    run(sys.executable, "-m", "venv", "--without-pip", "venv", cwd=tmp_path)
    install = "--python", scripts / "python", "install", "--no-compile", "-c", repository / "requirements.lock"
    run(sys.executable, "-m", "pip", *install, package(source), cwd=tmp_path)
    shutil.rmtree(source)

    (installed,) = tmp_path.glob("venv/lib/*/site-packages/derive")
    assert (installed / "py.typed").exists()
    run(scripts / "python", "-m", "derive", installed / "proofs/gauss_markov.py", cwd=tmp_path)
    assert r"\begin{proof}" in (tmp_path / "build/gauss_markov.tex").read_text(encoding="utf-8")
    run(scripts / "derive", installed / "proofs/gauss_markov.py", "-o", "page.html", cwd=tmp_path)
    run(scripts / "derive", "new", "mine", cwd=tmp_path)
    assert "wrote build/mine.tex" in run(scripts / "derive", "mine.py", cwd=tmp_path)
