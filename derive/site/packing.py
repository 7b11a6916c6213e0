"""The part of building the site that runs inside Pyodide."""

import py_compile
import shutil
import sys
from pathlib import Path

from derive.site.browser import Browser

_WITH_SYMPY = "from derive import *\ndoc = Handout('')\ndoc.claim(LinearModel(doc).gradient)"


def pack(scratch: str) -> None:
    """Compile derive, and those modules of other packages that it is seen to import."""
    browser, site = Browser(), Path(scratch, "site")
    for example in sorted(site.glob("example.*")):
        browser.check(example.suffixes[0], example.read_text(encoding="utf-8"), "default")
    browser.check(".py", _WITH_SYMPY, "default")
    imported = {str(getattr(module, "__file__", "")) for module in list(sys.modules.values())}
    for file in {*map(str, Path(scratch, "checker", "derive").rglob("*.py")), *imported}:
        if file.startswith(scratch) and file.endswith(".py"):
            py_compile.compile(file, doraise=True, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
    for archive in ("checker", "sympy"):
        shutil.make_archive(str(site / archive), "zip", Path(scratch, archive))
    shutil.copyfile(Path(scratch, "checker/derive/templates/report.css.j2"), site / "report.css")
