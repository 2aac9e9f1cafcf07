"""An HTTP server on loopback that answers as GitHub and OSF document it, and can misbehave."""

import hashlib
import io
import json
import threading
import zipfile
from collections import defaultdict
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Server(ThreadingHTTPServer):
    """``files`` are bodies by path. Each of a path's ``faults`` spoils one request for it."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.faults, self.requests = {}, defaultdict(list), []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def publish(self, folder, path="/top/"):
        """Serve a folder as OSF does: lists as JSON, and everything under an opaque id."""
        items = []
        for child in sorted(folder.iterdir()):
            location = "/" + hashlib.sha256(bytes(child)).hexdigest()[:24]
            if child.is_dir():
                self.publish(child, f"{location}/")
                entry = {"kind": "folder", "path": f"{location}/", "size": None, "extra": {}}
            else:
                body = self.files[location] = child.read_bytes()
                extra = {"hashes": {"sha256": hashlib.sha256(body).hexdigest()}}
                entry = {"kind": "file", "path": location, "size": len(body), "extra": extra}
            items.append({"type": "files", "attributes": {"name": child.name, **entry}})
        self.files[path] = json.dumps({"data": items}).encode()

    def bold_source(self):
        return {"storage": self.url, "folder": "/top/", "support": f"{self.url}/support"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path, server = self.path.partition("?")[0], self.server
        server.requests.append((path, self.headers))
        fault = server.faults[path].pop(0) if server.faults[path] else {}
        body = fault.get("body", server.files.get(path))
        status, headers = 200, {}
        if "status" in fault or body is None:
            status, headers, body = fault.get("status", 404), fault.get("headers", {}), b"{}"
        if not fault.get("no_length"):
            headers = {**headers, "Content-Length": len(body)}
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(ConnectionError):  # a client may hang up on seeing the headers
            self.wfile.write(body[: fault.get("cut")])
        if "stall" in fault:
            fault["stall"].wait()

    def log_message(self, *_):
        pass


def zipped(members, **claims):
    """``claims`` are what the directory says of each member, such as its ``compress_type``."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, body in members.items():
            archive.writestr(name, body)
            for attribute, value in claims.items():
                setattr(archive.getinfo(name), attribute, value)
    return buffer.getvalue()
