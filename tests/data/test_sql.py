"""SQLite, and a PostgreSQL server of these tests' own, which listens only on a socket in a private folder."""

import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from samples import cell, config, simulated

import fitreport

pytestmark = pytest.mark.xdist_group("sql")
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
    assert cell(fitreport.tables(queried(url, "select * from t"))["measures"], "n").estimate == 80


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
        postgres: "select pg_terminate_backend(pg_backend_pid()), * from t",
    }
    for address, query in faults.items():
        with pytest.raises(fitreport.InputError, match=r"`data\.sql`") as refusal:
            fitreport.tables(queried(address, query))
        assert PASSWORD not in str(refusal.value)
