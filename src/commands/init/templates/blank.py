"""Connects your engine to Renuncio. Fill it in, and then switch on `engine` in renuncio.toml.

`Game` in renuncio.py describes these functions, and the optional ones for views and bots.
"""

from typing import Any

from renuncio import Game, Operation, serve


def unwritten(*arguments: Any) -> Any:
    raise NotImplementedError("replace each `unwritten` in adapter.py with a call to your engine")


game: Game[Any] = Game(
    seats=2,
    new=unwritten,  # lambda seed: Table(seed)
    legal=unwritten,  # lambda table: the moves of the seat on turn, and none at the end
    apply=unwritten,  # lambda table, move: table.play(move)
    position=unwritten,  # lambda table: {"seat": table.turn, and the fields that your rules read}
    result=unwritten,  # lambda table: {"scores": table.scores}
)

# The operations that your examples ask. Each takes the request, and returns the reply.
ops: dict[str, Operation] = {}

serve("my engine", game, ops=ops)
