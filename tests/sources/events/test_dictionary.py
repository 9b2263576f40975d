import csv
from collections import Counter

import pytest

from periop.errors import PeriopError
from periop.features.conditions import conditions
from periop.features.table_columns import feature_codes
from periop.files import read_yaml
from periop.sources.concepts.descriptions import describe_codes
from periop.sources.concepts.dictionary import concepts, source_concepts
from periop.sources.concepts.lookups import check_dictionary
from periop.sources.descriptor import describe, source_folders
from tests.raw import raw
from tests.sources.events.seen import patient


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
    items = Counter(item for items in source_concepts(source).items.values() for item in items)
    assert items.most_common(1)[0][1] == 1


def test_entries_refer_to_what_exists():
    assert len({concept.name for concept in concepts()}) == len(concepts())
    for source in source_folders():
        mapped = source_concepts(source)
        assert all({*items} <= {*mapped.items[name]} for name, items in mapped.recorded_in.items())
        assert {*describe(source).conditions} <= {condition.name for condition in conditions()}
        assert {*describe(source).features} <= {*feature_codes(source)}
    history = read_yaml(describe("eicu").folder / "lookups.yaml")["history_paths"]["rows"]
    assert {code.split("/")[-1] for codes in describe("eicu").conditions.values() for code in codes} == {*history}


def test_mimic_has_the_breadth_of_the_papers():
    categories = Counter(concept.category for concept in concepts() if concept.name in source_concepts("mimic").items)
    assert categories["lab"] >= 160
    assert categories["vital"] >= 33


def test_every_vitaldb_lab_is_mapped_and_every_mapped_track_exists(vitaldb_data):
    def parameters(file):
        rows = csv.DictReader((vitaldb_data / file).read_text(encoding="utf-8-sig").splitlines())
        return {row["Parameter"] for row in rows}

    mapped = {item.split()[0] for items in source_concepts("vitaldb").items.values() for item in items}
    assert parameters("lab_parameters.csv") <= mapped
    assert {item for item in mapped if "/" in item} <= parameters("track_names.csv")


def test_codes_are_described():
    labs = "subject_id | itemid | charttime | valuenum \n 1 | 50912 | 2150-06-01 | 1 \n 1 | 51026 | 2150-06-01 | 9"
    with patient("mimic", labevents=labs, d_labitems="itemid | label | fluid \n 51026 | Amylase | Pleural") as seen:
        assert describe_codes(seen.db, "mimic", "events").rows() == [
            ("lab/creatinine", "lab", "creatinine", "mg/dL", ["50912", "52546"]),
            ("lab/mimic/51026", "lab", "Amylase, pleural", None, ["51026"]),
        ]


def test_an_offset_comes_with_a_scale_or_the_event_sql_would_skip_it():
    listed = (items for source in source_folders() for items in source_concepts(source).recorded_in.values())
    assert all(each.scale != 1 for items in listed for each in items.values() if each.offset)
