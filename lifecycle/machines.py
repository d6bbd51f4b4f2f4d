"""Every legal move of a lifecycle, as two tables."""

from collections.abc import Sequence
from enum import StrEnum, auto
from types import SimpleNamespace
from typing import Any, Generic, TypeVar

from transitions import Machine, MachineError

from lifecycle.refusals import Refusal


class _Named(StrEnum):
    @staticmethod
    def _generate_next_value_(name: str, *_: Any, **__: Any) -> str:
        return name


class Phase(_Named):
    """Where a customer's engagement stands."""

    PREPARED = auto()
    OBSERVER_READY = auto()
    INVITE_INTENT = auto()
    INVITE_RECEIPTED = auto()
    INVITE_UNKNOWN = auto()
    INVITE_REFUSED = auto()
    CUSTOMER_INGRESS_COMMITTED = auto()
    ONBOARDING_COLLECTING = auto()
    RECONCILIATION_COMMITTED = auto()
    CUSTOMER_ATTESTED = auto()
    OWNER_APPROVED = auto()
    READY = auto()
    ACTIVATION_INTENT = auto()
    ACTIVE = auto()
    CLEANUP_PREPARED = auto()
    ARCHIVED = auto()
    DISABLED = auto()
    QUIESCED = auto()
    CLEANUP_COMPLETE = auto()
    SEALED = auto()


class Stage(_Named):
    """Where one owed reply stands."""

    CHECKIN_COMMITTED_AND_GENERATION_QUEUED = auto()
    GENERATING = auto()
    GENERATION_FAILED = auto()
    DRAFT_READY = auto()
    APPROVED_CARD_PENDING = auto()
    APPROVED_CARD_PROJECTED = auto()
    DELIVERY_CAPABILITY_ISSUED = auto()
    DELIVERY_ATTEMPTED = auto()
    DELIVERY_RECEIPTED = auto()
    DELIVERY_UNKNOWN = auto()
    SENT_AUDITED = auto()
    UNDELIVERED = auto()
    SKIPPED = auto()
    SUPERSEDED = auto()
    CLOSED = auto()


def _span(first: Phase, last: Phase) -> tuple[Phase, ...]:
    phases = tuple(Phase)
    return phases[phases.index(first) : phases.index(last) + 1]


INVITING = _span(Phase.PREPARED, Phase.INVITE_REFUSED)
LIVE = _span(Phase.PREPARED, Phase.ACTIVE)

QUEUED = Stage.CHECKIN_COMMITTED_AND_GENERATION_QUEUED
APPROVED = (
    Stage.APPROVED_CARD_PENDING,
    Stage.APPROVED_CARD_PROJECTED,
    Stage.DELIVERY_CAPABILITY_ISSUED,
)
UNDECIDED = (Stage.GENERATION_FAILED, Stage.DRAFT_READY)
UNSENT = (QUEUED, Stage.GENERATING, *UNDECIDED, *APPROVED)
OPEN = (*UNSENT, Stage.DELIVERY_ATTEMPTED, Stage.DELIVERY_RECEIPTED, Stage.DELIVERY_UNKNOWN)

State = TypeVar("State", Phase, Stage)


class Table(Generic[State]):
    """A typed front for one `transitions` machine. Rows are (trigger, sources, destination)."""

    def __init__(self, states: type[State], rows: Sequence[tuple[str, Sequence[State], State]]):
        self.states: type[State] = states
        self.rows: Sequence[tuple[str, Sequence[State], State]] = rows
        self.first: State = next(iter(states))
        self._token = SimpleNamespace()
        Machine(
            model=self._token,
            states=[str(state) for state in states],
            initial=str(self.first),
            transitions=[[name, [str(s) for s in sources], str(to)] for name, sources, to in rows],
            auto_transitions=False,
        )

    def after(self, state: State, trigger: str) -> State:
        self._token.state = str(state)
        try:
            self._token.trigger(trigger)
        except MachineError:
            raise Refusal("stale") from None
        return self.states(self._token.state)


