"""Effects to give a live World, the bytes that a service answers, and the replies to expect."""

import json
import socket
import struct

SECRET = "sk-live/0123456789"
LIMIT = 100_000
RETRIES = [0, 0]
NAMES = {"orders.test": ["127.0.0.1"], "other.test": ["127.0.0.1"]}
BASE = {"kind": "variable", "name": "BASE", "encoding": "base"}
TOKEN = {"kind": "variable", "name": "TOKEN", "encoding": "none"}
UNSET = {"kind": "variable", "name": "UNSET", "encoding": "none"}


def response(body=b"ok", status=200, **headers):
    fields = {"content_length": len(body), **headers}
    lines = [f"{key.replace('_', '-')}: {value}\r\n" for key, value in fields.items()]
    return f"HTTP/1.1 {status} Status\r\n{''.join(lines)}\r\n".encode() + body


def hang_up_after(data):
    return lambda connection: connection.sendall(data)


def stall_after(data):
    return lambda connection: (connection.sendall(data), connection.recv(1))


def reset(connection):
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    socket.close(connection.detach())


def reset_after(data):
    return lambda connection: (connection.sendall(data), reset(connection))


def endless(head, chunk):
    def send(connection):
        connection.sendall(head)
        while True:
            connection.sendall(chunk)

    return send


def tool(method="GET", path="/orders", *, query=(), headers=(), body=None, **options):
    request = {"method": method, "url": [BASE, path], "query": query, "headers": headers}
    delivery = {"source": "get_order", "timeout": 20, "retry_waits": [], "reach": "guarded"}
    deadline = options.pop("deadline", None)
    return {
        "kind": "http",
        "step": "2.tool.get_order.1",
        "deadline": deadline and {"at": deadline, "seconds": 7, "depth": 1},
        "request": {**request, "body": body},
        "delivery": {**delivery, "hosts": [], "auth": None, **options},
        "writes": method not in ("GET", "HEAD"),
    }


def model(**options):
    effect = tool("POST", "/chat/completions", body=["{}"], reach="operator", **options)
    called = {"provider": "openai-compatible", "delivery": effect.pop("delivery")}
    del effect["writes"]
    return {**effect, "kind": "model", "step": "1.model.1", "model": called}


def stream(*deltas, finish="stop"):
    choices = [{"index": 0, "delta": delta} for delta in deltas]
    if finish:
        choices.append({"index": 0, "delta": {}, "finish_reason": finish})
    events = [json.dumps({"choices": [choice]}) for choice in choices]
    text = "".join(f"data: {event}\n\n" for event in events + ["[DONE]"] * bool(finish))
    return response(text.encode(), content_type="text/event-stream")


def ok(text="ok", status=200, media_type=""):
    return {"status": status, "media_type": media_type, "text": text}


def fault(code, **detail):
    return {"fault": code, "detail": detail}
