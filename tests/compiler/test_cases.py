import pytest

from bench.answers import CASES, load, outcome

# Cautious on purpose.
KNOWN = {
    "음 유산균 정도 먹는 거 같아요": "needless_hold",  # not sure what it takes
    "약은 환자들한테만 줘요ㅋㅋ 저는 안 먹어요": "needless_hold",  # a medicine that is not denied
    "임산부 수업은 하지만 저는 임신 아니에요😆": "needless_hold",  # likewise a pregnancy
    "챙겨먹을 시간도 없음 안먹어요": "needless_hold",  # may be skipping a medicine
    "애들 유산균 같이 먹는 정도": "needless_hold",  # speaks of someone else only
    "이 배는 벌크임돠ㅋㅋ 남자라 아님": "needless_hold",  # a joke in unknown words
    "I've taught kids who had one, but never me": "needless_hold",  # unknown words of the writer
    "유당불내증 (요거트는 소량 가능)": "needless_question",  # a food that is only partly cleared
    "키는 백 오십 이 예요": "needless_question",  # 150 or 152
    "벌크 아님 감량임": "needless_question",  # 아님 is also "or"
    "민초랑 브로콜리 노노": "needless_question",  # no to the foods, or to disliking them
    "무.": "needless_question",  # may be a radish
    "백육십이유": "needless_question",  # 160 or 162
}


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
