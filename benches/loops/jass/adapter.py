"""Connects jass-kit to Renuncio."""

from jass.game.const import PUSH, card_ids, card_strings
from jass.game.game_sim import GameSim
from jass.game.game_util import deal_random_hand
from jass.game.rule_schieber import RuleSchieber
from renuncio import Game, Json, serve

NAMES: list[str] = card_strings.tolist()
TRUMPS = ["D", "H", "S", "C", "high", "low"]
RULE = RuleSchieber()


def new(seed: int) -> GameSim:
    game = GameSim(RULE)
    game.init_from_cards(deal_random_hand(), dealer=1)
    return game


def legal(game: GameSim) -> list[str]:
    state = game.state
    if state.trump < 0:
        return [*TRUMPS, "push"] if state.forehand < 0 else TRUMPS
    valid = [] if game.is_done() else RULE.get_valid_cards_from_state(state).nonzero()[0].tolist()
    return [NAMES[card] for card in valid]


def apply(game: GameSim, move: str) -> None:
    if game.state.trump < 0:
        game.action_trump(PUSH if move == "push" else TRUMPS.index(move))
    else:
        game.action_play_card(card_ids[move])


def position(game: GameSim) -> Json:
    state = game.state
    trick = [] if game.is_done() else state.current_trick.tolist()[: state.nr_cards_in_trick]
    return {
        "seat": int(state.trick_winner[-1] if game.is_done() else state.player),
        "trump": TRUMPS[state.trump] if state.trump >= 0 else None,
        "hands": [[NAMES[card] for card in hand.nonzero()[0].tolist()] for hand in state.hands],
        "trick": [NAMES[card] for card in trick],
        "points": state.points.tolist(),
    }


serve(
    "jass-kit",
    Game(
        seats=4,
        new=new,
        legal=legal,
        apply=apply,
        position=position,
        result=lambda game: {"scores": game.state.points.tolist() * 2},
        trusts_moves=True,
    ),
)
