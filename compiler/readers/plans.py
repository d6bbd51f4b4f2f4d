"""Takes plans, wishes and questions out of a check-in, and leaves the record beside them."""

import re

from compiler.quantities import quantities
from compiler.vocabulary import Cues

_CUES = Cues("checkin", "plans")
_PART_END = re.compile(r"(?<=\n)|(?<=[.,!?/;] )|(?<=[가-힣][요고] )(?!싶)|(?<=니다 )|(?<=는데 )")


def without_plans(words: str) -> str:
    """`words` has had its numbers rewritten as digits."""
    if not (_CUES.opener.search(words) or _CUES.closer.search(words)):
        return words
    return "".join(map(_before_plan, _PART_END.split(words)))


def before_question(sentence: str) -> str:
    """The figures that a question follows with no full stop, if it is not about them."""
    found = quantities(sentence)
    if len(found) < 2 or not found[0].unit or found[0].before.strip():
        return ""
    end = found[-1].end
    is_apart = _CUES.new_question.match(sentence, end) and not _CUES.supposed.search(sentence, end)
    return sentence[:end] + "\n" if is_apart else ""


def _before_plan(part: str) -> str:
    if opener := _CUES.opener.search(part):
        return part[: opener.start()] + "\n"
    if not (closer := _CUES.closer.search(part)):
        return part
    # A closer ends its plan, and only the figures can show where that began.
    said = part[: closer.start()]
    found = quantities(said)
    if not found:
        return "\n"
    if turn := _CUES.new_topic.search(said, found[0].end):
        return said[: turn.start()] + "\n"
    is_about_last = _CUES.object_gap.fullmatch(said, found[-1].end)
    if len(found) > 1 and not is_about_last:
        return said[: found[-1].end] + "\n"
    is_weighed = found[0].kind == "kg" and (len(found) > 1 or not is_about_last)
    return said[: found[0].end] + "\n" if is_weighed else "\n"
