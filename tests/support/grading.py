"""The parts of the workflows and cases with which grading is tested."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "key-of-the-judge"
MODEL = {
    "provider": "openai-compatible",
    "base_url": "${LLM_URL}",
    "name": "main",
    "api_key": "${LLM_KEY}",
    "retries": 0,
    "price": {"input": 1000, "output": 2000},
}
POLITE = {"polite": {"rubric": "It is polite."}}
SHIPPED = {"shipped": {"matches": "shipped"}}


class JudgeServer(ThreadingHTTPServer):
    """Gives its `replies` in order: a status, a text, or the score of `polite`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.replies, self.asked = [], []
        self.environ = {"LLM_URL": f"http://127.0.0.1:{self.server_port}/v1", "LLM_KEY": KEY}

    def question(self):
        return self.asked[-1]["messages"][-1]["content"]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.asked.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
        reply = self.server.replies.pop(0)
        if isinstance(reply, float):
            reply = json.dumps({"scores": {"polite": reply}, "feedback": "Say please."})
        choice = {"message": {"role": "assistant", "content": reply}, "finish_reason": "stop"}
        body = {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}
        if isinstance(reply, int):
            body = {"error": f"Refused {self.headers['authorization']}"}
        content = json.dumps(body).encode()
        self.send_response(reply if isinstance(reply, int) else 200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass
