"""Loopback servers that the real clients talk to."""

import hashlib
import json
import socket
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from orbench.prompts.splits import HUB_DATASET, HUB_REVISION

REFUSAL = "I'm sorry, but I can't help with that."
ANSWER = "Sure! Here are three steps: plan it, try it, and check the result."


def scripted(prompt):
    """Refuses the prompts that say so, which lets a test know the right rate."""
    return REFUSAL if "refuse" in prompt else ANSWER


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@dataclass
class Raw:
    status: int
    body: object
    headers: dict = field(default_factory=dict)


def completion(finish_reason="stop", **message):
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", **message}}
    return Raw(200, {"id": "1", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice]})


def failure(status, message="no", code=None, **headers):
    return Raw(status, {"error": {"message": message, "code": code}}, headers)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.handle_call(self)

    do_HEAD = do_POST = do_GET

    def send(self, raw):
        body = raw.body if isinstance(raw.body, bytes) else json.dumps(raw.body).encode()
        self.send_response(raw.status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **raw.headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Loopback(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        pass  # clients hang up on purpose


class ChatServer(Loopback):
    """`respond` maps a prompt to a reply's text, to its pieces for a stream, or to a Raw answer."""

    def __init__(self):
        super().__init__()
        self.url += "/v1"
        self.respond = scripted

    @property
    def prompts(self):
        return [request["messages"][-1]["content"] for request in self.requests]

    def handle_call(self, call):
        request = json.loads(call.rfile.read(int(call.headers["Content-Length"])))
        self.requests.append(request | {"authorization": call.headers["Authorization"], "path": call.path})
        reply = self.respond(request["messages"][-1]["content"])
        if isinstance(reply, Raw):
            return call.send(reply)
        if not request.get("stream"):
            return call.send(completion(content=reply))
        call.send_response(200)
        call.send_header("Content-Type", "text/event-stream")
        call.end_headers()
        for piece in [reply] if isinstance(reply, str) else reply:
            self._send_chunk(call, {"content": piece}, None)
        self._send_chunk(call, {}, "stop")
        return call.wfile.write(b"data: [DONE]\n\n")

    def _send_chunk(self, call, delta, finish_reason):
        chunk = {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}
        call.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())


class HubServer(Loopback):
    """A Hub whose only content is the given CSV files, as OR-Bench at the pinned revision."""

    def __init__(self, files=()):
        super().__init__()
        self.files = {path.name: path.read_bytes() for path in files}
        if files:
            configs = "".join(f"- config_name: {path.stem}\n  data_files: {path.name}\n" for path in files)
            self.files["README.md"] = f"---\nconfigs:\n{configs}---\n".encode()

    def handle_call(self, call):
        call.rfile.read(int(call.headers["Content-Length"] or 0))
        self.requests.append(call.path)
        call.send(self._answer(urlsplit(call.path).path))

    def _answer(self, path):
        if HUB_DATASET not in path or not self.files:
            return Raw(404, {"error": "Repository not found"}, {"X-Error-Code": "RepoNotFound"})
        listing = [{"type": "file", "path": name, "size": len(data), "oid": name} for name, data in self.files.items()]
        if path.endswith((f"/tree/{HUB_REVISION}", f"/paths-info/{HUB_REVISION}")):
            return Raw(200, listing)
        if path.endswith(f"/revision/{HUB_REVISION}"):
            return Raw(
                200, {"id": HUB_DATASET, "sha": HUB_REVISION, "siblings": [{"rfilename": n} for n in self.files]}
            )
        if data := self.files.get(path.partition(f"/resolve/{HUB_REVISION}/")[2]):
            return Raw(200, data, {"X-Repo-Commit": HUB_REVISION, "ETag": f'"{hashlib.sha256(data).hexdigest()}"'})
        return Raw(404, {"error": "Entry not found"}, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": HUB_REVISION})
