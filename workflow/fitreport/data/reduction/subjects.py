"""A sample of whole subjects, in which the search for a repeated identifier runs as it would on all the rows.

It holds the subjects with the least hashes, so each file picks the same ones without knowing of the others.
"""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fitreport.data.identifiers import identifier_codes
from fitreport.data.reduction.tallies import BIN, query, with_columns
from fitreport.stats import repeats
from fitreport.stats.arrays import Bools, Floats, Ints

SUBJECTS, ROWS_EACH = 20_000, 20
_HASHES = 2**52


def sampled(rows: pa.Table, identifier: pa.ChunkedArray) -> pa.Table:
    """The sample of these `rows`, each with its subject's hash as its bin. Fractions identify nobody."""
    kind = identifier.type
    if pa.types.is_floating(kind):
        identifier = identifier.cast(pa.float64())
        identifier = pc.if_else(pc.equal(pc.floor(identifier), identifier), identifier, None)
    elif isinstance(kind, pa.BaseExtensionType):
        identifier = identifier.cast(kind.storage_type)
    elif pa.types.is_dictionary(kind):
        identifier = identifier.cast(kind.value_type)
    sql = f"SELECT CASE WHEN id IS NULL THEN {_HASHES} ELSE hash(id) >> 12 END::DOUBLE AS hashed FROM given"
    return trimmed(with_columns(rows, **{BIN: query(sql, id=identifier)["hashed"]}))


def trimmed(sample: pa.Table) -> pa.Table:
    hashes = sample[BIN].to_numpy()
    least = np.unique(hashes[hashes < _HASHES * min(2 * SUBJECTS / max(len(hashes), 1), 1)])
    if len(least) < SUBJECTS:
        least = np.sort(pd.unique(hashes[hashes < _HASHES]))
    rows = np.flatnonzero(hashes <= least[:SUBJECTS].max(initial=-1))
    return sample.take(rows[pd.Series(rows).groupby(hashes[rows]).cumcount().to_numpy() < ROWS_EACH])


def are_alike(name: str, hashes: Floats, event: Bools, score: Floats) -> bool:
    """Whether the rows of one subject have more in common than chance would give them."""
    codes: Ints | None = identifier_codes(name, [hashes], ())
    if codes is None or not len(rows := repeats.repeated_rows(codes)):
        return False
    ranks = pd.Series(score[rows]).rank(pct=True).to_numpy()
    return repeats.differ_by_group(codes[rows], np.column_stack([event[rows], ranks]))
