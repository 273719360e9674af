"""Finds the rows that belong together, where the config names no `data.cluster`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fitreport.config.schema import Data
from fitreport.data.cohort import FoundClusters
from fitreport.data.dispersion import is_overdispersed
from fitreport.data.identifiers import identifier_codes, named_like_identifiers
from fitreport.data.plan import Plan
from fitreport.data.readers import RawTable
from fitreport.data.sheet import Sheet
from fitreport.data.trials import CASES
from fitreport.errors import InputError
from fitreport.formula.names import plain
from fitreport.stats import repeats
from fitreport.stats.arrays import Bools, Floats, Ints

MOST_COLUMNS, MOST_FORMULAS = 10, 3
FEWEST_PATTERNS, FEWEST_VALUES = 30, 20
MOST_CHANCE_TIES = 0.5
"""For each row, where only categories and coarse numbers make the ties."""


@dataclass(frozen=True)
class Clusters:
    codes: Ints
    """For each row of the sheet."""
    found: FoundClusters


def identifiers_in(tables: Sequence[RawTable], sheet: Sheet, plan: Plan, data: Data) -> dict[str, Ints]:
    """Codes the rows by each column that may identify subjects. One whose levels are judged or fitted is none."""
    levelled = [name for name, column in sheet.columns.items() if name in plan.categories or column.dtype != np.float64]
    taken = {plan.outcome, *plan.groupings, *levelled, *plan.roles.columns} - {plan.roles.fold}
    found = {}
    for name in (name for name in named_like_identifiers(tables[0].names) if name not in taken):
        places = [[at for at, other in enumerate(table.names) if plain(other) == plain(name)] for table in tables]
        if not all(places):
            continue
        parts = [next(table.read(own[:1])) for table, own in zip(tables, places, strict=True)]
        if (codes := identifier_codes(name, parts, data.missing or ())) is not None:
            in_first = sheet.row[~sheet.from_second_file].max()
            found[name] = codes[sheet.row - 1 + in_first * sheet.from_second_file]
    return found


def find_clusters(sheet: Sheet, among: Bools, identifiers: dict[str, Ints], plan: Plan, data: Data) -> Clusters | None:
    """`among` marks the rows that the evidence is taken from."""
    if name := _identifier(sheet, among & sheet.is_first, identifiers):
        return Clusters(identifiers[name], FoundClusters("identifier", name))
    among = among & sheet.outcome.known
    if plan.roles.trials or plan.roles.others:
        is_found = among.any() and is_overdispersed(sheet.take(among), plan)
        return Clusters(2 * sheet.row + sheet.from_second_file, FoundClusters("counts")) if is_found else None
    # Frequency weights say that identical cases are independent ones.
    codes = _copies(sheet, among, plan) if among.any() and data.weighting != "frequency" else None
    return None if codes is None else Clusters(codes, FoundClusters("copies"))


def _identifier(sheet: Sheet, among: Bools, identifiers: dict[str, Ints]) -> str | None:
    """The one whose rows are most alike, or else a wider one that holds it and tells of the outcome too."""
    strength, rows = {}, np.flatnonzero(among)
    for name, codes in identifiers.items():
        if len(repeated := rows[repeats.repeated_rows(codes[rows])]):
            values = _ranks(sheet, repeated, [column for column in sheet.columns if column not in identifiers])
            if repeats.differ_by_group(codes[repeated], values):
                strength[name] = repeats.intraclass_correlation(codes[repeated], values)
    if not strength:
        return None
    best, *others = sorted(strength, key=strength.__getitem__, reverse=True)
    for name in others:
        inner, codes = identifiers[best], identifiers[name]
        one_each = rows[np.unique(inner[rows], return_index=True)[1]]
        repeated = one_each[repeats.repeated_rows(codes[one_each])]
        if not (len(repeated) and repeats.differ_by_group(codes[repeated], _ranks(sheet, repeated, []))):
            continue
        if len(np.unique(np.c_[inner, codes][rows], axis=0)) > len(one_each):
            raise InputError(
                f"rows with the same '{best}' are alike, and so are rows with the same '{name}', but neither holds "
                "the other. Set `data.cluster` to the one of which the model will meet new ones, or to false."
            )
        best = name
    return best


def _ranks(sheet: Sheet, rows: Ints, names: Sequence[str]) -> Floats:
    """Ranks the outcome and the first few columns. A row of counts has its share of events as its outcome."""
    line, cases = np.cumsum(sheet.is_first), np.nan_to_num(sheet.amounts.get(CASES, np.ones(len(sheet.row))))
    size = np.bincount(line, cases).clip(1)
    shares = [(np.bincount(line, cases * event) / size)[line[rows]] for event in sheet.outcome.contrasts.values()]
    columns = [_as_ranks(sheet.columns[name][rows]) for name in names[:MOST_COLUMNS]]
    return np.column_stack([*shares, *columns])


def _as_ranks(column: Floats | pd.Categorical) -> Floats:
    """Ranks the values from 0 to 1, with the missing ones last."""
    values = column.codes if isinstance(column, pd.Categorical) else column
    return pd.Series(values).rank(na_option="bottom", pct=True).to_numpy()


def _copies(sheet: Sheet, among: Bools, plan: Plan) -> Ints | None:
    """A code for each pattern of one formula's predictors. The narrowest formula makes the widest clusters."""
    formulas = plan.formulas.values()
    # A copy may have been given a number of its own.
    sets = {tuple(sorted({*each.columns} - {*named_like_identifiers(each.columns)})) for each in formulas} - {()}
    ordered = sorted(sets, key=lambda names: (len(names), names))
    for names in dict.fromkeys([*ordered[: MOST_FORMULAS - 1], *ordered[-1:]]):
        frame = pd.DataFrame({name: sheet.columns[name] for name in names}, copy=False)
        codes = pd.factorize(pd.util.hash_pandas_object(frame, index=False))[0]
        _, first, pattern = np.unique(codes[among], return_index=True, return_inverse=True)
        if len(first) == len(pattern) or not _can_tell_rows_apart(patterns := frame[among].iloc[first]):
            continue
        is_category = (patterns.dtypes != np.float64).to_numpy()
        coordinates = np.column_stack([_as_ranks(patterns[name].array) for name in names])
        if repeats.are_copies(pattern, sheet.outcome.strata[among], coordinates, is_category):
            return codes
    return None


def _can_tell_rows_apart(patterns: pd.DataFrame) -> bool:
    """Whether ties are surprising. They are not where a few categories make them, or one wide category does."""
    distinct, is_number = patterns.nunique(), patterns.dtypes == np.float64
    if len(patterns) < max([FEWEST_PATTERNS, *(2 * distinct[~is_number])]):
        return False
    shares = (column.value_counts(normalize=True, dropna=False) for _, column in patterns.items())
    chance_ties = len(patterns) * np.prod([np.square(each).sum() for each in shares])
    return bool((distinct[is_number] >= FEWEST_VALUES).any() or chance_ties < MOST_CHANCE_TIES)
