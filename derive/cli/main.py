"""The arguments. Each command imports what it needs only once it has been chosen."""

import io
import os
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence

from derive import __version__
from derive.cli.memory import collect_sparingly

WRONG_CALL = 2
INTERRUPTED = 130

_NAMES = ("check", "watch", "lsp", "site", "new", "init", "rules")
_COMMANDS = """other commands, each with its own --help:
  derive check FILE...    check notes, proof files or a whole course, and report only
  derive watch FILE       rebuild on every save, with a preview in the browser
  derive lsp              check as you type, in an editor
  derive site FOLDER      build a web page that checks with nothing installed
  derive new NAME         start a proof file from a working example
  derive init NOTES       draft a model for checking existing notes
  derive rules [NAME...]  state the theorems and rules that a proof can rest on

exit status: 0 when every step is proved, 1 when one is not, 2 for a wrong call"""


def _output_options(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="FILE", help="a proof file, or a folder of them for a book")
    parser.add_argument(
        "-o", "--output", metavar="PATH", help="ends in .tex, .pdf, .md, .qmd or .html (build/FILE.tex)"
    )
    parser.add_argument("--notation", metavar="NAME", help="a preset, or a .toml file")
    parser.add_argument(
        "--template", metavar="NAME", help="such as slides, fragment, worksheet, solutions, or a .j2 file"
    )
    parser.add_argument("--title", metavar="WORDS", help="of a book (the name of its folder)")
    parser.add_argument("--seed", type=int, metavar="N", help="picks the blanks and mistakes of a worksheet")
    parser.add_argument("--mistakes", type=int, metavar="N", help="how many to plant in a worksheet (none)")
    parser.add_argument("--draft", action="store_true", help="print despite undecided steps, to FILE.draft.tex")
    parser.add_argument("--force", action="store_true", help="replace an output that was edited, or is not this file's")


def _parser(command: str) -> ArgumentParser:
    parser = ArgumentParser(prog=f"derive {command}", formatter_class=RawDescriptionHelpFormatter, allow_abbrev=False)
    if command == "check":
        parser.description = "Check notes (.tex, .md, .qmd, .Rmd, .Rnw, .ipynb), proof files (.py), or folders of them."
        parser.add_argument("files", nargs="*", metavar="FILE")
        parser.add_argument("--given", metavar="MODEL.py", help="declarations and assumptions for the notes")
        parser.add_argument("--strict", action="store_true", help="in notes, fail on every step that is not settled")
        parser.add_argument("--unread", action="store_true", help="list what was not checked in notes, by cause")
        parser.add_argument("--changed", action="store_true", help="check the notes that a commit of FILE... bears on")
        parser.add_argument("--explain", action="store_true", help="show what each step rests on, and what is unused")
        parser.add_argument("-o", "--output", metavar="REPORT.html", help="also write the report as a web page")
        parser.add_argument("--force", action="store_true", help="replace that page even if derive did not write it")
        formats = parser.add_mutually_exclusive_group()
        formats.add_argument("--json", action="store_true", help="JSON Lines, one object a step")
        formats.add_argument("--github", action="store_true", help="annotations for GitHub Actions")
    elif command == "watch":
        parser.description = "Check and rebuild on every save, and refresh a preview served on localhost."
        _output_options(parser)
        parser.add_argument("--port", type=int, default=0, metavar="N", help="of the preview (any free one)")
    elif command == "lsp":
        parser.description = "Serve an editor by the Language Server Protocol, on standard input and output."
        parser.add_argument("--stdio", action="store_true", help="changes nothing; some editors pass it")
    elif command == "site":
        parser.description = "Build a static site that checks notes and proof files in the browser. It needs npm."
        parser.add_argument("folder", metavar="FOLDER")
    elif command == "new":
        parser.description = "Write NAME.py, a working proof file to start from."
        parser.add_argument("name", metavar="NAME")
    elif command == "init":
        parser.description = "Draft a model from the symbols in existing notes, for check --given."
        parser.add_argument("notes", metavar="NOTES")
        parser.add_argument("-o", "--output", metavar="MODEL.py", help="where to write it (NOTES_model.py)")
    elif command == "rules":
        parser.description = "State the theorems and rules that check --explain names. With no NAME, list them all."
        parser.add_argument("names", nargs="*", metavar="NAME", help="a name, a part of one, or a subject")
    else:
        parser.prog, parser.epilog = "derive", _COMMANDS
        parser.description = "Check every step of a proof file and, if all are proved, print it as a handout."
        _output_options(parser)
        parser.add_argument("--version", action="version", version=f"derive {__version__}")
    return parser


def _run(command: str, options: Namespace) -> int:
    if command == "check":
        from derive.cli.check import check

        return check(options)
    if command == "watch":
        from derive.cli.watch import watch

        return watch(options)
    if command == "lsp":
        from derive.editor.server import serve

        return serve()
    if command == "site":
        from derive.site.building import build_site

        return build_site(options.folder)
    if command == "rules":
        from derive.report.rules import described

        print(described(options.names))
        return 0
    if command == "build":
        from derive.cli.build import build

        return build(options)
    from derive.cli.scaffold import init, new

    return new(options.name) if command == "new" else init(options.notes, options.output)


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words:
        _parser("build").print_help(sys.stderr)
        return WRONG_CALL
    command = words.pop(0) if words[0] in _NAMES else "build"
    parser = _parser(command)
    options, extra = parser.parse_known_intermixed_args(words)
    if extra and command == "build" and options.source.isalpha() and not os.path.exists(options.source):
        parser.error(f"{options.source} is not a command: they are {', '.join(_NAMES)}")
    if extra:
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    collect_sparingly(is_long_run=command == "check")
    # SymPy would load FLINT, which we install for other work. It only has to hold formulas.
    os.environ.setdefault("SYMPY_GROUND_TYPES", "python")
    from derive.terms.errors import UsageError

    try:
        return _run(command, options)
    except UsageError as problem:
        print(f"derive: {problem}", file=sys.stderr)
        return WRONG_CALL
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as problem:  # such as a working folder that has been deleted
        print(f"derive: {problem}", file=sys.stderr)
        return WRONG_CALL
