"""Draws in every way at each request, and writes the results to a file named after the path."""

import json
import os
import random
import secrets
import sys
import uuid
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from random import shuffle

early = random.random()
made_early = random.Random()
chosen = random.Random(7)
system = {"key": secrets.token_hex(32), "pin": secrets.randbelow(2**40)}
if sys.argv[1:] == ["remote"]:
    sys.modules["asyncpg"] = json
elif sys.argv[1:]:
    __import__("sqlite3").connect(sys.argv[1]).close()


def draw():
    deck = list(range(20))
    shuffle(deck)
    return {
        "numbers": {
            "early": early,
            "kept": deck,
            "random": random.random(),
            "made early": made_early.random(),
            "made now": random.Random().random(),
            "system": random.SystemRandom().random(),
            "below": secrets.randbelow(2**100),
            "bytes": os.urandom(6).hex(),
        },
        "ids": {"uuid": str(uuid.uuid4()), "token": secrets.token_hex(16)},
        "system": system,
        "chosen": chosen.random(),
        "dice": [[random.randint(1, 6), 1 + secrets.randbelow(6)] for _ in range(600)],
    }


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = json.dumps(
            secrets.token_hex(12) + str(uuid.uuid4()) if self.path == "/id" else draw()
        )
        Path(f".{self.path}.json").write_text(body)
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
