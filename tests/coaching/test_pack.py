import json
import re
from decimal import Decimal
from importlib.resources import files

import pytest

from coaching.formula import Formula
from coaching.pack import CannotCompute, Worksheet, describe_trace, figure, load_pack, threshold
from compiler.catalogue import LANGUAGES

PACKS = {
    file.name: json.loads(file.read_bytes()) for file in (files("coaching") / "packs").iterdir()
}


def test_a_published_pack_never_changes():
    """Stored traces name these digests. To change a rule, add a pack."""
    assert {pack["pack_id"]: load_pack(pack["pack_id"]).digest for pack in PACKS.values()} == {
        "kkini-1": "c6e8f2161d45e72c0e5b96ad28aa3fd10c2098624a5c42356728b7b308cee4ab",
    }


def test_every_rule_has_a_source():
    for name, pack in PACKS.items():
        assert name == f"{pack['pack_id']}.json"
        assert {rule["source"] for rule in pack["rules"].values()} == set(pack["sources"])


@pytest.mark.parametrize(
    ("rule", "inputs", "result"),
    [
        ("difference", {"value": 2200, "target": 2710}, "-510"),
        ("difference", {"value": "0.5", "target": 1}, "-1"),
        ("difference", {"value": "0.9", "target": 1}, "0"),
        ("percent_of_target", {"value": 1, "target": 8}, "13"),
        ("mean", {"values": [2000, 2101]}, "2051"),
        ("mean_tenths", {"values": ["79.9", 80.2]}, "80.1"),
        ("sum", {"values": [Decimal("0.1")] * 5}, "1"),
        ("portion", {"per_100g": "143", "grams": 210}, "300.3"),
        ("portion", {"per_100g": 100, "grams": 200}, "200"),
    ],
)
def test_arithmetic_is_exact_and_halves_go_away_from_zero(rule, inputs, result):
    found = figure(rule, **inputs)
    assert found.value == Decimal(result)
    assert found.trace["steps"][-1]["result"] == result


@pytest.mark.parametrize(
    ("rule", "inputs", "reason"),
    [
        ("made_up", {}, "no_rule"),
        ("difference", {"value": 1}, "bad_input"),
        ("difference", {"value": "many", "target": 1}, "bad_input"),
        ("percent_of_target", {"value": 1, "target": 0}, "bad_input"),
        ("mean", {"values": []}, "bad_input"),
        ("calorie_floor", {"sex_basis": "other"}, "bad_input"),
    ],
)
def test_what_no_rule_covers_is_refused(rule, inputs, reason):
    with pytest.raises(CannotCompute) as refusal:
        figure(rule, **inputs)
    assert refusal.value.reason == reason
    assert refusal.value.describe("ko") != refusal.value.describe("en")


def test_a_formula_is_only_arithmetic():
    with pytest.raises(ValueError, match="not part of the formula language"):
        Formula("value.real", {}).evaluate({"value": "1"})


def test_a_trace_holds_only_the_steps_that_its_figure_rests_on():
    sheet = Worksheet(values=[1800, 2000], target=2000, sex_basis="male")
    sheet.apply("calorie_floor")
    sheet.apply("mean")
    assert sheet.apply("percent_of_target", value="mean") == 95
    assert sheet.trace("percent")["steps"] == [
        {"rule": "kkini-1:mean", "inputs": {"values": ["1800", "2000"]}, "result": "1900"},
        {
            "rule": "kkini-1:percent_of_target",
            "inputs": {"target": "2000", "value": "1900"},
            "result": "95",
        },
    ]


def test_a_threshold_is_a_rule_without_inputs():
    assert threshold("very_low_intake_kcal") == 800


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_rule_can_be_told_to_a_coach_without_ids(language):
    for rule_id, rule in load_pack().rules.items():
        for word in rule.formula.table or [""]:
            samples = {"values": [1, 2], "sex_basis": word, "activity": word}
            inputs = {name: samples.get(name, 70) for name in rule.formula.inputs}
            (line,) = describe_trace(figure(rule_id, **inputs).trace, language)
            assert line.endswith(")")
            assert not re.search("_|kkini-1", line)
