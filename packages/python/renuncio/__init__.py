"""Connects a game engine to Renuncio: describe it with `Game`, and hand that to `serve`.

This file needs nothing else, so it may be copied beside an adapter as `renuncio.py`.
"""

import dataclasses
import enum
import hashlib
import json
import os
import random
import re
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, Generic, TypeVar

__all__ = ["Game", "Json", "Operation", "serve", "values"]

State = TypeVar("State")
Json = dict[str, Any]
Operation = Callable[[Json], Mapping[str, Any]]

values: Json = {}
"""The value in force of each decision, by id. It is filled before any of your functions runs."""

_DEFAULT_MAX_MOVES = 2000
_FLUSH_SECONDS = 0.005


@dataclasses.dataclass(frozen=True, kw_only=True)
class Game(Generic[State]):
    """How to play an engine whose state is an ordinary mutable object."""

    new: Callable[[int], State]
    """Starts a game from a seed. The global generators of `random` and NumPy get that seed too."""
    legal: Callable[[State], Iterable[Any]]
    """The moves of the seat on turn. There are none once play is over."""
    apply: Callable[[State, Any], object]
    """Makes a move in place. It refuses one by raising, or by returning False."""
    position: Callable[[State], Mapping[str, Any]]
    """The whole game in the words of the rules document, with the `seat` on turn."""
    result: Callable[[State], Any]
    """How the game ended. It is asked when no move is left."""
    seats: int | Callable[[State], int]
    max_moves: int | None = None
    """A game that takes more moves than this has failed to end."""
    load: Callable[[Json, int], State] | None = None
    """Starts from a position, with a seed for later chance. It raises if it cannot."""
    view: Callable[[State, Any], Any] | None = None
    """What the engine shows to a seat."""
    hidden: Callable[[State, Any], Iterable[Any]] | None = None
    """What a seat must not be shown."""
    spectators: bool = False
    """Whether `view` and `hidden` also take None for the seat."""
    bot: Callable[[State], Any] | Mapping[str, Callable[[State], Any]] | None = None
    """The move of a bot that is handed the whole game, or several by name, from the weakest."""
    bot_from_view: Callable[[Any, int, list[Any]], Any] | None = None
    """The move of a bot that is handed only a view, its seat and the legal moves."""
    trusts_moves: bool = False
    """Set this if `apply` does not check its move. It is then never given an illegal one."""


def serve(
    name: str,
    game: Game[Any] | None = None,
    *,
    games: Mapping[str, Game[Any]] | None = None,
    ops: Mapping[str, Operation] | None = None,
) -> None:
    """Answers Renuncio until it closes stdin.

    `games` holds several games by name, in place of `game`. Each of `ops` is an operation of your
    own, which takes the request and returns the reply.
    """
    adapter = _Adapter(name, game, games or {}, ops or {})
    requests, replies = _take_standard_streams()
    with suppress(BrokenPipeError, KeyboardInterrupt), open(replies, "wb") as out:
        # Ends any line that was printed in part before now.
        out.write(b"\n")
        for batch in _batches(requests):
            flushed = time.monotonic()
            for line in batch:
                out.write(adapter.answer(json.loads(line)).encode() + b"\n")
                if time.monotonic() - flushed > _FLUSH_SECONDS:
                    out.flush()
                    flushed = time.monotonic()
            out.flush()


def _take_standard_streams() -> tuple[int, int]:
    """From here on the engine prints to stderr, even from C, and cannot read the requests."""
    requests, replies = os.dup(0), os.dup(1)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr
    return requests, replies


def _batches(descriptor: int) -> Iterator[list[bytes]]:
    """The lines that have come so far, each time that more come."""
    rest = b""
    while chunk := os.read(descriptor, 1 << 16):
        *lines, rest = (rest + chunk).split(b"\n")
        yield [line for line in lines if line.strip()]
    if rest.strip():
        yield [rest]


def _plain(value: Any) -> Any:
    if isinstance(value, enum.Enum):
        return value.name
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, set | frozenset):
        return sorted(value, key=_encode)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"JSON has no form for {value!r}, of type {type(value).__name__}")


_encode: Callable[[Any], str] = json.JSONEncoder(
    separators=(",", ":"), allow_nan=False, check_circular=False, default=_plain
).encode

# An object whose values are JSON text already. A live game changes, so it is written out at once.
_Encoded = dict[str, str]


def _join(fields: _Encoded) -> str:
    return "{" + ",".join([f"{_encode(key)}:{text}" for key, text in fields.items()]) + "}"


