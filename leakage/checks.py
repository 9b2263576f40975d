"""The blocking checks on a cohort's tables, in the order they are reported."""

from periop.cohorts.spec import CohortSpec
from periop.leakage.label_copies import label_not_in_features
from periop.leakage.release_rules import (
    cutoff,
    external_only,
    outcome_after_prediction,
    patient_split,
    temporal_order,
)
from periop.leakage.result import CheckResult
from periop.warehouse import Connection


def release_checks(db: Connection, spec: CohortSpec) -> list[CheckResult]:
    """The checks that need only a release's own `samples`, `outcomes`, `folds`, `visible_events` and `features`."""
    checks = (cutoff, patient_split, temporal_order, outcome_after_prediction, label_not_in_features, external_only)
    return [check(db, spec) for check in checks]
