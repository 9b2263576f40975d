"""A split's event sequences as a PyTorch dataset, for users' own models."""

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import Dataset

PADDING, UNSEEN = 0, 1


class EventDataset(Dataset[dict[str, Tensor]]):
    """One item per sample: `sample_id`, `label`, and for each event its `code`, `value` and `hours_before`.

    `vocabulary[code]` is the code's name. It comes from the training rows; other codes share one index.
    `value` is unscaled, and NaN for an event that has none.
    """

    def __init__(self, samples: pl.DataFrame, label: str, events: pl.LazyFrame, training_events: pl.LazyFrame) -> None:
        seen = training_events.select(pl.col("code").unique()).collect(engine="streaming")["code"].sort()
        self.vocabulary = ["<padding>", "<unseen>", *seen]
        rows = (
            events.join(samples.lazy().select("sample_id", "prediction_time"), on="sample_id", maintain_order="left")
            .select(
                "sample_id",
                pl.col("code").replace_strict(seen, range(2, len(seen) + 2), default=UNSEEN, return_dtype=pl.Int32),
                pl.col("value").cast(pl.Float32),
                hours_before=((pl.col("prediction_time") - pl.col("time")).dt.total_seconds() / 3600).cast(pl.Float32),
            )
            .collect(engine="streaming")
            .sort("sample_id", maintain_order=True)
        )
        self._ids = samples["sample_id"].to_numpy()
        self._labels = samples[f"label_{label}"].cast(pl.Float32).to_numpy()
        owners = rows["sample_id"].to_numpy()
        self._starts, self._ends = np.searchsorted(owners, self._ids), np.searchsorted(owners, self._ids, side="right")
        self._events = {name: rows[name].to_numpy() for name in ("code", "value", "hours_before")}

    def __len__(self) -> int:
        return len(self._ids)

    def __getitem__(self, index: int) -> dict[str, Tensor]:
        span = slice(self._starts[index], self._ends[index])
        item = {name: torch.tensor(column[span]) for name, column in self._events.items()}
        return item | {"sample_id": torch.tensor(self._ids[index]), "label": torch.tensor(self._labels[index])}

    @staticmethod
    def collate(items: list[dict[str, Tensor]]) -> dict[str, Tensor]:
        """Pad sequences on the right. `mask` is true where there is an event."""
        batch = {name: torch.stack([item[name] for item in items]) for name in ("sample_id", "label")}
        for name in ("code", "value", "hours_before"):
            batch[name] = pad_sequence([item[name] for item in items], batch_first=True, padding_value=PADDING)
        return batch | {"mask": batch["code"] != PADDING}