ENGAGEMENT = Table(
    Phase,
    [
        ("observe", [Phase.PREPARED], Phase.OBSERVER_READY),
        ("invite", [Phase.OBSERVER_READY], Phase.INVITE_INTENT),
        ("receipt_invite", [Phase.INVITE_INTENT], Phase.INVITE_RECEIPTED),
        ("lose_invite", [Phase.INVITE_INTENT], Phase.INVITE_UNKNOWN),
        ("refuse_invite", [Phase.INVITE_INTENT], Phase.INVITE_REFUSED),
        ("reissue", _span(Phase.INVITE_RECEIPTED, Phase.INVITE_REFUSED), Phase.INVITE_INTENT),
        ("join", [Phase.INVITE_RECEIPTED, Phase.INVITE_UNKNOWN], Phase.CUSTOMER_INGRESS_COMMITTED),
        ("collect", [Phase.CUSTOMER_INGRESS_COMMITTED], Phase.ONBOARDING_COLLECTING),
        (
            "reconcile",
            _span(Phase.ONBOARDING_COLLECTING, Phase.ACTIVATION_INTENT),
            Phase.RECONCILIATION_COMMITTED,
        ),
        ("attest", [Phase.RECONCILIATION_COMMITTED], Phase.CUSTOMER_ATTESTED),
        ("approve_profile", [Phase.CUSTOMER_ATTESTED], Phase.OWNER_APPROVED),
        ("finalize", [Phase.OWNER_APPROVED], Phase.READY),
        ("plan_activation", [Phase.READY], Phase.ACTIVATION_INTENT),
        ("postpone", [Phase.ACTIVATION_INTENT], Phase.READY),
        ("activate", [Phase.ACTIVATION_INTENT], Phase.ACTIVE),
        # A later change of profile repeats these three, while check-ins go on.
        ("reconcile", [Phase.ACTIVE], Phase.ACTIVE),
        ("attest", [Phase.ACTIVE], Phase.ACTIVE),
        ("approve_profile", [Phase.ACTIVE], Phase.ACTIVE),
        # Nothing leads back out of cleanup.
        ("prepare_cleanup", LIVE, Phase.CLEANUP_PREPARED),
        ("archive", [Phase.CLEANUP_PREPARED], Phase.ARCHIVED),
        ("disable", [Phase.ARCHIVED], Phase.DISABLED),
        ("quiesce", [Phase.DISABLED], Phase.QUIESCED),
        ("complete_cleanup", [Phase.QUIESCED], Phase.CLEANUP_COMPLETE),
        ("seal", [Phase.CLEANUP_COMPLETE], Phase.SEALED),
    ],
)

CYCLE = Table(
    Stage,
    [
        ("generate", [QUEUED], Stage.GENERATING),
        ("draft", [Stage.GENERATING], Stage.DRAFT_READY),
        ("fail_generation", [Stage.GENERATING], Stage.GENERATION_FAILED),
        ("requeue", [Stage.GENERATING, *UNDECIDED], QUEUED),
        ("copy", [QUEUED], Stage.DRAFT_READY),  # the text of an undelivered reply, once more
        ("edit", UNDECIDED, Stage.DRAFT_READY),
        ("approve", [Stage.DRAFT_READY], Stage.APPROVED_CARD_PENDING),
        ("project", [Stage.APPROVED_CARD_PENDING], Stage.APPROVED_CARD_PROJECTED),
        ("issue_capability", [Stage.APPROVED_CARD_PROJECTED], Stage.DELIVERY_CAPABILITY_ISSUED),
        ("revoke", APPROVED, Stage.DRAFT_READY),
        ("attempt", [Stage.DELIVERY_CAPABILITY_ISSUED], Stage.DELIVERY_ATTEMPTED),
        # Only proof that nothing left leads back, and the next try needs a new capability.
        ("prove_unsent", [Stage.DELIVERY_ATTEMPTED], Stage.APPROVED_CARD_PROJECTED),
        ("refuse_delivery", [Stage.DELIVERY_ATTEMPTED], Stage.UNDELIVERED),
        ("receipt", [Stage.DELIVERY_ATTEMPTED], Stage.DELIVERY_RECEIPTED),
        ("audit", [Stage.DELIVERY_RECEIPTED], Stage.SENT_AUDITED),
        # The customer may already have the message, so no row leads back to sending.
        ("lose_receipt", [Stage.DELIVERY_ATTEMPTED], Stage.DELIVERY_UNKNOWN),
        ("vouch_arrived", [Stage.DELIVERY_UNKNOWN], Stage.SENT_AUDITED),
        ("vouch_lost", [Stage.DELIVERY_UNKNOWN], Stage.UNDELIVERED),
        ("skip", UNSENT, Stage.SKIPPED),
        ("supersede", UNSENT, Stage.SUPERSEDED),
        ("close", UNSENT, Stage.CLOSED),
    ],
)
