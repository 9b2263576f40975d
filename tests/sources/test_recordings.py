import gzip
import shutil
import struct

import numpy as np
import pytest
from vitaldb import VitalFile

from periop.errors import PeriopError
from periop.sources.readers import recording_writer
from periop.sources.staging import stage
from periop.sources.vitaldb import recordings
from periop.sources.vitaldb.recordings import summarise_recording
from tests.sources.dumps import staged_rows, write_dump

START = 4102444800.0  # 2100-01-01
WAVE, NUMBER = 1, 2
FLOAT, SHORT = 1, 5


def packet(kind, body):
    return struct.pack("<BI", kind, len(body)) + body


def track(tid, name, kind=NUMBER, form=FLOAT, rate=0.0, gain=1.0, offset=0.0):
    head = struct.pack("<HBBI", tid, kind, form, len(name)) + name.encode()
    return packet(0, head + struct.pack("<IffIfddBI", 0, 0, 0, 0, rate, gain, offset, 0, 0))


def number(tid, second, value):
    return packet(1, struct.pack("<HdHf", 10, START + second, tid, value))


def wave(tid, second, samples):
    return packet(1, struct.pack(f"<HdHI{len(samples)}h", 10, START + second, tid, len(samples), *samples))


def recording(*packets):
    return gzip.compress(b"VITA" + struct.pack("<IHhIIdd", 3, 26, 0, 0, 0, START, START) + b"".join(packets), mtime=0)


def minutes(tmp_path, *packets):
    (tmp_path / "1.vital").write_bytes(recording(*packets))
    return [tuple(row.values())[1:] for row in summarise_recording(tmp_path / "1.vital", 1).to_pylist()]


def test_a_number_on_the_boundary_belongs_to_the_next_minute(tmp_path):
    records = number(1, 60, 100), number(1, 5, 60), number(1, 59.99, 80), number(1, 130, float("nan"))
    assert minutes(tmp_path, track(1, "HR"), *records) == [("HR", 60, 70, 10, 60, 80), ("HR", 120, 100, 0, 100, 100)]


def test_a_waveform_is_scaled_cut_within_its_record_and_rid_of_gaps(tmp_path):
    art = track(1, "ART", WAVE, SHORT, rate=2, gain=0.5, offset=10)
    assert minutes(tmp_path, art, wave(1, 59, [100, 140, 200, -32768])) == [
        ("ART", 60, 70, 10, 60, 80),
        ("ART", 120, 110, 0, 110, 110),
    ]


def test_artefacts_are_left_out_before_a_minute_is_summarised(tmp_path):
    name = "Solar8000/ART_MBP"
    zeroed = [number(1, second, -5 if second < 20 else 85) for second in range(0, 60, 2)]
    flushed = number(1, 61, -5), number(1, 63, 300)  # their mean would be plausible
    assert minutes(tmp_path, track(1, name), *zeroed, *flushed) == [
        (name, 60, 85, 0, 85, 85),
        (name, 120, -5, 0, -5, -5),
    ]


def test_a_track_declared_twice_keeps_both_parts(tmp_path):
    packets = track(1, "BT"), number(1, 1, 36), track(2, "BT"), number(2, 2, 37)
    assert minutes(tmp_path, *packets) == [("BT", 60, 36.5, 0.5, 36, 37)]


def test_a_recording_without_samples_has_no_minutes(tmp_path):
    assert minutes(tmp_path, track(1, "HR"), track(2, "BT"), number(2, 1, float("nan"))) == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (recording(track(1, "HR"), number(1, 1, 60))[:-12], "truncated or corrupt"),
        (b"<html>", "truncated or corrupt"),
        (gzip.compress(b"caseid,dt", mtime=0), "does not begin with VITA"),
        (recording(packet(0, b"\1")), "not a readable .vital recording"),
    ],
    ids=["truncated", "not gzip", "not a recording", "a short packet"],
)
def test_a_bad_recording_is_refused(content, message, tmp_path):
    (tmp_path / "1.vital").write_bytes(content)
    with pytest.raises(PeriopError, match=f"1.vital: .*{message}"):
        summarise_recording(tmp_path / "1.vital", 1)


