//! The search builds on a game round by round, though each new round at first makes it worse.

use super::project;

/// A random bid is right once in ten, so both seats' being right four times is one game in 10^8.
const RULES: &str = r"# Forecast
```yaml
game: {name: forecast, seats: 2}
```
## A round [decision: round]
```js rule
const round = () => ({ seat: 0, bids: [], heads: [0, 0], calls: 0 });
rule.start(() => ({ ...round(), scores: [0, 0], rounds: 0 }));
rule.offer((p) => (p.bids.length < 2 ? [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] : []));
rule.offer((p) => (p.bids.length < 2 ? [] : ['heads', 'tails']));
rule.effect((p, move) => {
  if (typeof move === 'number') p.bids.push(move);
  else p.calls += 1;
  if (move === 'heads') p.heads[p.seat] += 1;
  p.seat = 1 - p.seat;
  if (p.calls < 18) return;
  const scores = p.scores.map((score, seat) => score + (p.bids[seat] === p.heads[seat] ? 10 : -10));
  Object.assign(p, round(), { scores, rounds: p.rounds + 1 });
});
rule.result((p) => (p.rounds > 5 || p.scores.some((score) => score < 0) ? { scores: p.scores } : null));
rule.always((p) => p.scores.some((score) => score < 40));
```
";

#[test]
fn both_seats_are_led_to_a_score_that_takes_four_good_rounds() {
    let folder = project(RULES);
    folder.shell("fuzz --hands 600 --no-search").exits(0);
    folder
        .shell("fuzz --hands 600")
        .exits(1)
        .says("breaks what must always hold");
}
