// rates.mjs GAME GAMES: in how many games of uniformly random moves each fault shows.
import { chanceFrom, games, seeded } from './engines.mjs';
import { differs, readRules } from './model.mjs';

const [name, count] = [process.argv[2], Number(process.argv[3])];
const { engine, faults } = games[name];
const rules = readRules(name);
const shown = new Map(Object.keys(faults).map((fault) => [fault, 0]));
/** @type {Set<string>} */
const asked = new Set();
const right = engine((fault) => (asked.add(fault), false));
const below = seeded(name);

for (let game = 0; game < count; game++) {
  /** @type {import('./model.mjs').Played} */
  const played = { draws: [], moves: [] };
  asked.clear();
  const state = right.start(chanceFrom((n) => played.draws[played.draws.push(below(n)) - 1]));
  for (let legal; (legal = right.legal(state)).length > 0; ) {
    played.moves.push(legal[below(legal.length)]);
    right.apply(state, played.moves.at(-1));
  }
  right.result(state);
  for (const fault of asked) {
    const wrong = engine((one) => one === fault);
    if (differs(rules, wrong, played)) shown.set(fault, (shown.get(fault) ?? 0) + 1);
  }
}
for (const [fault, times] of shown) {
  const rate = times > 0 ? `1 in ${Math.round(count / times)}` : 'never';
  console.log(`${name}/${fault}: ${times} of ${count} games, ${rate}`);
}
