from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import pytest

from periop.reads import files_read
from periop.warehouse import attach_parquet, connect


@pytest.fixture
def db(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with connect() as db:
        for name in ("a.csv", "b.csv", "it's é.csv.gz", "a.parquet", "a.json"):
            db.execute("COPY (SELECT 1 AS n) TO ?", [name])
        yield db


def paths(*names):
    return {Path(name).resolve() for name in names}


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("FROM read_csv('a' || '.csv')", ["a.csv"]),
        ("FROM '*.csv'", ["a.csv", "b.csv"]),
        ("FROM 'it''s é.csv.gz'", ["it's é.csv.gz"]),
        ("SELECT count(*) FROM 'a.parquet'", ["a.parquet"]),
        ("FROM 'a.json', read_text('b.csv')", ["a.json", "b.csv"]),
        ("COPY (FROM 'a.csv') TO 'written.csv'", ["a.csv"]),
        ("FROM glob('*')", []),
    ],
)
def test_each_file_read_is_found_though_it_was_read_before(db, query, names):
    db.execute(query).fetchall()
    with files_read(db) as files:
        db.execute(query).fetchall()

    assert files == paths(*names)


def test_an_earlier_cursor_and_view_count_and_another_database_on_another_thread_does_not(db):
    def elsewhere():
        with connect() as other, files_read(other) as files:
            other.execute("FROM 'b.csv'").fetchall()
        return files

    attach_parquet(db, "numbers", Path("a.parquet"))
    cursor = db.cursor()
    with files_read(db) as files, ThreadPoolExecutor() as pool:
        others = pool.submit(elsewhere).result()
        pool.submit(lambda: cursor.execute("FROM numbers").fetchall()).result()

    assert (files, others) == (paths("a.parquet"), paths("b.csv"))


def test_each_block_holds_its_own_reads(db):
    with files_read(db) as outer:
        db.execute("FROM 'a.csv', 'b.csv'").fetchall()
        with files_read(db) as inner:
            db.execute("FROM 'b.csv'").fetchall()
        db.execute("FROM 'a.json'").fetchall()
    with files_read(db) as later:
        db.execute("FROM 'a.parquet'").fetchall()

    assert (outer, inner, later) == (paths("a.csv", "b.csv", "a.json"), paths("b.csv"), paths("a.parquet"))


def test_a_failed_transaction_keeps_its_error_and_its_reads(db):
    with pytest.raises(duckdb.InvalidInputException, match="mine"), files_read(db) as files:
        db.execute("BEGIN; SELECT error('mine' || n) FROM 'a.csv'").fetchall()

    assert files == paths("a.csv")
