"""Whether the words around a figure or a choice let it stand as a fact about the writer today."""

from dataclasses import dataclass

from compiler.vocabulary import Cues

_CUES = Cues("stance", "cues")
_SHIFTED = Cues("stance", "shifted")
_REACH = 60


@dataclass(frozen=True)
class Place:
    """The words of its own clause on either side, and the clauses that follow."""

    before: str
    after: str
    later: str

    @classmethod
    def of(cls, words: str, start: int, end: int) -> "Place":
        return cls.between(words[max(start - _REACH, 0) : start], words[end : end + _REACH])

    @classmethod
    def between(cls, before: str, after: str) -> "Place":
        # The stand-in syllable lets an ending that is attached to a figure close its clause.
        close = _CUES.clause_end.search(f"가{after}", 1)
        cut = close.end() - 1 if close else len(after)
        return cls(_CUES.clause_end.split(before)[-1], after[:cut], after[cut:])

    @property
    def is_theirs(self) -> bool:
        other = _CUES.other_before.search(self.before)
        return bool(other and not _CUES.me.search(self.before, other.end()))

    @property
    def is_past(self) -> bool:
        if _CUES.now.search(self.before + self.after):
            return False
        return bool(_CUES.past_before.search(self.before) or _CUES.past_after.match(self.after))

    @property
    def says_was(self) -> bool:
        return bool(_CUES.was.search(self.before + self.after))

    @property
    def has_changed(self) -> bool:
        """72였는데 그 뒤로 쪘어요."""
        return self.says_was and bool(_CUES.changed.search(self.later))

    @property
    def is_wished(self) -> bool:
        return bool(_CUES.wish_before.search(self.before) or _CUES.wish_after.match(self.after))

    @property
    def is_rejected(self) -> bool:
        return bool(_CUES.rejected_after.match(self.after + self.later))

    @property
    def is_compared(self) -> bool:
        return bool(
            _CUES.compared_before.search(self.before) or _CUES.compared_after.match(self.after)
        )

    @property
    def is_fact(self) -> bool:
        return not (self.is_theirs or self.is_past or self.is_wished or self.is_compared)

    @property
    def is_shifted(self) -> bool:
        """The figure is a change, a mark that is neared or passed, or the weight of a thing."""
        return bool(_SHIFTED.before.search(self.before) or _SHIFTED.after.match(self.after))
