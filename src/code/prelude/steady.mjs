// Rules an engine's position out by what is the same in every outcome that was tried.

import { upTo } from './draw.mjs';
import {
  canonical,
  differences,
  entriesOf,
  isLoose,
  keyOf,
  keysOf,
  valueAt,
  without,
} from './json.mjs';
import { variations } from './steering.mjs';
import { partsOf, repeating } from './trials.mjs';

/** @import { Json, Path, Difference } from './json.mjs' */
/** @import { Trial, Trials } from './trials.mjs' */

const RANDOM_TRIALS = 300;

/** The ways in which a trial differs from the engine, each as something to measure in any outcome.
 * `other` is a random outcome.
 * @type {(trial: Trial, showing: Path[], other: Json) => {path: Path, measure: (position: Json) => Json}[]} */
function discrepancies({ expected, actual, calls }, showing, other) {
  const drawn = calls.flatMap(({ keys }) => keys ?? []);
  const present = new Set(keysOf(partsOf(expected)));
  // Where the items cannot be traced, steering cannot reach a rare outcome, which may change any field.
  // It has reached it, though, if the cards came to lie as the engine has them.
  /** @type {(position: Json) => boolean} */
  const hasOtherLists = (position) =>
    differences(expected, position).some((one) => Array.isArray(one.expected));
  const traced =
    drawn.filter((key) => present.has(key)).length * 2 >= drawn.length ||
    (hasOtherLists(other) && !hasOtherLists(actual));
  /** @type {(key: Json) => boolean} */
  const canBeDrawn = (key) =>
    drawn.includes(key) ||
    (Number.isInteger(key) &&
      calls.some(({ keys, low, size }) => !keys && key >= low && key < low + size));
  /** @type {ReturnType<typeof discrepancies>} */
  const found = [];
  for (const { path, expected: ours, actual: theirs } of differences(expected, actual)) {
    /** @type {(measure: (value: Json) => Json) => void} */
    const add = (measure) => void found.push({ path, measure: (p) => measure(valueAt(p, path)) });
    if (showing.some((shown) => String(shown) === String(path))) {
      for (const key of keysOf([theirs].flat()).filter((one) => !canBeDrawn(one))) {
        add((value) => keysOf([value].flat()).includes(key));
      }
    }
    if (Array.isArray(ours) && Array.isArray(theirs)) {
      add((list) => list?.length);
      if (!traced) continue;
      add((list) => String(list?.map?.(canonical).sort()));
      if (isLoose(path)) add((list) => list?.length >= theirs.length);
      else for (const [index] of entriesOf(theirs)) add((list) => canonical(list?.[index]));
    } else if (traced) {
      add(canonical);
    }
  }
  /** @type {(position: Json) => Json[]} */
  const items = (position) => partsOf(position).filter(Array.isArray).flat();
  const [ours, theirs] = [items(expected), items(actual)];
  const astray = keysOf([...without(ours, theirs), ...without(theirs, ours)]);
  for (const key of astray.filter((key) => drawn.includes(key)).slice(0, 4)) {
    /** @type {(position: Json) => number} */
    const count = (position) => items(position).filter((item) => keyOf(item) === key).length;
    // An item that may be left undrawn has no steady count, but it has a greatest one.
    const most = count(actual);
    const isTooMany = most > Math.max(count(expected), drawn.filter((one) => one === key).length);
    found.push({ path: [], measure: isTooMany ? (position) => count(position) >= most : count });
  }
  return found.filter(({ measure }) => measure(expected) !== measure(actual));
}

/** The differences that no draws mend. `showing` are the parts that hold drawn items.
 * @type {(trials: Trials, showing: Path[]) => Difference[]} */
export function steadyDifferences({ best, seen, run }, showing) {
  let steady = discrepancies(best, showing, seen[0]).map((one) => {
    return { ...one, value: one.measure(best.expected) };
  });
  /** @type {(position: Json) => void} */
  const sift = (position) => {
    steady = steady.filter(({ measure, value }) => measure(position) === value);
  };
  seen.forEach(sift);
  for (const draws of [...variations(best), ...upTo(RANDOM_TRIALS).map(() => [])]) {
    if (steady.length === 0) break;
    sift(run(repeating(draws)).expected);
  }
  return differences(best.expected, best.actual).filter(({ path }) =>
    steady.some((one) => one.path.length === 0 || String(one.path) === String(path)),
  );
}
