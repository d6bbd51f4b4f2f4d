"""The two machines' states, told as seven steps and a hint of what to try next."""

from typing import Literal, NamedTuple

from compiler.digests import Json
from lifecycle.machines import APPROVED, INVITING, QUEUED, Phase, Stage

STEPS = ("invite", "questions", "summary", "approval", "checkin", "review", "delivery")


class Guide(NamedTuple):
    step: str | None
    hint: str
    turn: Literal["coach", "customer"] | None


_INVITE = Guide("invite", "invite", "coach")
_OPEN_LINK = Guide("invite", "open_link", "coach")
_CONSENT = Guide("questions", "consent", "customer")
_CHECK_IN = Guide("checkin", "checkin", "customer")
_ENDED = Guide(None, "ended", None)

_BY_PHASE: dict[str, Guide] = {
    **dict.fromkeys(INVITING, _OPEN_LINK),
    Phase.CUSTOMER_INGRESS_COMMITTED: _CONSENT,
    Phase.ONBOARDING_COLLECTING: _CONSENT,
    Phase.RECONCILIATION_COMMITTED: Guide("summary", "attest", "customer"),
    Phase.CUSTOMER_ATTESTED: Guide("approval", "approve", "coach"),
    Phase.OWNER_APPROVED: Guide("approval", "activate", "coach"),
    Phase.READY: Guide("approval", "activate", "coach"),
    Phase.ACTIVATION_INTENT: Guide("approval", "scheduled", None),
}
_BY_STAGE: dict[str, Guide] = {
    QUEUED: Guide("review", "drafting", None),
    Stage.GENERATING: Guide("review", "drafting", None),
    Stage.GENERATION_FAILED: Guide("review", "failed", "coach"),
    Stage.DRAFT_READY: Guide("review", "review", "coach"),
    **dict.fromkeys(APPROVED, Guide("review", "send", "coach")),
    Stage.DELIVERY_ATTEMPTED: Guide("review", "sending", None),
    Stage.DELIVERY_UNKNOWN: Guide("review", "unknown", "coach"),
    Stage.DELIVERY_RECEIPTED: Guide("delivery", "delivered", None),
    Stage.SENT_AUDITED: Guide("delivery", "delivered", None),
}


def guide(status: Json, *, link_waiting: bool, new_day: bool) -> Guide:
    """A customer has no phase until they open an invite, so the link in the chat stands in."""
    phase, asked = status["phase"], status["field"]
    if phase is None:
        return _OPEN_LINK if link_waiting else _INVITE
    if phase == Phase.ACTIVE:
        if asked:
            return Guide("checkin", "answer", "customer")
        reply = _BY_STAGE.get(status["cycle"], _CHECK_IN)
        return _CHECK_IN if new_day and reply.step == "delivery" else reply
    if phase == Phase.ONBOARDING_COLLECTING and asked:
        return Guide("questions", "answer", "customer")
    return _BY_PHASE.get(phase, _ENDED)
