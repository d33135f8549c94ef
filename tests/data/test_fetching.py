"""The real `openml` client, against a server of our own that speaks OpenML's protocol."""

import hashlib
import os
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Event, Thread

import numpy as np
import pytest

import strucpal_lite as sp
from strucpal_lite.cli import main
from strucpal_lite.data import DatasetUnavailable, folder
from strucpal_lite.data.catalogue import CATALOGUE

SOURCES = {source.openml_id: source for source in CATALOGUE.values()}


def arff(source, lose_rows):
    """A made-up table of the right shape. Its first column is nominal, in an awkward order."""
    classes = np.repeat(np.arange(len(source.class_sizes)), source.class_sizes)[lose_rows:]
    lines = ["@relation made-up", "@attribute V1 {69,58}"]
    lines += [f"@attribute V{i + 1} numeric" for i in range(1, source.n_features)]
    lines += ["@attribute target {c0,c1,c2,c3,c4,c5,never}", "@data"]
    for row, c in enumerate(classes):
        lines.append(f"{58 + 11 * (row % 2)},{f'{row / 10},' * (source.n_features - 1)}c{c}")
    return "\n".join(lines).encode()


class OpenML(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append(self.path)
        server.answering.wait()
        openml_id = int(re.search(r"/(\d+)", self.path)[1])
        body = arff(SOURCES[openml_id], server.lose_rows)
        if self.path.startswith("/api"):
            fields = {
                "id": openml_id,
                "name": "made-up",
                "version": 1,
                "format": "ARFF",
                "url": f"http://127.0.0.1:{server.server_port}/file/{openml_id}",
                "parquet_url": f"http://127.0.0.1:{server.server_port}/bucket/{openml_id}.pq",
                "default_target_attribute": "target",
                "md5_checksum": hashlib.md5(body).hexdigest(),
            }
            xml = "".join(f"<oml:{key}>{value}</oml:{key}>" for key, value in fields.items())
            tag = "oml:data_set_description"
            body = f'<{tag} xmlns:oml="http://openml.org/openml">{xml}</{tag}>'.encode()
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("STRUCPAL_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("OPENML_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    import openml

    with ThreadingHTTPServer(("127.0.0.1", 0), OpenML) as server:
        server.requests, server.lose_rows, server.answering = [], 0, Event()
        server.answering.set()
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        # Never restored: an abandoned download must not go on to the real server.
        openml.config.server = f"http://127.0.0.1:{server.server_port}/api/xml"
        openml.config.set_root_cache_directory(tmp_path / "cache")
        openml.config.set_retry_policy("human", 1)
        yield server
        server.answering.set()
        server.shutdown()


def go_offline(server):
    server.shutdown()
    server.socket.close()


def test_a_set_is_fetched_once_and_keeps_its_nominal_values(server):
    data = sp.load_dataset("haberman")
    assert data.X[:3].tolist() == [[58, 0, 0], [69, 0.1, 0.1], [58, 0.2, 0.2]]
    assert data.class_names == ("c0", "c1") and "Haberman" in data.description
    go_offline(server)
    assert np.array_equal(sp.load_dataset("haberman").X, data.X)


def test_the_parquet_file_is_never_asked_for(server):
    sp.load_dataset("heart")
    assert [path.split("/")[1] for path in server.requests] == ["api", "file"]
    assert "OPENML_SKIP_PARQUET" not in os.environ


def test_the_users_own_openml_cache_is_left_alone(server):
    from openml.config import get_cache_directory

    cache = get_cache_directory()
    theirs = Path(cache, "datasets", str(CATALOGUE["heart"].openml_id), "dataset.arff")
    theirs.parent.mkdir(parents=True)
    theirs.write_text("theirs")
    go_offline(server)
    with pytest.raises(DatasetUnavailable, match="ConnectionError: ."):
        sp.load_dataset("heart")
    assert (get_cache_directory(), theirs.read_text()) == (cache, "theirs")


def test_fetch_fills_the_folder(server, tmp_path, capsys):
    assert main(["fetch"]) == 0
    assert {path.stem for path in (tmp_path / "data").iterdir()} == set(CATALOGUE)
    assert "phoneme: 5404 rows" in capsys.readouterr().out
    assert sp.load_dataset("steel-no-leak").X.shape == (1941, 27)


def test_a_wrong_download_is_neither_kept_nor_remembered(server, tmp_path):
    server.lose_rows = 1
    with pytest.raises(DatasetUnavailable, match=r"shape is \(269, 14\), not \(270, 14\)"):
        sp.load_dataset("heart")
    assert not (tmp_path / "data").exists()
    server.lose_rows = 0
    assert len(sp.load_dataset("heart").y) == 270


def test_a_stalled_server_is_given_up(server, monkeypatch):
    monkeypatch.setattr(folder, "DOWNLOAD_SECONDS", 0.2)
    server.answering.clear()
    with pytest.raises(DatasetUnavailable, match="TimeoutError"):
        sp.load_dataset("heart")


def test_download_false_asks_nobody(server):
    with pytest.raises(DatasetUnavailable):
        sp.load_dataset("heart", download=False)
    assert server.requests == []


@pytest.mark.parametrize(
    "damage, cause",
    [
        (lambda text: text[: len(text) // 2], "shape"),
        (lambda text: text.replace("58.0", "", 1), "missing"),
        (lambda text: text.replace("c0", "c1", 1), "classes"),
    ],
)
def test_a_damaged_copy_is_named(server, tmp_path, damage, cause):
    sp.load_dataset("heart")
    path = tmp_path / "data" / "heart.csv"
    path.write_text(damage(path.read_text()))
    with pytest.raises(ValueError, match=f"heart.csv is not the heart data set.*{cause}.*Delete"):
        sp.load_dataset("heart")


def test_offline_one_line_names_the_set_the_folder_and_the_remedy(server, tmp_path, capsys):
    go_offline(server)
    assert main(["fetch"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "australian" in line and str(tmp_path / "data") in line and "STRUCPAL_DATA" in line


def test_offline_reproduce_runs_what_it_has(server, tmp_path, capsys):
    go_offline(server)
    assert main(["reproduce", "--out", str(tmp_path / "run"), "--seeds", "1", "--jobs", "1"]) == 0
    assert "Skipped: australian, glass, haberman" in capsys.readouterr().err
    assert sp.load_results(tmp_path / "run").datasets == ["blobs"]
    assert (tmp_path / "run" / "summary.csv").read_text().count("\n") == 1 + 13 * 61


def test_a_wrong_number_of_seeds_is_refused_before_any_download(server, tmp_path, capsys):
    assert main(["reproduce", "--out", str(tmp_path / "run"), "--seeds", "0"]) == 1
    assert "--seeds must be" in capsys.readouterr().err and server.requests == []
