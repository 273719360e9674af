"""How often is a verdict wrong, and how often is one reached? Prints the table that docs/evidence.md leads with.

python benchmarks/verdict_rates.py [QUESTION ...] [--runs 100] [--match TEXT]
"""

import argparse
import warnings
from collections import Counter
from importlib import import_module
from pkgutil import iter_modules
from zlib import crc32

from fitreport.stages.entry import prepare_process

prepare_process()

import numpy as np  # noqa: E402 - the process is prepared before NumPy loads
import planted  # noqa: E402

import fitreport  # noqa: E402

VERDICTS = ("pass", "inconclusive", "fail", "not_examined")


def verdicts_of(question, setting, runs):
    found = Counter()
    for run in range(runs):
        config, rows = setting.draw(np.random.default_rng([crc32(setting.name.encode()), run]))
        table = fitreport.tables(config, rows)["verdicts"]
        found[table[table.question == question].verdict.iloc[0]] += 1
    return found


def rate(results, verdict, fault, only_large=False):
    chosen = [found for each, found in results if each.fault == fault and (each.has_1000_events or not only_large)]
    total = sum(chosen, Counter())
    return f"{total[verdict] / total.total():.1%} of {total.total():,}" if total else ""


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("questions", nargs="*", default=[each.name for each in iter_modules(planted.__path__)])
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--match", default="", help="only the settings whose names hold this")
    arguments, lines = parser.parse_args(), []
    warnings.simplefilter("ignore")
    print("| Question | Setting | Fault | " + " | ".join(VERDICTS) + " |\n" + "|---" * 7 + "|")
    for question in arguments.questions:
        results = []
        for setting in getattr(import_module(f"planted.{question}"), "SETTINGS", ()):
            if arguments.match in setting.name:
                results.append((setting, found := verdicts_of(question, setting, arguments.runs)))
                counts = " | ".join(str(found[each]) for each in VERDICTS)
                print(f"| {question} | {setting.name} | {setting.fault} | {counts} |", flush=True)
        rates = (
            rate(results, "pass", "margin"),
            rate(results, "fail", "none"),
            rate(results, "pass", "none", only_large=True),
            rate(results, "fail", "twice", only_large=True),
        )
        lines += [f"| `{question}` | {' | '.join(rates)} |"] if results else []
    print("\n| Question | False approvals | False alarms | Passes, with no fault | Fails, at twice the margin |")
    print("|---" * 5 + "|", *lines, sep="\n")
