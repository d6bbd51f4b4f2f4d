"""The checker's own copy of the legal moves in docs/states.md, as (trigger, from) to `to`."""

from typing import TypeAlias

Moves: TypeAlias = dict[tuple[str, str | None], str]

QUEUED = "CHECKIN_COMMITTED_AND_GENERATION_QUEUED"
ENDED = ("SENT_AUDITED", "UNDELIVERED", "SKIPPED", "SUPERSEDED", "CLOSED")

_INVITED = "INVITE_RECEIPTED INVITE_UNKNOWN INVITE_REFUSED"
_PROFILING = (
    "ONBOARDING_COLLECTING RECONCILIATION_COMMITTED CUSTOMER_ATTESTED OWNER_APPROVED READY"
    " ACTIVATION_INTENT"
)
_LIVE = (
    f"PREPARED OBSERVER_READY INVITE_INTENT {_INVITED} CUSTOMER_INGRESS_COMMITTED {_PROFILING}"
    " ACTIVE"
)
_APPROVED = "APPROVED_CARD_PENDING APPROVED_CARD_PROJECTED DELIVERY_CAPABILITY_ISSUED"
_UNSENT = f"{QUEUED} GENERATING GENERATION_FAILED DRAFT_READY {_APPROVED}"


def _moves(*rows: tuple[str, str, str]) -> Moves:
    return {(trigger, start): to for trigger, starts, to in rows for start in starts.split()}


ENGAGEMENT: Moves = {("prepare", None): "PREPARED"} | _moves(
    ("observe", "PREPARED", "OBSERVER_READY"),
    ("invite", "OBSERVER_READY", "INVITE_INTENT"),
    ("receipt_invite", "INVITE_INTENT", "INVITE_RECEIPTED"),
    ("lose_invite", "INVITE_INTENT", "INVITE_UNKNOWN"),
    ("refuse_invite", "INVITE_INTENT", "INVITE_REFUSED"),
    ("reissue", _INVITED, "INVITE_INTENT"),
    ("join", "INVITE_RECEIPTED INVITE_UNKNOWN", "CUSTOMER_INGRESS_COMMITTED"),
    ("collect", "CUSTOMER_INGRESS_COMMITTED", "ONBOARDING_COLLECTING"),
    ("reconcile", _PROFILING, "RECONCILIATION_COMMITTED"),
    ("attest", "RECONCILIATION_COMMITTED", "CUSTOMER_ATTESTED"),
    ("approve_profile", "CUSTOMER_ATTESTED", "OWNER_APPROVED"),
    ("finalize", "OWNER_APPROVED", "READY"),
    ("plan_activation", "READY", "ACTIVATION_INTENT"),
    ("postpone", "ACTIVATION_INTENT", "READY"),
    ("activate", "ACTIVATION_INTENT", "ACTIVE"),
    ("reconcile", "ACTIVE", "ACTIVE"),
    ("attest", "ACTIVE", "ACTIVE"),
    ("approve_profile", "ACTIVE", "ACTIVE"),
    ("prepare_cleanup", _LIVE, "CLEANUP_PREPARED"),
    ("archive", "CLEANUP_PREPARED", "ARCHIVED"),
    ("disable", "ARCHIVED", "DISABLED"),
    ("quiesce", "DISABLED", "QUIESCED"),
    ("complete_cleanup", "QUIESCED", "CLEANUP_COMPLETE"),
    ("seal", "CLEANUP_COMPLETE", "SEALED"),
)

CYCLE: Moves = {("queue", None): QUEUED} | _moves(
    ("generate", QUEUED, "GENERATING"),
    ("draft", "GENERATING", "DRAFT_READY"),
    ("fail_generation", "GENERATING", "GENERATION_FAILED"),
    ("requeue", "GENERATING GENERATION_FAILED DRAFT_READY", QUEUED),
    ("copy", QUEUED, "DRAFT_READY"),
    ("edit", "GENERATION_FAILED DRAFT_READY", "DRAFT_READY"),
    ("approve", "DRAFT_READY", "APPROVED_CARD_PENDING"),
    ("project", "APPROVED_CARD_PENDING", "APPROVED_CARD_PROJECTED"),
    ("issue_capability", "APPROVED_CARD_PROJECTED", "DELIVERY_CAPABILITY_ISSUED"),
    ("revoke", _APPROVED, "DRAFT_READY"),
    ("attempt", "DELIVERY_CAPABILITY_ISSUED", "DELIVERY_ATTEMPTED"),
    ("prove_unsent", "DELIVERY_ATTEMPTED", "APPROVED_CARD_PROJECTED"),
    ("refuse_delivery", "DELIVERY_ATTEMPTED", "UNDELIVERED"),
    ("receipt", "DELIVERY_ATTEMPTED", "DELIVERY_RECEIPTED"),
    ("audit", "DELIVERY_RECEIPTED", "SENT_AUDITED"),
    ("lose_receipt", "DELIVERY_ATTEMPTED", "DELIVERY_UNKNOWN"),
    ("vouch_arrived", "DELIVERY_UNKNOWN", "SENT_AUDITED"),
    ("vouch_lost", "DELIVERY_UNKNOWN", "UNDELIVERED"),
    ("skip", _UNSENT, "SKIPPED"),
    ("supersede", _UNSENT, "SUPERSEDED"),
    ("close", _UNSENT, "CLOSED"),
)

ENGAGEMENT_TRIGGERS = frozenset(trigger for trigger, _ in ENGAGEMENT)
CYCLE_TRIGGERS = frozenset(trigger for trigger, _ in CYCLE)
