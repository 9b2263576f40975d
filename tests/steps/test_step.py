"""A step is redone when something that it uses has changed, and only then. Each run is a process of its own."""

import os
import subprocess
import sys

import pytest

from periop import files
from periop.steps import step as steps
from periop.steps.step import Step

TOY = {
    "toy/__init__.py": "",
    "toy/work.py": '''
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from periop.steps.watch import resolve
from toy import plugged_in
from toy.helpers import DOUBLED, unused

HERE = Path(__file__).parent


@cache
def units():
    return (HERE / "units.yaml").read_text()


@dataclass
class Parts:
    def wanted(self):
        return "wanted"

    def unwanted(self):
        return unused("unwanted")


def work():
    """Does the work."""
    import yaml

    from .lazy import late

    with ThreadPoolExecutor() as pool:
        pool.submit((HERE / "threaded.sql").read_text).result()
    queries = [file.read_text() for file in HERE.glob("events/*.sql")]
    return DOUBLED, late(), units(), queries, Parts().wanted(), resolve("other.model:Model")().fit(), yaml
''',
    "toy/helpers.py": "BASE = 1\nDOUBLED = 2 * BASE  # twice\n\n\ndef unused(text):\n    return 'idle'\n",
    "toy/lazy.py": "def late():\n    return 'late'\n",
    "toy/plugged_in.py": "print(end='')\n",
    "toy/units.yaml": "mg",
    "toy/threaded.sql": "SELECT 1",
    "toy/events/labs.sql": "SELECT 2",
    "toy/report.css": "body {}",
    "other/__init__.py": "",
    "other/model.py": "class Model:\n    def fit(self):\n        return 'fitted'\n",
}
RUN = """
import sys
from pathlib import Path
from periop.steps.step import Step
from toy.work import units, work

units()  # so that the step itself does not open its file
exec(sys.argv[1])
Step("toy", Path("record.json"), ["toy.work:work"]).once(lambda: print("ran", work() and "") or [])
"""


@pytest.fixture
def run(tmp_path):
    for name, text in TOY.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)

    def run(first=""):
        ended = subprocess.run([sys.executable, "-B", "-c", RUN, first], cwd=tmp_path, capture_output=True, text=True)
        assert ended.returncode == 0, ended.stderr
        return (ended.stderr + ended.stdout).strip()

    assert run() == "ran"
    return run


def edit(file, old, new):
    text = file.read_text() if file.exists() else ""
    assert old in text
    file.write_text(text.replace(old, new, 1))


def test_what_the_step_does_not_use_changes_nothing(run, tmp_path):
    edit(tmp_path / "toy/helpers.py", "# twice", "# two times\n\n")
    edit(tmp_path / "toy/helpers.py", "idle", "still idle")
    edit(tmp_path / "toy/work.py", "Does the work.", "Works.")
    edit(tmp_path / "toy/work.py", '"unwanted"', '"never called"')
    edit(tmp_path / "toy/work.py", "DOUBLED, unused", "unused, DOUBLED")
    edit(tmp_path / "toy/report.css", "body", "html")
    for stray in ("toy/.DS_Store", "toy/events/._labs.sql", "toy/events/labs.sql~", "toy/new.py"):
        (tmp_path / stray).touch()
    assert run() == run() == ""


@pytest.mark.parametrize(
    ("file", "old", "new", "reason"),
    [
        ("toy/helpers.py", "BASE = 1", "BASE = 3", "the code in toy.helpers"),
        ("toy/lazy.py", "'late'", "'later'", "the code in toy.lazy"),
        ("toy/work.py", '"wanted"', '"needed"', "the code in toy.work"),
        ("toy/plugged_in.py", "end=''", "end='', flush=True", "the code in toy.plugged_in"),
        ("other/model.py", "fitted", "refitted", "the code in other.model"),
        ("toy/units.yaml", "mg", "kg", "toy/units.yaml"),
        ("toy/threaded.sql", "1", "3", "toy/threaded.sql"),
        ("toy/events/labs.sql", "2", "3", "toy/events/labs.sql"),
        ("toy/events/drugs.sql", "", "SELECT 4", "toy/events/*.sql"),
    ],
)
def test_what_it_uses_redoes_it_once_and_is_named(run, tmp_path, file, old, new, reason):
    edit(tmp_path / file, old, new)
    assert run() == f"Redoing toy, as {reason} changed.\nran"
    assert run() == ""


def test_a_new_version_of_a_library_redoes_it(run, tmp_path):
    (tmp_path / "pyyaml-99.dist-info").mkdir()
    (tmp_path / "pyyaml-99.dist-info/METADATA").write_text("Name: PyYAML\nVersion: 99\n")
    assert "to 99.\nran" in run()


@pytest.mark.parametrize("file", ["toy/helpers.py", "toy/units.yaml"])
def test_work_done_with_text_that_was_edited_after_it_was_loaded_is_not_taken_for_current(run, tmp_path, file):
    (tmp_path / "record.json").unlink()
    assert run(f"print('BASE = 5', file=open({file!r}, 'a'), flush=True)") == "ran"
    assert run().endswith("ran")


def test_inputs_files_and_outputs_count_by_content(tmp_path, caplog, monkeypatch):
    source, made = tmp_path / "in.txt", tmp_path / "made.txt"

    def reasons(size=1):
        caplog.clear()
        step = Step("copy", tmp_path / "record.json", [], {"the size": size}, [source])
        assert step.once(lambda: made.write_text(source.read_text()) and [made]) == [made]
        return [message.removeprefix("Redoing copy, as ") for message in caplog.messages]

    source.write_text("a")
    assert reasons() == []
    os.utime(source, (0, 0))
    assert reasons() == []
    source.write_text("b")
    assert reasons() == ["in.txt changed."]
    made.write_text("c")
    assert reasons() == ["its output made.txt changed."]
    assert reasons(size=2) == ["the size changed."]
    (tmp_path / "record.json").write_text("{")
    made.unlink()
    assert reasons() == [] and made.read_text() == "b"

    monkeypatch.setattr(files, "CLOCK_TICK_NS", -1)
    reasons()
    monkeypatch.delattr(files, "sha256")
    monkeypatch.delattr(steps, "reach")
    assert reasons() == []  # with no file read and no code parsed


def test_a_step_whose_code_has_moved_fails_rather_than_watch_nothing(tmp_path):
    with pytest.raises(ModuleNotFoundError, match=r"periop\.moved"):
        Step("lost", tmp_path / "record.json", ["periop.moved:work"]).once(list)


def test_a_file_that_is_no_record_gives_no_made_up_reason(tmp_path, caplog):
    (tmp_path / "record.json").write_text('{"recipe": "of an older periop"}')
    assert Step("new", tmp_path / "record.json", []).once(lambda: [tmp_path / "record.json"])
    assert caplog.messages == []
