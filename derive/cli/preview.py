"""A page served to this machine alone, which reloads itself when it is replaced."""

from __future__ import annotations

import os
from contextlib import suppress
from html import escape
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Condition, Thread
from urllib.parse import urlsplit

from derive.terms.errors import UsageError

_EMPTY = '<!doctype html><html lang="en"><head><meta charset="utf-8"><title>derive</title></head><body></body></html>'
_BANNER_STYLE = (
    "position:fixed;inset:auto 0 0;max-height:50vh;overflow:auto;margin:0;padding:1em;white-space:pre-wrap;"
    "color:#300;border-top:3px solid;"
)
_FAULTS = f'<pre role="alert" style="{_BANNER_STYLE}background:#fff0f0;border-color:#c00">{{}}</pre>'
# Warnings can stay for good, so they follow the page where faults cover it.
_WARNINGS = f'<pre role="status" style="{_BANNER_STYLE}background:#fff8dc;border-color:#c90;position:sticky">{{}}</pre>'
# It connects again by itself, since not every browser goes on trying a port that is closed.
_SCRIPT = """<script>{
const notice = document.createElement("pre");
notice.setAttribute("role", "alert");
notice.style.cssText = "%sinset:0 0 auto;background:#fff0f0;border:none";
notice.textContent = "derive watch has stopped, so this page no longer follows your files.";
const connect = () => {
  const events = new EventSource("/events");
  events.onmessage = event => event.data == "%s" ? notice.remove() : location.reload();
  events.onerror = () => { events.close(); document.body.append(notice); setTimeout(connect, 500); };
};
connect();
}</script>"""
_HEARTBEAT_SECONDS = 15  # writing is the only way to learn that a browser has gone


class Preview(ThreadingHTTPServer):
    def __init__(self, port: int) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except (OSError, OverflowError) as problem:
            raise UsageError(f"cannot serve the preview on port {port}: {problem}") from problem
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.changed = Condition()
        self.version, self.page, self.warnings = "", b"", ""
        self._handout, self._banner = _EMPTY, ""
        self.publish(None)
        Thread(target=self.serve_forever, daemon=True).start()

    def publish(self, handout: str | None, *, faults: str = "", warnings: str = "") -> None:
        """Show this handout, or else the last one, with the report below it."""
        banner = _FAULTS.format(escape(faults)) if faults else _WARNINGS.format(escape(warnings)) if warnings else ""
        if self.version and (handout or self._handout, banner) == (self._handout, self._banner):
            return
        self._handout, self._banner, self.warnings = handout or self._handout, banner, warnings
        body, end, tail = self._handout.rpartition("</body>")
        version = os.urandom(8).hex()  # a count would come round again after a restart
        extra = banner + _SCRIPT % (_BANNER_STYLE, version)
        with self.changed:
            self.page = (body + extra + end + tail if end else tail + extra).encode()
            self.version = version
            self.changed.notify_all()


class _Handler(BaseHTTPRequestHandler):
    server: Preview

    def do_GET(self) -> None:
        # A page elsewhere can point its own host name at this machine; its requests still carry that name.
        host = self.headers.get("Host", "").lower().removesuffix(f":{self.server.server_port}")
        path = urlsplit(self.path).path
        with suppress(ConnectionError):
            if host not in ("127.0.0.1", "localhost"):
                self.send_error(HTTPStatus.FORBIDDEN)
            elif path == "/":
                self._start("text/html; charset=utf-8")
                self.wfile.write(self.server.page)
            elif path == "/events":
                self._events()
            else:
                self.send_error(HTTPStatus.NOT_FOUND)

    def _start(self, content_type: str) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", content_type)
        self.send_header("Cache-Control", "no-store")
        self.end_headers()

    def _events(self) -> None:
        self._start("text/event-stream")
        while True:
            sent = self.server.version
            self.wfile.write(f"data: {sent}\n\n".encode())
            with self.server.changed:
                if self.server.version == sent:
                    self.server.changed.wait(_HEARTBEAT_SECONDS)

    def log_message(self, *_: object) -> None:
        """The terminal is for verdicts."""
