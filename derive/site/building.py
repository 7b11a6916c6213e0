"""Putting the site together: the page, Pyodide from npm, and the Python packages as two archives."""

from __future__ import annotations

import shutil
import subprocess
import tarfile
from base64 import b64encode
from hashlib import sha512
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory

from derive.document.system.installed import shipped
from derive.terms.errors import UsageError

PYODIDE = "pyodide@314.0.8"
_DIGEST = "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
_RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
# Only their Python goes in. The second archive is fetched when a proof file needs it.
_ARCHIVES = {
    "checker": (
        "ftfy", "wcwidth", "jinja2", "markupsafe", "latex2mathml", "pyyaml", "markdown-it-py", "mdurl",
        "mdit-py-plugins",
    ),
    "sympy": ("sympy", "mpmath"),
}  # fmt: skip
_STATIC = Path(__file__).with_name("static")
_MARK = ".nojekyll"  # GitHub Pages then serves the files as they are
_MARK_TEXT = "Built by derive site.\n"


def build_site(name: str) -> int:
    folder = Path(name)
    _need_ours_or_empty(folder)
    with TemporaryDirectory() as scratch:
        site = Path(scratch, "site")
        shutil.copytree(_STATIC, site)
        _fetch_pyodide(Path(scratch), site / "pyodide")
        for archive, packages in _ARCHIVES.items():
            for package in packages:
                _copy_package(package, Path(scratch, archive))
        _copy_derive(Path(scratch, "checker", "derive"))
        _run("node", Path(__file__).with_name("packing.mjs"), scratch)
        (site / _MARK).write_text(_MARK_TEXT)
        shutil.copytree(site, folder, dirs_exist_ok=True)
    print(f"wrote {folder}; to try it: python -m http.server --bind 127.0.0.1 --directory {folder}")
    return 0


def _need_ours_or_empty(folder: Path) -> None:
    ours = (folder / _MARK).is_file() and (folder / _MARK).read_text() == _MARK_TEXT
    if folder.exists() and not ours and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder} is not empty, and is not a site that derive built: name another folder")


def _run(program: str, *arguments: str | Path) -> None:
    if (found := shutil.which(program)) is None:
        raise UsageError(f"building the site needs {program}, which comes with Node.js (nodejs.org)")
    done = subprocess.run([found, *arguments], capture_output=True, text=True, check=False)
    if done.returncode:
        raise UsageError(f"{program} failed: {done.stderr.strip()[-1500:]}")


def _fetch_pyodide(scratch: Path, target: Path) -> None:
    _run("npm", "pack", PYODIDE, "--ignore-scripts", "--pack-destination", scratch)
    (package,) = scratch.glob("*.tgz")
    if b64encode(sha512(package.read_bytes()).digest()).decode() != _DIGEST:
        raise UsageError(f"npm gave a {PYODIDE} that is not the published one")
    target.mkdir()
    with tarfile.open(package) as archive:
        for name in _RUNTIME:
            member = archive.extractfile(f"package/{name}")
            assert member is not None
            (target / name).write_bytes(member.read())


def _copy_package(name: str, target: Path) -> None:
    for file in distribution(name).files or ():
        is_licence = file.parts[0].endswith(".dist-info") and ("licen" in str(file).lower() or file.name == "METADATA")
        is_code = not file.parts[0].endswith((".dist-info", "..")) and file.suffix not in (".so", ".pyd", ".pyc", ".c")
        if is_licence or (is_code and not {"tests", "benchmarks"}.intersection(file.parts)):
            (target / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(str(file.locate()), target / file)


def _copy_derive(target: Path) -> None:
    left_out = shutil.ignore_patterns("__pycache__", "static", "editor", "proofs", "templates")
    shutil.copytree(Path(__file__).parents[1], target, ignore=left_out)
    shutil.copytree(shipped("templates"), target / "templates")
