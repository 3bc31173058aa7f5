"""The engine under the Python library in test_shapes.py. bids.mjs is the same game.

In each of three rounds, every seat passes or bids from 1 to all of its chips, at the same time.
Each argument switches on a habit.
"""

import sys

from renuncio import Game, serve, values

habits = set(sys.argv[1:])


def new(seed):
    seats = values.get("players", 3)
    chips = [values.get("chips", 1_000_000)] * seats
    return {"seat": [*range(seats)], "round": 0, "chips": chips, "seed": seed}


def legal(game, seat):
    return ["pass", {"bid": {"$min": 1, "$max": game["chips"][seat]}}]


def apply(game, move, seat):
    bid = 0 if move == "pass" else move["bid"]
    if type(bid) is not int or (move != "pass" and not 1 <= bid <= game["chips"][seat]):
        return False
    if seat in game["seat"]:
        game["seat"].remove(seat)
    elif "lax" not in habits:
        return False
    game["chips"][seat] -= bid
    if not game["seat"]:
        game["round"] += 1
        game["seat"] += range(len(game["chips"]) if game["round"] < 3 else 0)


def read(text):
    for line in text.splitlines():
        seed, seat, bid = line.split()
        yield {"seed": seed, "moves": [{"seat": int(seat), "move": {"bid": int(bid)}}]}


game = Game(
    seats=lambda game: len(game["chips"]),
    any_seat="one-seat" not in habits,
    new=new,
    legal=None if "no-list" in habits else legal,
    apply=apply,
    position=lambda game: game,
    result=lambda game: None if game["seat"] else {"scores": game["chips"]},
    read=read,
    view=lambda game, seat: game["chips"][seat],
    bot=lambda game, seat: {"bid": seat + 1},
    bot_from_view=lambda view, seat, moves: moves[0],
    trusts_moves="trusting" in habits,
)
serve("bids", game)
