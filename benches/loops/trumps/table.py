"""The engine of spec/rules.md, as a maker would write it in plain Python."""

import random
from dataclasses import dataclass

RANKS = "6789TJQKA"
TRUMP_RANKS = "678TQKA9J"
POINTS = {"T": 10, "J": 2, "Q": 3, "K": 4, "A": 11}
TRUMP_POINTS = {**POINTS, "9": 14, "J": 20}


@dataclass(frozen=True)
class Card:
    rank: str
    suit: str

    def __str__(self) -> str:
        return self.rank + self.suit


PACK = [Card(rank, suit) for suit in "CDHS" for rank in RANKS]


class Table:
    def __init__(self, seed: int) -> None:
        cards = random.Random(seed).sample(PACK, len(PACK))
        self.hands = [cards[seat * 9 : seat * 9 + 9] for seat in range(4)]
        self.trump = cards[-1].suit
        self.turn = 0
        self.trick: list[Card] = []
        self.played: list[Card] = []
        self.points = [0, 0]

    def playable(self) -> list[Card]:
        hand = self.hands[self.turn]
        if self.trick and any(card.suit == self.trick[0].suit for card in hand):
            return [card for card in hand if card.suit in (self.trick[0].suit, self.trump)]
        return list(hand)

    def play(self, card: Card) -> None:
        if card not in self.playable():
            raise ValueError(f"{card} may not be played")
        self.hands[self.turn].remove(card)
        self.trick.append(card)
        self.turn = (self.turn + 1) % 4
        if len(self.trick) == 4:
            self.turn = (self.turn + self.trick.index(max(self.trick, key=self.strength))) % 4
            last = 0 if self.hands[0] else 5
            self.points[self.turn % 2] += last + sum(map(self.worth, self.trick))
            self.played += self.trick
            self.trick = []

    def strength(self, card: Card) -> int:
        if card.suit == self.trump:
            return len(RANKS) + TRUMP_RANKS.index(card.rank)
        return RANKS.index(card.rank) if card.suit == self.trick[0].suit else -1

    def worth(self, card: Card) -> int:
        return (TRUMP_POINTS if card.suit == self.trump else POINTS).get(card.rank, 0)
