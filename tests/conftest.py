import functools
import http.server
import json
import os
import shutil
import threading

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest

pytest.register_assert_rewrite("support")

from support import DEMO, serve  # noqa: E402

from emofuse.runtime.locations import cache_folder  # noqa: E402


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))


@pytest.fixture
def server(tmp_path):
    """Serves `server.folder` on loopback, counts requests, and cuts answers short while `server.cut` is set."""

    class Handler(http.server.SimpleHTTPRequestHandler):
        def copyfile(self, source, outputfile):
            outputfile.write(source.read(100 if self.server.cut else -1))

        def log_message(self, *_):
            self.server.requests.append(self.path)

    folder = tmp_path / "served"
    folder.mkdir()
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=folder)) as running:
        running.folder, running.url, running.requests = folder, f"http://127.0.0.1:{running.server_port}", []
        running.cut = False
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def catalogue(tmp_path, server):
    """The address of a list of stock models, whose small English one is the demo's."""
    name = "vosk-model-small-en-us-0.1"
    url, md5 = serve(server, shutil.copytree(DEMO / "vosk", tmp_path / name))
    entry = {"name": name, "lang": "en-us", "type": "small", "obsolete": "false", "url": url, "md5": md5}
    decoys = [entry | {"name": "old", "obsolete": "true"}, entry | {"name": "big", "type": "big"}]
    (server.folder / "list.json").write_text(json.dumps([*decoys, entry]))
    return f"{server.url}/list.json"


@pytest.fixture
def downloads_apart(monkeypatch, request):
    """A cache of the test's own, but with the code that is compiled already."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(cache_folder() / "numba"))
    monkeypatch.setenv("MPLCONFIGDIR", str(cache_folder() / "matplotlib"))
    request.getfixturevalue("own_cache")
