"""The two ends of a talk with a model: the messages out, and the JSON that comes back."""

import json
import re
from collections.abc import Iterable

from coaching.drafts.policy import PROMPTS
from compiler.catalogue import Language
from compiler.digests import Json

Messages = list[dict[str, str]]

_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)


def chat(
    task: str, language: Language, data: Json, reminders: Iterable[str] = (), **slots: int
) -> Messages:
    """Instructions and data never share a message."""
    instructions = PROMPTS[task].format(language=PROMPTS["languages"][language], **slots)
    system = "\n\n".join([instructions, *(PROMPTS["reminders"][name] for name in reminders)])
    user = json.dumps({"task": task, "language": language} | data, ensure_ascii=False)
    return [{"role": "system", "content": system}, {"role": "user", "content": user}]


def read_object(raw: str) -> Json | None:
    """The reply's JSON object. Models like to wrap it in a fence, or to think aloud first."""
    body = _THINKING.sub("", raw)
    try:
        found: Json = json.loads(body[body.index("{") : body.rindex("}") + 1])
        json.dumps(found, ensure_ascii=False).encode()  # half a character could never be stored
    except (ValueError, RecursionError):
        return None
    return found
