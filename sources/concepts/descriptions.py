"""What each event code means, for a release's codes.parquet."""

from pathlib import Path

import polars as pl

from periop.sources.concepts.dictionary import concepts
from periop.sources.concepts.lookups import create_table
from periop.sources.schema import Source
from periop.warehouse import Connection, identifier

MIMIC_TITLES = Path(__file__).with_name("mimic_titles.sql")


def describe_codes(db: Connection, source: Source, relation: str) -> pl.DataFrame:
    """`code`, `category`, `description`, `unit` and `source_ids` of each code in `relation`. Needs the raw tables."""
    rows = [{"code": c.code, "unit": c.unit, "source_ids": c.items(source)} for c in concepts() if c.items(source)]
    rows.append({"code": "demographic/age", "unit": "years", "source_ids": []})
    create_table(db, "concept_meanings", rows)
    titles = MIMIC_TITLES.read_text(encoding="utf-8") if source == "mimic" else "SELECT '' AS code, '' AS title"
    return db.sql(f"""
        WITH used AS (SELECT DISTINCT code FROM {identifier(relation)})
        SELECT
            code,
            split_part(code, '/', 1) AS category,
            coalesce(title, replace(replace(substr(code, length(category) + 2), '/', ': '), '_', ' ')) AS description,
            unit,
            coalesce(source_ids, regexp_extract_all(code, '/(?:icd9|icd10|{source})/(.*)', 1)) AS source_ids
        FROM used
        LEFT JOIN concept_meanings USING (code)
        LEFT JOIN ({titles}) USING (code)
        ORDER BY code
    """).pl()
