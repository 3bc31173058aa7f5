// adapter.mjs GAME [FAULT]: serves a game's engine, with at most one fault.
// adapter.mjs: prints each game's faults as JSON.
import { serve } from 'renuncio';
import { chanceFrom, games, seeded } from './engines.mjs';

const [name, fault] = process.argv.slice(2);
if (!name) {
  console.log(JSON.stringify(games));
} else {
  if (!(name in games)) throw new Error(`no such game: ${name}`);
  if (fault && !(fault in games[name].faults)) throw new Error(`no such fault: ${fault}`);
  const engine = games[name].engine((one) => one === fault);
  serve({
    name,
    game: {
      ...engine,
      trustsMoves: true,
      new: (seed) => engine.start(chanceFrom(seeded(seed))),
      load: (position, seed) => engine.load(position, chanceFrom(seeded(seed))),
    },
  });
}
