mod compiling;
mod drawing;
mod errors;
mod following;
mod playing;
mod positions;

use serde_json::Value;

use super::*;
use crate::spec::{Spec, Values};

/// Two seats, two cards each. The line of a block is found with [`line_of`].
const TRICKS: &str = r#"
```yaml
game: {name: tricks, seats: 2, unordered: [hands]}
```

```js rule
const suit = (card) => card[1];
const DECK = ['1a', '2a', '3a', '1b', '2b', '3b'];
```

# Deal [decision: deal]
```js rule
rule.start((draw) => {
  const cards = draw.some(DECK, 4);
  return { seat: 0, hands: [cards.slice(0, 2), cards.slice(2)], trick: [], points: [0, 0] };
});
rule.view((p, seat) => ({ hand: p.hands[seat] ?? null, trick: p.trick }));
```

# Play [decision: play]
```js rule
rule.offer((p) => p.hands[p.seat]);
rule.effect((p, card) => {
  p.hands[p.seat].splice(p.hands[p.seat].indexOf(card), 1);
  p.trick.push(card);
  p.seat = 1 - p.seat;
});
```

# Follow [decision: follow]
```js rule
rule.forbid((p, card) =>
  p.trick.length > 0 && suit(card) !== suit(p.trick[0]) &&
  p.hands[p.seat].some((held) => suit(held) === suit(p.trick[0])));
```

# Winner [decision: winner]
```ts rule
rule.effect((p: Position): void => {
  if (p.trick.length < 2) return;
  const [led, reply] = p.trick as string[];
  if (suit(reply) === suit(led) && reply > led) p.seat = 1 - p.seat;
  p.points[p.seat] += 1;
  p.trick = [];
});
```

# Last trick [decision: last]
```yaml
value: 5
options: [5, 10]
```
```js rule
rule.effect((p) => {
  if (p.hands.flat().length === 0) p.points[p.seat] += rule.value('last');
});
```

# End [decision: end]
```js rule
rule.result((p) => (p.hands.flat().length === 0 ? { scores: p.points } : null));
rule.always((p) => p.points[0] + p.points[1] <= 12);
```
"#;

fn line_of(document: &str, words: &str) -> usize {
    1 + document
        .lines()
        .position(|line| line.contains(words))
        .expect(words)
}

fn load(document: &str) -> Result<(Machine, Values), CodeError> {
    let spec = Spec::parse("rules.md", document)?;
    let values = Values::of(&spec);
    let script = Script::compile(&spec)?.expect("the document has code");
    Ok((Machine::new(&script, &values)?, values))
}

#[track_caller]
fn machine(document: &str) -> Machine {
    load(document).unwrap_or_else(|error| panic!("{error}")).0
}

/// A document of one decision, `x`, whose code starts at line 3.
fn block(language: &str, code: &str) -> String {
    format!("# X [decision: x]\n```{language} rule\n{code}\n```\n")
}

#[track_caller]
fn at(machine: &Machine, position: Value) -> Position {
    machine.position(&position).unwrap()
}
