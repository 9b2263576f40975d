"""What a user's own model keeps of its training rows. periop's models keep none, but any estimator may."""

from collections.abc import Iterator, Mapping
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from scipy.sparse import issparse

from periop.benchmarks.training.examples import Examples
from periop.benchmarks.training.fitted import Fitted
from periop.errors import PeriopError
from periop.steps.step import in_words

# scikit-learn's names for a subset of the rows, which a step before may have rescaled.
SUBSETS = ("support_vectors_", "component_indices_", "cluster_centers_indices_")


def kept_extremes(fitted: Fitted, train: Examples, name: str) -> list[str]:
    """The parts that hold every input's lowest or highest value. A model that holds rows is refused."""
    if not fitted.description.own:
        return []
    counts = {len(train), *(~np.isnan(train.targets(fitted.description.targets))).sum(axis=0)}
    table = fitted.encoder.transform(train.inputs).get("table", np.empty((1, 0), np.float32))
    counts -= {table.shape[1]}  # as many weights as rows, by chance
    rows = {row.tobytes() for row in np.nan_to_num(table)}
    ends = {np.nan_to_num(end.reduce(table)).tobytes() for end in (np.fmin, np.fmax)}
    kept, extremes = [], []
    estimators = getattr(fitted.model, "estimators", None)
    for place, array in _arrays(estimators or fitted.model.state(), name, {}):
        found: set[bytes] = set()
        if table.size and array.shape[-1] == table.shape[1] and array.dtype.kind == "f" and not issparse(array):
            found = {row.tobytes() for row in np.nan_to_num(array.reshape(-1, table.shape[1]).astype(np.float32))}
            found -= {bytes(table[0].nbytes)}  # zeros are no sign of anyone
        if place.endswith(SUBSETS) or found & rows or (estimators and array.shape[0] in counts):
            kept.append(place)
        extremes += [f"the extremes in {place}"] * bool(found & ends)
    if kept:
        raise PeriopError(
            f"{name} keeps its training patients' rows, in {in_words(kept)}, so it cannot be exported. Use a model "
            "that keeps only weights or trees."
        )
    return [*dict.fromkeys(extremes)]


def _arrays(held: Any, place: str, seen: dict[int, object]) -> Iterator[tuple[str, Any]]:
    """Each array or list of numbers that can be reached, under the class and attribute that hold it."""
    if id(held) in seen or isinstance(held, type | ModuleType | FunctionType):
        return
    seen[id(held)] = held
    if issparse(held):
        yield place, held
    elif hasattr(held, "__array__") or (isinstance(held, list) and all(type(each) in (int, float) for each in held)):
        if (array := np.asarray(held)).dtype == object:
            yield from _arrays(array.tolist(), place, seen)
        elif array.ndim and array.dtype.kind in "biuf":
            yield place, array
    elif isinstance(held, Mapping | list | tuple):
        for each in held.values() if isinstance(held, Mapping) else held:
            yield from _arrays(each, place, seen)
    else:
        for attribute, each in getattr(held, "__dict__", {}).items():
            yield from _arrays(each, f"{type(held).__name__}.{attribute}", seen)
