"""Connects a game engine to Renuncio: describe it with `Game`, and hand that to `serve`.

This file needs nothing else, so it may be copied beside an adapter as `renuncio.py`.
"""

import dataclasses
import enum
import functools
import hashlib
import json
import marshal
import math
import os
import random
import re
import sys
import time
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from json.encoder import encode_basestring_ascii
from typing import Any, Generic, TypeVar

__all__ = ["Game", "Json", "Operation", "serve", "values"]

State = TypeVar("State")
Json = dict[str, Any]
Operation = Callable[[Json], Mapping[str, Any]]
_Bot = Callable[[State], Any] | Callable[[State, int], Any]

values: Json = {}
"""The value in force of each decision, by id. It is up to date whenever your functions run."""

_DEFAULT_MAX_MOVES = 2000
_FLUSH_SECONDS = 0.005
_NEEDS_SEAT = "`position` must return a dict with the `seat` on turn"
_RANGE = '"$min"'


@dataclasses.dataclass(frozen=True, kw_only=True)
class Game(Generic[State]):
    """How to play an engine whose state is an ordinary mutable object."""

    new: Callable[[Any], State]
    """Starts a game from a seed, which is an int, or a str if a log has a seed that is no number.
    It also decides `random`, `secrets` and NumPy's generators."""
    legal: Callable[[State], Iterable[Any]] | Callable[[State, int], Iterable[Any]] | None = None
    """The moves of the seat on turn. There are none once play is over. In a move,
    `{"$min": 2, "$max": 9}` stands for each whole number from 2 to 9. Without this function the
    rules document chooses the moves."""
    apply: Callable[[State, Any], object] | Callable[[State, Any, int], object]
    """Makes a move in place. It refuses one by raising, or by returning False."""
    position: Callable[[State], Mapping[str, Any]]
    """The whole game in the words of the rules document, with the `seat` on turn."""
    result: Callable[[State], Any]
    """How the game ended. It is asked when no move is left. Without `legal` it is asked in every
    position, and gives None until play is over."""
    seats: int | Callable[[State], int]
    max_moves: int | None = None
    """A game that takes more moves than this has failed to end."""
    any_seat: bool = False
    """Whether `legal`, `apply` and `bot` take the mover's seat as their last argument. The
    position's `seat` may then be a list, and `apply` must refuse a move out of turn."""
    load: Callable[[Json, Any], State] | None = None
    """Starts from a position, with a seed for later chance. It raises if it cannot."""
    read: Callable[[str], Iterable[Any]] | None = None
    """Turns the text of the game's own log into records."""
    view: Callable[[State, Any], Any] | None = None
    """What the engine shows to a seat."""
    hidden: Callable[[State, Any], Iterable[Any]] | None = None
    """What a seat must not be shown."""
    spectators: bool = False
    """Whether `view` and `hidden` also take None for the seat."""
    bot: _Bot[State] | Mapping[str, _Bot[State]] | None = None
    """The move of a bot that is handed the whole game, or several by name, from the weakest."""
    bot_from_view: Callable[[Any, int, list[Any]], Any] | None = None
    """The move of a bot that is handed only a view, its seat and the legal moves."""
    trusts_moves: bool = False
    """Set this if `apply` does not check its move. It is then never given an illegal one."""

    def __post_init__(self) -> None:
        if self.trusts_moves and not self.legal:
            raise TypeError("a game with `trusts_moves` needs `legal`, or nothing checks a move")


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
    _take_entropy()
    with suppress(BrokenPipeError, KeyboardInterrupt), open(replies, "wb") as out:
        # Ends any line that was printed in part before now.
        out.write(b"\n")
        for batch in _batches(requests):
            flushed = time.monotonic()
            for line in batch:
                out.write(adapter.answer(json.loads(line.decode())).encode() + b"\n")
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


_SCALARS = frozenset({str, int, float, bool, type(None)})


def _plain(value: Any) -> Any:
    """A copy that holds nothing but what JSON has."""
    kind: type = type(value)
    return value if kind in _SCALARS else _converter_of(kind)(value)


def _plain_list(items: Iterable[Any]) -> list[Any]:
    return [item if type(item) in _SCALARS else _plain(item) for item in items]


