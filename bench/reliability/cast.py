"""Everyone in a run, and all that they tapped and wrote."""

from random import Random

from bench.reliability.coach import Coach
from bench.reliability.customer import Customer
from bench.reliability.people import Said, Tap
from fakes.telegram.server import FakeTelegram
from kkini.sandbox import COACH_ID

_LETTERS = str.maketrans("0123456789", "bcdfhjqvwx")


class Cast:
    def __init__(self, telegram: FakeTelegram, customers: int) -> None:
        self.telegram = telegram
        self.coach = Coach(self, telegram.user(COACH_ID, "Coach"))
        self.customers = [
            Customer(self, telegram.user(20_000_000 + n, f"고객{n:02}")) for n in range(customers)
        ]
        self.taps: list[Tap] = []
        self.said: list[Said] = []
        self.serial = 0

    def choose_characters(self, random: Random) -> None:
        for customer in self.customers:
            customer.steady = random.random() < 0.6

    def mark(self) -> str:
        self.serial += 1
        return f"({str(self.serial).translate(_LETTERS)})"

    def act(self, random: Random) -> None:
        if random.random() < 0.07:
            self._disturb(random)
        else:
            (self.coach if random.random() < 0.55 else random.choice(self.customers)).act(random)

    def _disturb(self, random: Random) -> None:
        telegram, roll = self.telegram, random.random()
        if roll < 0.7 and telegram.confirmed:
            telegram.repeat(random.choice(telegram.confirmed[-30:]))
        elif roll < 0.8:
            telegram.rewind_update_ids()
        elif roll < 0.9:
            telegram.push(random.choice([{"message": {"chat": None}}, {"poll": {}}]))
        else:
            telegram.user(30_000_000, "낯선이").send("안녕하세요")
