"""A folder of Parquet files is one table, whose rows are each read once."""

from datetime import date, datetime
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fitreport.config.schema import Data
from fitreport.data import folders
from fitreport.data.cells import Text
from fitreport.data.columns import Interpreter
from fitreport.data.readers import doubts_of, open_table
from fitreport.data.readers.parts import dataset_of
from fitreport.errors import InputError


@pytest.fixture
def lake(tmp_path):
    return tmp_path / "lake"


def put(path, content=None, **columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    if content is None:
        pq.write_table(pa.table(columns or {"x": [1]}), path)
    else:
        path.write_bytes(content)


def read(folder, name):
    table = open_table(Data(path=str(folder)))
    cells = next(table.read([table.names.index(name)]))
    values = cells.values.take(cells.codes) if isinstance(cells, Text) else pa.array(cells, from_pandas=True)
    return values.to_pylist()


def test_markers_checksums_notes_and_temporary_copies_are_no_data(lake):
    for name in ("part-0.parquet", "_temporary/0/part-0.parquet", ".staging/part-0.parquet", "_metadata"):
        put(lake / name)
    for name in (".part-0.parquet.crc", "README", "notes.md", "config.yaml"):
        put(lake / name, b"text")
    for name in ("_SUCCESS", "000001_0", "old_$folder$"):
        put(lake / name, b"")
    assert read(lake, "x") == [1]


def test_parts_need_no_extension_and_are_read_in_the_order_of_their_numbers(lake):
    for number in (10, 9, 1):
        put(lake / f"_month={number}/00000{number}_0", x=[number])
    assert read(lake, "x") == [1, 9, 10]


def test_keys_are_unescaped_text_and_the_default_partition_is_missing(lake):
    for value in ("007", "7", "__HIVE_DEFAULT_PARTITION__", "a%2Fb%20%C3%A9+%3D"):
        put(lake / f"the%20site={value}/p.parquet")
    assert read(lake, "the site") == ["007", "7", "", "a/b é+="]


def test_a_padded_key_is_a_code_and_a_plain_one_is_a_number(lake):
    put(lake / "site=007/year=2023/p.parquet")
    put(lake / "site=7/year=2024/p.parquet")
    table = open_table(data := Data(path=str(lake)))
    site, year = map(Interpreter(table, data).column, table.names[1:], table.read([1, 2]))
    assert (list(site), list(year)) == (["007", "7"], [2023.0, 2024.0])


@pytest.mark.parametrize("writer", ["arrow", "duckdb", "polars"])
def test_what_a_library_partitions_comes_back_as_it_was(lake, writer):
    rng = np.random.default_rng(1)
    sites = rng.choice(np.array(["007", "7", "a b/c", "50%", "é=1", None]), 60).tolist()
    table = pa.table({"row": np.arange(60), "site": sites, "day": [date(2024, 1, 1 + n % 2) for n in range(60)]})
    if writer == "arrow":
        pq.write_to_dataset(table, lake, partition_cols=["site", "day"])
    elif writer == "duckdb":
        duckdb.connect().from_arrow(table).write_parquet(str(lake), partition_by=["site", "day"])
    else:
        pl.from_arrow(table).write_parquet(lake, partition_by=["site", "day"])
    found = sorted(zip(*(read(lake, name) for name in table.column_names), strict=True))
    assert found == [(n, site or "", f"2024-01-0{1 + n % 2}") for n, site in enumerate(sites)]


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        (pa.array([1], pa.int8()), pa.array([2**40]), [1, 2**40]),
        (pa.array([1]), pa.array([0.5]), [1, 0.5]),
        (pa.array([0.3], pa.float32()), pa.array([0.3]), [0.3, 0.3]),
        (pa.array(np.array([0.3], np.float16)), pa.array([None, 0.3], pa.float32()), [0.3, None, 0.3]),
        (pa.array([Decimal("0.25")]), pa.array([100]), [0.25, 100]),
        (pa.array([2**63 + 1], pa.uint64()), pa.array([-1]), [str(2**63 + 1), "-1"]),
        (pa.array(["a"]).dictionary_encode(), pa.array(["b"], pa.large_string()), ["a", "b"]),
        (pa.array(["a"], pa.dictionary(pa.int8(), pa.string())), pa.array(["b"]).dictionary_encode(), ["a", "b"]),
        (pa.array([None], pa.float64()), pa.array(["b"]), ["", "b"]),
        (pa.array([None]), pa.array([2]), [None, 2]),
        (pa.array([], pa.string()), pa.array([2]), [2]),
        (pa.array([86_400], pa.duration("s")), pa.array([86_400 * 10**9], pa.duration("ns")), ["1 days", "1 days"]),
        (
            pa.array([1], pa.timestamp("ns")),
            pa.array([date(9999, 12, 31)]),
            ["1970-01-01 00:00:00.000000", "9999-12-31 00:00:00.000000"],
        ),
    ],
)
def test_columns_are_joined_by_name_in_the_wider_type(lake, first, second, joined):
    put(lake / "0.parquet", x=first, other=np.zeros(len(first)))
    put(lake / "1.parquet", other=np.ones(len(second)), x=second)
    assert read(lake, "x") == joined


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ([1], ["1"]),
        ([True], [2]),
        ([2**53 + 1], [0.5]),
        ([datetime(2024, 1, 1)], pa.array([datetime(2024, 1, 1)], pa.timestamp("us", "Asia/Tokyo"))),
        (pd.period_range("2024-01", periods=1, freq="M"), pd.period_range("2024-01-01", periods=1, freq="D")),
    ],
)
def test_types_that_cannot_be_joined_are_refused_only_where_the_column_is_read(lake, first, second):
    lake.mkdir()
    for name, column in (("0.parquet", first), ("1.parquet", second)):
        pd.DataFrame({"x": column.to_pandas() if isinstance(column, pa.Array) else column, "y": 1}).to_parquet(
            lake / name
        )
    assert read(lake, "y") == [1, 1]
    with pytest.raises(InputError, match=r"'x'.*0\.parquet"):
        read(lake, "x")


