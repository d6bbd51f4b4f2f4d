"""`kkini verify` on a rehearsal's bundle: no file can go, and no claim stands unbacked."""

import json

import pytest

from audit.bundle import formats
from audit.bundle.check import check_claims
from audit.bundle.files import open_bundle
from audit.bundle.loading import load_runs, load_transcripts
from audit.findings import Report
from audit.verify import verify, write_verification
from tests.audit.forgery import digest, edited, reseal, told


def test_a_real_bundle_verifies_and_says_so_the_same_way_each_time(bundle, installed):
    before = (bundle / formats.VERIFICATION).read_bytes()
    reseal(bundle)  # changes nothing, so the findings below are not owed to it
    report = write_verification(bundle, installed)
    assert report.findings == []
    assert (report.lifecycles, report.deliveries, report.archives) == (17, 2, 3)
    assert (bundle / formats.VERIFICATION).read_bytes() == before


def evidence_files(bundle):
    files = sorted(file for file in bundle.rglob("*") if file.is_file())
    assert len(files) > 15
    return [file for file in files if file.name != formats.VERIFICATION]


@pytest.mark.parametrize("spoil", ["missing", "cut off"])
def test_a_missing_or_cut_off_file_is_named(bundle, installed, spoil):
    for file in evidence_files(bundle):
        content = file.read_bytes()
        kept = file.rename(bundle.parent / "kept")
        if spoil == "cut off":
            file.touch(0o600)
            file.write_bytes(content[: len(content) // 2])
        assert told(verify(bundle, installed), file.name)
        kept.rename(file)


@pytest.mark.parametrize("name", ["archives/*", "*.whl", "test-results*", "build-receipt.json"])
def test_a_file_that_was_taken_out_of_the_seal_too_is_missed(bundle, installed, name):
    next(bundle.glob(name)).unlink()
    reseal(bundle)
    assert not verify(bundle, installed).ok


def test_a_stray_or_exposed_file_is_a_finding(bundle, installed):
    (bundle / "passed.json").write_text("true")
    (bundle / formats.FIXTURE).chmod(0o644)
    report = verify(bundle, installed)
    assert told(report, "passed.json", "a stray one")
    assert told(report, formats.FIXTURE, "expected 0600")


def test_an_earlier_verdict_must_be_what_is_worked_out_again(bundle, installed):
    with edited(bundle / formats.VERIFICATION) as verdict:
        verdict["checked"]["deliveries"] = 1
    assert told(verify(bundle, installed), formats.VERIFICATION, "expected 2, found 1")


def index_of(lines, kind):
    return next(index for index, line in enumerate(lines) if line.get("type") == kind)


def chain_again(lines):
    head = None
    for revision, event in enumerate(lines[:-1], 1):
        body = {key: event[key] for key in event.keys() - {"digest"}}
        body |= {"revision": revision, "prev": head}
        head = digest(body)
        lines[revision - 1] = body | {"digest": head}
    lines[-1]["seal"] |= {"revision": len(lines) - 1, "head": head}


def dropped(lines):
    del lines[19]


def swapped(lines):
    lines[19], lines[20] = lines[20], lines[19]


def cut_off(lines):
    del lines[-2]


def cut_off_with_its_seal(lines):
    del lines[-2:]


def unapproved_and_rehashed(lines):
    del lines[index_of(lines, "approve")]
    lines[index_of(lines, "project")]["from"] = "DRAFT_READY"
    chain_again(lines)


def delivered_twice_and_rehashed(lines):
    start, end = index_of(lines, "attempt"), index_of(lines, "audit") + 1
    lines[end:end] = lines[start:end]
    chain_again(lines)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (dropped, "revision: expected 20, found 21"),
        (swapped, "revision 20: prev"),
        (cut_off, "seal.head"),
        (cut_off_with_its_seal, "expected its final seal"),
        (unapproved_and_rehashed, "legal from DRAFT_READY, found project"),
        (delivered_twice_and_rehashed, "expected 1, found 2"),
    ],
)
def test_a_spoilt_chain_is_rejected_though_sealed_again(bundle, installed, spoil, words):
    with edited(bundle / formats.GOLDEN_EVENTS) as lines:
        spoil(lines)
    reseal(bundle)
    assert told(verify(bundle, installed), words)


def change(kind, having, **values):
    """Gives these values to the transcript's lines that have those."""
    return lambda run: [line.update(values) for line in run.find(kind, **having)]


def sent_again(run):
    run.lines.insert(-1, run.delivery() | {"took_effect": False})


def advice_published(run):
    advice = run.blob(run.event("store_advice"), "advice")
    run.find("call")[-1]["text"] += advice["questions"][0]["text"]


def asked_twice(run):
    run.lines.insert(-1, run.showing("3/22", "customer")[0])


# What a broken bot, honestly recorded, would have left in the transcript of a branch's run.
UNBACKED = [
    (1, sent_again, "deliveries: expected 1, found 2"),
    (1, lambda run: run.delivery().update(revision=1), "at the revision of attempt"),
    (1, advice_published, "a model's questions in calls"),
    (1, change("commit", {}, jobs=[]), "jobs committed with it"),
    (1, lambda run: run.end["left"].update(outbox=1), "residue: left.outbox"),
    (1, change("end", {}, model_calls=[]), "model_calls"),
    (2, change("call", {}, text=""), "the case's text"),
    (3, change("call", {}, took_effect=False), "the case's text"),
    (4, change("act", {}, result="accepted"), "expected held, found accepted"),
    (4, asked_twice, "calls that ask 3/22"),
    (5, change("act", {"result": "stale"}, result="accepted"), "the revise acts"),
    (6, lambda run: run.event("revise")["data"].update(field="height_cm"), "the revised field"),
    (7, change("commit", {}, outbox=[]), "a question in the outbox"),
    (8, change("call", {}, buttons=["승인"]), "no approve"),
    (9, change("call", {"took_effect": False}, took_effect=True), "failed edits"),
    (10, sent_again, "deliveries: expected 1, found 2"),
    (11, change("call", {}, text=""), "the case's text"),
    (12, lambda run: run.find("act")[1]["result"].update(receipt=None), "the result of caller"),
    (13, lambda run: run.end["left"].update(lifecycles=2), "lifecycles left"),
]


@pytest.fixture(scope="module")
def loaded(installed):
    report = Report()
    bundle = open_bundle(installed / "evidence", report)
    runs = load_runs(bundle, report)
    load_transcripts(bundle, runs, report)
    check_claims(bundle, runs, report)
    assert report.findings == []
    return bundle, runs


@pytest.mark.parametrize(("branch", "spoil", "words"), UNBACKED)
def test_a_claim_that_the_run_does_not_back_is_rejected(loaded, branch, spoil, words):
    bundle, runs = loaded
    run = runs[bundle.documents[formats.MATRIX]["branches"][branch - 1]["runs"][0]["lifecycle"]]
    events, lines = json.loads(json.dumps([run.events, run.lines]))
    spoil(run := type(run)(run.id, events, run.secret, run.blobs, lines))
    report = Report()
    check_claims(bundle, runs | {run.id: run}, report)
    assert told(report, words, f"branch {branch} " if branch > 1 else ""), report.findings
