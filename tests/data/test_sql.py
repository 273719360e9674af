"""SQLite, and a PostgreSQL server of these tests' own, which listens only on a socket in a private folder."""

import io
import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from datetime import date
from pathlib import Path

import pandas as pd
import psycopg
import pytest
from samples import config, simulated

import fitreport
from fitreport.config.schema.data import Sql
from fitreport.data.sql import snapshot, without_secrets
from fitreport.data.sql_guard import statement_of

PASSWORD = "s3cret-w0rd"
ROWS = [
    (2**53 + k % 2 if k % 4 < 2 else 5 if k % 4 == 2 else None, "2026-01-31", each.p, each.y)
    for k, each in enumerate(simulated(80).itertuples())
]
TABLE = "create table t (key bigint, day date, p numeric, y integer)"


@pytest.fixture(scope="module")
def postgres():
    programs = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=shutil.which("initdb"))
    if programs is None and not os.environ.get("CI"):
        pytest.skip("PostgreSQL is not installed")
    # It refuses to run as root.
    user, programs = "nobody" if os.geteuid() == 0 else None, Path(programs).parent
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)

        def call(program, *words):
            subprocess.run(
                [programs / program, "-D", "data", *words], cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL
            )

        call("initdb", "-U", "ann", "-A", "scram-sha-256", "--pwfile", "password", "--no-sync", "-E", "UTF8")
        call("pg_ctl", "start", "-l", "log", "-o", f"-h '' -k {folder} -F")
        try:
            url = f"postgresql://ann:{PASSWORD}@/postgres?host={folder}"
            with psycopg.connect(url) as database:
                database.execute(TABLE).executemany("insert into t values (%s, %s, %s, %s)", ROWS)
            yield url
        finally:
            call("pg_ctl", "stop", "-m", "immediate")


@pytest.fixture
def sqlite(tmp_path):
    with closing(sqlite3.connect(tmp_path / "a b.db")) as database, database:
        database.execute(TABLE).executemany("insert into t values (?, ?, ?, ?)", ROWS)
    return f"sqlite:///{tmp_path}/a b.db"


@pytest.fixture(params=["sqlite", "postgres"])
def url(request):
    return request.getfixturevalue(request.param)


def queried(url, query, **data):
    return config(score="p", data={"sql": {"url": url, "query": query}} | data, as_of="2026-01-31")


def fetched(url, query, **keys):
    return pd.read_parquet(io.BytesIO(snapshot(Sql(url=url, query=query, **keys), Path(), date(2026, 1, 31))))


def test_the_date_is_bound_and_long_keys_stay_apart(url, analyse):
    query = "select *, 'a:b; :c 5%' as remark from t where day = :as_of; -- isn't it"
    findings, checked = analyse(queried(url, query, cluster="key"))
    assert (findings.data.clusters, findings.data.dropped) == (3, {"missing value in key": 20})
    assert PASSWORD not in checked.model_dump_json()


@pytest.mark.parametrize(
    "query",
    [
        "delete from t",
        "select * from t; drop table t",
        "with gone as (delete from t returning *) select * from gone",
        "with x as (select 1) delete from t returning *",
        "select nothing from t",
        "select * from t where y > 1",
    ],
)
def test_a_query_that_writes_or_fails_gets_one_message_and_changes_nothing(url, query):
    with pytest.raises(fitreport.InputError, match=r"^`data.sql[^\n]*$") as refusal:
        fitreport.tables(queried(url, query))
    assert PASSWORD not in str(refusal.value)
    assert len(fetched(url, "select * from t")) == 80


def test_a_word_among_sqlites_numbers_is_refused_with_its_row(sqlite):
    query = "select column1 as p, column2 as y from (values (1.5, 0), ('', 1), ('n/k', 1), (null, 0), (2, 1))"
    with pytest.raises(fitreport.InputError, match="row 3 has 'n/k'"):
        fitreport.tables(queried(sqlite, query))


def test_no_password_reaches_a_file_or_a_message(postgres, workflow):
    folder, _ = workflow(queried(postgres, "select * from t"), last="html")
    assert not [path for path in folder.root.rglob("*") if path.is_file() and PASSWORD.encode() in path.read_bytes()]
    faults = {
        postgres.replace(PASSWORD, PASSWORD + "x"): "select * from t",
        postgres.replace(PASSWORD, "a@" + PASSWORD): "select * from t",
        postgres.replace("/postgres?", f"/postgres;password={PASSWORD}?"): "select * from t",
        postgres.replace("/postgres?", f"/postgres;app={'a' * 32};password={PASSWORD}?"): "select * from t",
        f"{postgres}&sslmode=disable;password={PASSWORD}": "select * from t",
        postgres: "select pg_terminate_backend(pg_backend_pid()), * from t",
    }
    for address, query in faults.items():
        with pytest.raises(fitreport.InputError, match=r"`data\.sql`") as refusal:
            fitreport.tables(queried(address, query))
        assert PASSWORD[:4] not in str(refusal.value)


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("mssql+pyodbc://ann:s3cret@host/db;PWD=s3cret", "mssql://ann@host/db"),
        ("mssql:///?odbc_connect=PWD%3Ds3cret", "mssql:///"),
        ("db2://host;uid=ann;pwd=a/s3cret", "db2://host"),
        ("postgresql://host/db&password=s3cret", "postgresql://host/db"),
        ("sqlite:////srv/a.db;key=a/s3cret", "sqlite:///a.db"),
        ("sqlite:///year=2024/a.db%3Bkey%3Ds3cret", "sqlite:///year=2024/a.db"),
    ],
)
def test_a_url_is_shown_without_its_options(address, shown):
    assert without_secrets(Sql(url=address, query="select 1")).url == shown


