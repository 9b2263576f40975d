from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from periop.releases import content_hash as module
from periop.releases.content_hash import content_hash

ROWS = {"id": [1, 2, 3], "code": ["ab", "c", None], "value": [0.0, None, 1.5], "time": [datetime(2100, 1, 1)] * 3}


def hash_of(tmp_path, rows, **options):
    pq.write_table(pa.table(rows), tmp_path / "t.parquet", **options)
    return content_hash(tmp_path / "t.parquet")


def test_how_the_file_is_written_and_read_leaves_no_trace(tmp_path, monkeypatch):
    plain = hash_of(tmp_path, ROWS)
    monkeypatch.setattr(module, "BATCH_CELLS", 16)  # one row a batch
    respelled = ROWS | {"code": pa.array(ROWS["code"], pa.large_string()), "value": [-0.0, None, 1.5]}
    assert hash_of(tmp_path, respelled, compression="gzip", row_group_size=2) == plain


@pytest.mark.parametrize(
    "change",
    [
        {"id": [1, 3, 2]},
        {"id": pa.array([1, 2, 3], pa.int32())},
        {"code": ["a", "bc", None]},
        {"code": ["ab", "c", ""]},
        {"value": [None, 0.0, 1.5]},
        {"value": [0.0, None, 1.5000000000000002]},
        {"time": [datetime(2100, 1, 1, microsecond=1)] * 3},
    ],
)
def test_any_change_to_the_rows_changes_the_hash(tmp_path, change):
    assert hash_of(tmp_path, ROWS | change) != hash_of(tmp_path, ROWS)
