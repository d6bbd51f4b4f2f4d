"""The name and shape of each file of a bundle."""

from audit.record.formats import EVENT
from audit.shapes import ANY, CODE, COUNT, DATE, DIGEST, FLAG, INTEGER, TEXT, Shape, pattern

SEAL = "bundle-seal.json"
CANDIDATE = "candidate-seal.json"
FIXTURE = "fixture-manifest.private.json"
GOLDEN_EVENTS = "lifecycle-events.jsonl"
BRANCH_EVENTS = "branch-events.jsonl"
BLOBS = "blobs.private.jsonl"
TRANSCRIPTS = "transcripts.private.jsonl"
OBSERVER = "observer-subscription.json"
TRANSPORT = "transport-receipts.json"
CLEANUP = "cleanup-receipt.json"
MATRIX = "adversarial-matrix.json"
BUILD = "build-receipt.json"
TESTS = "test-receipt.json"
RESULTS = "test-results.private.xml"
VERIFICATION = "independent-verification.json"
PROVENANCE = "checks/provenance.json"

REQUIRED = (
    *(CANDIDATE, FIXTURE, GOLDEN_EVENTS, BRANCH_EVENTS, BLOBS, TRANSCRIPTS),
    *(OBSERVER, TRANSPORT, CLEANUP, MATRIX),
)

_LISTING = {"*": DIGEST}
_OBJECT = {"*": ANY}  # compared whole with what the chain and the transcript give
_CASE = {
    "answers": {"*": TEXT},
    "issues": [TEXT],
    "holds": [{"field": TEXT, "reason": TEXT}],
    "shown": (pattern("some text", r"(?s).+"), None),
    "revise": ({"field": TEXT, "text": TEXT, "value": ANY}, None),
}
_WINDOW = {"lifecycle": CODE, "before": COUNT, "after": COUNT, "events": [CODE], "head": DIGEST}

DOCUMENTS: dict[str, Shape] = {
    SEAL: {"format": "kkini.bundle/1", "candidate": DIGEST, "files": _LISTING, "seal": DIGEST},
    CANDIDATE: {"candidate": DIGEST, "parts": _OBJECT, "inventory": _LISTING, "policy": _OBJECT},
    BUILD: {
        "candidate": DIGEST,
        "wheel": {"file": pattern("a wheel's name", r"[\w.+-]+\.whl"), "sha256": DIGEST},
        "source": _LISTING,
    },
    TESTS: {"candidate": DIGEST, "command": [TEXT], "exit_code": INTEGER, "results": DIGEST}
    | dict.fromkeys(("tests", "failures", "errors", "skipped"), COUNT)
    | {"digest": DIGEST},
    FIXTURE: {
        "language": ("ko", "en"),
        "reference_date": DATE,
        "planned_starts_on": DATE,
        "answers": {"*": TEXT},
        "canonical": _OBJECT,
        "checkin_inputs": {"*": TEXT},
        "checkin": _OBJECT,
        "expected": {"answers_digest": DIGEST, "reconciliation_digest": DIGEST},
        "buttons": dict.fromkeys(("attest", "approve", "approve_and_send", "send"), TEXT),
        "cases": {str(branch): [_CASE] for branch in range(2, 14)},
    },
    OBSERVER: _OBJECT,
    TRANSPORT: _OBJECT,
    CLEANUP: _OBJECT,
    MATRIX: {
        "fixture": DIGEST,
        "transcripts": DIGEST,
        "branches": [{"branch": COUNT, "name": CODE, "runs": [_WINDOW]}],
    },
}

EVENT_LINE = EVENT | {"digest": DIGEST}
SEAL_LINE = {"seal": {"lifecycle": CODE, "revision": COUNT, "head": DIGEST}}
SECRET_LINE = {"lifecycle": CODE, "secret": DIGEST}
BLOB_LINE = {"lifecycle": CODE, "blob": DIGEST, "body": ANY}

COUNTS_LEFT = ("lifecycles", "inbox", "outbox", "keyboards", "open_cycles", "tasks")
LINE = {"lifecycle": CODE, "n": COUNT, "kind": CODE, "revision": COUNT}
LINES: dict[str, Shape] = {
    "commit": {"jobs": [CODE], "outbox": [CODE]},
    "update": {
        "update": INTEGER,
        "chat": INTEGER,
        "message": INTEGER,
        "text": (TEXT, None),
        "button": (TEXT, None),
    },
    "call": {
        "method": pattern("a send or an edit", r"(send|edit)\w+"),
        "chat": INTEGER,
        "message": (INTEGER, None),
        "text": TEXT,
        "buttons": [TEXT],
        "took_effect": FLAG,
        "fault": (CODE, None),
    },
    "act": {"act": CODE, "given": ANY, "result": ANY},
    "end": {
        "left": dict.fromkeys(COUNTS_LEFT, COUNT) | {"jobs": [CODE], "archives": [TEXT]},
        "model_calls": [CODE],
    },
}
ACTS: dict[str, Shape] = {
    act: {"given": {}, "result": None} for act in ("crash", "restart", "obstruct", "clear")
} | {
    "revise": {
        "given": {"field": CODE, "answers_digest": DIGEST, "reconciliation": DIGEST},
        "result": CODE,
    },
    "approve_profile": {"given": {"reconciliation": DIGEST}, "result": CODE},
    "cleanup": {"given": {"caller": (1, 2)}, "result": {"phase": CODE, "receipt": (DIGEST, None)}},
}
