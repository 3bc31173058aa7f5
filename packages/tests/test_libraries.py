"""Holds both adapter libraries to the protocol, through a real process and the same small game."""

import json
import shlex
import subprocess
from collections import Counter

import pytest
from protocol import ENVIRONMENT, moves_of, play

ENGINE = "race"


def test_hello_lists_the_operations_and_hands_over_the_values(ask):
    hello, game = ask({"op": "hello", "values": {"race.goal": 1}}, play(moves=[[1, 0]]))
    ops = ["game.play", "game.move", "double", "bare"]
    assert hello == {"name": "race", "ops": ops, "bots": ["bot"], "seats_players": True}
    assert game["result"] == {"scores": [1, 0]}


def test_each_step_keeps_the_position_of_its_own_time(ask):
    seed = 2**64 - 1
    [reply] = ask(play(seed, moves=[[1, 0], "rest"], limit=2))
    same = {"seed": str(seed), "flags": ["on"]}
    moves = ["roll", "rest", [1, 0]]
    positions = [
        {"seat": 0, "squares": [0, 0], **same},
        {"seat": 1, "squares": [1, 0], **same},
        {"seat": 0, "squares": [1, 0], **same},
    ]
    assert reply == {
        "seats": 2,
        "max_moves": 400,
        "takes_attempts": True,
        "loads": False,
        "bots": ["bot"],
        "result": None,
        "steps": [
            {"seat": 0, "moves": moves, "position": positions[0], "move": [1, 0]},
            {"seat": 1, "moves": moves, "position": positions[1], "move": "rest"},
            {"seat": 0, "moves": moves, "position": positions[2]},
        ],
    }


def test_a_game_is_the_same_whether_its_moves_are_given_or_chosen(ask):
    games = ask(*[play(seed) for seed in range(20)])
    assert all(game["steps"][-1]["moves"] == [] and game["result"] for game in games)
    assert len({json.dumps(moves_of(game)) for game in games}) == 20
    for count in (3, 1000):
        again = [play(seed, moves=moves_of(game)[:count]) for seed, game in enumerate(games)]
        assert ask(*reversed(again)) == games[::-1]


def test_the_bias_reaches_games_that_even_chances_would_not(ask):
    games = ask(*[play(seed) for seed in range(200)])
    openings = [Counter(map(str, moves_of(game)[:30])) for game in games]
    # By even chances, 25 or more of one move in 30 has odds of under one in a million.
    assert {move for counts in openings for move in counts if counts[move] >= 25} >= {
        "rest",
        "[1, 0]",
    }
    assert all(game["result"] for game in games)


def test_play_stops_at_max_moves(ask):
    [reply] = ask(play(), habits="endless")
    assert (len(moves_of(reply)), reply["result"]) == (400, None)


@pytest.mark.parametrize(
    ("habits", "cause"),
    [("", "no such move"), ("returns-false", "`apply` returned"), ("trusting", "is not legal")],
)
def test_an_illegal_move_is_refused(ask, habits, cause):
    moves = ["rest", "fly"]
    attempt, record = ask(play(moves=moves, limit=2), play(moves=moves), habits=habits)
    assert cause in attempt["error"].splitlines()[0]
    assert cause in record["error"]
    assert moves_of(record) == moves
    assert record.get("trusts_moves", False) == (habits == "trusting")


def test_an_engine_that_takes_an_illegal_move_is_not_shielded(ask):
    [reply] = ask(play(moves=["fly"], limit=1), habits="lax")
    assert "error" not in reply
    assert reply["steps"][1]["position"]["squares"] == [1, 0]


@pytest.mark.parametrize(("habits", "outcome"), [("", {}), ("lax", {"accepted": True})])
def test_illegal_moves_are_tried_on_the_way_through_a_game(ask, habits, outcome):
    attempts = [{"after": after, "move": "fly"} for after in (0, 2)]
    [reply] = ask(play(moves=["rest", "roll"], limit=2, attempts=attempts), habits=habits)
    assert reply == {"attempts": [outcome, outcome], "steps": []}


