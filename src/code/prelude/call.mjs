// How each call from Rust begins, and how it tells a mismatch.

import { fields } from './fields.mjs';
import { examine, now } from './rules.mjs';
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
