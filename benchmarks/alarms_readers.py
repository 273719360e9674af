"""How often the readers misjudge the layout of a clean text file, and how often they see a planted fault.

python benchmarks/alarms_readers.py [SEED]
"""

import csv
import io
import random
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from fitreport.config.schema import Data
from fitreport.data.readers import open_table
from fitreport.errors import InputError

FILES = 300
NAMES = ["Max", "Min", "Ann", "Bob Lee", "Mary Ann Smith", "Jan van der Berg", "Li", "Omar Haddad", "Sum", "Eva"]
WORDS = ["call", "back", "late", "paid", "12", "High", "St", "Leeds", "thanks", "no", "yes", "3.5", "kg", "May"]
NOTES = ["Source: the ledger", "(120 rows affected)", "Figures are provisional", "* estimated", "Confidential"]
Rows = list[list[str]]
Case = tuple[str, Rows]
"""A file's text, and the table that it stands for."""


def table(chance: random.Random) -> Rows:
    """A label, the outcome, and up to five other columns, in any order after the label."""
    kinds: list[Callable[[int], object]] = [
        lambda _: round(chance.random(), 3),
        lambda _: chance.randint(18, 90),
        lambda _: round(chance.lognormvariate(10, 1)),
        lambda _: chance.choice(["north", "south", "east"]),
        lambda _: chance.randint(0, 1),
        lambda row: f"2024-01-{row % 28 + 1:02}",
    ]
    labels: list[Callable[[int], object]] = [
        lambda row: f"A{row}",
        lambda row: row + 1,
        lambda _: chance.choice(NAMES),
        lambda row: f"{chance.choice(NAMES)} {chr(65 + row % 26)}",
        lambda _: chance.choice(["Good", "Average", "Poor"]),
    ]
    rate, words = chance.choice([0.1, 0.5]), chance.choice([("0", "1"), ("no", "yes")])
    others = [(f"x{at}", kind) for at, kind in enumerate(chance.sample(kinds, chance.randint(1, 5)))]
    others.insert(chance.randint(0, len(others)), ("y", lambda _: words[chance.random() < rate]))
    columns = [(chance.choice(["id", "who"]), chance.choice(labels)), *others]
    rows = [[str(kind(row)) for _, kind in columns] for row in range(chance.choice([20, 60, 150]))]
    return [[name for name, _ in columns], *rows]


def written(rows: Rows, chance: random.Random) -> str:
    file = io.StringIO()
    csv.writer(file, delimiter=chance.choice(",,;\t"), lineterminator="\n").writerows(rows)
    return file.getvalue()


def with_notes(chance: random.Random, note: Callable[[], str]) -> Rows:
    header, *rows = table(chance)
    at = chance.randint(1, len(header))
    notes = ["note", note(), *(note() if chance.random() < 0.1 else "ok" for _ in rows[1:])]
    return [[*row[:at], cell, *row[at:]] for row, cell in zip([header, *rows], notes, strict=True)]


def cells_of_several_lines(chance: random.Random) -> Case:
    def line() -> str:
        return ", ".join(" ".join(chance.sample(WORDS, chance.randint(1, 4))) for _ in range(chance.randint(1, 3)))

    rows = with_notes(chance, lambda: "\n".join(line() for _ in range(chance.randint(2, 4))))
    return written(rows, chance), rows


def plain_backslashes(chance: random.Random) -> Case:
    rows = with_notes(chance, lambda: chance.choice(["C:\\a, b\\", "\\\\host\\a;\tb\\", '{"a": "\\"b\\""}', 'a\\"']))
    return written(rows, chance), rows


def sparse_last_rows(chance: random.Random) -> Case:
    rows = table(chance)
    for row in rows[-chance.randint(1, 3) :]:
        row[0] = chance.choice(NAMES) if row[0].startswith(tuple(NAMES)) else row[0]
        kept = chance.choice([0, 0.5, 1])
        row[1:] = [cell if chance.random() < kept else "" for cell in row[1:]]
    return written(rows, chance), rows


def words_in_the_first_row(chance: random.Random) -> Case:
    rows = table(chance)
    rows[1][1:] = [chance.choice(["n/k", "refused", "", "unknown"]) for _ in rows[1][1:]]
    return written(rows, chance), rows


def trailing_separators(chance: random.Random) -> Case:
    """Where a yes/no column follows the outcome, the file has two readings, which is no clean case."""
    header, *rows = table(chance)
    if {cell for row in rows for cell in row[header.index("y") + 1 :][:1]} == {"0", "1"}:
        return trailing_separators(chance)
    return written([header, *([*row, ""] for row in rows)], chance), [header, *rows]


def ditto_marks(chance: random.Random) -> Case:
    rows = with_notes(chance, lambda: "seen")
    for row in chance.sample(rows[1:], chance.randint(1, 4)):
        row[rows[0].index("note")] = '"'
    return "".join(",".join(row) + "\n" for row in rows), rows


def escaped_quotes(chance: random.Random) -> Case:
    rows = with_notes(chance, lambda: chance.choice(['a 5" pipe, bent', '6"', '"no", he said', 'C:\\a "b"']))
    quoted = [['"' + c.replace("\\", "\\\\").replace('"', '\\"') + '"' if '"' in c else c for c in row] for row in rows]
    return "".join(",".join(row) + "\n" for row in quoted), rows


def row_names(chance: random.Random) -> Case:
    header, *rows = ([*row, cell] for row, cell in zip(table(chance), ["remark", *[""] * 150], strict=False))
    return written([header, *([str(at), *row] for at, row in enumerate(rows, 1))], chance), [header, *rows]


def footers(chance: random.Random) -> Case:
    rows = table(chance)
    columns = [[float(c) for c in column if c.replace(".", "").isdigit()] for column in zip(*rows[1:], strict=True)]
    word, share = chance.choice([("Total", 1), ("Mean", 1 / (len(rows) - 1))])
    summary = [word, *(f"{sum(column) * share:.3f}" if column else "" for column in columns[1:])]
    note = [chance.choice(NOTES), *[""] * (len(summary) - 1)]
    below = chance.choice([[summary], [summary, note], [note[:1]]]) if any(summary[1:]) else [note]
    return written([*rows, *below], chance), rows


def result_of(case: Case, path: Path) -> str:
    text, (header, *rows) = case
    path.write_text(text)
    try:
        found = open_table(Data(path=str(path), outcome="y"))
        if [name for name in found.names if name] != header:
            return "misread"
        columns = [each.values.take(each.codes).to_pylist() for each in found.read([*map(found.names.index, header)])]
    except InputError:
        return "refused"
    return "right" if list(map(list, zip(*columns, strict=True))) == rows else "misread"


def main(seed: int) -> None:
    clean = cells_of_several_lines, plain_backslashes, sparse_last_rows, words_in_the_first_row, trailing_separators
    print(f"{FILES} files of each kind{'right':>23}{'refused':>9}{'misread':>9}")
    with TemporaryDirectory() as folder:
        for kind in (*clean, ditto_marks, escaped_quotes, row_names, footers):
            chance = random.Random(f"{seed} {kind.__name__}")
            results = [result_of(kind(chance), Path(folder, "table.csv")) for _ in range(FILES)]
            shares = "".join(f"{results.count(each) / FILES:9.1%}" for each in ("right", "refused", "misread"))
            print(f"{'clean' if kind in clean else 'planted':9}{kind.__name__.replace('_', ' '):27}{shares}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1)
