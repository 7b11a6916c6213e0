"""Finding and running Jinja templates."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import Any

from jinja2 import (
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    PrefixLoader,
    StrictUndefined,
    TemplateNotFound,
    TemplateSyntaxError,
    pass_context,
)

from derive.document.system.installed import shipped
from derive.document.words import Words
from derive.render.formats.html import Html
from derive.render.formats.latex import Latex
from derive.render.formats.markdown import Markdown, is_running
from derive.render.formats.quarto import Quarto
from derive.render.formats.template_cache import template_cache
from derive.terms.errors import UsageError

_COMMENT = ". Jinja reads {# as the start of a comment: put LaTeX that has it between {% raw %} and {% endraw %}"
_FORMATS = {".tex": Latex, ".html": Html, ".md": Markdown, ".qmd": Quarto}


def rendered(template: Path, extension: str, variables: dict[str, Any], words: Words, *, links: bool) -> str:
    environment = _environment(template.parent, extension, words, links)
    name = template.name if template.parent == shipped("templates") else f"own/{template.name}"
    try:
        return environment.get_template(name).render(variables)
    except UsageError:
        raise
    except TemplateSyntaxError as problem:
        advice = _COMMENT * ("comment" in str(problem.message))
        raise UsageError(f"{problem.filename or template}:{problem.lineno}: {problem.message}{advice}") from None
    except UnicodeDecodeError:
        raise UsageError(f"{template}: this is not UTF-8 text; save it as UTF-8") from None
    except Exception as problem:
        what = f"there is no template {problem.name}" if isinstance(problem, TemplateNotFound) else str(problem)
        raise UsageError(f"{_place(problem) or template}: {what}") from None


@lru_cache(maxsize=16)
def _environment(folder: Path, extension: str, words: Words, links: bool) -> Environment:
    form = _FORMATS[extension](links=links)
    own = FileSystemLoader(folder, encoding="utf-8-sig")
    # Ours come first, so that the user's handout.tex.j2 can extend the one of the same name.
    loader = ChoiceLoader([FileSystemLoader(shipped("templates")), PrefixLoader({"own": own}), own])
    environment = Environment(
        loader=loader,
        autoescape=True,
        # With the context, Jinja leaves constants for run time, so compiled templates hold nothing of the format.
        finalize=pass_context(lambda _, value: form(value)),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        bytecode_cache=template_cache(),
    )
    environment.filters.update(form.filters())
    environment.tests["running"] = is_running
    # Macros that are imported see these, and no other variables.
    environment.globals.update(say=words, language=words.language, quarto=extension == ".qmd" and links)
    return environment


def _place(problem: BaseException) -> str | None:
    """Jinja puts the lines of templates into the traceback."""
    place, frame = None, problem.__traceback__
    while frame:
        if (name := frame.tb_frame.f_code.co_filename).endswith(".j2"):
            place = f"{name}:{frame.tb_lineno}"
        frame = frame.tb_next
    return place
