"""A user's scikit-learn classifier, one copy for each target. It is stored by skops, which needs no pickle."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile

import numpy as np
import skops.io
from joblib import parallel_config
from scipy.sparse import csr_matrix
from sklearn.base import clone

from periop.models.interface import Arrays, Dataset, Floats, Layout, Runtime, State
from periop.models.own_code import OwnCode, OwnModelFailed, OwnRun

SOFTENING = 1e-4  # gives a probability of 0 or 1 a finite margin, and changes no ranking
SCORES = ("sklearn.metrics.", "sklearn.feature_selection.")  # their functions only compute
PLAIN_TYPES = {
    "collections.OrderedDict",
    "collections.defaultdict",
    "numpy.dtype",
    "scipy._lib.array_api_compat.numpy._aliases.asarray",  # a spline holds it
    "scipy.interpolate._bsplines.BSpline",
}


class OwnEstimator:
    """Without `code` it can be restored, but only if it is made of scikit-learn's own classes."""

    def __init__(self, settings: dict[str, Any], layout: Layout, runtime: Runtime, code: OwnCode | None = None) -> None:
        self.settings, self.layout, self.runtime = settings, layout, runtime
        self.run = OwnRun(code) if code else None
        self.title = str(code or "The model")
        self.estimators: list[Any] = []

    def fit(self, train: Dataset, validation: Dataset) -> None:
        rows = self._matrix(train.arrays)
        self.estimators = []
        with self._active():
            for answers in train.targets.T:
                known = ~np.isnan(answers)
                self.estimators.append(self._unfitted())
                self.estimators[-1].fit(rows[known], answers[known].astype(int))

    def predict(self, arrays: Arrays) -> Floats:
        rows = self._matrix(arrays)
        with self._active():
            return np.column_stack([self._margins(estimator, rows.copy()) for estimator in self.estimators])

    def state(self) -> State:
        with self._active():
            return {"estimators": np.frombuffer(skops.io.dumps(self.estimators, compression=ZIP_DEFLATED), np.uint8)}

    def restore(self, state: State) -> None:
        stored = state["estimators"].tobytes()
        try:
            held = skops.io.get_untrusted_types(data=stored)
        except BadZipFile as error:
            raise ValueError(error) from error
        with self._active():
            if refused := self._refused(held):
                remedy = "Load it as FILE.py:FUNCTION, which runs that file."
                if self.run:
                    remedy = "Keep only arrays, plain values and estimators in it, and use `def` in place of `lambda`."
                raise OwnModelFailed(f"{self.title} holds {', '.join(refused)}, which periop will not load. {remedy}")
            self.estimators = skops.io.loads(stored, trusted=held)

    def _refused(self, held: list[str]) -> list[str]:
        """What is trusted is decided by the code that the user named, and never by the stored file."""
        named, packages, own = {*PLAIN_TYPES}, {"sklearn"}, set()
        if self.run:
            named.update(skops.io.get_untrusted_types(data=skops.io.dumps(self._unfitted())))
            files = set(map(str, self.run.code.sources))
            own = {
                name for name, each in [*sys.modules.items()] if getattr(each, "__dict__", {}).get("__file__") in files
            }
            known = [*map(_defined, named), *(each for name in own for each in vars(sys.modules[name]).values())]
            packages |= {
                each.__module__.partition(".")[0] for each in known if isinstance(each, type) and hasattr(each, "fit")
            }

        def is_trusted(name: str) -> bool:
            found = _defined(name)
            if name.rpartition(".")[0] in own or name.startswith(SCORES):
                return found is not None
            return name in named or (isinstance(found, type) and name.partition(".")[0] in packages)

        return [name for name in held if not is_trusted(name)]

    def _unfitted(self) -> Any:
        assert self.run, "only the function can make one"
        estimator = clone(self.run.made(self.settings | {"n_inputs": self._width, "n_outputs": 1}), safe=False)
        if hasattr(estimator, "get_params"):
            unset = [name for name, value in estimator.get_params().items() if value is None]
            estimator.set_params(**{name: self.runtime.seed for name in unset if name.endswith("random_state")})
        return estimator

    def _margins(self, estimator: Any, rows: Any) -> Floats:
        has_risks = hasattr(estimator, "predict_proba")
        method, shape = ("predict_proba", (rows.shape[0], 2)) if has_risks else ("decision_function", rows.shape[:1])
        given = np.asarray(getattr(estimator, method)(rows), np.float32).astype(float)  # drops the noise of threads
        if given.shape != shape:
            raise OwnModelFailed(f"{self.title}: {method} gave the shape {given.shape}, and must give {shape}.")
        if not (((given >= 0) & (given <= 1)) if has_risks else np.isfinite(given)).all():
            wanted = "probabilities from 0 to 1" if has_risks else "finite numbers"
            raise OwnModelFailed(f"{self.title}: {method} must give only {wanted}, and no NaN.")
        return np.log((given[:, 1] + SOFTENING) / (1 - given[:, 1] + SOFTENING)) if has_risks else given

    @property
    def _width(self) -> int:
        if "offsets" in self.layout.shapes:
            return len(self.layout.encoding["columns"])
        return sum(int(np.prod(shape)) for shape in self.layout.shapes.values())

    def _matrix(self, arrays: Arrays) -> Any:
        """Each token's count, or else every array side by side."""
        if "offsets" not in arrays:
            return np.hstack([array.reshape(len(array), -1) for array in arrays.values()], dtype=np.float32)
        tokens, offsets = arrays["flat_tokens"], arrays["offsets"]
        counts = csr_matrix(
            (np.ones(len(tokens), np.float32), tokens, offsets), (len(offsets) - 1, self._width), copy=True
        )
        counts.sum_duplicates()
        return counts

    @contextmanager
    def _active(self) -> Iterator[None]:
        """`n_jobs` gives threads, as another process would have neither the user's classes nor the watch on files."""
        outside = np.random.get_state()
        np.random.seed(self.runtime.seed)  # scikit-learn draws from this wherever `random_state` is None
        try:
            with self.run.active() if self.run else nullcontext(), parallel_config("threading"):
                yield
        finally:
            np.random.set_state(outside)


def _defined(name: str) -> Any:
    """The class or function that a module which is already imported defines under this name, if there is one."""
    module, _, member = name.rpartition(".")
    found = getattr(sys.modules.get(module), "__dict__", {}).get(member)
    return found if getattr(found, "__module__", None) == module else None
