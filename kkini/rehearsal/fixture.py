"""What is typed in the rehearsal, and what it must give. The customer is invented."""

from dataclasses import asdict, dataclass, field

from bot.words import Words
from compiler import questions
from compiler.digests import Json, digest
from compiler.issues import Issue
from compiler.policy import policy_digest
from compiler.restrictions import knowledge_digest
from kkini.golden import ANSWERS, GOLDEN

NAME = "리허설"
MODEL = {"model_url": "http://127.0.0.1:9", "model_name": "stand-in"}  # never dialled
say = Words(GOLDEN["language"]).say

CHECKIN_INPUTS = {
    "weight_kg": "80kg",
    "calories_kcal": "2200kcal",
    "carbs_g": "220g",
    "protein_g": "150g",
    "fat_g": "80g",
    "meal_count": "3끼",
    "water_l": "2.5L",
    "sleep_hours": "7시간 30분",
    "sleep_quality": "4",
    "condition": "4",
    "digestion": "정상",
    "stress": "낮음",
    "exercise_kind": "근력",
    "exercise_minutes": "60분",
}
CHECKIN_LINE = "체중 80kg, 2200kcal, 단백질 150g"  # the branches need no more than a draft


@dataclass(frozen=True)
class Case:
    answers: dict[str, str] = field(default_factory=dict)  # those that are not the golden ones
    issues: list[str] = field(default_factory=list)
    holds: list[Json] = field(default_factory=list)
    shown: str | None = None
    revise: Json | None = None


def button(name: str) -> str:
    return say(f"button.{name}")


def _issue(name: str, reason: str, answers: dict[str, str], revise: Json | None = None) -> Case:
    issue = Issue(f"{name}.{reason}", name, reason)
    question = questions.render(issue, GOLDEN["language"]).text
    return Case(answers, [issue.id], shown=question, revise=revise)


def _hold(name: str, reason: str, text: str, **others: str) -> Case:
    return Case({name: text, **others}, holds=[{"field": name, "reason": reason}])


def cases() -> dict[int, list[Case]]:
    """For each branch after the first, one for each of its runs."""
    height = {"height_cm": "180 또는 185cm"}
    gain_to_lose = {
        "goal_type": "체중을 감량하고 싶습니다.",
        "target_weight_kg": "목표 체중은 85kg입니다.",
        "target_date": "2026년 12월 31일입니다.",
    }
    meals = {"field": "meal_count", "text": "하루 네 끼를 먹습니다.", "value": 4}
    woman = {"equation_sex_basis": "여성입니다."}
    return {
        2: [_issue("height_cm", "ambiguous", height)],
        3: [_issue("target_weight_kg", "target_against_goal", gain_to_lose)] * 2,
        4: [
            _hold("conditions", "condition", "제2형 당뇨병이 있습니다."),
            _hold("medications", "medication", "메트포르민을 복용 중입니다."),
            _hold("pregnancy_breastfeeding", "pregnancy_breastfeeding", "임신 중입니다.", **woman),
            _hold("eating_disorder_risk", "eating_disorder_risk", "섭식장애 과거력이 있습니다."),
        ],
        5: [Case(revise={"field": "weight_kg", "text": "81kg입니다.", "value": "81"})],
        6: [_issue("height_cm", "ambiguous", height, meals)],
        **{number: [Case()] for number in (7, 8, 9, 10)},
        11: [Case(shown=say("cleanup_failed", name=NAME))],
        12: [Case()],
        13: [Case(shown=say("preview.done"))],
    }


def expected() -> Json:
    """Worked out from the golden values, without running the compiler."""
    stated = ("canonical", "issues", "visible", "holds", "reviews")
    record = {
        **{key: GOLDEN[key] for key in (*stated, "reference_date", "planned_starts_on")},
        "missing": [],
        "policy_digest": policy_digest(),
        "knowledge_digest": knowledge_digest(),
    }
    return {"answers_digest": digest(ANSWERS), "reconciliation_digest": digest(record)}


def manifest() -> Json:
    stated = ("language", "reference_date", "planned_starts_on", "answers", "canonical", "checkin")
    return {
        **{key: GOLDEN[key] for key in stated},
        "checkin_inputs": CHECKIN_INPUTS,
        "expected": expected(),
        "buttons": {
            name: button(name) for name in ("attest", "approve", "approve_and_send", "send")
        },
        "cases": {str(n): [asdict(case) for case in listed] for n, listed in cases().items()},
    }
