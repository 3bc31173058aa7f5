// A fast-check model-based test of a game's engine, with the document's rule code as its model.
//
//   rival.mjs GAME SEED CPU_SECONDS [FAULT]   ->   {"games":N,"found":{FAULT:{"game":N,"cpu":SECONDS}}}
//
// fast-check chooses every move, die and card as the game needs it, so that each run is one whole
// game and nothing is generated in vain. Shrinking is off, since only the find counts.
//
// With a FAULT, the engine has it, and the test ends at its first failure. With none, one run gives
// that first failure for every fault. fast-check's games do not depend on the engine until one fails,
// so the right engine plays them. If it asked about a fault, the game is played again with that
// fault, off the clock.
import fc from 'fast-check';
import { games } from './engines.mjs';
import { differs, Mismatch, readRules, Table } from './model.mjs';

const [name, seed, budget, planted] = process.argv.slice(2);
const { engine } = games[name];
const rules = readRules(name);
/** @type {Set<string>} */
const asked = new Set();
const subject = engine((fault) => (asked.add(fault), fault === planted));
/** @type {Record<string, {game: number, cpu: number}>} */
const found = {};
let [count, offClock] = [0, 0];

function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6 - offClock;
}

// `fc.gen` looks its arbitraries up by their builder, which is quickest with one for each range.
const BELOW = Array.from({ length: 65 }, (_, size) => () => fc.nat({ max: size - 1 }));

/** @type {(generate: fc.GeneratorValue) => import('./model.mjs').Played} */
function playGame(generate) {
  /** @type {import('./model.mjs').Played} */
  const played = { draws: [], moves: [] };
  const table = new Table(rules, subject, (size) => {
    const drawn = generate(BELOW[size]);
    played.draws.push(drawn);
    return drawn;
  });
  function* commands() {
    while (table.moves.length > 0) {
      const move = table.moves[generate(BELOW[table.moves.length])];
      played.moves.push(move);
      yield { check: () => true, run: () => table.play(move) };
    }
  }
  fc.modelRun(() => ({ model: table.position, real: table.state }), commands());
  return played;
}

const property = fc.property(fc.gen(), (generate) => {
  if (count % 16 === 0 && cpuSeconds() > Number(budget)) throw new fc.PreconditionFailure(true);
  count++;
  asked.clear();
  const played = playGame(generate);
  if (planted) return;
  for (const fault of asked) {
    if (fault in found) continue;
    const cpu = cpuSeconds();
    const wrong = engine((one) => one === fault);
    if (differs(rules, wrong, played)) found[fault] = { game: count, cpu };
    offClock += cpuSeconds() - cpu;
  }
});

const run = fc.check(property, { seed: Number(seed), numRuns: Infinity, endOnFailure: true });
if (run.counterexample) {
  if (!planted || !(run.errorInstance instanceof Mismatch)) throw run.errorInstance;
  found[planted] = { game: count, cpu: cpuSeconds() };
}
console.log(JSON.stringify({ games: count, found }));
