"""The engine of spec/rules.md."""

from renuncio import Game, Json, serve, values


def legal(bids: Json) -> list[str]:
    amounts = range(1, values["bid.highest"] + 1) if bids["turns"] < 10 else []
    return [f"bid {amount}" for amount in amounts if amount % 10]


def apply(bids: Json, move: str) -> None:
    if move not in legal(bids):
        raise ValueError("no such bid")
    bids["totals"][bids["seat"]] += int(move[4:])
    bids["turns"] += 1
    bids["seat"] = 1 - bids["seat"]


game = Game(
    seats=2,
    new=lambda seed: {"seat": 0, "turns": 0, "totals": [0, 0]},
    legal=legal,
    apply=apply,
    position=lambda bids: bids,
    result=lambda bids: {"scores": bids["totals"]},
)
serve("wide", game)
