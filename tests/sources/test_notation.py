"""Decimal commas and dates with the year last are read where the cells settle them, and never guessed."""

from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from periop.benchmarks.evaluation.user_file import read_predictions
from periop.errors import PeriopError
from periop.sources.readers import csv_blocks
from periop.sources.readers.any_file import read_table
from periop.sources.schema import Table


@pytest.fixture
def read(tmp_path):
    def column(kind, *cells):
        file = tmp_path / "table.csv"
        file.write_text("id;cell\n" + "".join(f"1;{cell}\n" for cell in cells))
        return read_table(file, Table(columns={"id": "BIGINT", "cell": kind}))["cell"].to_pylist()

    return column


@pytest.mark.parametrize(
    ("kind", "cells", "values"),
    [
        ("DOUBLE", ["1,234", "-0,5", "1,5E-03", "7"], [1.234, -0.5, 0.0015, 7]),
        ("DOUBLE", ["1.234", "0.125"], [1.234, 0.125]),
        ("VARCHAR", ["70,5", "584.9, N17.9", "a,b", "120/80"], ["70.5", "584.9, N17.9", "a,b", "120/80"]),
        ("VARCHAR", ["1,5", "2.5", "3.5"], ["1,5", "2.5", "3.5"]),
        ("VARCHAR", ["1,200"], ["1,200"]),
        ("TIMESTAMP", ["1/2/2150", "13/2/2150 6:05"], [datetime(2150, 2, 1), datetime(2150, 2, 13, 6, 5)]),
        ("TIMESTAMP", ["1/2/2150", "2/13/2150 12:05 AM"], [datetime(2150, 1, 2), datetime(2150, 2, 13, 0, 5)]),
        ("TIMESTAMP", ["31.01.2150 23:59:59.25", ""], [datetime(2150, 1, 31, 23, 59, 59, 250000), None]),
        ("TIMESTAMP", ["03/03/2150"], [datetime(2150, 3, 3)]),
    ],
)
def test_cells_that_settle_it(kind, cells, values, read):
    assert read(kind, *cells) == values


@pytest.mark.parametrize(
    ("kind", "cells", "message"),
    [
        ("DOUBLE", ["7", "1.234"], "line 3, column cell: '1.234' may have a decimal mark or a thousands mark"),
        ("DOUBLE", ["1,234"], "'1,234' may have a decimal mark or a thousands mark"),
        ("BIGINT", ["1.000"], "'1.000' may have a decimal mark or a thousands mark"),
        ("DOUBLE", ["0,5", "1.234"], "line 3, column cell: '1.234' has a point"),
        ("DOUBLE", ["0.5", "1,234"], "line 3, column cell: '1,234' is not a number"),
        ("TIMESTAMP", ["01/02/2150", "03/04/2150"], "line 2, .* may have the day or the month first.* Likewise line 3"),
        ("TIMESTAMP", ["13/02/2150", "02/13/2150"], "may have the day or the month first"),
        ("TIMESTAMP", ["2150-01-02", "13/02/2150"], "line 3, .* not in the order of the rest"),
        ("TIMESTAMP", ["13/02/2150", "30/02/2150"], "line 3, .* is not a date"),
        ("TIMESTAMP", ["13/02/2150", "13/02/50"], "line 3, .* is not a date"),
        ("TIMESTAMP", ["13/02/2150 06:00:00-05:00"], "line 2, .* no time zone"),
    ],
)
def test_cells_that_do_not(kind, cells, message, read):
    with pytest.raises(PeriopError, match=message):
        read(kind, *cells)


def test_a_cell_in_a_later_block_settles_the_earlier_ones(read, monkeypatch):
    monkeypatch.setattr(csv_blocks, "MAX_ROW_BYTES", 64)
    assert read("DOUBLE", *["1,234"] * 30, "0,5")[0] == 1.234
    assert read("TIMESTAMP", *["01/02/2150"] * 30, "01/13/2150")[0] == datetime(2150, 1, 2)


def test_dates_as_text_in_parquet(tmp_path):
    pq.write_table(pa.table({"at": ["01/02/2150", "13/02/2150"]}), tmp_path / "table.parquet")
    rows = read_table(tmp_path / "table.parquet", Table(columns={"at": "TIMESTAMP"}))
    assert rows["at"].to_pylist() == [datetime(2150, 2, 1), datetime(2150, 2, 13)]


def test_predictions_with_decimal_commas(tmp_path):
    (tmp_path / "risks.csv").write_text("sample_id;prediction\n1;0,125\n2;1\n")
    rows = read_predictions(tmp_path / "risks.csv", {"aki": ("aki", None)}, None, "risks.csv")
    assert rows["prediction"].to_list() == [0.125, 1]
