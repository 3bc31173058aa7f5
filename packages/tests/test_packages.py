"""The adapter libraries with engines that use lodash, pydantic, NumPy and the standard library."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(HERE.parent / "python")}

PYTHON = """
import collections, dataclasses, enum, random, secrets
import numpy, pydantic, pydantic.v1
from renuncio import Game, serve

class Suit(enum.StrEnum):
    HEARTS = "h"
    h = "HEARTS"
Rank = enum.IntEnum("Rank", {"ACE": 1, "KING": 13})
Phase = enum.Enum("Phase", {"PLAY": (1, 2)})

class Card(pydantic.BaseModel, frozen=True):
    suit: Suit
    rank: Rank
    mark: str = pydantic.Field("secret", exclude=True)
class OldCard(pydantic.v1.BaseModel):
    suit: Suit
class Hand(pydantic.BaseModel):
    cards: set[Card]
    mark: str = pydantic.Field("secret", exclude=True)
class Table(pydantic.BaseModel):
    seat: Rank
    cards: list[Card]
@dataclasses.dataclass
class Pile:
    top: Suit
ACE = Card(suit=Suit.HEARTS, rank=Rank.ACE)

serve("packages", Game(
    seats=2,
    new=lambda seed: {"made": [], "value": %s},
    legal=lambda game: [] if game["made"] else [Suit.HEARTS, Suit.h, Rank.KING, ACE],
    apply=lambda game, move: game["made"].append(repr(move)),
    position=lambda game: game["value"] if type(game["value"]) is Table else {"seat": 0, **game},
    result=lambda game: game["made"],
))
"""

JAVASCRIPT = """
%s
const pack = [...Array(52).keys()];
serve({ name: 'packages', game: {
  seats: 1,
  new: async () => ({ seat: 0, over: false, value: %s }),
  legal: (game) => (game.over ? [] : [JSON.stringify(game.value)]),
  apply: (game) => { game.over = true; },
  position: (game) => game,
  result: (game) => game.value,
  trustsMoves: true,
}});
"""
LIBRARY = "import { serve } from 'renuncio';"


def games(command, seeds, **fields):
    requests = [{"id": 1, "op": "game.play", "seed": str(seed), **fields} for seed in seeds]
    lines = "\n".join(map(json.dumps, requests))
    run = subprocess.run(command, input=lines, env=ENVIRONMENT, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return [json.loads(line) for line in run.stdout.split("\n") if line]


def python(value):
    return [sys.executable, "-c", PYTHON % value]


@pytest.fixture
def node(tmp_path):
    (tmp_path / "node_modules").symlink_to(HERE / "node_modules")

    def node(imports, value):
        script = tmp_path / "adapter.mjs"
        script.write_text(JAVASCRIPT % (imports, value))
        return ["node", str(script)]

    return node


def values_of_seeded(command):
    """Each of the values must be decided by the seed, and differ from seed to seed."""
    first, other, again = (
        game["steps"][0]["position"]["value"] for game in games(command, [1, 2, 1])
    )
    assert first == again
    assert all(one != another for one, another in zip(first, other, strict=True))
    return first


def test_python_values_are_written_as_the_manual_says():
    written = {
        "[Suit.HEARTS, Rank.ACE, Phase.PLAY]": ["HEARTS", "ACE", "PLAY"],
        "{Suit.HEARTS: 1, Rank.KING: 2, Phase.PLAY: 3}": {"HEARTS": 1, "KING": 2, "PLAY": 3},
        "{Rank.KING, Rank.ACE}": ["ACE", "KING"],
        "collections.Counter([Suit.h])": {"h": 1},
        "Pile(Suit.HEARTS)": {"top": "HEARTS"},
        "ACE": {"suit": "HEARTS", "rank": "ACE"},
        "Hand(cards={ACE})": {"cards": [{"suit": "HEARTS", "rank": "ACE"}]},
        "OldCard(suit=Suit.HEARTS)": {"suit": "HEARTS"},
        "pydantic.RootModel[list[int]]([4])": [4],
        "{numpy.int64(3): numpy.bool_(True), numpy.str_('a'): numpy.float32(0.5)}": {
            "3": True,
            "a": 0.5,
        },
        "numpy.arange(4).reshape(2, 2).T": [[0, 2], [1, 3]],
        "numpy.array([Rank.ACE], dtype=object)": ["ACE"],
        "numpy.array([5], dtype=numpy.int8)": [5],
    }
    # Each alone, since one that needs converting must not hide that another does.
    played = games(python(f"[{','.join(written)}][seed]"), range(len(written)))
    assert [game["steps"][0]["position"]["value"] for game in played] == list(written.values())


def test_apply_gets_back_the_member_or_the_model_that_was_listed():
    moves = ["HEARTS", "h", "KING", {"rank": "ACE", "suit": "HEARTS"}]
    starts = ["<Suit.HEARTS", "<Suit.h", "<Rank.KING", "Card("]
    for move, start in zip(moves, starts, strict=True):
        [game] = games(python("0"), [0], moves=[move])
        assert game["steps"][0]["moves"] == moves
        assert game["result"][0].startswith(start)


def test_a_position_may_be_a_model_and_its_seat_stays_a_number():
    [game] = games(python("Table(seat=Rank.ACE, cards=[ACE])"), [0], limit=0)
    assert game["steps"][0]["seat"] == 1
    assert game["steps"][0]["position"] == {"seat": 1, "cards": [{"suit": "HEARTS", "rank": "ACE"}]}


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("{(0, 1): 2}", "the key (0, 1)"),
        ("[Suit.h, numpy.float32('nan')]", "NaN"),
        ("print", "print"),
    ],
)
def test_what_json_cannot_hold_is_named(value, cause):
    assert cause in games(python(value), [0])[0]["error"].splitlines()[0]


def test_pythons_sources_of_chance_are_seeded():
    draws = """[secrets.token_hex(), secrets.randbelow(2**40), random.SystemRandom().random(),
        random.Random().random(), numpy.random.default_rng().random(), numpy.random.rand(),
        random.random(), random.seed() or random.random()]"""
    # This is the first number of `random.seed(1)`, which the draws before it must not use up.
    assert values_of_seeded(python(draws))[6] == 0.13436424411240122


def test_nodes_sources_of_chance_are_seeded(node):
    imports = f"""{LIBRARY} import _ from 'lodash'; import {{ promisify }} from 'node:util';
        import {{ randomBytes, randomFill, randomInt, randomUUID }} from 'node:crypto';"""
    draws = """[pack.map(() => randomInt(1, 7)), randomUUID(), crypto.randomUUID(),
        [...await promisify(randomFill)(new Uint16Array(6), 1, 4)], randomBytes(9).toString('hex'),
        await promisify(randomInt)(2 ** 47), [...crypto.getRandomValues(new Uint32Array(2))],
        _.shuffle(pack)]"""
    dice, uuid, _, part, *_, shuffled = values_of_seeded(node(imports, draws))
    assert set(dice) == {1, 2, 3, 4, 5, 6}
    assert re.fullmatch(r"[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}", uuid)
    assert [bool(number) for number in part] == [False, True, True, True, True, False]
    assert values_of_seeded(node(imports, "[_.shuffle(pack)]")) == [shuffled]
    assert "RangeError" in games(node(imports, "randomInt(0)"), [0])[0]["error"]


@pytest.mark.parametrize(
    ("imports", "value", "failures"),
    [
        ("import _ from 'lodash';", "_.shuffle(pack)", []),
        ("import shuffle from 'lodash-es/shuffle.js';", "shuffle(pack)", []),
        ("import die from './die.cjs';", "die(2 ** 40)", []),
        ("", "String(process.hrtime.bigint())", ["game.same-seed"]),
    ],
)
def test_a_package_may_be_imported_before_the_library(node, tmp_path, imports, value, failures):
    (tmp_path / "die.cjs").write_text("module.exports = require('crypto').randomInt;")
    # The maker's own options must still reach Node.
    engine = shlex.join(node(f"{imports} {LIBRARY} gc();", value))
    temporary = tmp_path / 'a "b" c'
    temporary.mkdir()
    run = subprocess.run(
        [os.environ["RENUNCIO"], "fuzz", "--hands", "8", "--format", "json", "--engine", engine],
        cwd=tmp_path,
        env={**ENVIRONMENT, "NODE_OPTIONS": "--expose-gc", "TMPDIR": str(temporary)},
        capture_output=True,
    )
    found = {failure["decision"] for failure in json.loads(run.stdout)["failures"]}
    assert found >= set(failures) and run.returncode == len(failures)
    assert not list(temporary.iterdir())
