"""What each event code means, for a release's codes.parquet."""

from collections.abc import Sequence

import polars as pl

from periop.sources.concepts.dictionary import OwnConcept, concepts, source_concepts
from periop.sources.concepts.lookups import create_table
from periop.sources.descriptor import describe
from periop.warehouse import Connection, identifier


def describe_codes(db: Connection, source: str, relation: str, own: Sequence[OwnConcept] = ()) -> pl.DataFrame:
    """`code`, `category`, `description`, `unit` and `source_ids` of each code in `relation`. Needs the raw tables."""
    items_of = source_concepts(source).items_of
    rows = [{"code": c.code, "unit": c.unit, "source_ids": items_of(c)} for c in (*concepts(), *own) if items_of(c)]
    rows.append({"code": "demographic/age", "unit": "years", "source_ids": []})
    create_table(db, "concept_meanings", rows)
    return db.sql(f"""
        WITH used AS (SELECT DISTINCT code FROM {identifier(relation)})
        SELECT
            code,
            split_part(code, '/', 1) AS category,
            coalesce(title, replace(replace(substr(code, length(category) + 2), '/', ': '), '_', ' ')) AS description,
            coalesce(unit, nullif(regexp_extract(code, '^drug/(?:{source}/)?[^/]+/?(.*)', 1), '')) AS unit,
            coalesce(source_ids, regexp_extract_all(code, '/(?:icd9|icd10|{source})/(.*)', 1)) AS source_ids
        FROM used
        LEFT JOIN concept_meanings USING (code)
        LEFT JOIN ({titles_query(source)}) USING (code)
        ORDER BY code
    """).pl()


def titles_query(source: str) -> str:
    """SQL for the `code` and `title` of each code in `used` that the dump's own dictionaries describe."""
    own = describe(source).folder / "titles.sql"
    return own.read_text(encoding="utf-8") if own.is_file() else "SELECT '' AS code, '' AS title"
