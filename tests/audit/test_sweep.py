"""Every value of a bundle is bound by something other than the bundle's seal.

Each leaf value of each file is changed in turn, as if the seal had been made again. To keep it
quick, only the part of `verify` that reads that file is run, and a large file is sampled.
`KKINI_SWEEP=all` leaves nothing out, and takes some minutes.
"""

import json
import os
import random
from contextlib import closing
from dataclasses import replace

import pytest

from audit.bundle import formats
from audit.bundle.candidate import check_candidate
from audit.bundle.check import check_claims
from audit.bundle.files import open_bundle
from audit.bundle.loading import load_runs, load_transcripts
from audit.bundle.matrix import check_citations
from audit.findings import Report
from audit.record.chain import check_lifecycle
from audit.record.scratch import Scratch
from audit.verify import verify
from tests.audit.forgery import edited, leaves, nudge, replaced, reseal, told

EVERYTHING = os.environ.get("KKINI_SWEEP") == "all"
WHOLE, SAMPLE = 50, 16  # a file with more leaves than the first gives the second
LINE_FILES = (formats.GOLDEN_EVENTS, formats.BRANCH_EVENTS, formats.BLOBS, formats.TRANSCRIPTS)
WRONG_TYPES = (None, [[]], {"a": 1}, -1.5, "김", False)


def changes(value):
    """Each leaf's path, with the value after a small change and after one to a wrong type."""
    paths, luck = list(leaves(value)), random.Random(0)
    for path in paths if EVERYTHING or len(paths) <= WHOLE else luck.sample(paths, SAMPLE):
        yield path, replaced(value, path, nudge)
        if luck.random() < 0.25:
            wrong = luck.choice(WRONG_TYPES)
            yield path, replaced(value, path, lambda old, new=wrong: 7 if old is new else new)


@pytest.fixture(scope="module")
def sound(installed):
    report = Report()
    bundle = open_bundle(installed / "evidence", report)
    runs = load_runs(bundle, report)
    load_transcripts(bundle, runs, report)
    assert report.findings == []
    return bundle, runs


def passes(*checks):
    report = Report()
    with report.stopping():
        for check in checks:
            if report.ok:
                check(report)
    return report.ok


@pytest.mark.parametrize("name", sorted(formats.DOCUMENTS.keys() - {formats.SEAL}))
def test_no_value_of_a_json_file_can_change(sound, name):
    bundle, runs = sound

    def accepted(document):
        changed = replace(bundle, documents=bundle.documents | {name: document})
        return passes(
            lambda report: report.at(name).fits(name, document, formats.DOCUMENTS[name]),
            lambda report: check_citations(changed, report),
            lambda report: check_candidate(changed, report),
            lambda report: check_claims(changed, runs, report),
        )

    assert accepted(bundle.documents[name])
    assert [path for path, changed in changes(bundle.documents[name]) if accepted(changed)] == []


@pytest.mark.parametrize("name", LINE_FILES)
def test_no_value_of_a_line_can_change(sound, name):
    bundle, runs = sound
    golden = next(iter(runs))
    lines = {file: list(map(json.loads, bundle.files[file].splitlines())) for file in LINE_FILES}
    owners = {file: [line.get("seal", line)["lifecycle"] for line in lines[file]] for file in lines}

    def accepted(changed, index):
        if name == formats.TRANSCRIPTS:
            raw = bundle.files[name].splitlines(keepends=True)
            if changed is not lines[name]:
                raw[index] = json.dumps(changed[index]).encode() + b"\n"
            files = bundle.files | {name: b"".join(raw)}
            return passes(lambda report: check_citations(replace(bundle, files=files), report))
        owner, now = owners[name][index], lines | {name: changed}

        def of_the_run(file):
            own = (line for line, id_ in zip(now[file], owners[file], strict=True) if id_ == owner)
            return "\n".join(map(json.dumps, own)).encode()

        events = of_the_run(formats.GOLDEN_EVENTS if owner == golden else formats.BRANCH_EVENTS)
        files = dict(zip(LINE_FILES, (events, b"", of_the_run(formats.BLOBS)), strict=False))

        def check(report):
            (run,) = load_runs(replace(bundle, files=files), report).values()
            with closing(Scratch()) as scratch:
                check_lifecycle(run.stored(bundle.path), scratch, report)

        return passes(check)

    assert accepted(lines[name], 0)
    assert [path for path, changed in changes(lines[name]) if accepted(changed, path[0])] == []


@pytest.mark.parametrize("name", [formats.SEAL, formats.VERIFICATION])
def test_no_value_outside_the_seal_can_change(bundle, installed, name):
    original = json.loads((bundle / name).read_bytes())
    for path, changed in list(changes(original))[:: 1 if EVERYTHING else 8]:
        (bundle / name).write_text(json.dumps(changed))
        assert told(verify(bundle, installed), name), path


def test_verify_itself_names_a_changed_file_of_any_kind(bundle, installed):
    for name in json.loads((bundle / formats.SEAL).read_bytes())["files"]:
        file = bundle / name
        original = file.read_bytes()
        file.write_bytes(original.replace(b"1", b"2", 1))
        assert told(verify(bundle, installed), name)
        file.write_bytes(original)


@pytest.mark.parametrize("name", ["archives/*", "*.whl", formats.RESULTS])
def test_no_byte_of_another_file_can_change(bundle, installed, name):
    file = next(bundle.glob(name))
    file.write_bytes(file.read_bytes().replace(b"1", b"2", 1))
    reseal(bundle)
    assert not verify(bundle, installed).ok


@pytest.mark.parametrize("name", [formats.TESTS, formats.TRANSCRIPTS, formats.TRANSPORT])
def test_verify_itself_runs_each_part(bundle, installed, name):
    with edited(bundle / name) as value:
        key = list(leaves(value))[-1][0]
        value[key] = replaced(value[key], list(leaves(value[key]))[-1], nudge)
    reseal(bundle)
    assert told(verify(bundle, installed), name)
