import base64
import io
import uuid
from datetime import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fitreport.config.schema import Data
from fitreport.data.dates import read_dates
from fitreport.data.readers.parquet import Parquet

KEY = uuid.UUID(int=2**127 + 5)
INTERVALS = base64.b64decode(
    "UEFSMRUAFWIVYiwVBBUAFQYVBgAAIQAAAEEBAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAwAAAADAAAAAC6TAhUCGSw1ABgNZHVja2Ri"
    "X3NjaGVtYRUCABUOFRgVAhgBeCUqABYEGRwZHCYAHBUOGRUAGRgBeBUAFgQWhAEWhAEmCEkcFQAVABUCAAAAFoQBFgQmCBaEAQAZHBgcZHVja2Ri"
    "LmludGVydmFsX2Jsb29tX2ZpbHRlchgNbm9ybWFsaXplZC12MQAYKER1Y2tEQiB2ZXJzaW9uIHYyLjAuMSAoYnVpbGQgOGQ3ODExNGU5MCkZHBwA"
    "AAC4AAAAUEFSMQ=="
)
"""DuckDB's file for the interval '1 year 3 days 12 hours' and a NULL."""


def cells_of(column, **options):
    file = io.BytesIO()
    pq.write_table(pa.table({"x": column}), file, **options)
    return next(Parquet(Data(path="x"), file.getvalue()).read([0]))


@pytest.mark.parametrize(
    "column",
    [
        pa.array([Decimal("0.3"), None], pa.decimal32(5, 2)),
        pa.array([Decimal("0.3"), None], pa.decimal64(12, 2)),
        pa.array(np.array([0.3, np.nan], np.float16)),
    ],
)
def test_small_numbers_are_read_as_printed(column):
    np.testing.assert_array_equal(cells_of(column), [0.3, np.nan])


@pytest.mark.parametrize(
    ("column", "first"),
    [
        (pa.array([KEY.bytes, None], pa.uuid()), str(KEY)),
        (pa.array([b"\xff\x00", None], pa.binary(2)), "0xff00"),
        (pa.array([b"ward", None]), "ward"),
        (pa.array([129_600, None], pa.duration("s")).dictionary_encode(), "1.5 days"),
        (pa.array([2**31 - 1, None], pa.date32()), "9999-12-31"),
    ],
)
def test_other_types_are_spelt_as_people_know_them(column, first):
    assert cells_of(column).values.to_pylist() == [first, ""]


def test_parquets_own_intervals_are_days():
    assert next(Parquet(Data(path="x"), INTERVALS).read([0])).values.to_pylist() == ["368.5 days", ""]


def test_int96_timestamps_keep_their_century():
    cells = cells_of(pa.array([datetime(9999, 12, 31), datetime(1600, 1, 1)]), use_deprecated_int96_timestamps=True)
    assert read_dates("x", cells, None, None).days.astype(str).tolist() == ["9999-12-31", "1600-01-01"]


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_a_duration_predicts_in_days_whatever_its_unit(load, unit):
    seconds = np.array([129_600, 1, 400 * 86_400 + 7, 0] * 3)
    found = load(pd.DataFrame({"y": [0, 1, 1] * 4, "x": pd.to_timedelta(seconds, "s").as_unit(unit)}))
    assert found.frame.x.tolist() == (seconds / 86_400).tolist()
    assert found.summary.reading["Durations, read as days"] == "x"
