"""What the "fill in a sample" buttons type. All of it is invented."""

import json
import re
from importlib.resources import files

from compiler.catalogue import Language
from compiler.digests import Json
from fakes.telegram.people import User

SAMPLES: Json = json.loads((files("kkini.demo") / "samples.json").read_text("utf-8"))
SAMPLE_KG = 80
MEAL_PHOTO = (files("kkini.demo") / "static" / "meal.jpg").read_bytes()


def for_coach(status: Json, language: Language) -> str:
    return "/queue" if status["phase"] == "ACTIVE" else SAMPLES[language]["invite"]


def for_customer(status: Json, customer: User) -> str | None:
    samples = SAMPLES[status["language"]]
    if status["field"]:
        answers: dict[str, str] = samples["checkin" if status["checkin"] else "profile"]
        return answers.get(status["field"])
    if status["phase"] != "ACTIVE":
        return None
    days: list[str] = samples["days"]
    used = sum(
        message.text.endswith(day.partition(",")[2])
        for message in customer.messages
        for day in days
    )
    day = days[used % len(days)]
    # A practice customer has a weight of their own.
    weight = float(status.get("weight_kg", SAMPLE_KG))
    return re.sub(r"[\d.]+", f"{weight:g}", day, count=1) if abs(weight - SAMPLE_KG) > 1 else day
