"""How often is a verdict wrong, and how often is one reached? Prints the table that docs/evidence.md leads with.

python benchmarks/verdict_rates.py [QUESTION ...] [--seed 0] [--times 1] [--save runs.csv]

Seed 0 is for the docs. Develop a rule on other seeds, so that the reported settings stay unseen.
"""

import argparse
import warnings
from contextlib import suppress
from importlib import import_module
from zlib import crc32

from fitreport.stages.entry import prepare_process

prepare_process()

import numpy as np  # noqa: E402 - the process is prepared before NumPy loads
import pandas as pd  # noqa: E402
from planted import OutOfReachError, World  # noqa: E402

import fitreport  # noqa: E402
from fitreport.errors import InputError  # noqa: E402

QUESTIONS = ("data", "ranking", "calibration", "fit", "value", "new_rows", "groups", "drift")
BY_KIND = ("value", "new_rows")
# The fault in margins, the size of the data, and the runs. Small data pass nothing and large data show every fault, so
# half of the runs at the margin are of the size in between.
PLAN = ((1, "any", 33), (1, "middling", 33), (0, "any", 44), (0, "1,000 events", 22), (2, "1,000 events", 22))
HEADER = "| Question | False approvals | False alarms | Passes, with no fault | Fails, at twice the margin |"


def plant_one(question, world, fault):
    return import_module(f"planted.{question}").plant(world, fault)


def run(question, fault, size, number, seed, plant=plant_one):
    random = np.random.default_rng([seed, crc32(f"{question} {fault} {size}".encode()), number])
    planted = None
    while planted is None:
        with suppress(OutOfReachError):
            planted = plant(question, world := World.draw(random, size), fault)
    try:
        table = fitreport.tables(planted.config, planted.rows)["verdicts"]
        verdict, reason = table[table.question == question].iloc[0][["verdict", "reason"]]
    except InputError as error:
        verdict, reason = "refused", str(error)
    setting = {"question": question, "fault": fault, "size": size, "number": number, "kind": planted.kind}
    drawn = {"rows": len(planted.rows), "rate": world.rate, "design": world.design}
    return setting | drawn | {"verdict": verdict, "reason": reason}


def line(name, runs):
    """A rate that misses its aim is bold."""

    def rate(chosen, verdict, least, most):
        if chosen.empty:
            return ""
        text = f"{(share := (hits := chosen.verdict == verdict).mean()):.1%} ({hits.sum()}/{len(hits)})"
        return text if least <= share <= most else f"**{text}**"

    large = runs[(runs["size"] == "1,000 events") & (runs.question != "data")]
    rates = (
        rate(runs[runs.fault == 1], "pass", 0, 0.05),
        rate(runs[runs.fault == 0], "fail", 0, 0.05),
        rate(large[large.fault == 0], "pass", 0.8, 1),
        rate(large[large.fault == 2], "fail", 0.9, 1),
    )
    return f"| {name} | {' | '.join(rates)} |"


def report(runs):
    judged = runs[runs.verdict != "refused"]
    parts = judged[judged.question.isin(BY_KIND)].groupby(["question", "kind"])
    return "\n".join([
        HEADER,
        "|---" + "|--:" * 4 + "|",
        *(line(f"`{question}`", own) for question, own in judged.groupby("question", sort=False)),
        "",
        HEADER.replace("Question", "Part"),
        "|---" + "|--:" * 4 + "|",
        *(line(f"`{question}`, {kind}", own) for (question, kind), own in parts),
        *(line(f"All questions, {design}", own) for design, own in judged.groupby("design")),
        "",
        f"Of {len(runs):,} data sets, {len(runs) - len(judged)} were refused and are not counted.",
    ])  # fmt: skip


def main(questions, plant, report):
    parser = argparse.ArgumentParser()
    parser.add_argument("questions", nargs="*", default=questions)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--times", type=float, default=1, help="multiplies the number of runs")
    parser.add_argument("--save", help="a CSV file for each run's setting, verdict and reason")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    found = pd.DataFrame(
        run(question, fault, size, number, arguments.seed, plant)
        for question in arguments.questions
        for fault, size, count in PLAN
        if (question, fault) != ("data", 2)
        for number in range(round(count * arguments.times))
    )
    if arguments.save:
        found.to_csv(arguments.save, index=False)
    print(report(found))


if __name__ == "__main__":
    main(QUESTIONS, plant_one, report)
