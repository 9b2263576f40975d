"""Open a model, from its exported file or from the output folder that it was trained in."""

from pathlib import Path

from periop.benchmarks.sharing.describing import card_of
from periop.benchmarks.sharing.model_file import read_model_file
from periop.benchmarks.sharing.predictor import Predictor
from periop.benchmarks.training.fitted import read_model
from periop.benchmarks.training.saved import model_folder
from periop.errors import PeriopError
from periop.releases.release import Release, as_release


def load_model(
    release: Release | str | Path,
    model: str | None = None,
    out: str | Path | None = None,
    *,
    profile: str | None = None,
    fit: str = "holdout-seed0",
    device: str = "cpu",
) -> Predictor:
    """`load_model(FILE)` opens an exported model, and `load_model(release, model)` one that was trained on a release.

    Without a profile it is the `paper` one if there is one. The fit `transfer-seed0` reads only shared features.
    """
    if model is None:
        if isinstance(release, Release):
            raise PeriopError(f"Name the model of {release.cohort} to load, as in load_model(release, 'xgboost').")
        fitted, card = read_model_file(Path(release).expanduser(), device)
        return Predictor(fitted.description, fitted.encoder, fitted.model, lambda: card)
    opened = as_release(release, out)
    folder = model_folder(opened, model, out, profile, fit)
    fitted, name = read_model(folder, device), folder.parents[1].name
    return Predictor(fitted.description, fitted.encoder, fitted.model, lambda: card_of(fitted, opened, name))
