"""OpenML's data sets, from a server on loopback."""

import gzip
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from imbal import InputError
from imbal.datasets.corpora import downloads
from imbal.datasets.corpora.store import MissingData, Store
from imbal.datasets.loading import load_rows
from imbal.datasets.readers import openml
from imbal.datasets.spec import DatasetSpec

ARFF = """@relation r
@attribute id numeric
@attribute class {a,b}
@attribute x numeric
@attribute rate {5%,'10%'}
@attribute other {u,v}
@data
"""
DENSE = ARFF + "1,a,1,5%,u\n2,a,2,'10%',v\n3,b,3,'10%',u\n"
SPARSE = ARFF + "{0 1,2 1}\n{0 2,2 2,3 '10%',4 v}\n{0 3,1 b,2 3,3 '10%'}\n"


def answers(arff, site):
    """What OpenML has at each address for data set 7, which has an id and two targets."""
    about = {"name": "r", "version": "1", "status": "active", "file_id": "9"}
    about["url"] = f"{site}/data/v1/download/9/r.arff"
    about["md5_checksum"] = hashlib.md5(arff.encode()).hexdigest()
    columns = [{"name": "id", "is_row_identifier": "true"}, {"name": "class", "is_target": "true"}]
    columns += [{"name": "x"}, {"name": "rate"}, {"name": "other", "is_target": "true"}]
    return {
        "/api/v1/json/data/7": json.dumps({"data_set_description": about}),
        "/api/v1/json/data/features/7": json.dumps({"data_features": {"feature": columns}}),
        "/data/v1/download/9/r.arff": arff,
    }


@pytest.fixture
def pages(monkeypatch):
    """What the server has, by address."""
    served = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path in served else 412)
            self.end_headers()
            self.wfile.write(served.get(self.path, "").encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        monkeypatch.setattr(openml, "SITE", f"http://127.0.0.1:{server.server_port}")
        thread = threading.Thread(target=server.serve_forever, args=(0.02,))
        thread.start()
        yield served
        server.shutdown()
        thread.join()


def fetch(download=True, **options):
    return load_rows(DatasetSpec(openml=7, **options), Path(), Store(Path("data"), download=download))


@pytest.mark.parametrize("arff", [DENSE, SPARSE], ids=["dense", "sparse"])
def test_labels_are_read_as_the_file_has_them(pages, arff):
    pages.update(answers(arff, openml.SITE))
    data = fetch()
    assert [data.classes[number] for number in data.y] == ["a", "a", "b"]


@pytest.mark.parametrize("target", [None, "other"])
@pytest.mark.parametrize("arff", [DENSE, SPARSE], ids=["dense", "sparse"])
def test_ids_and_further_targets_are_no_features(pages, arff, target):
    pages.update(answers(arff, openml.SITE))
    assert list(fetch(target=target).schema.features) == ["x", "rate"]


def test_a_percent_sign_starts_no_comment(pages):
    pages.update(answers(DENSE, openml.SITE))
    assert fetch().X["rate"].tolist() == ["5%", "10%", "10%"]


def test_a_download_is_kept(pages):
    pages.update(answers(DENSE, openml.SITE))
    fingerprint = fetch().fingerprint
    assert fetch(download=False).fingerprint == fingerprint


def test_nothing_is_downloaded_unasked(pages):
    pages.update(answers(DENSE, openml.SITE))
    with pytest.raises(MissingData):
        fetch(download=False)


def test_a_damaged_download_is_refused(pages, monkeypatch):
    monkeypatch.setattr(downloads, "PAUSES", (0,))
    pages.update(answers(DENSE, openml.SITE))
    pages["/data/v1/download/9/r.arff"] = DENSE[:-12]
    with pytest.raises(InputError, match="MD5"):
        fetch()


def test_an_unknown_id_is_named(pages):
    with pytest.raises(InputError, match=r"data/7.*412"):
        fetch()


def test_scikit_learns_cache_is_read(pages):
    for address, content in answers(DENSE, openml.SITE).items():
        path = Path(f"data/openml/openml.org{address}.gz")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(content.encode()))
    assert fetch(download=False).X["x"].tolist() == [1, 2, 3]
