"""Copy the reports and tables of a results folder, with no rows of data and nothing that points to a few of them."""

import argparse
import sys

from fitreport.cli.arguments import add_moved_files, moved_files, path_argument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=path_argument, metavar="DIR", help="a results folder")
    parser.add_argument("target", type=path_argument, metavar="NEW_DIR")
    add_moved_files(parser)


def main(args: argparse.Namespace) -> int:
    from fitreport import artifacts
    from fitreport.runner.export import export
    from fitreport.runner.signed_results import signatures_of

    for name, reason in export(args.source, args.target, moved_files(args)).items():
        print(f"Left out {name}, as {reason}.", file=sys.stderr)
    if signatures_of(args.source):
        print("Left out the signatures, as the export has a manifest of its own. Sign it too.", file=sys.stderr)
    print(f"Wrote {args.target}. Digest: {artifacts.sha256(args.target / 'manifest.json')}", file=sys.stderr)
    return 0
