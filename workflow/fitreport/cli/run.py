"""Write the report for a config, or for a data file and a formula or score column."""

from __future__ import annotations

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fitreport import words
from fitreport.cli.arguments import path_argument
from fitreport.errors import InputError

if TYPE_CHECKING:
    from fitreport.runner.analysis import Analysis

IN_PLACE_OF_A_CONFIG = ("formula", "outcome", "score", "positive", "classes", "ordered")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Whatever follows -- goes to Snakemake."
    parser.add_argument("source", type=path_argument, metavar="CONFIG|DATA", help="a .yaml config, or a data file")
    parser.add_argument("--out", type=path_argument, default=Path("results"), metavar="DIR", help="default: results")
    parser.add_argument(
        "--data", type=path_argument, metavar="FILE", help="use this file in place of the config's data.path"
    )
    parser.add_argument("--threshold", help="a number, or a rule such as youden, for every model")
    parser.add_argument(
        "--replicates", metavar="N", help="default: the config's, or else 2000, or 200 for slow recipes"
    )
    parser.add_argument("--cores", type=_at_least_one, metavar="N", help="default: all")
    parser.add_argument("--shards", type=_at_least_one, metavar="N", help="split the bootstrap into this many jobs")
    parser.add_argument("--slurm", action="store_true", help="submit the jobs to Slurm")
    parser.add_argument("--as-of", metavar="YYYY-MM-DD", help="the batch's date")
    parser.add_argument("--json", action="store_true", help="print summary.json to standard output")
    volume = parser.add_mutually_exclusive_group()
    volume.add_argument("--quiet", action="store_true", help="print only a line for each failure")
    volume.add_argument("--verbose", action="store_true", help="show Snakemake's own output")
    direct = parser.add_argument_group("with a data file in place of a config")
    direct.add_argument("--formula", help="such as 'y ~ a + b'")
    direct.add_argument("--outcome", metavar="COLUMN")
    direct.add_argument("--score", metavar="COLUMN", help="existing scores or probabilities")
    direct.add_argument(
        "--positive", action="append", metavar="VALUE", help="the outcome that is the event; may repeat"
    )
    direct.add_argument("--classes", nargs="+", metavar="VALUE", help="in place of --positive, three or more classes")
    direct.add_argument("--ordered", action="store_true", default=None, help="they are grades, from best to worst")


def main(args: argparse.Namespace) -> int:
    from fitreport import artifacts
    from fitreport.cli.failures import failure_lines
    from fitreport.runner import cluster, saved_config
    from fitreport.runner.analysis import Analysis
    from fitreport.runner.launch import Options, launch
    from fitreport.stored.summary import RunSummary

    given = [name for name in IN_PLACE_OF_A_CONFIG if getattr(args, name) is not None]
    is_config = args.source.suffix.lower() in (".yaml", ".yml", ".json")
    if is_config and given:
        raise InputError(f"--{given[0]} goes with a data file. With a config, set it in {args.source}.")
    analysis = Analysis.load(args.source if is_config else _config_from(args), args.data, args.as_of)
    if is_config:
        analysis = _overridden(analysis, args)
    # Snakemake's output is the point of most of its options, such as --dry-run.
    verbose = args.verbose or bool(args.snakemake_args and not args.quiet)
    passed_on = [*(cluster.slurm_arguments() if args.slurm else ()), *args.snakemake_args]
    outcome = launch(
        analysis,
        args.out,
        Options(cores=args.cores, shards=args.shards, quiet=args.quiet, verbose=verbose, snakemake_args=passed_on),
    )
    if not outcome.summary:
        return 0
    lines = [] if outcome.stages else ["Nothing has changed: the report is up to date."]
    lines += ["", *outcome.headline, ""]
    if not is_config:
        lines.append(f"Config: {saved_config.save(analysis.config, args.out)}")
    lines.append(f"Digest: {outcome.digest}")
    lines.append(f"Report: {words.listed(str(args.out / name) for name in analysis.config.report.documents)}")
    summary = artifacts.from_json(outcome.summary, RunSummary)
    failures = failure_lines(summary, analysis.config.when_inconclusive == "fail")
    for line in failures if args.quiet else lines:
        print(line, file=sys.stderr)
    if args.json:
        sys.stdout.write(outcome.summary)
    return 3 if failures else 0


def _config_from(args: argparse.Namespace) -> dict[str, Any]:
    models = {
        name: {key: value} for name, key in (("model", "formula"), ("score", "score")) if (value := getattr(args, key))
    }
    if not models:
        raise InputError(
            f"Say what to judge in {args.source}: --formula 'y ~ a + b', or --outcome y --score p. "
            f"`fitreport init {args.source}` proposes a config."
        )
    outcome = {
        "outcome": args.outcome,
        "positive": args.positive,
        "classes": args.classes,
        "ordered": bool(args.ordered),
    }
    return {
        "data": {"path": str(args.source.absolute()), **outcome},
        "models": models,
        "threshold": args.threshold,
        "bootstrap": {} if args.replicates is None else {"replicates": args.replicates},
    }


def _overridden(analysis: Analysis, args: argparse.Namespace) -> Analysis:
    from fitreport.config.loading import check_config

    if args.replicates is None and args.threshold is None:
        return analysis
    written = analysis.config.as_written()
    if args.replicates is not None:
        written["bootstrap"]["replicates"] = args.replicates
    if args.threshold is not None:
        written["threshold"] = args.threshold
        for model in written["models"].values():
            # The general threshold does not reach these.
            if "threshold" in model or "frozen" in model:
                model["threshold"] = args.threshold
    return replace(analysis, config=check_config(written, f"With its flags, {args.source}"))


def _at_least_one(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"give a whole number from 1 up, not '{text}'")
    return int(text)
