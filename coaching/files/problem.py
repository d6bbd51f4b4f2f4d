"""Why a file cannot be read, in words that say how to fix it."""

from compiler.catalogue import Catalogue, Language

WORDING = Catalogue("coaching", "files")


class FileProblem(Exception):
    """Only `describe` shows what was in the file, so the exception itself is safe to log."""

    def __init__(self, cause: str, row: int | None = None, **details: object) -> None:
        super().__init__(cause, row)
        self.cause = cause
        self.row = row
        self.details = details

    def describe(self, language: Language) -> str:
        details = {name: _shortened(str(value)) for name, value in self.details.items()}
        cause = WORDING.text(language, f"problem.{self.cause}", **details)
        return WORDING.text(language, "in_row", row=self.row, cause=cause) if self.row else cause


def _shortened(text: str) -> str:
    return text if len(text) <= 40 else text[:39] + "…"
