"""Whether two releases may hold the same patients."""

import math
from itertools import permutations

import polars as pl

from periop.cohorts.overlap import overlap_refusal
from periop.errors import PeriopError
from periop.features.table_columns import statistics
from periop.releases.release import Release
from periop.sources.descriptor import describe, title_of

FEWEST_TESTS, MOST_TESTS = 4, 8  # laboratory tests that are compared
FEWEST_MATCHES = 3  # patients. One or two can be chance
AGE_GAP = 1.5  # years, as a conversion may work age out otherwise


def separateness(trained: Release, tested: Release) -> str:
    """What was checked and what could not be, in words. Refuses releases that may share patients."""
    ours, theirs = trained.manifest, tested.manifest
    if ours.spec.source == theirs.spec.source:
        return _within_one_source(trained, tested)
    for own, other in permutations([ours, theirs]):
        if refusal := overlap_refusal(own.spec, other.spec, own.summary.counts):
            raise PeriopError(f"{refusal}.")
    found = [f"The cohorts come from two sources, whose ids cannot be compared. {_by_results(trained, tested)}"]
    for own, other in permutations([ours, theirs]):
        source = describe(own.spec.source)
        if other.spec.source in source.overlaps:
            found.append(f"No patient of {own.cohort} is linked to {other.cohort}'s source, but links can be missing.")
        if source.opener:
            found.append(
                f"periop cannot know where the data of {own.cohort} came from, and would miss a copy whose values were "
                f"changed. Only you can confirm that it holds no patient of {other.cohort}."
            )
    return " ".join(found)


def _within_one_source(trained: Release, tested: Release) -> str:
    both = f"{trained.cohort} and {tested.cohort} both come from {title_of(trained.manifest.spec.source)}"
    ours, theirs = ({name: file.sha256 for name, file in each.manifest.inputs.items()} for each in (trained, tested))
    tables = {name for name in ours.keys() & theirs.keys() if not name.startswith("file ")}  # not a spec's own files
    if not tables or any(ours[table] != theirs[table] for table in tables):
        raise PeriopError(
            f"{both}, but not from the same files, so their ids cannot show that they share no patient. Build both "
            "from one dump, or test on another source."
        )
    if shared := len({*trained.all.samples["subject_id"]} & {*tested.all.samples["subject_id"]}):
        raise PeriopError(
            f"{both} and share {shared:,} patients, so neither is external to the other. Test on another source, or "
            "give the two cohorts criteria that no patient meets both of."
        )
    return f"{both}, and no patient's id is in both. This is a test on other patients, and not on another source."


def _by_results(trained: Release, tested: Release) -> str:
    """A copy under other ids and dates still has its patients' laboratory results, sex and age."""
    last = [each.feature for each in statistics() if each.statistic == "last" and each.code.startswith("lab/")]
    ours, theirs = (each.all.features.with_columns(each.all.samples["subject_id"]) for each in (trained, tested))

    def power(test: str) -> float:
        """Common tests with many distinct values tell patients apart best."""
        return min(each[test].count() / each.height * math.log(each[test].n_unique()) for each in (ours, theirs))

    tests = sorted((test for test in last if test in ours and test in theirs and power(test)), key=power, reverse=True)
    tests = tests[:MOST_TESTS]
    ours, theirs = (
        each.select("subject_id", "sex", "age", *(pl.col(test).round_sig_figs(3) for test in tests)).drop_nulls()
        for each in (ours, theirs)
    )
    if len(tests) < FEWEST_TESTS or ours.is_empty() or theirs.is_empty():
        return "They have too few laboratory results in common to look for the same patient in both."
    is_alike = (pl.col("sex") == pl.col("sex_right")) & ((pl.col("age") - pl.col("age_right")).abs() <= AGE_GAP)
    pairs = theirs.unique().join(ours.unique(), on=tests)
    # By chance, far more of those with the same results would differ in sex or age than agree.
    alike, unlike = (pairs.filter(rows)["subject_id"].n_unique() for rows in (is_alike, ~is_alike))
    what = f"the sex, age and last results of {len(tests)} laboratory tests of a patient of {trained.cohort}"
    if alike >= FEWEST_MATCHES and alike > unlike:
        raise PeriopError(
            f"{alike:,} patients of {tested.cohort} have {what}, so one seems to be a copy of the other's data. Test "
            "on a cohort whose patients come from elsewhere."
        )
    compared = theirs["subject_id"].n_unique()
    return f"Of the {compared:,} patients of {tested.cohort} who could be compared, {alike:,} have {what}."
