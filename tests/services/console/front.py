"""A proxy that hands each request to the next replica, so that no two in a row go to the same."""

import http.client
import itertools
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_NOT_PASSED_ON = ("connection", "transfer-encoding")


class Front(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"

    def lead_to(self, replicas):
        self.hosts = itertools.cycle([each.url.removeprefix("http://") for each in replicas])


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *_):
        """Stay quiet."""

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        replica = http.client.HTTPConnection(next(self.server.hosts))
        # A page hangs up as it likes, and a replica may be restarting.
        with closing(replica), suppress(OSError, http.client.HTTPException):
            replica.request(self.command, self.path, body, dict(self.headers))
            response = replica.getresponse()
            self.send_response_only(response.status)
            for name, value in response.getheaders():
                if name.lower() not in _NOT_PASSED_ON:
                    self.send_header(name, value)
            self.end_headers()
            while piece := response.read1():
                self.wfile.write(piece)

    do_POST = do_GET
