// The types of rule code, for an editor or `tsc`. Renuncio erases types and does not check them.
//
// To have your own position checked, add its fields:
//
//     interface Position { seat: number; hands: string[][]; trick: string[] }

/**
 * Plain JSON, in the document's own words. `seat` is the seat on turn, from 0, or a list of those
 * that move at the same time.
 */
interface Position {
  [field: string]: any;
}

/** A move in which `{$min: 2, $max: 9}` may stand for each whole number from 2 to 9. */
type Offered<Move> =
  | Move
  | (Move extends number
      ? { $min: number; $max: number }
      : Move extends object
        ? { [Key in keyof Move]: Offered<Move[Key]> }
        : never);

/** What one frame from a server tells. Objects may be partial, and `undefined` is untold. */
interface Told {
  position?: Record<string, unknown>;
  legal?: readonly unknown[];
  moved?: { seat?: number; move?: unknown };
  /** `{}` says only that play is over. */
  result?: unknown;
}

/** A client at a live table, with the values that it saved as `$me.x`. */
interface TableClient {
  name: string;
  [saved: string]: any;
}

/** The only chance that rule code has. Renuncio makes each choice. */
interface Draw {
  /** A whole number from `low` to `high`, both included. */
  int(low: number, high: number): number;
  one<T>(list: readonly T[]): T;
  /** `count` of the items, in the order drawn. */
  some<T>(list: readonly T[], count: number): T[];
  /** `count` of the items, in the list's order. */
  subset<T>(list: readonly T[], count: number): T[];
  /** A new list. */
  shuffle<T>(list: readonly T[]): T[];
}

declare const rule: {
  /** A decision's value in force, after `--profile` and `--set`. */
  value<T = any>(id: string): T;
  /** Holds in every position. The result is null until play is over. */
  always(holds: (p: Position, result: any) => boolean): void;
  /** These moves are legal for a seat on turn, unless forbidden. Offers add up. */
  offer<Move = any>(moves: (p: Position, seat: number) => readonly Offered<Move>[]): void;
  /** This move is not legal here. The decision is the reason. */
  forbid<Move = any>(forbidden: (p: Position, move: Move, seat: number) => boolean): void;
  /** After each move, the effects change a copy of the position, in document order. */
  effect<Move = any>(change: (p: Position, move: Move, draw: Draw, seat: number) => void): void;
  /** Null until play is over. `{scores: [...]}` has one score for each seat. */
  result(result: (p: Position) => unknown): void;
  /** The deal. With it the document is a whole game. */
  start(deal: (draw: Draw) => Position & { seat: number | number[] }): void;
  /** Further starts for the search, such as endgames. You vouch that a game can reach each. */
  positions(position: (draw: Draw) => Partial<Position>): void;
  /** All that a seat may know. A spectator's seat is null. */
  view(view: (p: Position, seat: number | null) => unknown): void;
  /** The right reply to one of your operations. */
  answer<Request = any>(op: string, reply: (request: Request) => object | undefined): void;
  /** The requests of that operation. */
  inputs(op: string, request: (draw: Draw) => object): void;
  /** Holds of the frames that each client of a scenario got, and of the log of all of them. */
  frames(holds: (clients: Record<string, any[]>, log: any[]) => boolean): void;
  /** What a frame that `seat` got at a live table tells of the game, if anything. */
  sees<Frame = any>(
    told: (frame: Frame, seat: number, p: Position, players: TableClient[]) => Told | null | void,
  ): void;
  /** `$move` as the wire has it, or null if it cannot be sent. `frames` are that client's so far. */
  sends<Move = any>(wire: (move: Move, seat: number, p: Position, frames: any[]) => unknown): void;
  /** The same function, which remembers its results. They and its arguments are plain JSON. */
  memo<Run extends (...given: any[]) => unknown>(run: Run): Run;
  /** The moves that are offered and not forbidden. Name the seat if several are on turn. */
  legal<Move = any>(p: Position, seat?: number): Move[];
  /** The position after the effects of a move. `p` stays as it is. */
  apply(p: Position, move: unknown, draw?: Draw, seat?: number): Position;
};
