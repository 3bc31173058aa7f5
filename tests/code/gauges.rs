//! The gauges that the search puts into the code change nothing that it does.

use super::project;

/// Node gives the sum as 26. The nearness shows that it was 26 in the search too.
#[test]
fn gauges_change_no_meaning() {
    let report = project(RULES)
        .shell("fuzz --hands 100 --format json")
        .exits(0)
        .json();
    let missed = &report["code"]["decisions"][0]["never_taken"][0];
    assert_eq!(missed["branch"], "`sum(p) !== 26` is true");
    assert_eq!(missed["nearest"]["gap"], 0.0);
}

const RULES: &str = r"# Tricky
```yaml
game: {name: tricky, seats: 1}
```
```js rule
const odd = (n) => n % 2 === 1
function sum(p) {
  let total = 0, none
  outer: for (const [a, b] of [[1, 2], [3, 4]]) for (const c of [a, b]) if (c === 2) continue outer; else total += c
  if (total > 0) for (const n of [1]) total += n
  else total = -1
  for (let i = 0, j = 3; i < j; i++, j--) total++
  for (;;) break
  do total++; while (total < 0)
  while (total < 13) total++
  total += none?.filter(odd).length ?? 0
  total += [1, 2, 3].filter(odd).filter((n) => n > 1).length
  total += [[1], [3]].every((list) => list.every((n) => odd(n))) ? 1 : 0
  total += [1].every((n) => ({ n })) + [0].every(function (n) { return n })
  total += Math.max(Math.min(1, 2 < 3 ? 5 : 0), -1) + Math.max(...[1, 2]) + Math.min(1, 2, 3)
  total += (1 < 2 === 3 > 2) + (1 /* one */ <= // less
    2) + ('a' in { a: 1 }) + (1n < 2n) + (NaN !== NaN)
  total += 12 / 3 / 2 * 2 % 3 - Number(4n / 4n) + -'6' / 2 ** 1 % (2 + 1)
  switch (total >= 0) { case 1 < 2: total++ }
  return total
}
```
## All [decision: all]
```js rule
rule.start(() => ({ seat: 0, total: 0 }));
rule.offer(() => ['add']);
rule.effect((p) => { p.total += sum(p); if (sum(p) !== 26) throw new Error('sum ' + sum(p)) });
rule.result((p) => (p.total > 0 ? { scores: [p.total] } : null));
```
";
