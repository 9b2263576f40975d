"""1,000 bootstraps of AUROC and AUPRC on 6,000 rows, against a scikit-learn loop over the same resamples."""

from time import process_time

import numpy as np
from scipy.special import expit
from sklearn.metrics import average_precision_score, roc_auc_score

from periop.benchmarks.statistics.bootstrap import Resamples
from periop.benchmarks.statistics.metrics import ranking

ROWS = 6000
EVENT_RATES = (0.02, 0.15, 0.5)  # periop's time grows with the number of events


def compare(event_rate: float) -> str:
    generator = np.random.default_rng(0)
    outcome = generator.random(ROWS) < event_rate
    risk = expit(generator.normal(outcome * 1.5 - 2))

    start = process_time()
    resamples = Resamples(np.arange(ROWS))
    (draws,) = resamples.draw([ranking(outcome, risk)])
    ours = process_time() - start

    drawn = [np.repeat(np.arange(ROWS), times) for times in np.hstack(list(resamples.weights()))[:, 1:].T.astype(int)]
    start = process_time()
    looped = [
        [metric(outcome[rows], risk[rows]) for rows in drawn] for metric in (roc_auc_score, average_precision_score)
    ]
    theirs = process_time() - start

    gap = np.abs(np.array([draws["auroc"][1:], draws["auprc"][1:]]) - looped).max()
    return (
        f"{event_rate:.0%} events: periop {ours:.3f} s, scikit-learn {theirs:.2f} s of CPU, "
        f"{theirs / ours:.0f} times as fast; largest difference {gap:.0e}"
    )


if __name__ == "__main__":
    for rate in EVENT_RATES:
        print(compare(rate))
