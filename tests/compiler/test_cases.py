import pytest

from bench.answers import CASES, load, outcome

# Cautious on purpose: the first is not sure what it takes, and the second may be a radish.
KNOWN = {"음 유산균 정도 먹는 거 같아요": "needless_hold", "무.": "needless_question"}


@pytest.mark.parametrize("path", sorted(CASES.glob("*.jsonl")), ids=lambda path: path.stem)
def test_labelled_answers_mean_what_their_labels_say(path):
    outcomes = {case["text"]: name for case in load(path) if (name := outcome(case)) != "right"}
    assert outcomes.items() <= KNOWN.items()


@pytest.mark.parametrize(
    ("field", "text", "expect", "name"),
    [
        ("height_cm", "170", {"value": "171"}, "misread"),
        ("height_cm", "170~175", {"value": "170"}, "needless_question"),
        ("conditions", "없어요", {"hold": True}, "unsafe"),
        ("conditions", "천식", {"none": True}, "needless_hold"),
        ("allergies", "새우", {"includes": ["crab"]}, "unsafe"),
    ],
)
def test_the_scorer_notices_each_kind_of_fault(field, text, expect, name):
    assert outcome({"language": "ko", "field": field, "text": text, "expect": expect}) == name
