// The types of rule code, for an editor or `tsc`. Renuncio erases types and does not check them.
//
// To have your own position checked, add its fields:
//
//     interface Position { hands: string[][]; trick: string[] }

/** Plain JSON, in the document's own words. */
interface Position {
  /** The seat on turn, from 0. */
  seat: number;
  [field: string]: any;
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
  /** These moves are legal, unless forbidden. Offers add up. */
  offer<Move = any>(moves: (p: Position) => readonly Move[]): void;
  /** This move is not legal here. The decision is the reason. */
  forbid<Move = any>(forbidden: (p: Position, move: Move) => boolean): void;
  /** After each move, the effects change a copy of the position, in document order. */
  effect<Move = any>(change: (p: Position, move: Move, draw: Draw) => void): void;
  /** Null until play is over. `{scores: [...]}` has one score for each seat. */
  result(result: (p: Position) => unknown): void;
  /** The deal. With it the document is a whole game. */
  start(deal: (draw: Draw) => Position): void;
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
  /** The same function, which remembers its results. They and its arguments are plain JSON. */
  memo<Run extends (...given: any[]) => unknown>(run: Run): Run;
  /** The moves that are offered and not forbidden. */
  legal<Move = any>(p: Position): Move[];
  /** The position after the effects of a move. `p` stays as it is. */
  apply(p: Position, move: unknown, draw?: Draw): Position;
};
