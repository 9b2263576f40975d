"""The audits of a spec's own features, as one check of its release."""

from collections.abc import Mapping
from pathlib import Path

from periop.leakage.auditing.verdict import AuditFinding, Verdict
from periop.leakage.blindness import LEAKS_IN_SUMMARY
from periop.leakage.result import CheckResult, not_checked

NAME = "own_features"


def own_features(verdicts: Mapping[str, Verdict]) -> CheckResult:
    """`verdicts` has one for each entry of the spec's `features`, by its name."""
    if leaky := {name: verdict.leaks for name, verdict in verdicts.items() if not verdict.passed}:
        found = [f"In {name}, {'; '.join(map(_in_words, leaks[:LEAKS_IN_SUMMARY]))}." for name, leaks in leaky.items()]
        summary = f"{' '.join(found)} `periop audit` on the same file lists every leak."
        changed = [leak.name for leaks in leaky.values() for leak in leaks]
        return CheckResult(name=NAME, result="failed", summary=summary, details={"leaks": [*changed]})
    if untried := [name for name, verdict in verdicts.items() if "others absent" not in verdict.covered]:
        return not_checked(NAME, f"The cohort is too small to run {', '.join(untried)} with other patients absent.")
    lookups = sorted({file.name for verdict in verdicts.values() for file in verdict.coverage.files_not_blinded})
    unblinded = f"Read and not blinded: {', '.join(lookups)}. " if lookups else ""
    summary = (
        f"The columns of {', '.join(verdicts)} are the same with the future hidden, and with other patients absent in "
        f"the samples tried. {unblinded}The card says what the audit does not cover."
    )
    return CheckResult(name=NAME, result="passed", summary=summary)


def publishable(verdict: Verdict) -> Verdict:
    """Without the folders of this machine, and without an error's text, which may quote a patient's values."""
    seen = verdict.coverage
    plain = {
        "files_not_blinded": tuple(Path(file.name) for file in seen.files_not_blinded),
        "subset_error": seen.subset_error and "see `periop audit`.",
    }
    return verdict.model_copy(update={"coverage": seen.model_copy(update=plain)})


def _in_words(leak: AuditFinding) -> str:
    sources = " and ".join(leak.sources)
    if leak.test == "files read":
        return f"the code reads patient data from {sources}, where nothing is hidden"
    when = "the future is hidden" if leak.test == "future hidden" else "other patients are absent"
    return f"{leak.name} changes in {leak.samples:,} samples when {when}" + f", as it reads {sources}" * bool(sources)
