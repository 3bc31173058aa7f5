"""Connects table.py to Renuncio. Given a number, it plays so many games and prints the moves."""

import random
import sys
from collections.abc import Iterable
from typing import Any

from renuncio import Game, Json, serve
from table import Card, Table


def names(cards: Iterable[Card]) -> list[str]:
    return [card.rank + card.suit for card in cards]


def cards(names: Iterable[str]) -> list[Card]:
    return [Card(*name) for name in names]


def position(table: Table) -> Json:
    return {
        "seat": table.turn,
        "trump": table.trump,
        "hands": [names(hand) for hand in table.hands],
        "trick": names(table.trick),
        "played": names(table.played),
        "points": table.points,
    }


def load(given: Json, seed: int) -> Table:
    table = Table(seed)
    table.turn, table.trump, table.points = given["seat"], given["trump"], given["points"]
    table.hands = [cards(hand) for hand in given["hands"]]
    table.trick, table.played = cards(given["trick"]), cards(given["played"])
    return table


def view(table: Table, seat: int) -> Json:
    shown = position(table)
    return {"hand": shown.pop("hands")[seat], **shown}


def own_loop(games: int) -> int:
    moves = 0
    for seed in range(games):
        table = Table(seed)
        while playable := table.playable():
            table.play(random.choice(playable))
            moves += 1
    return moves


def highest(view: Any, seat: int, moves: list[str]) -> str:
    return max(moves, key=lambda card: "6789TJQKA".index(card[0]))


game = Game(
    seats=4,
    new=Table,
    legal=lambda table: names(table.playable()),
    apply=lambda table, card: table.play(Card(*card)),
    position=position,
    result=lambda table: {"scores": table.points * 2},
    load=load,
    view=view,
    bot_from_view=highest if "--bot" in sys.argv else None,
)

if sys.argv[-1].isdigit():
    print(own_loop(int(sys.argv[-1])))
else:
    serve("trumps", game)
