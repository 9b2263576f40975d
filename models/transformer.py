"""A Transformer encoder (Vaswani et al., 2017) over the windows, read at a token that holds the static columns."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from periop.models.interface import Layout
from periop.models.network import Batch
from periop.models.trajectory import TrajectoryNetwork, TrajectorySettings


@dataclass(frozen=True)
class TransformerSettings(TrajectorySettings):
    layers: int = 4
    heads: int = 8


class Transformer(TrajectoryNetwork):
    settings_class = TransformerSettings
    positions_th: Tensor

    def __init__(self, settings: TransformerSettings, layout: Layout) -> None:
        super().__init__(settings, layout)
        width = settings.width
        self.static = nn.Linear(self.static_width, width)
        self.step = nn.Linear(self.step_width, width)
        # Positions count back from the latest window, so earlier empty windows change nothing.
        angles = torch.arange(self.windows).flip(0)[:, None] / 10_000 ** (torch.arange(0, width, 2) / width)
        self.register_buffer("positions_th", torch.stack([angles.sin(), angles.cos()], -1).flatten(1), persistent=False)
        self.blocks = nn.ModuleList(
            nn.TransformerEncoderLayer(width, settings.heads, 4 * width, settings.dropout, batch_first=True)
            for _ in range(settings.layers)
        )
        self.head = self.outcome_head(width)

    def forward(self, batch: Batch) -> Tensor:
        # b: samples, t: the static token and then the windows, h: hidden.
        steps = self.steps(batch)
        windows_bth = self.step(steps.flat()) + self.positions_th
        tokens_bth = torch.cat([self.static(steps.static_bs)[:, None], windows_bth], dim=1)
        ignored_bt = functional.pad(steps.empty_bt, (1, 0), value=False)
        for block in self.blocks:
            tokens_bth = block(tokens_bth, src_key_padding_mask=ignored_bt)
        return self.head(tokens_bth[:, 0])
