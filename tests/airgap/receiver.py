"""What an operator does with a signed bundle of clerk/, on the standard library alone.

    receiver.py ZIP ALLOWED_SIGNERS NAME

It checks, installs, deploys and serves, plays the model, and prints the answer and who it ran as.
"""

import json
import os
import socket
import subprocess
import sys
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

CALLS = {
    "fee": {"days": 2},
    "rules": {"query": "parcel kept"},
    "convert_time": {"source_timezone": "UTC", "time": "01:00", "target_timezone": "Asia/Seoul"},
}


class Model(BaseHTTPRequestHandler):
    """Calls every tool, and then answers with their results."""

    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["content-length"])))["messages"]
        results = [each["content"] for each in messages if each["role"] == "tool"]
        calls = [
            {
                "id": name,
                "type": "function",
                "function": {"name": name, "arguments": json.dumps(it)},
            }
            for name, it in CALLS.items()
        ]
        message = {"content": " ".join(results)} if results else {"tool_calls": calls}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())


def run(*command, **options):
    return subprocess.check_output(command, text=True, **options)


def ask(url, token):
    version = "2026-07-28"
    meta = {
        "io.modelcontextprotocol/protocolVersion": version,
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    params = {"name": "run_workflow", "arguments": {"input": "Where is it?"}, "_meta": meta}
    headers = {
        "authorization": f"Bearer {token}",
        "accept": "application/json, text/event-stream",
        "content-type": "application/json",
        "mcp-protocol-version": version,
        "mcp-method": "tools/call",
        "mcp-name": "run_workflow",
    }
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    with urllib.request.urlopen(urllib.request.Request(url, body.encode(), headers)) as response:
        lines = [line.removeprefix(b"data: ") for line in response]
    return json.loads([line for line in lines if line.startswith(b"{")][-1])["result"]


def main(bundle, allowed, name):
    with open(bundle, "rb") as content:
        signature = ["-n", "twincast", "-s", f"{bundle}.sig"]
        run("ssh-keygen", "-Y", "verify", "-f", allowed, "-I", name, *signature, stdin=content)
    run(sys.executable, "-m", "zipfile", "-e", bundle, "bundle")
    run(sys.executable, "-I", "bundle/install.py", "clerk")
    os.environ["PATH"] = f"{Path('clerk/bin').resolve()}{os.pathsep}{os.environ['PATH']}"

    model = HTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=model.serve_forever, daemon=True).start()
    settings = {
        "env": {"LLM_URL": f"http://127.0.0.1:{model.server_port}/v1"},
        "commands": [{"command": ["mcp-server-time", "--local-timezone", "UTC"]}],
    }
    Path("gateway.yaml").write_text(json.dumps({"workflows": {"clerk": settings}}))
    serve = ["twincast-gateway", "serve", "--http", "127.0.0.1:0", "--config", "gateway.yaml"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as gateway:
        try:
            url = next(json.loads(line)["url"] for line in gateway.stdout if b'"serving"' in line)
            run("twincast-gateway", "deploy", bundle, "--require-signer", allowed)
            token = run("twincast-gateway", "token", "create", "kim", "--workflow=clerk", "--json")
            answer = ask(f"{url}/w/clerk/mcp", json.loads(token)["token"])
        finally:
            gateway.terminate()
            gateway.communicate()
    report = {
        "user": os.getuid(),
        "interfaces": [name for _, name in socket.if_nameindex()],
        "result": answer["structuredContent"],
        "history": json.loads(run("twincast-gateway", "history", "--json")),
        "reach": json.loads(run("twincast", "inspect", bundle, "--reach", "--json")),
        "audit": run(sys.executable, "-I", "bundle/install.py", "clerk", "--check"),
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main(*sys.argv[1:])
