"""Score rows with a frozen model. They need no outcome."""

import argparse
import os
import sys

from fitreport.cli.arguments import path_argument, with_flags
from fitreport.errors import InputError

READING = ("sheet", "encoding", "separator", "decimal", "missing", "not_missing")
SWITCHES = ("row_names", "multiline", "pad_short_rows")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=path_argument, metavar="MODEL.json", help="from a results folder's `models`")
    parser.add_argument("data", type=path_argument, metavar="DATA")
    parser.add_argument("--out", type=path_argument, required=True, metavar="FILE", help="a .csv or .parquet file")
    parser.add_argument(
        "--keep", action="extend", nargs="+", default=[], metavar="COLUMN", help="copy these, such as an identifier"
    )
    parser.add_argument("--reasons", type=int, default=0, metavar="N", help="name the columns that raised a score most")
    reading = parser.add_argument_group("how to read the file, as under a config's `data`")
    for key in READING:
        reading.add_argument(f"--{key.replace('_', '-')}", action="append" if key.endswith("missing") else "store")
    for key in SWITCHES:
        reading.add_argument(f"--{key.replace('_', '-')}", action=argparse.BooleanOptionalAction)


def main(args: argparse.Namespace) -> int:
    from fitreport.data.folders import would_read
    from fitreport.runner.predict import predicted, save

    if args.out.suffix.lower() not in (".csv", ".parquet", ".pq") or args.out.is_dir():
        raise InputError("Give the name of a .csv or .parquet file for --out.")
    if os.path.realpath(args.out) in map(os.path.realpath, (args.data, args.model)):
        raise InputError(f"--out would replace {args.out}, which is being read. Name another file.")
    if would_read(args.data, args.out):
        raise InputError(f"--out would put {args.out} among the parts of {args.data}. Name a file outside that folder.")
    reading = {key: value for key in (*READING, *SWITCHES) if (value := getattr(args, key)) not in (None, "")}
    tables = predicted(
        args.model, args.data, args.keep, args.reasons, reading, lambda text: print(f"Warning: {text}", file=sys.stderr)
    )
    try:
        rows, unscored = save(tables, args.out)
    except InputError as error:
        raise InputError(with_flags(str(error), READING, SWITCHES)) from None
    rest = f" {unscored:,} could not be scored: see `note`." if unscored else ""
    print(f"Wrote {rows:,} rows to {args.out}.{rest}", file=sys.stderr)
    return 0
