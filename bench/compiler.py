"""How fast the compiler is, in CPU time. Run it with `python -m bench.compiler`."""

import json
import time
import tracemalloc
from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path
from statistics import median

from compiler.checkin import read_checkin
from compiler.fields import FIELD_NAMES
from compiler.reconcile import Context, check_answer, reconcile
from compiler.text import MAX_READ_LENGTH, MAX_TEXT_LENGTH
from compiler.wording import choices, example

GOLDEN = json.loads(
    (Path(__file__).parents[1] / "tests/compiler/cases/golden.json").read_text("utf-8")
)["answers"]
PLAIN = {
    field: next(iter(choices(field, "ko")), "") or example(field, "ko") for field in FIELD_NAMES
}
EARLIER = {field: {f: PLAIN[f] for f in FIELD_NAMES[:at]} for at, field in enumerate(FIELD_NAMES)}
CONTEXT = Context("ko", date(2026, 8, 18), date(2026, 8, 24))
CHECKIN = "80.2kg 2200kcal 탄220 단150 지80 물 2L 수면 7시간 근력 60분"
# Each is repeated up to the limit, to load one reader or another as heavily as possible.
FILLERS = [
    *("1", "1 ", "1.", "1/", "1,2 ", "70kg ", "175 아니 ", "1월 1일 ", "3개월 ", "물 1 ", "백"),
    *(
        "새우",
        "새우, ",
        "우유는 괜찮고 ",
        "게",
        "없",
        "없어요 ",
        "안 ",
        "남 ",
        "보통 ",
        "뷁",
        "뷁 ",
    ),
    *("a", "a ", "no ", "not ", "egg ", "one ", "vitamin d, ", "gym 1h ", "뭐 ", "?", " ", "\n가"),
    *("새우랑", "보통 가 ", "걷기 설사 ", "🦐🦀", "high a ", "1kg 남편은 "),
    *("가" * 40 + "뷁 ", "치킨 900kcal ", "아침 1개 1kcal "),
    *("비타민 ", "당뇨 ", "엄마 ", "운동 ", "ㅋ", "🦐", "\ufdfa"),
]


def milliseconds(work: Callable[[], object], repeats: int) -> float:
    """The best of three runs."""
    runs = []
    for _ in range(3):
        started = time.process_time()
        for _ in range(repeats):
            work()
        runs.append(time.process_time() - started)
    return min(runs) / repeats * 1000


def read(field: str, text: str) -> object:
    if field == "checkin":
        return read_checkin(text, language="ko", today=CONTEXT.reference_date)
    return check_answer(field, {**EARLIER[field], field: text}, CONTEXT)


def main() -> None:
    tracemalloc.start()
    reconcile(GOLDEN, CONTEXT), read("checkin", CHECKIN)
    print(f"vocabulary in memory    {tracemalloc.get_traced_memory()[0] / 1e6:6.1f} MB")
    tracemalloc.stop()
    whole = milliseconds(lambda: reconcile(GOLDEN, CONTEXT).digest, 50)
    print(f"whole profile           {whole:6.2f} ms")
    for name, answers in (("plain answer", PLAIN), ("golden sentence", GOLDEN)):
        each = [milliseconds(partial(read, field, text), 200) for field, text in answers.items()]
        print(f"{name:<24}{median(each):6.3f} ms median, {max(each):.3f} ms slowest")
    print(f"one check-in            {milliseconds(partial(read, 'checkin', CHECKIN), 50):6.2f} ms")
    for length in (MAX_READ_LENGTH, MAX_TEXT_LENGTH):
        taken, field, filler = max(
            (milliseconds(partial(read, field, (filler * length)[:length]), 1), field, filler)
            for field in (*FIELD_NAMES, "checkin")
            for filler in FILLERS
        )
        print(f"worst of {length:,} letters  {taken:6.1f} ms  {field} {filler!r}")


if __name__ == "__main__":
    main()