def _plain_dict(fields: Any) -> dict[Any, Any]:
    return {_plain_key(key): _plain(item) for key, item in dict(fields).items()}


def _plain_key(key: Any) -> Any:
    if type(plain := _plain(key)) in _SCALARS:
        return plain
    raise TypeError(f"JSON has no form for the key {key!r}, of type {type(key).__name__}")


def _plain_model(model: Any) -> Any:
    try:
        fields = model.model_dump()
    except TypeError:
        # Pydantic cannot dump a set of models, as it would be a set of dicts.
        left_out = [name for name, field in type(model).model_fields.items() if field.exclude]
        fields = {name: value for name, value in model if name not in left_out}
    return _plain(fields)


def _refuse(value: Any) -> Any:
    raise TypeError(f"JSON has no form for {value!r}, of type {type(value).__name__}")


@functools.cache
def _converter_of(kind: type) -> Callable[[Any], Any]:
    if issubclass(kind, enum.Enum):
        # An empty `Flag` has no name.
        return lambda member: member.name or _plain(member.value)
    for scalar, exact in ((str, str.__str__), (int, int.__int__), (float, float.__float__)):
        if issubclass(kind, scalar):
            return exact
    if issubclass(kind, list | tuple):
        return _plain_list
    if not issubclass(kind, dict) and dataclasses.is_dataclass(kind):
        names = [field.name for field in dataclasses.fields(kind)]
        return lambda value: {name: _plain(getattr(value, name)) for name in names}
    if issubclass(kind, set | frozenset):
        return lambda items: sorted(_plain_list(items), key=_encode)
    # Pydantic 2, Pydantic 1 and NumPy. All can be iterated, which would give something else.
    if hasattr(kind, "model_dump"):
        return _plain_model
    if hasattr(kind, "__fields__") and hasattr(kind, "dict"):
        return lambda model: _plain(model.dict())
    if hasattr(kind, "tolist"):
        return lambda array: _plain(array.tolist())
    if callable(getattr(kind, "keys", None)) and hasattr(kind, "__getitem__"):
        return _plain_dict
    return _plain_list if issubclass(kind, Iterable) else _refuse


_write = json.JSONEncoder(
    separators=(",", ":"), allow_nan=False, check_circular=False, default=_plain
).encode


def _encode(value: Any) -> str:
    if type(value) is str:
        return encode_basestring_ascii(value)
    if type(value) is int:
        return str(value)
    try:
        # `json` would write a `StrEnum` as the text that it also is. `marshal` refuses every such
        # subclass, and takes far less time than a search for them in Python.
        marshal.dumps(value)
        return _write(value)
    except (TypeError, ValueError):
        return _write(_plain(value))


def _copy(received: Any) -> Any:
    return marshal.loads(marshal.dumps(received))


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


class _Entropy:
    """Stands in for the system's source of chance. It is apart from the generator of `random`, so
    that making a token does not change a deal."""

    current: "_Entropy"

    def __init__(self, seed: int) -> None:
        self.seed = seed

    @functools.cached_property
    def source(self) -> random.Random:
        return random.Random(f"entropy {self.seed}")


def _take_entropy() -> None:
    """Seeds `secrets`, `SystemRandom`, and the generators that are made with no seed."""
    _Entropy.current = _Entropy(0)
    own_seed = random.Random.seed

    def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
        own_seed(generator, _Entropy.current.source.getrandbits(128) if a is None else a, version)

    vars(random).update(
        _urandom=lambda count: _Entropy.current.source.randbytes(count),
        seed=functools.partial(seed, vars(random)["_inst"]),
    )
    random.Random.seed = seed  # type: ignore[assignment]


def _read_seed(request: Json) -> tuple[int | str, int]:
    """The seed as the engine gets it, and as a number for the library's own generators."""
    text = str(request.get("seed", 0))
    # As a number, `007` would lose its zeros.
    if re.fullmatch("0|[1-9][0-9]{0,19}", text):
        return int(text), int(text)
    return text, random.Random(text).getrandbits(64)


