import pytest

from periop.leakage.rules import availability, ruled_columns
from periop.sources.schema import TIMELINE_KEY, tables

SOURCES = pytest.mark.parametrize("source", list(TIMELINE_KEY))


@SOURCES
def test_every_staged_column_has_a_rule(source):
    for name, table in tables(source).items():
        assert list(ruled_columns(source, name)) == list(table.columns), name


@SOURCES
def test_no_column_has_two_rules_and_no_rule_lacks_its_column(source):
    rules = availability(source)
    listed = dict(rules.dictionaries)
    for name, rule in rules.tables.items():
        listed[name] = [*rule.columns, *(column for late in rule.later for column in late.columns)]

    assert set(listed) == set(tables(source))
    for name, columns in listed.items():
        ids = () if name in rules.dictionaries else (*rules.ids, *rules.links)
        assert sorted(columns) == sorted(set(tables(source)[name].columns) - set(ids)), name
    assert {*rules.ids, *rules.links} <= {column for table in tables(source).values() for column in table.columns}


@SOURCES
def test_no_table_about_patients_passes_for_a_dictionary(source):
    assert not [
        name for name in availability(source).dictionaries if TIMELINE_KEY[source] in tables(source)[name].columns
    ]
