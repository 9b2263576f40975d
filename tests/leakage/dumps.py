"""A staged dump from a few rows."""

from periop.sources.staging import Staged
from periop.warehouse import write_parquet
from tests.raw import raw


def staged_rows(folder, source, **given):
    files = {name: folder / f"{name}.parquet" for name in given}
    with raw(source, **given) as db:
        for name, file in files.items():
            write_parquet(db, f"FROM {name}", file)
    return Staged(source=source, synthetic=True, fingerprint="", files=files, rows={}, absent=[], inputs={}, notes=[])
