"""Write one page with a row for each model's history. Exits with 3 if any has failed or is overdue."""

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
    from fitreport.stored.history import in_order_written, read_records, report_of

    folders = list(dict.fromkeys(folder.resolve() for folder in args.histories))
    # Each is named from the folder that they all lie in, since many are called `history`.
    root, today = Path(os.path.commonpath([folder.parent for folder in folders])), clock.today()
    found: list[tuple[Standing, str]] = []
    for folder in folders:
        if not (records := read_records(folder)):
            raise InputError(f"{folder} holds no record of a run. Name the folder of a config's `history`.")
        for each in standings(folder.relative_to(root).as_posix(), in_order_written(folder, records), today):
            report = report_of(folder, each.record_to_read)
            found.append((each, os.path.relpath(report, args.out.resolve()) if report else ""))
    rows = portfolio.rows_of(sorted(found, key=lambda pair: pair[0].urgency))
    page = portfolio.page(rows, today)
    try:
        from fitreport.report.renderers.pdf import to_pdf
    except OSError:
        raise InputError(NO_PANGO) from None
    pdf = to_pdf(page, {}, datetime(*today.timetuple()[:3], tzinfo=UTC))
    files: dict[str, bytes | str] = {"html": page, "csv": portfolio.table(rows, today), "pdf": pdf}
    artifacts.write_together({args.out / f"portfolio.{suffix}": content for suffix, content in files.items()})
    print(*portfolio.lines(rows), f"Wrote {args.out / 'portfolio.html'}, .pdf and .csv.", sep="\n", file=sys.stderr)
    return 3 if any(row.standing.needs_action for row in rows) else 0
