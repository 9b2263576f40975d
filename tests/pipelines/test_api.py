"""What `import periop` offers."""

import ast
import graphlib
import subprocess
import sys
from pathlib import Path

import grimp
import pytest

import periop


def test_each_function_takes_names_and_returns_the_thing_made(hospital, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cohort, sources = "dpwm_vitaldb", {"vitaldb": str(hospital / "vitaldb")}
    release = periop.build(cohort, sources, "runs")
    assert release.version == periop.load(cohort, "runs").version

    model = periop.train(cohort, "xgboost", out="runs", trials=1)
    risks = model.predict(release.test.inputs())
    assert risks.equals(periop.load_model(release.path, "xgboost").predict(release.test.inputs()))
    first = risks["sample_id"][0]
    explained = periop.explain("xgboost", cohort, first, "icu_stay", "runs")
    assert explained.equals(periop.explain(model, release, first, "icu_stay"))

    own = risks.filter(label="icu_stay").select("sample_id", "prediction")
    assert set(periop.score(cohort, own, "mine", "icu_stay", "runs")["model"]) == {"mine"}
    assert set(periop.evaluate(cohort, "runs")["model"]) == {"mine", "xgboost"}
    assert periop.verify(cohort, "runs")[0].passed
    assert "mine" in periop.report("runs").read_text()
    with pytest.raises(periop.PeriopError, match="records no actions"):
        periop.whatif(cohort, first, out="runs")
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"protocol": "loose"}, "protocol is 'loose'.*'strict' or 'paper'"),
        ({"sources": "data"}, "by its source's name"),
    ],
)
def test_a_wrong_option_is_explained(arguments, message):
    with pytest.raises(periop.PeriopError, match=message):
        periop.build("dpwm_vitaldb", **arguments)


def test_editors_see_the_names_that_python_does():
    imports = [node for node in ast.walk(ast.parse(Path(periop.__file__).read_text())) if type(node) is ast.ImportFrom]
    typed = {name.asname: node.module for node in imports for name in node.names if name.asname}
    assert typed == {name: getattr(periop, name).__module__ for name in dir(periop)}


def test_importing_periop_loads_no_library():
    loaded = subprocess.check_output([sys.executable, "-c", "import sys, periop; print(*sys.modules)"], text=True)
    assert not set(loaded.split()) & {"dagster", "duckdb", "polars", "pyarrow", "numpy", "torch", "pydantic"}


def test_no_import_goes_in_a_circle():
    """Those inside a function or under TYPE_CHECKING count too."""
    graph = grimp.build_graph("periop", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(graphlib.TopologicalSorter(imports).static_order())
    assert order.index("periop.releases.layout") < order.index("periop.releases.release")
