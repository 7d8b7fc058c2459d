"""Downloads, against a server on loopback."""

import gzip
import hashlib
import io
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import blobs

from imbal import InputError
from imbal.datasets.corpora import downloads
from imbal.datasets.corpora.store import Remote, Store

CONTENT = b"label,review\n" * 100
REMOTE = Remote("sub/file.csv", "http://127.0.0.1/unused", hashlib.sha256(CONTENT).hexdigest())


@pytest.fixture
def server(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.requests.append(self.path)
            status, retry_after = served.busy.pop(0) if served.busy else (served.status, None)
            self.send_response(406 if "python" in self.headers["User-Agent"].lower() else status)
            if retry_after:
                self.send_header("Retry-After", retry_after)
            if served.encoding:
                self.send_header("Content-Encoding", served.encoding)
            if served.gives_length:
                self.send_header("Content-Length", len(served.body) + served.withheld)
            self.end_headers()
            if served.stalls:
                served.stalls -= 1
                self.wfile.write(served.body[:10])
                self.rfile.read()  # until the client gives up
            elif served.cuts:
                served.cuts -= 1
                self.wfile.write(served.body[:10])
            else:
                self.wfile.write(served.body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        served.body = CONTENT
        served.status = 200
        served.withheld = 0  # bytes that are announced, and never sent
        served.stalls = 0  # how many of the next answers stop midway
        served.cuts = 0  # and how many end midway
        served.gives_length = True
        served.encoding = None
        served.busy = []  # the status and Retry-After of the next answers
        served.requests = []
        served.pauses = []
        monkeypatch.setattr(downloads, "time", SimpleNamespace(sleep=served.pauses.append))
        monkeypatch.setenv("IMBAL_MIRROR", f"http://127.0.0.1:{served.server_port}")
        thread = threading.Thread(target=served.serve_forever, args=(0.02,))
        thread.start()
        yield served
        served.shutdown()
        thread.join()


def test_a_file_is_downloaded_once_and_has_the_usual_permissions(server):
    paths = [Store(Path("data")).get(REMOTE) for _ in range(2)]
    Path("usual").touch()
    assert paths[1].read_bytes() == CONTENT
    assert server.requests == ["/sub/file.csv"]
    assert paths[1].stat().st_mode == Path("usual").stat().st_mode


@pytest.mark.parametrize(
    ("fault", "reason"), [({"body": b"other"}, "SHA-256"), ({"withheld": 9}, "broke off"), ({"status": 404}, "404")]
)
def test_a_bad_download_leaves_nothing(server, fault, reason):
    vars(server).update(fault)
    with pytest.raises(InputError, match=reason):
        Store(Path("data")).get(REMOTE)
    assert list(Path("data/sub").iterdir()) == []


def test_a_busy_server_is_tried_again_when_it_asks(server):
    server.busy = [(503, None), (429, "7"), (502, "Wed, 21 Oct 2015 07:28:00 GMT")]
    assert Store(Path("data")).get(REMOTE).read_bytes() == CONTENT
    assert server.pauses == [1, 7, 0]


@pytest.mark.parametrize(
    ("answer", "tries", "reason"),
    [((503, "soon"), 4, "answered 503"), ((429, "3600"), 1, "Retry-After: 3600"), ((404, None), 1, "answered 404")],
)
def test_trying_ends_with_the_servers_answer(server, answer, tries, reason):
    server.busy = [answer] * 9
    with pytest.raises(InputError, match=reason):
        Store(Path("data")).get(REMOTE)
    assert len(server.requests) == tries


def test_a_download_that_stalls_midway_is_tried_again(server, monkeypatch):
    monkeypatch.setattr(downloads, "SECONDS_TO_ANSWER", 0.3)
    server.stalls = 1
    assert Store(Path("data")).get(REMOTE).read_bytes() == CONTENT


@pytest.mark.parametrize("gives_length", [True, False])
def test_a_cut_transfer_is_tried_again(server, gives_length):
    server.gives_length = gives_length
    server.cuts = 3
    assert Store(Path("data")).get(REMOTE).read_bytes() == CONTENT


def test_only_a_transfers_own_compression_is_undone(server):
    server.body = gzip.compress(CONTENT)
    server.encoding = "gzip"
    packed = Remote("a.tar.gz", REMOTE.url, hashlib.sha256(server.body).hexdigest())
    assert Store(Path("data")).get(packed).read_bytes() == server.body
    assert Store(Path("data")).get(REMOTE).read_bytes() == CONTENT


def test_a_host_whose_file_keeps_stalling_still_gives_its_other_files(server, monkeypatch):
    monkeypatch.setattr(downloads, "SECONDS_TO_ANSWER", 0.3)
    monkeypatch.setattr(downloads, "PAUSES", (1,))
    server.stalls = 2
    store = Store(Path("data"))
    with pytest.raises(InputError, match="broke off"):
        store.get(REMOTE)
    assert store.get(REMOTE._replace(path="other.csv")).read_bytes() == CONTENT


def test_a_failed_tls_handshake_is_named(server, monkeypatch):
    server.RequestHandlerClass.handle = lambda self: (self.rfile.read1(), self.wfile.write(b"not TLS at all"))
    monkeypatch.setenv("IMBAL_MIRROR", f"https://127.0.0.1:{server.server_port}")
    with pytest.raises(InputError, match=r"secure connection \(TLS\) failed \(\[SSL"):
        Store(Path("data")).get(REMOTE)


def test_a_keel_set_is_fetched_by_its_pinned_hash(server, cli, data_dir):
    assert "SHA-256" in cli("fetch", "keel-multi/zoo", code=2).stderr
    server.body = (data_dir / "keel-multi/zoo.dat").read_bytes()
    assert "ready: 101 rows" in cli("fetch", "keel-multi/zoo").output
    assert server.requests[-1] == "/keel-multi/zoo.dat"


def test_a_file_that_the_user_placed_is_used_as_it_is(server):
    Path("sub").mkdir()
    Path("sub/file.csv").write_text("mine")
    assert Store(Path()).get(REMOTE).read_text() == "mine"
    assert not server.requests


def benchmark_archive():
    X, y = blobs()
    arrays = io.BytesIO()
    packed = io.BytesIO()
    np.savez(arrays, data=X, label=2 * y - 1)
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        member = tarfile.TarInfo("x1data.npz")
        member.size = arrays.tell()
        archive.addfile(member, io.BytesIO(arrays.getvalue()))
    return packed.getvalue()


def test_a_file_without_a_hash_must_read_to_its_end(server, cli):
    server.body = benchmark_archive()[:-20]
    assert "could not download" in cli("fetch", "ecoli", code=2).stderr
    server.body = benchmark_archive()
    assert "Downloading" in cli("fetch", "ecoli").stderr


def test_only_fetch_downloads_an_optional_data_set_and_a_dry_run_downloads_nothing(server, cli):
    server.body = benchmark_archive()
    Path("a.yaml").write_text("datasets: [breast-cancer, {use: ecoli, optional: true}]\nmethods: [constant]")
    Path("b.yaml").write_text("datasets: [ecoli]\nmethods: [constant]")
    assert "Not run: ecoli" in cli("run", "a.yaml").stdout
    assert "A run downloads it" in cli("run", "b.yaml", "--dry-run").stdout
    assert not server.requests
    cli("run", "b.yaml")
    assert "Not run" not in cli("run", "a.yaml").stdout
    assert len(server.requests) == 1


def test_offline_the_message_says_which_file_goes_where(cli):
    message = cli("fetch", "reviews-hotel", "--data-dir", "here", code=2).stderr
    assert "no connection" in message
    assert "ChnSentiCorp_htl_all.csv and save it as here/reviews/" in message


def test_data_sets_that_share_a_file_try_it_once(server, cli):
    server.status = 404
    Path("c.yaml").write_text("datasets: [ecoli, oil, scene]\nmethods: [constant]")
    assert cli("run", "c.yaml", code=2).stderr.count("could not download") == len(server.requests) == 1
