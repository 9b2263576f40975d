import re
from pathlib import Path

import pytest

from periop.errors import PeriopError
from periop.sources.concepts.own import read_own_concepts
from periop.sources.events import create_events
from periop.sources.own_items import check_own_items
from periop.sources.timing import Timing
from tests.raw import raw

EXAMPLE = Path(__file__).parents[3] / "examples" / "own_features" / "my_labs.yaml"
GOOD = "pleural_protein:\n  items: [51059]\n  unit: g/dL\n  plausible: [0, 10]\n"
LABS = """
    subject_id | itemid | charttime        | storetime        | valuenum | valueuom
    1          | 51059  | 2150-01-01 06:00 | 2150-01-01 07:00 | 3.5      | g/dL
    1          | 51059  | 2150-01-02 06:00 | 2150-01-02 07:00 | 35       | g/dL      # implausible
    1          | 50934  | 2150-01-03 06:00 | 2150-01-03 07:00 | 12       |
"""


@pytest.fixture(scope="module")
def db():
    with raw("mimic", labevents=LABS) as db:
        db.execute("CREATE TABLE timelines AS SELECT 1::BIGINT AS timeline_id")
        yield db


def read(folder, text):
    (folder / "my_labs.yaml").write_text(text)
    return read_own_concepts(folder / "my_labs.yaml", "mimic")


def values(db, own):
    create_events(db, "mimic", Timing(), own)
    return db.sql("SELECT code, value FROM events ORDER BY time").fetchall()


def test_the_example_is_converted_and_what_is_implausible_is_left_out(db):
    own = read_own_concepts(EXAMPLE, "mimic")
    check_own_items(db, "mimic", own, EXAMPLE.name)
    assert values(db, own) == [("lab/pleural_protein", 35), ("lab/haemolysis_index", 12)]


def test_an_offset_counts_without_a_scale(db, tmp_path):
    own = read(tmp_path, GOOD + "  recorded_in: {51059: {units: [g/dL], offset: 1}}")
    assert values(db, own)[0] == ("lab/pleural_protein", 4.5)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[51059]", "[51059, 51095]", "item 51095: no measurement of this cohort's patients has this id"),
        ("g/dL", "g/L", "item 51059: only 0 of its 2 rows can be read (unknown unit: g/dL in 2)"),
        ("[0, 10]", "[0, 1]", "item 51059: only 0 of its 2 rows can be read (implausible value in 2)"),
    ],
)
def test_an_item_that_the_dump_lacks_or_states_otherwise_is_refused(db, tmp_path, old, new, message):
    with pytest.raises(PeriopError, match=re.escape(f"my_labs.yaml: pleural_protein, {message}")):
        check_own_items(db, "mimic", read(tmp_path, GOOD.replace(old, new)), "my_labs.yaml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GOOD.replace("pleural_protein", "creatinine"), "line 1: creatinine: periop uses this name"),
        (GOOD.replace("pleural_protein", "on_admission"), "line 1: on_admission: periop uses this name"),
        (GOOD.replace("pleural_protein", "age"), "line 1: age: periop uses this name"),
        (GOOD.replace("pleural_protein", "My lab"), "line 1: My lab: 'My lab' cannot name"),
        (GOOD.replace("51059", "50912"), "line 2: pleural_protein.items.0: 50912 is already read as creatinine"),
        (GOOD.replace("51059", "050912"), "line 2: pleural_protein.items.0: 050912 is no item's id"),
        (GOOD + GOOD.replace("pleural", "second"), "line 6: second_protein.items.0: 51059 is already read as pleural"),
        (GOOD.replace("unit:", "units:"), "line 3: pleural_protein.units: there is no such key here. Did you mean"),
        (GOOD.replace("[0, 10]", "[10, 0]"), "line 4: pleural_protein.plausible: give the lowest value and then"),
        (GOOD.replace("[0, 10]", "[0, nan]"), "line 4: pleural_protein.plausible: give the lowest value and then"),
        (GOOD + "  category: drug", "line 5: pleural_protein.category: expected 'lab' or 'vital'"),
        (GOOD + "  fluid: Pleural", "line 5: pleural_protein.fluid: there is no such key"),
        (GOOD + "  recorded_in: {51095: {units: [g/L]}}", "51095 is not one of this concept's items"),
        (GOOD + "  recorded_in: {51059: {units: []}}", "list the unit in which"),
        (GOOD + "  recorded_in: {51059: {units: [g/L], scale: 0}}", "scale cannot be 0"),
        ("{}", "line 1: this holds no concept"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_wrong_file_is_refused_with_its_line(tmp_path, text, message):
    with pytest.raises(PeriopError, match=re.escape(message)):
        read(tmp_path, text)
