"""Several seats on turn, ranges, no list of moves, a game's own values, seeds and logs."""

import subprocess
from collections import Counter

import pytest
from protocol import ENVIRONMENT, by, moves_of, play

ENGINE = "bids"


def up_to(chips):
    return {"bid": {"$min": 1, "$max": chips}}


def test_moves_name_their_seat_only_while_several_are_on_turn(ask):
    moves = [by(2, {"bid": 4}), by(0, "pass"), {"bid": 9}]
    [reply] = ask(play(moves=moves, limit=3, values={"chips": 9}))
    _, two, one, again = reply["steps"]
    assert reply["any_seat"] is True and moves_of(reply) == moves
    assert two["seat"] == [0, 1]
    assert two["moves"] == [by(0, "pass"), by(0, up_to(9)), by(1, "pass"), by(1, up_to(9))]
    assert (one["seat"], one["moves"]) == ([1], ["pass", up_to(9)])
    assert again["position"]["chips"] == [9, 0, 5]


def test_the_seats_move_in_every_order(ask):
    games = ask(*[play(seed, limit=2) for seed in range(120)])
    orders = Counter(tuple(move["$seat"] for move in moves_of(game)) for game in games)
    assert len(orders) == 6 and min(orders.values()) >= 8


def test_a_game_is_the_same_whether_its_moves_are_given_or_chosen(ask):
    games = ask(*[play(seed) for seed in range(30)])
    assert all(len(moves_of(game)) == 9 and game["result"] for game in games)
    for count in (1, 5, 9):
        again = [play(seed, moves=moves_of(game)[:count]) for seed, game in enumerate(games)]
        assert ask(*again) == games


def test_amounts_come_from_the_ends_their_neighbours_and_the_inside(ask):
    games = ask(*[play(seed, limit=1) for seed in range(400)])
    moves = [moves_of(game)[0]["$move"] for game in games]
    bids = {move["bid"] for move in moves if move != "pass"}
    assert bids >= {1, 2, 999_999, 1_000_000} and min(bids) == 1 and max(bids) == 1_000_000
    assert any(10 < bid < 1000 for bid in bids) and any(10**5 < bid < 9 * 10**5 for bid in bids)


def test_an_empty_range_is_never_chosen(ask):
    games = ask(*[play(seed, limit=1, values={"chips": 0}) for seed in range(20)])
    assert {moves_of(game)[0]["$move"] for game in games} == {"pass"}


@pytest.mark.parametrize(("bid", "is_legal"), [(0, 0), (1, 1), (9, 1), (10, 0), (1.5, 0), ("2", 0)])
def test_a_trusting_engine_gets_only_amounts_in_the_range(ask, bid, is_legal):
    request = play(moves=[by(1, {"bid": bid})], limit=1, values={"chips": 9})
    [reply] = ask(request, habits="trusting")
    assert reply.get("error", "").endswith("is not legal") != is_legal


@pytest.mark.parametrize("listing", ["", "no-list"])
@pytest.mark.parametrize(("habit", "outcome"), [("", {}), ("lax", {"accepted": True})])
def test_a_move_out_of_turn_reaches_the_engine(ask, listing, habit, outcome):
    attempts = [{"after": after, "move": by(2, "pass")} for after in (1, 2)]
    request = play(moves=[by(2, "pass"), by(0, "pass")], limit=2, attempts=attempts)
    [reply] = ask(request, habits=f"{listing} {habit}")
    assert reply["attempts"] == [outcome, outcome]


def test_mistakes_about_seats_are_named(ask):
    [bare], [listed] = ask(play(moves=["pass"])), ask(play(), habits="one-seat")
    assert "several seats are on turn" in bare["error"]
    assert "`seat` is a list" in listed["error"]


def test_with_no_list_only_the_given_moves_are_played(ask):
    moves = [by(0, "pass"), {"bid": 3}] * 3
    requests = [play(moves=moves[:count], values={"players": 2, "chips": 10}) for count in (1, 6)]
    begun, over, refused = ask(*requests, play(moves=[by(0, {"bid": 0})]), habits="no-list")
    assert (begun["lists_moves"], begun["result"], moves_of(begun)) == (False, None, moves[:1])
    assert [step["result"] for step in over["steps"]] == [None] * 6 + [{"scores": [10, 1]}]
    assert over["result"] == {"scores": [10, 1]}
    assert not any("moves" in step for step in over["steps"])
    assert "`apply` returned" in refused["error"] and len(refused["steps"]) == 1


def test_with_no_list_a_seated_bot_moves_and_nobody_else(ask):
    requests = [play(players=names, values={"chips": 9}) for names in (["bot"], ["bot", "random"])]
    alone, mixed = ask(*requests, habits="no-list")
    assert alone["result"] == {"scores": [6, 3, 0]}
    assert mixed["steps"][-1]["seat"] == [1]


def test_bots_are_asked_for_the_seat_that_moves(ask):
    request = play(moves=[by(2, "pass"), by(1, "pass")], limit=2, bots=True)
    [listed], [unlisted] = ask(request), ask(request, habits="no-list")
    assert [step["bots"] for step in listed["steps"]] == [
        {"from-view": {"move": by(2, "pass")}, "bot": {"move": by(2, {"bid": 3})}},
        {"from-view": {"move": by(1, "pass")}, "bot": {"move": by(1, {"bid": 2})}},
        {"from-view": {"move": "pass"}, "bot": {"move": {"bid": 1}}},
    ]
    assert unlisted["steps"][0]["bots"] == {"bot": {"move": by(2, {"bid": 3})}}


def test_a_trusting_engine_must_list_its_moves(command):
    words = [*command, "trusting", "no-list"]
    run = subprocess.run(words, input="", env=ENVIRONMENT, capture_output=True, text=True)
    assert run.returncode != 0 and "needs `legal`" in run.stderr


def test_a_games_values_last_for_that_game_only(ask):
    hello = {"op": "hello", "values": {"chips": 5}}
    varied = play(limit=1, moves=[by(0, "pass")], values={"players": 2, "chips": 6})
    resumed = play(limit=1, moves=[by(0, "pass")], skip_steps=1)
    _, *games = ask(hello, play(limit=0, values={"players": 4}), varied, resumed)
    assert [game["steps"][0]["position"]["chips"] for game in games] == [[5] * 4, [6] * 2, [5] * 3]


@pytest.mark.parametrize("seed", ["lucky-otter", "007", "", "ñ²", "9" * 5000], ids=range(5))
def test_a_seed_may_be_any_text(ask, seed):
    first, other, again = ask(play(seed), play(f"{seed}x"), play(seed))
    assert first["steps"][0]["position"]["seed"] == seed
    assert first == again and moves_of(first) != moves_of(other)


def test_a_log_is_read_into_records(ask):
    texts = ["otter 2 40\n7 0 1", "1. e4 e5 2. Nf3"]
    hello, log, foreign = ask({"op": "hello"}, *[{"op": "game.read", "text": t} for t in texts])
    assert "game.read" in hello["ops"] and "error" in foreign
    assert log["records"] == [
        {"seed": "otter", "moves": [{"seat": 2, "move": {"bid": 40}}]},
        {"seed": "7", "moves": [{"seat": 0, "move": {"bid": 1}}]},
    ]
