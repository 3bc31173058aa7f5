"""The engine under the Python library in test_libraries.py. race.mjs is the same game.

Two seats race to 20. A seat may `roll` a die, `rest`, or step by a pair such as [1, 0].
Each argument switches on a habit.
"""

import os
import random
import sys

from renuncio import Game, serve, values

habits = set(sys.argv[1:])
# One for all games, as in an engine that holds a single table.
chance = [random]


def legal(race):
    if max(race["squares"]) >= values.get("race.goal", 20):
        return []
    return ["roll", "rest", (1, 0)]


def apply(race, move):
    if "noisy" in habits:
        print('{"id": 1}', end="")
        os.write(1, b"from below")
    if "throws" in habits and move == "rest":
        raise KeyError("no bench")
    if "returns-false" in habits and move not in legal(race):
        return False
    if not habits & {"lax", "trusting"} and move not in legal(race):
        raise ValueError("no such move")
    if move != "rest" and "endless" not in habits:
        race["squares"][race["seat"]] += chance[0].randint(1, 6) if move == "roll" else 1
    race["seat"] = 1 - race["seat"]


def new(seed):
    if "logs" in habits:
        with open("starts.log", "a") as log:
            log.write("start\n")
    chance[0] = random.Random(seed) if "own-dice" in habits else random
    return {"seat": 0, "squares": [0, 0], "seed": str(seed), "flags": {"on"}}


def meddling_bot(race):
    random.random()
    race["squares"][0] -= 1
    return "roll" if race["seat"] == 0 else "rest"


def whole_game_bot():
    if "own-dice" in habits:
        return lambda race: chance[0].random() and "roll"
    if "ranked-bots" in habits:
        return {
            "idle": lambda race: "rest",
            "eager": lambda race: (1, 0),
            "wild": lambda race: "fly",
        }
    return meddling_bot if "meddling-bot" in habits else None


game = Game(
    new=new,
    legal=legal,
    apply=apply,
    position=lambda race: {} if "seatless" in habits else race,
    result=lambda race: {"scores": race["squares"]},
    seats=2,
    max_moves=400,
    load=(lambda position, seed: position) if "loads" in habits else None,
    view=lambda race, seat: None if seat is None else race["squares"][seat : seat + 1],
    hidden=lambda race, seat: [race["seed"]],
    spectators="spectators" in habits,
    bot=whole_game_bot(),
    bot_from_view=lambda view, seat, moves: moves[(view[0] + seat) % 2],
    trusts_moves="trusting" in habits,
)
ops = {"double": lambda request: {"twice": request["n"] * 2}, "bare": lambda request: [1]}

if "noisy" in habits:
    print("loading", end="", flush=True)
if "named" in habits:
    serve("race", games={"race": game}, ops=ops)
else:
    serve("race", game, ops=ops)
