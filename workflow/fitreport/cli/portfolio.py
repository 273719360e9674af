"""Write one page with a row for each model's history. Exits with 3 if any has failed."""

import argparse
import os
import sys
from datetime import UTC, datetime
from pathlib import Path

from fitreport.cli.arguments import path_argument
from fitreport.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("histories", type=path_argument, nargs="+", metavar="HISTORY", help="a config's `history`")
    parser.add_argument(
        "--out", type=path_argument, default=Path("portfolio"), metavar="DIR", help="default: portfolio"
    )


def main(args: argparse.Namespace) -> int:
    from fitreport import artifacts, clock
    from fitreport.monitoring.portfolio import Standing, standings
    from fitreport.report import portfolio
    from fitreport.runner.launch import NO_PANGO
    from fitreport.stored.history import read_history

    folders = list(dict.fromkeys(folder.resolve() for folder in args.histories))
    # Each is named from the folder that they all lie in, since many are called `history`.
    root, today = Path(os.path.commonpath([folder.parent for folder in folders])), clock.today()
    found: list[Standing] = []
    for folder in folders:
        if not (records := read_history(folder)):
            raise InputError(f"{folder} holds no record of a run. Name the folder of a config's `history`.")
        written = sorted(records, key=lambda name: (folder / name).stat().st_mtime_ns)
        found += standings(folder.relative_to(root).as_posix(), [records[name] for name in written])
    page = portfolio.page(found, today)
    try:
        from fitreport.report.renderers.pdf import to_pdf
    except OSError:
        raise InputError(NO_PANGO) from None
    pdf = to_pdf(page, {}, datetime(*today.timetuple()[:3], tzinfo=UTC))
    files: dict[str, bytes | str] = {"html": page, "csv": portfolio.table(found, today), "pdf": pdf}
    artifacts.write_together({args.out / f"portfolio.{suffix}": content for suffix, content in files.items()})
    print(f"{portfolio.headline(found)}\nWrote {args.out / 'portfolio.html'}, .pdf and .csv.", file=sys.stderr)
    return 3 if any(each.verdict == "fail" for each in found) else 0