@pytest.mark.parametrize(
    "data",
    [
        {"sql": {"url": "sqlite:///none.db;password=s3cret", "query": "select 1"}},
        {"sql": {"url": "nosuch://host:1/db;password=a@s3cret", "query": "select 1"}},
        {"sql": {"url_env": "nosuch://ann:s3cret@host/" + "a" * 200, "query": "select 1"}},
        {"path": "nosuch://ann:s3cret@host/db"},
    ],
)
def test_a_misplaced_url_is_refused_without_its_secret(data):
    with pytest.raises(fitreport.InputError, match="sql") as refusal:
        fitreport.tables(config(score="p", data=data))
    assert "s3cret" not in str(refusal.value)


@pytest.mark.parametrize("backend", ["sqlite", "postgresql", "mysql", "mssql", "duckdb", "unheard_of"])
def test_on_any_database_a_write_is_refused_before_it_is_sent_and_a_read_is_sent_as_written(backend):
    for query in (
        "with x as (select 1) insert into t select * from x",
        "with x as (update t set y = 1 returning *) select * from x",
        "select * into u from t",
        "select * from t into outfile 'x'",
        "select 1; select 2",
        "select 1 drop table t",
        "select * from t for update",
        "select nextval('s')",
        "create table u as select 1",
        "vacuum into 'x'",
        "call tidy()",
        "-- nothing",
    ):
        with pytest.raises(fitreport.InputError, match="may only read"):
            statement_of(query, backend, None)
    for query in (
        "with recursive c(n) as (select 1 union all select n + 1 from c) select * from c",
        "(select 1) union (select 2)",
        "select replace(a, 'insert', ';') as deleted, ':as_of' from t where a like '5%' -- drop;",
    ):
        assert statement_of(query, backend, None) == query


def test_sqlite_reads_json(sqlite):
    assert fetched(sqlite, "select value from json_each('[3, 4]')").value.tolist() == [3, 4]


def test_sqlite_is_not_left_to_take_the_date_for_a_year(sqlite):
    with pytest.raises(fitreport.InputError, match="arithmetic on :as_of"):
        fetched(sqlite, "select * from t where day > :as_of - 30")
    assert len(fetched(sqlite, "select * from t where day > date(:as_of, '-30 days')")) == 80


@pytest.mark.parametrize("backend", ["sqlite", "duckdb"])
def test_a_mistyped_path_creates_no_database(backend, tmp_path):
    with pytest.raises(fitreport.InputError, match="is not there"):
        snapshot(Sql(url=f"{backend}:///laons.db", query="select 1"), tmp_path, None)
    assert not list(tmp_path.iterdir())


def test_an_endless_query_is_stopped(url):
    endless = "with recursive c(n) as (select 1 union all select n from c) select count(*) from c"
    with pytest.raises(fitreport.InputError, match=r"raise `data\.sql\.timeout`"):
        fetched(url, endless, timeout=0.1)


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        ("day <= :as_of", 2),
        ("moment <= :as_of", 1),
        ("moment < :as_of + 1", 2),
        ("moment::timestamptz < :as_of + interval '1 day'", 2),
        ("day = :as_of and day::text = :as_of and moment::date = :as_of", 1),
        (":as_of - day > 0", 1),
        ("day > :as_of::date - 1", 2),
        ("date_trunc('month', moment) = date_trunc('month', :as_of)", 2),
    ],
)
def test_the_date_suits_dates_timestamps_and_text_on_postgresql(postgres, condition, rows):
    moments = "generate_series(timestamp '2026-01-30 10:00', '2026-02-01 10:00', '1 day') as moment"
    query = f"select * from (select moment, moment::date as day from {moments}) as t where {condition}"
    assert len(fetched(postgres, query)) == rows


def test_postgresql_gives_intervals_as_durations_and_infinity_as_the_last_day(postgres):
    query = "select interval '36 hours', date 'infinity', timestamp 'infinity', timestamptz 'infinity'"
    lasted, *ends = fetched(postgres, query).iloc[0]
    assert lasted == pd.Timedelta(hours=36)
    assert [str(end)[:10] for end in ends] == ["9999-12-31"] * 3
