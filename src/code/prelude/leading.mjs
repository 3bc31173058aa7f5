// What lead.rs calls to choose moves for a subject that lists none.

import { begin } from './call.mjs';
import { checkAnswers, isSoleForbidder, isUnheld } from './lists.mjs';
import { asListed, isAmong } from './moves.mjs';
import * as game from './rules.mjs';

/** @import { Refusal } from './follow.mjs' */
/** @import { Box } from './main.mjs' */

const { parse, stringify } = JSON;

/** @type {(text: string, box: Box) => string} */
export function lead(_, { position }) {
  if (game.ending(begin(position))) return '[[],[]]';
  /** @type {Refusal[]} */
  const refused = [];
  const legal = game.allowed(position, game.offered(position), refused);
  const forbidden = refused.map((one) => [one.move, one.rule, isSoleForbidder(one, position)]);
  return stringify([legal, forbidden]);
}

/** @type {(text: string, box: Box) => string} */
export function allows(text, { position }) {
  const move = asListed(parse(text), begin(position));
  const isOffered = !game.ending(position) && isAmong(game.offered(position, [move]))(move);
  return String(isOffered && game.allowed(position, [move]).length > 0);
}

/** Notes the rules that some answers hold the subject to. @type {(text: string, box: Box) => string} */
export function holdAnswers(text, { position }) {
  const [moves, refused] = parse(text);
  const { offer, forbid } = game.rules;
  const isWanted =
    (moves.length > 0 && offer.some(isUnheld)) || (refused.length > 0 && forbid.some(isUnheld));
  if (isWanted && !game.ending(begin(position))) {
    checkAnswers(position, { seat: null, moves, refused }, []);
  }
  return 'null';
}

export const holdsEveryForbid = () => String(!game.rules.forbid.some(isUnheld));
