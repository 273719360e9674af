"""What the numeric columns of a text file or a sheet show of its habits, to settle a doubt in another column."""

from dataclasses import dataclass

from fitreport.data.cells import MARKERS, Text
from fitreport.data.numerals import read_numerals
from fitreport.data.readers import RawTable


@dataclass(frozen=True)
class Conventions:
    markers: frozenset[str]
    """Those that stand for a missing number."""
    decimal_marks: frozenset[str]
    """Those that some column uses beyond doubt."""


def conventions_of(table: RawTable, missing: list[str] | None) -> Conventions:
    """Reads all the file's columns, so that the answer does not depend on the formula. It is seldom needed."""
    markers: set[str] = set()
    marks: set[str] = set()
    is_text = "Separator" in table.reading
    for cells in table.read(range(len(table.names))) if is_text or "Sheet" in table.reading else ():
        if isinstance(cells, Text):
            marked = cells.among(MARKERS)
            values = cells.values.filter(~(marked | cells.among(["", *(missing or ())])))
            fitting = [mark for mark in ".," if read_numerals(values[:5000], mark).readable.all()]
            if len(values) and fitting:
                markers.update(cells.values.filter(marked).to_pylist())
                if len(fitting) == 1 and is_text:
                    marks.update(fitting)
                elif fitting == [","]:
                    # A sheet's stored numbers have no mark of their own and are spelt with a point. So a comma, which
                    # only typed text can have, shows that both are in use.
                    marks.update(".,")
    return Conventions(frozenset(markers), frozenset(marks))
