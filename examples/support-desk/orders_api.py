"""A small orders API with invented data, for the support desk to ask.

It serves GET /orders/ID on loopback to callers whose bearer token is $ORDERS_TOKEN.
"""

import argparse
import hmac
import json
import os
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

ORDERS = [
    {
        "id": "A-1001",
        "status": "shipped",
        "shipment": {"carrier": "Parcelway", "tracking": "PW-48151623"},
        "items": [{"sku": "KT-17", "name": "Kettle", "quantity": 1}],
        "customer": {"number": 501, "email": "customer501@example.com"},
        "warehouse_note": "Outer box dented, repacked.",
    },
    {
        "id": "A-1002",
        "status": "packing",
        "items": [
            {"sku": "LP-04", "name": "Desk lamp", "quantity": 1},
            {"sku": "BL-60", "name": "Light bulb", "quantity": 2},
        ],
        "customer": {"number": 502, "email": "customer502@example.com"},
    },
    {
        "id": "A-1003",
        "status": "cancelled",
        "items": [{"sku": "WB-22", "name": "Wool blanket", "quantity": 1}],
        "customer": {"number": 502, "email": "customer502@example.com"},
    },
]
ORDERS_BY_PATH = {f"/orders/{order['id']}": order for order in ORDERS}


class OrdersHandler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        if not self.is_authorized():
            self.reply(HTTPStatus.UNAUTHORIZED, {"error": "The bearer token is missing or wrong."})
            return
        order = ORDERS_BY_PATH.get(unquote(urlsplit(self.path).path))
        if order is None:
            error = "There is no such order. An id is A, a hyphen and four digits."
            self.reply(HTTPStatus.NOT_FOUND, {"error": error})
            return
        self.reply(HTTPStatus.OK, order)

    def is_authorized(self) -> bool:
        given = self.headers.get("Authorization", "")
        expected = f"Bearer {os.environ['ORDERS_TOKEN']}"
        return hmac.compare_digest(given.encode(), expected.encode())

    def reply(self, status: HTTPStatus, value: object) -> None:
        body = json.dumps(value).encode()
        self.send_response(status)
        if status == HTTPStatus.UNAUTHORIZED:
            self.send_header("WWW-Authenticate", "Bearer")
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8100, help="default: %(default)s")
    port = parser.parse_args().port
    if not os.environ.get("ORDERS_TOKEN"):
        parser.error("set ORDERS_TOKEN to the token that callers must send")
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), OrdersHandler)
    except (OSError, OverflowError) as error:
        parser.error(f"cannot listen on port {port} ({error}); choose another with --port")
    with server, suppress(KeyboardInterrupt):
        print(f"Serving orders at http://127.0.0.1:{server.server_port}", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()
