import http.server
import textwrap
import threading

import pytest

from rparity import PyScript, RScript


@pytest.fixture
def write(tmp_path):
    """Saves text or bytes in the folder that stands for the user's own."""

    def save(name, content):
        path = tmp_path / "user" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            content if isinstance(content, bytes) else textwrap.dedent(content).encode()
        )
        return path

    return save


@pytest.fixture
def r(write):
    return lambda code, name="lesson.R", **options: RScript(write(name, code)).run(**options)


@pytest.fixture
def py(write):
    return lambda code, name="port.py", **options: PyScript(write(name, code)).run(**options)


@pytest.fixture
def table(tmp_path):
    """Three rounds of two ads, whose cells add up to 21. It is not beside the script."""
    path = tmp_path / "given.csv"
    path.write_text("Ad 1,Ad 2\n1,2\n3,4\n5,6\n")
    return path


@pytest.fixture
def url():
    """The address of a local server that no script may call."""
    calls = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            calls.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/master/Ads.csv?raw=true"
        server.shutdown()
    assert not calls
