"""A temporal convolutional network (Bai, Kolter and Koltun, 2018), read at its last window."""

import torch
from torch import Tensor, nn
from torch.nn.utils.parametrizations import weight_norm

from periop.models.interface import Layout
from periop.models.network import Batch
from periop.models.trajectory import TrajectoryNetwork, TrajectorySettings

KERNEL = 3


class ResidualBlock(nn.Module):
    """Two dilated causal convolutions, weight-normalised."""

    def __init__(self, inputs: int, width: int, dilation: int, dropout: float) -> None:
        super().__init__()
        self.body = nn.Sequential()
        for channels in (inputs, width):
            past = nn.ConstantPad1d(((KERNEL - 1) * dilation, 0), 0.0)
            convolution = weight_norm(nn.Conv1d(channels, width, KERNEL, dilation=dilation))
            self.body.extend([past, convolution, nn.ReLU(), nn.Dropout(dropout)])
        self.skip = nn.Identity() if inputs == width else nn.Conv1d(inputs, width, 1)

    def forward(self, inputs_bht: Tensor) -> Tensor:
        return torch.relu(self.body(inputs_bht) + self.skip(inputs_bht))


class Tcn(TrajectoryNetwork):
    """It has at least `layers` blocks, and as many more as it takes for the last window to see the first."""

    settings_class = TrajectorySettings

    def __init__(self, settings: TrajectorySettings, layout: Layout) -> None:
        super().__init__(settings, layout)
        self.static = nn.Linear(self.static_width, settings.width)
        self.blocks = nn.Sequential()
        inputs, receptive_field = self.step_width + settings.width, 1
        while len(self.blocks) < settings.layers or receptive_field < self.windows:
            dilation = 2 ** len(self.blocks)
            self.blocks.append(ResidualBlock(inputs, settings.width, dilation, settings.dropout))
            inputs, receptive_field = settings.width, receptive_field + 2 * (KERNEL - 1) * dilation
        self.head = self.outcome_head(settings.width)

    def forward(self, batch: Batch) -> Tensor:
        # b: samples, t: windows, h: channels.
        steps = self.steps(batch)
        static_bth = self.static(steps.static_bs)[:, None].expand(-1, self.windows, -1)
        inputs_bht = torch.cat([steps.flat(), static_bth], dim=-1).transpose(1, 2)
        return self.head(self.blocks(inputs_bht)[..., -1])