def test_an_exception_comes_with_its_trace_and_the_steps_so_far(ask):
    moves = ["roll", "rest"]
    failed, after = ask(play(moves=moves, limit=2), {"op": "double", "n": 2}, habits="throws")
    cause, *trace = failed["error"].splitlines()
    assert "no bench" in cause
    assert "race." in trace[0] and "apply" in trace[0]
    assert "__init__" not in failed["error"] and "renuncio.mjs" not in failed["error"]
    assert moves_of(failed) == moves
    assert after == {"twice": 4}


def test_prints_stay_out_of_the_replies(ask):
    assert ask(play(), habits="noisy") == ask(play())


def test_views_are_given_for_every_seat_and_for_spectators(ask):
    [reply] = ask(play(moves=[[1, 0]], limit=1, views=True), habits="spectators")
    assert reply["spectators"] is True
    assert [step["views"][0]["view"] for step in reply["steps"]] == [[0], [1]]
    assert reply["steps"][1]["views"][1:] == [
        {"seat": 1, "view": [0], "hidden": ["7"]},
        {"seat": None, "view": None, "hidden": ["7"]},
    ]


def test_a_bot_does_not_disturb_the_game(ask):
    plain, with_bot = ask(play(), play(bots=True), habits="meddling-bot")
    for step in with_bot["steps"][:-1]:
        assert step.pop("bots")["bot"] == {"move": ["roll", "rest"][step["seat"]]}
    assert with_bot["steps"][-1].pop("bots") == {}
    assert with_bot == plain


def test_a_bot_may_see_only_a_view(ask):
    alone = {"op": "game.move", "view": [2], "seat": 1, "seed": "1", "moves": ["a", "b"]}
    game, move = ask(play(moves=[[1, 0], [1, 0]], limit=2, bots=True), alone)
    assert [step["bots"]["bot"]["move"] for step in game["steps"]] == ["roll", "rest", "rest"]
    assert move == {"move": "b"}


def test_players_take_their_seats_after_the_given_moves(ask):
    seated = play(moves=["roll"], limit=5, players=["eager", "idle"])
    hello, game, unknown = ask({"op": "hello"}, seated, play(players=["x"]), habits="ranked-bots")
    assert hello["bots"] == ["from-view", "idle", "eager", "wild"]
    assert moves_of(game) == ["roll", "rest", [1, 0], "rest", [1, 0]]
    assert "no bot `x`" in unknown["error"]


def test_the_random_player_has_even_chances(ask):
    games = ask(
        *[play(seed, limit=30, players=["random"]) for seed in range(200)], habits="endless"
    )
    openings = [Counter(map(str, moves_of(game))) for game in games]
    assert max(max(counts.values()) for counts in openings) < 25
    # 2,000 of each are expected, give or take 37.
    assert all(1850 < count < 2150 for count in sum(openings, Counter()).values())


def test_a_seated_bot_does_not_disturb_the_game(ask):
    [seated] = ask(play(players=["bot"]), habits="meddling-bot")
    assert seated["result"] and set(moves_of(seated)) == {"roll", "rest"}
    assert ask(play(moves=moves_of(seated)))[0]["steps"] == seated["steps"]


def test_the_arena_ranks_bots_that_take_the_whole_game(renuncio, command):
    def arena(*words):
        return renuncio("arena", "--deals", "4", *words, habits="ranked-bots")

    # `eager` walks the 20 squares while `idle` stays at 0.
    code, report = arena("--bots", "eager,idle")
    assert (code, report["pairings"][0]["margin"]["value"]) == (0, 20)
    # The program rolls or rests by its square, so it never passes one where it rests.
    code, report = arena("--bot", shlex.join(map(str, command)), "--bots", "eager")
    assert code == 0 and report["pairings"][0]["margin"]["value"] < 0
    code, report = arena("--bots", "wild,random")
    assert (code, report["failures"][0]["decision"]) == (1, "game.bot-is-legal")


