// An engine for tricks.md. With the argument `revoke`, nobody has to follow suit.

const { serve } = await import('LIBRARY');

const RANKS = 'JQKA';

function deal() {
  const pack = [...'CDHS'].flatMap((suit) => [...RANKS].map((rank) => rank + suit));
  const stock = [...pack].map(() => pack.splice(Math.floor(Math.random() * pack.length), 1)[0]);
  const hands = [stock.splice(0, 3), stock.splice(0, 3)];
  const [seat, turned] = [Math.floor(Math.random() * 2), stock.at(-1)];
  return { seat, hands, stock, turned, trump: turned[1], trick: [], won: [0, 0] };
}

function legal({ hands, seat, trick }) {
  const following = hands[seat].filter((card) => card[1] === trick[0]?.[1]);
  return following.length > 0 && !process.argv.includes('revoke') ? following : hands[seat];
}

function apply(game, card) {
  if (!legal(game).includes(card)) return false;
  game.hands[game.seat] = game.hands[game.seat].filter((held) => held !== card);
  const led = game.trick.pop();
  if (!led) return void Object.assign(game, { trick: [card], seat: 1 - game.seat });
  const power = (one) =>
    RANKS.indexOf(one[0]) + 4 * (one[1] === led[1]) + 8 * (one[1] === game.trump);
  if (power(led) > power(card)) game.seat = 1 - game.seat;
  game.won[game.seat] += 1;
  game.stock.splice(0, 2).forEach((drawn, at) => game.hands[(game.seat + at) % 2].push(drawn));
}

const result = ({ won, seat }) => ({ scores: won.map((tricks, at) => tricks + 3 * (at === seat)) });
const view = ({ hands, trick, turned, won }, seat) => ({ hand: hands[seat], trick, turned, won });
const load = (position) => structuredClone(position);

serve({
  name: 'tricks',
  game: { seats: 2, new: deal, load, legal, apply, position: (game) => game, result, view },
});
