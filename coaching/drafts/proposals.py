"""A model's proposal to change a profile. Only its structure is judged; the coach judges sense."""

import json
from dataclasses import asdict, dataclass
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field, ValidationError, model_validator

from coaching.drafts.chat import Messages, chat, read_object
from coaching.drafts.policy import POLICY
from coaching.drafts.privacy import is_sensitive, redact, shared_profile
from compiler.catalogue import Language
from compiler.digests import Json
from compiler.fields import FIELDS

_MOST = 30
_LONGEST = 500


def _as_texts(value: object) -> object:
    """Models write null, one string or a list; a blank says nothing."""
    items = value if isinstance(value, list) else [value]
    return [item for item in items if item is not None and str(item).strip()]


def _as_text(value: object) -> object:
    is_text = value is None or isinstance(value, str)
    return value if is_text else json.dumps(value, ensure_ascii=False, sort_keys=True)


_Text = Annotated[str, Field(max_length=_LONGEST)]
_Texts = Annotated[list[_Text], Field(max_length=_MOST), BeforeValidator(_as_texts)]


class Mutation(BaseModel, frozen=True, str_strip_whitespace=True):
    op: Literal["change", "resolve", "open", "link"]
    field: str
    value: Annotated[_Text | None, BeforeValidator(_as_text)] = None
    other: str | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if any(field not in FIELDS for field in self.fields):
            raise ValueError("no such field")
        if self.op == "change" and not self.value:
            raise ValueError("a change needs a value")
        if self.op == "link" and len(set(self.fields)) < 2:
            raise ValueError("a link needs a second field")
        return self

    @property
    def fields(self) -> tuple[str, ...]:
        return (self.field, self.other) if self.op == "link" and self.other else (self.field,)

    @property
    def identity(self) -> tuple[object, ...]:
        """A link is the same from either end."""
        return self.op, frozenset(self.fields), self.value if self.op == "change" else None


class _Proposal(BaseModel):
    supported_meaning: _Texts = []
    possible_inference: _Texts = []
    mutations: Annotated[list[Mutation] | None, Field(max_length=_MOST)] = None


@dataclass(frozen=True)
class Verdict:
    accepted: bool
    code: Literal["accepted", "meaning_without_mutation", "empty_proposal", "malformed"]
    fields: tuple[str, ...] = ()
    supported_meaning: tuple[str, ...] = ()
    possible_inference: tuple[str, ...] = ()
    mutations: tuple[Json, ...] = ()

    def to_json(self) -> Json:
        return {k: list(v) if isinstance(v, tuple) else v for k, v in asdict(self).items()}


def proposal_messages(text: str, profile: Json, language: Language) -> Messages | None:
    """None if the text is sensitive and must not leave."""
    if is_sensitive(text):
        return None
    shared = shared_profile(profile)
    quoted = redact(text)[: POLICY["model"]["note_characters"]]
    data = {"fields": list(shared), "profile": shared, "customer_text": quoted}
    return chat("proposal", language, data)


def judge(raw: str) -> Verdict:
    try:
        proposal = _Proposal.model_validate(read_object(raw))
    except ValidationError:
        return Verdict(False, "malformed")
    meaning, inference = tuple(proposal.supported_meaning), tuple(proposal.possible_inference)
    mutations = {mutation.identity: mutation for mutation in proposal.mutations or ()}.values()
    if not mutations and meaning:
        return Verdict(False, "meaning_without_mutation", (), meaning, inference)
    if not mutations:
        return Verdict(False, "empty_proposal", (), meaning, inference)
    fields = tuple(dict.fromkeys(field for mutation in mutations for field in mutation.fields))
    changes = tuple(mutation.model_dump(exclude_none=True) for mutation in mutations)
    return Verdict(True, "accepted", fields, meaning, inference, changes)
