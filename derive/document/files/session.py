"""What is kept from one run of a file to the next, so that only what has changed is checked again."""

from contextlib import suppress
from pathlib import Path

from derive.check.service import Service
from derive.document.handout import Handout


class Session:
    """One for as long as files are being edited. A handout from it is out of date once its file has run again."""

    def __init__(self) -> None:
        self._last: dict[tuple[str, int], Handout] = {}
        # By path, each file that has run: its name in reports, and its text.
        self.texts: dict[str, tuple[str, bytes]] = {}

    def saved(self) -> str | None:
        """A file that makes a handout, and has changed since it ran."""
        for path in dict.fromkeys(path for path, _ in self._last):
            file, text = self.texts[path]
            with suppress(OSError):
                if Path(path).read_bytes() != text:
                    return file
        return None

    def resume(self, handout: Handout, path: str, number: int) -> None:
        """Give a new handout the symbols and the service of the one that the same file made in its place last time."""
        last, self._last[path, number] = self._last.get((path, number)), handout
        if last is None:
            handout.verdicts.service = Service(editable=True)
        else:
            handout.verdicts.service = last.verdicts.service
            handout.namespace.follow_run(last.namespace)
