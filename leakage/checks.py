"""The blocking checks on a cohort's tables, in the order they are reported."""

from periop.cohorts.spec import CohortSpec
from periop.leakage.blindness import future_blindness
from periop.leakage.label_copies import label_not_in_features
from periop.leakage.raw_rules import attach_records, declared_exceptions, patient_identity, prediction_time
from periop.leakage.release_rules import (
    cutoff,
    external_only,
    outcome_after_prediction,
    patient_split,
    temporal_order,
)
from periop.leakage.result import CheckResult
from periop.sources.staging import Staged
from periop.warehouse import Connection


def release_checks(db: Connection, spec: CohortSpec) -> list[CheckResult]:
    """The checks that need only a release's own `samples`, `outcomes`, `folds`, `visible_events` and `features`."""
    checks = (cutoff, patient_split, temporal_order, outcome_after_prediction, label_not_in_features, external_only)
    return [check(db, spec) for check in checks]


def raw_checks(db: Connection, spec: CohortSpec, staged: Staged) -> list[CheckResult]:
    """The checks against the staged dump. Here `samples` also has `timeline_id` and the `declared_` columns."""
    attach_records(db, staged)
    checks = (prediction_time, patient_identity, declared_exceptions)
    return [future_blindness(db, spec, staged), *(check(db, spec) for check in checks)]
