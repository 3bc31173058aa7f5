// Whether some draws lead to the engine's position. No shuffle is shared, so they are searched for.
// docs/chance.md tells the stages in words.

import { differences } from './json.mjs';
import { showingParts, wrongGivenShown } from './showing.mjs';
import { steadyDifferences } from './steady.mjs';
import { steer, steerAgain, steerBlindly } from './steering.mjs';
import { Trials, repeating } from './trials.mjs';
import { walk } from './walk.mjs';

export { MAX_STEERED_TRIALS } from './steering.mjs';

/** @import { Difference } from './json.mjs' */
/** @import { Source } from './draw.mjs' */
/** @typedef {import('./trials.mjs').Outcome} Outcome */
/** With nothing `wrong`, draws were found if it is `confirmed`, and otherwise it is in doubt.
 * @typedef {{source: () => Source, confirmed: boolean, wrong: Difference[]}} Verdict */

const FEW_OUTCOMES = 3000;
/** Six dice have 46,656. */
const MAX_OUTCOMES_WALKED = 60000;

/** `run` runs the rules under a source of choices. With `steered`, only steering is tried, so often.
 * @type {(run: (source: Source) => Outcome, steered?: number, seed?: number) => Verdict} */
export function search(run, steered, seed = 0) {
  const trials = new Trials(run, seed);
  /** @type {(wrong: Difference[], confirmed?: boolean) => Verdict} */
  const verdict = (wrong, confirmed = true) => {
    return { source: () => repeating(trials.best.draws), confirmed, wrong };
  };
  const nearest = () => verdict(differences(trials.best.expected, trials.best.actual));

  steer(trials, steered);
  if (trials.isFound || steered || walk(trials, FEW_OUTCOMES)) return nearest();
  const showing = showingParts(trials);
  steerAgain(trials);
  if (trials.isFound) return nearest();
  let wrong = wrongGivenShown(trials, showing);
  if (wrong.length === 0) steerBlindly(trials);
  if (trials.isFound) return nearest();
  if (wrong.length === 0) wrong = steadyDifferences(trials, showing);
  if (wrong.length > 0) return verdict(wrong);
  return walk(trials, MAX_OUTCOMES_WALKED) ? nearest() : verdict([], false);
}
