"""The language server. Notes are checked as they are typed. Python is run only after a save."""

from __future__ import annotations

import re
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from derive import __version__
from derive.document.files.settings import settings_files
from derive.editor.requests import Request
from derive.editor.views import View
from derive.editor.workers import Worker
from derive.report import course
from derive.report.checking import Checked


class Editor:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._notes, self._proofs = Worker(self._deliver), Worker(self._deliver)
        self._open: dict[str, str] = {}  # the address of each file
        self._saved: dict[str, str] = {}  # the text of each proof file
        self._views: dict[str, View] = {}  # by address
        self._trusted: set[Path | None] = set()  # the settings of the courses in which the author has saved a file

    def opened(self, params: types.DidOpenTextDocumentParams) -> None:
        uri = params.text_document.uri
        self._open[_file(uri)] = uri
        self._check_notes(uri)

    def changed(self, params: types.DidChangeTextDocumentParams) -> None:
        self._check_notes(params.text_document.uri)

    def saved(self, params: types.DidSaveTextDocumentParams) -> None:
        uri = params.text_document.uri
        file = Path(_file(uri))
        is_new = _settings(file) not in self._trusted
        self._trusted.add(_settings(file))
        if (
            file.suffix == ".py"
            and file.is_file()
            and file in course.proof_files([*course.python_in(file.parent), file])
        ):
            self._saved[str(file)] = self._text(uri)
            self._proofs.ask(Request(str(file)))
        elif file.suffix == ".py":
            self._publish(uri, [])
        # Other notes may include this file, or take their model or their macros from it.
        for other in self._open.values():
            if other != uri or is_new:
                self._check_notes(other, models_changed=not course.is_notes(file))

    def closed(self, params: types.DidCloseTextDocumentParams) -> None:
        uri = params.text_document.uri
        self._open.pop(_file(uri), None)
        self._views.pop(uri, None)
        self._publish(uri, [])

    def hover(self, params: types.HoverParams) -> types.Hover | None:
        view = self._current(params.text_document.uri)
        return view.hover(params.position) if view else None

    def fixes(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        view = self._current(params.text_document.uri)
        return view.fixes(params.range) if view else []

    def stop(self, *_: object) -> None:
        self._notes.stop()
        self._proofs.stop()

    def _text(self, uri: str) -> str:
        return self._server.workspace.get_text_document(uri).source

    def _current(self, uri: str) -> View | None:
        """Places in a text that has changed since would be wrong."""
        view = self._views.get(uri)
        return view if view and view.text == self._text(uri) else None

    def _check_notes(self, uri: str, *, models_changed: bool = False) -> None:
        file = _file(uri)
        if course.is_notes(file) and not file.endswith(".ipynb"):
            self._notes.ask(Request(file, self._text(uri), _settings(Path(file)) in self._trusted, models_changed))

    def _deliver(self, request: Request, checked: Checked) -> None:
        if (uri := self._open.get(request.file)) is None:
            return
        text = self._saved[request.file] if request.text is None else request.text
        view = View(uri, text, checked, self._server.workspace.position_codec)
        diagnostics = view.diagnostics()
        if (lines := checked.only_lines) is None:
            self._views[uri] = view
        elif (last := self._views.get(uri)) and last.text.count("\n") == text.count("\n"):
            # What was said of other steps stands until they are checked again, if their lines have not moved.
            diagnostics += [each for each in last.diagnostics() if each.range.start.line + 1 not in lines]
        self._publish(uri, diagnostics)

    def _publish(self, uri: str, diagnostics: list[types.Diagnostic]) -> None:
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics))


def _file(uri: str) -> str:
    """A buffer that was never saved is named by the end of its address."""
    return to_fs_path(uri) or re.sub(r"^\w+:", "", uri)


def _settings(file: Path) -> Path | None:
    return next(filter(Path.is_file, settings_files(file)), None)


def serve() -> int:
    server = LanguageServer("derive", __version__)
    editor = Editor(server)
    features = {
        types.TEXT_DOCUMENT_DID_OPEN: editor.opened,
        types.TEXT_DOCUMENT_DID_CHANGE: editor.changed,
        types.TEXT_DOCUMENT_DID_SAVE: editor.saved,
        types.TEXT_DOCUMENT_DID_CLOSE: editor.closed,
        types.TEXT_DOCUMENT_HOVER: editor.hover,
        types.TEXT_DOCUMENT_CODE_ACTION: editor.fixes,
        types.SHUTDOWN: editor.stop,
    }
    for name, method in features.items():
        # pygls sets attributes on a handler, which a bound method does not allow.
        server.feature(name)(lambda params, method=method: method(params))
    server.start_io()
    return 0
