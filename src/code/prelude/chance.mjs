// Holds an engine's deals and draws to the code's own. What chance.rs calls is exported.

import { begin, reported } from './call.mjs';
import { drawFrom } from './draw.mjs';
import { comparable, findDraws, shown, uncounted } from './follow.mjs';
import { MAX_STEERED_TRIALS } from './outcomes.mjs';
import { combined, rules } from './rules.mjs';

/** @import { Json } from './json.mjs' */
/** @import { Mismatch } from './follow.mjs' */
/** @import { Box } from './main.mjs' */
/** @import { Outcome } from './outcomes.mjs' */
/** @import { Rule } from './rules.mjs' */

const RESTARTS = 8;

/** Whether `rule.start` can give the engine's deal. Only a `thorough` search can tell that it cannot.
 * @type {(position: Json, thorough: boolean) => Mismatch | undefined} */
function checkDeal(position, thorough) {
  /** @type {(draw: object) => Outcome} */
  function run(draw) {
    const expected = combined(rules.start, 'a position', draw) ?? {};
    return { expected, actual: comparable(expected, position, undefined) };
  }
  let nearest = findDraws(run, MAX_STEERED_TRIALS);
  if (nearest.wrong.length === 0) return void run(drawFrom(nearest.source()));
  if (!thorough) return;
  for (let restart = 1; restart <= RESTARTS; restart++) {
    const again = findDraws(run, MAX_STEERED_TRIALS, restart);
    if (again.wrong.length === 0) return;
    if (again.wrong.length < nearest.wrong.length) nearest = again;
  }
  const searched = findDraws(run);
  const { wrong, source } = searched.confirmed ? searched : nearest;
  if (wrong.length === 0) return;
  const draw = drawFrom(source());
  /** @type {(rule: Rule) => boolean} */
  const gives = (rule) => wrong[0].path[0] in (combined([rule], 'a position', draw) ?? {});
  const rule = uncounted(() => rules.start.find(gives)) ?? rules.start[0];
  return { kind: 'deal', rule, in_doubt: !searched.confirmed, differences: shown(wrong) };
}

/** @type {(text: string, box: Box) => string} */
export function followDeal(text, { position }) {
  begin(undefined);
  return reported(checkDeal(position, JSON.parse(text)));
}