def _seed_global_chance(seed: int) -> None:
    random.seed(seed)
    # NumPy 2 loads `random` on first use, and takes some entropy then.
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed % 2**32)
    _Entropy.current = _Entropy(seed)


def _position_of(game: Game[Any], state: Any) -> Any:
    """Its `seat` is a number or a list of them, even if the engine's is an `IntEnum`."""
    position: Any = game.position(state)
    is_dict = isinstance(position, (dict, Mapping))
    seat: Any = position.get("seat") if is_dict else getattr(position, "seat", None)
    if is_dict and type(seat) is int:
        return position
    position = _plain(position)
    if not isinstance(position, dict):
        raise _RefusedError(_NEEDS_SEAT)
    if isinstance(listed := position.get("seat"), list):
        if listed and not game.any_seat:
            raise _RefusedError("`seat` is a list, so the game needs `any_seat=True`")
        return {**position, "seat": [*map(int, seat)]}
    return {**position, "seat": int(seat)} if isinstance(seat, int) else position


def _bots_of(game: Game[Any]) -> Mapping[str, Callable[..., Any] | None]:
    """By name, from the weakest. Each is handed the whole game, and None is `bot_from_view`."""
    own = game.bot if isinstance(game.bot, Mapping) else {"bot": game.bot} if game.bot else {}
    return {"from-view" if own else "bot": None, **own} if game.bot_from_view else own


@dataclasses.dataclass
class _Adapter:
    name: str
    game: Game[Any] | None
    games: Mapping[str, Game[Any]]
    ops: Mapping[str, Operation]
    last: "_Play | None" = None
    """The game of the last request, if that was for one. Any other may have disturbed it."""
    run_values: Json = dataclasses.field(default_factory=dict)

    def answer(self, request: Json) -> str:
        try:
            reply = self._reply(request)
        except Exception as error:
            reply = {"error": _encode(_describe(error))}
        return _join({**reply, "id": _encode(request.get("id"))})

    def _reply(self, request: Json) -> _Encoded:
        op, last, self.last = request.get("op", ""), self.last, None
        if op == "hello":
            self.run_values = request.get("values") or {}
        # In an operation of the maker's own, `values` may mean anything.
        varied = {} if op in self.ops else request.get("values") or {}
        values.clear()
        values.update(self.run_values, **varied)
        if op == "hello":
            reply: Mapping[str, Any] = {"name": self.name, "ops": self._offered()}
            if games := self._games():
                bots = dict.fromkeys(name for game in games for name in _bots_of(game))
                reply = {**reply, "bots": list(bots), "seats_players": True}
        elif op in self.ops:
            reply = self.ops[op](request)
            reply = reply if type(reply) is dict else _plain(reply)
            if not isinstance(reply, dict):
                raise _RefusedError(f"`{op}` must return a dict, and returned {reply!r}")
        elif op == "game.play" and (self.game or self.games):
            self.last = _Play(self._game(request), request)
            return self.last.reply(last)
        elif op in self._offered():
            reply = self._read(request) if op == "game.read" else self._bot_move(request)
        else:
            raise _RefusedError(f"there is no operation `{op}`")
        return {str(_plain_key(key)): _encode(value) for key, value in reply.items()}

    def _games(self) -> list[Game[Any]]:
        return [self.game] if self.game else list(self.games.values())

    def _offered(self) -> list[str]:
        games = self._games()
        play = ["game.play"] if games else []
        move = ["game.move"] if any(game.bot_from_view for game in games) else []
        read = ["game.read"] if any(game.read for game in games) else []
        return list(dict.fromkeys([*play, *move, *read, *self.ops]))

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
        _seed_global_chance(_read_seed(request)[1])
        return {"move": bot(request["view"], request["seat"], request.get("moves", []))}

    def _read(self, request: Json) -> Json:
        read = self._game(request).read
        if read is None:
            raise _RefusedError("this game has no `read`")
        records = _plain(read(request["text"]))
        if not isinstance(records, list):
            raise _RefusedError("`read` must return a list of records")
        return {"records": records}


# The position's `seat`, and the legal moves as the engine gave them. While several seats are on
# turn, each move is wrapped as `{"$seat": seat, "$move": move}`.
_Turn = tuple[Any, list[Any]]


