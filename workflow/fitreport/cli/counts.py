"""Print every measure of a 2x2 table, with intervals."""

import argparse
import json
from math import isfinite

from fitreport.errors import InputError

CELLS = {"tp": "true positives", "fp": "false positives", "fn": "false negatives", "tn": "true negatives"}
LARGEST_COUNT = 2**53


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name, meaning in CELLS.items():
        parser.add_argument(f"--{name}", type=int, required=True, metavar="N", help=meaning)
    parser.add_argument("--beta", type=float, default=1.0, help="for F-beta; default: 1")
    parser.add_argument("--level", type=float, default=0.95, help="of the intervals; default: 0.95")
    parser.add_argument("--json", action="store_true", help="print {measure: {estimate, lower, upper}}")


def main(args: argparse.Namespace) -> int:
    cells = [getattr(args, name) for name in CELLS]
    if min(cells) < 0 or not 0 < sum(cells) <= LARGEST_COUNT:
        raise InputError("Give counts from 0 up for --tp, --fp, --fn and --tn, not all of them 0.")
    if not 0 < args.beta <= 1000 or not 0.5 <= args.level < 1:
        raise InputError("Give a --beta above 0 and up to 1000, and a --level from 0.5 to below 1.")
    from fitreport.evaluation.counts import count_estimates
    from fitreport.stats.measures import MEASURES

    rows = count_estimates(args.tp, args.fp, args.fn, args.tn, args.beta, args.level)
    if args.json:
        keys = ("estimate", "lower", "upper")
        table = {
            row.measure: {key: value if isfinite(value := getattr(row, key)) else None for key in keys} for row in rows
        }
        print(json.dumps(table, indent=2))
        return 0
    print(f"{'':32}{'estimate':>12}  {args.level * 100:g}% interval")
    for row in rows:
        measure = MEASURES[row.measure]
        form = ",.0f" if measure.unit == "count" else ",.4f"
        estimate = format(row.estimate, form) if isfinite(row.estimate) else ""
        interval = f"{row.lower:{form}} to {row.upper:{form}}" if isfinite(row.lower) else ""
        print(f"{measure.label:32}{estimate:>12}  {interval:22}{row.note}".rstrip())
    print("\nIntervals: Wilson for rates and counts, and the Jeffreys posterior of the four cells for the rest.")
    return 0
