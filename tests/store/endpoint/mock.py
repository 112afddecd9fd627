"""An endpoint on loopback that answers from pyoxigraph, unless it is told to misbehave."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

from pyoxigraph import QueryResultsFormat, RdfFormat, Store

from tests.firm import FIRM


class Mock(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/sparql"
        self.store = Store()
        self.store.load(FIRM, RdfFormat.TURTLE)
        self.queries, self.headers = [], []
        self.script = []
        """The next replies, each (status, headers, body). A body may be a list of parts."""
        self.respond = self.answer

    def answer(self, query):
        return 200, {}, self.store.query(query).serialize(format=QueryResultsFormat.JSON)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        mock = self.server
        query = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["query"][0]
        mock.queries.append(query)
        mock.headers.append(self.headers)
        status, headers, body = mock.script.pop(0) if mock.script else mock.respond(query)
        with suppress(ConnectionError):
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            for part in [body] if isinstance(body, bytes) else body:
                self.wfile.write(part)

    def log_message(self, *_):
        pass


@contextmanager
def mock_server():
    with Mock() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()
