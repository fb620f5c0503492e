"""The least of a WebSocket client and of a NetworkTables 4 server."""

import base64
import contextlib
import hashlib
import http.client
import json
import socket
import socketserver
import struct
import threading
import time

from harness import PATIENCE_S

TEXT, BINARY = 1, 2
WEBSOCKET_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
CLOCK_QUESTION = b"\x94\xff\x00"  # MessagePack: a list of four that starts with -1 and 0.


def read_headers(stream):
    """The first line of a request or a response, and its headers."""
    return stream.readline().decode(), http.client.parse_headers(stream)


def read_message(stream):
    """The opcode and the payload. Raises struct.error at the stream's end."""
    first, second = struct.unpack("BB", stream.read(2))
    size = second & 127
    if size >= 126:
        size = int.from_bytes(stream.read(2 if size == 126 else 8), "big")
    mask = stream.read(4) if second & 128 else bytes(4)
    payload = bytes(byte ^ mask[i % 4] for i, byte in enumerate(stream.read(size)))
    is_last = first & 128
    return first & 15, payload if is_last else payload + read_message(stream)[1]


def first_message(port, path):
    with socket.create_connection(("127.0.0.1", port), PATIENCE_S) as link:
        link.sendall(
            f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nUpgrade: websocket\r\n"
            f"Connection: Upgrade\r\nSec-WebSocket-Key: {'A' * 22}==\r\n"
            "Sec-WebSocket-Version: 13\r\n\r\n".encode()
        )
        with link.makefile("rb") as stream:
            line, _ = read_headers(stream)
            assert line.split()[1] == "101", line
            return read_message(stream)


class Session(socketserver.StreamRequestHandler):
    def handle(self):
        with contextlib.suppress(struct.error, ConnectionError):
            self.greet()
            while True:
                self.take(*read_message(self.rfile))

    def greet(self):
        key = read_headers(self.rfile)[1]["Sec-WebSocket-Key"]
        proof = base64.b64encode(hashlib.sha1((key + WEBSOCKET_GUID).encode()).digest()).decode()
        self.wfile.write(
            "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            f"Sec-WebSocket-Accept: {proof}\r\n"
            "Sec-WebSocket-Protocol: v4.1.networktables.first.wpi.edu\r\n\r\n".encode()
        )

    def take(self, opcode, payload):
        if opcode == TEXT:
            for request in json.loads(payload):
                parameters = request["params"]
                if request["method"] == "publish":
                    self.server.published[parameters["name"]] = parameters["type"]
                elif request["method"] == "subscribe":
                    self.server.subscribed.update(parameters["topics"])
        elif payload.startswith(CLOCK_QUESTION):
            now_us = struct.pack(">Bq", 0xD3, time.monotonic_ns() // 1000)
            answer = CLOCK_QUESTION[:2] + now_us + payload[len(CLOCK_QUESTION) :]
            self.wfile.write(bytes([128 | BINARY, len(answer)]) + answer)


class Robot(socketserver.ThreadingTCPServer):
    """Tells the time, and notes the topics that a client publishes and subscribes to."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Session)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.published = {}
        self.subscribed = set()
        threading.Thread(target=self.serve_forever, args=[0.02]).start()

    def close(self):
        self.shutdown()
        self.server_close()
