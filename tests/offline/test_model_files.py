"""Fetching the embedding model, from a hub of the test's own on loopback."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from huggingface_hub import constants
from huggingface_hub.utils._xet_progress_reporting import XetDownloadProgressReporter

from pointsay.grounding.offline import model_files
from pointsay.grounding.offline.embeddings import EmbeddingModel
from pointsay.grounding.offline.model_files import ModelUnavailable

CONTENT = {"onnx/model_quantized.onnx": b"network" * 1000, "tokenizer.json": b"tokenizer"}


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests += 1
        self.server.awake.wait(60)
        body = self.server.content[self.path.partition(f"{model_files.REVISION}/")[2]]
        self.send_response(200)
        self.send_header("X-Repo-Commit", model_files.REVISION)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.content, server.requests, server.awake = dict(CONTENT), 0, threading.Event()
    server.awake.set()
    server.handle_error = lambda *_: None
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(
        constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
    )
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(model_files, "HUB_WAIT", 60)
    files = [
        file._replace(size=len(CONTENT[file.name]), sha256=hashlib.sha256(CONTENT[file.name]).hexdigest())
        for file in model_files.FILES
    ]
    monkeypatch.setattr(model_files, "FILES", tuple(files))
    yield server
    server.awake.set()
    server.shutdown()
    server.server_close()


def test_a_download_reports_progress_and_is_then_found_in_the_cache(hub):
    assert model_files.in_cache() is None
    reports = []
    files = model_files.download(lambda done, total: reports.append((done, total)))
    assert files.tokenizer.read_bytes() == b"tokenizer"
    assert reports == sorted(reports) and reports[-1] == (7009, 7009)
    assert model_files.in_cache() == files


def test_progress_never_runs_backwards_between_the_two_bars_of_a_xet_download():
    reports = []
    bar = model_files._reporter(lambda done, total: reports.append(done), model_files.FILES[0])
    with XetDownloadProgressReporter(reconstruction_desc="", log_level=0, tqdm_class=bar) as bars:
        for received, written in [(500, 100), (900, 200), (900, 1000)]:
            bars.update_progress(
                SimpleNamespace(
                    total_transfer_bytes_completed=received,
                    total_bytes_completed=written,
                    total_bytes=1000,
                    total_bytes_completion_rate=None,
                    total_transfer_bytes_completion_rate=None,
                )
            )
    assert reports == sorted(reports) and {500, 900, 1000} <= set(reports)


def test_a_download_that_fails_its_checksum_is_not_used_and_is_fetched_again(hub):
    hub.content["tokenizer.json"] = b"tokenizeR"
    with pytest.raises(ModelUnavailable, match="checksum"):
        model_files.download()
    assert model_files.in_cache() is None
    hub.content = CONTENT
    assert model_files.download().tokenizer.read_bytes() == b"tokenizer"


def test_a_silent_hub_is_given_up_on_and_asked_only_once(hub, monkeypatch):
    monkeypatch.setattr(model_files, "HUB_WAIT", 0.2)
    hub.awake.clear()
    model = EmbeddingModel(None)
    model.fetch_on_first_use()
    assert model.load() is None and "could not be downloaded" in model.missing
    monkeypatch.setattr(model_files, "download", pytest.fail)
    model.fetch_on_first_use()


def test_a_named_folder_is_used_flat_or_as_in_the_repository(hub, tmp_path):
    (tmp_path / "tokenizer.json").write_bytes(b"tokenizer")
    flat = tmp_path / "model_quantized.onnx"
    flat.write_bytes(CONTENT["onnx/model_quantized.onnx"])
    assert model_files.in_folder(tmp_path).network == flat
    (tmp_path / "onnx").mkdir()
    nested = flat.rename(tmp_path / "onnx" / flat.name)
    assert model_files.in_folder(tmp_path).network == nested
    nested.write_bytes(b"something else")
    with pytest.raises(ModelUnavailable, match="damaged model_quantized"):
        model_files.in_folder(tmp_path)


def test_a_named_folder_without_the_model_is_reported_and_the_hub_is_left_alone(hub, tmp_path):
    model = EmbeddingModel(tmp_path)
    assert not model.fetch()
    assert f"{tmp_path} has no model_quantized.onnx" in model.missing
    assert hub.requests == 0
