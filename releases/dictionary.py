"""A release's features, described: one row for each."""

import polars as pl

from periop.features.meanings import Meaning, meanings
from periop.features.table_columns import feature_codes
from periop.releases.manifest import Manifest
from periop.sources.descriptor import source_folders

SCHEMA = dict.fromkeys(["feature", "meaning", "unit", "source", "source_ids"], str) | {"missing": int}


def feature_dictionary(manifest: Manifest, codes: pl.DataFrame) -> pl.DataFrame:
    spec, missing = manifest.spec, manifest.profile.missing
    known = meanings(spec.source, spec.own_concepts)
    if spec.features and spec.source in source_folders():  # a user's column may be named like another source's
        own_codes, built_in = {(concept.code,) for concept in spec.own_concepts}, feature_codes(spec.source)
        known = {name: each for name, each in known.items() if name in built_in or each.made_from in own_codes}
    other = Meaning("Your own feature" if spec.features else "From another version of periop", None, spec.features)
    ids = dict(codes["code", "source_ids"].rows())
    rows = []
    for name, count in missing.items():
        text, unit, made_from = known.get(name, other)
        source_ids = ", ".join(item for code in made_from for item in ids.get(code) or ())
        rows.append((name, text, unit, ", ".join(made_from) or None, source_ids or None, count))
    share = pl.col("missing") / sum(manifest.profile.samples.values())
    return pl.DataFrame(rows, SCHEMA, orient="row").with_columns(missing_share=share)
