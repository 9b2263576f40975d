"""`periop fetch` against a stand-in for PhysioNet on loopback."""

import hashlib
import random
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from periop.errors import PeriopError
from periop.pipelines.commands.fetch import fetch
from periop.sources.fetch import OPEN_SETS, fetch_set, open_set

TABLE = random.Random(0).randbytes(100_000)
FILES = {"clinical_data.csv": TABLE, "LICENSE.txt": b"terms", "vital_files/0001.vital": b"recording"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.removeprefix("/vitaldb/1.0.0/")
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        self.server.requests.append((name, start))
        if name not in self.server.files:
            return self.send_error(404)
        content = self.server.files[name]
        start = start if self.server.resumes else 0
        if start and start >= len(content):
            return self.send_error(416)
        self.send_response(206 if start else 200)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}")
        self.send_header("Content-Length", str(len(content) - start))
        self.end_headers()
        self.wfile.write(content[start : self.server.cut_at])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        listing = "".join(f"{hashlib.sha256(content).hexdigest()} {name}\n" for name, content in FILES.items())
        server.files = {**FILES, "SHA256SUMS.txt": listing.encode()}
        server.requests, server.resumes, server.cut_at = [], True, None
        server.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def download(server, folder, recordings=False, progress=lambda *_: None):
    return fetch_set(OPEN_SETS["vitaldb"], folder, server.url, recordings, progress)


def test_the_command_downloads_tables_but_no_recordings(server, tmp_path, capsys):
    fetch("vitaldb", tmp_path / "my data", server=server.url)
    assert (tmp_path / "my data/clinical_data.csv").read_bytes() == TABLE
    assert not (tmp_path / "my data/vital_files").exists()
    assert (tmp_path / "my data/.gitignore").exists()
    assert f"periop benchmark --vitaldb '{tmp_path}/my data'" in capsys.readouterr().out


def test_a_second_run_fetches_only_what_is_new(server, tmp_path):
    download(server, tmp_path)
    server.requests.clear()
    fetched = download(server, tmp_path, recordings=True)
    assert server.requests == [("SHA256SUMS.txt", 0), ("vital_files/0001.vital", 0)]
    assert (fetched.downloaded, fetched.already_there) == (1, 2)


def test_a_broken_download_resumes_at_its_last_byte(server, tmp_path):
    server.cut_at = 60_000
    with pytest.raises(PeriopError, match=r"clinical_data\.csv: .* resumes where it stopped"):
        download(server, tmp_path)
    assert not (tmp_path / "clinical_data.csv").exists()
    server.cut_at, reports = None, []
    download(server, tmp_path, progress=lambda *report: reports.append(report))
    assert [start for name, start in server.requests if name == "clinical_data.csv"] == [0, 60_000]
    assert (tmp_path / "clinical_data.csv").read_bytes() == TABLE
    assert ("clinical_data.csv", 100_000, 100_000, 0, 2) in reports


@pytest.mark.parametrize(
    ("part", "resumes"),
    [(TABLE[:500], False), (b"wrong" * 100, True), (bytes(200_000), True), (TABLE, True)],
    ids=["the server cannot resume", "a wrong start", "too long", "already whole"],
)
def test_any_partial_file_ends_as_the_right_one(part, resumes, server, tmp_path):
    (tmp_path / "clinical_data.csv.part").write_bytes(part)
    server.resumes = resumes
    download(server, tmp_path)
    assert (tmp_path / "clinical_data.csv").read_bytes() == TABLE
    assert not list(tmp_path.glob("*.part"))


def test_ctrl_c_stops_the_download_as_itself(server, tmp_path):
    def interrupt(name, size, *_):
        if size:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        download(server, tmp_path, progress=interrupt)


def test_a_wrong_checksum_leaves_no_file(server, tmp_path):
    server.files["clinical_data.csv"] = TABLE[::-1]
    with pytest.raises(PeriopError, match="wrong SHA-256"):
        download(server, tmp_path)
    assert not list(tmp_path.glob("clinical_data*"))


def test_a_users_own_file_is_not_overwritten(server, tmp_path):
    (tmp_path / "LICENSE.txt").write_text("mine")
    with pytest.raises(PeriopError, match=r"LICENSE\.txt exists but differs"):
        download(server, tmp_path)
    assert (tmp_path / "LICENSE.txt").read_text() == "mine"


def test_a_file_missing_from_the_server(server, tmp_path):
    del server.files["LICENSE.txt"]
    with pytest.raises(PeriopError, match=r"LICENSE\.txt: .*404"):
        download(server, tmp_path)


@pytest.mark.parametrize("listing", ["", "<html>Log in</html>", f"{'0' * 64} ../outside.csv"])
def test_a_list_that_is_not_the_data_sets_is_refused(listing, server, tmp_path):
    server.files["SHA256SUMS.txt"] = listing.encode()
    with pytest.raises(PeriopError, match=r"SHA256SUMS\.txt, line 1: not a checksum"):
        download(server, tmp_path / "data")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "message"),
    [("mimic", "credentialed"), ("eicu", "content/eicu-crd/2.0"), ("vital", "vitaldb, mimic-demo, eicu-demo")],
)
def test_sets_that_cannot_be_fetched(name, message):
    with pytest.raises(PeriopError, match=message):
        open_set(name)
