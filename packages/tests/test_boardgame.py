"""The adapter for boardgame.io. The framework's own server says how a match ends."""

import json
import subprocess

import pytest
from protocol import HERE, by, moves_of, play

COMMAND = ["node", HERE / "market.mjs"]
TWO = {"players": 2}
BIDS = [by(1, ["bid", 2]), ["bid", 1]]
MATCH = [
    ["1", "MAKE_MOVE", "bid", 2],
    ["0", "MAKE_MOVE", "bid", 1],
    *[["1", "MAKE_MOVE", "roll"]] * 2,
    *[["1", kind, None] for kind in ("UNDO", "REDO", "UNDO")],
    ["1", "GAME_EVENT", "endTurn"],
    *[["0", "MAKE_MOVE", "roll"]] * 3,
    ["1", "MAKE_MOVE", "stop"],
]


@pytest.fixture
def command():
    return COMMAND


def hosted(*habits):
    words = [*COMMAND, "host", *habits]
    run = subprocess.run(words, input=json.dumps(MATCH), capture_output=True, text=True, check=True)
    return json.loads(run.stdout)


def read(match):
    return {"op": "game.read", "text": json.dumps(match), "values": TWO}


def test_phases_stages_and_events_give_the_seats_and_moves(ask):
    [reply] = ask(play(moves=[*BIDS, ["roll"], ["events.endTurn"], ["stop"]], values=TWO))
    assert [step["seat"] for step in reply["steps"]] == [[0, 1], [0], 1, 1, 0, None]
    assert [step["moves"] for step in reply["steps"][1:4]] == [
        [["bid", 1], ["bid", 2]],
        [["roll"], ["stop"]],
        [["roll"], ["stop"], ["events.endTurn"]],
    ]
    assert reply["result"] == {"rolls": 2}


def test_the_seed_and_the_number_of_players_are_those_of_each_game(ask):
    games = ask(
        *[play(seed, values={"players": count}) for seed, count in [(1, 2), (2, 5), (1, 2)]]
    )
    assert [game["seats"] for game in games] == [2, 5, 2] and games[0] == games[2]
    assert len({game["steps"][0]["position"]["rolls"][0] for game in games}) == 2
    assert "nor a decision" in ask(play())[0]["error"]


@pytest.mark.parametrize("habits", ["", "no-list"])
def test_what_the_framework_refuses_or_ignores_is_refused_and_changes_nothing(ask, habits):
    tried = [(1, by(1, ["bid", 1])), (1, ["bid", 3]), (1, ["roll"]), (1, "bid"), (1, [])]
    tried += [(2, by(0, ["roll"])), (2, ["events.endTurn"]), (2, ["events.fly"])]
    attempts = [{"after": after, "move": move} for after, move in tried]
    game, tries = ask(
        *[play(moves=BIDS, limit=2, values=TWO, **more) for more in ({}, {"attempts": attempts})],
        habits=habits,
    )
    assert tries["attempts"] == [{}] * len(tried)
    assert game.get("lists_moves", True) == (habits == "")


@pytest.mark.parametrize(("habits", "others"), [("", None), ("open-log", [2])])
def test_a_view_is_what_the_server_would_send(ask, habits, others):
    [reply] = ask(play(moves=BIDS, limit=1, views=True, values=TWO), habits=habits)
    views = [one["view"] for one in reply["steps"][1]["views"]]
    assert [(view["bid"], view["$log"]["args"]) for view in views] == [
        (None, others),
        (2, [2]),
        (None, others),
    ]
    assert views[1]["plugins"] == {"player": {"players": {"1": {"purse": 0}}}}


def test_a_game_goes_on_from_each_of_its_own_positions(ask):
    moves = [*BIDS, *[["roll"]] * 4, ["stop"]]
    [whole] = ask(play(moves=moves, values=TWO))
    starts = [step["position"] for step in whole["steps"]]
    rests = ask(
        *[play(position=start, moves=moves[at:], values=TWO) for at, start in enumerate(starts)]
    )
    for at, rest in enumerate(rests):
        for field in ("ctx", "plugins", "seat"):
            assert [step["position"][field] for step in rest["steps"]] == [
                p[field] for p in starts[at:]
            ]


def test_a_position_of_the_documents_is_loaded_only_on_the_makers_word(ask):
    rolling = {"seat": 1, "ctx": {"phase": "rolling"}, "bids": [1, 1], "rolls": []}
    bidding = {"seat": [1], "ctx": {"phase": "bidding"}, "bids": [1, None], "rolls": []}
    requests = [
        play(position=rolling, moves=[["roll"]] * 3, limit=3, values=TWO),
        play(position=bidding, moves=[["bid", 2]], limit=1, values=TWO),
        play(position={**rolling, "seat": [0, 1]}, values=TWO),
    ]
    assert "needs `fillsCtx`" in ask(requests[0])[0]["error"]
    rolled, bid, refused = ask(*requests, habits="loads")
    assert [step["seat"] for step in rolled["steps"]] == [1, 1, 1, 0]
    assert bid["steps"][1]["position"]["ctx"]["phase"] == "rolling"
    assert "on turn" in refused["error"]


def test_a_field_of_the_games_does_not_pass_for_the_seat(ask):
    assert "`G` has a field `seat`" in ask(play(values=TWO), habits="has-seat")[0]["error"]


@pytest.mark.parametrize("habits", [[], ["data"]])
def test_a_stored_match_is_played_again_to_the_same_end(ask, habits):
    match = hosted(*habits)
    [record] = ask(read(match))[0]["records"]
    moves = [one["move"] for one in record["moves"]]
    assert moves == [
        ["bid", 2],
        ["bid", 1],
        ["roll"],
        ["events.endTurn"],
        *[["roll"]] * 3,
        ["stop"],
    ]
    assert (record["moves"][0]["seat"], record["values"]) == (1, TWO)
    assert ("position" in record) == bool(habits)
    [game] = ask({**play(), **record, "moves": [*BIDS, *moves[2:]]})
    assert game["steps"][-1]["position"]["rolls"] == match["state"]["G"]["rolls"]
    assert game["result"] == record["result"] and len(moves_of(game)) == 8


def test_a_log_that_cannot_be_played_again_says_why(ask):
    match = hosted()
    log = match["log"]
    redacted = {**log[0], "action": {"type": "MAKE_MOVE", "payload": {"type": "bid", "args": None}}}
    causes = {
        "needs the `initialState` or the `seed`": log,
        "redacted": {**match, "log": [redacted]},
        "`_stateID` 0": {**match, "log": log[2:]},
        "has a `log`": {"moves": []},
    }
    for cause, reply in zip(causes, ask(*map(read, causes.values())), strict=True):
        assert cause in reply["error"]
    assert "`Math.random`" in ask(read(match), habits="own-dice")[0]["error"]
    assert "is JSON" in ask({"op": "game.read", "text": "1. e4"})[0]["error"]
