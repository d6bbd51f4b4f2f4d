"""Two invented weeks for each of three unlike customers, and the replies that they get."""

from dataclasses import replace

from coaching.days import Day
from coaching.drafts.writer import write
from tests.coaching.drafts.customers import LIFTER, NURSE, OFFICE_WORKER, request_for


def day(kg, kcal, protein, sleep, minutes=None, **more):
    values = {"weight_kg": kg, "calories_kcal": kcal, "protein_g": protein, "sleep_hours": sleep}
    if minutes is not None:
        values["exercise_minutes"] = minutes
    return {name: value for name, value in (values | more).items() if value is not None}


def lifting(*figures, **more):
    return day(*figures, exercise_kind="strength", **more)


OFFICE_DAYS = [
    day("68", 1480, 62, "6.5", 0, water_l="1.2"),
    day("67.8", 1390, 70, "7", 30, exercise_kind="cardio"),
    day("67.9", 1520, 58, "5", 0, stress="high", note="야근하느라 저녁이 늦었어요"),
    day("67.6", 2350, 85, "5.5", 0, note="회식이라 삼겹살에 소주 마셨어요ㅠㅠ"),
    day("68.5", 1100, 55, "7", 0, digestion="bloated"),
    day("67.9", 1850, 72, "9", 45, note="친구랑 한강 걸었어요"),
    day("67.8", 1790, 66, "8", 0),
    day("67.7", 1450, 101, "7", 0, note="닭가슴살 사뒀어요!"),
    day("67.5", 1420, 104, "6.5", 30, exercise_kind="cardio", note="야식 참았어요"),
    day("67.4", 1500, 98, "7", 0, water_l="2"),
    day("67.4", None, None, None),
    day("67.2", 1440, 68, "5.5", 0, note="저녁에 배가 너무 고픈데 뭘 먹으면 좋을까요?"),
    day("67.1", 1560, 100, "8", 50, exercise_kind="cardio", condition=5),
    day("67", 1470, 103, "7.5", 0, note="열심히 하는데 잘 안 되는 것 같아서 속상해요"),
]
LIFTER_DAYS = [
    lifting("72", 2650, 105, "7.5", 70),
    lifting("72.1", 2900, 132, "8", 60, note="New squat PR today!"),
    day("72", 2300, 96, "7", 0, meal_count=3, note="Busy at work, missed lunch"),
    lifting("72.3", 2880, 140, "7.5", 75, digestion="bloated"),
    lifting("72.2", 2950, 138, "6", 60),
    day("72.4", 3500, 120, "8.5", 0, note="Birthday party, lots of cake"),
    day("72.9", 2400, 100, "8", 0),
    lifting("72.5", 2920, 141, "7.5", 70),
    lifting("72.6", 2870, 136, "7.5", 65, water_l="3"),
    day("72.5", 2890, 135, "8", 0),
    lifting("72.7", 2350, 118, "5.5", 45, condition=2, note="Not hungry at all, felt flat"),
    lifting("72.7", 2940, 139, "8", 70),
    day("72.8", 3000, 142, "8", 0, note="Is creatine worth taking?"),
    day("72.9", 2910, 137, "7.5", 0),
]
PHOTO = Day(None, photos=1)
NURSE_DAYS = [
    replace(PHOTO, photos=2),
    replace(PHOTO, values={"note": "나이트 근무라 한 끼밖에 못 먹었어요"}),
    None,
    replace(PHOTO, values={"sleep_hours": "4.5", "stress": "high"}),
    {"note": "오늘은 사진을 깜빡했어요"},
    None,
    None,
    None,
    None,
    replace(PHOTO, photos=3),
    Day(None, {"calories_kcal": 1150, "protein_g": 48}, photos=1, estimated=True, partial=True),
    PHOTO,
    {"weight_kg": "55.4"},
    replace(PHOTO, values={"note": "쉬는 날이라 요리해 먹었어요", "exercise_minutes": 40}),
]
FORTNIGHTS = {
    "office worker": (OFFICE_DAYS, {"profile": OFFICE_WORKER}),
    "lifter": (LIFTER_DAYS, {"profile": LIFTER, "language": "en"}),
    "nurse": (NURSE_DAYS, {"profile": NURSE, "numbers": False}),
}


def replies(check_ins, **settings):
    """Each request and its run: a reply to every check-in, and a review every Sunday."""
    sent = []
    for at, check_in in enumerate(check_ins, 1):
        for kind in ["daily"] * (check_in is not None) + ["weekly"] * (at % 7 == 0):
            request = request_for(
                *check_ins[:at], kind=kind, recent_replies=tuple(sent[-7:]), **settings
            )
            run = write(request)
            sent += filter(None, [run.text])
            yield request, run
