"""An OpenAI-compatible endpoint that plays back replies. It tests protocol and control flow, never quality.

with ScriptedModel({"recipe": "none"}) as endpoint:
    endpoint.use(monkeypatch)   # or pass endpoint.env to a child process
    ...
    assert "the request" in endpoint.prompts[0]
"""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Raw:
    """An HTTP answer, sent as it is."""

    status: int
    body: object
    content_type: str = "application/json"
    headers: dict | None = None


def refusal(status, message):
    return Raw(status, {"error": {"message": message}})


def completion(content, finish_reason="stop", **message):
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content, **message},
    }
    return Raw(
        200, {"id": "1", "object": "chat.completion", "created": 0, "model": "scripted", "choices": [choice]}
    )


SILENCE = object()  # never answers


class ScriptedModel:
    """A reply is a dict (sent as JSON), a str, a Raw, SILENCE, or a function from the request to one."""

    def __init__(self, *replies):
        self.replies = list(replies)
        self.requests = []
        self.calls = []  # the path and the headers of each
        self.pages = {}  # JSON, by the path of a GET
        self._closing = threading.Event()
        script = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                script.calls.append((self.path, self.headers))
                self.reply(script._answer(json.loads(self.rfile.read(int(self.headers["Content-Length"])))))

            def do_GET(self):
                self.reply(Raw(200, script.pages[self.path]) if self.path in script.pages else Raw(404, {}))

            def reply(self, answer):
                if answer is SILENCE:
                    script._closing.wait()
                    return
                body = (answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode()
                self.send_response(answer.status)
                self.send_header("Content-Type", answer.content_type)
                self.send_header("Content-Length", str(len(body)))
                for header in (answer.headers or {}).items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *args):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        self.env = {
            "SHOWONCE_MODEL": "scripted",
            "OPENAI_BASE_URL": self.url,
            "OPENAI_API_KEY": "scripted-key",
        }

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def use(self, monkeypatch):
        for name, value in self.env.items():
            monkeypatch.setenv(name, value)

    @property
    def prompts(self):
        """All the text of each request."""
        return ["\n".join(str(message["content"]) for message in body["messages"]) for body in self.requests]

    def _answer(self, body):
        self.requests.append(body)
        reply = self.replies.pop(0) if self.replies else refusal(400, "the script has no more replies")
        reply = reply(body) if callable(reply) else reply
        if isinstance(reply, dict | str):
            return completion(reply if isinstance(reply, str) else json.dumps(reply))
        return reply