class _RefusedError(Exception):
    """A request that cannot be met, for a reason that needs no trace."""


def _describe(error: Exception) -> str:
    """The cause on the first line, and then the trace through the caller's own code."""
    if isinstance(error, _RefusedError):
        return str(error)
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename != __file__]
    trace = "".join(traceback.format_list(frames[-20:]))
    if str(error).startswith("Out of range float"):
        return "a number is NaN or infinite, which JSON cannot hold"
    return f"{type(error).__name__}: {error}\n{trace}".rstrip()


def _seed_global_chance(seed: int) -> None:
    random.seed(seed)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(seed % 2**32)


def _bots_of(game: Game[Any]) -> Mapping[str, Callable[[Any], Any]]:
    """By name, from the weakest. Each is handed the whole game."""
    own = game.bot if isinstance(game.bot, Mapping) else {"bot": game.bot} if game.bot else {}
    view, bot = game.view, game.bot_from_view
    if not bot:
        return own

    def from_view(state: Any) -> Any:
        if not view:
            raise _RefusedError("`bot_from_view` needs a `view` to move from")
        seat = game.position(state)["seat"]
        return bot(*json.loads(_encode([view(state, seat), seat, list(game.legal(state))])))

    return {"from-view" if own else "bot": from_view, **own}


@dataclasses.dataclass
class _Adapter:
    name: str
    game: Game[Any] | None
    games: Mapping[str, Game[Any]]
    ops: Mapping[str, Operation]

    def answer(self, request: Json) -> str:
        try:
            reply = self._reply(request)
        except Exception as error:
            reply = {"error": _encode(_describe(error))}
        return _join({**reply, "id": _encode(request.get("id"))})

    def _reply(self, request: Json) -> _Encoded:
        op = request.get("op", "")
        if op == "hello":
            values.clear()
            values.update(request.get("values") or {})
            reply: Mapping[str, Any] = {"name": self.name, "ops": self._offered()}
            if games := self._games():
                bots = dict.fromkeys(name for game in games for name in _bots_of(game))
                reply = {**reply, "bots": list(bots), "seats_players": True}
        elif op in self.ops:
            reply = self.ops[op](request)
            if not isinstance(reply, Mapping):
                raise _RefusedError(f"`{op}` must return a dict, and returned {reply!r}")
        elif op not in self._offered():
            raise _RefusedError(f"there is no operation `{op}`")
        elif op == "game.play":
            return _Play(self._game(request), request).reply()
        else:
            reply = self._bot_move(request)
        return {str(key): _encode(value) for key, value in reply.items()}

    def _games(self) -> list[Game[Any]]:
        return [self.game] if self.game else list(self.games.values())

    def _offered(self) -> list[str]:
        games = self._games()
        play = ["game.play"] if games else []
        move = ["game.move"] if any(game.bot_from_view for game in games) else []
        return list(dict.fromkeys([*play, *move, *self.ops]))

    def _game(self, request: Json) -> Game[Any]:
        # `own` is Renuncio's name for the game when nothing names one.
        name = request.get("game") or "own"
        default = next(iter(self.games.values()), None) if name == "own" else None
        if game := self.game or self.games.get(name, default):
            return game
        raise _RefusedError(f"there is no game `{name}`, only {', '.join(self.games)}")

    def _bot_move(self, request: Json) -> Json:
        bot = self._game(request).bot_from_view
        if bot is None:
            raise _RefusedError("this game has no `bot_from_view`")
        _seed_global_chance(int(request.get("seed", 0)))
        return {"move": bot(request["view"], request["seat"], request.get("moves", []))}


