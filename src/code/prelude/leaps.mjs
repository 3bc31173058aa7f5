// Guesses how a changed game goes on, without making the moves that the change does not bear on.

import { copy, isContainer, same } from './json.mjs';

/** @import { Json } from './json.mjs' */
/** @import { Node } from './guide.mjs' */

/** A first leap over fewer moves saves nothing. */
const SHORTEST = 3;
/** A difference that so many moves touch is as quick to play out. */
const MOST_LANDINGS = 12;

/** Whether play up to `later` has left alone all that sets `changed` apart from `old`. With
 * `writes`, `later` is given those differences.
 * @type {(old: Json, changed: Json, later: Json, writes?: boolean) => boolean} */
function carries(old, changed, later, writes) {
  for (const key in old) if (!(key in changed)) return false;
  for (const key in changed) {
    const was = old[key];
    const is = changed[key];
    if (same(was, is)) continue;
    const will = later[key];
    if (same(was, will)) {
      if (writes) later[key] = copy(is);
      continue;
    }
    if (!isContainer(was) || !isContainer(is) || !isContainer(will)) return false;
    // The cards of a pile have no places of their own.
    if (typeof was[0] === 'string' || was.length !== is.length || was.length !== will.length) {
      return false;
    }
    if (!carries(was, is, will, writes)) return false;
  }
  return true;
}

/** Goes from `changed`, which stands in the place of `old`, toward `goal`. It lands before each move
 * that touches a difference, and has `play` make it. That gives nothing once it has gone far enough.
 * @type {(old: Node, changed: Json, goal: Node, play: (before: Json, model: Node) => Json) => 'same' | 'blocked' | 'landed'} */
export function leap(old, changed, goal, play) {
  /** By how many moves each lies before the goal. */
  const nodes = [goal];
  for (let node = goal; node.depth > old.depth && node.before; ) nodes.push((node = node.before));
  let here = nodes.length - 1;
  for (let landings = 0; landings < MOST_LANDINGS; landings++) {
    const { position } = nodes[here];
    if (same(position, changed)) return 'same';
    /** @type {(place: number) => boolean} */
    const reaches = (place) => carries(position, changed, nodes[place].position);
    let far = landings > 0 ? here : Math.max(1, here - SHORTEST);
    if (landings === 0 && !reaches(far)) break;
    if (reaches(1)) far = 1;
    for (let near = 2; near < far; ) {
      const middle = (near + far) >> 1;
      if (reaches(middle)) far = middle;
      else near = middle + 1;
    }
    const before = copy(nodes[far].position);
    carries(position, changed, before, true);
    changed = play(before, nodes[(here = far - 1)]);
    if (changed === undefined) return 'landed';
  }
  return 'blocked';
}
