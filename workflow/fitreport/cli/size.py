"""Print the rows and events needed to validate a model, or with --parameters to develop one."""

import argparse
import json
from math import ceil, log1p

from fitreport.errors import InputError

WIDTHS = {"oe_width": "observed_expected", "slope_width": "calibration_slope", "auc_width": "auc"}
RANGES = {
    "prevalence": (1e-6, 1 - 1e-6), "auc": (0.501, 0.999), "parameters": (1, 1_000_000), "r_squared": (1e-9, 0.899),
    "horizon": (1e-6, 1e9), "mean_follow_up": (1e-6, 1e9), "censored": (0, 0.99),
} | dict.fromkeys(WIDTHS, (0.001, 2))  # fmt: skip

Criteria = dict[str, tuple[str, float]]
"""By name, each criterion's aim and the rows that it needs."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def add(group: argparse._ActionsContainer, name: str, letter: str, text: str, required: bool = False) -> None:
        kind = int if name == "parameters" else float
        group.add_argument(_flag(name), type=kind, metavar=letter, help=text, required=required)

    add(parser, "prevalence", "P", "the share of events, as 0.1; under follow-up, the risk by the horizon", True)
    add(parser, "auc", "A", "the AUC that is expected on new rows; with --horizon, Harrell's C")
    parser.add_argument("--json", action="store_true", help="print {study, rows, events, criteria}")
    validating, developing = parser.add_argument_group("to validate"), parser.add_argument_group("to develop")
    add(validating, "oe_width", "W", "of the 95%% interval of observed over expected; default: 0.2")
    add(validating, "slope_width", "W", "of that of the calibration slope; default: 0.2")
    add(validating, "auc_width", "W", "of that of the AUC; default: 0.1")
    add(validating, "censored", "S", "the share of rows whose follow-up ends before the horizon, if no event does")
    add(developing, "parameters", "K", "all candidate coefficients beside the intercept")
    add(developing, "r_squared", "R", "the Cox and Snell R² that is expected on new rows, in place of --auc")
    add(developing, "horizon", "T", "for a Cox model: the time by which the event is predicted")
    add(developing, "mean_follow_up", "T", "for a Cox model: the mean time to the event or to censoring")


def main(args: argparse.Namespace) -> int:
    _check(args)
    # A Cox model learns from the events after the horizon too.
    share = _rate(args) * args.mean_follow_up if args.mean_follow_up else args.prevalence
    criteria, assumed = _development(args, share) if args.parameters else _validation(args)
    needs = {
        name: {"rows": ceil(rows), "events": ceil(ceil(rows) * share - 1e-9)} for name, (_, rows) in criteria.items()
    }
    most = max(needs.values(), key=lambda each: each["rows"])
    if args.json:
        study = "development" if args.parameters else "validation"
        print(json.dumps({"study": study, **most, "criteria": needs}, indent=2))
        return 0
    task = "Developing" if args.parameters else "Validating"
    print(f"{task} this model needs at least {most['rows']:,} rows, with {most['events']:,} events.\n")
    print(f"{'':52}{'rows':>12}{'events':>12}")
    for name, (aim, _) in criteria.items():
        print(f"{aim:52}{needs[name]['rows']:>12,}{needs[name]['events']:>12,}")
    print(f"\nThese are the criteria of Riley and colleagues, for independent rows.\n{assumed}")
    return 0


def _validation(args: argparse.Namespace) -> tuple[Criteria, str]:
    from fitreport.stats.sample_size import Widths, validation_cases

    widths = Widths(**{measure: width for name, measure in WIDTHS.items() if (width := getattr(args, name))})
    labels = {"observed_expected": "Observed over expected", "calibration_slope": "Calibration slope", "auc": "AUC"}
    # No row's censoring weight exceeds 1 / followed, so no variance grows by more.
    followed = 1 - (args.censored or 0)
    criteria = {
        name: (f"{labels[name]}: a 95% interval {getattr(widths, name):g} wide", cases / followed)
        for name, cases in validation_cases(args.auc, args.prevalence, widths).items()
    }
    assumed = "They assume a calibrated model, whose log-odds are normal in either class."
    if args.censored:
        assumed += (
            f"\nTheir rows are divided by {followed:g}, which allows for censoring at its worst. "
            "The events include those that it hides."
        )
    return criteria, assumed


def _development(args: argparse.Namespace, share: float) -> tuple[Criteria, str]:
    from fitreport.stats import sample_size

    if args.mean_follow_up:
        if share > 1:
            raise InputError(
                "At that risk, --mean-follow-up is longer than the mean time to the event. "
                "Give it and --horizon in the same unit."
            )
        highest = sample_size.highest_r_squared_over_time(share)
        r_squared = args.r_squared or sample_size.r_squared_of_concordance(args.auc, share)
    else:
        highest = sample_size.highest_r_squared(share)
        r_squared = args.r_squared or sample_size.r_squared_of_auc(args.auc, share)
    # Beyond this, the shrinkage that keeps the optimism slight has no solution.
    if r_squared >= min(highest, 1 - sample_size.OPTIMISM * highest):
        raise InputError(
            f"With so many events, Cox and Snell's R² is under {highest:.3g}, and cannot be {r_squared:.3g}. "
            + ("If yours is Nagelkerke's, multiply it by that limit." if args.r_squared else "Give a lower --auc.")
        )
    if args.mean_follow_up:
        times = _rate(args), args.mean_follow_up, args.horizon
        rows = sample_size.minimum_cases_over_time(args.parameters, r_squared, *times)
    else:
        rows = sample_size.minimum_cases(args.parameters, r_squared, share)
    aims = {
        "shrinkage": "The slopes need shrinking by at most 10%",
        "optimism": "Nagelkerke's R² is overstated by at most 0.05",
        "overall_risk": "The overall risk is known to within 0.05",
    }
    assumed = f"They assume a Cox and Snell R² of {r_squared:.3g}, where the highest possible is {highest:.3g}."
    if args.mean_follow_up:
        assumed += f"\nThe hazard is taken as constant, at {_rate(args):.3g}. The events are those of all follow-up."
    return {name: (aim, each) for (name, aim), each in zip(aims.items(), rows, strict=True)}, assumed


def _check(args: argparse.Namespace) -> None:
    given = {name: value for name in RANGES if (value := getattr(args, name)) is not None}
    for name, value in given.items():
        low, high = RANGES[name]
        if not low <= value <= high:
            ends = (f"{end:,.9f}".rstrip("0").rstrip(".") for end in (low, high))
            raise InputError(f"{_flag(name)} is {value:g}. Give a number from {' to '.join(ends)}.")
    if args.parameters:
        if strays := [name for name in (*WIDTHS, "censored") if name in given]:
            raise InputError(f"{_flag(strays[0])} is for a validation, and --parameters for a development. Remove one.")
        if (args.auc is None) == (args.r_squared is None):
            raise InputError("Give one of --auc and --r-squared.")
        if len(given.keys() & {"horizon", "mean_follow_up"}) == 1:
            raise InputError("Give both --horizon and --mean-follow-up, in the same unit, or neither.")
    elif strays := [name for name in ("r_squared", "horizon", "mean_follow_up") if name in given]:
        raise InputError(
            f"{_flag(strays[0])} is for a development: add --parameters. A validation takes --auc, and under "
            "follow-up --censored."
        )
    elif args.auc is None:
        raise InputError("Give --auc, the AUC that the model is expected to have.")


def _rate(args: argparse.Namespace) -> float:
    return -log1p(-args.prevalence) / args.horizon


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
