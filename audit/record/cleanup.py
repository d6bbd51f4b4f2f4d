"""What must hold for cleanup: its seals, its archive and its receipt."""

from audit.canonical import digest
from audit.record.archive import check_archive
from audit.record.moves import ENDED
from audit.record.state import Rule, Step

_IN_FLIGHT = ("DELIVERY_ATTEMPTED", "DELIVERY_UNKNOWN")
_UNDELIVERED = ("DELIVERY_UNKNOWN", "UNDELIVERED", "CLOSED")


def _prepare_cleanup(step: Step) -> None:
    for cycle, stage in step.life.scratch.stages():
        step.check.that(stage in ENDED + _IN_FLIGHT, f"cycle {cycle}", "ended or sent", stage)


def _seal_of(name: str) -> Rule:
    def rule(step: Step) -> None:
        life = step.life
        expected = {
            "observer": step.data["observer"],
            "revision": step.revision - 1,
            "head": life.head,
            "membership": digest(life.bindings),
        }
        step.check.equal("data", expected, step.data)
        if name in step.blobs:
            step.check.equal(name, step.data, step.blobs[name])
        life.cleanup[name] = step.data

    return rule


def _remember(step: Step) -> None:
    step.life.cleanup |= step.blobs


def _archive(step: Step) -> None:
    _remember(step)
    seal = step.life.cleanup.get("seal")
    step.check.that(seal, "archive", "a seal_events before it", "none")
    if seal and (manifest := step.blobs.get("manifest")):
        expected = {
            "file": f"archives/{step.life.stored.id}.jsonl.gz",
            "sha256": manifest["sha256"],
            "events": seal["revision"],
            "blobs": step.life.scratch.blobs_up_to(seal["revision"]),
            "head": seal["head"],
        }
        step.check.equal("manifest", expected, manifest)
        check_archive(step.life, step.check.report, expected)


def _seal(step: Step) -> None:
    life, receipt = step.life, step.blobs.get("receipt")
    _remember(step)
    if not receipt or not {"manifest", "disabled", "quiesced", "final_seal"} <= life.cleanup.keys():
        return  # erased, or the missing one has a finding of its own
    expected = life.cleanup["quiesced"] | {
        "retained": {"events": step.revision, "blobs": life.scratch.blobs_up_to(step.revision)},
        "archived": life.cleanup["manifest"],
        "published": life.cleanup["manifest"]["sha256"],
        "disabled": life.cleanup["disabled"],
        "final_seal": life.cleanup["final_seal"],
    }
    step.check.equal("receipt", expected, {key: receipt[key] for key in expected})
    step.check.equal(
        "receipt.undelivered",
        [{"cycle": id_, "stage": at} for id_, at in life.scratch.stages() if at in _UNDELIVERED],
        sorted(receipt["undelivered"], key=lambda entry: entry["cycle"]),
    )
    if left := len(receipt["still_present"]):
        step.check.report.notes.append(f"{step.check.where}: cleanup left {left} things behind.")


def _erase(step: Step) -> None:
    step.check.equal("the engagement", "SEALED", step.life.phase)
    step.life.erased = True


RULES: dict[str, Rule] = {
    "prepare_cleanup": _prepare_cleanup,
    "seal_events": _seal_of("seal"),
    "archive": _archive,
    "disable": _remember,
    "quiesce": _remember,
    "complete_cleanup": _seal_of("final_seal"),
    "seal": _seal,
    "erase": _erase,
}
