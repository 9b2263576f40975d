import csv
from collections import Counter

import pytest

from periop.errors import PeriopError
from periop.features.conditions import conditions
from periop.sources.concepts.descriptions import describe_codes
from periop.sources.concepts.dictionary import concepts, word_lists
from periop.sources.concepts.lookups import check_dictionary
from tests.events.seen import patient
from tests.raw import raw


@pytest.mark.parametrize(
    ("table", "rows", "message"),
    [
        ("d_labitems", "itemid | label | fluid \n 50912 | Lipase | Blood", '50912 "Lipase".*"Creatinine"'),
        ("d_labitems", "itemid | label | fluid \n 50931 | Glucose | Urine", r"50931 .*\(Urine\).*\(Blood\)"),
        ("d_items", "itemid | label \n 220045 | Heart Rhythm", 'd_items.*220045.*"Heart Rate"'),
    ],
)
def test_a_moved_item_stops_the_run(table, rows, message):
    with raw("mimic", **{table: rows}) as db, pytest.raises(PeriopError, match=message):
        check_dictionary(db, "mimic")


def test_other_case_and_unknown_or_absent_items_pass():
    with raw("mimic", d_labitems="itemid | label | fluid \n 50912 | CREATININE | blood \n 1 | New test | Blood") as db:
        assert check_dictionary(db, "mimic") is None


@pytest.mark.parametrize("source", ["mimic", "eicu", "vitaldb"])
def test_an_item_has_one_concept(source):
    items = Counter(item for concept in concepts() for item in concept.items(source))
    assert items.most_common(1)[0][1] == 1


def test_entries_refer_to_what_exists():
    assert len({concept.name for concept in concepts()}) == len(concepts())
    for concept in concepts():
        assert set(concept.recorded_in) <= {*concept.mimic, *concept.eicu, *concept.vitaldb}
    assert {name for condition in conditions() for name in condition.history} == set(word_lists("history"))


def test_mimic_has_the_breadth_of_the_papers():
    categories = Counter(concept.category for concept in concepts() if concept.mimic)
    assert categories["lab"] >= 160
    assert categories["vital"] >= 33


def test_every_vitaldb_lab_is_mapped_and_every_mapped_track_exists(vitaldb_data):
    def parameters(file):
        rows = csv.DictReader((vitaldb_data / file).read_text(encoding="utf-8-sig").splitlines())
        return {row["Parameter"] for row in rows}

    mapped = {item.split()[0] for concept in concepts() for item in concept.vitaldb}
    assert parameters("lab_parameters.csv") <= mapped
    assert {item for item in mapped if "/" in item} <= parameters("track_names.csv")


def test_codes_are_described():
    labs = "subject_id | itemid | charttime | valuenum \n 1 | 50912 | 2150-06-01 | 1 \n 1 | 51026 | 2150-06-01 | 9"
    with patient("mimic", labevents=labs, d_labitems="itemid | label | fluid \n 51026 | Amylase | Pleural") as seen:
        assert describe_codes(seen.db, "mimic", "events").rows() == [
            ("lab/creatinine", "lab", "creatinine", "mg/dL", ["50912"]),
            ("lab/mimic/51026", "lab", "Amylase, pleural", None, ["51026"]),
        ]


def test_an_offset_comes_with_a_scale_or_the_event_sql_would_skip_it():
    assert all(each.scale != 1 for concept in concepts() for each in concept.recorded_in.values() if each.offset)
