// How each call from Rust begins, runs code on what no game has had, and tells a mismatch.

import { fields } from './fields.mjs';
import { shallowCopy } from './json.mjs';
import { counts, examine, now } from './rules.mjs';
import { host } from './sandbox.mjs';

/** @import { Json } from './json.mjs' */

export const call = {
  /** The position or request of the present call, for an error to show. @type {Json} */
  subject: undefined,
  /** The position that the watchdog has, which a game's next call is often about too. @type {Json} */
  told: undefined,
};

/** @type {(position: Json) => Json} */
export function begin(position) {
  call.subject = position;
  now.rule = undefined;
  if (now.strict) {
    fields.lacking = [];
    if (position !== call.told) host.examining(JSON.stringify(position) ?? '');
    call.told = position;
  }
  examine(position);
  return position;
}

/** @type {(found: {rule?: object}[] | {rule?: object} | undefined) => string} */
export function reported(found = []) {
  const all = Array.isArray(found) ? found : [found];
  const { lacking } = fields;
  if (all.length === 0) return '[]';
  return JSON.stringify(all.map((mismatch) => ({ mismatch, rule: mismatch.rule, lacking })));
}

/** For code that is given what its maker may not have foreseen. @type {(work: () => Json) => Json} */
export function unlessFails(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Outcomes that did not happen are no coverage. @type {<T>(work: () => T) => T} */
export function uncounted(work) {
  const [before, { isMadeUp }] = [shallowCopy(counts), fields];
  fields.isMadeUp = true;
  try {
    return work();
  } finally {
    fields.isMadeUp = isMadeUp;
    for (let index = before.length - 1; index >= 0; index--) counts[index] = before[index];
  }
}
