"""An epoch of seq_transformer in batches of like length, against the same network padded to 2,048 tokens."""

from pathlib import Path
from time import perf_counter, process_time
from typing import Annotated

import numpy as np
import torch
import typer

from periop.benchmarks.training.recipe import Hyperparameters
from periop.benchmarks.training.zoo import recipe_of
from periop.features.token_encoder import SequenceEncoder
from periop.models.interface import Arrays, Layout, Runtime, take
from periop.models.token_transformer import TokenTransformer
from periop.models.training import NeuralModel
from periop.releases.release import open_release
from periop.warehouse import threads

PADDED_LENGTH = 2048


def epoch_seconds(arrays: Arrays, layout: Layout, settings: Hyperparameters, device: str, padded: bool) -> float:
    model = NeuralModel(TokenTransformer, settings, layout, Runtime(device=device, threads=threads()))
    batches, optimiser = model.batches(arrays), model.optimiser()
    targets = torch.zeros(batches.count, 1, device=device)
    steps = [
        (model.settings.learning_rate, (rows, batches.padded(rows, PADDED_LENGTH) if padded else batch))
        for rows, batch in batches.shuffled(np.random.default_rng(0))
    ]
    model.run_epoch(optimiser, steps[:1], targets)  # warm up
    start = _clock(device)
    model.run_epoch(optimiser, steps, targets)
    return _clock(device) - start


def _clock(device: str) -> float:
    if device == "cpu":
        return process_time()
    torch.cuda.synchronize()
    return perf_counter()


def main(
    release: Annotated[Path, typer.Argument(help="A release's folder. Its sequence lengths are the ones timed.")],
    samples: int = 3112,
    layers: int = 6,
    batch_size: int = 32,
    device: str = "cpu",
) -> None:
    """The defaults are the paper's network, and the size of one of its training folds."""
    inputs = open_release(release).all.inputs()
    encoder = SequenceEncoder(most_tokens=PADDED_LENGTH).fit(inputs)
    arrays = encoder.transform(inputs)
    by_length = np.argsort(np.diff(arrays["offsets"]))
    arrays = take(arrays, by_length[((np.arange(samples) + 0.5) * len(inputs) / samples).astype(int)])
    layout = Layout(["outcome"], [False], [0.0], {}, encoder.describe())
    settings = recipe_of("seq_transformer").model.under("paper") | {"layers": layers, "batch_size": batch_size}
    ours, padded = (epoch_seconds(arrays, layout, settings, device, padded) for padded in (False, True))
    print(
        f"{samples} sequences of {np.diff(arrays['offsets']).mean():.0f} tokens on average: {ours:.1f} s, "
        f"padded {padded:.1f} s, {padded / ours:.1f} times as fast"
    )


if __name__ == "__main__":
    typer.run(main)
