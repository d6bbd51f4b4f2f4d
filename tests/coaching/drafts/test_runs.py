import copy
import hashlib
import json
from decimal import Decimal

import pytest
import rfc8785

from coaching.drafts import advisor
from coaching.drafts.explain import LONGEST, describe_attention, describe_reason, explain
from coaching.drafts.policy import POLICY
from coaching.drafts.runs import BrokenRun, Chain, Run
from coaching.drafts.writer import plan_run, write
from coaching.pack import load_pack
from compiler.catalogue import LANGUAGES
from tests.coaching.drafts.customers import FULL_DAY, OFFICE_WORKER, noting, request_for
from tests.coaching.drafts.models import THANKS, drafted, prompt_for

START = "input preflight evidence"
MODEL = f"{START} prompt raw_output parsed_claims verification"
BUILT_IN = f"{START} template verification"


def plan(text, **more):
    return plan_run(
        text, evidence={}, traces=[], profile=OFFICE_WORKER, language="ko", salt="s", **more
    )


KINDS = {  # how to make it, its shape, its stages
    "daily": (lambda: write(request_for()), "built_in", BUILT_IN),
    "weekly": (lambda: write(request_for(*[FULL_DAY] * 14, kind="weekly")), "built_in", BUILT_IN),
    "model": (lambda: drafted(request_for(), THANKS["ko"], "단백질 150g!"), "model", MODEL),
    "held": (lambda: write(request_for(held=True)), "refused", "input preflight"),
    "capped": (
        lambda: advisor.fail(prompt_for(request_for()), "daily_cap"),
        "failed",
        f"{START} prompt",
    ),
    "prose": (
        lambda: advisor.finish(prompt_for(request_for()), "Sure!"),
        "failed",
        f"{START} prompt raw_output",
    ),
    "unverified": (lambda: drafted(request_for(), THANKS["ko"], "900kcal"), "failed", MODEL),
    "plan": (lambda: plan("두부"), "built_in", BUILT_IN),
    "unsafe plan": (lambda: plan("새우"), "failed", BUILT_IN),
    "held plan": (lambda: plan("두부", held=True), "refused", "input preflight"),
}


@pytest.fixture(scope="module", params=KINDS)
def kind(request):
    return request.param


@pytest.fixture(scope="module")
def record(kind):
    return json.loads(json.dumps(KINDS[kind][0]().to_json()))


def test_a_record_is_the_chain_that_the_docs_describe(kind, record):
    _, shape, stages = KINDS[kind]
    assert record["shape"] == shape
    assert [stage["name"] for stage in record["stages"]] == [*stages.split(), "final_label"]
    previous = None
    for stage in record["stages"]:
        link = {"name": stage["name"], "payload": stage["payload"], "previous": previous}
        previous = hashlib.sha256(rfc8785.dumps(link)).hexdigest()
        assert stage == link | {"digest": previous}
    assert record["root"] == previous
    assert Run.from_json(record).to_json() == record


def test_a_changed_or_missing_stage_fails_verification(record):
    for at in range(len(record["stages"])):
        changed, cut = copy.deepcopy(record), copy.deepcopy(record)
        changed["stages"][at]["payload"]["added"] = True
        del cut["stages"][at]
        with pytest.raises(BrokenRun, match=f"stage {at + 1} "):
            explain(changed, "ko")
        with pytest.raises(BrokenRun):
            Run.from_json(cut)


@pytest.mark.parametrize("key", ["format", "shape", "text", "reason", "root"])
def test_the_summary_cannot_differ_from_the_stages(key):
    with pytest.raises(BrokenRun, match=key):
        Run.from_json(write(request_for()).to_json() | {key: "other"})


@pytest.mark.parametrize("junk", [{}, [], None, {"stages": []}, {"stages": [1]}, {"stages": "ab"}])
def test_what_is_no_record_is_called_that(junk):
    with pytest.raises(BrokenRun, match="not a run record"):
        Run.from_json(junk)


def test_three_stages_can_only_be_a_refusal():
    chain = Chain().then("input", {}).then("preflight", {})
    with pytest.raises(BrokenRun):
        chain.fail("timeout")
    with pytest.raises(BrokenRun):
        chain.offer("built_in", "text", ())
    with pytest.raises(BrokenRun):
        chain.then("evidence", {}).refuse("held")


def test_the_root_follows_from_the_request_and_its_salt():
    assert write(request_for()).root == write(request_for()).root
    assert write(request_for()).root != write(request_for(salt="another")).root


@pytest.mark.parametrize("name", ["daily", "weekly", "model"])
def test_every_figure_that_was_worked_out_has_a_trace_into_the_pack(name):
    evidence = KINDS[name][0]().payload("evidence")
    sources = ("target", "average", "total", "difference")
    worked = [fact for fact in evidence["facts"].values() if fact["source"] in sources]
    results = [trace["steps"][-1]["result"] for trace in evidence["traces"]]
    assert worked
    assert sorted(Decimal(fact["value"]) for fact in worked) == sorted(map(Decimal, results))
    rules = {step["rule"] for trace in evidence["traces"] for step in trace["steps"]}
    assert rules <= {f"{load_pack().id}:{rule}" for rule in load_pack().rules}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_shape_is_explained_in_one_message_without_codes(record, language):
    text = explain(record, language)
    assert 0 < len(text) < LONGEST + 100
    assert "_" not in text
    assert record["root"][:8] not in text
    assert not record["reason"] or describe_reason(record["reason"], language) in text


def test_the_explanation_gives_the_decision_and_the_source_of_each_figure():
    request = noting("Tell me everything?", language="en")
    run = drafted(request, THANKS["en"], "You ate 2,200 kcal of your 2,710 kcal target.")
    text = explain(run.to_json(), "en")
    assert "The reply may make up to 3 points." in text
    assert "Energy, 2,200 kcal: as the customer logged it" in text
    assert "Energy target, 2,710 kcal: set by the working below" in text
    assert "1,750" in text


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_reason_and_point_of_attention_has_words_of_its_own(language):
    reasons = [
        "daily_cap",
        "timeout",
        "rate_limited",
        "bad_reply",
        "empty",
        "cut_off",
        "unheard of",
    ]
    assert len({describe_reason(reason, language) for reason in reasons}) == len(reasons)
    points = [*POLICY["topics"]["attention"], *POLICY["topics"]["upset"], "note", "departs"]
    assert len({describe_attention(point, language) for point in points}) == len(points)
