"""A release's features, described: one row for each."""

import polars as pl

from periop.features.meanings import Meaning, meanings
from periop.releases.manifest import Manifest

SCHEMA = dict.fromkeys(["feature", "meaning", "unit", "source", "source_ids"], str) | {"missing": int}


def feature_dictionary(manifest: Manifest, codes: pl.DataFrame) -> pl.DataFrame:
    spec, missing = manifest.spec, manifest.profile.missing
    known = meanings(spec.source, spec.own_concepts)
    for code in (each for each in manifest.own_features if each.origin in spec.features):
        known |= dict.fromkeys(code.columns, Meaning("Your own feature", None, (code.origin,)))
    ids = dict(codes["code", "source_ids"].rows())
    rows = []
    for name, count in missing.items():
        text, unit, made_from = known.get(name, Meaning("From another version of periop"))
        source_ids = ", ".join(item for code in made_from for item in ids.get(code) or ())
        rows.append((name, text, unit, ", ".join(made_from) or None, source_ids or None, count))
    share = pl.col("missing") / sum(manifest.profile.samples.values())
    return pl.DataFrame(rows, SCHEMA, orient="row").with_columns(missing_share=share)
