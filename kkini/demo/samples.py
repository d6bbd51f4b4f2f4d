"""What the "fill in a sample" buttons type. All of it is invented."""

import json
from importlib.resources import files

from compiler.catalogue import Language
from compiler.digests import Json
from fakes.telegram.people import User

SAMPLES: Json = json.loads((files("kkini.demo") / "samples.json").read_text("utf-8"))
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
    used = sum(message.text in days for message in customer.messages)
    return days[used % len(days)]
