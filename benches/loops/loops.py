"""Plays GAMES random games of a library as its own users do, and prints the moves."""

import random
import sys


def hearts(games: int) -> int:
    import pyspiel

    rules, moves = pyspiel.load_game("hearts"), 0
    for _ in range(games):
        state = rules.new_initial_state()
        while not state.is_terminal():
            moves += not state.is_chance_node()
            state.apply_action(random.choice(state.legal_actions()))
    return moves


def uno(games: int) -> int:
    import rlcard

    table, moves = rlcard.make("uno"), 0
    for _ in range(games):
        state, _ = table.reset()
        while not table.is_over():
            moves += 1
            state, _ = table.step(random.choice(list(state["legal_actions"])))
    return moves


def bare_uno(games: int) -> int:
    """The class under the environment, which encodes no observations."""
    from rlcard.games.uno import Game

    game, moves = Game(), 0
    for _ in range(games):
        state, _ = game.init_game()
        while not game.is_over():
            moves += 1
            state, _ = game.step(random.choice(state["legal_actions"]))
    return moves


def jass(games: int) -> int:
    from jass.agents.agent_random_schieber import AgentRandomSchieber
    from jass.arena.arena import Arena

    arena = Arena(nr_games_to_play=games, print_every_x_games=games + 1)
    arena.set_players(*(AgentRandomSchieber() for _ in range(4)))
    for _ in range(games):
        arena.play_game(dealer=0)
    # The cards, and the choice of trumps.
    return 37 * games


def bare_jass(games: int) -> int:
    """The class under the arena, which makes no observations."""
    from jass.game.game_sim import GameSim
    from jass.game.game_util import deal_random_hand
    from jass.game.rule_schieber import RuleSchieber

    game, moves = GameSim(RuleSchieber()), 0
    for _ in range(games):
        game.init_from_cards(deal_random_hand(), dealer=0)
        while not game.is_done():
            moves += 1
            valid = game.rule.get_valid_actions_from_state(game.state)
            game.action(random.choice(valid.nonzero()[0]))
    return moves


loops = {"hearts": hearts, "uno": uno, "bare-uno": bare_uno, "jass": jass, "bare-jass": bare_jass}
print(loops[sys.argv[1]](int(sys.argv[2])))
