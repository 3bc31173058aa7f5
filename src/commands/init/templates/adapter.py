"""Connects an engine to Renuncio. Replace `Table` with your own, and adjust `game` to fit it."""

import random
from dataclasses import asdict, dataclass

from renuncio import Game, serve


@dataclass
class Table:
    seat: int
    hands: list[list[str]]
    trick: list[str]
    won: list[int]

    def playable(self) -> list[str]:
        hand = self.hands[self.seat]
        return [card for card in hand if self.trick and card[1] == self.trick[0][1]] or hand

    def play(self, card: str) -> None:
        if card not in self.playable():
            raise ValueError(f"{card} is not legal")
        self.hands[self.seat].remove(card)
        self.trick.append(card)
        self.seat = 1 - self.seat
        if len(self.trick) == 2:
            led, reply = self.trick
            if reply[1] == led[1] and reply[0] > led[0]:
                self.seat = 1 - self.seat
            self.won[self.seat] += 1
            self.trick = []


def deal(seed: int) -> Table:
    cards = random.Random(seed).sample([rank + suit for suit in "abc" for rank in "12345"], 10)
    return Table(seat=0, hands=[cards[:5], cards[5:]], trick=[], won=[0, 0])


game: Game[Table] = Game(
    seats=2,
    new=deal,
    legal=Table.playable,
    apply=Table.play,
    position=asdict,
    result=lambda table: {"scores": [10 * tricks for tricks in table.won]},
    # The rest is optional.
    load=lambda position, seed: Table(**position),
    view=lambda table, seat: {"hand": table.hands[seat], "trick": table.trick, "won": table.won},
    hidden=lambda table, seat: table.hands[1 - seat],
    bot_from_view=lambda view, seat, moves: max(moves),
)

serve("five-tricks", game)
