"""Measures meal plans, the meal reader, search, and the recipes. docs/foods.md has the figures.

python -m bench.foods plans [--customers 1000] [--days 7]
python -m bench.foods meals FILE... [--show]
python -m bench.foods search TABLE...
python -m bench.foods recipes TABLE [--show]
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median, quantiles
from time import process_time

from coaching.files.table import read_table
from coaching.foods.imported import Entry, save
from coaching.foods.importing import read_list
from coaching.foods.names import key
from coaching.foods.pantry import Pantry
from coaching.foods.plan import servings
from coaching.foods.plans import NoPlan, make_plan, plan_run, shopping_list
from coaching.foods.table import built_in
from coaching.targets import compute_targets
from compiler.restrictions import conflicts
from tests.coaching.foods.customers import TODAY, breaches, seeded_customer
from tests.coaching.foods.scoring import SILENT, score

_LOADING = """
import sys, time, pathlib
from coaching.foods.meals import read_meal
from coaching.foods.pantry import Pantry
def megabytes(): return int(open("/proc/self/statm").read().split()[1]) * 4096 / 2**20
before, start = megabytes(), time.process_time()
pantry = Pantry.load(pathlib.Path(sys.argv[1]))
print(f"load: {time.process_time() - start:.2f} s, {megabytes() - before:.0f} MB")
"""


def plans(options: argparse.Namespace) -> None:
    counts: Counter[str] = Counter()
    seconds, lengths = [], []
    for seed in range(options.customers):
        profile = seeded_customer(seed)
        targets = compute_targets(profile, TODAY)
        start = process_time()
        try:
            plan = make_plan(profile, targets, days=options.days, seed=seed)
        except NoPlan as refusal:
            counts[f"no plan: {refusal}"] += 1
            continue
        finally:
            seconds.append(process_time() - start)
        counts["plans"] += 1
        counts["breaches"] += len(found := list(breaches(plan.to_json(), profile)))
        if found:
            print(seed, found)
        days = [[serving.nutrients for serving in servings(day)] for day in plan.days]
        counts["every day on target"] += all(
            abs(sum(n.calories_kcal for n in day) / targets.calories_kcal - 1) <= 0.05
            and abs(sum(n.protein_g for n in day) / targets.protein_g - 1) <= 0.1
            for day in days
        )
        counts["no day comes round again"] += len(plan.rotation) == options.days
        texts = [plan_run(plan, profile, targets, each, salt="").text for each in ("ko", "en")]
        counts["verified in both languages"] += all(texts)
        counts["shopping lists verified"] += not any(
            conflicts(shopping_list(plan, each), profile, dislikes=True) for each in ("ko", "en")
        )
        lengths += [len(text) for text in texts if text]
    for name, count in counts.most_common():
        print(f"{count:5}  {name}")
    print(f"CPU s: median {median(seconds):.2f}, 99% {quantiles(seconds, n=100)[-1]:.2f}, ", end="")
    print(f"longest {max(seconds):.2f}; longest text {max(lengths)}")


def meals(options: argparse.Namespace) -> None:
    pantry = Pantry()
    for path in options.files:
        results = list(score(path, pantry))
        counts = Counter(verdict for verdict, _, _ in results)
        foods = len(results) - counts["invented"] - counts["stray words"]
        silent = sum(counts[verdict] for verdict in SILENT)
        print(f"{path.name}: {foods} foods, right {counts['right'] / foods:.1%}, ", end="")
        print(f"silently wrong {silent / foods:.1%}", dict(counts.most_common()))
        for result in sorted(results) if options.show else ():
            if result[0] != "right":
                print("  ", *map(repr, result))


def search(options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "foods"
        for path in options.files:
            save(read_list(path.read_bytes(), path.stem).foods, folder)
        subprocess.run([sys.executable, "-c", _LOADING, folder], check=True)
        pantry = Pantry.load(folder)
    names = [name for food in built_in().values() for name in (food.ko[0], food.en[0])]
    times = []
    for query in (*names, *(name[:-1] + "흐" for name in names)):
        start = process_time()
        pantry.search(query)
        times.append(1000 * (process_time() - start))
    print(f"{len(times)} searches, CPU ms: median {median(times):.1f}, longest {max(times):.1f}")


def recipes(options: argparse.Namespace) -> None:
    """Against rows that were measured per 100 g and carry no brand."""
    header, *rows = read_table(options.files[0].read_bytes())
    measured = defaultdict(list)
    for row in (dict(zip(header.cells, row.cells, strict=True)) for row in rows):
        if row["영양성분함량기준량"] == "100g" and row["업체명"] == "해당없음":
            entry = Entry(row["식품명"], "", None, float(row["에너지(kcal)"]), None, None, None)
            for name in entry.spellings():
                measured[name].append(entry.calories_kcal)
    gaps = []
    for food in (food for food in built_in().values() if food.recipe):
        if name := next((name for name in food.ko if key(name) in measured), None):
            ours, theirs = food.per_100g.calories_kcal, median(measured[key(name)])
            gaps.append((abs(ours / theirs - 1), name, round(ours), round(theirs)))
    sizes = [gap[0] for gap in gaps]
    print(f"{len(gaps)} dishes: median gap {median(sizes):.1%}, ", end="")
    print(
        f"{sum(size <= 0.2 for size in sizes)} within 20%, {sum(s > 0.5 for s in sizes)} over 50%"
    )
    for gap, name, ours, theirs in sorted(gaps, reverse=True) if options.show else ():
        print(f"{gap:5.0%}  {name} {ours} / {theirs}")


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (plans, meals, search, recipes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--customers", type=int, default=1000)
    parser.add_argument("--days", type=int, default=7)
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    measures[options.measure](options)
