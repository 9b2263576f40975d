"""Stopping a step whose checks failed."""

from periop.errors import PeriopError
from periop.leakage.result import CheckResult


class CheckFailed(PeriopError):
    """`results` holds every check, failed or not."""

    def __init__(self, what: str, results: list[CheckResult]) -> None:
        failures = "".join(f"\n  {result.name}: {result.summary}" for result in results if result.failed)
        super().__init__(f"{what} is blocked by its checks:{failures}")
        self.results = results


def block_on_failure(what: str, results: list[CheckResult], expected: list[str]) -> None:
    """Raise if a check failed that the spec does not expect to."""
    if any(result.failed and result.name not in expected for result in results):
        raise CheckFailed(what, results)
