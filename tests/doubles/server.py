"""A small HTTP server on loopback, with a hook for faults."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Call:
    path: str
    query: dict
    headers: dict
    body: dict | None
    at: float = field(default_factory=time.monotonic)


@dataclass
class Response:
    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0


class Server:
    """`fault` may return a Response to send in place of the one from `respond`."""

    def __init__(self):
        self.calls = []
        self.fault = lambda call: None
        self._stopping = threading.Event()
        owner = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url = urlsplit(self.path)
                raw = self.rfile.read(int(self.headers.get("content-length", 0)))
                headers = {name.lower(): value for name, value in self.headers.items()}
                with suppress(ValueError, ConnectionError):  # The client was killed, or gave up.
                    call = Call(
                        unquote(url.path),
                        dict(parse_qsl(url.query)),
                        headers,
                        json.loads(raw or "null"),
                    )
                    self.answer(call)

            do_POST = do_GET

            def answer(self, call):
                owner.calls.append(call)
                response = owner.fault(call) or owner.respond(call)
                owner._stopping.wait(response.delay)
                body = response.body
                data = (
                    body
                    if isinstance(body, bytes)
                    else (body if isinstance(body, str) else json.dumps(body)).encode()
                )
                self.send_response(response.status)
                for name, value in {
                    "content-type": "application/json",
                    "content-length": len(data),
                    **response.headers,
                }.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(data)

            def log_message(self, *args):
                pass

        class Listener(ThreadingHTTPServer):
            request_queue_size = 128

        self._server = Listener(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def respond(self, call):
        raise NotImplementedError

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *args):
        self._stopping.set()
        self._server.shutdown()
        self._server.server_close()


class Pages(Server):
    """Serves `pages`: a Response for each path."""

    def __init__(self):
        super().__init__()
        self.pages = {}

    def respond(self, call):
        return self.pages.get(call.path, Response("gone", 404))
