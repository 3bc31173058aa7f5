"""pyhtzee, in the words of spec/rules.md. Every rule is the library's own."""

from itertools import pairwise
from typing import Any

from pyhtzee import Pyhtzee
from pyhtzee.classes import Category
from pyhtzee.utils import action_to_dice_roll_map, category_to_action_map
from renuncio import Game, Json, serve

UPPER = ["ones", "twos", "threes", "fours", "fives", "sixes"]
LOWER = ["three-alike", "four-alike", "full-house", "small-straight", "large-straight"]
BOXES = {name: Category(at) for at, name in enumerate([*UPPER, *LOWER, "yahtzee", "chance"])}
BONUSES = {"bonus": Category.UPPER_SECTION_BONUS, "extra": Category.YAHTZEE_BONUS}
MOVES: dict[int, Any] = {category_to_action_map[box]: name for name, box in BOXES.items()} | {
    action: {"roll": [die for die in range(5) if rolled[die]]}
    for action, rolled in action_to_dice_roll_map.items()
}


def apply(table: Any, move: Any) -> None:
    table.take_action(next(action for action, known in MOVES.items() if known == move))


def position(table: Any) -> Json:
    return {
        "seat": 0,
        "dice": [] if table.is_finished() else table.dice,
        "rolls": 0 if table.is_finished() else 3 - table.sub_round,
        "card": {name: table.scores[box] for name, box in BOXES.items() if box in table.scores},
        **{name: table.scores.get(bonus, 0) for name, bonus in BONUSES.items()},
    }


def load(at: Json, seed: Any) -> Any:
    table = Pyhtzee(seed)
    table.dice, table.sub_round, table.round = at["dice"], 3 - at["rolls"], len(at["card"])
    table.scores = {BOXES[name]: points for name, points in at["card"].items()}
    table.scores |= {bonus: at[name] for name, bonus in BONUSES.items() if at[name]}
    return table


def read(text: str) -> list[Json]:
    """A line is the dice and what was done with them: `3 3 1 5 6: roll 3 4` or `3 3 3 2 6: threes`.
    The dice are counted from 1."""
    turns = []
    for line in filter(str.strip, text.splitlines()):
        dice, (verb, *places) = (part.split() for part in line.split(":"))
        move = {"roll": sorted(int(die) - 1 for die in places)} if verb == "roll" else verb
        turns.append(([*map(int, dice)], move))
    moves = [{"move": move, "position": {"dice": dice}} for (_, move), (dice, _) in pairwise(turns)]
    start = {**position(Pyhtzee()), "dice": turns[0][0]}
    return [{"position": start, "moves": [*moves, {"move": turns[-1][1]}]}]


game = Game(
    seats=1,
    new=Pyhtzee,
    legal=lambda table: [MOVES[action] for action in table.get_possible_actions()],
    apply=apply,
    position=position,
    result=lambda table: {"scores": [table.get_total_score()]},
    load=load,
    read=read,
)

if __name__ == "__main__":
    serve("pyhtzee", game)
