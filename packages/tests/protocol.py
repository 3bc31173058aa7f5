"""What the tests of the libraries share to write requests and read replies."""

import os
from pathlib import Path

HERE = Path(__file__).parent
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(HERE.parent / "python")}


def play(seed=7, **fields):
    return {"op": "game.play", "seed": str(seed), "limit": 100_001, **fields}


def moves_of(reply):
    return [step["move"] for step in reply["steps"] if "move" in step]


def by(seat, move):
    return {"$seat": seat, "$move": move}
