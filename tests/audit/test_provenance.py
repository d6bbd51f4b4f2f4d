"""`kkini provenance`: every figure comes out the same from the pack on the disk."""

import json
import shutil
from contextlib import contextmanager

import pytest
from typer.testing import CliRunner

from audit.bundle.candidate import INSTALLED
from audit.provenance import PACKS, complaints, provenance
from audit.traces.formulas import BadFormula, Formula, NoResult
from kkini.cli import app
from tests.audit.forgery import digest, edited, forged


def kkini(*arguments):
    return CliRunner().invoke(app, ["provenance", *map(str, arguments)], catch_exceptions=False)


@contextmanager
def forged_targets(folder, lifecycle):
    with (
        forged(folder, lifecycle, alone=True) as chain,
        chain.blob(chain.find("set_targets"), "targets") as it,
    ):
        yield it


@pytest.fixture
def packs(tmp_path):
    return shutil.copytree(INSTALLED / PACKS, tmp_path / "packs")


def test_a_real_practice_is_validated_with_the_same_bytes_each_time(folder, pristine, tmp_path):
    result = kkini(folder)
    assert result.exit_code == kkini(pristine[0], "--out", tmp_path / "new/report").exit_code == 0
    assert (tmp_path / "new/report").read_text() == result.stdout
    report = json.loads(result.stdout)
    total = report["total"]
    assert total["violated"] == 0
    assert min(total["validated"], total["refused"], total["erased"]) > 0
    assert total["validated"] == sum(case["status"] == "validated" for case in report["cases"])
    assert {"kkini-1:resting_energy", "kkini-1:difference"} <= set(total["rules_seen"])


def first_step(**changes):
    return lambda trace: trace["steps"][0].update(changes)


def inputs(**changes):
    return lambda trace: trace["steps"][0]["inputs"].update(changes)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (first_step(rule="kkini-1:made_up"), "a rule of kkini-1, found kkini-1:made_up"),
        (first_step(rule="resting_energy"), "expected kkini-1:<rule_id>"),
        (first_step(rule="other:resting_energy"), "expected kkini-1:<rule_id>"),
        (first_step(result="1751"), "expected 1750, found 1751"),
        (first_step(result="1750.0"), "expected 1750, found 1750.0"),
        (first_step(result=1750), "a decimal string"),
        (inputs(weight_kg="81"), "expected 1760, found 1750"),
        (inputs(weight_kg="8e1"), "not a decimal"),
        (inputs(sex_basis="x"), "not in the table"),
        (inputs(extra="1"), "inputs"),
        (lambda trace: trace.update(pack_id="kkini-0"), "a valid pack kkini-0"),
        (lambda trace: trace.update(pack_digest="0" * 64), "pack_digest"),
        (lambda trace: trace["steps"].reverse(), "a later step takes"),
        (lambda trace: trace["steps"].insert(0, trace["steps"][0]), "an earlier one again"),
        (lambda trace: trace["steps"].pop(), "its trace's result"),
        (lambda trace: trace["steps"].clear(), "at least one"),
        (lambda trace: trace.update(figure="other"), "traces of the figure expenditure_kcal"),
    ],
)
def test_a_false_trace_is_a_violation(folder, ids, spoil, words):
    with forged_targets(folder, ids.active) as targets:
        spoil(next(t for t in targets["traces"] if t["figure"] == "expenditure_kcal"))
    report = provenance(folder)
    assert (report["ok"], report["total"]["violated"]) == (False, 1)
    assert any(words in line for line in complaints(report)), complaints(report)


def test_a_made_up_rule_in_a_draft_exits_with_1(folder, ids):
    with forged(folder, ids.active) as chain, chain.run(chain.find("draft")) as stages:
        stages["evidence"]["traces"][0]["steps"][0]["rule"] = "kkini-1:made_up"
    result = kkini(folder)
    assert result.exit_code == 1
    assert "kkini-1:made_up" in result.stderr


async def test_no_validated_trace_is_a_failure(bot, joined):
    result = kkini(bot.settings.data_dir)
    assert result.exit_code == 1
    assert "validated traces: expected at least one" in result.stderr


def test_traces_under_an_earlier_pack_stay_checkable(folder, ids, packs):
    with edited(shutil.copy(packs / "kkini-1.json", packs / "kkini-2.json")) as newer:
        newer["pack_id"] = "kkini-2"
        newer["rules"]["calorie_floor"]["table"]["male"] = "1600"
    with forged_targets(folder, ids.active) as targets:
        trace = next(trace for trace in targets["traces"] if trace["figure"] == "floor_kcal")
        trace |= {"pack_id": "kkini-2", "pack_digest": digest(newer)}
        trace["steps"][0] |= {"rule": "kkini-2:calorie_floor", "result": "1600"}
        targets["floor_kcal"] = 1600
    result = kkini(folder, "--packs", packs)
    assert result.exit_code == 0
    assert {"kkini-1:calorie_floor", "kkini-2:calorie_floor"} <= set(
        json.loads(result.stdout)["total"]["rules_seen"]
    )


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"1.55"', '"1.56"', "pack_digest"),
        ('"pack_id": "kkini-1"', '"pack_id": "kkini-9"', "pack_id"),
        ("daily / meal_count", "open(daily)", "rule per_meal: expected a formula"),
        ('"round_to": "10"', '"round_to": "0"', "a positive decimal"),
        ('"source": "hall"', '"source": "nobody"', "a listed source"),
        ('"rules": {', '"rules": ', "expected JSON"),
        (None, None, "its packs: expected at least one"),
    ],
)
def test_a_changed_invalid_or_missing_pack_exits_with_1(folder, packs, old, new, words):
    file = packs / "kkini-1.json"
    if old:
        file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    else:
        shutil.rmtree(packs)
    result = kkini(folder, "--packs", packs)
    assert result.exit_code == 1
    assert words in result.stderr


@pytest.mark.parametrize(
    ("formula", "step", "given", "result"),
    [
        ("a", "1", {"a": "2.5"}, "3"),
        ("-a", "1", {"a": "2.5"}, "-3"),
        ("a", "0.1", {"a": "-0.04"}, "0"),
        ("a", "10", {"a": "2705"}, "2710"),
        ("1.005", "0.01", {}, "1.01"),  # as a binary float it would round down
        ("1 / 3 * 3 - a", "0.01", {"a": "1.05"}, "-0.05"),
        ("0 if a == 0 else 1 / a", "1", {"a": "0.0"}, "0"),
        ("sum(a) / len(a)", "0.1", {"a": ["1", "2"]}, "1.5"),
        ("max(abs(a), min(1, 2, 3)) + table[b]", "1", {"a": "-4", "b": "word"}, "9"),
    ],
)
def test_formulas_are_exact_and_round_a_half_away_from_zero(formula, step, given, result):
    parsed = Formula(formula, {"word": "5"}, step)
    assert (parsed.inputs, parsed.result(given)) == (set(given), result)


@pytest.mark.parametrize(
    "formula",
    [
        "a ** 2",
        "a.b",
        "1e3",
        "'1'",
        "True",
        "min(a)",
        "sum(a + b)",
        "a if a < 1 else 2",
        "table",
        "(",
    ],
)
def test_nothing_else_is_a_formula(formula):
    with pytest.raises(BadFormula):
        Formula(formula, {"word": "5"}, "1")


@pytest.mark.parametrize(("formula", "a"), [("1 / a", "0"), ("a", ["1"]), ("sum(a)", "1")])
def test_some_inputs_give_no_result(formula, a):
    with pytest.raises(NoResult):
        Formula(formula, {}, "1").result({"a": a})
