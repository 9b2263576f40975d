"""A source's folder, written batch by batch under the real file names and headers."""

import gzip
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Literal

import polars as pl
import pyarrow.parquet as pq

from periop.sources.synthetic.catalogue import Source, entries

FileFormat = Literal["csv", "parquet"]


class DumpWriter(ExitStack):
    def __init__(self, folder: Path, source: Source, file_format: FileFormat) -> None:
        super().__init__()
        self.folder = folder
        self.rows: Counter[str] = Counter()
        self._source = source
        self._format = file_format
        self._writers: dict[str, Any] = {}

    def append(self, table: str, rows: pl.DataFrame) -> None:
        """A first column that `rows` lacks is the table's row id, and is numbered. Others are left empty."""
        header = entries("headers")[self._source][table].split(",")
        if header[0] not in rows.columns:
            rows = rows.with_columns((pl.int_range(pl.len()) + self.rows[table] + 1).alias(header[0]))
        rows = rows.with_columns(pl.lit(None, pl.String).alias(name) for name in header if name not in rows.columns)
        path = self.folder / table
        path.parent.mkdir(parents=True, exist_ok=True)
        write = self._write_parquet if self._format == "parquet" else self._write_csv
        write(table, path, rows.select(header))
        self.rows[table] += rows.height

    def _write_parquet(self, table: str, path: Path, rows: pl.DataFrame) -> None:
        arrow = rows.to_arrow(compat_level=pl.CompatLevel.oldest())
        if table not in self._writers:
            self._writers[table] = self.enter_context(pq.ParquetWriter(path.with_suffix(".parquet"), arrow.schema))
        self._writers[table].write_table(arrow)

    def _write_csv(self, table: str, path: Path, rows: pl.DataFrame) -> None:
        """VitalDB's files are plain, with a byte-order mark and CRLF. The others are gzipped, with no time stamp."""
        vitaldb, first = self._source == "vitaldb", table not in self._writers
        if first and vitaldb:
            self._writers[table] = self.enter_context(path.with_suffix(".csv").open("wb"))
        elif first:
            self._writers[table] = self.enter_context(gzip.GzipFile(path.with_suffix(".csv.gz"), "wb", 1, mtime=0))
        text = rows.write_csv(
            include_header=first,
            include_bom=first and vitaldb,
            line_terminator="\r\n" if vitaldb else "\n",
            datetime_format="%Y-%m-%d %H:%M:%S",
        )
        self._writers[table].write(text.encode())
