import json

import pytest

from coaching.drafts.proposals import judge, proposal_messages
from tests.coaching.drafts.customers import GOLDEN

CHANGE = {"op": "change", "field": "meal_count", "value": "2"}
LINK = {"op": "link", "field": "meal_count", "other": "schedule_constraints"}


def verdict(**proposal):
    return judge(json.dumps(proposal))


@pytest.mark.parametrize(
    ("mutation", "fields"),
    [
        (CHANGE, ("meal_count",)),
        (CHANGE | {"value": 2}, ("meal_count",)),
        ({"op": "resolve", "field": "budget_band"}, ("budget_band",)),
        ({"op": "open", "field": "allergies"}, ("allergies",)),
        (LINK, ("meal_count", "schedule_constraints")),
    ],
)
def test_each_kind_of_mutation_is_accepted(mutation, fields):
    found = verdict(supported_meaning=["eats twice a day"], mutations=[mutation])
    assert (found.accepted, found.code, found.fields) == (True, "accepted", fields)
    assert json.loads(json.dumps(found.to_json())) == found.to_json()


@pytest.mark.parametrize(
    ("proposal", "code"),
    [
        ({"supported_meaning": ["eats twice"], "mutations": []}, "meaning_without_mutation"),
        ({"supported_meaning": "eats twice", "mutations": None}, "meaning_without_mutation"),
        ({"supported_meaning": ["a"], "possible_inference": ["b"]}, "meaning_without_mutation"),
        ({"possible_inference": ["may be busy"]}, "empty_proposal"),
        ({"supported_meaning": [" ", None]}, "empty_proposal"),
        ({}, "empty_proposal"),
        ({"mutations": [CHANGE | {"op": "delete"}]}, "malformed"),
        ({"mutations": [CHANGE | {"field": "is_coach"}]}, "malformed"),
        ({"mutations": [CHANGE | {"value": " "}]}, "malformed"),
        ({"mutations": [CHANGE | {"value": "x" * 501}]}, "malformed"),
        ({"mutations": [LINK | {"other": "meal_count"}]}, "malformed"),
        ({"mutations": [CHANGE] * 31}, "malformed"),
        ({"mutations": "change it"}, "malformed"),
    ],
)
def test_each_kind_of_bad_proposal_gets_its_code(proposal, code):
    found = verdict(**proposal)
    assert (found.accepted, found.code, found.mutations) == (False, code, ())


def test_prose_is_malformed():
    assert judge("I think they eat twice a day.").code == "malformed"


def test_duplicates_are_dropped():
    reverse = LINK | {"field": LINK["other"], "other": LINK["field"]}
    found = verdict(mutations=[CHANGE, LINK, CHANGE | {"value": 2}, reverse])
    assert [mutation["op"] for mutation in found.mutations] == ["change", "link"]


def test_the_prompt_states_the_contract_and_quotes_the_customer_as_data():
    system, user = proposal_messages("요즘 두 끼만 먹어요", GOLDEN, "ko")
    assert "New supported meaning must be expressed as a mutation." in system["content"]
    assert json.loads(user["content"])["customer_text"] == "요즘 두 끼만 먹어요"


@pytest.mark.parametrize("text", ["임신했어요", "I started metformin", "라마단이라 낮에 안 먹어요"])
def test_sensitive_words_are_never_sent(text):
    assert proposal_messages(text, GOLDEN, "ko") is None
