"""How often is a verdict on several classes wrong, and how often is one reached? As verdict_rates.py.

python benchmarks/class_verdict_rates.py [QUESTION ...] [--seed 0] [--times 1] [--save runs.csv]
"""

from verdict_rates import HEADER, line, main

QUESTIONS = ("calibration", "ranking", "value")


def plant(question, world, fault):
    from planted import classes  # Late: the process is prepared before NumPy loads.

    return getattr(classes, question)(world, fault)


def report(runs):
    judged = runs[runs.verdict != "refused"]
    parts = (line(f"`{question}`, {kind}", own) for (question, kind), own in judged.groupby(["question", "kind"]))
    refused = f"Of {len(runs):,} data sets, {len(runs) - len(judged)} were refused and are not counted."
    return "\n".join([HEADER, "|---" + "|--:" * 4 + "|", *parts, "", refused])


if __name__ == "__main__":
    main(QUESTIONS, plant, report)