@pytest.fixture
def dump(tmp_path):
    folder = write_dump(tmp_path / "dump", "vitaldb", {})
    (folder / "vital_files").mkdir()
    for case in (1, 2, 3):
        (folder / f"vital_files/{case:04}.vital").write_bytes(recording(track(1, "HR"), number(1, 0, 60 + case)))
    return folder


def heart_rates(dump, root):
    return {row["caseid"]: row["mean"] for row in staged_rows("vitaldb", dump, root, recordings=True)["track_minutes"]}


def test_recordings_are_staged_only_on_request(dump, tmp_path):
    assert "track_minutes" in stage("vitaldb", dump, tmp_path / "staged").absent
    assert heart_rates(dump, tmp_path / "staged") == {1: 61, 2: 62, 3: 63}


def test_cases_without_a_recording_are_noted(dump, tmp_path):
    write_dump(dump, "vitaldb", {"clinical_data": [{"caseid": case, "subjectid": case} for case in range(1, 6)]})
    assert (
        "The dump has 3 recordings for 5 cases." in stage("vitaldb", dump, tmp_path / "staged", recordings=True).notes
    )


def test_a_stopped_run_resumes_at_the_case_that_stopped_it(dump, tmp_path, monkeypatch):
    (dump / "vital_files/0003.vital").write_bytes(b"cut")
    with pytest.raises(PeriopError, match=r"0003\.vital"):
        heart_rates(dump, tmp_path / "staged")
    (dump / "vital_files/0003.vital").write_bytes(recording(track(1, "HR"), number(1, 0, 90)))
    read = []
    monkeypatch.setattr(
        recordings, "summarise_recording", lambda f, case: read.append(case) or summarise_recording(f, case)
    )
    assert heart_rates(dump, tmp_path / "staged") == {1: 61, 2: 62, 3: 90}
    assert read == [3]


def test_a_renamed_recording_goes_to_its_new_case(dump, tmp_path):
    heart_rates(dump, tmp_path / "staged")
    (dump / "vital_files/0003.vital").rename(dump / "vital_files/0009.vital")
    assert heart_rates(dump, tmp_path / "staged") == {1: 61, 2: 62, 9: 63}


def test_worker_processes_give_the_same_rows(dump, tmp_path, monkeypatch):
    monkeypatch.setenv("PERIOP_THREADS", "2")
    monkeypatch.setattr(recording_writer, "BYTES_PER_WORKER", 1)
    assert heart_rates(dump, tmp_path / "staged") == {1: 61, 2: 62, 3: 63}


def test_real_recordings_agree_with_the_makers_own_samples(vitaldb_data, tmp_path):
    dump = write_dump(tmp_path / "dump", "vitaldb", {})
    samples = sorted((vitaldb_data / "vital_format_samples").glob("*.vital"))
    for case, file in enumerate(samples):
        shutil.copy(file, dump / f"{case}.vital")
    rows = staged_rows("vitaldb", dump, tmp_path / "staged", recordings=True)["track_minutes"]
    assert {row["caseid"] for row in rows} == {0, 1, 2}
    assert {row["mean"] for row in rows if row["track"] == "Intellivue/ECG_HR"} == {60}
    for case, file in enumerate(samples):
        pressure = VitalFile(str(file)).to_numpy(["Intellivue/ABP"], 1 / 125)[:, 0]
        ours = [row for row in rows if (row["caseid"], row["track"]) == (case, "Intellivue/ABP")]
        assert len(ours) == np.ceil(len(pressure) / 7500)
        for row in ours:
            minute = pressure[(row["minute_end"] - 60) * 125 : row["minute_end"] * 125]
            assert row["mean"] == pytest.approx(np.nanmean(minute), abs=0.2)
            assert row["std"] == pytest.approx(np.nanstd(minute), abs=0.2)
            assert (row["min"], row["max"]) == pytest.approx((np.nanmin(minute), np.nanmax(minute)))
