"""One patient's rollouts, decoded into the labs that the plans move most."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from torch import Tensor

from periop.benchmarks.whatif.plans import Plan
from periop.benchmarks.whatif.simulation import with_interval
from periop.benchmarks.whatif.support import Support
from periop.features.trajectory_encoder import TrajectoryEncoder
from periop.models.interface import Arrays
from periop.models.network import Batch

SHOWN = 3
MIN_MEASURED_SHARE = 0.25  # as often after the decision time as the commonest: the decoder has not learnt the rest
COLUMNS = {"plan": pl.String, "code": pl.String} | dict.fromkeys(["hours", "value", "low", "high"], pl.Float64)


def trajectories(support: Support, arrays: Arrays, plans: Sequence[Plan]) -> pl.DataFrame:
    """In each code's own unit, by hours from the decision time."""
    if not plans:
        return pl.DataFrame(schema=COLUMNS)
    simulation, network, encoder = support.simulation, support.network, support.simulation.fitted.encoder
    assert isinstance(encoder, TrajectoryEncoder)
    tensors = simulation.tensors(plans)

    def decode(batch: Batch) -> list[Tensor]:
        rollouts = network.roll_out(batch, simulation.decision_hours, tensors, simulation.rollouts)
        return [network.dynamics.decoder(rollouts.states_bprtd)]

    (scores_prtf,) = simulation.run(arrays, len(plans), decode)[0]
    hours_pt = np.pad(
        24 * network.planned_days(simulation.known, tensors).cumsum(dim=1).cpu().numpy(), [(0, 0), (1, 0)]
    )
    codes = [*encoder.codes["lab"], *encoder.codes["vital"]]
    rows = []
    for column in _most_moved(support, scores_prtf):
        values_ptr = encoder.scales[codes[column]].value(scores_prtf[..., column]).swapaxes(1, 2)
        for plan, hours_t, values_tr in zip(plans, hours_pt, values_ptr, strict=True):
            points = np.vstack([hours_t, with_interval(values_tr)]).T.tolist()
            rows += [(plan.name, codes[column], *point) for point in points]
    return pl.DataFrame(rows, COLUMNS, orient="row")


def _most_moved(support: Support, scores_prtf: np.ndarray) -> np.ndarray:
    later = np.concatenate([support.references[name][:, support.simulation.known :] for name in ("labs", "vitals")], -1)
    measured_f = (~np.isnan(later)).sum(axis=(0, 1))
    learnt = np.flatnonzero(measured_f > MIN_MEASURED_SHARE * measured_f.max())
    moved = np.ptp(scores_prtf[:, :, -1, learnt].mean(axis=1), axis=0)
    return learnt[np.argsort(-moved, kind="stable")[:SHOWN]]
