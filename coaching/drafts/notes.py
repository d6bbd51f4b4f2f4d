"""What a customer's note tells of, as far as the built-in writer has words for it."""

import re

from coaching.drafts.policy import VOCABULARY, fold, meanings, search

_CLAUSE_END = re.compile("|".join(VOCABULARY["clauses"]["end"]), re.IGNORECASE)


def mentions(note: str) -> list[str]:
    """The weightiest first. An event is left out if its clause may say that it did not happen."""
    clauses = _CLAUSE_END.split(fold(note))
    affirmed = "\n".join(clause for clause in clauses if not search("clauses", "denial", clause))
    return meanings("tells", note) + meanings("events", affirmed)
