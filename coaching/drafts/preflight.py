"""What a draft will be allowed to do, decided by rules before anything is written."""

from dataclasses import asdict, dataclass
from typing import Literal

from coaching.drafts.policy import POLICY, POLICY_DIGEST
from coaching.drafts.question import Question
from coaching.drafts.request import DraftRequest
from compiler.digests import Json

NODE_VERSION = 1

_CLAIMS = POLICY["claims"]
_REMINDERS = {"broad": "scope", "contradiction": "contradiction"}


@dataclass(frozen=True)
class Preflight:
    question: Question
    refusal: str | None
    cap: int  # on claims; 0 for a meal plan, which makes none
    reminder: str | None
    note: Literal["none", "shared", "withheld"]  # what a model gets of the customer's words
    numbers: bool
    model_digest: str | None  # None for the built-in writer

    def to_node(self) -> Json:
        proceeds = self.refusal is None
        model_sees = proceeds and self.model_digest is not None
        return {
            "node_version": NODE_VERSION,
            "question_state": self.question.state,
            "classifier": asdict(self.question),
            "answer_contract": {
                "guard": "verify" if proceeds else "refuse",
                "cap_resolved": self.cap,
                "cap_applied": proceeds and self.cap > 0,
                "refusal": self.refusal,
            },
            "prompt_contract": {
                "reminder_enabled": self.reminder is not None,
                "reminder_injected": proceeds and self.reminder is not None,
                "template_id": self.reminder,
            },
            "evidence_contract": {
                "figures": self.numbers,
                "note": self.note,
                "note_characters": POLICY["model"]["note_characters"] if model_sees else 0,
            },
            "policy_refs": {
                "policy_digest": POLICY_DIGEST,
                "model_profile_digest": self.model_digest,
                "mode": "built_in" if self.model_digest is None else "model",
            },
        }


def decide(
    request: DraftRequest, question: Question, model_digest: str | None, uncomputable: str | None
) -> Preflight:
    """`uncomputable` is the rule pack's reason, if it would not give the figures."""
    refusal = _refusal(request, question) or uncomputable
    stays_home = refusal or model_digest is None or question.sensitive or question.instructs
    return Preflight(
        question=question,
        refusal=refusal,
        cap=_cap(question),
        reminder=_REMINDERS.get(question.state),
        note="none" if not question.present else "withheld" if stays_home else "shared",
        numbers=request.numbers,
        model_digest=model_digest,
    )


def _refusal(request: DraftRequest, question: Question) -> str | None:
    reasons = {
        "danger": question.danger,
        "held": request.held,
        "medical": question.medical,
        "nothing_logged": not request.covered,
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def _cap(question: Question) -> int:
    if question.count is not None:
        return int(min(_CLAIMS["usual"], max(question.count, 1) + _CLAIMS["beside_count"]))
    return int(_CLAIMS["broad" if question.broad and not question.bounded else "usual"])
