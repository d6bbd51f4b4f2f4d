"""The invented customers: what each answers, and what they send on an ordinary day."""

import tomllib
from dataclasses import dataclass, field
from datetime import date, time
from importlib.resources import files
from random import Random

from bot.words import Words
from compiler.catalogue import Language
from fakes.telegram.chats import Message
from fakes.telegram.people import User
from fakes.telegram.server import FakeTelegram
from kkini.demo.samples import MEAL_PHOTO, SAMPLES

CAST = tomllib.loads((files(__package__) / "cast.toml").read_text("utf-8"))
FIRST_ID = 2_000_001
MORNING, LUNCH, EVENING = time(7, 30), time(12, 30), time(20, 30)
HOURS = {
    "totals": (EVENING,),
    "twice": (MORNING, EVENING),
    "meals": (MORNING, LUNCH, EVENING),
    "photos": (MORNING, EVENING),
}
# The share of evenings with each of these.
TYPOS, REMARKS, EXTRAS = 0.05, 0.04, 0.4


@dataclass(eq=False)
class Person:
    user: User
    sex: str
    language: Language
    timezone: str
    habit: str
    dice: Random
    kg: float = 0
    losing: bool = False
    targets: tuple[int, ...] = ()  # kcal, carbohydrate, protein and fat, once they have started
    away: set[date] = field(default_factory=set)
    checkins: list[tuple[date, Message]] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.user.name

    def say(self, key: str, **values: object) -> str:
        """The bot's words, as this person reads them."""
        return Words(self.language).say(key, **values)

    def answers(self) -> dict[str, str]:
        dice, lines = self.dice, CAST[self.language]
        cm = dice.randint(170, 184) if self.sex == "m" else dice.randint(157, 170)
        self.losing = dice.random() < 0.7
        self.kg = round((cm / 100) ** 2 * (dice.uniform(25, 29) if self.losing else 23))
        born = {"year": dice.randint(1975, 2000), "month": dice.randint(1, 12)}
        body = {"cm": cm, "kg": self.kg, "day": dice.randint(1, 28), **born}
        own = {name: dice.choice(ways).format(**body) for name, ways in lines["answers"].items()}
        words = lines["words"]
        return {
            **SAMPLES[self.language]["profile"],
            **own,
            "equation_sex_basis": words[self.sex],
            "goal_type": words["lose" if self.losing else "maintain"],
            "target_weight_kg": f"{self.kg - 6}kg" if self.losing else words["no_target"],
        }

    def figures(self) -> dict[str, object]:
        """Today's: near their targets, and never quite on them."""
        share = self.dice.gauss(1, 0.07)
        eaten = [round(target * share * self.dice.gauss(1, 0.03)) for target in self.targets]
        kg = f"{self.kg + self.dice.gauss(0, 0.2):.1f}"
        return {"kg": kg, **dict(zip(("kcal", "carbs", "protein", "fat"), eaten, strict=True))}

    def line(self, *kinds: str) -> str:
        figures = self.figures()
        ways = (self.dice.choice(CAST[self.language][kind]) for kind in kinds)
        return ", ".join(way.format(**figures) for way in ways)

    def check_in(self, day: date, text: str) -> Message:
        message = self.user.send(text)
        self.checkins.append((day, message))
        return message

    def log(self, day: date, hour: time) -> None:
        if day in self.away or not self.targets:
            return
        if hour == MORNING:
            self.check_in(day, self.line("weight", *["breakfasts"] * (self.habit == "meals")))
        elif self.habit == "meals":
            self.check_in(day, self.line("lunches" if hour == LUNCH else "dinners"))
        elif self.habit == "photos":
            self.checkins.append((day, self.user.send_photo(MEAL_PHOTO)))
        else:
            self.check_in(day, self._evening())
        if hour == EVENING and self.losing:
            self.kg -= 0.06

    def _evening(self) -> str:
        if self.dice.random() < TYPOS:
            return self.line("typos")
        kinds = ["weight", "intake"] if self.habit == "totals" else ["intake"]
        chances = {"extras": EXTRAS, "remarks": REMARKS}
        return self.line(*kinds, *(k for k, share in chances.items() if self.dice.random() < share))


def people(telegram: FakeTelegram, seed: int) -> list[Person]:
    return [
        Person(telegram.user(id, name, language), sex, language, zone, habit, Random(seed * id))
        for id, (name, sex, language, zone, habit) in enumerate(CAST["people"], FIRST_ID)
    ]
