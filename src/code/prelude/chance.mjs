// Holds an engine's deals to the code's own, and tells which rules draw. What chance.rs calls is exported.

import { begin, reported, uncounted } from './call.mjs';
import { drawFrom } from './draw.mjs';
import { comparable, findDraws, shown } from './follow.mjs';
import { differences } from './json.mjs';
import { MAX_STEERED_TRIALS } from './outcomes.mjs';
import { applied, combined, now, rules } from './rules.mjs';
import { repeating, reseed } from './trials.mjs';

/** @import { Json } from './json.mjs' */
/** @import { Mismatch } from './follow.mjs' */
/** @import { Box } from './main.mjs' */
/** @import { Outcome } from './outcomes.mjs' */
/** @import { Rule } from './rules.mjs' */

/** @type {(rule: Rule, draw: object) => string[]} */
const fieldsDealt = (rule, draw) => Object.keys(combined([rule], 'a position', draw) ?? {});

/** Whether `rule.start` can give the engine's deal. Only a `thorough` search can tell that it cannot.
 * @type {(position: Json, thorough: boolean) => Mismatch | undefined} */
function checkDeal(position, thorough) {
  /** @type {(draw: object) => Outcome} */
  function run(draw) {
    const expected = combined(rules.start, 'a position', draw) ?? {};
    return { expected, actual: comparable(expected, position, undefined) };
  }
  const verdict = findDraws(run, thorough ? undefined : MAX_STEERED_TRIALS);
  const draw = () => drawFrom(verdict.source());
  if (verdict.confirmed && verdict.wrong.length === 0) return void run(draw());
  return uncounted(() => {
    const { expected, actual } = run(draw());
    const wrong = verdict.confirmed ? verdict.wrong : differences(expected, actual);
    const [field, again] = [String(wrong[0]?.path[0]), draw()];
    const giver = rules.start.find((rule) => fieldsDealt(rule, again).includes(field));
    const in_doubt = !thorough || !verdict.confirmed;
    return { kind: 'deal', rule: giver ?? rules.start[0], in_doubt, differences: shown(wrong) };
  });
}

/** @type {(text: string, box: Box) => string} */
export function followDeal(text, { position }) {
  begin(undefined);
  return reported(checkDeal(position, JSON.parse(text)));
}

/** Each `rule.start`, with the fields that it gives. @type {() => string} */
export function dealers() {
  begin(undefined);
  reseed(0);
  const draw = drawFrom(repeating([]));
  return JSON.stringify(rules.start.map((rule) => [rule, fieldsDealt(rule, draw)]));
}

/** Whether an effect uses a third argument, which may be among the rest. @type {(rule: Rule) => boolean} */
function takesDraw({ run }) {
  const text = String(run);
  if (run.length < 3) return /^[^)]*\.\.\.|\barguments\b/.test(text);
  const name = (run.length > 3 ? /^[^)]*,\s*(\w+)\s*,\s*\w+\s*\)/ : /^[^)]*,\s*(\w+)\s*\)/).exec(
    text,
  )?.[1];
  return name === undefined || text.indexOf(name, text.indexOf(')')) >= 0;
}

const effectsWithDraw = () => rules.effect.filter(takesDraw);

/** Each effect that takes `draw`, with the fields that its own code names. @type {() => string} */
export function drawers() {
  const named = (/** @type {Rule} */ { run }) => String(run).match(/(?<=\.)\w+/g) ?? [];
  return JSON.stringify(effectsWithDraw().map((rule) => [rule, named(rule)]));
}

/** Which of those draw in one outcome of a move. @type {(text: string, box: Box) => string} */
export function drawersOfMove(text, { position }) {
  const [move, seed] = JSON.parse(text);
  reseed(seed);
  const { below, places } = repeating([]);
  const drew = new Set();
  const draw = drawFrom({
    below: (size) => (drew.add(now.rule), below(size)),
    places: (list, count, inOrder) => (drew.add(now.rule), places(list, count, inOrder)),
  });
  applied(begin(position), move, draw, () => {});
  const effects = drew.size > 0 ? effectsWithDraw() : [];
  return JSON.stringify([...drew].map((rule) => effects.indexOf(rule)).filter((at) => at >= 0));
}
