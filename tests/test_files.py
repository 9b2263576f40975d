import grp
import os
import stat
from pathlib import Path

import pytest

from periop.errors import PeriopError
from periop.files import private_folder, recover, written_aside
from periop.sources import fetch
from tests.commands import periop


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def write_folder(target, text):
    with written_aside(target) as draft:
        draft.mkdir()
        (draft / "file").write_text(text)


def test_a_folder_is_replaced_whole_or_not_at_all(tmp_path, monkeypatch):
    target = tmp_path / "fit"
    write_folder(target, "first")
    write_folder(target, "second")
    assert (target / "file").read_text() == "second"
    monkeypatch.setattr(Path, "replace", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        write_folder(target, "third")
    assert (target / "file").read_text() == "second"
    target.rename(tmp_path / ".fit.old")  # as a kill between the two renames leaves it
    recover(target)
    assert (target / "file").read_text() == "second"


def test_a_folder_that_was_open_is_closed_but_one_shared_with_a_group_stays_so(tmp_path, caplog):
    for name, before, after in [("open", 0o755, 0o700), ("shared", 0o750, 0o750)]:
        (tmp_path / name).mkdir()
        (tmp_path / name).chmod(before)
        assert mode(private_folder(tmp_path / name)) == after
    assert ["open was open to every user" in message for message in caplog.messages] == [True]


def test_a_team_shares_through_its_group(tmp_path, monkeypatch):
    monkeypatch.setenv("PERIOP_GROUP", grp.getgrgid(os.getegid()).gr_name)
    assert mode(private_folder(tmp_path / "scores")) == 0o2770
    monkeypatch.setenv("PERIOP_GROUP", "no such team")
    with pytest.raises(PeriopError, match="PERIOP_GROUP"):
        private_folder(tmp_path / "releases")
    assert not mode(tmp_path / "releases") & 0o077


def test_no_command_leaves_patient_rows_where_others_can_read_them(hospital, tmp_path):
    out = tmp_path / "out"
    options = ["--vitaldb", hospital / "vitaldb", "--out", out]
    assert periop("benchmark", "dpwm_vitaldb", "--models", "asa", *options).code == 0
    assert periop("export", "dpwm_vitaldb", tmp_path / "meds", "--out", out).code == 0
    assert {mode(folder) for folder in (*out.glob("*/"), tmp_path / "meds")} == {0o700}
    assert len({mode(file) for file in out.rglob("[!.]*") if file.is_file()}) == 1  # so a team can read them all
    assert [file.name for file in out.glob("[!.]*") if file.is_file()] == ["report.html"]


def test_a_dump_fetched_into_an_open_folder_is_private(tmp_path, monkeypatch):
    monkeypatch.setattr(
        fetch, "fetch_dataset", lambda _, folder, *rest: (folder / "cases.csv").touch() or fetch.DownloadCounts()
    )
    assert periop("fetch", "vitaldb", tmp_path).code == 0
    assert mode(tmp_path / "cases.csv") == 0o600
