"""Walks one lifecycle from its first event to its last, in one pass."""

from audit.canonical import Json, ref_of, sha256
from audit.findings import Check, Report, place, show
from audit.record import cleanup, cycles, engagement, moves
from audit.record.formats import BLOBS, EVENT, FORMS, MODEL_BLOBS
from audit.record.scratch import Scratch
from audit.record.state import State, Step, Stored
from audit.shapes import ANY

_RULES = engagement.RULES | cleanup.RULES


def check_lifecycle(stored: Stored, scratch: Scratch, report: Report) -> State:
    """Returns the state at the chain's end."""
    scratch.clear()
    life = State(stored, scratch)
    for stated, body in stored.events():
        report.events += 1
        _check_event(life, report, stated, body)
    _check_end(life, report.at(place(stored.id)))
    report.lifecycles += 1
    return life


def _check_event(life: State, report: Report, stated: Json, body: object) -> None:
    """After a fault it goes on from what the event claims, so that one fault is told once."""
    revision = life.revision + 1
    check = report.at(place(life.stored.id, revision))
    if isinstance(body, bytes):
        check.equal("digest", sha256(body), stated)
    if event := check.parse("event", body, EVENT, canonical=True):
        check.equal("lifecycle", life.stored.id, event["lifecycle"])
        check.equal("revision", revision, event["revision"])
        check.equal("prev", life.head, event["prev"])
        revision = event["revision"]
        _apply(life, report.at(place(life.stored.id, revision)), event)
    life.revision, life.head = revision, stated if isinstance(stated, str) else None
    if obstacle := life.obstacle():
        life.last_obstacle = (revision, obstacle)


def _apply(life: State, check: Check, event: Json) -> None:
    kind, form = event["type"], FORMS.get(event["type"])
    if life.phase == "SEALED":
        check.that(kind == "erase" and not life.erased, "after the seal", "one erase at most", kind)
    blobs = _load_blobs(life, check, event)
    if form is None:
        check.fail("type", "an event of this format", kind)
        return
    well_formed = all(check.fits(key, event[key], getattr(form, key)) for key in form._fields)
    step = Step(life, check, event["revision"], event["data"], event["blobs"], blobs)
    if kind in moves.CYCLE_TRIGGERS:
        if check.that(event["cycle"], "cycle", "a cycle's id", "null"):
            cycle = life.scratch.cycle(event["cycle"])
            to = _move(check, moves.CYCLE, f"cycle {cycle.id}", cycle.stage, event)
            if well_formed and kind in cycles.RULES:
                cycles.RULES[kind](step, cycle)
            cycle.stage = to
            life.scratch.keep(cycle)
        return
    check.equal("cycle", None, event["cycle"])
    if kind in moves.ENGAGEMENT_TRIGGERS:
        if kind != "reconcile":
            _check_reconciled(life, check, kind)
        to = _move(check, moves.ENGAGEMENT, "the engagement", life.phase, event)
    else:
        check.that(life.phase, "the first event", "prepare", kind)
        check.equal("from", None, event["from"])
        check.equal("to", None, event["to"])
        to = life.phase
    if well_formed and kind in _RULES:
        _RULES[kind](step)
    life.phase = to
    if kind == "restore":
        check.report.notes.append(f"{check.where}: restored from a backup; later work is missing.")


def _move(check: Check, legal: moves.Moves, mover: str, now: str | None, event: Json) -> str | None:
    check.equal(f"from (where {mover} is)", now, event["from"])
    if to := legal.get((event["type"], event["from"])):
        check.equal("to", to, event["to"])
        return to
    check.fail("the move", f"one that is legal from {show(event['from'])}", event["type"])
    return event["to"] or now


def _check_reconciled(life: State, check: Check, found: str) -> None:
    check.that(not life.revised_at, f"after the revise at {life.revised_at}", "reconcile", found)
    life.revised_at = 0


def _load_blobs(life: State, check: Check, event: Json) -> dict[str, Json]:
    blobs = {}
    for name, ref in event["blobs"].items():
        first_name, what = life.scratch.blob_name(ref), f"blobs.{show(name)}"
        if first_name is None:
            life.scratch.name_blob(ref, name, event["revision"])
        elif first_name != name and (name in MODEL_BLOBS or first_name in MODEL_BLOBS):
            check.fail(what, "a model's words kept apart", f"the blob that was {show(first_name)}")
        # A profile is compared by ref with a reconciliation that has been read.
        if life.stored.secret is None or (first_name, name) == ("reconciliation", "profile"):
            continue
        body = life.stored.blob(ref)
        if not isinstance(body, bytes):
            check.fail(what, f"the blob {ref}", "none")
        elif check.equal(f"{what} (the ref of its body)", ref, ref_of(life.stored.secret, body)):
            check.report.blobs += first_name is None
            before = check.report.total_findings
            value = check.parse(show(name), body, BLOBS.get(name, ANY), canonical=True)
            if check.report.total_findings == before:
                blobs[name] = value
    return blobs


def _check_end(life: State, check: Check) -> None:
    stored = life.stored
    check.that(life.revision, "its events", "at least one", "none")
    _check_reconciled(life, check, "the end of the chain")
    for ref in stored.refs():
        if stored.erased:
            check.fail("its blobs", "none after erase", show(ref))
        elif life.scratch.blob_name(ref) is None:
            check.fail(f"blob {show(ref)}", "an event that names it", "none")
    if stored.erased:
        check.that(not stored.archive.exists(), "its archive", "none after erase", "a file")
        check.report.chain_only.append(stored.id)