def test_a_column_that_a_part_lacks_is_missing_there_with_a_caution(lake):
    put(lake / "0.parquet", y=[0, 1])
    put(lake / "1.parquet", y=[1], x=[5])
    table = open_table(Data(path=str(lake)))
    assert read(lake, "x") == [None, None, 5]
    assert [each[0].to_pylist() for each in table.parts([1], 2)] == [[None, None], [5]]
    assert "'x' is absent from 1 of the folder's 2 parts" in doubts_of(table, ["x"])[0].text
    assert not doubts_of(table, ["y"])


def test_a_column_in_another_letter_case_is_not_taken_for_missing(lake):
    put(lake / "0.parquet", x=[0])
    put(lake / "1.parquet", X=[1])
    with pytest.raises(InputError, match=r"spelt 'X' in 1\.parquet"):
        read(lake, "x")


def test_a_key_that_is_also_stored_must_agree_with_its_column(lake):
    put(lake / "x=1/p.parquet", x=[1, 1])
    put(lake / "x=2/p.parquet", y=[0])
    assert read(lake, "x") == [1, 1, 2]
    put(lake / "x=3/p.parquet", x=[3, 4])
    with pytest.raises(InputError, match="does not agree"):
        read(lake, "x")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("all.parquet", None, "different keys"),
        ("k=1/k=2/p.parquet", None, "one key twice"),
        ("k=%FF/p.parquet", None, "not UTF-8"),
        ("k=1/p.parquet.bak", None, "spare or unfinished"),
        ("k=2/p.parquet", b"", "is empty"),
        ("k=2/p.parquet", b"PAR1 cut short", "its part k=2/p.parquet cannot be read"),
        ("k=2/p.csv", b"x\n1\n", "is not Parquet"),
        ("k=2/000000_0", b"ORC", "is not Parquet"),
    ],
)
def test_a_file_that_may_lose_or_repeat_rows_is_refused(lake, name, content, cause):
    put(lake / "k=1/p.parquet")
    put(lake / name, content)
    with pytest.raises(InputError, match=cause):
        dataset_of(lake)


@pytest.mark.parametrize("given", ["", "t", "t/data", "t/data/k=1"])
@pytest.mark.parametrize(
    ("marker", "kind"),
    [("_delta_log/0.json", "Delta"), (".hoodie/hoodie.properties", "Hudi"), ("metadata/v1.metadata.json", "Iceberg")],
)
def test_a_table_with_a_log_is_refused_by_name_from_above_and_within(lake, marker, kind, given):
    put(lake / "t/data/k=1/p.parquet")
    put(lake / "t" / marker, b"{}")
    with pytest.raises(InputError, match=kind):
        folders.files_of(lake / given)


def test_links_are_followed(lake, tmp_path):
    put(tmp_path / "elsewhere/p.parquet", x=[2])
    put(lake / "k=1/p.parquet")
    (lake / "k=2").symlink_to(tmp_path / "elsewhere")
    assert (read(lake, "x"), read(lake, "k")) == ([1, 2], ["1", "2"])


@pytest.mark.parametrize(
    ("target", "cause"), [("k=1", "twice"), ("k=1/p.parquet", "twice"), (".", "twice"), ("gone", "leads nowhere")]
)
def test_a_link_that_repeats_or_loses_rows_is_refused(lake, target, cause):
    put(lake / "k=1/p.parquet")
    (lake / "latest").symlink_to(target)
    with pytest.raises(InputError, match=cause):
        folders.files_of(lake)


def test_a_folder_without_rows_is_refused(lake):
    lake.mkdir()
    with pytest.raises(InputError, match="no Parquet files"):
        dataset_of(lake)
    put(lake / "p.parquet", x=pa.array([], pa.int64()))
    with pytest.raises(InputError, match="no rows"):
        dataset_of(lake)


def test_the_hash_follows_the_parts_and_their_keys_and_nothing_else(lake):
    put(lake / "k=1/a.parquet")
    first = folders.sha256(lake)
    put(lake / "_SUCCESS", b"")
    (lake / "k=1/a.parquet").rename(lake / "k=1/b.parquet")
    assert folders.sha256(lake) == first
    hashes = {first}
    for change in (
        lambda: put(lake / "k=2/a.parquet"),
        lambda: put(lake / "k=2/a.parquet", x=[2]),
        lambda: (lake / "k=2").rename(lake / "k=3"),
        lambda: (lake / "k=1/b.parquet").unlink(),
    ):
        change()
        hashes.add(folders.sha256(lake))
    assert len(hashes) == 5
