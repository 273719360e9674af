"""The character between cells, by CleverCSV's consistency measure (van den Burg, Nazábal and Sutton, 2019)."""

import re

from fitreport.data.readers.quotes import unclosed_in
from fitreport.errors import InputError

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "vertical bar", " ": "space"}
_SAMPLE_CHARACTERS = 100_000


def find_separator(lines: list[str]) -> str:
    """Only the dialects that `records` reads are scored, on the text as it sees it: a run of spaces is one."""
    sample = "\n".join(re.sub(" +", " ", line.strip(" \n")) for line in lines if line.strip())[:_SAMPLE_CHARACTERS]
    present = [mark for mark in SEPARATORS if mark in sample]
    if len(present) < 2:
        return present[0] if present else ","

    # The import takes a fifth of a second.
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    detector = ConsistencyDetector()
    escapes = ("", "\\") if '\\"' in sample else ("",)
    dialects = [SimpleDialect(mark, '"', escape) for mark in present for escape in escapes]
    scores = detector.compute_consistency_scores(sample, dialects)
    best = list(dict.fromkeys(str(dialect.delimiter) for dialect in detector.get_best_dialects(scores)))
    if len(best) > 1:
        choices = " or ".join(f"a {SEPARATORS[mark]}" for mark in best)
        raise InputError(f"its cells could be separated by {choices}. Set `data.separator`.{unclosed_in(lines)}")
    return best[0]
