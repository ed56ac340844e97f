"""An OpenAI-compatible server on loopback, whose replies a test scripts."""

import base64
import io
import json
import queue
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from PIL import Image

HANG = object()  # never answer; `server.hung_up` is set when the client closes the socket
DROP = object()  # close the socket without answering


@dataclass
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    headers: dict  # names in lower case
    raw: bytes
    time: float = field(default_factory=time.perf_counter)

    @property
    def body(self):
        return json.loads(self.raw)

    @property
    def parts(self):
        contents = [message.get("content") or [] for message in self.body["messages"]]
        lists = [[{"text": content}] if isinstance(content, str) else content for content in contents]
        return [part for parts in lists for part in parts]

    @property
    def text(self):
        return "\n".join(part["text"] for part in self.parts if "text" in part)

    @property
    def image_url(self):
        return [part["image_url"]["url"] for part in self.parts if "image_url" in part][-1]

    @property
    def image(self):
        """The newest picture in the conversation."""
        return Image.open(io.BytesIO(base64.b64decode(self.image_url.partition(",")[2])))


def completion(content=None, *, finish_reason="stop", **message):
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish_reason}
    return Response({"choices": [choice], "usage": {"prompt_tokens": 900, "completion_tokens": 12}})


def tool_call(name, arguments, *, content=None, id="call_1"):
    call = {"id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return completion(content, finish_reason="tool_calls", tool_calls=[call])


def error(status, message, *, headers=None, **fields):
    return Response({"error": {"message": message, **fields}}, status, headers or {})


def ollama_tags(**remote_hosts):
    """For `ModelServer.tags`: each model's name, and the server that it is handed on to or None."""
    hosts = remote_hosts.items()
    return Response(
        {"models": [{"name": f"{n}:latest"} | ({"remote_host": h} if h else {}) for n, h in hosts]}
    )


class ModelServer:
    """Use as a context manager. Each POST takes the next reply, and the last one repeats.

    A reply is text, a `Response`, HANG, DROP, or a function from the `Request` to one of those.
    """

    def __init__(self, *replies, models=("test-model",)):
        self.replies = list(replies)
        self.models = models
        self.tags = Response("404 page not found", 404)  # Ollama's own list of its models
        self.requests = []
        self.arrivals = queue.Queue()  # the same requests, to wait for
        self.hung_up = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.origin = f"http://127.0.0.1:{self._http.server_port}"
        self.url = f"{self.origin}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def answer(self, request):
        self.requests.append(request)
        self.arrivals.put(request)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        reply = reply(request) if callable(reply) else reply
        return completion(reply) if isinstance(reply, str) else reply


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        owner = self.server.owner
        models = owner.tags if self.path == "/api/tags" else owner.models
        if not isinstance(models, Response):
            models = Response({"data": [{"id": name} for name in models]})
        self._send(models)

    def do_POST(self):
        raw = self.rfile.read(int(self.headers["content-length"]))
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.owner.answer(Request(self.path, headers, raw))
        if reply is HANG:
            self.rfile.read(1)
            self.server.owner.hung_up.set()
        elif reply is not DROP:
            self._send(reply)

    def _send(self, response):
        is_text = isinstance(response.body, str)
        data = (response.body if is_text else json.dumps(response.body)).encode()
        self.send_response(response.status)
        headers = {"Content-Type": "text/html" if is_text else "application/json", **response.headers}
        for name, value in {**headers, "Content-Length": len(data)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
