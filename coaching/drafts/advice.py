"""A model's remarks on a new profile. They are kept apart, and decide nothing."""

from coaching.drafts.chat import Messages, chat, read_object
from coaching.drafts.privacy import shared_profile
from compiler.catalogue import Language
from compiler.digests import Json

_MOST = 5
_LONGEST = 300


def onboarding_messages(profile: Json, language: Language) -> Messages:
    return chat("advice", language, {"profile": shared_profile(profile)})


def read_advice(raw: str) -> Json:
    """Whatever the model said, as `{"readable", "notes", "questions"}` of bounded size."""
    reply = read_object(raw)
    return {
        "readable": reply is not None,
        "notes": [remark["text"] for remark in _remarks(reply, "notes")],
        "questions": _remarks(reply, "questions"),
    }


def _remarks(reply: Json | None, key: str) -> list[Json]:
    listed = (reply or {}).get(key)
    items = listed if isinstance(listed, list) else []
    remarks = (item if isinstance(item, dict) else {"text": item} for item in items)
    return [
        {"field": str(remark.get("field") or "")[:_LONGEST], "text": remark["text"][:_LONGEST]}
        for remark in remarks
        if isinstance(remark.get("text"), str)
    ][:_MOST]