class _Play:
    """One request for a whole game."""

    def __init__(self, game: Game[Any], request: Json) -> None:
        self.game = game
        self.request = request
        self.seed = int(request["seed"])
        self.steps: list[_Encoded] = []
        self.unsteady: set[str] = set()

    def reply(self) -> _Encoded:
        reply: _Encoded = {}
        try:
            if self.request.get("attempts"):
                return {"attempts": f"[{','.join(self._attempt_all())}]", "steps": "[]"}
            state = self._start()
            seats = self.game.seats(state) if callable(self.game.seats) else self.game.seats
            facts = {
                "seats": seats,
                "max_moves": self.game.max_moves,
                "spectators": self.game.spectators,
                "trusts_moves": self.game.trusts_moves,
                "from_position": self.request.get("position") is not None,
                "takes_attempts": True,
            }
            reply.update({key: _encode(fact) for key, fact in facts.items() if fact})
            reply["loads"] = _encode(self.game.load is not None)
            reply["bots"] = _encode(list(_bots_of(self.game)))
            try:
                reply["result"] = _encode(self._play(state, seats))
            finally:
                if self.request.get("bots"):
                    self._add_bot_moves()
        except Exception as error:
            reply["error"] = _encode(_describe(error))
        return {**reply, "steps": f"[{','.join(map(_join, self.steps))}]"}

    def _start(self) -> Any:
        _seed_global_chance(self.seed)
        if self.request.get("position") is None:
            return self.game.new(self.seed)
        if self.game.load is None:
            raise _RefusedError("the adapter has no `load`, so it cannot start from a position")
        # A copy, since the engine may keep it and change it.
        return self.game.load(json.loads(_encode(self.request["position"])), self.seed)

    def _apply(self, state: Any, move: Any) -> None:
        if self.game.apply(state, move) is False:
            raise _RefusedError(f"`apply` returned False for {_encode(move)}")

    def _apply_given(self, state: Any, given: Any, moves: list[Any]) -> None:
        index = _find(given, moves)
        if index is None and self.game.trusts_moves:
            raise _RefusedError(f"{_encode(given)} is not legal")
        self._apply(state, given if index is None else moves[index])

    def _play(self, state: Any, seats: int) -> Any:
        game, given = self.game, self.request.get("moves") or []
        max_moves = game.max_moves or _DEFAULT_MAX_MOVES
        limit = min(self.request.get("limit", max_moves), max(max_moves, len(given)))
        players = self.request.get("players")
        # The bias stops, or a liking for `pass` could keep a sound game from ending.
        chooser = _Chooser(self.seed, biased_moves=0 if players else min(200, max_moves // 4))
        shows_views = self.request.get("views") and game.view
        while True:
            at = len(self.steps)
            position, moves = game.position(state), list(game.legal(state))
            if moves and "seat" not in position:
                raise _RefusedError("`position` must return a dict with the `seat` on turn")
            seat = _encode(position.get("seat"))
            step = {"seat": seat, "moves": _encode(moves), "position": _encode(position)}
            self.steps.append(step)
            if shows_views:
                step["views"] = self._views(state, seats)
            if at >= limit or (not moves and at >= len(given)):
                return None if moves else game.result(state)
            # Rolled for a given move too, so that a game goes on alike from any of its own starts.
            roll = chooser.roll()
            if at < len(given):
                step["move"] = _encode(given[at])
                self._apply_given(state, given[at], moves)
            elif players and (player := players[json.loads(seat) % len(players)]) != "random":
                state = self._let_bot_move(state, player, at)
            else:
                move = moves[chooser.index(roll, moves, seat, at)]
                step["move"] = _encode(move)
                self._apply(state, move)

    def _let_bot_move(self, state: Any, name: str, at: int) -> Any:
        """Returns the game after the move. It starts over if the bot has disturbed it."""
        step = self.steps[at]
        step["move"] = _encode(self._ask_bot(state, name, at))
        moves = [step]
        if not self._leads_to(step, state, []):
            state, moves = self._start(), self.steps
        self._replay(state, [json.loads(made["move"]) for made in moves])
        return state

    def _views(self, state: Any, seats: int) -> str:
        assert self.game.view
        views = []
        for seat in [*range(seats), *[None] * self.game.spectators]:
            shown = {"seat": seat, "view": self.game.view(state, seat)}
            if self.game.hidden:
                shown["hidden"] = list(self.game.hidden(state, seat))
            views.append(_encode(shown))
        return f"[{','.join(views)}]"

    def _attempt_all(self) -> Iterator[str]:
        """Offers each illegal move in one game, which starts over whenever it is disturbed."""
        given, made, state = self.request.get("moves") or [], None, None
        for attempt in self.request["attempts"]:
            if made is None:
                made, state = 0, self._start()
            self._replay(state, given[made : attempt["after"]])
            made, moves = attempt["after"], list(self.game.legal(state))
            # An engine that does not repeat itself may be somewhere else, where the move is legal.
            if _find(attempt["move"], moves) is not None:
                yield "{}"
                continue
            before = _encode({"position": self.game.position(state), "moves": moves})
            if self._accepts(state, attempt["move"]):
                made = None
                yield '{"accepted":true}'
            elif (after := self._snapshot(state)) != before:
                made = None
                yield _join({"before": before, "after": after})
            else:
                yield "{}"

    def _accepts(self, state: Any, move: Any) -> bool:
        try:
            return self.game.apply(state, move) is not False
        except Exception:
            return False

    def _snapshot(self, state: Any) -> str:
        try:
            moves = list(self.game.legal(state))
            return _encode({"position": self.game.position(state), "moves": moves})
        except Exception as error:
            return _encode({"error": _describe(error)})

    def _replay(self, state: Any, moves: list[Any]) -> None:
        for move in moves:
            self._apply_given(state, move, list(self.game.legal(state)))

    def _add_bot_moves(self) -> None:
        """Asks each bot in a second game, which starts over whenever a bot disturbs it."""
        skipped = self.request.get("skip_bots") or []
        if not (names := [name for name in _bots_of(self.game) if name not in skipped]):
            return
        moves = [json.loads(step["move"]) for step in self.steps[:-1]]
        state, made = self._start(), 0
        for at, step in enumerate(self.steps):
            answers: _Encoded = {}
            for name in names if step["moves"] != "[]" else []:
                if not self._leads_to(step, state, moves[made:at]):
                    state = self._start()
                    # Renuncio has a check of its own for an engine that does not repeat itself.
                    if not self._leads_to(step, state, moves[:at], is_fresh=True):
                        return
                made = at
                try:
                    answers[name] = _encode({"move": self._ask_bot(state, name, at)})
                except Exception as error:
                    answers[name] = _encode({"error": _describe(error)})
            step["bots"] = _join(answers)

    def _leads_to(
        self, step: _Encoded, state: Any, moves: list[Any], *, is_fresh: bool = False
    ) -> bool:
        """Fields that differ though no bot has seen the game, such as an id, are passed over."""
        try:
            self._replay(state, moves)
            position = _encode(self.game.position(state))
            if position == step["position"]:
                return True
            ours, theirs = json.loads(position), json.loads(step["position"])
            differing = {name for name in {*ours, *theirs} if ours.get(name) != theirs.get(name)}
            if is_fresh and _encode(list(self.game.legal(state))) == step["moves"]:
                self.unsteady |= differing
        except Exception:
            return False
        return differing <= self.unsteady

    def _ask_bot(self, state: Any, name: str, at: int) -> Any:
        bot = _bots_of(self.game).get(name)
        if bot is None:
            raise _RefusedError(f"this game has no bot `{name}`")
        engine_chance = random.getstate()
        random.seed(self.seed << 20 | at)
        try:
            return bot(state)
        finally:
            random.setstate(engine_chance)


def _find(given: Any, moves: list[Any]) -> int | None:
    """Where a move that came as JSON stands among the engine's own objects."""
    for index, move in enumerate(moves):
        if given == (move if type(move) in (str, int) else json.loads(_encode(move))):
            return index
    return None


class _Chooser:
    """Chooses moves with a bias that changes from seed to seed.

    Even chances seldom make a long game or a rare move. So a seed favours some moves, or some kinds
    of move (`raise 50` and `raise 75` are one kind), or one end of the list for each seat.
    """

    def __init__(self, seed: int, biased_moves: int) -> None:
        self.seed = seed
        self.roll = random.Random(f"moves {seed}").random
        self.weigh = [None, self._by_move, self._by_kind, self._by_place][int(self.roll() * 4)]
        self.biased_moves = biased_moves
        self.likings: dict[str, float] = {}

    def index(self, roll: float, moves: list[Any], seat: str, at: int) -> int:
        if self.weigh is None or len(moves) == 1 or at >= self.biased_moves:
            return int(roll * len(moves))
        weights = self.weigh(moves, seat)
        rest = roll * sum(weights)
        for index, weight in enumerate(weights):
            rest -= weight
            if rest < 0:
                return index
        return len(moves) - 1

    def _liking(self, name: str) -> float:
        """From 1 to 64, and fixed by the seed."""
        if name not in self.likings:
            byte = hashlib.blake2b(f"{self.seed} {name}".encode(), digest_size=1).digest()[0]
            self.likings[name] = 64.0 ** (byte / 255)
        return self.likings[name]

    def _by_move(self, moves: list[Any], seat: str) -> list[float]:
        return [self._liking(_encode(move)) for move in moves]

    def _by_kind(self, moves: list[Any], seat: str) -> list[float]:
        kinds = [_DIGITS.sub("", _encode(move)) for move in moves]
        counts = Counter(kinds)
        return [self._liking(kind) / counts[kind] for kind in kinds]

    def _by_place(self, moves: list[Any], seat: str) -> list[float]:
        slope = (self._liking(seat) / 8) ** (3 / len(moves))
        return [slope**place for place in range(len(moves))]


_DIGITS = re.compile(r"\d+")
