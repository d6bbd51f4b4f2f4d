"""The golden pass's three receipts, worked out afresh from its chain and its transcript."""

import re

from audit.bundle.run import Run
from audit.canonical import Json
from audit.findings import Check

_INVITE_CODE = re.compile(r"\?start=(\S+)")


def observer_subscription(check: Check, run: Run, fixture: Json) -> Json:
    def mark(kind: str) -> Json:
        event, line = run.event(kind), run.commit_of(kind)
        return {"revision": event["revision"], "digest": event["digest"], "line": line["n"]}

    data, ready, invite = run.event("observe")["data"], mark("observe"), mark("invite")
    apart = ready["line"] < invite["line"]
    check.that(apart, "readiness", "a commit before the invite's", "the same commit")
    for kind in ("seal_events", "complete_cleanup"):
        check.equal(
            f"the observer of {kind}", data["observer"], run.event(kind)["data"]["observer"]
        )
    return {"lifecycle": run.id, **data, "ready": ready, "invite": invite}


def transport_receipts(check: Check, run: Run, fixture: Json) -> Json:
    def revisions(*kinds: str) -> dict[str, int]:
        return {kind: run.revision(kind) for kind in kinds}

    def seen(line: Json, key: str, kind: str, stated: str) -> Json:
        check.equal(f"the {key} of line {line['n']}", run.event(kind)["data"][stated], line[key])
        return {key: line[key], "line": line["n"]}

    invites = run.showing("?start=", "coach", revision=run.revision("invite"))
    invite = run.only("calls with the invite", invites)
    code = run.first("codes in the invite", _INVITE_CODE.findall(invite["text"]))
    starts = run.find("update", chat=run.chat("customer"), text=f"/start {code}")
    start = run.only("updates with the invite's code", starts)
    check.equal("the revision at /start", run.revision("join") - 1, start["revision"])
    edits = run.showing(
        run.approved_text(), "coach", method="editMessageText", revision=run.revision("approve")
    )
    edit = run.first("edits of the card at its approval", edits)
    attempt = run.event("attempt")
    return {
        "lifecycle": run.id,
        "invite": revisions("invite", "receipt_invite")
        | seen(invite, "message", "receipt_invite", "message"),
        "start": revisions("join") | seen(start, "update", "join", "update"),
        "card_edit": revisions("approve", "project") | seen(edit, "message", "project", "card"),
        "capability": {"digest": attempt["data"]["capability"]}
        | revisions("issue_capability", "attempt"),
        "deliveries": [
            {"text": attempt["blobs"]["text"]}
            | revisions("receipt")
            | seen(run.delivery(), "message", "receipt", "message")
        ],
        "replay": {"lines": _replays(check, run, fixture["buttons"]["send"]), "deliveries": 1},
    }


def _replays(check: Check, run: Run, label: str) -> list[int]:
    taps = run.find("update", chat=run.chat("coach"), button=label)
    tap, *replays = run.exactly(3, "taps on send", taps)
    check.equal("the revision at the tap", run.revision("attempt") - 1, tap["revision"])
    for replay in replays:
        check.equal("the revision at a replay", run.revision("audit"), replay["revision"])
        check.equal("the message of a replay", tap["message"], replay["message"])
    repeated = sum(replay["update"] == tap["update"] for replay in replays)
    check.equal("replays with the tap's own update id", 1, repeated)
    return [replay["n"] for replay in replays]


def cleanup_receipt(check: Check, run: Run, fixture: Json) -> Json:
    seal = run.event("seal")
    probes = run.find(
        "update", chat=run.chat("customer"), text="/checkin", revision=seal["revision"]
    )
    return {
        "lifecycle": run.id,
        "revision": seal["revision"],
        "ref": seal["blobs"]["receipt"],
        "receipt": run.blob(seal, "receipt"),
        "archive_manifest": run.blob(run.event("archive"), "manifest"),
        "left": run.end["left"],
        "probe": {"line": run.only("updates that probe the sealed lifecycle", probes)["n"]},
    }
