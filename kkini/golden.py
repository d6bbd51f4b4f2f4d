"""The golden pass: an invented customer's 22 answers and one check-in, with what they must mean."""

import json
from datetime import datetime
from importlib.resources import files
from zoneinfo import ZoneInfo

from compiler.digests import Json

GOLDEN: Json = json.loads((files("kkini") / "golden.json").read_text("utf-8"))
ANSWERS: dict[str, str] = GOLDEN["answers"]
NOON = datetime.fromisoformat(f"{GOLDEN['reference_date']}T12:00")
START = NOON.replace(tzinfo=ZoneInfo("Asia/Seoul")).timestamp()
