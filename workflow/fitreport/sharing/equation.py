"""A written equation without the coefficients of rare levels, and without the values of single rows."""

from dataclasses import replace

from fitreport.data.cohort import MISSING
from fitreport.estimates import FEWEST_SHOWN, is_small
from fitreport.formula.names import plain
from fitreport.models.written import Input, Written
from fitreport.sharing import ALIAS
from fitreport.sharing.names import Aliases
from fitreport.sharing.rows import RowValues, has_lone_extreme
from fitreport.words import quoted


def equation_without(written: Written, rows: RowValues, aliases: Aliases) -> Written:
    """A model that came frozen is judged by this run's rows, so a level that they lack is rare."""
    for column in written.at_extremes:
        if has_lone_extreme(rows.numbers(column)):
            return Written(
                withheld=f"its outer knots for {quoted(column)} are the values of single rows, as they would not be "
                "with rcs or with Boundary.knots",
                is_private=True,
            )
    known = {plain(column): {plain(level): n for level, n in own.items()} for column, own in rows.levels.items()}

    def is_rare(column: str, level: str) -> bool:
        if level == MISSING:
            return column in rows.rarely_missing
        if plain(column) not in known:
            return False
        return is_small(rows.levels.get(column, {}).get(level, known[plain(column)].get(plain(level), 0)))

    rare = [
        f"{each.name} = {quoted(level)}"
        for each in written.takes
        for level in each.known_levels
        if is_rare(each.source, level)
    ]

    def tells(text: str) -> bool:
        return any(each in text for each in rare) or ALIAS in aliases.applied(text) or rows.is_of_few_gaps(text)

    def taken(each: Input) -> Input:
        levels = tuple(level for level in each.known_levels if not is_rare(each.source, level))
        is_cut = tells(each.fill) or tells(f"{each.name} = {each.fill}")
        limits = "the range of the rows fitted" if has_lone_extreme(rows.numbers(each.source)) else each.limits
        return replace(
            each, known_levels=levels, fill="withheld" if is_cut else each.fill, limits=each.limits and limits
        )

    lines = (each for each in written.lines if not (tells(each.expression) or any(is_rare(*at) for at in each.levels)))
    shown = replace(written, lines=tuple(lines), takes=tuple(map(taken, written.takes)))
    if constants := written.constants:
        shown = replace(
            shown, constants=replace(constants, rows=tuple(row for row in constants.rows if not tells(row[0])))
        )
    if rare or shown.lines != written.lines or shown.constants != written.constants:
        return replace(
            shown, withheld=f"levels and gaps that fewer than {FEWEST_SHOWN} of these rows have are left out"
        )
    return shown