def _on_turn(seat: Any) -> list[int]:
    return sorted({*seat}) if isinstance(seat, list) else [] if seat is None else [seat]


def _are_several(seat: Any) -> bool:
    return isinstance(seat, list) and len({*seat}) > 1


def _wrap(move: Any, mover: int, seat: Any) -> Any:
    return {"$seat": mover, "$move": move} if _are_several(seat) else move


def _unwrap(move: Any) -> tuple[Any, int | None]:
    """The bare move, and the seat that it names."""
    is_wrapped = type(move) is dict and "$seat" in move
    return (move.get("$move"), move["$seat"]) if is_wrapped else (move, None)


def _moves_of(mover: int, turn: _Turn) -> list[Any]:
    """One seat's moves, without their wrapping."""
    seat, moves = turn
    if _are_several(seat):
        return [move["$move"] for move in moves if move["$seat"] == mover]
    return moves if mover in _on_turn(seat) else []


class _Play:
    """One request for a whole game."""

    def __init__(self, game: Game[Any], request: Json) -> None:
        self.game = game
        self.bots = _bots_of(game)
        self.request = request
        # They take the mover or not, as `any_seat` says.
        self.legal: Callable[..., Iterable[Any]] | None = game.legal
        self.apply: Callable[..., object] = game.apply
        self.own_seed, self.seed = _read_seed(request)
        self.given: list[Any] = request.get("moves") or []
        # The bots are asked in a game of their own, which needs every step.
        skipped = 0 if request.get("bots") else request.get("skip_steps") or 0
        self.skipped: int = skipped if skipped <= len(self.given) else 0
        # For each step, as JSON: what `_look` saw, the move, and any further fields.
        self.looks: list[str] = []
        self.made: list[str] = []
        self.extras: dict[int, str] = {}
        self.unsteady: set[str] = set()
        # The engine's game and its turn, if a later request may go on with them.
        self.end: tuple[Any, _Turn] | None = None

    def reply(self, last: "_Play | None") -> _Encoded:
        game, reply = self.game, {}
        try:
            if self.request.get("attempts"):
                return {"attempts": f"[{','.join(self._attempt_all())}]", "steps": "[]"}
            state, turn, done = self._resume(last) or (self._start(), None, 0)
            seats = game.seats(state) if callable(game.seats) else game.seats
            reply = self._facts(seats)
            try:
                self._replay(state, self.given[done : self.skipped], turn)
                reply["result"] = _encode(self._play(state, seats))
            finally:
                if self.request.get("bots"):
                    self.end = None
                    self._add_bot_moves()
        except Exception as error:
            reply["error"] = _encode(_describe(error))
        steps = [look[:-1] for look in self.looks]
        for at, move in enumerate(self.made):
            steps[at] += ',"move":' + move
        for at, fields in self.extras.items():
            steps[at] += fields
        return {**reply, "steps": "[" + "},".join(steps) + "}]" if steps else "[]"}

    def _facts(self, seats: int) -> _Encoded:
        game = self.game
        facts = {
            "seats": _encode(seats),
            "max_moves": game.max_moves and _encode(game.max_moves),
            "spectators": game.spectators and "true",
            "trusts_moves": game.trusts_moves and "true",
            "any_seat": game.any_seat and "true",
            "lists_moves": not game.legal and "false",
            "from_position": self.request.get("position") is not None and "true",
            "skipped_steps": self.skipped and _encode(self.skipped),
            "takes_attempts": "true",
            "loads": "true" if game.load else "false",
            "bots": f"[{','.join(map(_encode, self.bots))}]",
        }
        return {key: fact for key, fact in facts.items() if isinstance(fact, str)}

    def _moves(self) -> list[Any]:
        """All that have been made, as they come in a request."""
        return [*self.given[: self.skipped], *json.loads(f"[{','.join(self.made)}]")]

    def _resume(self, last: "_Play | None") -> tuple[Any, _Turn, int] | None:
        """Where the last request ended, if the skipped moves lead through there."""
        if not (self.skipped and last and last.end and last.game is self.game):
            return None
        if any(last.request.get(k) != self.request.get(k) for k in ("seed", "position", "values")):
            return None
        made = last._moves()
        is_on_the_way = len(made) <= self.skipped and self.given[: len(made)] == made
        return (*last.end, len(made)) if is_on_the_way else None

    def _start(self) -> Any:
        _seed_global_chance(self.seed)
        if self.request.get("position") is None:
            return self.game.new(self.own_seed)
        if self.game.load is None:
            raise _RefusedError("the adapter has no `load`, so it cannot start from a position")
        # A copy, since the engine may keep it and change it.
        return self.game.load(_copy(self.request["position"]), self.own_seed)

    def _moves_at(self, state: Any, seat: Any) -> list[Any]:
        if not (legal := self.legal):
            return []
        if not self.game.any_seat:
            return list(legal(state))
        return [_wrap(move, one, seat) for one in _on_turn(seat) for move in legal(state, one)]

    def _turn(self, state: Any) -> _Turn:
        """The seat is asked for only if the engine needs to be told it."""
        seat = _position_of(self.game, state).get("seat") if self.game.any_seat else None
        return seat, self._moves_at(state, seat)

    def _apply(self, state: Any, move: Any, mover: Any) -> None:
        answer = self.apply(state, move, mover) if self.game.any_seat else self.apply(state, move)
        if answer is False:
            raise _RefusedError(f"`apply` returned False for {_encode(move)}")

    def _resolve(self, given: Any, turn: _Turn) -> tuple[Any, Any, bool]:
        """A move that came as JSON: as the engine has it, its mover, and whether it is listed."""
        move, mover = _unwrap(given) if type(given) is dict else (given, None)
        seat, moves = turn
        if self.game.any_seat:
            if mover is None and _are_several(seat):
                raise _RefusedError(f"several seats are on turn, and {_encode(move)} names none")
            mover = min(_on_turn(seat), default=0) if mover is None else mover
            moves = _moves_of(mover, turn)
        elif mover is not None:
            raise _RefusedError("a move names its seat, so the game needs `any_seat=True`")
        found = _find(move, moves)
        return found[0] if found else _copy(move), mover, bool(found)

    def _apply_given(self, state: Any, given: Any, turn: _Turn) -> None:
        move, mover, is_listed = self._resolve(given, turn)
        if self.game.trusts_moves and not is_listed:
            raise _RefusedError(f"{_encode(given)} is not legal")
        self._apply(state, move, mover)

    def _look(self, state: Any) -> tuple[str, _Turn]:
        """A step as JSON, with its turn."""
        position = _position_of(self.game, state)
        seat = position.get("seat")
        if legal := self.legal:
            moves = self._moves_at(state, seat) if self.game.any_seat else [*legal(state)]
            step = {"seat": seat, "moves": moves, "position": position}
        else:
            moves, step = (
                [],
                {"seat": seat, "position": position, "result": self.game.result(state)},
            )
        if "seat" not in position and (moves or (not legal and step["result"] is None)):
            raise _RefusedError(_NEEDS_SEAT)
        look = _encode(step)
        # One character is found far sooner than a word.
        if "$" in look and _RANGE in look:
            moves = [move for move in moves if all(a <= b for a, b in _ranges_in(move))]
        return look, (seat, moves)

    def _movers(self, look: str, turn: _Turn) -> list[int]:
        """The seats that have a move, from the lowest."""
        seat, moves = turn
        if not self.legal:
            return _on_turn(seat) if look.endswith(',"result":null}') else []
        if _are_several(seat):
            return [*dict.fromkeys(move["$seat"] for move in moves)]
        return _on_turn(seat) if moves else []

    def _play(self, state: Any, seats: int) -> Any:
        game, given, looks, made = self.game, self.given, self.looks, self.made
        max_moves = game.max_moves or _DEFAULT_MAX_MOVES
        limit = min(self.request.get("limit", max_moves), max(max_moves, len(given)))
        players = self.request.get("players")
        shows_views = self.request.get("views") and game.view
        chooser, at = None, self.skipped
        while True:
            look, turn = self._look(state)
            looks.append(look)
            if shows_views:
                self.extras[len(made)] = ',"views":' + self._views(state, seats)
            if at >= limit:
                break
            mover, moves = turn
            if at < len(given):
                made.append(_encode(given[at]))
                self._apply_given(state, given[at], turn)
            elif (game.any_seat or not moves) and (
                mover := self._next_mover(look, turn, at)
            ) is None:
                break
            elif players and (player := players[mover % len(players)]) != "random":
                state = self._let_bot_move(state, player, at, mover, turn)
            else:
                # The bias stops, or a liking for `pass` could keep a sound game from ending.
                chooser = chooser or _Chooser(self.seed, 0 if players else min(200, max_moves // 4))
                moves = _moves_of(mover, turn) if game.any_seat else moves
                move = moves[chooser.index(moves, mover, at)]
                if "$" in look:
                    move = chooser.with_amounts(move, at)
                made.append(_encode(_wrap(move, mover, turn[0]) if game.any_seat else move))
                self._apply(state, move, mover)
            at += 1
        if self.legal and not turn[1]:
            return game.result(state)
        self.end = state, turn
        return None if self.legal else json.loads(look)["result"]

    def _next_mover(self, look: str, turn: _Turn, at: int) -> int | None:
        """The seat for which the library moves, if any. With no list, it moves only for bots."""
        movers = self._movers(look, turn)
        if not self.legal:
            players = self.request.get("players") or ["random"]
            names = {one: players[one % len(players)] for one in movers}
            movers = [
                one for one, name in names.items() if name != "random" and self._can_ask(name)
            ]
        if len(movers) > 1:
            return random.Random(f"seat {self.seed} {at}").choice(movers)
        return movers[0] if movers else None

    def _let_bot_move(self, state: Any, name: str, at: int, mover: int, turn: _Turn) -> Any:
        """Returns the game after the move. It starts over if the bot has disturbed it."""
        self.made.append(self._ask_bot(state, name, at, mover, turn))
        if here := self._turn_at(self.looks[-1], state, []) if self.bots[name] else turn:
            self._apply_given(state, json.loads(self.made[-1]), here)
            return state
        state = self._start()
        self._replay(state, self._moves())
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
        made: int | None = None
        state, before = None, ""
        for attempt in self.request["attempts"]:
            if made is None:
                made, state, before = 0, self._start(), ""
            if made < attempt["after"]:
                self._replay(state, self.given[made : attempt["after"]])
                before = ""
            made, turn = attempt["after"], self._turn(state)
            # An engine that does not repeat itself may be somewhere else, where the move is legal
            # or other seats are on turn.
            is_moot = True
            with suppress(_RefusedError):
                move, mover, is_moot = self._resolve(attempt["move"], turn)
            if is_moot:
                yield "{}"
                continue
            before = before or self._snapshot(state)
            if self._accepts(state, move, mover):
                made = None
                yield '{"accepted":true}'
            elif (after := self._snapshot(state)) != before:
                made = None
                yield _join({"before": before, "after": after})
            else:
                yield "{}"

    def _accepts(self, state: Any, move: Any, mover: Any) -> bool:
        try:
            self._apply(state, move, mover)
        except Exception:
            return False
        return True

    def _snapshot(self, state: Any) -> str:
        try:
            position = _position_of(self.game, state)
            if not self.legal:
                return _encode({"position": position, "result": self.game.result(state)})
            moves = self._moves_at(state, position.get("seat"))
            return _encode({"position": position, "moves": moves})
        except Exception as error:
            return _encode({"error": _describe(error)})

    def _replay(self, state: Any, moves: list[Any], turn: _Turn | None = None) -> None:
        """`turn` is that at the start, if it is known."""
        for move in moves:
            self._apply_given(state, move, turn or self._turn(state))
            turn = None

    def _add_bot_moves(self) -> None:
        """Asks each bot in a second game, which starts over whenever a bot disturbs it."""
        skipped = self.request.get("skip_bots") or []
        if not (
            names := [name for name in self.bots if name not in skipped and self._can_ask(name)]
        ):
            return
        moves, state, made = self._moves(), self._start(), 0
        for at, look in enumerate(self.looks):
            answers: _Encoded = {}
            for name in names:
                if not (turn := self._turn_at(look, state, moves[made:at])):
                    state = self._start()
                    # Renuncio has a check of its own for an engine that does not repeat itself.
                    if not (turn := self._turn_at(look, state, moves[:at], is_fresh=True)):
                        return
                made = at
                if not (movers := self._movers(look, turn)):
                    break
                mover = _unwrap(moves[at])[1] if at < len(moves) else None
                mover = next((one for one in movers if one == mover), movers[0])
                try:
                    answers[name] = f'{{"move":{self._ask_bot(state, name, at, mover, turn)}}}'
                except Exception as error:
                    answers[name] = _encode({"error": _describe(error)})
            self.extras[at] = self.extras.get(at, "") + ',"bots":' + _join(answers)

    def _turn_at(
        self, look: str, state: Any, moves: list[Any], *, is_fresh: bool = False
    ) -> _Turn | None:
        """The turn after `moves`, if they lead to the position of `look`. Fields that differ
        though no bot has seen the game, such as an id, are passed over."""
        try:
            self._replay(state, moves)
            here, turn = self._look(state)
        except Exception:
            return None
        if here == look:
            return turn
        steps = json.loads(here), json.loads(look)
        ours, theirs = (step["position"] for step in steps)
        differing = {name for name in {*ours, *theirs} if ours.get(name) != theirs.get(name)}
        if is_fresh and steps[0].get("moves") == steps[1].get("moves"):
            self.unsteady |= differing
        return turn if differing <= self.unsteady else None

    def _can_ask(self, name: str) -> bool:
        """`bot_from_view` needs the legal moves. With no list, Renuncio asks it by `game.move`."""
        return bool(self.legal or name not in self.bots or self.bots[name])

    def _ask_bot(self, state: Any, name: str, at: int, mover: int, turn: _Turn) -> str:
        """The bot's move, as JSON."""
        if name not in self.bots:
            raise _RefusedError(f"this game has no bot `{name}`")
        engine_chance, engine_entropy = random.getstate(), _Entropy.current
        random.seed(self.seed << 20 | at)
        _Entropy.current = _Entropy(~(self.seed << 20 | at))
        try:
            if bot := self.bots[name]:
                move = bot(state, mover) if self.game.any_seat else bot(state)
            else:
                move = self._move_from_view(state, mover, _moves_of(mover, turn))
            return _encode(_wrap(move, mover, turn[0]))
        finally:
            random.setstate(engine_chance)
            _Entropy.current = engine_entropy

    def _move_from_view(self, state: Any, seat: int, moves: list[Any]) -> Any:
        """The bot gets only copies, so it cannot disturb the game."""
        view, bot = self.game.view, self.game.bot_from_view
        if not (view and bot):
            raise _RefusedError("`bot_from_view` needs a `view` to move from")
        return bot(*json.loads(_encode([view(state, seat), seat, moves])))


def _find(given: Any, moves: list[Any]) -> list[Any]:
    """The engine's own object for a move that came as JSON, in a list, or an empty list."""
    text = "" if _SCALARS.issuperset(map(type, moves)) else _encode(moves)
    written = json.loads(text) if text else moves
    if "$" not in text:
        return [moves[written.index(given)]] if given in written else []
    for move, pattern in zip(moves, written, strict=True):
        amounts: list[int] = []
        if _covers(pattern, given, amounts):
            return [_fill(move, iter(amounts))]
    return []


def _is_range(part: Any) -> bool:
    return type(part) is dict and part.keys() == {"$min", "$max"}


def _ranges_in(move: Any) -> list[tuple[int, int]]:
    """The ends of each range, in the order in which they are written."""
    ranges: list[tuple[int, int]] = []

    def note(part: Json) -> None:
        if _is_range(part):
            ranges.append((math.ceil(part["$min"]), math.floor(part["$max"])))

    if _RANGE in (text := _encode(move)):
        json.loads(text, object_hook=note)
    return ranges


def _covers(pattern: Any, given: Any, amounts: list[int]) -> bool:
    """Adds to `amounts` the number that `given` has in place of each range."""
    if _is_range(pattern):
        is_whole = type(given) in (int, float) and given % 1 == 0
        amounts.append(int(given) if is_whole else 0)
        return bool(is_whole and pattern["$min"] <= given <= pattern["$max"])
    if type(pattern) is type(given) is dict and pattern.keys() == given.keys():
        return all(_covers(part, given[key], amounts) for key, part in pattern.items())
    if type(pattern) is type(given) is list and len(pattern) == len(given):
        return all(_covers(part, given[at], amounts) for at, part in enumerate(pattern))
    return bool(pattern == given)


def _fill(move: Any, amounts: Iterator[int]) -> Any:
    """A copy with an amount in place of each range. The rest stays the engine's own."""
    if _is_range(move):
        return next(amounts)
    if type(move) in _SCALARS or _RANGE not in _encode(move):
        return move
    if type(move) is dict:
        return {key: _fill(part, amounts) for key, part in move.items()}
    if isinstance(move, list | tuple):
        return getattr(move, "_make", type(move))([_fill(part, amounts) for part in move])
    if dataclasses.is_dataclass(move) and not isinstance(move, type):
        names = [field.name for field in dataclasses.fields(move) if field.init]
        return dataclasses.replace(move, **{n: _fill(getattr(move, n), amounts) for n in names})
    return _fill(_plain(move), amounts)


class _Chooser:
    """Chooses moves with a bias that changes from seed to seed.

    Even chances seldom make a long game or a rare move. So a seed favours some moves, or some kinds
    of move (`raise 50` and `raise 75` are one kind), or one end of the list for each seat.
    """

    def __init__(self, seed: int, biased_moves: int) -> None:
        self.seed = seed
        self.roll = random.Random(f"moves {seed}").random
        self.rolled = 0
        self.weigh = [None, _by_move, _by_kind, _by_place][int(self.roll() * 4)]
        self.biased_moves = biased_moves
        self.likings = _Likings(seed)

    def index(self, moves: list[Any], seat: Any, at: int) -> int:
        # Rolled for every move, so that a game goes on alike from any of its own starts.
        while self.rolled <= at:
            roll = self.roll()
            self.rolled += 1
        if self.weigh is None or len(moves) == 1 or at >= self.biased_moves:
            return int(roll * len(moves))
        weights = self.weigh(self.likings, moves, seat)
        rest = roll * sum(weights)
        for index, weight in enumerate(weights):
            rest -= weight
            if rest < 0:
                return index
        return len(moves) - 1

    def with_amounts(self, move: Any, at: int) -> Any:
        """Faults gather at the ends of a range, and small amounts keep a game going."""
        if not (ranges := _ranges_in(move)):
            return move
        chance, amounts = random.Random(f"amounts {self.seed} {at}"), []
        for least, most in ranges:
            small = least + int((most - least + 2) ** chance.random()) - 1
            ends = [least, least, least + 1, most - 1, most]
            amount = chance.choice([*ends, small, small, small, chance.randint(least, most)])
            amounts.append(max(least, min(amount, most)))
        return _fill(move, iter(amounts))


class _Likings(dict[str, float]):
    """For each name a number from 1 to 64, which the seed fixes."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def __missing__(self, name: str) -> float:
        byte = hashlib.blake2b(f"{self.seed} {name}".encode(), digest_size=1).digest()[0]
        self[name] = 64.0 ** (byte / 255)
        return self[name]


def _encode_each(moves: list[Any]) -> Iterator[str]:
    are_texts = {*map(type, moves)} == {str}
    return map(encode_basestring_ascii if are_texts else _encode, moves)


def _by_move(likings: _Likings, moves: list[Any], seat: Any) -> list[float]:
    return [*map(likings.__getitem__, _encode_each(moves))]


def _by_kind(likings: _Likings, moves: list[Any], seat: Any) -> list[float]:
    # JSON has no line break, and nothing but ASCII.
    kinds = "\n".join(_encode_each(moves)).encode().translate(None, b"0123456789").decode()
    counts = dict.fromkeys(names := kinds.split("\n"), 0)
    for kind in names:
        counts[kind] += 1
    return [likings[kind] / counts[kind] for kind in names]


def _by_place(likings: _Likings, moves: list[Any], seat: Any) -> list[float]:
    slope = (likings[_encode(seat)] / 8) ** (3 / len(moves))
    return [slope**place for place in range(len(moves))]