def test_known_steps_are_left_out_whatever_was_asked_before(ask):
    games = ask(*[play(seed, views=True) for seed in (1, 2)])

    def after(seed, count, limit):
        moves = moves_of(games[seed - 1])[:count]
        return play(seed, moves=moves, limit=limit, skip_steps=count, views=True)

    cuts = [(1, 1, 2), (1, 3, 3), (1, 3, 5), (1, 4, 4), (2, 5, 5), (1, 6, 400), (1, 2, 2)]
    for (seed, count, limit), reply in zip(cuts, ask(*[after(*cut) for cut in cuts]), strict=True):
        *steps, last = games[seed - 1]["steps"][count : limit + 1]
        assert reply["skipped_steps"] == count
        assert reply["steps"] == [*steps, {key: last[key] for key in last if key != "move"}]


def test_a_game_goes_on_only_from_its_own_start_and_moves(ask):
    def step(square, *moves):
        position = {"seat": 0, "squares": [square, 0]}
        return play(position=position, moves=moves, limit=len(moves), skip_steps=len(moves))

    ahead = [1, 0]
    requests = [step(3, ahead), step(9, ahead, ahead), step(9, "rest", ahead, ahead)]
    *games, refused = ask(*requests, step(9, "rest", ahead, ahead, "fly"), habits="loads")
    assert [game["steps"][0]["position"]["squares"] for game in games] == [[4, 0], [10, 1], [10, 1]]
    assert games[2]["steps"][0]["seat"] == 1
    assert "no such move" in refused["error"] and refused["steps"] == []


def test_bots_do_not_start_the_game_again_for_each_move(renuncio, command, tmp_path):
    log, words = tmp_path / "starts.log", ["--jobs", "1", "--bots"]
    code, report = renuncio("fuzz", "--hands", "20", *words, "eager", habits="logs ranked-bots")
    assert (code, report["moves"]) == (0, 20 * 39)
    assert len(log.read_text().split()) < 20 * 10
    log.unlink()
    outside = ["--bot", shlex.join(map(str, command))]
    code, _ = renuncio(
        "arena", "--deals", "10", *outside, *words, "eager", habits="logs ranked-bots"
    )
    # Each deal is played from both seats, and `eager` needs 20 turns.
    assert code == 0 and len(log.read_text().split()) < 20 * 10


def test_a_bot_that_throws_the_games_own_dice_does_not_change_the_game(renuncio, ask):
    code, record = renuncio("replay", "5", "--bots", "bot", habits="own-dice")
    [given] = ask(play(5, moves=["roll"] * len(record["moves"])), habits="own-dice")
    assert (code, record["result"]) == (0, given["result"])
    assert len(moves_of(given)) == len(record["moves"])


def test_a_start_from_a_position_needs_load(ask):
    position = {"seat": 1, "squares": [3, 19]}
    request = play(position=position, moves=[[1, 0]], limit=1)
    [loaded], [refused] = ask(request, habits="loads"), ask(request)
    assert (loaded["from_position"], loaded["result"]) == (True, {"scores": [3, 20]})
    assert loaded["steps"][0]["position"] == position
    assert "`load`" in refused["error"] and "from_position" not in refused


def test_the_first_game_is_played_unless_another_is_named(ask):
    games = ask(play(), play(game="own"), play(game="race"), habits="named")
    assert games == ask(play()) * 3


def test_mistakes_in_an_adapter_are_named(ask):
    replies = ask(
        {"op": "bare"}, {"op": "nope"}, play(game="chess"), play(), habits="named seatless"
    )
    causes = ["`bare` must return", "no operation `nope`", "no game `chess`", "the `seat` on turn"]
    for reply, cause in zip(replies, causes, strict=True):
        assert cause in reply["error"]


def test_a_reply_comes_while_stdin_is_still_open(command):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=ENVIRONMENT, encoding="utf-8", **pipes) as adapter:
        adapter.stdin.write('{"id": 1, "op": "double", "n": 21, "pad": "' + "ñ" * 99_999 + '"}\n')
        adapter.stdin.flush()
        reply = next(line for line in adapter.stdout if line.strip())
    assert json.loads(reply) == {"id": 1, "twice": 42}
