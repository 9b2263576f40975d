"""Patients that two sources share. One source can test the other's models only without them.

The source that holds the link declares it. So it is that source's cohort which leaves them out, whether it is the one
trained on or the one tested on.
"""

from collections.abc import Iterator

from periop.cohorts.definition import CohortSpec
from periop.errors import PeriopError
from periop.sources.descriptor import Overlap, describe, source_folders, title_of


def count_name(other: str) -> str:
    """The key in `CohortSummary.counts`."""
    return f"patients_in_{other}"


def overlap_queries(spec: CohortSpec) -> dict[str, str]:
    """They ask the raw tables, and not the cohort's SQL, how many such patients the samples have."""
    return {
        count_name(other): f"SELECT count(DISTINCT subject_id) FROM main.samples WHERE subject_id IN ({each.patients})"
        for other, each in describe(spec.source).overlaps.items()
    }


def overlap_notes(spec: CohortSpec, counts: dict[str, int]) -> Iterator[str]:
    """What the card says of each overlap. A criterion that has left such a patient in stops the build."""
    for other, overlap in describe(spec.source).overlaps.items():
        if not (left := counts[count_name(other)]):
            yield f"None of these patients is linked to {title_of(other)}. Some overlap may remain that has no link."
        elif overlap.criterion in spec.criteria:
            raise PeriopError(
                f"{spec.origin(f'keep_{overlap.criterion}')}: keep_{overlap.criterion} leaves in {left:,} patients "
                f"who are linked to {title_of(other)}. Make it false for every row of a patient in: {overlap.patients}"
            )
        else:
            yield f"{left:,} of these patients are linked to {title_of(other)}, so neither can test the other's models."


def overlap_refusal(spec: CohortSpec, other: CohortSpec, counts: dict[str, int] | None = None) -> str | None:
    """Why `spec` may not be paired with `other`, by its release's `counts`, or before a build by its criteria."""
    overlap = _overlap(spec.source, other.source)
    if not overlap or (
        overlap.criterion in spec.criteria if counts is None else counts.get(count_name(other.source)) == 0
    ):
        return None
    return (
        f"{spec.name} keeps patients who are also in {title_of(other.source)}, so {other.name} is not external to it. "
        f"Use a cohort of {title_of(spec.source)} that has the criterion {overlap.criterion}"
    )


def _overlap(source: str, other: str) -> Overlap | None:
    """A release can outlive the package that provided its source."""
    return describe(source).overlaps.get(other) if source in source_folders() else None
