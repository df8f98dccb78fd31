"""What a step has to tell the user: progress as it goes, and notices for the report."""

from collections.abc import Callable


class Journal:
    def __init__(self, on_progress: Callable[[str], None] | None = None) -> None:
        self._on_progress = on_progress
        self.notices: list[str] = []

    def progress(self, detail: str = "") -> None:
        if self._on_progress:
            self._on_progress(detail)

    def notice(self, text: str) -> None:
        """Record a limit of this run that its readers should know."""
        if text not in self.notices:
            self.notices.append(text)
