import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from devices.errors import ModelError
from grounding.models.minilm import MiniLM
from grounding.models.store import ModelStore, hub_file
from grounding.ranking.grounder import Grounder

CONTENT = b"weights" * 1000


@pytest.fixture
def hub(monkeypatch):
    """A hub that answers every path with `CONTENT`, and lists what was asked of it."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(404 if "missing" in self.path else 200)
            self.end_headers()
            self.wfile.write(CONTENT)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield asked
        server.shutdown()


def model(name="m.onnx", content=CONTENT):
    return hub_file("owner/tiny", "abc", name, hashlib.sha256(content).hexdigest())


def test_a_model_is_fetched_once_and_again_when_damaged(hub, tmp_path, capsys):
    store = ModelStore(tmp_path)
    assert store.fetch(model()).read_bytes() == store.fetch(model()).read_bytes() == CONTENT
    assert hub == ["/owner/tiny/resolve/abc/m.onnx"]
    printed = capsys.readouterr()
    assert (printed.out, "Fetching tiny/m.onnx" in printed.err) == ("", True)
    store.path(model()).write_bytes(b"half")
    assert store.state(model()) == "damaged"
    assert store.fetch(model()).read_bytes() == CONTENT


@pytest.mark.parametrize(("name", "content", "cause"), [("m.onnx", b"other", "checksum"), ("missing", CONTENT, "404")])
def test_a_bad_download_leaves_nothing(hub, tmp_path, name, content, cause):
    with pytest.raises(ModelError, match=cause):
        ModelStore(tmp_path).fetch(model(name, content))
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_without_the_model_finding_says_so_once_and_goes_on(hub, tmp_path, page):
    notices = []
    grounder, button = Grounder(tmp_path, notify=notices.append), page.button("Log in", 30, 300)
    assert grounder.locate(page.screen(), "Log in").match
    assert not hub, "an exact label needs no model"
    for description in ("the sign in button", "log in to my account"):
        assert button.contains(grounder.locate(page.screen(), description).match.point)
    assert len(hub) == len(notices) == 1
    assert "agent models" in notices[0]


def test_the_real_sentence_encoder_downloads_and_knows_paraphrases():
    asked, same, other = MiniLM(ModelStore()).encode(["look up a medication", "Search for a drug", "Night mode"])
    assert asked @ same > 0.6 > 0.3 > asked @ other
